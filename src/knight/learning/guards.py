"""Guards as they are written in a rule's line, and a quick test of whether one could apply.

This runs before every tool call once a guard exists, so it imports next to nothing. It may say
"could" wrongly, and never "could not"; `enforcing` gives the verdict.
"""

import os
import re
from collections.abc import Iterator, Sequence

RED_LINES = "REDLINES.md"
RULES_NAME = "ai-patterns.md"

_SYNONYMS = {
    "npm": ("install i add", "uninstall un remove rm", "test t", "--global -g"),
    "pnpm": ("install i",),
    "bun": ("install i",),
    "rm": ("-r -R --recursive", "-f --force"),
    "git add": ("-A --all",),
    "git clean": ("-f --force",),
    "git commit": ("-n --no-verify", "-a --all"),
    "git push": ("-f --force", "-d --delete"),
}
"""Arguments that mean the same to a command. A guard on one stops them all."""

_CLAUSE = re.compile(r"\s*\(blocks\s+(writes\s+to\s+)?`([^`]+)`\)")


class Guard:
    """A command that a rule forbids, or a path that it forbids writing to."""

    def __init__(self, pattern: str, *, is_write: bool = False) -> None:
        self.pattern, self.is_write = " ".join(pattern.split()), is_write

    def __str__(self) -> str:
        return f"(blocks {'writes to ' * self.is_write}`{self.pattern}`)"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Guard) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


def split(text: str) -> tuple[str, tuple[Guard, ...]]:
    """A rule's words, and the guards that are written among them."""
    found = (Guard(match[2], is_write=bool(match[1])) for match in _CLAUSE.finditer(text))
    return _CLAUSE.sub("", text).strip(), tuple(guard for guard in found if guard.pattern)


def spellings(forbidden: Sequence[str], word: str) -> list[str]:
    """The ways to write one argument of a forbidden command."""
    groups = _SYNONYMS.get(forbidden[0]) or _SYNONYMS.get(" ".join(forbidden[:2]), ())
    return next((group.split() for group in groups if word in group.split()), [word])


def repository_files(root: str) -> list[str]:
    """The rules files of repositories, relative to the workspace."""
    try:
        folders = sorted(os.listdir(f"{root}/memory/repositories"))
    except OSError:
        return []
    names = (f"memory/repositories/{folder}/{RULES_NAME}" for folder in folders)
    return [name for name in names if os.path.isfile(f"{root}/{name}")]


def exist(root: str | os.PathLike[str]) -> bool:
    """Whether a workspace has any guard. With none, agents need no hook before a tool call."""
    return next(_written(os.fspath(root)), None) is not None


def could_stop(
    root: str | os.PathLike[str],
    folder: str | os.PathLike[str] | None,
    command: str = "",
    paths: Sequence[str] = (),
) -> bool:
    """Whether some guard's words are all in a shell line, or in the paths that a tool writes."""
    line = _unquoted(command)
    real = [os.path.realpath(os.path.join(folder or "", path)) for path in paths]
    places = " ".join([line, os.fspath(folder or ""), *paths, *real])
    for guard in _written(os.fspath(root)):
        if guard.is_write:
            pieces = re.split(r"\[.*?\]|[/*?~\\]+|^\.+/", guard.pattern)
            if max(pieces, key=len) in places:
                return True
        elif line and has_words(line, guard.pattern):
            return True
    return False


def has_words(line: str, pattern: str) -> bool:
    """Whether a line has the words that it would need to run a command."""
    line = _unquoted(line)
    program, *arguments = _unquoted(pattern).split() or [""]
    words = [word for word in arguments if word[0] != "-"]
    return all(
        all(piece in line for piece in re.split(r"\[.*?\]|[*?]|^\./", word))
        or not set(spellings([program], word)).isdisjoint(re.split(r"\W+", line))
        for word in (program, *words)
    )


def _unquoted(text: str) -> str:
    return re.sub(r"\\\n|[\\'\"]", "", text)


def _written(root: str) -> Iterator[Guard]:
    for name in (RED_LINES, f"memory/{RULES_NAME}", *repository_files(root)):
        try:
            with open(f"{root}/{name}", "rb") as file:
                data = file.read()
        except OSError:
            continue
        # Without its zero bytes, UTF-16 and UTF-32 text shows its clauses too.
        yield from split(data.replace(b"\0", b"").decode(errors="ignore"))[1]
