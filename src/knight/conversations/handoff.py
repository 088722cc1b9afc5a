"""Where work stood: the last conversations in a repository, whichever agent had them."""

import math
from collections.abc import Iterator, Sequence
from datetime import date

from knight.conversations.answers import UNFINISHED, answer
from knight.conversations.conversation import Conversation
from knight.conversations.conversation_notes import conversation_key
from knight.conversations.excerpts import Excerpts, Quote, remark
from knight.conversations.exchanges import (
    Exchange,
    Exchanges,
    changed_at,
    changed_in,
    files_of,
    source_of,
)
from knight.conversations.given import Reason
from knight.conversations.places import current_branch
from knight.conversations.prompts import read_prompt
from knight.conversations.unfinished import unfinished
from knight.index import conversations
from knight.index.store.view import NoteRef

INDEXING_SECONDS = 1.0
"""How long a handoff waits for files that changed, before it answers from the rest."""

_NOTES = 60
"""How many of a repository's newest conversation notes are looked at."""
_NOTES_EACH = 3
_CONVERSATIONS = 8
"""How many conversations are read in search of one that is worth telling of."""
_NOTES_FOR_FILES = 20
_FADING = 0.9
"""A changed file counts this much less with each note since."""
_OTHER_FILES = "Other files changed lately:"
_OUTCOME = (600, 250)
"""Characters for how a conversation ended, when it is told in full and in short."""
_MOST_FILES = (10, 6)
_TASK = 400
_MOST_OTHER_FILES = 16
_ROOM_FOR_FILES = 600
_MOST_LEFT = 6
_MOST_STATEMENTS = 3


class Handoff:
    """The earlier conversations that matter to one conversation."""

    def __init__(self, exchanges: Exchanges, conversation: Conversation) -> None:
        self._exchanges, self._key = exchanges, conversation.key
        self._branch = current_branch(conversation.folder)
        view = exchanges.view
        scopes = conversations.own_scopes(view)
        self._unfinished = unfinished(view, scopes)
        latest = [(it[-1].note, it[-1].section.heading) for it in self._unfinished.values()]
        latest += conversations.latest_notes(view, scopes, _NOTES)
        latest.sort(key=_time_of, reverse=True)
        self._notes = [note for note, _ in latest]
        self._headings: dict[str, str] = {}
        """The heading of each conversation's last turn, newest conversation first."""
        for note, heading in latest:
            self._headings.setdefault(conversation_key(note.path) or self._key, heading)
        self._told: set[str] = set()

    def tell_own(self, excerpts: Excerpts) -> None:
        """Add the conversation's own work, which a compaction may have lost."""
        if turns := self._turns(self._key):
            self._tell(excerpts, "This conversation", turns, True, "own")

    def tell(self, excerpts: Excerpts, *, since_own: bool = False, work_only: bool = False) -> None:
        """Add the last two conversations. The last one on the current branch is always among them.

        `since_own` leaves out those that ended before this one's last turn, and `work_only` those
        that changed no file and left nothing to do.
        """
        keys = list(self._headings)
        if since_own and self._key in keys:
            keys = keys[: keys.index(self._key)]
        on_branch = [key for key in keys if f" on `{self._branch}`" in self._headings[key]]
        chosen = dict(list(self._worth_telling(on_branch, work_only, 1)))
        others = [key for key in keys if key not in chosen]
        chosen |= self._worth_telling(others, work_only, 1 - len(chosen))
        # Questions that were asked since must not hide the last piece of work.
        was_work = any(map(_worked, chosen.values()))
        others = [key for key in keys if key not in chosen]
        chosen |= list(self._worth_telling(others, work_only or not was_work, 1)) or list(
            self._worth_telling(others, work_only, 1)
        )
        for at, (key, turns) in enumerate(chosen.items()):
            label = "Another recent conversation" if at else "Last conversation"
            if not at and keys.index(key) > min(map(keys.index, chosen)):
                label += " on this branch"
            self._tell(excerpts, label, turns, not (at and was_work), "handoff")

    @property
    def room_for_files(self) -> int:
        """How many characters to keep for `tell_files`."""
        return _ROOM_FOR_FILES if self._told else 0

    def tell_files(self, excerpts: Excerpts) -> None:
        """Add the files that the conversations before those changed: where work is going on."""
        weights: dict[str, float] = {}
        for back, note in enumerate(self._notes[:_NOTES_FOR_FILES]):
            rows = range(note.first_row, note.first_row + note.rows)
            lists = changed_at(self._exchanges.view, rows).values()
            names = {name for _, files in lists for name in files}
            for name in names:  # A sweeping change says little about any one file.
                weights[name] = weights.get(name, 0) + _FADING**back / math.sqrt(len(names))
        ranked = sorted(weights.keys() - self._told, key=lambda name: (-weights[name], name))
        for most in range(_MOST_OTHER_FILES, 0, -2):
            line = remark(", ".join(ranked[:most]))
            if len(line.text) < excerpts.room and excerpts.add(_OTHER_FILES, [line], "lately"):
                break

    def _worth_telling(
        self, keys: Sequence[str], work_only: bool, most: int
    ) -> Iterator[tuple[str, list[Exchange]]]:
        for key in keys[:_CONVERSATIONS]:
            if key == self._key or not most:
                continue
            turns = self._turns(key)
            if _worked(turns) or (not work_only and any(map(_was_taken_up, _tasks(turns)))):
                most -= 1
                yield key, turns

    def _turns(self, key: str) -> list[Exchange]:
        return self._exchanges.of_conversation(key, _NOTES_EACH) + self._unfinished.get(key, [])

    def _tell(
        self, excerpts: Excerpts, label: str, turns: list[Exchange], in_full: bool, reason: Reason
    ) -> None:
        last, view = turns[-1], self._exchanges.view
        days = view.today - date.fromisoformat(last.note.date).toordinal() if last.note.date else 0
        ago = {0: "today", 1: "yesterday"}.get(days, f"{days} days ago")
        source = f"{label}, {ago} at {last.turn.time:%H:%M}: {source_of(last)}"
        lines = [*_summary(turns, in_full), *changed_in(turns, _MOST_FILES[not in_full])]
        for at, line in enumerate(lines):
            excerpts.add(source, [line._replace(line=at)], reason if line.id else "unfinished")
        self._told.update(files_of(turns)[: _MOST_FILES[not in_full]])


def _time_of(latest: tuple[NoteRef, str]) -> tuple[str, str, float]:
    """An import writes many notes at once, so a turn's time of day counts before the file's."""
    note, heading = latest
    return note.date or "", heading[:5], note.modified


def _worked(turns: Sequence[Exchange]) -> bool:
    return any(it.changed or it.turn.of("left") for it in turns)


def _was_taken_up(task: Exchange) -> bool:
    """Whether a person asked for it, and the agent at least began."""
    turn = task.turn
    return turn.by_person and bool(task.is_stored or turn.reply or turn.ran or turn.of("failed"))


def _tasks(turns: Sequence[Exchange]) -> list[Exchange]:
    """The turns that raised a subject."""
    return [
        it
        for it in turns
        if it.request
        and not it.is_follow_up
        and not read_prompt(it.request.text).asks_where_we_were
    ]


def _summary(turns: list[Exchange], in_full: bool) -> Iterator[Quote]:
    """What was asked first and last, how that ended, and what is left."""
    tasks, last = _tasks(turns) or turns[:1], turns[-1]
    room = _OUTCOME[not in_full]
    since = turns[turns.index(tasks[-1]) :]
    outcome = next((it for it in reversed(since) if it.changed), since[0])
    asked = tasks[-1].task().asked(_TASK * in_full)
    yield from tasks[0].asked() if tasks[0] is not tasks[-1].task() else ()
    yield from asked
    if in_full:
        stated = [it.quote(line, code=False) for it in turns for line in it.turn.statements]
        yield from stated[-_MOST_STATEMENTS:]
    yield from tasks[-1].asked() if tasks[-1] is not tasks[-1].task() else ()
    yield from answer([outcome], room, cue=UNFINISHED)
    if last is not outcome:
        yield from last.asked() if in_full or not last.turn.reply else ()
        yield from answer([last], room // 3, cue=UNFINISHED)
    stuck = [line for line in last.turn.of("failed") if line.failure and not line.failure.worked]
    yield from map(last.quote, stuck[-1:] if in_full else ())
    for it in reversed(turns[turns.index(outcome) :]):
        if left := it.turn.of("left"):
            yield from map(it.quote, left[:_MOST_LEFT])
            break
