"""Where work stands in a repository, as fields for the user to read."""

from collections.abc import Iterable
from typing import TypedDict

from knight.conversations.answers import UNFINISHED, answer
from knight.conversations.conversation_notes import conversation_key
from knight.conversations.exchanges import Exchange, Exchanges
from knight.index import conversations
from knight.index.store.view import View

_NOTES = 20
"""How many of the newest conversation notes are looked at."""
_NOTES_EACH = 3
_OUTCOME = 500
"""Characters for how a conversation ended."""


class Standing(TypedDict):
    """How one conversation left the work."""

    file_path: str
    line: int
    """Where its last turn begins."""
    agent: str
    date: str | None
    time: str
    branch: str
    began: str
    """What was asked first."""
    asked: str
    """What was asked last."""
    outcome: list[str]
    changed: list[str]
    left: list[str]


def standing(view: View, scopes: Iterable[str], most: int) -> list[Standing]:
    """The last conversations in these scopes, the latest first."""
    notes = conversations.latest_notes(view, scopes, _NOTES)
    keys = dict.fromkeys(filter(None, (conversation_key(note.path) for note, _ in notes)))
    exchanges = Exchanges(view)
    found = ((key, exchanges.of_conversation(key, _NOTES_EACH)) for key in list(keys)[:most])
    return [_standing(key, turns) for key, turns in found if turns]


def _standing(key: str, turns: list[Exchange]) -> Standing:
    last = turns[-1]
    thread = last.thread()
    first, request = turns[0].request, thread[0].request
    outcome = next((it for it in reversed(thread) if it.changed), thread[0])
    left = next(filter(None, (it.turn.of("left") for it in reversed(thread))), [])
    return Standing(
        file_path=last.note.path,
        line=last.section.first_line,
        agent=key.rpartition("-")[0],
        date=last.note.date,
        time=f"{last.turn.time:%H:%M}",
        branch=last.turn.branch,
        began=first.text if first and first is not request else "",
        asked=request.text if request else "",
        outcome=[it.text.partition(": ")[2] for it in answer([outcome], _OUTCOME, cue=UNFINISHED)],
        changed=list(dict.fromkeys(name for it in reversed(turns) for name in it.changed)),
        left=[line.text for line in left],
    )
