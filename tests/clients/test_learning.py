"""From repeated mistakes to a rule in the model request of each real client."""

import re

import pytest

from tests.clients.harness import CLIENTS, converse
from tests.files import put
from tests.learning.history import UNTESTED, candidates, checkout, only, say

pytestmark = pytest.mark.clients


@pytest.mark.parametrize("client", CLIENTS)
def test_three_reflections_become_a_rule_that_the_agent_loads(
    client, with_model, knight, root, elsewhere
):
    put(root, {"SOUL.md": "# Soul\n\nCalm and exact.\n"})
    knight("connect", client)
    for failure, advice in UNTESTED:
        knight("reflect", "--context", "Release", "--what_failed", failure, "--next_time", advice)
    rule, name = re.search(r"- (.+) \((\w+), seen 3 times\)", knight("heartbeat").out).groups()
    assert rule not in converse(client, elsewhere)[0]
    knight("rules", "accept", name)
    assert converse(client, elsewhere)[0].count(rule) == 1
    assert knight("heartbeat").out == "HEARTBEAT_OK\n"


@pytest.mark.parametrize("client", CLIENTS)
def test_what_is_learned_in_a_repository_is_absent_from_anothers_request(client, knight, hub, home):
    shop, blog = checkout(home, "shop"), checkout(home, "blog")
    knight("connect", client)
    calls = [("frobnicate a", "bash: frobnicate: command not found"), "./frobnicate a"]
    for day in (1, 2):
        say(hub, "We use pnpm here, not npm.", day, folder=shop, calls=calls)
    rule = only([found for found in candidates(hub) if "pnpm" in found["text"]])
    knight("rules", "accept", rule["id"], "--text", "Install with marker-pnpm.")
    there, other = (converse(client, folder, hooks=True)[0] for folder in (shop, blog))
    assert there.count("marker-pnpm") == 1 and "frobnicate: command not found" in there
    assert "pnpm here" not in other and "marker-pnpm" not in other and "frobnicate" not in other
