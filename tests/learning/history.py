"""Reflections and conversations for tests to learn from."""

import json
from datetime import UTC, datetime

from knight.conversations.calls import ToolCall, WorkLog
from knight.conversations.conversation import Conversation, Turn
from knight.conversations.conversation_notes import Mark, plan_turns
from knight.conversations.places import Place
from knight.conversations.work import Call, Interjection

UNTESTED = [
    ("Pushed the release without running any tests", "Run the test suite before pushing"),
    ("The change went out untested and broke checkout", "Test changes before they are released"),
    ("Skipped the unit tests and a regression got through", "Never skip the tests"),
]
WRONG_PERSON = ("Sent the email to the wrong person", "Check the recipient")
WRONG_COLUMN = ("wrong column name", "")


def reflect(hub, *lessons):
    for failure, advice in lessons:
        hub.learning.reflect("A task", what_failed=failure, next_time=advice)


def lines(*lessons, **more):
    rows = ({"context": "A task", "what_failed": f, "next_time": n, **more} for f, n in lessons)
    return "".join(json.dumps(row) + "\n" for row in rows)


def say(hub, words, day=1, reply="Understood.", folder=None, calls=(), refused=None):
    """A conversation of one turn on a day in January, or now if `day` is None.

    A call is a shell line that worked, a line with its error, or a `ToolCall`. `refused` is a shell
    line or a `Call`, with what the user typed on turning it down.
    """
    log = WorkLog()
    for call in calls:
        if isinstance(call, str):
            call = ToolCall("Bash", {"command": call}, "worked")
        elif not isinstance(call, ToolCall):
            call = ToolCall("Bash", {"command": call[0]}, "failed", f"Exit code 1\n{call[1]}")
        log.add(call)
    conversation = Conversation("claude", f"{day} {words} {folder}", folder)
    turn = Turn(
        words, reply, datetime(2026, 1, day, 9, 30, tzinfo=UTC) if day else datetime.now(UTC)
    )
    turn = turn._replace(work=log.work(folder, "main"))
    if refused:
        call = Call(refused[0]) if isinstance(refused[0], str) else refused[0]
        turn = turn._replace(interjections=(Interjection("refused", call, refused[1]),))
    turns = [(turn, Mark.of(conversation, turn))]
    place = Place(conversation, conversation.repository(hub.workspace))
    hub.writer.commit("capture", lambda plan: plan_turns(plan, place, turns, lambda *_: []))


def candidates(hub, min_count=None):
    return hub.learning.rules(min_count)["candidates"]


def texts(hub):
    return [candidate["text"] for candidate in candidates(hub)]


def only(items):
    assert len(items) == 1, items
    return items[0]


def checkout(home, name):
    """A git repository with a remote."""
    folder = home / "code" / name
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/config").write_text(f'[remote "origin"]\nurl = git@example.com:me/{name}.git\n')
    return folder
