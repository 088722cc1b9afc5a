"""The workspace's skills, in the model request of each real client."""

import re

import pytest

from tests.clients.harness import CLIENTS, converse
from tests.files import put

pytestmark = pytest.mark.clients
each_client = pytest.mark.parametrize("client", CLIENTS)


def skill(name):
    text = f"---\nname: {name}\ndescription: About {name}.\n---\nRun scripts/steep.sh.\n"
    return {f"skills/{name}/SKILL.md": text, f"skills/{name}/scripts/steep.sh": "echo steeped\n"}


def listings(request, name):
    """Codex leaves out the descriptions for a model that it does not know."""
    return len(re.findall(rf"About {name}\.|^- {name}: \(file:", request, re.M))


@each_client
def test_a_skill_is_listed_once_with_every_agent_connected_and_follows_edits(
    client, knight, root, elsewhere
):
    put(root, skill("brew-tea"))
    knight("connect", *CLIENTS, "cursor", "vscode")
    [request] = converse(client, elsewhere)
    assert listings(request, "brew-tea") == 1
    assert "knight-review" in request
    put(root, skill("pour-tea"))
    [request] = converse(client, elsewhere, hooks=True)
    assert (listings(request, "brew-tea"), listings(request, "pour-tea")) == (1, 1)
