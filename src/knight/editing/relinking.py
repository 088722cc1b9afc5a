"""Keeping links whole through a move: each leads to the same note afterwards as before."""

from collections.abc import Iterator, Mapping
from html import unescape
from unicodedata import normalize
from urllib.parse import unquote

from knight.editing.access import Access
from knight.errors import RefusedError
from knight.index.graph.links import Edges
from knight.index.graph.resolver import OTHER_LINKS, Resolver
from knight.index.store.view import NoteRef, View
from knight.notes.frontmatter import read_frontmatter
from knight.notes.inline import is_attachment
from knight.notes.links import (
    html_links,
    is_path,
    memory_links,
    names_file,
    path_from,
    respell,
    spellings,
)
from knight.notes.model import Note, Relation
from knight.notes.names import permalink_for, stem, without_suffix
from knight.notes.parse import parse_note
from knight.notes.splice import Splice, apply_splices
from knight.workspace.conventions import is_note_path
from knight.workspace.plan import Plan
from knight.workspace.scope import Viewer
from knight.workspace.secrets import redact
from knight.workspace.text import read_text


def mend_links(
    view: View, access: Access, plan: Plan, moves: Mapping[str, str]
) -> tuple[list[str], list[str]]:
    """Add link changes to a plan that holds the `moves`, from old paths to new.

    Returns the notes that were changed, and a warning for each that should have been. The notes of
    repositories that are hidden from the caller are mended too, and appear in neither list.
    """
    whole = View(view.db, view.workspace, Viewer(view.workspace))
    seen, unseen = (_Relinker(each, access, plan, moves) for each in (view, whole))
    updated, warnings = [], []
    for note in _candidates(whole, access, moves, seen.arrived):
        new = moves.get(note, note)
        text = _text(access, plan, new)
        scope = access.scope_of(new, text)
        told = access.viewer.sees(scope)
        mended, left = (seen if told else unseen).mended(note, new, text, scope)
        if mended == text and not left:
            continue
        problem = _write(access, plan, new, text, mended) if mended != text else None
        # A link inside hidden text is mended too, but an agent is not told of it.
        shown = access.trusted or (told and redact(mended).text != redact(text).text)
        if left and told and access.may_read(new, text):
            warnings.append(f"A link in {new} was left as it is: it holds outside this repository.")
        elif mended != text and shown and problem:
            warnings.append(f"The links in {new} were left as they are: it {problem}.")
        elif mended != text and shown:
            updated.append(new)
    return updated, warnings


def _candidates(
    view: View, access: Access, moves: Mapping[str, str], arrived: Mapping[str, Note]
) -> list[str]:
    """The notes that move, those that may link to them, and those with links of unindexed kinds."""
    if len(arrived) < len(moves):  # Links to attachments are not indexed.
        every = (note.path for note in view.every_note(hidden=True))
        return sorted({*filter(is_note_path, moves), *every})
    names = [name for note in arrived.values() for name in (note.path, note.title)]
    files = [normalize("NFC", stem(path)).casefold() for path in moves]

    def may_link(path: str) -> bool:
        text = read_text(access.scanner.file_of(path)) or ""
        plain = normalize("NFC", unquote(unescape(text))).casefold()
        return "memory://" in text or any(name in plain for name in files)

    others = (note.path for note in Resolver(view).named(OTHER_LINKS) if may_link(note.path))
    return sorted({*moves, *Edges(view).possible_sources(moves, names), *others})


class _Relinker:
    """Works out the new targets of links, among the notes of one view."""

    def __init__(self, view: View, access: Access, plan: Plan, moves: Mapping[str, str]) -> None:
        self._access, self._moves = access, moves
        self.arrived = {
            new: parse_note(new, plan.peek(new)) for new in moves.values() if is_note_path(new)
        }
        self._before = Resolver(view)
        self._after = Resolver(view, {**dict.fromkeys(moves), **self.arrived})

    def mended(self, old: str, new: str, text: str, scope: str) -> tuple[str, bool]:
        """A note's text with its links mended, and whether any had to be left.

        The name that an agent gives to its repository's note is written into no note outside it.
        """
        access, splices, left = self._access, [], False
        outside = access.confined and not access.owns(scope)
        for splice, leads_to in self._splices(parse_note(old, text), text, new):
            if outside and leads_to and leads_to.path in self._moves and leads_to.scope:
                left = True
            else:
                splices.append(splice)
        return apply_splices(text, splices), left

    def _splices(
        self, note: Note, text: str, source: str
    ) -> Iterator[tuple[Splice, NoteRef | None]]:
        for link in (*note.relations, *note.attachments, *html_links(note, text)):
            found = None
            if not is_attachment(link):
                found = self._before.follow(note.path, link.target, link.markdown)
            if found:
                target = self._new_target(link, note.path, source, found.path)
            else:
                target = self._new_path(link, note.path, source)
            if target:
                yield respell(text, link, target), found
        for link in memory_links(note, text):
            named = self._before.identify(link.target, hidden=True)
            if len(named) == 1 and (target := self._new_url(link.target, named[0].path)):
                yield Splice(*link.span, target), named[0]

    def _new_url(self, target: str, old: str) -> str | None:
        new = self._moves.get(old, old)
        permalinks = [note.permalink for note in self._after.named(f"path:{new}")]
        for name in (target, *permalinks, permalink_for(new), new):
            if [note.path for note in self._after.identify(name, hidden=True)] == [new]:
                return None if name == target else name
        return None

    def _new_target(self, link: Relation, old_source: str, source: str, old: str) -> str | None:
        new = self._moves.get(old, old)

        def leads_there(target: str) -> bool:
            found = self._after.follow(source, target, link.markdown)
            return found is not None and found.path == new

        # Other editors know only file names, so a link that spelled one must go on doing so.
        if _spells_path(link, old_source, old):
            stale = not _spells_path(link, source, new)
        else:
            stale = names_file(link, old) and not names_file(link, new)
        if not stale and leads_there(link.target):
            return None
        return next(filter(leads_there, spellings(link, source, new)), None)

    def _new_path(self, link: Relation, old_source: str, source: str) -> str | None:
        """For a link to an attachment, or to a note that is not written yet."""
        if not is_path(link):
            return self._moves.get(link.target) if "/" in link.target else None
        old = path_from(old_source, link.target)
        new = self._moves.get(old, old)
        by_name = "/" not in link.target and old == new and not (self._access.root / old).exists()
        if old.startswith("../"):  # It leaves the workspace, so only the way up can change.
            rebased = "../" * source.count("/") + old
            return rebased if path_from(source, link.target) != old else None
        if path_from(source, link.target) == new or (by_name and not is_note_path(old)):
            return None
        return spellings(link, source, new)[0]


def _write(access: Access, plan: Plan, path: str, text: str, mended: str) -> str | None:
    """Plan the change, or say what stands in its way."""
    if access.is_extra(path):
        return "is in an extra folder"
    if objection := access.objection(path):
        return objection
    if access.confined and access.is_source(path):
        return "is loaded by every agent"
    if read_frontmatter(mended).warning and not read_frontmatter(text).warning:
        return "has a link in its frontmatter that cannot hold the new name"
    if len(redact(mended).held) != len(redact(text).held):
        return "would hide or reveal other text under the new name"
    try:
        plan.read_text(path)
    except RefusedError:
        return "is not valid UTF-8"
    plan.write_text(path, mended, why="links")
    return None


def _text(access: Access, plan: Plan, path: str) -> str:
    if access.is_extra(path):
        return read_text(access.scanner.file_of(path)) or ""
    return plan.peek(path)


def _spells_path(link: Relation, source: str, path: str) -> bool:
    written = without_suffix(path_from(source, link.target))
    return is_path(link) and written.casefold() == without_suffix(path).casefold()
