"""Slips: failed calls that an agent could have avoided, unlike a test that fails on new code."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from knight.conversations import error_lines
from knight.conversations.turn_reader import StoredTurn
from knight.conversations.work import Failure
from knight.learning import guards, shell
from knight.learning.guards import Guard
from knight.learning.matching import stops
from knight.workspace.patterns import regex
from knight.workspace.secrets import has_mark

_ENVIRONMENT = regex(
    r"(?i)flag provided but not defined|no matches found|no task \S+ found|does not contain recipe"
    r"|externally.managed|bad interpreter|not a git repository|is not installed|no module named \w"
    r"|cannot connect to the docker|configured to use \w+|unsupported (?:engine|url type|option)"
    r"|is no longer supported|must be run (?:from|as|in)|requires? (?:python|node)\b"
    r"|could not (?:find|read) \W?(?:cargo\.toml|package\.json)|go\.mod file not found"
    r"|no configuration file provided|has no upstream branch|not a tty|terminal is required"
    r"|executable file not found|bad (?:option|flag)|unknown (?:json field|tool|target|task)"
)
"""Beside the usage errors, how programs say that they cannot work like this on this machine."""
NO_FILE = regex(r"(?i)does not exist|no such file|file not found")
_MISSING = regex(r"(?i)does not exist|no such file|not found|unknown|permission denied")
_CODE_AT_FAULT = regex(
    r"(?i)assert|\bfail(?:ed|ing)?\b.*\btests?\b|\btests?\b.*\bfail|^\W*fail\b|\.\w{1,4}[:(]\d+"
    r"|conflict|exit(?:ed with)? (?:code|status)|task failed|\d+ (?:errors?|problems?|issues?)"
    r"|sibling tool call"
)
_FROM_A_TEST = regex(r"(?i)assert|expected .* (?:got|to )|(?:_test|\.test|\.spec)\.\w+:\d+")
_BYPASS = regex(
    r"(?:^| )(?:sudo|--force\S*|--no-verify|--insecure|--break-system-packages|--dangerously\S*"
    r"|--hard|push -f|commit -n|curl -k|HUSKY=0|SKIP=\S+)(?: |$)"
)
"""Getting past a check by switching it off is never passed on as a fix."""
_SUBCOMMAND = regex(r"[a-z][\w:-]*")
_SCENERY = frozenset(("cd", "pushd", "echo", "export", "source", ".", "set", "true", "sleep"))
_TAKE_OPERANDS = frozenset(
    ("install", "uninstall", "i", "add", "remove", "rm", "push", "pull", "checkout", "merge")
)
_MOST_SUBCOMMANDS = 2


Words = tuple[str, ...]
Cure = Literal["instead", "prefix", "step", "passed"]
"""The fix ran in the call's place, before it on the same line, or as a call of its own before it.
With `passed`, the call later worked with no fix."""


class Slip(NamedTuple):
    """One failure. It holds only what JSON can, since it is cached."""

    line: int
    clock: str
    call: str
    tool: str
    error: str
    culprit: str
    """The part of the call that the error is about, such as `gh pr diff --stat`."""
    fix: str
    """The same part of the call that then worked, or the step that made the call work."""
    cure: Cure
    is_misuse: bool
    """Whether the error itself says that the call or the machine is at fault."""


def slips_in(turn: StoredTurn) -> Iterator[Slip]:
    """A turn's slips."""
    for line in turn.of("failed"):
        failure = line.failure
        if failure is None or has_mark(failure.error):
            continue
        if found := _judge(failure, turn.ran):
            call = failure.call
            yield Slip(
                line.start, f"{turn.time:%H:%M}", call.text, call.tool, failure.error, *found
            )


def has_worked(culprit: str, line: str, fix: str = "") -> bool:
    """Whether a shell line that succeeded shows that a command works. A pipe can hide a failure,
    and a `fix` that adds to the command proves nothing about the command alone."""
    if not guards.has_words(line, culprit):
        return False
    if fix.startswith(f"{culprit} ") and has_worked(fix, line):
        return False
    return any(stops(Guard(culprit), c) for c in shell.commands(line) if c.is_decisive)


def error_key(error: str) -> str:
    """An error line without the numbers and the shell's name, which change from run to run."""
    text = re.sub(r"^(?:\S*sh|\(eval\)):(?: ?(?:line )?\d+:)? ?", "", error.strip())
    return re.sub(r"\b[0-9a-f]{7,}\b|\b\d+\b", "0", " ".join(text.casefold().split()))


def shape(words: Sequence[str]) -> list[str]:
    """A command's program and subcommands, without its options and what it acts on."""
    found = list(words[:1])
    for word in words[1 : 1 + _MOST_SUBCOMMANDS]:
        if not (_SUBCOMMAND.fullmatch(word) or (word == "-m" and len(found) == 1)):
            break
        found.append(word)
        if word in _TAKE_OPERANDS:
            break
    return found


def main_commands(line: str, *, piped: bool = True) -> list[Words]:
    """The words of a line's commands, without those that only set the scene. Unless `piped`, it
    also leaves out those that only take or give another's output."""
    found = (c.words for c in shell.commands(line) if not c.runner and (piped or not c.is_helper))
    return [words for words in found if words and words[0] not in _SCENERY]


def _judge(failure: Failure, ran: Sequence[str]) -> tuple[str, str, Cure, bool] | None:
    """The last fields of a slip; None for a failure that teaches nothing."""
    call, error, worked = failure
    other = worked.text if worked and worked != call and worked.tool == call.tool else ""
    if call.tool:
        is_named = call.text in error or (other and NO_FILE.search(error))
        is_to_blame = call.text and is_named and "spawn" not in error
        cure: Cure = "passed" if worked == call else "instead"
        return (call.text, other, cure, True) if is_to_blame and _MISSING.search(error) else None
    is_misuse = error_lines.is_misuse(error) or bool(_ENVIRONMENT.search(error))
    is_misuse = is_misuse and not _FROM_A_TEST.search(error)
    if not is_misuse and (not other or _CODE_AT_FAULT.search(error)):
        return None
    commands = main_commands(call.text)
    if not commands:
        return None
    words, blamed = _blame(commands, error if is_misuse else "")
    culprit = shell.join(blamed)
    if has_worked(culprit, other) and (prefix := _prefix(call.text, other, blamed[0])):
        fix, cure = prefix, "prefix"
    elif any(has_worked(culprit, line) and words in main_commands(line) for line in ran):
        is_step = other and words not in main_commands(other)
        fix, cure = (other, "step") if is_step else ("", "passed")
    elif mended := _with_option(words, other):
        (culprit, fix), cure = mended, "instead"
    else:
        fix, cure = _fix(commands, words, blamed, other), "instead"
    if _BYPASS.search(fix) and not _BYPASS.search(culprit):
        fix, cure = "", "passed" if cure == "step" else "instead"
    return (culprit, fix, cure, is_misuse) if is_misuse or fix else None


def _prefix(failed: str, worked: str, program: str) -> str:
    """What was put before the same program to make it work: a `cd`, a `source`, a variable."""
    before = re.match(rf"(.+?)(?: ?&&| ?;)? {re.escape(program)}(?!\S)", worked)
    return before[1] if before and before[1] not in failed and not main_commands(before[1]) else ""


def _with_option(failed: Words, worked: str) -> tuple[str, str] | None:
    """The culprit and its fix, where the same command worked with one more option or value."""
    for words in main_commands(worked):
        for at in range(1, len(words)):
            if words[:at] + words[at + 1 :] != failed:
                continue
            is_value = words[at - 1].startswith("-") and not words[at].startswith("-")
            if is_value or words[at].startswith("-"):
                culprit = [*shape(failed), *words[at - 1 : at] * is_value]
                return shell.join(culprit), shell.join([*culprit, words[at]])
    return None


def _blame(commands: list[Words], error: str) -> tuple[Words, list[str]]:
    """The command that an error is about, and as much of it as it takes to fail."""
    named = re.findall(r"[^\s'\"`‘’“”,()\[\]]+", re.sub(r"[:.](?=\s|$)", " ", error))
    if letter := re.search(r"option -- '?(\w)\b", error):
        named.append(f"-{letter[1]}")
    for name in reversed(named):  # Messages name the program first, and the offending word last.
        for words in commands:
            given = [word.partition("=")[0] for word in words]
            is_file = re.fullmatch(r"[^-].*\.\w+", name) is not None
            if name in given[1:] and name not in ("-", "--") and not is_file:
                head = shape(words)
                return words, head[: head.index(name) + 1] if name in head else [*head, name]
    for words in commands:
        if {words[0], os.path.basename(words[0])} & set(named):
            is_absent = re.search(r"(?i)not found|not recognized|not installed|configured", error)
            return words, [words[0]] if is_absent else shape(words)
    return commands[0], shape(commands[0])


def _fix(line: list[Words], failed: Words, culprit: list[str], worked: str) -> str:
    """What took the culprit's place: the nearest command, less the words that were never wrong.

    Agents often move on to something else, so a command that is little like it is no fix.
    """
    commands = [words for words in main_commands(worked) if words == failed or words not in line]
    if not commands:
        return ""
    nearest = max(commands, key=lambda words: len(set(words) & set(failed)))
    innocent = set(failed) - set(culprit)
    kept = [nearest[0], *(word for word in nearest[1:] if word not in innocent)]
    if kept == culprit:
        return ""
    if culprit[-1].startswith("-"):
        stays = culprit[:-1]
        options = [word for word in kept if word.startswith("-") and word not in stays]
        if kept[: len(stays)] != stays or culprit[-1] in kept:
            return ""
        return shell.join(stays + options if len(options) == 1 else stays)
    names = [os.path.basename(word) for word in nearest]
    if len(culprit) == 1 and culprit[0] in names:  # The same program, by a path or a runner.
        return shell.join(nearest[: names.index(culprit[0]) + 1])
    is_same_program = nearest[0] == failed[0]
    if is_same_program and (kept == culprit[:-1] or kept[: len(culprit) - 1] != culprit[:-1]):
        return ""
    is_small = len(kept) <= len(culprit) + 3 and not any("/" in word for word in kept[1:])
    is_alike = (
        len(failed) == 1 or nearest[0].startswith(failed[0]) or set(nearest) & set(failed[1:])
    )
    return shell.join(kept if is_small else shape(nearest)) if is_alike else ""
