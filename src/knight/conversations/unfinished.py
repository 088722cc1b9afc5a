"""Turns that no hook has ended: the user quit, a limit was reached, or the agent is at work."""

from collections.abc import Iterator

from knight.conversations import pending, speakers
from knight.conversations.capture import with_work
from knight.conversations.conversation import Conversation
from knight.conversations.conversation_notes import Mark, turn_text
from knight.conversations.places import Places, captures
from knight.conversations.stored_turns import StoredTurns
from knight.editing.retractions import Retractions
from knight.workspace.location import Workspace


def unfinished(workspace: Workspace, scope: str) -> Iterator[tuple[Conversation, str, str]]:
    """Each conversation in a scope with such turns, their day, and the text that a note would get.

    Nothing is stored, since the turns may yet be finished.
    """
    places = Places(workspace)
    for record in (*pending.postponed(workspace), *pending.live(workspace)):
        conversation = record.conversation
        here = (places.of(conversation, turn) for turn in record.waiting)
        if not any(p and p.scope == scope for p in here) or not captures(workspace, conversation):
            continue
        turns = [turn for turn in with_work(workspace, record) if speakers.is_worth_storing(turn)]
        marks = [Mark.of(conversation, turn) for turn in turns]
        retractions, texts = Retractions.read(workspace.root), []
        for at in StoredTurns.of(workspace.root, conversation.key).missing(conversation.key, marks):
            place = places.of(conversation, turns[at])
            if place and place.scope == scope:
                texts.append(turn_text(place, turns[at], marks[at], retractions))
        if any(texts):
            yield conversation, turns[-1].time.date().isoformat(), "".join(texts)
