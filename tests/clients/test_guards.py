"""Guards, and rules that hold in one repository, through each real client."""

import pytest

from tests.clients.harness import CLIENTS, converse, shell, write

pytestmark = pytest.mark.clients
each_client = pytest.mark.parametrize("client", CLIENTS)


@each_client
def test_a_guard_stops_a_command_and_a_write_and_nothing_else(client, knight, hub, elsewhere):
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


def test_a_guard_that_lets_a_call_pass_grants_no_permission(knight, elsewhere):
    knight("connect", "claude")
    knight("rules", "add", "Never run npm.", "--block", "npm")
    converse("claude", elsewhere, call=shell("claude", "echo npm > made"))
    assert not (elsewhere / "made").exists()
