"""Whether a command is one that a guard forbids."""

import os
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from glob import iglob
from itertools import islice, pairwise
from pathlib import Path

from knight.learning import shell
from knight.learning.guards import Guard, spellings
from knight.learning.programs import resolve
from knight.learning.shell import Command
from knight.workspace.ignoring import spec_of
from knight.workspace.patterns import regex
from knight.workspace.repositories import checkout_top

_MOST_MATCHED = 200
_PLAIN = ("rm", "git")
"""To these, nothing after `--` is an option. Others hand it on to a script."""
_TAKE_TEXT = ("-m", "-am", "--message", "--grep", "--title", "--body")
_TAKES_NO_VALUE = regex(r"=|^--(?:silent|quiet|verbose|global|yes|no-.*)$|^-[sqgy]$")


def stops(guard: Guard, command: Command) -> bool:
    """Whether a command is one that a guard forbids, wherever the guard holds."""
    return next(offences(guard, command), None) is not None


def offences(guard: Guard, command: Command, rule: str | None = None) -> Iterator[Path]:
    """The places in which a command does what a guard forbids.

    To use a runner such as `npx` is often what a rule asks for. So what one runs is stopped only
    by a guard with arguments, and only if the `rule` is known and does not name the runner.
    """
    if command.runner and not guard.is_write:
        is_meant = rule is None or re.search(rf"(?i)\b{re.escape(command.runner)}", rule)
        if is_meant or " " not in guard.pattern:
            return
    if guard.is_write:
        for written in command.writes:
            path = resolve(command.folder, written)
            matched = islice(iglob(path), _MOST_MATCHED) if command.words and "*" in path else ()
            for spelling in {path, os.path.realpath(path), *matched}:
                if _is_covered(Path(spelling), guard.pattern):
                    yield Path(spelling).parent
    elif command.words and _runs(command, _words_of(guard.pattern)):
        yield Path(command.folder)


def _is_covered(path: Path, pattern: str) -> bool:
    """A pattern reads as in `.gitignore`, from the top of the checkout that the path is in."""
    pattern = os.path.expanduser(pattern.removeprefix("./"))
    top = None if pattern.startswith("/") else checkout_top(path.parent)
    name = path.relative_to(top or path.anchor).as_posix()
    if top is None and not pattern.startswith("/"):
        pattern = f"**/{pattern}"
    spec = spec_of([re.sub(r"^[#!]", r"\\\g<0>", pattern)])
    return spec.match_file(name) or spec.match_file(f"{name}/")


@lru_cache(maxsize=256)
def _words_of(pattern: str) -> tuple[str, ...]:
    return next((command.words for command in shell.commands(pattern)), ())


def _runs(command: Command, forbidden: tuple[str, ...]) -> bool:
    """The same program and subcommand, with the guard's options and other words among its own."""
    if not forbidden or not _is_program(command, forbidden[0]):
        return False
    wanted, given = forbidden[1:], _arguments(command.words)
    if "--help" in given and "--help" not in wanted:
        return False
    options = given[: given.index("--")] if "--" in given and forbidden[0] in _PLAIN else given
    if not all(_has_option(options, word, forbidden) for word in wanted if word.startswith("-")):
        return False

    def is_same(word: str, other: str) -> bool:
        is_spelling = other in spellings(forbidden, word)
        return is_spelling or fnmatchcase(other.rstrip("/"), word.rstrip("/"))

    operands = [word for word in wanted if not word.startswith("-")]
    is_subcommand = bool(wanted) and re.fullmatch(r"[a-z][\w:-]*", wanted[0]) is not None
    rest = iter(_from_subcommand(given, wanted[0], is_same) if is_subcommand else given)
    return all(any(is_same(word, other) for other in rest) for word in operands)


def _is_program(command: Command, program: str) -> bool:
    called = command.words[0]
    # A project's own copy, such as .venv/bin/pip, is often what the rule asks for.
    if "/" not in program and called.startswith(("/", "~", "$HOME", "${HOME}")):
        path = resolve(command.folder, called)
        is_own = path.startswith(f"{command.folder}/") and checkout_top(Path(command.folder))
        called = called if is_own else os.path.basename(path)
    bare = re.sub(r"\.(?:exe|cmd)$|(?<=^pip)[\d.]+$", "", called)
    return any(fnmatchcase(os.path.normpath(x), os.path.normpath(program)) for x in (called, bare))


def _arguments(words: tuple[str, ...]) -> list[str]:
    """A command's arguments without its messages, and with what a git refspec implies."""
    given = [word for before, word in pairwise(words) if before not in _TAKE_TEXT]
    if words[0] == "git" and "push" in given:
        given += ["--force" for word in given if word.startswith("+")]
        given += [re.split("[+:]", word)[-1] for word in given if re.search("^[+]|:", word)]
    return given if words[0] in ("git", "gh") else list(words[1:])


def _from_subcommand(
    given: list[str], subcommand: str, is_same: Callable[[str, str], bool]
) -> list[str]:
    """The words from a subcommand on. Only options and their values may come before it."""
    for at, word in enumerate(given):
        before = given[at - 1] if at else ""
        if is_same(subcommand, word):
            return given[at:]
        is_value = before.startswith("-") and not _TAKES_NO_VALUE.search(before)
        if not (word.startswith(("-", "+")) or is_value):
            break
    return []


def _has_option(given: list[str], option: str, forbidden: tuple[str, ...]) -> bool:
    """Short options count in any order or grouping: `-rf` is also `-f -r`."""
    letters = "".join(word[1:] for word in given if re.fullmatch(r"-[A-Za-z]{1,5}", word))
    if any(
        fnmatchcase(word, name) or word.startswith(f"{name}=")
        for name in spellings(forbidden, option)
        for word in (*given, *(f"-{letter}" for letter in letters))
    ):
        return True
    is_group = re.fullmatch(r"-[A-Za-z]{2,4}", option) is not None
    return is_group and all(_has_option(given, f"-{letter}", forbidden) for letter in option[1:])
