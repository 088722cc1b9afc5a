"""`memory://` URLs: a note, a folder, or a pattern in which `*` is any run of characters."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from knight.errors import UsageError
from knight.index.graph.links import Edge, Edges
from knight.index.graph.resolver import Resolver, bare
from knight.index.store.view import NoteRef, View
from knight.language.terms import fold
from knight.notes.names import permalink_for, slug, without_suffix


def notes_at(view: View, url: str) -> list[NoteRef]:
    """The notes that a URL names. Folders go by where a note is now and by its permalink."""
    text, resolver = bare(url), Resolver(view)
    if not text.endswith("/") and (found := resolver.identify(text)):
        return found
    if not text or "//" in text or (url.startswith("memory://") and set(text) & set('<>"|?')):
        raise UsageError(
            f"{url!r} is not a memory URL.", "Write memory://folder/note or memory://folder/*."
        )
    text = text.strip("/")
    if "*" not in text:
        text = f"{text}/*".lstrip("/")
    patterns = {
        spelling.replace("[", "[[]").replace("?", "[?]")
        for typed in (text, resolver.without_project(text))
        for spelling in (fold(without_suffix(typed)), _slugged(without_suffix(typed)))
        if spelling
    }
    return [
        note
        for note in view.notes("n.markdown ORDER BY n.modified DESC, n.path")
        if any(fnmatchcase(name, p) for name in _addresses(resolver, note) for p in patterns)
    ]


def edges_at(view: View, url: str) -> tuple[list[NoteRef], Callable[[Edge], bool] | None]:
    """For `note/relation-type/target` and `note/observations/…`: the note, and its edges meant."""
    text = bare(url)
    for cut in range(min(text.count("/") - 1, 20), 0, -1):
        pieces = text.split("/", cut + 1)
        owner, rest = "/".join(pieces[:cut]), pieces[cut:]
        notes = Resolver(view).identify(owner)
        if len(notes) != 1:
            continue
        if rest[0] == "observations":
            return notes, lambda _: False
        kind, target = map(_slugged, rest)
        edges = [
            edge
            for edge in Edges(view).outgoing(notes[0])
            if fnmatchcase(slug(edge.type), kind)
            and any(fnmatchcase(slug(name), target) for name in _ends(edge))
        ]
        if edges:
            return notes, edges.__contains__
    return [], None


def _ends(edge: Edge) -> list[str]:
    return [edge.target, edge.destination.permalink] if edge.destination else [edge.target]


def _slugged(pattern: str) -> str:
    """Empty where slugging would leave a piece with nothing, and so match too much."""
    pieces = pattern.split("*")
    kept = all(slug(piece).strip("/") or not piece.strip("/") for piece in pieces)
    return "*".join(map(slug, pieces)) if kept else ""


def _addresses(resolver: Resolver, note: NoteRef) -> set[str]:
    permalink = fold(note.permalink)
    path = fold(without_suffix(note.path))
    return {permalink, resolver.without_project(permalink), path, permalink_for(note.path)}
