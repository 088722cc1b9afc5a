"""Passages as statements: whose words they are, and when they were written."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knight.index.search.corpus import Corpus, Text
from knight.index.store.view import NoteRef
from knight.language.claims import Claim, claims_in, is_personal, may_tell_of_change
from knight.notes import inline
from knight.notes.facts import claim
from knight.notes.validity import date_in_name, split_validity
from knight.workspace import settings
from knight.workspace.conventions import CONVERSATIONS_DIR, is_quoted
from knight.workspace.patterns import regex

MINUTE, DAY = 60, 86_400
UNDATED_DAYS = 365
"""A line without a date is taken to be up to this much older than the last save of its file."""

_LINE = 200
_SPEAKER = regex(r"- (?:\[[^\]\n]+\] (?:@\S+ )?)?([\w.-]+): ")
_OWN = regex(r" \(User\)$")
_NO_STATEMENT = regex(
    r"\s*(?:\||- \[(?:[ x]|task|todo|plan|idea|question|event)\]|- (?:\w+ )?\[\[[^\]]+\]\]\s*$)"
)
"""A table, a task, something not yet or no longer so, or a bare relation."""
_MARKUP = regex(r"\\(?=\W|_)|\*\*|\[\[|\]\]|(?<!\w)\*|\*(?!\w)")
_DATED = regex(r" \(\d{4}-\d\d-\d\d\)\.?$|^\d{4}-\d\d-\d\d:? ")
_CLOCK = regex(r"^(\d\d):(\d\d)\b", re.M)


class Statement(NamedTuple):
    """A passage, written at some time from `first` to `last`, in seconds of local time."""

    row: int
    note: NoteRef
    passage: Text
    said: str
    """Its lines, without the name of the speaker."""
    own: bool
    """Whether it is the user's word, rather than an agent's reply or a log."""
    first: float
    last: float
    user: str

    @property
    def text(self) -> str:
        """Its words, without labels and markup."""
        return plain(self.said)

    @property
    def claims(self) -> tuple[Claim, ...]:
        """What its sentences assert."""
        return claims_in(self.text, self.user)

    def claims_about(self, terms: frozenset[str]) -> tuple[Claim, ...]:
        """The same, less the sentences of a long passage that hardly have some terms."""
        return claims_in(self.text, self.user, terms)

    @property
    def day(self) -> date | None:
        """The day on which it was written, if that is known."""
        return date.fromordinal(int(self.first // DAY)) if self.last - self.first <= DAY else None

    @property
    def order(self) -> tuple[float, float, str, int]:
        """Sorts statements from the earliest to the latest, as far as that is known."""
        return self.last, self.note.modified, self.note.path, self.passage.start_line

    @property
    def changes(self) -> bool:
        """Whether it tells of a change."""
        return may_tell_of_change(self.text) and any(claim.changes for claim in self.claims)

    @property
    def may_announce(self) -> bool:
        """A quick test that every statement which `announces` passes."""
        return (len(self.said) <= _LINE or is_personal(self.text)) and may_tell_of_change(self.text)

    @property
    def announces(self) -> bool:
        """Whether it tells of a change as news. Reference prose has words of change too.

        A sentence needs two of three signs: "I" or "we", an unmistakable word, a short passage.
        """
        is_line = len(self.said) <= _LINE
        return self.changes and any(
            claim.changes and claim.personal + claim.plainly + is_line >= 2 for claim in self.claims
        )

    def follows(self, other: Statement) -> bool:
        """Whether it is the later of two. Where the times overlap, a statement of change is."""
        if self.first > other.last or other.first > self.last:
            return self.first > other.last
        if not other.day and self.last > other.last + (0 if self.day else DAY):
            return bool(self.day) or self.changes or not other.changes
        is_timed = max(self.last - self.first, other.last - other.first) <= MINUTE
        if self.day and other.day and (is_timed or self.note.id == other.note.id):
            return (self.first, *self.order) > (other.first, *other.order)
        if self.changes != other.changes:
            return self.changes
        return bool(self.day) and (self.order > other.order if other.day else self.changes)


class Statements:
    """Reads the statements of one corpus, each once."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._read: dict[int, Statement] = {}
        self.user: str = corpus.view.workspace.config[settings.USER_NAME]

    def at(self, rows: Iterable[int]) -> list[Statement]:
        """The statements at these rows."""
        rows = list(rows)
        if missing := [row for row in rows if row not in self._read]:
            notes = self._corpus.notes(np.array(missing))
            for row, passage in self._corpus.texts(missing).items():
                self._read[row] = self._statement(row, notes[self._corpus.owner(row)], passage)
        return [self._read[row] for row in rows]

    def on_line(self, path: str, line: int) -> Statement | None:
        """The statement that starts on a line of a file."""
        view = self._corpus.view
        if not (note := view.note_at(path)):
            return None
        sql = """SELECT row FROM passages
            WHERE row >= ? AND row < ? AND ? BETWEEN start_line AND end_line"""
        rows = view.db.column(sql, note.first_row, note.first_row + note.rows, line)
        return self.at(rows[:1])[0] if rows else None

    def of_file(self, path: str) -> list[Statement]:
        """The statements of a file that still hold."""
        note = self._corpus.view.note_at(path)
        rows = range(note.first_row, note.first_row + note.rows) if note else ()
        return self.at(row for row in rows if self._corpus.visible[row])

    def _statement(self, row: int, note: NoteRef, passage: Text) -> Statement:
        text, own = passage.content, note.type not in ("log", "reflection")
        if note.path.startswith(f"{CONVERSATIONS_DIR}/"):
            speaker = None if _OWN.search(text) else _SPEAKER.match(text)
            own = speaker[1] == "User" if speaker else bool(_OWN.search(text))
            text = text[speaker.end() :] if speaker else _OWN.sub("", text)
        if "```" in text or _NO_STATEMENT.match(text):
            text = ""
        first, last = self._times(note, passage)
        return Statement(row, note, passage, text, own, first, last, self.user)

    def _times(self, note: NoteRef, passage: Text) -> tuple[float, float]:
        saved = datetime.fromtimestamp(note.modified, self._corpus.view.now.tzinfo)
        end: float = saved.toordinal() * DAY + saved.hour * 3600 + saved.minute * MINUTE
        end += note.modified % MINUTE
        stated = None if is_quoted(note.path) else stated_day(passage.content, passage.headings)
        if not (day := stated or (note.date and date.fromisoformat(note.date))):
            return end - UNDATED_DAYS * DAY, end
        start = day.toordinal() * DAY
        if is_quoted(note.path) and (clock := _CLOCK.search(passage.headings)):
            moment = start + int(clock[1]) * 3600 + int(clock[2]) * MINUTE
            return moment, end if moment <= end < moment + MINUTE else moment + MINUTE - 0.001
        return start, end if start <= end < start + DAY else start + DAY - 1


@lru_cache(maxsize=1 << 13)
def plain(lines: str) -> str:
    """A fact's words on one line, without its bullet, category or markup."""
    return " ".join(_MARKUP.sub("", _DATED.sub("", claim(lines))).split())


def stated_day(content: str, headings: str) -> date | None:
    """The day that a line bears or holds from, or that of the heading above it."""
    text = content.lstrip("-*+ \t")
    label = inline.category(text)
    validity = split_validity(text[label.end() :])[0] if label else None
    if validity and validity.start and validity.kind in ("effective", "valid"):
        return validity.start
    dated = _DATED.search(text)
    return date_in_name(dated[0] if dated else headings.rpartition("\n")[2])
