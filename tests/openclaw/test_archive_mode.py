"""The default mode, installed by `knight connect`, in one gateway that all these tests share."""

import json
import os
import signal

import pytest

from tests.files import captured, put, snapshot
from tests.openclaw.host import GROUP, OWNER, STRANGER, Host, Turn, until
from tests.plugin.sample import ALL_ONCE, markers

pytestmark = pytest.mark.openclaw

TOOLS = {*(f"bm_{n}" for n in ("search", "read", "write", "edit", "delete", "move", "context"))}
HOST_SEARCH = ("tool_call", {"id": "memory_search", "args": {"query": "boiler"}})


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    host = Host(tmp_path_factory.mktemp("archive"))
    host.knight("connect", "openclaw")
    with host.gateway():
        yield host


def test_a_private_chat_gets_all_six_markers_once(host):
    turn = host.say("Good morning")
    assert markers(json.dumps(turn.requests[0])) == ALL_ONCE
    assert turn.tools >= {*TOOLS, "reflect"}


def test_the_next_turn_has_an_edit_to_a_source(host):
    put(host.root, {"PROJECTS.md": "- The greenhouse. MARK_PROJECTS\n"})
    assert "greenhouse" in host.say("Anything new?").system


def test_each_tool_is_directly_callable(host):
    edit = {"identifier": "Glaze", "operation": "replace_section", "sectionTitle": "Mix"}
    turn = host.say(
        "Use your tools",
        ("bm_write", {"title": "Glaze", "content": "## Mix\nash\n\n[[Kiln]]", "folder": "crafts"}),
        ("bm_edit", edit | {"content": "feldspar, fired in the [[Kiln]]"}),
        ("bm_search", {"query": "feldspar", "limit": 1}),
        ("bm_context", {"url": "memory://crafts/glaze", "depth": 1}),
        ("bm_move", {"identifier": "Glaze", "newFolder": "archive"}),
        ("bm_read", {"identifier": "archive/Glaze.md"}),
        ("bm_delete", {"identifier": "Glaze"}),
        ("bm_read", {"identifier": "Glaze"}),
        ("reflect", {"context": "glazing", "next_time": "Sieve the ash"}),
    )
    wrote, _, found, context, moved, read, deleted, missing, reflected = turn.results
    assert "crafts/Glaze.md" in wrote and "crafts/Glaze.md" in found and "Kiln" in context
    assert "archive/Glaze.md" in moved and "feldspar" in read and "Deleted" in deleted
    assert "error" in missing and "memory/reflections" in reflected
    assert not list(host.root.rglob("Glaze.md"))


def test_the_built_in_memory_still_answers_the_owner(host):
    assert "serviced in May" in host.say("Look it up", HOST_SEARCH).results[0]


def test_the_model_remembers_and_closes_tasks_in_a_private_chat_only(host):
    put(host.root, {"todo.md": "- [ ] Descale the kettle\n"})
    turn = host.say(
        "Keep track",
        ("remember", {"text": "Sam rows on Sundays"}),
        ("remember", {"text": "Sam rows on Fridays", "supersedes": "Sam rows on Sundays"}),
        ("forget", {"id": "Sam rows on Fridays"}),
        ("list_tasks", {}),
        ("close_task", {"task": "kettle"}),
    )
    assert "Superseded" in turn.results[1] and "Forgot" in turn.results[2]
    assert "kettle" in turn.results[3] and "[x]" in (host.root / "todo.md").read_text()
    for shared in (host.say("Hello all", chat=GROUP), host.say("Hello", sender=STRANGER)):
        assert "bm_search" in shared.tools and not shared.tools & {"remember", "list_tasks"}


def test_a_guard_stops_a_command_and_a_skill_is_listed(host):
    skill = "---\nname: glaze-mixing\ndescription: Mix a glaze\n---\nSieve it.\n"
    put(host.root, {"skills/glaze-mixing/SKILL.md": skill})
    rules = snapshot(host.root)["memory/ai-patterns.md"]
    host.knight("rules", "add", "Leave the marker alone.", "--block", "touch stopped")
    turn = host.say(
        "Run these",
        ("exec", {"command": "cd . && touch stopped"}),
        ("exec", {"command": "touch ran"}),
    )
    put(host.root, {"memory/ai-patterns.md": rules})
    assert "Leave the marker alone." in turn.results[0]
    assert (host.root / "ran").exists() and not (host.root / "stopped").exists()
    until(lambda: host.say("Which skills?").system.count("Mix a glaze") == 1, "the skill")


def test_slash_commands_remember_and_recall_without_the_model(host):
    assert "Remembered" in host.say("/remember The bins go out on Tuesdays").said
    recalled = host.say("/recall bins")
    assert "Tuesdays" in recalled.said and not recalled.requests


def test_a_turn_gets_recall_and_is_captured_once_without_it(host):
    turn = host.say("What opens the pottery kiln lock?")
    assert "PRIVATE_PLUM" in turn.question
    host.say("Thanks, that worked")
    until(lambda: "that worked" in captured(host.root), "the capture")
    notes = captured(host.root)
    assert notes.count("What opens the pottery") == 1 and turn.said in notes
    assert "PRIVATE_PLUM" not in notes and "/recall" not in notes


@pytest.mark.parametrize(
    ("sender", "chat"), [(OWNER, GROUP), (STRANGER, STRANGER)], ids=["group", "stranger on main"]
)
def test_a_shared_chat_gets_red_lines_and_nothing_private(host, sender, chat):
    before = snapshot(host.root)
    turn = host.say(
        "When is the pottery kiln fired, and what opens its lock?",
        ("bm_search", {"query": "pottery kiln boiler"}),
        ("bm_read", {"identifier": "MEMORY.md"}),
        ("bm_context", {"url": "memory://*", "depth": 2}),
        ("bm_write", {"title": "Planted", "content": "x"}),
        ("reflect", {"context": "planted"}),
        HOST_SEARCH,
        sender=sender,
        chat=chat,
    )
    commands = [host.say(c, sender=sender, chat=chat).said for c in ("/recall kiln", "/remember x")]
    seen = "\n".join([turn.system, turn.question, *turn.results, *commands])
    assert markers(seen) == ["REDLINES", "SOUL"]
    assert "OPEN_FRIDAY" in turn.results[0]
    assert not any(word in seen for word in ("PRIVATE_PLUM", "serviced", "Tuesdays", "Kiln.md"))
    assert snapshot(host.root) == before


@pytest.mark.parametrize(
    ("chat", "expected"),
    [(OWNER, ["REDLINES", "RULES"]), (GROUP, ["REDLINES"])],
    ids=["private", "group"],
)
def test_a_subagent_has_the_red_lines_and_is_not_captured(host, chat, expected):
    said = len(host.services.said)
    asked = len(host.services.requests)
    host.say(
        "Delegate", ("tool_call", {"id": "sessions_spawn", "args": {"task": "SUBTASK"}}), chat=chat
    )
    until(lambda: host.services.said[said + 1 :], "the subagent's report")
    turns = [Turn([request], "") for request in host.services.requests[asked:]]
    child = next(turn for turn in turns if "[Subagent Task]" in turn.question)
    assert markers(child.system) == expected
    assert "SUBTASK" not in captured(host.root)


def test_a_heartbeat_is_not_captured(host):
    before, said = captured(host.root), len(host.services.said)
    host.openclaw("system", "event", "--text", "wake up", "--mode", "now")
    until(lambda: host.services.said[said:], "the heartbeat")
    host.say("/recall bins")
    assert captured(host.root) == before


def test_the_web_chat_is_the_owners(host):
    message = {
        "sessionKey": "agent:main:main",
        "message": "/remember Web fact",
        "idempotencyKey": "k",
    }
    host.openclaw("gateway", "call", "chat.send", "--params", json.dumps(message))
    until(lambda: any("Web fact" in p.read_text() for p in host.root.glob("memory/2*.md")), "it")


def test_the_command_line_works_under_both_names(host):
    found = json.loads(host.openclaw("knight", "search", "kiln lock", "--limit", "1", "--json"))
    assert len(found["results"]) == 1
    assert "PRIVATE_PLUM" in host.openclaw("basic-memory", "read", "Kiln")
    assert "Club" in host.openclaw("knight", "context", "memory://memory/kiln", "--depth", "1")
    assert "Kiln" in host.openclaw("basic-memory", "recent", "--timeframe", "7d")
    assert "archive" in host.openclaw("knight", "status")
    assert "Nowhere" in host.openclaw("knight", "read", "Nowhere", status=1)


def test_the_one_child_is_replaced_when_it_is_killed(host):
    (child,) = until(lambda: len(host.bridges()) == 1 and host.bridges(), "one child")
    os.kill(child, signal.SIGKILL)
    assert markers(host.say("Still there?").system) == ALL_ONCE
    assert "SIGKILL" in host.log.read_text()


def test_a_turn_completes_without_knight_and_the_log_says_why(host):
    launcher = host.home / ".knight/bin/knight"
    launcher.unlink()
    for child in host.bridges():
        os.kill(child, signal.SIGKILL)
    turn = host.say("Anyone home?", ("bm_search", {"query": "kiln"}))
    assert "Noted" in turn.said and "unavailable" in turn.results[0]
    assert f"spawn {launcher} ENOENT" in host.log.read_text()
    host.commands()
    host.knight("connect", "openclaw")
    assert host.commands() == []
    assert markers(host.say("Back again?").system) == ALL_ONCE
