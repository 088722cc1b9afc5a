import pytest

from knight.errors import RefusedError
from knight.hub import Caller, Hub
from tests.files import put, snapshot

USERS_OWN = {
    "undo": lambda hub: hub.history.undo(),
    "history": lambda hub: hub.history.entries(),
    "connect": lambda hub: hub.agents.connect(["claude"]),
    "disconnect": lambda hub: hub.agents.disconnect(["claude"]),
    "export": lambda hub: hub.context.export("claude", "~/bundle"),
    "import": lambda hub: hub.conversations.import_history(),
    "setup": lambda hub: hub.upkeep.setup(),
}


@pytest.mark.parametrize("caller", [Caller.AGENT, Caller.SHARED])
@pytest.mark.parametrize("name", USERS_OWN)
def test_some_operations_are_the_users_alone(root, home, caller, name):
    put(root, {"MEMORY.md": "Tea"})
    with pytest.raises(RefusedError, match="Only the user"):
        USERS_OWN[name](Hub(root, caller=caller))
    assert (snapshot(root), snapshot(home)) == ({"MEMORY.md": b"Tea"}, {})


@pytest.mark.parametrize("name", ["status", "inspect", "text_for"])
def test_a_shared_conversation_cannot_see_the_context(root, name):
    with pytest.raises(RefusedError, match="shared conversation"):
        getattr(Hub(root, caller=Caller.SHARED).context, name)()
