import json
import stat
import sys

import pytest

from knight.cli import terminal
from knight.cli.wizard import Wizard
from knight.hub import Hub
from knight.workspace.templates import TEMPLATES
from tests.files import git, put, snapshot

FLAGS = ("--yes", "--ai-name", "Juno", "--user-name", "Sam", "--timezone", "Europe/Lisbon")
KEY = "sk-ant-" + "made-up-0123456789"


def config(root):
    return json.loads((root / "knight.config.json").read_text(encoding="utf-8-sig"))


def test_flags_make_a_whole_workspace_that_names_no_path(knight, root, home):
    run = knight("setup", *FLAGS, "--no-heartbeat")

    files = snapshot(root)
    assert set(TEMPLATES) <= set(files)
    assert files[".knight-version"] == b"1\n"
    assert b"You are Juno, Sam's" in files["SOUL.md"]
    assert [name for name in files if name.endswith(".js")] == []
    assert [name for name, data in files.items() if data and str(root).encode() in data] == []
    assert not (home / "crontab.txt").exists()
    assert "knight connect --all" in run.out


def test_the_place_is_remembered_from_any_folder(knight, home):
    knight("setup", *FLAGS, "--no-heartbeat", "--workspace", "~/notes/mine")

    assert Hub().workspace.root == home / "notes/mine"
    assert not (home / "~").exists() and not (home / ".openclaw").exists()


def test_piped_answers_follow_the_order_of_the_questions(knight, home):
    answers = ["~/ws", "Juno", "A$&B {{AI_NAME}}", "Asia/Tokyo", "pt", KEY, "12:ab", "77", "y", "3"]
    run = knight("setup", stdin="\n".join(answers) + "\n")

    root = home / "ws"
    assert "- Name: A$&B {{AI_NAME}}\n" in (root / "USER.md").read_text()
    assert config(root)["heartbeat"] == {"enabled": True, "interval_hours": 3}
    assert (home / "crontab.txt").read_text().startswith("0 */3 ")
    assert stat.S_IMODE((root / ".env").stat().st_mode) == 0o600
    holders = [name for name, data in snapshot(root).items() if data and KEY.encode() in data]
    assert holders == [".env"]
    assert Hub(root).workspace.secret("TELEGRAM_CHAT_ID") == "77"
    assert KEY not in run.out + run.err


@pytest.mark.parametrize(("stdin", "status"), [("~/ws\nJuno\n\n", 1), ("~/ws\nJuno\n", 2)])
def test_a_blank_or_absent_answer_fails_before_any_write(knight, home, stdin, status):
    knight("setup", stdin=stdin, status=status)
    assert snapshot(home) == {}


@pytest.mark.parametrize(
    "bad",
    [
        ("--timezone", "Mars/Olympus"),
        ("--heartbeat-hours", "25"),
        ("--heartbeat-hours", "2", "--no-heartbeat"),
        ("--user-name", " "),
        ("--ai-name", "two\nlines"),
        ("--api-key", "not-a-key"),
        ("--telegram-token", "12:ab"),
        ("--workspace", "~"),
        ("--workspace", "C:\\Notes"),
    ],
)
def test_a_bad_flag_is_wrong_usage_and_writes_nothing(knight, home, bad):
    knight("setup", "--yes", *bad, status=2)
    assert snapshot(home) == {}


def test_a_plan_writes_nothing(knight, home):
    assert "create SOUL.md" in knight("setup", *FLAGS, "--plan").out
    assert snapshot(home) == {}


def test_a_config_that_does_not_parse_stops_setup(knight, root, home):
    put(root, {"knight.config.json": '{"mine": 1,}'})

    assert "line 1, column" in knight("setup", *FLAGS, status=1).err
    assert snapshot(root) == {"knight.config.json": b'{"mine": 1,}'}
    assert snapshot(home) == {}


def test_existing_settings_keys_and_ignores_keep_their_other_bytes(knight, root):
    mine = '\ufeff{\r\n\t"mine": 1.10,\r\n\t"ai_name": "Old"\r\n}'
    env = "# keys\r\nexport ANTHROPIC_API_KEY=old\r\nOTHER='a b'"
    put(root, {"knight.config.json": mine, ".env": env, ".gitignore": "build"})

    knight("setup", *FLAGS, "--no-heartbeat", "--api-key", KEY)

    files = snapshot(root)
    assert files["knight.config.json"].decode().startswith(mine[:-3].replace("Old", "Juno"))
    assert files[".env"].decode() == env.replace("old", KEY)
    assert files[".gitignore"].startswith(b"build\n.DS_Store\n")


def test_a_second_run_keeps_earlier_answers_and_updates_the_new_one(knight, root, home):
    knight("setup", *FLAGS, "--heartbeat-hours", "7")
    put(root, {"SOUL.md": "mine"})
    before = snapshot(root)

    knight("setup", "--yes", "--heartbeat-hours", "2")

    assert config(root)["user_name"] == "Sam" and config(root)["heartbeat"]["interval_hours"] == 2
    assert [line[:6] for line in (home / "crontab.txt").read_text().splitlines()] == ["0 */2 "]
    assert (root / "SOUL.md").read_text() == "mine"
    assert "AGENTS.knight.md" not in snapshot(root) and set(before) <= set(snapshot(root))


def test_an_unchanged_second_run_changes_nothing(knight, root, home):
    knight("setup", *FLAGS, "--no-heartbeat")
    before = snapshot(root)

    knight("setup", "--yes")

    assert snapshot(root) == before and not (home / "crontab.txt").exists()


def test_a_machine_without_cron_still_gets_a_workspace(knight, root, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))

    assert "crontab" in knight("setup", *FLAGS).out
    assert config(root)["heartbeat"]["enabled"] is False


def test_existing_memory_is_backed_up_and_adopted(knight, root):
    mine = {"MEMORY.md": b"\xff my memory", "AGENTS.md": b"my rules\r\n"}
    put(root, mine)

    done = knight("setup", *FLAGS, "--no-heartbeat", "--json").json

    files = snapshot(root)
    assert done["adopted"] and mine.items() <= files.items()
    assert files[f".knight-backups/{done['backup']}/MEMORY.md"] == mine["MEMORY.md"]
    assert {"AGENTS.knight.md", ".knight/adoption-report.md"} <= set(files)


def test_init_asks_its_own_questions_and_leaves_the_schedule_alone(knight, home):
    knight("init", stdin=f"Juno\nA$&B\nUTC\n~/ws\n{KEY}\nsome-model\ny\n")

    root = home / "ws"
    assert config(root)["model"] == {"name": "some-model"}
    assert "A$&B" in (root / "USER.md").read_text()
    assert (root / "scripts/write-reflection.py").exists()
    assert not (home / "crontab.txt").exists()


def test_declining_init_writes_nothing(knight, home):
    knight("init", stdin="Juno\nSam\nUTC\n~/ws\n\n\nn\n", status=1)
    assert snapshot(home) == {}


def test_two_machines_merge_a_days_appends_and_commit_no_key(knight, root):
    def commit(text):
        put(root, {"memory/2026-03-04.md": text, "memory/conversations/a.md": text})
        git(root, "add", "-A")
        git(root, "commit", "-m", "notes")

    knight("setup", *FLAGS, "--no-heartbeat", "--api-key", KEY)
    git(root, "init", "-b", "here")
    commit("- shared\n")
    git(root, "branch", "there")
    commit("- shared\n- from here\n")
    git(root, "switch", "there")
    commit("- shared\n- from there\n")
    git(root, "merge", "here")

    assert (root / "memory/2026-03-04.md").read_text() == "- shared\n- from there\n- from here\n"
    assert ".env" not in git(root, "ls-files").split()


def test_setup_syncs_and_one_undo_takes_all_of_it_back(knight, root):
    put(root, {"MEMORY.md": "- likes tea\n", "memory/ai-patterns.md": "1. A rule\n"})
    before = snapshot(root)
    knight("setup", *FLAGS, "--no-heartbeat")

    assert "likes tea" in (root / ".knight/core/memory.md").read_text()
    assert "Juno" in (root / ".knight/core/identity.md").read_text()
    knight("status", "--check")
    knight("undo")
    assert {k: v for k, v in snapshot(root).items() if "backups" not in k} == before


@pytest.mark.parametrize(
    ("words", "stdin", "connected"),
    [
        (("--yes",), "", []),
        (("--yes", "--connect"), "", ["claude"]),
        ((), "\n\nSam\n\n\n\n\n", []),
        ((), "\n\nSam\n\n\n\n\ny\n", ["claude"]),
    ],
)
def test_agents_are_connected_only_on_the_users_word(knight, hub, home, words, stdin, connected):
    (home / ".claude").mkdir()
    knight("setup", "--no-heartbeat", *words, stdin=stdin)
    assert hub.agents.connected() == connected


def test_an_unusable_stored_answer_is_replaced_openly(knight, root):
    put(root, {"knight.config.json": '{"timezone": "Mars/Olympus", "user_name": "Sam"}'})

    assert "stored timezone could not be used" in knight("setup", "--yes", "--no-heartbeat").out
    assert config(root)["user_name"] == "Sam" and Hub(root).workspace.now()


def test_setup_seals_folders_and_imports_when_asked(knight, root, home, monkeypatch):
    turn = {"type": "user", "sessionId": "s", "uuid": "u", "cwd": str(home / "clients")}
    turn |= {
        "timestamp": "2026-05-08T10:00:00Z",
        "message": {"role": "user", "content": "A walrus"},
    }
    put(home, {".claude/projects/a/s.jsonl": json.dumps(turn) + "\n", "clients/a.txt": ""})
    said = ["~/cleints", "~/clients", ""]
    monkeypatch.setattr(
        terminal,
        "ask",
        lambda text, default="", **_: (
            said.pop(0) if text[:3] in ("A c", "Ano") else default or "Sam" * ("Your" in text)
        ),
    )
    monkeypatch.setattr(terminal, "agree", lambda text, **_: text.startswith("Import"))
    monkeypatch.setattr(Wizard, "live", property(lambda _: True, lambda *_: None), raising=False)
    run = knight("setup")
    assert "cleints is not a folder" in run.err and "Sealed ~/clients" in run.out
    assert [r["sealed"] for r in knight("repositories", "--json").json] == [True]
    assert knight("search", "walrus", "--json").json["results"]


def test_setup_after_a_move_brings_the_agents_and_the_heartbeat_along(knight, root, home):
    (home / ".claude").mkdir()
    knight("setup", "--yes", "--user-name", "Sam", "--connect")
    new = root.rename(root.with_name("moved"))
    knight("setup", "--yes", "--workspace", new)
    assert "Sam" in (home / ".claude/rules/knight.md").read_text()
    for name in (".claude/settings.json", ".claude.json", "crontab.txt"):
        assert str(new) in (text := (home / name).read_text()) and str(root) not in text
    knight("remember", "The old name still leads here", "--workspace", root)
    assert not root.exists()
