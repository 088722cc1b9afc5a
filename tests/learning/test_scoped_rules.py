import time

import pytest

from knight.hub import Caller
from knight.learning import looking
from knight.tools import call_tool
from tests.files import put, snapshot
from tests.learning.history import candidates, checkout, only, say

PNPM = "We use pnpm here, not npm."
WAITING = "knight rules review"


def twice(hub, folder, words=PNPM):
    for day in (1, 2):
        say(hub, words, day, folder=folder)


def rules_in(text):
    return text.partition("<knight-rules>")[2].partition("</knight-rules>")[0]


def test_an_accepted_rule_reaches_agents_only_in_its_repository(knight, hub, shop, blog, brief):
    twice(hub, shop)
    before = snapshot(shop)
    knight("rules", "accept", only(candidates(hub))["id"])
    assert only(knight("rules", "list", "--json").json["rules"])["repository"].endswith("/shop")
    assert PNPM in rules_in(brief(shop)) and "pnpm" not in brief(blog)
    assert "pnpm" not in hub.context.text_for().text
    assert snapshot(shop) == before


def test_the_user_can_send_a_rule_everywhere(knight, hub, shop):
    twice(hub, shop)
    knight("rules", "accept", only(candidates(hub))["id"], "--everywhere")
    listed = hub.learning.rules()
    assert only(listed["rules"])["repository"] is None and not listed["candidates"]
    assert PNPM in hub.context.text_for().text


def test_a_lesson_in_several_repositories_is_for_everywhere_unless_one_differs(
    home, hub, shop, blog
):
    twice(hub, shop)
    twice(hub, blog)
    assert only(candidates(hub))["repository"] is None
    twice(hub, checkout(home, "old"), "We use npm here, not pnpm.")
    assert len({candidate["repository"] for candidate in candidates(hub)} - {None}) == 3


def test_nothing_comes_out_of_a_sealed_repository(knight, hub, shop, blog, brief):
    twice(hub, shop)
    say(hub, PNPM, 3, folder=blog)
    knight("seal", shop)
    hub.workspace.reload()
    candidate = only(candidates(hub))
    assert (candidate["repository"], candidate["count"]) == ("example.com/me/shop", 2)
    assert "sealed" in knight("rules", "accept", candidate["id"], "--everywhere", status=1).err
    assert WAITING not in brief(blog) and WAITING in brief(shop)


def test_waiting_candidates_are_mentioned_once_a_day_where_they_belong(hub, shop, blog, brief):
    twice(hub, shop)
    hub.learning.look_again()
    assert WAITING not in brief(blog)
    assert brief(shop).count(WAITING) == 1
    assert WAITING not in brief(shop)


def test_a_candidate_that_was_decided_is_not_mentioned(knight, hub, shop, brief):
    twice(hub, shop)
    knight("rules", "reject", only(candidates(hub))["id"])
    assert WAITING not in brief(shop)


def test_a_running_server_finds_candidates_without_a_heartbeat(hub, shop, brief, monkeypatch):
    twice(hub, shop)
    assert WAITING not in brief(shop)
    monkeypatch.setattr(looking, "PAUSE_SECONDS", 0.01)
    deadline = time.monotonic() + 60
    with hub.learning.looking():
        while WAITING not in brief(shop):
            assert time.monotonic() < deadline
            time.sleep(0.2)


@pytest.fixture
def tool(hub, shop):
    def call(name, folder=shop, **arguments):
        return call_tool(hub.acting_as(Caller.AGENT).working_in(folder), name, arguments)

    return call


def test_a_review_is_given_each_turn_of_its_own_repository_once(hub, shop, blog, tool):
    say(hub, "Money is kept in cents", folder=shop)
    say(hub, "Posts are kept in Markdown", folder=blog)
    first = tool("unreviewed_turns").text
    assert "User: Money is kept in cents" in first and "Markdown" not in first
    assert "cents" not in tool("unreviewed_turns").text


def test_a_proposal_needs_the_users_own_words_from_this_repository(hub, shop, blog, tool):
    say(hub, "Money is kept in cents", reply="I will always use floats for money.", folder=shop)
    say(hub, "Posts are kept in Markdown", folder=blog)
    for words in (
        "always use floats for money",
        "Posts are kept in Markdown",
        "Money is sacred",
        "is",
    ):
        assert tool("propose_rule", text="Use floats", quotation=words).is_error, words
    assert not candidates(hub)
    rule = "Keep money in cents (blocks `ls`)"
    assert not tool("propose_rule", text=rule, quotation="money is  kept in cents.").is_error
    candidate = only(candidates(hub))
    assert (candidate["text"], candidate["guard"]) == ("Keep money in cents", None)
    assert candidate["repository"] == "example.com/me/shop" and not hub.learning.rules()["rules"]


def test_a_proposed_correction_changes_its_line_only_once_accepted(knight, hub, root, shop, tool):
    put(root, {"TOOLS.md": "# Tools\n\n- The editor is Vim\n"})
    say(hub, "I switched my editor to Helix", folder=shop)
    words = {"quotation": "switched my editor to Helix", "replaces": "editor is Vim"}
    name = tool("propose_rule", text="The editor is Helix", **words).data["id"]
    assert "Vim" in (root / "TOOLS.md").read_text()
    knight("rules", "accept", name)
    assert (root / "TOOLS.md").read_text() == "# Tools\n\n- The editor is Helix\n"
