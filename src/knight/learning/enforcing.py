"""Whether a guard stops a tool call, and how many calls each has stopped."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from knight.errors import UsageError
from knight.learning import rules, shell
from knight.learning.guards import SYNONYMS, Guard
from knight.learning.shell import Command
from knight.workspace.location import Workspace
from knight.workspace.paths import private_folder
from knight.workspace.repositories import Repository, checkout_top, find_repository, path_id
from knight.workspace.scope import Viewer
from knight.workspace.secrets import has_mark, redact
from knight.workspace.text import digest, read_bytes

_LONGEST = 200


def new_guard(pattern: str, *, is_write: bool = False) -> Guard:
    """A guard from what the user typed, checked so that it can match."""
    guard = Guard(pattern, is_write=is_write)
    text, example = guard.pattern, '--block-write "dist/"' if is_write else '--block "npm install"'
    if not text or len(text) > _LONGEST or "`" in text or not text.isprintable():
        raise UsageError(f"{text[:80]!r} cannot be a guard.", f"Give one such as {example}.")
    if has_mark(redact(text).text):
        raise UsageError("That guard holds a secret.", "Leave the secret out.")
    if not is_write and not shell.is_one_command(text):
        raise UsageError(
            f"{text!r} is not a single command, so it would never match.",
            f"Name one program and its arguments, such as {example}. The option can be repeated.",
        )
    return guard


def stops(guard: Guard, command: Command) -> bool:
    """Whether a command is one that a guard forbids, wherever the guard holds."""
    return next(_offences(guard, command), None) is not None


def reason_to_stop(
    viewer: Viewer, folder: Path | None, line: str, paths: Sequence[str], *, count: bool = True
) -> str:
    """Why the agent may not make this call; empty if no guard stops it."""
    workspace, start = viewer.workspace, str(folder or Path.home())
    commands = [Command((), start, tuple(paths)), *(shell.commands(line, start) if line else ())]
    for file in rules.rule_files(workspace):
        for rule in rules.read_lines(workspace, file.name):
            for guard in rule.guards:
                places = (place for command in commands for place in _offences(guard, command))
                if any(_holds(file.scope, viewer, place) for place in places):
                    if count:
                        _count(workspace, file.scope, guard)
                    return _reason(guard, rule.text if viewer.sees(file.scope) else "")
    return ""


def calls_stopped(workspace: Workspace, scope: str, guards: Sequence[Guard]) -> int:
    """How many calls these guards have stopped on this machine."""
    return sum(len(read_bytes(_tally(workspace, scope, guard)) or b"") for guard in set(guards))


def _reason(guard: Guard, rule: str) -> str:
    if not rule:  # It is another repository's, and its words stay there.
        return "Stopped: the user does not allow this there. Do not work around it; ask them."
    deed = f"writing to `{guard.pattern}`" if guard.is_write else f"`{guard.pattern}`"
    return (
        f"Stopped by the user's rule against {deed}: {rule}\n"
        "Follow the rule. Do not work around it; if you cannot go on, ask the user."
    )


def _tally(workspace: Workspace, scope: str, guard: Guard) -> Path:
    return workspace.state.learning / "stopped" / digest(f"{scope}\n{guard}".encode())[:16]


def _count(workspace: Workspace, scope: str, guard: Guard) -> None:
    """A byte for each call, so that agents can count at once without a lock."""
    path = _tally(workspace, scope, guard)
    with suppress(OSError):  # A full disk must not let the call through.
        for folder in (workspace.state.folder, workspace.state.learning, path.parent):
            private_folder(folder)
        with path.open("ab") as file:
            file.write(b".")


def _holds(scope: str, viewer: Viewer, place: Path) -> bool:
    """A repository's guard holds inside it, and for its agents outside any other checkout."""
    if not scope:
        return True
    there = find_repository(viewer.workspace, place)
    if there and (scope in there.ids or scope in _ids_above(there)):
        return True
    is_own = viewer.repository is not None and scope in viewer.repository.ids
    return is_own and (there is None or not os.path.exists(there.folder / ".git"))


def _ids_above(repository: Repository) -> Iterator[str]:
    """A folder outside git is also part of the folders around it."""
    if not os.path.exists(repository.folder / ".git"):
        yield from map(path_id, repository.folder.parents)


def _offences(guard: Guard, command: Command) -> Iterator[Path]:
    """The places in which a command does what a guard forbids."""
    if guard.is_write:
        for written in command.writes:
            path = shell.resolve(command.folder, written)
            for spelling in {path, os.path.realpath(path)}:
                if _is_covered(Path(spelling), guard.pattern):
                    yield Path(spelling).parent
    elif command.words and _runs(command, shell.commands(guard.pattern)[:1]):
        yield Path(command.folder)


def _is_covered(path: Path, pattern: str) -> bool:
    """A pattern reads as in `.gitignore`, from the top of the checkout that the path is in."""
    from pathspec import GitIgnoreSpec

    pattern = os.path.expanduser(pattern.removeprefix("./"))
    top = None if pattern.startswith("/") else checkout_top(path.parent)
    name = path.relative_to(top or path.anchor).as_posix()
    if top is None and not pattern.startswith("/"):
        pattern = f"**/{pattern}"
    with suppress(ValueError):  # a pattern written by hand that git would ignore too
        spec = GitIgnoreSpec.from_lines([re.sub(r"^[#!]", r"\\\g<0>", pattern)])
        return spec.match_file(name) or spec.match_file(f"{name}/")
    return False


def _runs(command: Command, forbidden: list[Command]) -> bool:
    """The same program and subcommand, with the guard's options and other words among its own."""
    if not forbidden or not forbidden[0].words:
        return False
    (program, *wanted), (called, *given) = forbidden[0].words, command.words
    # A project's own copy, such as .venv/bin/pip, is often what the rule asks for.
    if os.path.isabs(called) and "/" not in program and not called.startswith(f"{command.folder}/"):
        called = os.path.basename(called)
    called = "pip" if (program, called) == ("pip", "pip3") else called
    if not fnmatchcase(os.path.normpath(called), os.path.normpath(program)):
        return False

    def is_same(word: str, other: str) -> bool:
        spellings = (word, *SYNONYMS.get((program, word), ()))
        return other in spellings or fnmatchcase(other.rstrip("/"), word.rstrip("/"))

    options = [word for word in wanted if word.startswith("-")]
    if not all(
        any(_has_option(given, name) for name in (option, *SYNONYMS.get((program, option), ())))
        for option in options
    ):
        return False
    operands = [word for word in wanted if not word.startswith("-")]
    is_subcommand = bool(wanted) and re.fullmatch(r"[a-z][\w:-]*", wanted[0]) is not None
    rest = iter(_from_subcommand(given, wanted[0], is_same) if is_subcommand else given)
    return all(any(is_same(word, other) for other in rest) for word in operands)


def _from_subcommand(
    given: list[str], subcommand: str, is_same: Callable[[str, str], bool]
) -> list[str]:
    """The words from a subcommand on. Only options and their values may come before it."""
    for at, word in enumerate(given):
        before = given[at - 1] if at else ""
        if is_same(subcommand, word) and before not in ("-m", "--message", "--grep"):
            return given[at:]
        if not word.startswith(("-", "+")) and ("=" in before or not before.startswith("-")):
            break
    return []


def _has_option(given: list[str], option: str) -> bool:
    """Short options count in any order or grouping: `-rf` is also `-f -r`."""
    if any(fnmatchcase(word, option) or word.startswith(f"{option}=") for word in given):
        return True
    letters = "".join(word[1:] for word in given if re.fullmatch(r"-[A-Za-z]{1,5}", word))
    return re.fullmatch(r"-[A-Za-z]{1,4}", option) is not None and set(option[1:]) <= set(letters)
