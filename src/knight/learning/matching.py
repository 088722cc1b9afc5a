"""Whether a command is one that a guard forbids."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from knight.learning import shell
from knight.learning.guards import SYNONYMS, Guard
from knight.learning.shell import Command
from knight.workspace.repositories import checkout_top


def stops(guard: Guard, command: Command) -> bool:
    """Whether a command is one that a guard forbids, wherever the guard holds."""
    return next(offences(guard, command), None) is not None


def offences(guard: Guard, command: Command) -> Iterator[Path]:
    """The places in which a command does what a guard forbids."""
    if guard.is_write:
        for written in command.writes:
            path = shell.resolve(command.folder, written)
            for spelling in {path, os.path.realpath(path)}:
                if _is_covered(Path(spelling), guard.pattern):
                    yield Path(spelling).parent
    elif command.words and _runs(command, _words_of(guard.pattern)):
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


@lru_cache(maxsize=256)
def _words_of(pattern: str) -> tuple[str, ...]:
    return next((command.words for command in shell.commands(pattern)), ())


def _runs(command: Command, forbidden: tuple[str, ...]) -> bool:
    """The same program and subcommand, with the guard's options and other words among its own."""
    if not forbidden:
        return False
    (program, *wanted), (called, *given) = forbidden, command.words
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
