"""The record of what was forgotten or superseded, which keeps it out of turns stored later.

A waiting prompt or an old transcript can still hold a fact after its notes have lost it. The
record has each fact's gist and never its words, so a purge can leave it.
"""

import io
import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

from knight.editing.gist import Gist
from knight.notes import facts
from knight.workspace.plan import Plan
from knight.workspace.text import digest, json_lines, read_text

RETRACTED = "memory/.retracted"
PURGED = "«purged»"
"""Stands for a line of a waiting prompt, so that the reply which repeats it is still known."""


class Retraction(NamedTuple):
    """A fact that stopped holding at `time`. One without a `gist` stands for its whole scope."""

    time: datetime
    scope: str
    """A digest of the scope; empty for everywhere, which covers every repository."""
    gist: Gist | None = None
    superseded: bool = False

    @classmethod
    def of(
        cls, gist: Gist | None, scope: str, time: datetime, *, superseded: bool = False
    ) -> Self | None:
        """The retraction of a fact or a name; None if it has no gist."""
        return cls(time, _scope_digest(scope), gist, superseded) if gist else None

    @classmethod
    def of_scope(cls, scope: str, time: datetime) -> Self:
        """The retraction of all that was said in a repository."""
        return cls(time, _scope_digest(scope))


class Retractions:
    """A workspace's retractions. Each applies only to what was said before it."""

    def __init__(self, retractions: Iterable[Retraction]) -> None:
        self._all = list(retractions)

    @classmethod
    def read(cls, root: Path) -> Self:
        """The record as it stands. A damaged row is passed over."""
        found = []
        text = io.StringIO(read_text(root / RETRACTED) or "")
        for _, row in json_lines(text, RETRACTED, lambda _: None):
            with suppress(KeyError, ValueError):
                time = datetime.fromisoformat(str(row["time"])).astimezone()
                words, required, pairs, subjects, unless = (
                    frozenset(str(row.get(key, "")).split()) for key in Gist._fields[:-1]
                )
                gist = Gist(words, required, pairs, subjects, unless, bool(row.get("common")))
                scope, superseded = str(row.get("scope", "")), bool(row.get("superseded"))
                found.append(Retraction(time, scope, gist if gist.words else None, superseded))
        return cls(found)

    def bars(self, scope: str, said: datetime | None) -> bool:
        """Whether all that was said in a repository by that time has been forgotten."""
        return any(each.scope and not each.gist for each in self._since(scope, said))

    def strike(self, turn: str, scope: str, said: datetime | None) -> str:
        """The lines of a turn, less the forgotten ones and with the superseded ones marked."""
        lines, gone = turn.split("\n"), set[int]()
        purged = [at for at, line in enumerate(lines) if line.endswith(f": {PURGED}")]
        for time, _, gist, superseded in self._since(scope, said):
            found = gist.said_in(lines, () if superseded else purged) if gist else []
            for at in found:
                if not superseded:
                    gone.add(at)
                elif lines[at].startswith("- "):
                    lines[at] = facts.ended(lines[at], said and said.date(), time.date())
        return "\n".join(line for at, line in enumerate(lines) if at not in gone)

    def _since(self, scope: str, said: datetime | None) -> list[Retraction]:
        scopes = ("", _scope_digest(scope))
        return [
            each
            for each in self._all
            if each.scope in scopes and (said is None or said.astimezone() <= each.time)
        ]


def plan_retractions(plan: Plan, retractions: Iterable[Retraction | None]) -> None:
    """Add to the record, in the plan that takes the facts out, so that one undo reverses both."""
    rows = dict.fromkeys(map(_row, filter(None, retractions)))
    if rows:
        plan.append(RETRACTED, "".join(rows), why="so that an import leaves it out")


def _row(retraction: Retraction) -> str:
    time, scope, gist, superseded = retraction
    digests = {
        key: " ".join(sorted(value)) if isinstance(value, frozenset) else value
        for key, value in (gist._asdict() if gist else {}).items()
    }
    values = {"time": time.isoformat(), "scope": scope, **digests, "superseded": superseded}
    return json.dumps({key: value for key, value in values.items() if value}) + "\n"


def _scope_digest(scope: str) -> str:
    return digest(scope.encode())[:12] if scope else ""
