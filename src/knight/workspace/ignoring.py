"""Which files the user has left out: by `.gitignore`, by `.bmignore`, or in Obsidian's settings."""

import os
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from knight.workspace import conventions
from knight.workspace.other_workspaces import basic_memory_home
from knight.workspace.text import dig, json_or_none, read_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

OBSIDIAN_SETTINGS = ".obsidian/app.json"

# People keep their memory out of Git because it is personal, not because it is noise.
_NEVER_GIT_IGNORED = frozenset(("memory", conventions.PROJECTS_DIR))
# Basic Memory writes these into its global list itself, though people keep notes there.
_STOCK_PATTERNS = frozenset(("build", "dist", "env", "venv"))
# Setup writes this pattern, to be wide of the mark in Git. A note about secrets is still a note.
_NARROWED = {"**/secrets*": ["secrets", "secrets.*"]}


class Rules:
    """The patterns of one folder, on top of those of the folders above."""

    def __init__(
        self,
        folder: str,
        lines: list[str],
        firm: list[str],
        vault: list[str],
        above: Rules | None,
    ) -> None:
        self._folder, self._above = folder, above
        self._lines = lines
        self._firm = firm
        """Those of the lines that hide even the files which Knight names itself."""
        self._vault = vault
        text = "\n".join([*lines, *vault]).encode(errors="replace")
        self.salt: int = zlib.crc32(text, above.salt if above else 0)

    def ignore(self, path: str, *, own: bool) -> bool:
        """Whether a path is left out. A folder's ends in a slash."""
        inside, verdict = path[len(self._folder) :], None
        if any(clue in inside for clue in self._clues):
            verdict = (self._firm_spec if own else self._spec).check_file(inside).include
        if not own and any(pattern.search(inside) for pattern in self._excluded):
            return True
        return (
            bool(self._above and self._above.ignore(path, own=own)) if verdict is None else verdict
        )

    @cached_property
    def _clues(self) -> set[str]:
        """For each pattern, some text that every path which it matches has.

        Most paths have none of them, and then `pathspec` is neither asked nor imported.
        """
        patterns = (line for line in self._lines if line.strip() and line[0] != "#")
        plain = (re.split(r"[\[\\]", line.strip().lstrip("!"))[0] for line in patterns)
        return {max(re.split(r"[*?/]", text), key=len) for text in plain}

    @cached_property
    def _spec(self) -> GitIgnoreSpec:
        return spec_of(self._lines)

    @cached_property
    def _firm_spec(self) -> GitIgnoreSpec:
        return spec_of(self._firm)

    @cached_property
    def _excluded(self) -> list[re.Pattern[str]]:
        """Obsidian takes an entry for the start of a path, or between slashes for a pattern."""
        found = []
        for entry in self._vault:
            is_pattern = len(entry) > 2 and entry[0] == entry[-1] == "/"
            with suppress(re.error):
                found.append(
                    re.compile(entry[1:-1] if is_pattern else f"^{re.escape(entry)}", re.I)
                )
        return found


def read_rules(
    folder: str, place: str, above: Rules | None, only: list[str], warn: Callable[[str, str], None]
) -> Rules:
    """The rules inside a listed `folder`, which is at `place` on disk and ends in a slash."""
    general = [] if above else _patterns(basic_memory_home() / ".bmignore", _STOCK_PATTERNS)
    git: list[str] = []
    try:
        git = _patterns(f"{place}.gitignore", frozenset() if folder else _NEVER_GIT_IGNORED)
    except OSError as error:  # Git goes on too. Not so for a .bmignore, which hides notes.
        warn(f"{folder}.gitignore", f"{error.strerror}; it is not applied.")
    git = [narrow for line in git for narrow in _NARROWED.get(line, [line])]
    local = _patterns(f"{place}.bmignore", frozenset())
    lines, vault = [*only, *general, *git, *local], _obsidian_exclusions(place)
    if above and not (lines or vault):
        return above
    return Rules(folder, lines, [*general, *local], vault, above)


def literal(name: str) -> str:
    """A pattern that matches only this name."""
    return re.sub(r"([\\*?\[ ])", r"\\\1", name)


def _obsidian_exclusions(place: str) -> list[str]:
    if not os.path.isfile(file := place + OBSIDIAN_SETTINGS):
        return []
    entries = dig(json_or_none(read_text(Path(file)) or ""), "userIgnoreFilters")
    return [e for e in entries if isinstance(e, str) and e] if isinstance(entries, list) else []


def _patterns(file: str | Path, left_out: frozenset[str]) -> list[str]:
    lines = (read_text(Path(file)) or "").splitlines() if os.path.isfile(file) else []
    return [line for line in lines if line.rstrip("/* ").lstrip("/") not in left_out]


def spec_of(lines: list[str]) -> GitIgnoreSpec:
    """Patterns as `.gitignore` has them, compiled."""
    from pathspec import GitIgnoreSpec

    patterns: list[GitIgnoreSpecPattern] = []
    for line in lines:
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except ValueError, re.error:  # Git passes over a malformed pattern too.
            continue
    return GitIgnoreSpec(patterns, backend="simple")
