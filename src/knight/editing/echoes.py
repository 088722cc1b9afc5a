"""A fact's echoes: the lines of stored conversations and imported files that say it too."""

import re
from itertools import pairwise
from typing import NamedTuple

from knight.editing import facts
from knight.editing.draft import Draft
from knight.editing.editor import Editor
from knight.editing.passages import Span, line_spans, locate
from knight.editing.retractions import Retraction
from knight.index.time import lookups
from knight.notes.address import Address
from knight.notes.facts import claim
from knight.notes.frontmatter import as_text, read_frontmatter
from knight.notes.metadata import metadata_splices
from knight.workspace import settings
from knight.workspace.conventions import CONVERSATIONS_DIR, IMPORTED_DIR, is_quoted

_SPEAKER = re.compile(r"^[\w.-]+: | \(User\)$")


def statement(path: str, lines: str) -> str:
    """What a passage says, without the markup of a fact or the name of whoever said it."""
    return _SPEAKER.sub("", claim(lines)) if is_quoted(path) else claim(lines)


class Echoes(NamedTuple):
    """Where one fact may have been said. They are sought by its words and by its meaning."""

    retraction: Retraction | None
    notes: dict[str, list[Address]]
    """The notes that have some of its words, each with the passages that have its meaning."""

    @classmethod
    def of(cls, editor: Editor, fact: str, scope: str, successor: str = "") -> "Echoes":
        """The echoes of a fact that is being forgotten or, given its `successor`, superseded."""
        workspace, history = editor.workspace, not successor
        user = workspace.config[settings.USER_NAME]
        alike = lookups.echoes(editor.index, editor.viewer, fact, but=successor, history=history)
        notes = facts.by_note(map(facts.address_of, facts.within(editor, scope, alike)))
        for folder in (CONVERSATIONS_DIR, IMPORTED_DIR):
            if (workspace.root / folder).is_dir():
                for result in facts.search(editor, fact, scope, history=history, folder=folder):
                    notes.setdefault(result["file_path"], [])
        return cls(Retraction.of_fact(fact, scope, workspace.now(), successor, user), notes)

    def spans_in(self, draft: Draft) -> list[Span]:
        """The echoes in one of the notes. Lines with hidden text are left to the user."""
        found = [locate(draft, address) for address in self.notes.get(draft.path, [])]
        if self.retraction and draft.path in self.notes:
            lines, alike = line_spans(draft), {span.line for span in found}
            is_talk = draft.path.startswith(CONVERSATIONS_DIR)
            headings = [at for at, span in enumerate(lines) if span.shown.startswith("## ")]
            for heading, end in pairwise([-1, *headings, len(lines)]):
                turn = lines[heading + 1 : end]
                known = is_talk and any(span.line in alike for span in turn)
                said = self.retraction.said_in([span.shown for span in turn], known=known)
                found += [turn[at] for at in said]
        hidden = draft.held
        return [
            span
            for span in sorted(set(found))
            if not any(held.start < span.end and span.start < held.end for held in hidden)
        ]

    def retitle(self, draft: Draft) -> list[str]:
        """Drop a conversation's title if it says the fact, and return any that was dropped."""
        title = as_text(read_frontmatter(draft.text).values.get("title"))
        if not (self.retraction and draft.path in self.notes and self.retraction.said_in([title])):
            return []
        draft.splice(metadata_splices(draft.path, draft.text, {"title": None}))
        return [title]
