"""Notes with what surrounds them in the graph, cut to a size."""

from collections.abc import Callable
from typing import NamedTuple, TypedDict

from knight.index.graph.links import Edge, Edges, Link
from knight.index.graph.listings import Statement, Summary, observations, summary
from knight.index.search.corpus import Corpus
from knight.index.store.view import NoteRef

EXCERPT_CHARS = 160
LINE_CHARS = 40
"""What labels and punctuation add to each line of the text for a model."""


class Shown(Summary):
    """A note with its text, or the start of it. Superseded facts are left out."""

    content: str
    truncated: bool
    depth: int


class Neighbourhood(TypedDict):
    """`related_results` mixes notes (`entity`) and the edges that lead to them (`relation`)."""

    primary_result: Shown
    observations: list[Statement]
    related_results: list[Shown | Link]
    related_left_out: int


class Reach(NamedTuple):
    """How far to go from each note, and how many characters it may fill."""

    depth: int
    max_related: int
    budget: int
    since: float | None = None
    """Related notes last changed before this moment are passed over."""
    follows: Callable[[Edge], bool] | None = None
    """Which of the first edges to take."""


def neighbourhood(corpus: Corpus, note: NoteRef, reach: Reach) -> Neighbourhood:
    """Nearer notes come first, and the note's own text has at least half of the room."""
    steps, left_out = _walk(Edges(corpus.view), note, reach)
    related: list[Shown | Link] = []
    used = 0
    for at, (depth, edge, other) in enumerate(steps):
        items: list[Shown | Link] = [edge.report()]
        size = LINE_CHARS + len(f"{edge.source.title}{edge.type}{edge.target}{edge.context or ''}")
        if other:
            shown, _ = _shown(corpus, other, EXCERPT_CHARS, depth)
            items.append(shown)
            size += LINE_CHARS + len(f"{other.title}{other.path}{shown['content']}")
        if used + size > reach.budget // 2:
            left_out += sum(other is not None for _, _, other in steps[at:])
            break
        related += items
        used += size
    room = reach.budget - used - 3 * LINE_CHARS - len(note.title + note.path)
    primary, last_line = _shown(corpus, note, max(room, 0), 0)
    return Neighbourhood(
        primary_result=primary,
        observations=[o for o in observations(corpus.view, (), [note]) if o["line"] <= last_line],
        related_results=related,
        related_left_out=left_out,
    )


def _walk(
    edges: Edges, start: NoteRef, reach: Reach
) -> tuple[list[tuple[int, Edge, NoteRef | None]], int]:
    """Each edge with its depth and the note that it adds; and how many notes did not fit."""
    steps: list[tuple[int, Edge, NoteRef | None]] = []
    reached, left_out, frontier = {start.id}, set(), [start]
    taken: set[tuple[int, str, object]] = set()
    for depth in range(1, reach.depth + 1):
        around = [(n, edge) for n in frontier for edge in edges.outgoing(n) + edges.incoming(n)]
        frontier = []
        # A typed relation says more than a mention, so it is the last to be cut.
        for note, edge in sorted(around, key=lambda pair: pair[1].type == "links_to"):
            other = edge.destination if edge.source == note else edge.source
            key = (edge.source.id, edge.type, edge.destination or edge.target)
            if key in taken or (depth == 1 and reach.follows and not reach.follows(edge)):
                continue
            taken.add(key)
            if other is None or other.id in reached:
                if other or depth == 1:
                    steps.append((depth, edge, None))
            elif reach.since is not None and other.modified < reach.since:
                continue
            elif len(reached) > reach.max_related:
                left_out.add(other.id)
            else:
                reached.add(other.id)
                frontier.append(other)
                steps.append((depth, edge, other))
    return steps, len(left_out)


def _shown(corpus: Corpus, note: NoteRef, room: int, depth: int) -> tuple[Shown, int]:
    """A note's passages under their headings, as far as they fit; and the last line shown."""
    every = range(note.first_row, note.first_row + note.rows)
    rows = [row for row in every if corpus.visible[row]]
    content, heading, last_line, cut = "", "", 0, len(rows) > room
    for _, text in sorted(corpus.texts(rows[:room]).items()):
        content += "\n" if text.start_line > last_line + 1 else ""
        if text.headings != heading and not depth and not text.content.startswith("#"):
            above = text.headings.split("\n")
            content += f"{'#' * len(above)} {above[-1]}\n"
        content, heading = f"{content}{text.content}\n", text.headings
        if len(content) > room + 1:
            cut = True
            break
        last_line = text.end_line
    content = content.strip("\n")
    if len(content) > room:
        content = content[: max(room - 1, 0)].rstrip() + "…"
    shown = Shown(**summary(corpus.view, note), content=content, truncated=cut, depth=depth)
    return shown, last_line
