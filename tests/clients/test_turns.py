"""Subagents, Knight's tools and import, through each real client."""

import pytest

from tests.clients.harness import CLIENTS, converse, delegate, knights_tool, shell
from tests.context.sample import SOURCES
from tests.files import captured, put

pytestmark = pytest.mark.clients
each_client = pytest.mark.parametrize("client", CLIENTS)


@each_client
def test_a_subagent_has_the_red_lines_and_rules_once_and_is_not_captured(
    client, knight, hub, root, elsewhere
):
    put(root, SOURCES)
    knight("connect", client)
    knight("rules", "add", "Keep the local-custom.", "--in", elsewhere)
    calls = [delegate(client, "Count the llamas.")]
    if client in ("codex", "hermes"):  # their subagents run beside the conversation
        calls += [shell(client, "sleep 4")] * 2
    requests = converse(client, elsewhere, "Ask a helper.", call=calls, hooks=True, allow=True)
    given = next(request for request in requests if "Ask a helper." not in request)
    assert {given.count(rule) for rule in ("redline-ibis", "rule-stoat", "local-custom")} == {1}
    assert "Ask a helper." in captured(root) and "User: Count the llamas" not in captured(root)
    assert hub.agents.hook_failures() == []


@each_client
def test_a_tools_result_arrives_once(client, knight, root, elsewhere):
    put(root, {"pottery.md": "# Pottery\n\n- The kiln temperature is 1222 degrees.\n"})
    knight("connect", client)
    call = knights_tool(client, "search_notes", {"query": "kiln temperature"})
    requests = converse(client, elsewhere, call=call)
    assert [request.count("1222 degrees") for request in requests] == [0, 1]


def test_hermes_gives_a_group_chat_only_the_red_lines(knight, root, elsewhere):
    put(root, SOURCES | {"pottery.md": "- The kiln temperature is 1222 degrees.\n"})
    knight("connect", "hermes")
    group = {"HERMES_SESSION_KEY": "agent:main:telegram:group:5"}
    call = knights_tool("hermes", "search_notes", {"query": "kiln temperature"})
    last = converse("hermes", elsewhere, "What is the kiln temperature?", call=call, env=group)[-1]
    assert "redline-ibis" in last and "closed to group chats" in last
    assert not any(private in last for private in ("1222", "rule-stoat", "user-otter"))
    assert captured(root) == ""


@each_client
def test_a_conversation_is_imported_once_whether_or_not_it_was_captured(
    client, knight, root, elsewhere
):
    call = shell(client, "ls --everything")
    converse(client, elsewhere, "The kiln is cracked.", reply="Mend it.", call=call, allow=True)
    knight("connect", client)
    converse(client, elsewhere, "The wheel wobbles.", reply="Tighten it.", hooks=True)
    assert "wheel wobbles" in captured(root)
    knight("import", client)
    said = ("kiln is cracked", "Mend it.", "unrecognized option", "wheel wobbles", "Tighten it.")
    assert {captured(root).count(words) for words in said} == {1}
    assert "knight-brief" not in captured(root)
