"""Storing each finished turn of a live conversation, exactly once."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from knight.conversations import pending, speakers
from knight.conversations.conversation import Author, Conversation, Turn, short_digest
from knight.conversations.conversation_notes import Links, Mark, plan_left_out, plan_turns
from knight.conversations.pending import Pending
from knight.conversations.places import Places, current_branch
from knight.conversations.stored_turns import StoredTurns
from knight.errors import KnightError
from knight.workspace.location import Workspace
from knight.workspace.plan import Plan
from knight.workspace.writer import Writer


class Stop(NamedTuple):
    """What an agent tells at the end of a turn. `event` is a hook's whole input."""

    prompt: str | None
    reply: str
    turn: str | None
    event: Mapping[str, object]


def capture(writer: Writer, conversation: Conversation, stop: Stop, links: Links) -> str | None:
    """Store the turn that just ended. Returns its note, or None if nothing is new."""
    workspace = writer.workspace
    record = Pending.of(workspace, conversation)
    turns = _finished_turns(record, stop, workspace.now())
    backlog = pending.postponed(workspace)
    places = Places(workspace)

    def build(plan: Plan) -> str | None:
        for late in backlog:
            _plan_new(plan, places, late.conversation, with_work(workspace, late), links)
        return _plan_new(plan, places, conversation, turns, links)

    try:
        path = writer.commit("capture", build, automatic=True).value if turns or backlog else None
    except KnightError, OSError:
        if turns and not writer.preview:
            pending.postpone(
                workspace, conversation, [t for t in turns if places.of(conversation, t)]
            )
            _settle(writer, record)
        raise
    if not writer.preview:
        for late in backlog:
            late.path.unlink(missing_ok=True)
        _settle(writer, record)
    return path


def with_work(workspace: Workspace, record: Pending) -> list[Turn]:
    """The waiting turns of a conversation that no hook has ended, with what was done so far."""
    if record.transcript is None:
        return record.waiting
    from knight.conversations.transcripts.tail import with_transcript

    event = {"transcript_path": record.transcript}
    return with_transcript(record.conversation, record.waiting, event, workspace.now())


def _settle(writer: Writer, record: Pending) -> None:
    """Drop the prompts that were dealt with; the next one may have arrived meanwhile."""
    if record.waiting:
        latest = Pending.of(writer.workspace, record.conversation)
        latest.waiting = [turn for turn in latest.waiting if turn not in record.waiting]
        latest.save()


def _finished_turns(record: Pending, stop: Stop, now: datetime) -> list[Turn]:
    """The turn that just ended, after any that were interrupted before it."""
    conversation = record.conversation
    turns = _heard_turns(record, stop, now)
    if stop.event and (turns or stop.reply):
        from knight.conversations.transcripts.tail import with_transcript

        turns = with_transcript(conversation, turns, stop.event, now)
    if not turns:
        return []
    last = turns[-1]
    branch = last.work.branch or current_branch(conversation.folder)
    turns[-1] = last._replace(
        reply=speakers.clean_reply(stop.reply) or last.reply,
        work=last.work._replace(branch=branch),
        last_folder=conversation.folder,
    )
    return [turn for turn in turns if speakers.is_worth_storing(turn) or _passes_for_typed(turn)]


def _heard_turns(record: Pending, stop: Stop, now: datetime) -> list[Turn]:
    """The prompts that have had no reply, as the hooks gave them."""
    conversation, turns = record.conversation, list(record.waiting)
    if stop.prompt is None:
        current = Turn("", "", now, stop.turn, folder=conversation.folder)
        is_new = (
            record.last_prompt is None
        )  # Otherwise its prompt was heard, and has had its reply.
    else:
        current = speakers.heard(conversation, stop.prompt, now, stop.turn, stop.event)
        is_repeat = not stop.turn and record.last_prompt == short_digest(current.prompt, 12)
        is_new = not is_repeat and not _is_blank(current)
    if turns and (stop.prompt is None or current.prompt == turns[-1].prompt):
        current = turns.pop()
        current, is_new = current._replace(id=stop.turn or current.id), not _is_blank(current)
    if is_new:
        return [*turns, current]
    # The reply is to a prompt that is not stored, so it must not be given to an earlier one.
    return [*turns, current._replace(prompt="", author=Author.UNATTENDED)] if turns else []


def _is_blank(turn: Turn) -> bool:
    return not turn.prompt and turn.author is Author.USER


def _passes_for_typed(turn: Turn) -> bool:
    """Whether only its hook could tell that no person wrote a prompt, so that an import cannot."""
    return turn.author is Author.UNATTENDED and bool(turn.prompt)


def _plan_new(
    plan: Plan, places: Places, conversation: Conversation, turns: list[Turn], links: Links
) -> str | None:
    marks = [Mark.of(conversation, turn) for turn in turns]
    missing = StoredTurns.of(plan.root, conversation.key).missing(conversation.key, marks)
    path = None
    for turn, mark in ((turns[at], marks[at]) for at in missing):
        place = places.of(conversation, turn)
        if place and speakers.is_worth_storing(turn):
            path = next(iter(plan_turns(plan, place, [(turn, mark)], links)), path)
        elif place and _passes_for_typed(turn):
            plan_left_out(plan, [(conversation.key, mark)])
    return path
