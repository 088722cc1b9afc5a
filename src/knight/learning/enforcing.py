"""Whether a guard stops a tool call, and how many calls each has stopped."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from knight.errors import UsageError
from knight.learning import rules, shell
from knight.learning.guards import Guard
from knight.learning.matching import offences
from knight.learning.shell import Command
from knight.workspace.location import Workspace
from knight.workspace.paths import private_folder
from knight.workspace.repositories import Repository, find_repository, path_id
from knight.workspace.scope import Viewer
from knight.workspace.secrets import has_mark, redact
from knight.workspace.text import digest, read_bytes

_LONGEST = 200


def new_guards(commands: Sequence[str], paths: Sequence[str]) -> list[Guard]:
    """Guards from what the user typed, checked so that each can match."""
    return [*(_checked(text, False) for text in commands), *(_checked(p, True) for p in paths)]


def _checked(pattern: str, is_write: bool) -> Guard:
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


def reason_to_stop(
    viewer: Viewer, folder: Path | None, line: str, paths: Sequence[str], *, count: bool = True
) -> str:
    """Why the agent may not make this call; empty if no guard stops it."""
    workspace, start = viewer.workspace, str(folder or Path.home())
    commands = [Command((), start, tuple(paths)), *(shell.commands(line, start) if line else ())]
    for file in rules.rule_files(workspace):
        for rule in rules.read_lines(workspace, file.name):
            for guard in rule.guards:
                places = (at for command in commands for at in offences(guard, command, rule.text))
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
