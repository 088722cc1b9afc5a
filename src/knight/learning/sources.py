"""Gathering a workspace's evidence, as far as one viewer may see it.

Only what people and agents recorded is read, never the rules, MEMORY.md, a projection or the
heartbeat's log, so Knight does not feed on its own output.
"""

import fnmatch
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from knight.conversations.turn_reader import Line
from knight.index.store.scopes import scope_of_text
from knight.language import cues
from knight.language.fillers import subject_terms
from knight.learning import history, promotion
from knight.learning.evidence import CORRECTION, PREFERENCE, Evidence, from_reflections, statement
from knight.learning.history import Talk
from knight.learning.reflections import read_reflections
from knight.notes.parse import parse_note
from knight.workspace import conventions
from knight.workspace.listing import Scanner, unreadable
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener
from knight.workspace.scope import Known, Viewer
from knight.workspace.secrets import has_mark
from knight.workspace.text import decode

MOST_CONVERSATIONS = 5_000
"""So many of the newest conversation notes are read."""
MOST_STATEMENTS = 5_000
"""So many of the newest statements are taken from them, and as many from other notes."""

_FOR_RULES = (CORRECTION, PREFERENCE)
_FOR_MEMORY = ("fact", "decision", PREFERENCE)
_LONGEST_CORRECTION = 300
_LONGEST_OBJECTION = 160


class Material(NamedTuple):
    """The evidence for rules and for long-term memory, and each scope's notes, newest first."""

    lessons: list[Evidence]
    facts: list[Evidence]
    talks: dict[str, list[Talk]]


class Reader:
    """Reads the files that a viewer may see, each with its scope under its present id."""

    def __init__(self, viewer: Viewer, listener: Listener, filtered: history.Filter) -> None:
        self.workspace, self._listener, self._filtered = viewer.workspace, listener, filtered
        self.scanner = Scanner(viewer.workspace)
        self.sees = cache(viewer.sees)
        self.resolve = cache(Known(viewer.workspace, viewer.repository).resolve)

    def talks(self) -> Iterator[Talk]:
        """The conversation notes, newest first."""
        paths = self.scanner.files_under(f"{conventions.CONVERSATIONS_DIR}/", ".md")
        for path, scope, text in self.texts(list(filter(history.day_of, paths))):
            yield Talk(path, scope, history.turns_in(self.workspace, path, text))

    def texts(self, paths: list[str]) -> Iterator[tuple[str, str, str]]:
        """Each note's path, scope and filtered text, newest name first."""
        for path in sorted(paths, key=posixpath.basename, reverse=True):
            try:
                text = decode(self.scanner.file_of(path).read_bytes())
            except OSError as error:
                self._listener.warn(unreadable(path, error))
                continue
            scope = scope_of_text(self.workspace, path, text)
            if self.sees(scope) and not conventions.is_generated(text):
                yield path, self.resolve(scope), self._filtered(text)


def gather(viewer: Viewer, listener: Listener, filtered: history.Filter) -> Material:
    """All that the viewer's analysis works from."""
    reader, workspace = Reader(viewer, listener, filtered), viewer.workspace
    talks = list(islice(reader.talks(), MOST_CONVERSATIONS))
    said = list(islice((x for talk in talks for x in _said(workspace, talk)), MOST_STATEMENTS))
    reflected = [
        item._replace(scope=reader.resolve(item.scope))
        for item in from_reflections(read_reflections(workspace, listener))
        if reader.sees(item.scope)
    ]
    by_scope = defaultdict(list)
    for talk in talks:
        by_scope[talk.scope].append(talk)
    return Material(
        [*reflected, *(item for item in said if item.category in _FOR_RULES)],
        [*islice(_noted(reader), MOST_STATEMENTS), *(x for x in said if x.category in _FOR_MEMORY)],
        dict(by_scope),
    )


def _noted(reader: Reader) -> Iterator[Evidence]:
    scanner, now = reader.scanner, reader.workspace.now()
    daily = scanner.files_under("memory/", ".md", deep=False)
    own = scanner.files_under(f"{conventions.REPOSITORIES_DIR}/", ".md")
    dated = [
        *fnmatch.filter(daily, "memory/????-??-??*"),
        *filter(conventions.is_daily_note, own),
        *scanner.files_under(scanner.logs, ".md"),
    ]
    for path, scope, text in reader.texts(dated):
        for item in promotion.from_note(parse_note(path, text), now.tzinfo, now.date()):
            yield item._replace(scope=scope)


def _said(workspace: Workspace, talk: Talk) -> Iterator[Evidence]:
    """The user's own statements and corrections. The agent's words are no evidence."""
    unanswered: Line | None = None
    for turn in talk.turns:
        for line in turn.of("user"):
            call = refusal.call if (refusal := line.answers or unanswered) else None
            category = (line.category or "").casefold()
            is_reason = call and (category or _is_correction(line.text))
            if is_reason or (not category and _is_objection(line.text)):
                category = CORRECTION
            if category in _FOR_RULES and _is_of_the_moment(line.text):
                continue
            if category in _FOR_RULES + _FOR_MEMORY and not has_mark(line.text):
                when = history.moment(workspace, talk.path, turn.time)
                yield statement(line.text, category, (talk.path, line.start), when)._replace(
                    scope=talk.scope,
                    conversation=talk.conversation,
                    refused=call,
                )
        # After a refusal without words, the reason is in the next prompt.
        last = turn.of("user", "refused")[-1:]
        unanswered = last[0] if last and last[0].kind == "refused" else None


def is_lasting_correction(text: str) -> bool:
    """Whether words that were typed on refusing a call could be a rule."""
    return _is_correction(text) and not _is_of_the_moment(text)


def _is_correction(text: str) -> bool:
    """Words that come with a refusal need less to count, since the refusal says the rest."""
    return bool(
        len(text) <= _LONGEST_CORRECTION
        and (not _asks(text) or cues.pattern("lessons.SUGGESTING").search(text))
        and cues.pattern("lessons.CORRECTING").search(text)
    )


def _is_objection(text: str) -> bool:
    """Too unsure to be filed as a statement, such words still count once they recur."""
    is_short = len(text) <= _LONGEST_OBJECTION and not _asks(text)
    return is_short and cues.pattern("lessons.OBJECTING").match(text) is not None


def _asks(text: str) -> bool:
    return re.search(r"\?(?!\w)|？", text) is not None


def _is_of_the_moment(text: str) -> bool:
    """Whether words would mean nothing in another conversation, as "no, don't change that"."""
    if cues.pattern("lessons.OF_THE_MOMENT").search(text):
        return True
    points = cues.pattern("lessons.POINTING").search(text)
    return len(subject_terms(text)) < (3 if points else 1)
