"""Turns that no hook has ended: the user quit, a limit was reached, or the agent is at work."""

from collections.abc import Collection, Iterator
from itertools import islice

from knight.conversations import pending, speakers
from knight.conversations.conversation import Turn
from knight.conversations.conversation_notes import Mark, turn_text
from knight.conversations.exchanges import Exchange
from knight.conversations.pending import Pending
from knight.conversations.places import Places, captures
from knight.index.conversations import Section
from knight.index.store.view import NoteRef, View
from knight.workspace.conventions import CONVERSATIONS_DIR, Caller
from knight.workspace.location import Workspace

_MOST = 5
"""Only the latest few are read, since each needs the end of its agent's transcript."""


def unfinished(view: View, scopes: Collection[str]) -> dict[str, list[Exchange]]:
    """Such turns in some scopes, by their conversation's key, as a note would have them.

    Nothing is stored, since the turns may yet be finished.
    """
    if view.viewer.caller is Caller.SHARED:
        return {}
    workspace, places = view.workspace, Places(view.workspace)

    def is_here(record: Pending) -> bool:
        anyone = record.conversation._replace(session="")  # so that each folder is placed once
        here = (places.of(anyone, turn) for turn in record.waiting if turn.prompt)
        return any(it and it.scope in scopes for it in here) and captures(
            workspace, record.conversation
        )

    records = pending.unanswered(workspace)
    found: dict[str, list[Exchange]] = {}
    for record in reversed(list(islice(filter(is_here, records), _MOST))):
        key = record.conversation.key
        for turn, scope, text in _unstored(workspace, places, record):
            if scope in scopes and text:
                turns = found.setdefault(key, [])
                turns.append(_exchange(key, turn, scope, text, turns[-1] if turns else None))
    return found


def _unstored(
    workspace: Workspace, places: Places, record: Pending
) -> Iterator[tuple[Turn, str, str]]:
    """Each turn that no import has stored meanwhile, with its scope and its text."""
    from knight.conversations.capture import with_work
    from knight.conversations.stored_turns import StoredTurns
    from knight.editing.retractions import Retractions

    conversation, retractions = record.conversation, Retractions.read(workspace.root)
    turns = list(filter(speakers.is_worth_storing, with_work(workspace, record)))
    marks = [Mark.of(conversation, turn) for turn in turns]
    for at in StoredTurns.of(workspace.root, conversation.key).missing(conversation.key, marks):
        if place := places.of(conversation, turns[at]):
            yield turns[at], place.scope, turn_text(place, turns[at], marks[at], retractions)


def _exchange(key: str, turn: Turn, scope: str, text: str, before: Exchange | None) -> Exchange:
    day = turn.time.date().isoformat()
    path = f"{CONVERSATIONS_DIR}/{day[:7]}/{day}-{key}.md"
    note = NoteRef(
        0, path, "", "", "conversation", None, day, turn.time.timestamp(), 0, 0, 0, scope
    )
    heading, *lines = text.strip().split("\n")
    first = before.section.first_line + len(before.section.lines) if before else 1
    return Exchange(note, Section(heading.removeprefix("## "), first, lines, range(0)), before)
