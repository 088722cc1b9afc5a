import os
import socket
import time

import pytest

from knight.hub import Hub
from knight.upkeep.heartbeat import logs, telegram
from knight.workspace.lock import locked
from tests.files import put, snapshot
from tests.learning.history import WRONG_COLUMN, WRONG_PERSON, candidates, reflect
from tests.loopback import service

TOKEN = "12345:not-a-real-token"


def age(root, name, days):
    os.utime(root / name, (time.time() - days * 86400,) * 2)


def refusal(status, description, **parameters):
    return status, {"ok": False, "description": description, "parameters": parameters}


@pytest.fixture
def bot(root, monkeypatch):
    config = '{"notifications": {"backend": "telegram", "telegram": {"chat_id": 77}}}'
    put(root, {"knight.config.json": config, ".env": f"TELEGRAM_BOT_TOKEN={TOKEN}\n"})
    with service((200, {"ok": True})) as bot:
        monkeypatch.setenv(telegram.URL_VARIABLE, bot.url)
        yield bot


def test_with_nothing_to_report_it_says_only_that(knight, root):
    run = knight("heartbeat")
    assert (run.out, run.err, snapshot(root)) == ("HEARTBEAT_OK\n", "", {})


def test_candidates_are_an_alert_until_they_are_decided(knight, hub):
    reflect(hub, *[("Replied HEARTBEAT_OK to a real alert", ""), WRONG_PERSON] * 2)
    for _ in range(2):
        alert = knight("heartbeat").out
        assert alert.startswith("2 candidates") and WRONG_PERSON[1] in alert
        assert "HEARTBEAT_OK" not in alert
    for candidate in candidates(hub):
        hub.learning.reject(candidate["id"])
    assert knight("heartbeat").out == "HEARTBEAT_OK\n"


def test_one_failing_task_does_not_stop_the_others(knight, hub, root):
    put(root, {"memory/logs/old.md": "line\n" * 600, "memory/logs/archive": "in the way"})
    age(root, "memory/logs/old.md", 40)
    reflect(hub, WRONG_PERSON, WRONG_PERSON)
    report = knight("heartbeat", "--json", status=1).json
    assert [name for name, succeeded in report["tasks"].items() if not succeeded] == [
        "log_compress"
    ]
    assert "1 candidate" in report["text"] and "archive" in report["text"]


def test_the_config_chooses_the_tasks(knight, hub, root):
    put(root, {"knight.config.json": '{"heartbeat": {"tasks": ["memory_scan"]}}'})
    reflect(hub, WRONG_PERSON, WRONG_PERSON)
    assert knight("heartbeat").out == "HEARTBEAT_OK\n"


def test_two_runs_do_not_overlap(root):
    hub = Hub(root, timeout=0.05)
    with locked(hub.workspace.state.lock("heartbeat"), 1):
        report = hub.heartbeat.run()
    assert report.tasks == {} and "still running" in report.text()


def test_old_logs_are_archived_beside_their_namesakes_and_stay_searchable(knight, hub, root):
    files = {"old.md": "quince jelly\n\n" + "x\n" * 600, "new.md": "x\n", "archive/old.md": "mine"}
    put(root / "memory/logs", files)
    age(root, "memory/logs/old.md", 31)
    before = snapshot(root)
    knight("heartbeat", "--plan")
    knight("compress", "--dry-run", "--execute", status=2)
    knight("compress", "--threshold", 1000)
    assert snapshot(root) == before
    assert knight("heartbeat").out == "HEARTBEAT_OK\n"
    assert sorted(os.listdir(root / "memory/logs")) == ["archive", "new.md"]
    assert (root / "memory/logs/archive/old.md").read_text() == "mine"
    [hit] = hub.search.search("quince")["results"]
    assert hit["file_path"] == f"memory/logs/archive/old_{hub.workspace.now():%Y%m%d}.md"


@pytest.mark.parametrize(
    ("text", "days"),
    [("x\n" * 6000, 40), ("x\n" * 6000, 0), ("x" * 11_000_000, 3)],
    ids=["old", "new", "wide"],
)
def test_following_the_advice_on_large_logs_clears_it(knight, hub, root, text, days):
    put(root, {"memory/logs/big.log": text})
    age(root, "memory/logs/big.log", days)
    knight(*logs.advice(logs.active_logs(hub.workspace)).split()[1:])
    assert logs.advice(logs.active_logs(hub.workspace)) is None


def test_telegram_gets_each_piece_of_news_once(knight, hub, bot):
    knight("heartbeat")
    reflect(hub, WRONG_PERSON, WRONG_PERSON)
    knight("rules", "analyze", "--dry-run")
    assert bot.requests == []
    knight("rules", "analyze")
    reflect(hub, WRONG_PERSON, WRONG_COLUMN, WRONG_COLUMN)
    knight("heartbeat")
    knight("heartbeat")
    first, second = bot.requests
    assert (first.path, first.body["chat_id"]) == (f"/bot{TOKEN}/sendMessage", "77")
    assert "recipient" in first.body["text"] and "parse_mode" not in first.body
    assert "column" in second.body["text"] and "recipient" not in second.body["text"]


def test_a_problem_is_news_again_only_after_it_was_cleared(knight, root, bot):
    for text in ("[1]\n", "[1]\n", "", "[1]\n"):
        put(root, {"memory/reflections/a.jsonl": text})
        knight("heartbeat")
    assert len(bot.requests) == 2


def test_long_news_is_split_within_the_limit(hub, bot):
    telegram.announce(hub.workspace, {"a": "😀" * 5000, "b": "é" * 3000, "c": "z" * 3000})
    texts = [request.body["text"] for request in bot.requests]
    assert max(len(text.encode("utf-16-le")) for text in texts) <= 2 * 4096
    assert "".join(texts).replace("\n", "") == "😀" * 5000 + "é" * 3000 + "z" * 3000


def test_telegram_is_given_the_time_and_the_chat_that_it_asks_for(hub, bot, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    bot.script += [
        refusal(429, "Wait", retry_after=7),
        refusal(400, "Moved", migrate_to_chat_id=-5),
    ]
    telegram.announce(hub.workspace, {"a": "News"})
    assert waits == [7]
    assert [request.body["chat_id"] for request in bot.requests] == ["77", "77", "-5"]


def test_news_that_failed_goes_out_later_and_errors_hide_the_token(knight, hub, bot, monkeypatch):
    reflect(hub, WRONG_PERSON, WRONG_PERSON)
    bot.script += [
        refusal(401, f"No bot{TOKEN}"),
        refusal(429, "Wait", retry_after=9999),
        (502, []),
    ]
    runs = [knight("heartbeat", status=1) for _ in range(3)]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for url in (f"http://127.0.0.1:{deaf.getsockname()[1]}", "no-scheme"):
            monkeypatch.setenv(telegram.URL_VARIABLE, url)
            runs.append(knight("heartbeat", status=1))
    assert all("Telegram" in run.out and "not-a-real" not in run.out + run.err for run in runs)
    monkeypatch.setenv(telegram.URL_VARIABLE, bot.url)
    knight("heartbeat")
    assert len(bot.requests) == 4
