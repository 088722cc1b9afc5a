"""What an agent is told at the start: where work stood, and the rules, pitfalls and tasks."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import chain, groupby, islice, zip_longest
from typing import NamedTuple

from knight.conversations import agenda
from knight.conversations.conversation import USER, Conversation
from knight.conversations.conversation_notes import conversation_key
from knight.conversations.excerpts import Excerpts, Handed, Quote, dated, one_line, quote, remark
from knight.conversations.exchanges import Exchanges
from knight.conversations.given import Item, Reason
from knight.conversations.handoff import Handoff
from knight.index.conversations import passage_on
from knight.index.graph import listings, tasks
from knight.index.store.view import NoteRef, View
from knight.notes.names import slug, without_suffix
from knight.workspace.conventions import PROJECTS_DIR
from knight.workspace.patterns import regex

BUDGET = 3_200
"""In characters. A repository's rules come on top, and are never cut."""

_RULES_NOTICE = "The user's own rules for this repository. Follow them."
_LONGEST = 240
_MOST_NOTES = 12
_MOST_STATEMENTS = 8
_DAILY = regex(r"(?:^|/)\d{4}-\d\d-\d\d[^/]*\.md$")

Offers = Iterator[tuple[str, Quote]]


class Lessons(NamedTuple):
    """What has been learned in a repository. Only the rules are instructions."""

    rules: Sequence[str] = ()
    pitfalls: Sequence[str] = ()
    waiting: str = ""
    """The line that tells of candidates for the user to review."""


def rules_block(rules: Sequence[str], known: Sequence[str]) -> Handed:
    """The rules that an agent lacks, apart from any data."""
    new = [rule for rule in map(remark, rules) if rule.digest not in known]
    lines = [f"- {one_line(rule.text.removeprefix('- '))}" for rule in new]
    text = "\n".join(["<knight-rules>", _RULES_NOTICE, *lines, "</knight-rules>"]) if new else ""
    return Handed(text, [Item("", "rule")] * len(new), [rule.digest for rule in new])


def brief(
    view: View, conversation: Conversation, source: str, lessons: Lessons, known: Sequence[str]
) -> Handed:
    """The blocks for a context that starts, or for one that resumes and still has `known`."""
    rules = rules_block(lessons.rules, known)
    excerpts = Excerpts("knight-brief", BUDGET, known, beside=rules.text)
    exchanges = Exchanges(view)
    handoff = Handoff(exchanges, conversation)
    pitfalls = [remark(pitfall) for pitfall in lessons.pitfalls]
    with excerpts.keeping(sum(len(it.text) + 3 for it in pitfalls) + len(lessons.waiting) + 80):
        if source == "compact":
            handoff.tell_own(excerpts)
        # Outside a repository, the last conversation is more often a chat than work to carry on.
        work_only = view.viewer.repository is None
        handoff.tell(excerpts, since_own=source == "resume", work_only=work_only)
    for pitfall in pitfalls:
        excerpts.add("Commands that have kept failing here:", [pitfall], "pitfall")
    excerpts.add("For the user:", [remark(lessons.waiting)], "candidates", last=True)
    excerpts.fill(agenda.due(view, view.now.date() + tasks.SOON), "task", excerpts.room // 2)
    if source != "resume":
        with excerpts.keeping(min(excerpts.room // 2, handoff.room_for_files)):
            _add_notes(excerpts, view, conversation)
        handoff.tell_files(excerpts)
    return rules.then(excerpts.handed())


def _add_notes(excerpts: Excerpts, view: View, conversation: Conversation) -> None:
    project = _project_notes(view, conversation)
    today, yesterday = (view.notes_of_day(view.now.date() - timedelta(days)) for days in (0, 1))
    sections: list[tuple[Reason, Offers]] = [
        ("task", agenda.undated(view)),
        ("project", _interleaved([_lines(view, note, "Project") for note in project])),
        ("recent", _day(view, today, "Today")),
        ("recent", _day(view, yesterday, "Yesterday")),
        ("recent", islice(_statements(view, [*today, *yesterday]), _MOST_STATEMENTS)),
    ]
    # Each section gets an equal share, and then what the others left.
    for share in (excerpts.room // len(sections), excerpts.room // 3, excerpts.room):
        for reason, offers in sections:
            excerpts.fill(offers, reason, share)


def _project_notes(view: View, conversation: Conversation) -> list[NoteRef]:
    """The notes of the project named like the working folder, or like the nearest one above it."""
    folder = conversation.folder
    if folder is None:
        return []
    candidates = sorted(
        {*view.notes_under(PROJECTS_DIR), *listings.of_types(view, ["project"])},
        key=lambda note: note.path,
    )
    named: dict[str, list[NoteRef]] = {}
    for note in candidates:
        inner = note.path.removeprefix(f"{PROJECTS_DIR}/")
        own = inner.partition("/")[0] if inner != note.path else note.path.rpartition("/")[2]
        titles = [note.title, *view.aliases(note)] if note.title != "main" else view.aliases(note)
        for name in {_bare(name) for name in (without_suffix(own), *titles)}:
            named.setdefault(name, []).append(note)
    for place in (folder, *folder.parents):
        if place == place.home():
            break
        if notes := named.get(_bare(place.name) or "/"):
            main = [n for n in notes if n.path.endswith(("/main.md", "/context-snapshot.md"))]
            return main[::-1] or notes[:2]
    return []


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", slug(name))


def _day(view: View, notes: list[NoteRef], label: str) -> Offers:
    """The ends of a day's notes, where the latest was written."""
    own = [note for note in notes if not conversation_key(note.path) and _DAILY.search(note.path)]
    return _interleaved([_lines(view, note, label, latest=True) for note in own[:_MOST_NOTES]])


def _statements(view: View, notes: list[NoteRef]) -> Offers:
    talks = {note.path: note for note in notes if conversation_key(note.path)}
    found = listings.observations(view, (), talks.values())
    for path, own in groupby(found, lambda seen: seen["file_path"]):
        for seen in reversed(list(own)):
            is_statement = seen["context"] == USER and seen["category"] != "task"
            if is_statement and (passage := passage_on(view, talks[path], seen["line"])):
                yield dated(path, talks[path].date), quote(path, *passage, _LONGEST)


def _lines(
    view: View, note: NoteRef, label: str, *, latest: bool = False
) -> list[tuple[str, Quote]]:
    frontmatter = tuple(f"{key}:" for key in view.metadata(note))
    return [
        (f"{label}: {note.path}", quote(note.path, line, content, _LONGEST))
        for line, content in view.lines_of(note, 60, last=latest)
        if not (re.match(r"#{1,6} |<!--", content) or content.startswith(frontmatter))
    ]


def _interleaved(lists: list[list[tuple[str, Quote]]]) -> Offers:
    """One from each in turn, so that no long list crowds out the others."""
    return filter(None, chain.from_iterable(zip_longest(*lists)))
