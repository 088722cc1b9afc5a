"""The context as one text that fits an agent's budget, with an account of each source."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from knight.context.boundaries import one_line
from knight.context.sources import Source, notices
from knight.workspace.notices import Notice
from knight.workspace.secrets import Held
from knight.workspace.text import plural

_OPENING = (
    "The user's standing context, kept by Knight. Follow its red lines and rules in every task."
)
_HEADING = "## Source: "
_NOTE_ROOM = 120


class Budget(NamedTuple):
    """The most that an agent takes, in characters or in bytes of UTF-8."""

    limit: int
    unit: str = "characters"

    def measure(self, text: str) -> int:
        """A text's size in this budget's unit."""
        return len(text.encode(errors="replace")) if self.unit == "bytes" else len(text)

    def less(self, text: str) -> Budget:
        """What remains beside this text."""
        return self._replace(limit=self.limit - self.measure(text))


class Account(NamedTuple):
    """What became of one source. Sizes are in the budget's unit."""

    path: str
    size: int
    """After the filter and before the budget."""
    given: int
    held: Sequence[Held]
    left_out: Sequence[tuple[int, int]] = ()
    """First and last lines of what did not fit."""
    skipped: str = ""
    """Why none of it is given, if that is so."""


class Composition(NamedTuple):
    """Text for an agent, and how it came about."""

    text: str
    accounts: list[Account]
    budget: Budget | None
    notices: list[Notice]
    """For the user: what the filter held back, and warnings about sources."""
    overflows: bool = False
    """Whether what may not be shortened is itself too much."""

    @property
    def size(self) -> int:
        """The text's size in the budget's unit."""
        return self.budget.measure(self.text) if self.budget else len(self.text)

    def shortfalls(self, agent: str) -> list[Notice]:
        """For the user: where the budget was not enough."""
        lines = [
            f"{agent}: {_lines(account.left_out)} of {account.path} did not fit; "
            "search still finds them."
            for account in self.accounts
            if account.left_out
        ]
        if self.budget and self.overflows:
            lines.append(
                f"{agent}: the red lines, the rules and your own instructions are given whole, but "
                f"they pass its budget of {self.budget.limit:,} {self.budget.unit}, so it may cut "
                "them. Shorten them, or retire rules."
            )
        return [Notice("budget", line) for line in lines]


def compose(
    sources: Sequence[Source],
    budget: Budget | None = None,
    *,
    without: Collection[str] = (),
    rules_only: bool = False,
    beside: str = "",
) -> Composition:
    """Join the sources, red lines and rules first and always whole. Empty if there are none.

    `without` names the paths that the agent gets by another way. `beside` is text that shares
    the budget.
    """
    measure = (budget or Budget(0)).measure
    ordered = sorted(sources, key=lambda source: source.domain != "rules")
    skipped = {source.path: source.skipped for source in ordered}
    for source in ordered:
        if source.path in without:
            skipped[source.path] = "the agent loads it by another way"
        elif rules_only and source.domain != "rules":
            skipped[source.path] = "only red lines and rules are given"
    given = [source for source in ordered if not skipped[source.path]]
    bodies = {source.path: source.body for source in given}
    sizes = {path: measure(body) for path, body in bodies.items()}
    left_out: dict[str, list[tuple[int, int]]] = {}
    room = budget.less(beside) if budget else None
    if room and measure(_join(bodies)) > room.limit:
        left_out = _fit(given, bodies, room)
    accounts = [
        Account(
            source.path,
            sizes.get(source.path, 0),
            measure(bodies.get(source.path, "")),
            source.held,
            left_out.get(source.path, ()),
            skipped[source.path],
        )
        for source in ordered
    ]
    for path, runs in left_out.items():
        bodies[path] = f"{bodies[path]}\n\n{_note(runs)}".lstrip("\n")
    text = _join(bodies)
    overflows = room is not None and measure(text) > room.limit
    return Composition(text, accounts, budget, notices(ordered), overflows)


def section(path: str, body: str) -> str:
    """One source under its heading."""
    return f"{_HEADING}{one_line(path)}\n\n{body}"


def sections_in(text: str) -> dict[str, list[str]]:
    """The sources that a composed text carries, each with its lines that are not blank."""
    parts = [part.split("\n") for part in text.split(f"\n{_HEADING}")[1:]]
    return {path.strip(): [line for line in lines if line.strip()] for path, *lines in parts}


def _join(bodies: dict[str, str]) -> str:
    sections = [section(path, body) for path, body in bodies.items()]
    return "\n\n".join([_OPENING, *sections]) + "\n" if sections else ""


def _fit(
    sources: Sequence[Source], bodies: dict[str, str], budget: Budget
) -> dict[str, list[tuple[int, int]]]:
    """Shorten `bodies` in place. Rules within any source go first; the rest is shared evenly."""
    from knight.context.trim import Cutting

    cuttings = {s.path: Cutting(s.text, budget.measure) for s in sources if s.domain != "rules"}
    room = budget.less(_join(bodies | dict.fromkeys(cuttings, " " * _NOTE_ROOM))).limit
    for rank in (2, 1, 0):
        waiting = sorted(cuttings.values(), key=lambda cutting: cutting.wanted(rank))
        for served, cutting in enumerate(waiting):
            room -= cutting.take(rank, room // (len(waiting) - served))
    left_out = {path: runs for path, cutting in cuttings.items() if (runs := cutting.left_out())}
    bodies.update({path: cuttings[path].text() for path in left_out})
    return left_out


def _lines(runs: Sequence[tuple[int, int]]) -> str:
    first, last = runs[0][0], runs[-1][1]
    if len(runs) == 1:
        return f"lines {first}-{last}"
    return f"{plural(sum(b - a + 1 for a, b in runs), 'line')} between {first} and {last}"


def _note(runs: Sequence[tuple[int, int]]) -> str:
    return f"[Left out for length: {_lines(runs)}. Search the notes for them.]"
