"""What a running conversation's transcript adds to the turns that its hooks told of.

Only the end of the transcript is read, so the cost does not grow with the conversation.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from importlib import import_module
from itertools import chain
from pathlib import Path

from knight.conversations.conversation import Author, Conversation, Turn
from knight.conversations.messages import Draft, Message, drafts_of
from knight.conversations.transcripts import records as read

_WINDOWS = (1 << 17, 1 << 19, 1 << 21, 1 << 23)
"""Bytes read from the end, until the turn's prompt is among them."""
_READERS = {"vscode": "copilot"} | {name: name for name in ("claude", "codex", "gemini", "copilot")}
_CUT_OFF = "(the start of this turn was not read)"


def with_transcript(
    conversation: Conversation, heard: list[Turn], event: Mapping[str, object], now: datetime
) -> list[Turn]:
    """The turns with their work, and among them any that began without a hook.

    A transcript that is missing or cannot be understood adds nothing.
    """
    drafts: list[Draft] = []
    with suppress(OSError, ValueError, sqlite3.Error):
        for messages in _endings(conversation, event):
            drafts = list(drafts_of(messages, now))
            if _locate(heard[:1], drafts) or (drafts and not heard and _is_whole(drafts[-1])):
                break
    if not drafts:
        return heard
    if not heard:  # Plans and reports are not always announced by a hook.
        last = drafts[-1].turn(conversation.folder)
        return [_in_zone(last, now)] if last.author in (Author.PLAN, Author.REPORT) else []
    found = _locate(heard, drafts)
    if not found:
        cut_off = len(drafts) == 1 and not _is_whole(drafts[0])
        return [*heard[:-1], _merged(heard[-1], drafts[0])] if cut_off else heard
    turns = [turn for turn in heard if turn not in found.values()]
    # An agent that names the prompt at its stop may already have been given the next.
    for at in range(min(found), max(found) + 1 if event.get("prompt") else len(drafts)):
        if at in found:
            turns.append(_merged(found[at], drafts[at]))
        elif drafts[at].prompt != ("", Author.USER):
            turns.append(_in_zone(drafts[at].turn(conversation.folder), now))
    if heard[-1] not in found.values():  # The transcript is behind.
        turns.append(turns.pop(turns.index(heard[-1])))
    return turns


def _endings(
    conversation: Conversation, event: Mapping[str, object]
) -> Iterator[Iterable[Message]]:
    """Ever longer endings of the conversation."""
    if conversation.label == "hermes":
        from knight.conversations.transcripts import hermes

        yield hermes.said(conversation, read.objects(event, "extra", "conversation_history"))
    elif conversation.label == "opencode":
        from knight.conversations.transcripts import opencode

        for path in opencode.databases():
            yield opencode.recent_messages(path, conversation)
    elif conversation.label in _READERS and (name := read.string(event, "transcript_path")):
        reader = import_module(f"{__package__}.{_READERS[conversation.label]}")
        for size in _WINDOWS if os.path.isfile(name) else ():
            records, whole = read.last_objects(Path(name), size)
            opening = [] if whole else [Message(conversation, "user", _CUT_OFF)]
            # A branch from a transcript's header may be long out of date.
            messages = reader.messages(records, Path(name))
            if conversation.label != "claude":
                messages = (message._replace(branch="") for message in messages)
            yield chain(opening, messages)
            if whole:
                break


def _locate(heard: list[Turn], drafts: list[Draft]) -> dict[int, Turn]:
    """The position of each heard turn that the transcript has."""
    found, end = {}, len(drafts)
    for turn in reversed(heard):
        positions = range(end - 1, -1, -1)
        same_words = (at for at in positions if _is_same(turn, drafts[at]))
        same_id = (at for at in positions if drafts[at].id == turn.id)
        if (position := next(chain(same_words, same_id), None)) is not None:
            found[end := position] = turn
    return found


def _is_same(turn: Turn, draft: Draft) -> bool:
    if turn.prompt:
        return draft.words == turn.prompt
    # A turn that no hook heard begin is the transcript's last.
    return _is_whole(draft) and (turn.author is Author.USER or draft.prompt == ("", turn.author))


def _is_whole(draft: Draft) -> bool:
    return draft.prompt.text != _CUT_OFF


def _merged(heard: Turn, draft: Draft) -> Turn:
    """The hook and the transcript each know of some prompts that no person wrote."""
    told = draft.turn(heard.folder)
    if not _is_whole(draft):
        told = told._replace(prompt="")
    return told._replace(
        prompt=heard.prompt or told.prompt,
        time=heard.time,
        id=heard.id,
        author=told.author if heard.author is Author.USER else heard.author,
        folder=heard.folder if heard.prompt else told.folder,
    )


def _in_zone(turn: Turn, now: datetime) -> Turn:
    return turn._replace(time=turn.time.astimezone(now.tzinfo))
