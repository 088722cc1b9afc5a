"""Slips: failed calls that an agent could have avoided, unlike a test that fails on new code."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from knight.conversations import error_lines
from knight.conversations.turn_reader import StoredTurn
from knight.conversations.work import Failure
from knight.learning import shell
from knight.workspace.secrets import has_mark

_ENVIRONMENT = re.compile(
    r"(?i)flag provided but not defined|no matches found|no task \S+ found|does not contain recipe"
    r"|externally.managed|bad interpreter|not a git repository|is not installed|no module named \w"
    r"|cannot connect to the docker|configured to use \w+|unsupported (?:engine|url type|option)"
    r"|is no longer supported|must be run (?:from|as|in)|requires? (?:python|node)\b"
    r"|could not (?:find|read) \W?(?:cargo\.toml|package\.json)|go\.mod file not found"
    r"|no configuration file provided|has no upstream branch|not a tty|terminal is required"
    r"|executable file not found|bad (?:option|flag)|unknown (?:json field|tool|target|task)"
)
"""Beside the usage errors, how programs say that they cannot work like this on this machine."""
_MISSING = re.compile(r"(?i)does not exist|no such file|not found|unknown|permission denied")
_CODE_AT_FAULT = re.compile(
    r"(?i)assert|\bfail(?:ed|ing)?\b.*\btests?\b|\btests?\b.*\bfail|^\W*fail\b|\.\w{1,4}[:(]\d+"
    r"|conflict|exit(?:ed with)? (?:code|status)|task failed|\d+ (?:errors?|problems?|issues?)"
    r"|sibling tool call"
)
_SUBCOMMAND = re.compile(r"[a-z][\w:-]*")
_SCENERY = frozenset(("cd", "pushd", "echo", "export", "source", ".", "set", "true", "sleep"))
_MOST_SUBCOMMANDS = 2


Words = tuple[str, ...]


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
    """The same part of the call that then worked, or all of that call."""
    passed: bool
    """Whether the very same call worked later in the turn. Then `fix` ran before it."""
    is_misuse: bool
    """Whether the error itself says that the call or the machine is at fault."""


def slips_in(turn: StoredTurn) -> Iterator[Slip]:
    """A turn's slips."""
    for line in turn.of("failed"):
        failure = line.failure
        if failure is None or has_mark(failure.error):
            continue
        ran = map(_untrimmed, turn.ran)
        passed = failure.worked == failure.call or _untrimmed(failure.call.text) in ran
        if found := _judge(failure, passed):
            call, (culprit, fix, is_misuse) = failure.call, found
            where = (line.start, f"{turn.time:%H:%M}")
            yield Slip(*where, call.text, call.tool, failure.error, culprit, fix, passed, is_misuse)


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
    return found


def main_commands(line: str) -> list[Words]:
    """The words of a line's commands, without those that only set the scene."""
    found = (command.words for command in shell.commands(line))
    return [words for words in found if words and words[0] not in _SCENERY]


def _untrimmed(line: str) -> str:
    return line.removesuffix(" 2>&1")


def _judge(failure: Failure, passed: bool) -> tuple[str, str, bool] | None:
    """The culprit, the fix and whether it is a misuse; None for a failure that teaches nothing."""
    call, error, worked = failure
    other = worked if worked != call else None
    if call.tool:
        fix = other.text if other and other.tool == call.tool else ""
        is_to_blame = call.text and (fix or call.text in error) and "spawn" not in error
        return (call.text, fix, True) if is_to_blame and _MISSING.search(error) else None
    is_misuse = error_lines.is_misuse(error) or bool(_ENVIRONMENT.search(error))
    is_misuse = is_misuse and not re.search(r"(?i)assert|\w\.\w+:\d+", error)
    if not is_misuse and (other is None or _CODE_AT_FAULT.search(error)):
        return None
    commands = main_commands(call.text)
    if not commands:
        return None
    words, culprit = _blame(commands, error if is_misuse else "")
    fix = _fix(commands, words, culprit, other.text) if other and not other.tool else ""
    if passed and other:  # What ran in between prepared the way.
        fix = other.text
    return (shell.join(culprit), fix, is_misuse) if is_misuse or fix else None


def _blame(commands: list[Words], error: str) -> tuple[Words, list[str]]:
    """The command that an error is about, and as much of it as it takes to fail."""
    named = re.findall(r"[^\s'\"`‘’“”,()\[\]]+", re.sub(r"[:.](?=\s|$)", " ", error))
    if letter := re.search(r"option -- '?(\w)\b", error):
        named.append(f"-{letter[1]}")
    for name in reversed(named):  # Messages name the program first, and the offending word last.
        for words in commands:
            given = [word.partition("=")[0] for word in words]
            if name in given[1:] and name not in ("-", "--"):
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
    if kept == culprit:  # What differs is outside the command: a folder, or a variable.
        return "" if worked.startswith(nearest[0]) else worked
    if culprit[-1].startswith("-"):
        stays = culprit[:-1]
        options = [word for word in kept if word.startswith("-") and word not in stays]
        if kept[: len(stays)] != stays or culprit[-1] in kept:
            return ""
        return shell.join(stays + options if len(options) == 1 else stays)
    is_small = len(kept) <= len(culprit) + 3 and not any("/" in word for word in kept[1:])
    is_alike = (
        len(failed) == 1 or not set(nearest).isdisjoint(failed) or nearest[0].startswith(failed[0])
    )
    return shell.join(kept if is_small else shape(nearest)) if is_alike else ""
