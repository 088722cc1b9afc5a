"""Each way in and out: no plugin, the memory modes, a takeover, failures and disconnect."""

import json

import pytest

from tests.files import captured, put
from tests.openclaw.host import GROUP, Host, Turn, until
from tests.plugin.sample import ALL_ONCE, markers

pytestmark = pytest.mark.openclaw


def flush(host, chat=None):
    """Fill the context window, and have the model write in the hidden turn that follows."""
    asked, said = len(host.services.requests), len(host.services.said)
    day = host.run("date", "+%F").strip()
    write = ("write", {"path": f"memory/{day}.md", "content": f"- FLUSHED {chat}\n"})
    host.say("NEARLY-FULL", None, write, chat=chat)
    until(lambda: not host.services.calls and len(host.services.requests) > asked + 2, "the flush")
    assert len(host.services.said) == said + 1
    return Turn(host.services.requests[asked + 1 :], ""), host.root / f"memory/{day}.md"


def test_sync_alone_gets_the_red_lines_loaded_and_the_plugin_does_not_repeat_them(home):
    host = Host(home)
    host.knight("sync", "--agent", "openclaw")
    host.knight("sync", "--agent", "openclaw")
    assert host.commands() == ["config patch"]
    assert (host.root / "AGENTS.md").read_text() == "Answer in English.\n"
    expected = [name for name in ALL_ONCE if name not in ("PROJECTS", "RULES")]
    with host.gateway():
        assert markers(host.say("Hello").system) == expected
        host.commands()
        host.knight("connect", "openclaw")
        assert host.commands() == ["plugins install", "config patch"]
        until(lambda: markers(host.say("Hello again").system) == ALL_ONCE, "the plugin to load")
        assert markers(host.say("Hello all", chat=GROUP).system) == ["REDLINES", "SOUL"]

    assert markers(host.local_turn("Hello once more").system) == ALL_ONCE
    assert "Hello once more" in captured(host.root)
    group = host.local_turn("Hello all", "--session-key", "agent:main:telegram:group:1")
    assert markers(group.system) == ["REDLINES", "SOUL"]
    until(lambda: not host.bridges(), "the child to end with its host")

    host.knight("disconnect", "openclaw")
    assert "plugins" not in host.config


def test_agent_memory_mode_answers_for_memory_and_keeps_the_flush(home):
    plugins = {"entries": {"knight": {"config": {"mode": "agent-memory"}}}}
    left_over = {"openclaw-basic-memory": {"enabled": True, "config": {"debug": True}}}
    plugins["entries"] |= left_over  # its plugin is long gone
    host = Host(home, plugins=plugins)
    host.knight("connect", "openclaw")
    search = ("memory_search", {"query": "when was the boiler last given a service?"})
    get = ("memory_get", {"path": "MEMORY.md", "from": 3, "lines": 1})
    with host.gateway() as gateway:
        turn = host.say("Check your memory", search, get)
        assert markers(turn.system) == ALL_ONCE and turn.tools >= {"memory_search", "memory_get"}
        assert "serviced in May" in turn.results[0] and "spare key" not in turn.results[0]
        assert turn.results[1].strip() == "- The spare key is at Ana's."
        shared = "".join(host.say("Check your memory", search, get, chat=GROUP).results)
        assert "serviced" not in shared and "spare key" not in shared

        hidden, note = flush(host)
        assert "worth keeping" in hidden.question and "FLUSHED" in note.read_text()
        flush(host, GROUP)
        assert f"FLUSHED {GROUP}" not in note.read_text()
        assert captured(host.root) == ""
        gateway.kill()
        until(lambda: not host.bridges(), "the child to end with its host")

    host.openclaw("config", "set", "plugins.entries.knight.config.mode", "archive")
    host.knight("connect", "openclaw")
    assert host.config["plugins"]["entries"].keys() == {"knight", *left_over}
    assert "memory" not in host.config["plugins"].get("slots", {})
    host.knight("disconnect", "openclaw")
    assert host.config["plugins"] == plugins


def test_both_mode_takes_over_from_basic_memory_in_another_workspace_and_gives_back(home):
    old = {"mode": "both", "project": "pottery", "bmPath": "bm", "autoCapture": True}
    manifest = {"id": "basic-memory", "kind": "memory", "configSchema": {"type": "object"}}
    package = {"name": "basic-memory", "type": "module", "openclaw": {"extensions": ["./i.js"]}}
    files = {
        "old/openclaw.plugin.json": json.dumps(manifest),
        "old/package.json": json.dumps(package),
        "old/i.js": 'export default { id: "basic-memory", register() {} };',
        ".basic-memory/openclaw/projects/Wheel.md": "The wheel needs a new OLD_BELT.\n",
        "notes/REDLINES.md": "- Never shout. MARK_OTHERLINES\n",
        "notes/USER.md": "Likes tea. MARK_OTHERUSER\n",
    }
    put(home, files)
    plugins = {
        "load": {"paths": [str(home / "old")]},
        "slots": {"memory": "basic-memory"},
        "entries": {"basic-memory": {"enabled": True, "config": old}},
    }
    host, notes = Host(home, plugins=plugins), home / "notes"

    put(home, {"fail-config": ""})
    assert "config patch" in host.knight("connect", "openclaw", "--workspace", notes, status=1)
    (home / "fail-config").unlink()
    host.commands()
    host.knight("connect", "openclaw", "--workspace", notes)
    assert host.commands() == ["config patch"]
    assert host.config["plugins"]["entries"]["knight"]["config"]["project"] == "pottery"

    with host.gateway():
        turn = host.say(
            "We decided to buy a wheel",
            ("memory_search", {"query": "wheel"}),
            ("memory_search", {"query": "boiler"}),
        )
        assert markers(turn.system) == ["MEMORY", "OTHERLINES", "OTHERUSER", "SOUL", "USER"]
        assert "OLD_BELT" in turn.results[0] and "serviced in May" in turn.results[1]
        until(lambda: "buy a wheel" in captured(notes), "the capture")

        put(home, {"fail-config": ""})
        assert "config patch" in host.knight("disconnect", "openclaw", status=1)
        (home / "fail-config").unlink()
        host.knight("disconnect", "openclaw")
        assert markers(host.say("Goodbye").system) == ["MEMORY", "SOUL", "USER"]
        until(lambda: not host.bridges(), "the child to end")
    assert host.config["plugins"] == plugins
    assert not (home / ".openclaw/extensions/knight").exists()
    assert not (home / ".knight/connections").exists()
    host.openclaw("config", "validate")


def test_skills_reach_an_openclaw_that_has_a_workspace_of_its_own(home):
    host, root = Host(home), home / "knight"
    skill = "---\nname: {0}\ndescription: About {0}\n---\nSieve it.\n".format
    put(root, {"skills/glaze/SKILL.md": skill("glaze")})
    host.knight("connect", "openclaw", "--workspace", str(root))
    put(root, {"skills/slip/SKILL.md": skill("slip")})
    assert host.local_turn("Hello").system.count("About glaze") == 1
    assert host.local_turn("Hello again").system.count("About slip") == 1
    host.knight("disconnect", "openclaw")
    assert not (home / ".openclaw/skills").exists()
