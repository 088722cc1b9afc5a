"""Conversations played through `knight hook`, event by event, while their transcripts grow."""

import json
from datetime import timedelta
from itertools import count

import pytest

from knight.workspace.location import Workspace
from tests.conversations.histories import Session
from tests.files import repository


class Transcript(Session):
    branch = "fix/lexer"

    def _add(self, role, content, fields):
        return super()._add(role, content, fields | {"gitBranch": self.branch})


class Talk:
    """One conversation. `work` has a path for each edit and (command, error) for each command."""

    def __init__(self, knight, agent, session):
        self.knight, self.agent, self.session = knight, agent, session

    def send(self, event, **fields):
        fields |= {"hook_event_name": event, "session_id": self.session.name}
        fields |= {"cwd": str(self.session.folder), **self.session.event}
        printed = self.knight("hook", self.agent, stdin=json.dumps(fields))
        return printed.json["hookSpecificOutput"]["additionalContext"] if printed.out else ""

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def ask(self, prompt, *work):
        """Begin a turn and leave it unfinished. Returns what the prompt was given."""
        given = self.send("UserPromptSubmit", prompt=prompt)
        self.session.prompt(prompt)
        for step in work:
            if isinstance(step, str):
                self.session.edit(step)
            elif isinstance(step, dict):
                todos = [{"content": text, "status": status} for text, status in step.items()]
                self.session.call("TodoWrite", {"todos": todos})
            else:
                self.session.run(*step, failed=bool(step[1]))
        return given

    def say(self, prompt, reply, *work):
        self.ask(prompt, *work)
        self.session.reply(reply)
        self.send("Stop", last_assistant_message=reply)
        return self


@pytest.fixture
def talk(knight, hub, home):
    """Opens a conversation in a folder. No hook may fail unseen."""
    numbers = count()
    yield lambda folder, agent="claude": Talk(
        knight, agent, Transcript(home, f"talk-{next(numbers)}", folder)
    )
    assert hub.agents.hook_failures() == []


@pytest.fixture
def wait(monkeypatch):
    """Moves Knight's clock on."""

    def move(**amount):
        before = Workspace.now
        monkeypatch.setattr(Workspace, "now", lambda self: before(self) + timedelta(**amount))

    return move


@pytest.fixture
def shop(home):
    return repository(home / "code/shop", "git@example.com:us/shop.git")


@pytest.fixture
def blog(home):
    return repository(home / "code/blog", "git@example.com:us/blog.git")
