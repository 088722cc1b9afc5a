"""Recall and capture through each real client."""

import pytest

from tests.clients.harness import CLIENTS, converse

pytestmark = pytest.mark.clients


@pytest.mark.parametrize(
    ("told", "asked"), list(zip(CLIENTS, [*CLIENTS[1:], CLIENTS[0]], strict=True))
)
def test_a_fact_told_to_one_agent_reaches_another(told, asked, knight, hub, root, elsewhere):
    knight("connect", told, asked)
    fact = "The staging database for the bakery site is called quokka-seven."
    converse(told, elsewhere, fact, reply="Understood, noted.", hooks=True)
    [note] = (root / "memory/conversations").rglob("*.md")
    assert "Understood, noted." in note.read_text()
    question = "What is the staging database for the bakery site called?"
    assert "quokka-seven" in converse(asked, elsewhere, question, hooks=True)[0]
    assert hub.agents.hook_failures() == []
