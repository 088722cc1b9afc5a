"""Guards, and rules that hold in one repository, through each real client."""

import pytest

from tests.clients.harness import CLIENTS, converse, delegate, shell, write
from tests.files import put
from tests.learning.history import say

pytestmark = pytest.mark.clients
each_client = pytest.mark.parametrize("client", CLIENTS)


@each_client
def test_a_guard_added_after_connecting_stops_a_command_and_a_write_and_nothing_else(
    client, knight, hub, elsewhere
):
    knight("connect", client)
    knight("rules", "add", "Make no marker-folders.", "--in", elsewhere, "--block", "mkdir")
    knight("rules", "add", "Leave the ledger-alone.", "--block-write", "ledger.txt")
    calls = [
        shell(client, "cd . && A=1 mkdir stopped"),
        write(client, elsewhere / "ledger.txt", "0"),
        shell(client, "echo mkdir > allowed"),
    ]
    first, second, third, _ = converse(client, elsewhere, call=calls, hooks=True, allow=True)
    assert {"stopped", "ledger.txt", "allowed"} & {p.name for p in elsewhere.iterdir()} == {
        "allowed"
    }
    assert second.count("marker-folders") > first.count("marker-folders")
    assert third.count("ledger-alone") > second.count("ledger-alone")
    assert hub.agents.hook_failures() == []


@each_client
def test_a_repositorys_rule_and_guard_are_absent_from_another(client, knight, elsewhere, tmp_path):
    other = tmp_path / "other" / elsewhere.name
    other.mkdir(parents=True)
    knight("connect", client)
    knight("rules", "add", "Make no marker-folders.", "--in", elsewhere, "--block", "mkdir")
    assert converse(client, elsewhere, hooks=True)[0].count("marker-folders") == 1
    requests = converse(client, other, call=shell(client, "mkdir made"), hooks=True, allow=True)
    assert "marker-folders" not in "".join(requests)
    assert (other / "made").is_dir()


@each_client
def test_a_guard_that_lets_a_call_pass_grants_no_permission(client, knight, home, elsewhere):
    put(home, {".config/opencode/opencode.json": '{"permission": {"bash": {"rm *": "deny"}}}'})
    put(elsewhere, {"npm/kept": ""})
    knight("connect", client)
    knight("rules", "add", "Never run npm.", "--block", "npm")
    converse(client, elsewhere, call=shell(client, "rm -rf npm"), hooks=True)
    assert (elsewhere / "npm/kept").exists()


@each_client
def test_a_known_failure_is_answered_with_its_fix(client, knight, hub, elsewhere):
    failure = ("ls --everything", "ls: unrecognized option '--everything'")
    say(hub, "List the files.", None, folder=elsewhere, calls=[failure, "ls --almost-all"])
    knight("connect", client)
    if client in ("codex", "gemini", "copilot"):  # they have no event for a failure alone
        knight("rules", "add", "Never run npm.", "--block", "npm")
    calls = [shell(client, "ls"), shell(client, failure[0])]
    _, worked, failed = converse(client, elsewhere, call=calls, hooks=True, allow=True)
    assert "knight-fix" not in worked
    assert "ls --almost-all" in failed.partition("knight-fix")[2]
    assert hub.agents.hook_failures() == []


@pytest.mark.parametrize("client", ["claude", "gemini", "opencode", "copilot"])
def test_a_guard_stops_a_subagent_too(client, knight, elsewhere):
    """These clients wait for a subagent, so the second call is the subagent's."""
    knight("connect", client)
    knight("rules", "add", "Make no marker-folders.", "--block", "mkdir")
    calls = [delegate(client, "Make a folder."), shell(client, "mkdir stopped")]
    _, before, after, *_ = converse(client, elsewhere, call=calls, hooks=True, allow=True)
    assert "Say hello." not in after and not (elsewhere / "stopped").exists()
    assert after.count("marker-folders") > before.count("marker-folders")
