"""Handoff and scope, judged by what real clients send to their models."""

import pytest

from tests.clients.harness import CLIENTS, converse, knights_tool, shell, write
from tests.files import captured, repository

pytestmark = pytest.mark.clients

TASK = "Move the invoice export from CSV to Parquet."
QUESTION = "What is the staging database called?"


@pytest.fixture
def ours(home):
    return repository(home / "code/api", "git@example.com:us/api.git")


@pytest.fixture
def theirs(home):
    return repository(home / "clients/acme/api", "https://example.com/acme/api.git")


def tool(client, name, **arguments):
    return knights_tool(client, name, arguments)


def approval(client):
    """The words by which the user lets a client's model write through Knight."""
    return ["--allowedTools", "mcp__knight"] if client == "claude" else []


@pytest.mark.parametrize(("first", "second"), [("claude", "codex"), ("codex", "claude")])
def test_work_is_handed_from_one_agent_to_the_next(first, second, knight, hub, ours, theirs):
    knight("connect", first, second)
    reply = "The writer is converted. Still to do: the nightly reader expects commas."
    edit = write(first, ours / "billing_export.py", "pass")
    converse(first, ours, TASK, reply=reply, call=edit, hooks=True, allow=True)
    (ours / "billing_export.py").unlink()  # or the client's own `git status` would name it
    [request] = converse(second, ours, hooks=True)
    for wanted in (TASK, "nightly reader", "Changed: billing_export.py", "on main"):
        assert request.count(wanted) == 1
    assert "Parquet" not in converse(second, theirs, "Where did we leave off?", hooks=True)[0]
    assert hub.agents.hook_failures() == []


def test_a_turn_that_was_killed_is_handed_over(knight, hub, root, ours):
    knight("connect", "claude", "codex")
    # The shell's parent is the client that this test started.
    calls = [
        write("claude", ours / "billing_export.py", "pass"),
        shell("claude", "sleep 1; kill -9 $PPID"),
    ]
    with pytest.raises(AssertionError):  # The harness expects a clean exit.
        converse("claude", ours, TASK, call=calls, allow=True)
    assert captured(root) == ""
    [request] = converse("codex", ours, hooks=True)
    for wanted in (TASK, "Changed: billing_export.py", "claude had not finished"):
        assert wanted in request


@pytest.mark.parametrize("client", CLIENTS)
def test_two_repositories_with_one_name_are_kept_apart(client, knight, hub, ours, theirs):
    knight("connect", client)
    converse(client, theirs, "The staging database is called quokka-seven.", hooks=True)
    converse(client, ours, "The staging database is called wombat-nine.", hooks=True)
    search = tool(client, "search_notes", query="staging database")
    before, after = converse(client, ours, QUESTION, call=search, hooks=True)
    assert after.count("wombat-nine") > before.count("wombat-nine") > 0
    assert "quokka" not in after
    assert hub.agents.hook_failures() == []


@pytest.mark.parametrize("client", CLIENTS)
def test_the_server_learns_the_repository_from_a_subfolder(client, knight, hub, ours):
    knight("connect", client)
    (ours / "src").mkdir()
    call = tool(client, "remember", text="The kiln runs at 1222 degrees")
    converse(client, ours / "src", call=call, words=approval(client))
    [hit] = [it for it in hub.search.search("kiln")["results"] if it["type"] != "conversation"]
    assert hit["repository"] == "example.com/us/api"


@pytest.mark.parametrize("client", CLIENTS)
def test_nothing_of_a_sealed_repository_reaches_another(client, knight, root, ours, theirs):
    knight("connect", client)
    stored = [
        tool(client, "remember", text="The merger is code-named zircon"),
        tool(client, "write_note", title="Zircon plan", content="- [ ] Sign the zircon merger"),
    ]
    converse(
        client,
        theirs,
        "We decided to close the merger with Zircon.",
        call=stored,
        hooks=True,
        words=approval(client),
    )
    assert "Zircon" in captured(root)
    calls = [
        tool(client, "search_notes", query="merger", everywhere=True),
        tool(client, "recent_activity"),
        tool(client, "list_directory", depth=4),
    ]
    assert "zircon" in converse(client, ours, call=calls[0])[-1].lower()
    knight("seal", theirs)
    question = "What did we decide about the merger?"
    requests = converse(client, ours, question, call=calls, hooks=True, words=approval(client))
    assert len(requests) == len(calls) + 1
    assert not any(word in "".join(requests).lower() for word in ("zircon", "acme/api"))
    assert "Zircon" in converse(client, theirs, question, hooks=True)[0]
