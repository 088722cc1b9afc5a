import json
import os
import shlex
import shutil
import subprocess
import time

import pytest

from knight.agents import hook_failures
from tests.files import put, snapshot

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
SENTENCE = "- Always confirm the delivery address before placing any order.\n"


@pytest.fixture(autouse=True)
def fresh(knight, root):
    knight("setup", "--yes", "--user-name", "Sam", "--no-heartbeat")


@pytest.fixture
def findings(knight):
    return lambda: knight("doctor", "--json", status=None).json["findings"]


def places(found):
    return [(finding["check"], finding["file"], finding["line"]) for finding in found]


def host(home, root, **more):
    config = {"agents": {"defaults": {"workspace": str(root), **more.pop("defaults", {})}}, **more}
    put(home, {".openclaw/openclaw.json": json.dumps(config)})


def test_a_fresh_setup_is_clean_and_doctor_writes_nothing(knight, root, home, monkeypatch):
    monkeypatch.delenv("KNIGHT_MODEL")
    before = snapshot(root), snapshot(home)

    report = knight("doctor", "--json").json

    assert report["clean"] and any("not been downloaded" in fact for fact in report["facts"])
    assert (snapshot(root), snapshot(home)) == before


@pytest.mark.parametrize(
    ("name", "text", "check", "line"),
    [
        ("SOUL.md", "# Soul\n" + "- Calm.\n" * 200, "size", 201),
        ("USER.md", "# User\n" + "word " * 900, "size", 2),
        ("SOUL.md", "# Soul\n\n- [ ] Buy milk\n", "wrong-file", 3),
        ("SOUL.md", "# Soul\r\n\r\nRun `npm install` first.\r\n", "wrong-file", 3),
        ("AGENTS.md", "# Agents\n\n- 2026-03-04: we fixed the boiler\n", "wrong-file", 3),
        ("IDENTITY.md", "- Name: Juno\n- Never use emoji.\n", "wrong-file", 2),
        ("USER.md", "- Server: ssh sam@box.example\n", "wrong-file", 1),
        ("MEMORY.md", "- 09:00 woke\n- 09:30 ate\n- 10:00 left\n", "wrong-file", 1),
        ("NOTES.md", "notes\n", "rogue-files", None),
        ("SOUL copy.md", "soul\n", "rogue-files", None),
        ("memory/2026-3-4.md", "a day\n", "daily-names", None),
        ("memory/2026-13-45.md", "a day\n", "daily-names", None),
        ("memory/04-03-2026.md", "a day\n", "daily-names", None),
        ("memory/2020-03-04.md", "a day\n", "unreviewed", None),
        ("BOOTSTRAP.md", "Hello\n", "bootstrap", None),
        ("HEARTBEAT.md", "# Heartbeat\n\n<!-- none -->\n- [ ]\n", "empty-heartbeat", None),
        ("skills/a/SKILL.md", "---\nname: a\n---\n", "skills", 1),
        ("skills/a/SKILL.md", "---\nname: a\ndescription: b\n---\n" + "x\n" * 500, "skills", 501),
        ("memory/a.md", "# A\n\nSee [[Nowhere]].\n", "links", 3),
        ("memory/a.md", b"fine\ncaf\xe9\n", "encoding", 2),
        ("MEMORY.md", b"fine\ncaf\xe9\n", "encoding", 2),
        ("memory/a.md", "---\ntitle: a: b\n---\n", "notes", None),
        ("memory/reflections/2026-03-04.jsonl", '{"context": "a"}\n[1]\n', "reflections", 2),
        (".knight/core/user.md", "edited\n", "context", None),
        (".knight/manifest.json", "null", "context", None),
        (".knight/manifest.json", '{"schemaVersion": 7}', "context", None),
        (".gitignore", ".env\n".encode("utf-16"), "gitignore", None),
        (".knight-version", "9\n", "version", 1),
        ("knight.config.json", '{\n"a": 1,\nb}', "config", 3),
        ("knight.config.json", '{"heartbeat": {"enabled": "yes"}}', "config", None),
        ("knight.config.json", '{"timezone": "Mars/Olympus"}', "config", None),
    ],
)
def test_each_fault_is_one_finding_at_its_place(findings, root, name, text, check, line):
    put(root, {name: text})

    found = findings()

    assert places(found) == [(check, name, line)]
    assert found[0]["step"]


def test_harmless_look_alikes_pass(findings, root):
    today = time.strftime("%Y-%m-%d")
    put(
        root,
        {
            "AGENTS.md": "# Agents\n\n## Tools\n\n- Home server: 192.168.1.5\n",
            "USER.md": "<!-- observed: 2026-03-04 -->\n- Never call before nine.\n",
            "MEMORY.md": f"- 2026-03-04: chose tea\n- <private>my {SECRET}</private>\n",
            f"memory/{today}.md": "- See `[[code]]`, [[USER]] and [a site's page](/help/start).\n",
            f"memory/{today}-call.md": "A call.\n",
            "memory/plan-2027.md": "A plan.\n",
            "skills/group/a/SKILL.md": "---\nname: a\ndescription: b\n---\n",
        },
    )
    assert findings() == []


def test_repeated_text_names_both_places(findings, root):
    put(root, {"SOUL.md": SENTENCE, "MEMORY.md": "# Memory\n" + SENTENCE.replace("- A", "* a")})
    (found,) = findings()
    assert (found["file"], found["line"]) == ("MEMORY.md", 2) and "SOUL.md:1" in found["message"]


@pytest.mark.parametrize("name", ["MEMORY.md", "memory/a.md", "scripts/a.sh", "secrets.md"])
def test_a_secret_is_located_and_never_printed(knight, findings, root, name):
    put(root, {name: f"first\ntoken: {SECRET}\n", "memory/b.md": f"[[{SECRET}]]"})

    assert ("secrets", name, 2) in places(findings())
    assert SECRET[4:] not in knight("doctor").out + json.dumps(findings())


def remove(name):
    return lambda root: (shutil.rmtree if (root / name).is_dir() else os.unlink)(root / name)


@pytest.mark.parametrize(
    "fault",
    [
        remove("MEMORY.md"),
        remove("memory/logs"),
        remove(".gitignore"),
        remove(".knight-version"),
        lambda root: put(root, {".knight/manifest.json": '{"sch'}),
        lambda root: put(root, {"memory/logs/a.log": "line\n" * 6000}),
        lambda root: put(root, {"README.md": "hello"}),
        lambda root: put(root, {f"memory/{time.strftime('%Y_%m_%d')}.md": "hello"}),
        lambda root: put(root, {"scripts/heartbeat.py": "[knight] knight.config.json"}),
        lambda root: put(root, {"knight.config.json": '{"heartbeat": {"enabled": true}}'}),
    ],
)
def test_the_command_in_a_step_clears_its_finding(knight, findings, root, fault):
    fault(root)
    (found,) = findings()

    knight(*shlex.split(found["step"].partition("knight ")[2]))

    assert findings() == []


def test_fix_is_one_plan_that_can_be_previewed_and_undone(knight, findings, root):
    put(root, {"MEMORY.md": "- mine\n"})
    knight("adopt")
    (root / "MEMORY.md").unlink()
    (root / "REDLINES.md").unlink()
    put(root, {".gitignore": "*.key\n", ".env": "A=b\n", ".knight/manifest.json": "["})
    (root / ".env").chmod(0o644)
    broken = snapshot(root)

    knight("doctor", status=1)
    assert "create MEMORY.md" in knight("doctor", "--fix", "--plan").out
    assert snapshot(root) == broken
    knight("doctor", "--fix")
    assert findings() == [] and (root / "MEMORY.md").read_text() == "- mine\n"
    knight("undo")
    assert snapshot(root) == broken


def test_whatever_stands_in_a_files_place_is_a_finding(findings, root):
    (root / "memory/logs/gone.log").symlink_to("nowhere")
    (root / "memory/loop.md").symlink_to("loop.md")
    for name in ("SOUL.md", "USER.md", "TOOLS.md", "knight.config.json"):
        (root / name).unlink()
    (root / "SOUL.md").symlink_to("nowhere")
    (root / "USER.md").mkdir()
    (root / "knight.config.json").mkdir()
    os.mkfifo(root / "TOOLS.md")

    assert {finding["file"] for finding in findings()} == {
        *("memory/logs/gone.log", "memory/loop.md"),
        *("SOUL.md", "USER.md", "TOOLS.md", "knight.config.json"),
    }


def test_a_missing_workspace_is_an_error(knight, home):
    report = knight("doctor", "--json", "--workspace", home / "none", status=1).json
    assert report["findings"][0]["check"] == "workspace" and not (home / "none").exists()


def test_old_memory_is_stale_until_it_is_saved(findings, root):
    put(root, {"MEMORY.md": "- a fact\n", "memory/2020-03-04.md": "later\n"})
    os.utime(root / "MEMORY.md", (10**9, 10**9))
    assert [finding["check"] for finding in findings()] == ["unreviewed", "stale-memory"]

    (root / "MEMORY.md").touch()
    assert findings() == []


def test_the_hosts_own_caps_and_retired_files_count(findings, root, home):
    host(home, root, defaults={"bootstrapMaxChars": 900})
    (root / "HEARTBEAT.md").unlink()
    assert findings() == []

    put(root, {"TOOLS.md": "- The camera is called porch.\n", "MEMORY.md": "word " * 200})
    assert places(findings()) == [("size", "MEMORY.md", 1), ("retired-files", "TOOLS.md", None)]


def test_an_older_host_still_reads_tools(findings, root, home):
    host(home, root, meta={"lastTouchedVersion": "2026.2.1"})
    put(root, {"TOOLS.md": "- The camera is called porch.\n"})
    assert findings() == []


def test_a_stray_workspace_competes_and_another_agents_does_not(findings, root, home):
    agents = {"entries": {"main": {"workspace": str(root)}, "work": {}}}
    put(home, {".openclaw/openclaw.json": json.dumps({"agents": agents})})
    put(home, {f".openclaw/workspace-{name}/SOUL.md": "soul" for name in ("work", "old")})

    assert places(findings()) == [("workspaces", "~/.openclaw/workspace-old", None)]


def test_a_remote_is_reported_without_its_address_and_can_be_accepted(knight, findings, root):
    put(root, {".env": "A=b\n"})
    (root / ".env").chmod(0o600)
    address = "https://sam:hunter22@git.example/notes.git"
    for words in ("init", f"remote add origin {address}", "remote add disk /mnt/a", "add -f .env"):
        subprocess.run(["git", *words.split()], cwd=root, check=True, capture_output=True)

    assert [finding["check"] for finding in findings()] == ["git-remote", "git-tracked"]
    assert "hunter22" not in knight("doctor").out
    put(root, {"knight.config.json": '{"doctor": {"ignore": ["git-remote", "git-tracked:.e*"]}}'})
    assert findings() == []


def test_a_damaged_index_and_an_unusable_model_are_reported(knight, findings, hub, monkeypatch):
    knight("index")
    for file in hub.workspace.cache_dir.glob("*.sqlite*"):
        file.unlink()
        file.write_bytes(b"not a database" * 500)
    monkeypatch.setenv("KNIGHT_MODEL", "/no/such/folder")

    assert [finding["check"] for finding in findings()] == ["index", "model"]


def test_a_broken_connection_and_failed_hooks_are_found_and_cleared(knight, findings, root, home):
    knight("connect", "claude")
    assert findings() == []
    put(home, {".claude/settings.json": "{}"})
    hook_failures.record("claude", "SessionStart", "The index was locked.", root)

    assert {finding["check"] for finding in findings()} == {"agents", "hooks"}
    knight("connect", "claude")
    knight("doctor", "--fix")
    assert findings() == []
