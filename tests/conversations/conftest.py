import pytest

from knight.conversations.conversation import Conversation
from knight.conversations.turn_reader import read_turns
from knight.notes.parse import parse_note
from tests.files import captured


@pytest.fixture
def claude(home):
    return Conversation("claude", "session-1", home / "code" / "lantern")


@pytest.fixture
def codex(home):
    return Conversation("codex", "session-2", home / "code" / "lantern")


@pytest.fixture
def say(hub):
    """One whole turn, as a prompt hook and a stop hook give it."""

    def turn(conversation, prompt, reply="Done.", turn=None):
        hub.conversations.recall(conversation, prompt, turn)
        return hub.conversations.capture(conversation, reply, turn=turn)

    return turn


@pytest.fixture
def stored(root):
    """The text of every conversation note, oldest first."""
    return lambda: captured(root)


@pytest.fixture
def parsed(root):
    return lambda path: parse_note(path, (root / path).read_text())


@pytest.fixture(params=["live", "imported"])
def store(request, hub, knight, stored):
    """Stores a `Session` of one turn by its hooks or by an import, and gives the turns stored."""

    def run(session):
        if request.param == "live":
            prompt, reply = (session.records[at]["message"]["content"] for at in (0, -1))
            hub.conversations.recall(session.conversation, prompt, event=session.event)
            assert hub.conversations.capture(session.conversation, reply, event=session.event)
        knight("import", "claude")
        return read_turns(stored())

    return run
