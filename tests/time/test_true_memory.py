"""What the heartbeat proposes for long-term memory, and what it keeps to itself."""

import pytest

from knight.upkeep.heartbeat import telegram
from tests.files import put, repository
from tests.learning.history import candidates
from tests.loopback import service


def test_a_fact_remembered_on_three_days_is_proposed(knight, noted):
    noted(9, "[fact] My dentist is Dr. Weber")
    noted(5, "[fact] My dentist is Dr. Weber")
    assert knight("heartbeat").out == "HEARTBEAT_OK\n"
    knight("remember", "My dentist is Dr. Weber")
    assert "My dentist is Dr. Weber" in knight("heartbeat").out


@pytest.mark.parametrize("how", ["said", "superseded", "forgotten"])
def test_what_was_taken_back_is_not_proposed(knight, noted, said, how):
    for ago in (30, 20, 10):
        noted(ago, "[fact] I am vegetarian")
    assert "vegetarian" in knight("heartbeat").out
    if how == "said":
        said(2, "I've started eating chicken again.")
    elif how == "superseded":
        knight("remember", "I eat everything", "--supersedes", "I am vegetarian")
    else:
        knight("forget", "I am vegetarian", "--yes")
    assert knight("heartbeat").out == "HEARTBEAT_OK\n"


@pytest.mark.parametrize(
    ("name", "line", "statement", "corrected"),
    [
        ("MEMORY.md", "- Lives in Berlin", "I moved to Munich last week.", "- Lives in Munich"),
        ("USER.md", "- **Location:** Berlin", "I moved to Munich.", "- **Location:** Munich"),
        ("TOOLS.md", "- The job queue is Celery", "We dropped Celery for RQ.", "- {said} ({day})"),
    ],
)
def test_a_contradicted_line_is_corrected_on_the_users_word(
    knight, hub, root, said, day, name, line, statement, corrected
):
    put(root, {name: f"# Notes\n\n{line}\n- Has two cats\n"})
    said(3, statement)
    assert f"In {name}, replace" in knight("heartbeat").out
    (candidate,) = candidates(hub)
    assert line in (root / name).read_text()
    knight("rules", "accept", candidate["id"])
    corrected = corrected.format(said=statement, day=day(3))
    assert (root / name).read_text() == f"# Notes\n\n{corrected}\n- Has two cats\n"
    assert knight("heartbeat").out == "HEARTBEAT_OK\n"


def test_a_line_that_holds_again_needs_no_correction(knight, root, said):
    put(root, {"MEMORY.md": "- Lives in Berlin\n"})
    said(60, "I moved to Munich.")
    said(3, "I moved back to Berlin.")
    assert knight("heartbeat").out == "HEARTBEAT_OK\n"


def test_a_rejected_correction_stays_rejected(knight, hub, root, said):
    put(root, {"MEMORY.md": "- Lives in Berlin\n"})
    said(3, "I moved to Munich.")
    knight("rules", "reject", candidates(hub)[0]["id"])
    assert knight("heartbeat").out == "HEARTBEAT_OK\n"


def test_it_gives_the_tasks_that_are_due(knight, root, day):
    put(root, {"todo.md": f"- [ ] Pay rent 📅 {day(1)}\n- [ ] Renew passport 📅 {day(-90)}\n"})
    reply = knight("heartbeat").out
    assert reply.startswith("1 task due:\n- Pay rent") and "passport" not in reply


def test_nothing_of_a_sealed_repository_is_reported_or_sent(
    knight, hub, home, root, said, day, monkeypatch
):
    config = '{"notifications": {"backend": "telegram", "telegram": {"chat_id": 77}}}'
    put(root, {"knight.config.json": config, ".env": "TELEGRAM_BOT_TOKEN=12345:not-real\n"})
    put(root, {"MEMORY.md": "- The job queue is Celery\n"})
    client = repository(home / "acme", "git@example.com:acme/api.git")
    agent = hub.working_in(client)
    agent.notes.write("Plan", f"- [ ] Sign zircon 📅 {day(1)}")
    said(3, "We dropped Celery for Zircon.", scope="example.com/acme/api")
    knight("seal", client)
    with service((200, {"ok": True})) as bot:
        monkeypatch.setenv(telegram.URL_VARIABLE, bot.url)
        assert knight("heartbeat").out == "HEARTBEAT_OK\n" and not bot.requests
        knight("unseal", client)
        assert knight("heartbeat").out.lower().count("zircon") == 2 and bot.requests
