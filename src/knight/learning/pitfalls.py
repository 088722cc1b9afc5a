"""Pitfalls: slips that recur in a repository, with what worked instead.

The start of every conversation asks for them, so what each note yields is cached until that note
changes. The cache is derived, and is deleted by a purge.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from knight import __version__
from knight.conversations.turn_reader import StoredTurn
from knight.learning import history
from knight.learning.slips import Slip, error_key, has_worked, slips_in
from knight.workspace import disk
from knight.workspace.listing import UNSETTLED, Scanner
from knight.workspace.location import Workspace
from knight.workspace.paths import private_folder
from knight.workspace.patterns import regex
from knight.workspace.repositories import slug_of
from knight.workspace.secrets import redact
from knight.workspace.text import json_or_none, plural, read_bytes, read_text

MOST_NOTES = 300
"""So many of a repository's latest conversation notes are read."""
CONVERSATIONS = 2
"""In so many conversations, a slip becomes a pitfall."""

_OTHER_ENVIRONMENT = regex(r"(?:^|[;&] *)(?:source|\.) |\bactivate\b|\bnvm use\b|\bPATH=")
"""That a command works after one of these does not show that it works without."""
_FORMAT = f"{__version__} 3"

Moment = tuple[str, float, int]
"""Orders turns: by their minute, then by when their note was saved, then by their line."""


class Seen(NamedTuple):
    """A slip in a note."""

    moment: Moment
    path: str
    slip: Slip


class Pitfall(NamedTuple):
    """Slips with one error, oldest first."""

    key: str
    seen: list[Seen]
    culprit: str
    fix: str
    needs_step: bool
    """Whether the fix comes before the command, and not in its place."""
    has_lapsed: bool
    """Whether the command has worked since it last failed."""

    @property
    def latest(self) -> Slip:
        """The last of them."""
        return self.seen[-1].slip

    @property
    def conversations(self) -> int:
        """In how many conversations it happened."""
        return len({history.conversation_of(seen.path) for seen in self.seen})

    @property
    def is_current(self) -> bool:
        """Whether it has recurred, and still stands."""
        return self.conversations >= CONVERSATIONS and not self.has_lapsed

    @property
    def subject(self) -> str:
        """The culprit, as a sentence names it."""
        return f"{self.latest.tool} `{self.culprit}`".strip()

    def __str__(self) -> str:
        cure = "It worked after" if self.needs_step else "What worked instead:"
        fix = f" {cure} `{self.fix}`." if self.fix else ""
        if self.culprit.startswith(f"{self.fix} -"):
            fix = " It worked without that option."
        times = plural(self.conversations, "conversation")
        return f"{self.subject} failed in {times}: “{self.latest.error}”.{fix}"


def find_pitfalls(
    workspace: Workspace,
    scope: str,
    paths: Sequence[str],
    *,
    save: bool = True,
    budget: float = math.inf,
) -> list[Pitfall]:
    """Every kind of slip in one scope's conversation notes, the most frequent first.

    `paths` are newest first. Of notes that are not in the cache, it parses about `budget`
    characters for slips and as many for lapses, and leaves the rest to the next call.
    """
    notes = _Notes(workspace, scope, paths, budget)
    kinds: dict[str, list[Seen]] = defaultdict(list)
    for seen in sorted(notes.slips()):
        kinds[_kind(seen.slip)].append(seen)
    found = [pitfall for key, some in kinds.items() if (pitfall := _pitfall(key, some, notes))]
    if save:
        notes.save()
    found.sort(key=lambda pitfall: (pitfall.conversations, pitfall.seen[-1].moment), reverse=True)
    return found


def _kind(slip: Slip) -> str:
    """An error that names the culprit is one kind whoever met it; a vague one is the call's own."""
    error = error_key(slip.error)
    program, *_ = slip.culprit.split() or [""]
    if slip.tool or not slip.is_misuse:
        return f"{slip.tool} {slip.culprit}: {error}"
    is_absent = "not found" in error and ("command" in error or error.endswith(": not found"))
    return error if is_absent else f"{program}: {error}"


def _pitfall(key: str, seen: list[Seen], notes: _Notes) -> Pitfall | None:
    latest = seen[-1]
    culprit = Counter(one.slip.culprit for one in reversed(seen)).most_common(1)[0][0]
    cures = dict.fromkeys(
        ((slip.fix, slip.cure), history.conversation_of(path))
        for _, path, slip in reversed(seen)
        if slip.fix and slip.culprit == culprit
    )
    (fix, cure), times = next(iter(Counter(c for c, _ in cures).most_common(1)), (("", ""), 0))
    # Where the error does not blame the call, only the same cure each time shows a lesson.
    if not latest.slip.is_misuse and times < CONVERSATIONS:
        return None
    # A command that works once something is installed has lapsed. One that needs the same step
    # before it in every conversation has not.
    is_mended = latest.slip.cure == "step" and (latest.slip.fix != fix or times < CONVERSATIONS)
    pitfall = Pitfall(
        key,
        seen,
        culprit,
        fix,
        cure in ("prefix", "step"),
        is_mended or latest.slip.cure == "passed",
    )
    if not pitfall.is_current:
        return pitfall
    return pitfall._replace(has_lapsed=notes.has_worked(pitfall))


class _Notes:
    """For each note, its slips and when each culprit last worked in it."""

    def __init__(
        self, workspace: Workspace, scope: str, paths: Sequence[str], budget: float
    ) -> None:
        self._workspace, self._room = workspace, budget
        self._file = workspace.cache_dir / "learning" / f"slips-{slug_of(scope)}.json"
        stored = json_or_none(read_bytes(self._file) or b"")
        cached = stored.get(_FORMAT, {}) if isinstance(stored, dict) else {}
        self._entries: dict[str, dict[str, Any]] = {}
        self._read: dict[str, list[StoredTurn]] = {}
        self._has_changed = False
        scanner = Scanner(workspace)
        for path in paths:
            signature, saved = scanner.look(path) or (None, 0.0)
            entry = cached.get(path)
            if entry and entry["signature"] == signature != UNSETTLED:
                self._entries[path] = entry
            elif signature is not None and self._room > 0:
                slips = [s for turn in self._turns(path, "- Failed: ") for s in slips_in(turn)]
                entry = {"signature": signature, "saved": saved, "slips": slips, "worked": {}}
                self._entries[path], self._has_changed = entry, True
        self._has_changed |= len(cached) != len(self._entries)
        self._room = budget

    def slips(self) -> list[Seen]:
        return [
            Seen(self._moment(path, slip.clock, slip.line), path, slip)
            for path, entry in self._entries.items()
            for slip in map(Slip._make, entry["slips"])
        ]

    def has_worked(self, pitfall: Pitfall) -> bool:
        since, name = pitfall.seen[-1].moment, f"{pitfall.culprit} {pitfall.fix}"
        for path, entry in self._entries.items():
            if self._moment(path, "24:00", 0) < since:
                continue
            if name not in entry["worked"]:
                if self._room <= 0:
                    return True  # Silence is better than a warning that may have lapsed.
                entry["worked"][name] = self._last_success(path, pitfall)
                self._has_changed = True
            if (last := entry["worked"][name]) and self._moment(path, *last) > since:
                return True
        return False

    def save(self) -> None:
        if self._has_changed:
            with suppress(OSError):  # It is only a cache.
                private_folder(self._workspace.cache_dir)
                private_folder(self._file.parent)
                disk.replace_private(self._file, json.dumps({_FORMAT: self._entries}).encode())

    def _moment(self, path: str, clock: str, line: int) -> Moment:
        return f"{path.rpartition('/')[2][:10]} {clock}", self._entries[path]["saved"], line

    def _last_success(self, path: str, pitfall: Pitfall) -> tuple[str, int] | None:
        culprit = pitfall.culprit
        turns = self._turns(path, culprit.split()[-1].strip("'"))
        if pitfall.needs_step and any(pitfall.fix in x for turn in turns for x in turn.ran):
            return None  # It worked because the agent took the step.
        for turn in reversed(turns):
            # A missing file is there again once an agent has written it.
            is_written = pitfall.latest.tool and culprit in turn.work.changed
            lines = (line for line in turn.ran if not _OTHER_ENVIRONMENT.search(line))
            if is_written or (
                not pitfall.latest.tool
                and any(has_worked(culprit, line, pitfall.fix) for line in lines)
            ):
                return f"{turn.time:%H:%M}", turn.start
        return None

    def _turns(self, path: str, holding: str) -> list[StoredTurn]:
        try:
            text = read_text(self._workspace.root / path) or ""
        except OSError:
            return []
        if holding not in text:
            return []
        if path not in self._read:
            self._room -= len(text)
            self._read[path] = history.turns_in(self._workspace, path, redact(text).text)
        return self._read[path]
