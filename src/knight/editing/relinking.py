"""Keeping links whole through a move: each leads to the same note afterwards as before."""

from collections.abc import Iterator, Mapping

from knight.editing.access import Access
from knight.errors import RefusedError
from knight.index.graph.links import Edges
from knight.index.graph.resolver import Resolver
from knight.index.store.view import View
from knight.notes.frontmatter import read_frontmatter
from knight.notes.links import is_path, names_file, path_from, respell, spellings
from knight.notes.model import Note, Relation
from knight.notes.names import without_suffix
from knight.notes.parse import parse_note
from knight.notes.splice import Splice, apply_splices
from knight.workspace.conventions import is_note_path
from knight.workspace.plan import Plan
from knight.workspace.secrets import redact
from knight.workspace.text import read_text


class Relinker:
    """Adds link changes to a plan that already holds the `moves`, from old paths to new."""

    def __init__(self, view: View, access: Access, plan: Plan, moves: Mapping[str, str]) -> None:
        self._view, self._access, self._plan, self._moves = view, access, plan, moves
        self._arrived = {
            new: parse_note(new, self._text(new)) for new in moves.values() if is_note_path(new)
        }
        self._before = Resolver(view)
        self._after = Resolver(view, {**dict.fromkeys(moves), **self._arrived})

    def run(self) -> tuple[list[str], list[str]]:
        """The notes that were changed, and a warning for each that should have been."""
        updated, warnings = [], []
        for old in self._candidates():
            new = self._moves.get(old, old)
            text = self._text(new)
            mended = apply_splices(text, self._splices(parse_note(old, text), text, new))
            if mended == text:
                continue
            problem = self._write(new, text, mended)
            # A link inside hidden text is mended too, but an agent is not told of it.
            if self._access.trusted or redact(mended).text != redact(text).text:
                if problem:
                    warnings.append(f"The links in {new} were left as they are: it {problem}.")
                else:
                    updated.append(new)
        return updated, warnings

    def _candidates(self) -> list[str]:
        """The notes that move, those that may link to them, and those with unindexed links."""
        if len(self._arrived) < len(self._moves):  # Links to attachments are not indexed.
            linking = [note.path for note in self._view.every_note(hidden=True)]
        else:
            names = [name for note in self._arrived.values() for name in (note.path, note.title)]
            linking = Edges(self._view).possible_sources(self._moves, names)
        return sorted({*filter(is_note_path, self._moves), *linking})

    def _splices(self, note: Note, text: str, source: str) -> Iterator[Splice]:
        for link in note.relations:
            if found := self._before.follow(note.path, link.target, link.markdown):
                target = self._new_target(link, note.path, source, found.path)
            else:
                target = self._new_path(link, note.path, source)
            if target:
                yield respell(text, link, target)
        for link in note.attachments:
            if target := self._new_path(link, note.path, source):
                yield respell(text, link, target)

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

    def _write(self, path: str, text: str, mended: str) -> str | None:
        """Plan the change, or say what stands in its way."""
        if self._access.is_extra(path):
            return "is in an extra folder"
        if objection := self._access.objection(path):
            return objection
        if read_frontmatter(mended).warning and not read_frontmatter(text).warning:
            return "has a link in its frontmatter that cannot hold the new name"
        if len(redact(mended).held) != len(redact(text).held):
            return "would hide or reveal other text under the new name"
        try:
            self._plan.read_text(path)
        except RefusedError:
            return "is not valid UTF-8"
        self._plan.write_text(path, mended, why="links")
        return None

    def _text(self, path: str) -> str:
        if self._access.is_extra(path):
            return read_text(self._access.scanner.file_of(path)) or ""
        return self._plan.peek(path)


def _spells_path(link: Relation, source: str, path: str) -> bool:
    written = without_suffix(path_from(source, link.target))
    return is_path(link) and written.casefold() == without_suffix(path).casefold()
