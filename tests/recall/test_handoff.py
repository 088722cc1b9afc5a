import json

import pytest

from tests.files import captured, git, put

TASK = "Move the invoice export from CSV to Parquet"
REPLY = "The writer is converted.\n\nStill to do: the nightly reader expects commas."
FILES = ("billing/export.py", "billing/schema.py")
TODO = {"Convert the writer": "completed", "Backfill last year's invoices": "pending"}


@pytest.fixture
def halfway(talk, shop):
    return talk(shop).say(TASK, REPLY, *FILES, TODO)


@pytest.mark.parametrize(("days", "age"), [(0, "today"), (35, "35 days ago")])
def test_another_agent_learns_the_task_what_is_left_and_the_files(
    talk, wait, shop, blog, halfway, days, age
):
    wait(days=days)
    talk(blog).say("Add an RSS feed to the blog", "The feed is at /rss.xml.", "feed.ts")
    brief = talk(shop, "codex").start()
    for wanted in (TASK, "nightly reader", "Backfill", *FILES, "fix/lexer", age):
        assert wanted in brief
    assert "Convert the writer" not in brief
    assert "RSS" not in brief


@pytest.mark.parametrize("days", [0, 35])
def test_a_turn_that_was_cut_off_is_handed_over_and_not_stored(talk, wait, root, shop, blog, days):
    talk(shop).ask(TASK, *FILES, TODO, ("pytest", "KeyError: 'amount'"))
    wait(days=days)
    brief = talk(shop, "codex").start()
    for wanted in (TASK, "Backfill", *FILES, "KeyError", "claude had not finished"):
        assert wanted in brief
    assert talk(blog).start() == captured(root) == ""


def test_what_was_forgotten_is_not_handed_over_from_a_cut_off_turn(talk, knight, shop):
    talk(shop).say("Rename the cart module", "Renamed.").ask(TASK, *FILES)
    knight("forget", "--in", shop, "--yes")
    assert talk(shop).start() == ""


def test_prompts_that_nothing_came_of_do_not_push_out_the_work(talk, wait, shop, halfway):
    for prompt in ("What time zone are the reports in?", "Explain the ledger design"):
        wait(minutes=5)
        talk(shop).ask(prompt)
        talk(shop).say("commit and push", "Pushed.")
    brief = talk(shop).start()
    assert TASK in brief
    assert "ledger" not in brief


def test_questions_since_then_do_not_push_out_the_work(talk, wait, shop, halfway):
    for topic in ("ledger design", "tax rounding", "refund flow"):
        wait(minutes=5)
        talk(shop).say(f"Explain the {topic}", f"The {topic} is described in the wiki.")
    brief = talk(shop).start()
    assert TASK in brief
    assert "refund flow" in brief


@pytest.mark.parametrize(
    "prompt",
    [
        "Where did we leave off?",
        "what were we working on",
        "Pick up where we left off.",
        "continue",
        "What's next?",
        "Wo waren wir stehen geblieben?",
    ],
)
def test_asking_where_work_stood(talk, shop, blog, halfway, prompt):
    talk(blog).say("We left off at the RSS feed", "Yes, that is where we left off.", "feed.ts")
    given = talk(shop).ask(prompt)
    assert TASK in given
    assert "RSS" not in given


def test_continue_in_mid_conversation_is_about_that_conversation(talk, shop, halfway):
    assert talk(shop).say("Rename the cart module", "Renamed.").ask("continue") == ""


def test_compaction_gets_the_conversations_own_work_with_the_running_turn(halfway):
    halfway.ask("Now convert the nightly reader", "billing/reader.py")
    brief = halfway.start("compact")
    for wanted in ("This conversation", TASK, "convert the nightly reader", "reader.py", *FILES):
        assert wanted in brief


def test_a_resumed_conversation_is_told_only_what_happened_since(talk, wait, shop, halfway):
    later = talk(shop)
    assert TASK in later.start()
    later.say("Rename the cart module", "It is now called basket.", "basket.py")
    assert later.start("resume") == ""
    wait(days=30)
    talk(shop).say("Drop the legacy coupon table", "The migration drops it.", "drop.sql")
    brief = later.start("resume")
    assert "coupon" in brief
    assert TASK not in brief
    assert later.start("resume") == ""


def test_the_last_work_on_the_checked_out_branch_is_told(talk, wait, shop, halfway):
    for name in ("cart", "coupon", "search"):
        wait(hours=1)
        other = talk(shop)
        other.session.branch = name
        other.say(f"Rewrite the {name} page", "It has the new layout.", f"{name}.html")
    assert TASK not in talk(shop).start()
    git(shop, "checkout", "-b", "fix/lexer")
    assert TASK in talk(shop).start()


def test_a_cut_off_turn_is_not_told_once_capture_is_off(talk, root, shop):
    talk(shop).ask(TASK, *FILES)
    put(root, {"knight.config.json": json.dumps({"capture": {"enabled": False}})})
    assert talk(shop).start() == ""
