"""From repeated mistakes to a rule in the model request of each real client."""

import re

import pytest

from tests.clients.harness import CLIENTS, converse
from tests.files import put
from tests.learning.history import UNTESTED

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
