"""Storing each finished turn of a live conversation, exactly once."""

import os
from datetime import datetime

from knight.conversations import injected, pending, quoting
from knight.conversations.conversation import Conversation, Turn, short_digest
from knight.conversations.conversation_notes import (
    Links,
    Mark,
    list_notes,
    marks_in,
    months_in,
    plan_turns,
)
from knight.conversations.pending import Pending
from knight.errors import KnightError
from knight.workspace.plan import Plan
from knight.workspace.text import read_text
from knight.workspace.writer import Writer

MAX_PROMPT = 16_000
MAX_REPLY = 4_000

_OWN_ID = "knight:"
_RECENT_MONTHS = 3


def clean_prompt(prompt: str, conversation: Conversation) -> str:
    """The user's own words as they are stored."""
    return quoting.safe(injected.own_words(prompt, conversation.label), MAX_PROMPT)


def clean_reply(reply: str) -> str:
    """A reply as it is stored."""
    return quoting.safe(injected.reply_words(reply), MAX_REPLY)


def hear(record: Pending, words: str, now: datetime, turn: str | None) -> None:
    """Keep a clean prompt until its turn ends. The same one, still unanswered, is kept once."""
    record.last_prompt = short_digest(words, 12)
    if record.waiting and record.waiting[-1].prompt == words:
        record.waiting.pop()
    earlier = [waiting for waiting in record.waiting if waiting.prompt][1 - pending.MAX_WAITING :]
    record.waiting = [*earlier, Turn(words, "", now, turn or _OWN_ID + os.urandom(8).hex())]


def capture(
    writer: Writer,
    conversation: Conversation,
    finished: tuple[str | None, str, str | None],
    links: Links,
) -> str | None:
    """Store a turn, given as prompt, reply and id. Returns its note, or None if nothing is new."""
    workspace = writer.workspace
    record = Pending.of(workspace, conversation)
    turns = _finished_turns(record, *finished, now=workspace.now())
    backlog = pending.postponed(workspace)

    def build(plan: Plan) -> str | None:
        for late in backlog:
            _plan_new(plan, late.conversation, late.waiting, links)
        return _plan_new(plan, conversation, turns, links)

    try:
        path = writer.commit("capture", build, automatic=True).value if turns or backlog else None
    except (KnightError, OSError):
        if turns and not writer.preview:
            pending.postpone(workspace, conversation, turns)
            _settle(writer, record)
        raise
    if not writer.preview:
        for late in backlog:
            late.path.unlink(missing_ok=True)
        _settle(writer, record)
    return path


def _settle(writer: Writer, record: Pending) -> None:
    """Drop the prompts that were dealt with; the next one may have arrived meanwhile."""
    if record.waiting:
        latest = Pending.of(writer.workspace, record.conversation)
        latest.waiting = [turn for turn in latest.waiting if turn not in record.waiting]
        latest.save()


def _finished_turns(
    record: Pending, prompt: str | None, reply: str, turn: str | None, *, now: datetime
) -> list[Turn]:
    """The turn that just ended, after any prompts that were interrupted before it."""
    words = None if prompt is None else clean_prompt(prompt, record.conversation)
    earlier = list(record.waiting)
    if earlier and words in (None, earlier[-1].prompt):
        heard = earlier.pop()
        current = heard._replace(id=turn or heard.id)
        skipped = not heard.prompt
    elif words is None:
        current = Turn("", "", now, turn)
        skipped = record.last_prompt is not None  # Its prompt was heard, and has had its reply.
    else:
        current = Turn(words, "", now, turn)
        skipped = not words or (not turn and record.last_prompt == short_digest(words, 12))
    turns = [turn for turn in earlier if turn.prompt and not injected.is_command(turn.prompt)]
    if not skipped and not injected.is_quiet(reply):
        turns.append(current._replace(reply=clean_reply(reply)))
    return [turn for turn in turns if turn.prompt or turn.reply]


def _plan_new(
    plan: Plan, conversation: Conversation, turns: list[Turn], links: Links
) -> str | None:
    stored = [
        mark
        for path in list_notes(plan.root, months_in(plan.root)[-_RECENT_MONTHS:], conversation.key)
        for mark in marks_in(read_text(plan.root / path) or "")
    ]
    marked = [(turn, Mark.of(conversation, turn)) for turn in turns]
    new = [(turn, mark) for turn, mark in marked if not _is_stored(turn, mark, stored)]
    paths = plan_turns(plan, conversation, new, links)
    return paths[-1] if paths else None


def _is_stored(turn: Turn, mark: Mark, stored: list[Mark]) -> bool:
    # A message sent while the agent works can share the id of the turn that it joins.
    same_id = [other for other in stored if turn.id and other.id == mark.id]
    if any(other.imported or other.prompt == mark.prompt or not turn.prompt for other in same_id):
        return True
    if not stored or stored[-1].reply != mark.reply:
        return False
    if turn.prompt and stored[-1].prompt != mark.prompt:
        return False
    # With no id from the agent, only the words can tell that an import or a hook got here first.
    return not turn.id or (turn.id.startswith(_OWN_ID) and stored[-1].imported)
