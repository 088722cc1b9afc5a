import itertools
from datetime import timedelta

import pytest

from knight.conversations.conversation import Conversation
from knight.hub import Caller, Hub
from tests.files import put


@pytest.fixture
def day(hub):
    """The date so many days ago."""
    return lambda ago: hub.workspace.now().date() - timedelta(days=ago)


@pytest.fixture
def noted(root, day):
    """Write lines into the daily note of so many days ago."""
    return lambda ago, *lines: put(
        root, {f"memory/{day(ago)}.md": "".join(f"- {line}\n" for line in lines)}
    )


@pytest.fixture
def said(root, day):
    """Store a conversation of one turn, so many days ago."""
    numbers = itertools.count()

    def store(ago, prompt, reply="Noted.", *, scope=""):
        name = f"memory/conversations/{day(ago):%Y-%m}/{day(ago)}-claude-{next(numbers):010x}.md"
        where = f"repository: {scope}\n" if scope else ""
        opening = f"---\ntype: conversation\ndate: {day(ago)}\n{where}---\n"
        put(root, {name: f"{opening}\n## 00:00\n\n- User: {prompt}\n- Claude: {reply}\n"})

    return store


@pytest.fixture(params=["conversations", "daily notes"])
def told(request, said, noted):
    return said if request.param == "conversations" else noted


@pytest.fixture
def ask(root, home):
    """What recall hands an agent for the first prompt of a conversation."""
    numbers = itertools.count()

    def prompt(text, folder=home):
        conversation = Conversation("claude", f"asking-{next(numbers)}", folder)
        return Hub(root, caller=Caller.AGENT).conversations.recall(conversation, text, keep=False)

    return prompt
