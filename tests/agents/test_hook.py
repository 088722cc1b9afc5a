import json
import subprocess
import sys
import threading

import pytest

from knight.agents.dialects import DIALECTS
from knight.hooks.events import answer, parse_event
from knight.workspace.lock import locked
from tests.context.sample import SOURCES
from tests.files import captured, put, snapshot


@pytest.fixture(autouse=True)
def sources(root):
    put(root, SOURCES)


def event(name, **fields):
    return json.dumps({"hook_event_name": name, "session_id": "one", "cwd": "/", **fields})


def test_the_start_hook_refreshes_every_copy_of_the_context(knight, root, home):
    knight("connect", "claude", "opencode")
    knight("sync", "--agent", "hermes")
    put(root, {"USER.md": "- newer"})
    knight("hook", "claude", stdin=event("SessionStart"))
    for path in (home / ".claude/rules/knight.md", home / ".config/opencode/knight.md"):
        assert "- newer" in path.read_text()
    knight("status", "--check")


@pytest.mark.parametrize(
    ("agent", "prompt", "stop", "field"),
    [
        ("claude", "UserPromptSubmit", "Stop", "last_assistant_message"),
        ("gemini", "BeforeAgent", "AfterAgent", "prompt_response"),
    ],
)
def test_a_turn_is_captured_and_recalled_in_its_repository(
    agent, prompt, stop, field, knight, root, home
):
    project = home / "project"
    put(project, {"src/README.md": "Hello"})
    before = snapshot(project)
    fact = "The staging database for the bakery is called quokka."
    knight("hook", agent, stdin=event(prompt, prompt=fact, cwd=str(project)))
    assert knight("hook", agent, stdin=event(stop, cwd=str(project), **{field: "Noted."})).out == ""
    asked = "What is the bakery's staging database?"
    assert knight("hook", agent, stdin=event(prompt, prompt=asked, session_id="away")).out == ""
    question = event(prompt, prompt=asked, session_id="two", cwd=str(project))
    output = knight("hook", agent, stdin=question).json["hookSpecificOutput"]
    assert output["hookEventName"] == prompt
    assert "quokka" in output["additionalContext"]
    assert snapshot(project) == before


@pytest.mark.parametrize(
    "raw",
    ["", "null", "{", "[" * 100_000, '{"hook_event_name": 3}', event("Stop", prompt=[1])],
    ids=range(6),
)
def test_bad_input_is_recorded_and_answered_with_silence(raw, knight, hub):
    reply = knight("hook", "claude", stdin=raw)
    assert reply.out + reply.err == ""
    assert [failure.agent for failure in hub.agents.hook_failures()] == ["claude"]
    hub.agents.clear_hook_failures()
    assert hub.agents.hook_failures() == []


def test_wrong_usage_and_other_events_do_not_block_the_agent(knight, hub):
    assert knight("hook").out == ""
    assert knight("hook", "claude", "--from-the-future").out == ""
    assert knight("hook", "claude", stdin=event("PreCompact")).out == ""
    assert hub.agents.hook_failures() == []


def test_a_missing_workspace_is_recorded_once_and_the_context_stays(knight, hub, home):
    knight("connect", "claude")
    before = snapshot(home / ".claude")
    for _ in range(2):
        knight("hook", "claude", "--workspace", home / "gone", stdin=event("SessionStart"))
    [failure] = hub.agents.hook_failures()
    assert "does not exist" in failure.problem
    assert snapshot(home / ".claude") == before
    assert not (home / "gone").exists()


def test_a_held_lock_is_recorded(knight, hub, root):
    knight("connect", "claude")
    put(root, {"USER.md": "- newer"})
    with locked(hub.workspace.state.lock("write"), 1):
        knight("hook", "claude", "--refresh")
    assert "Another Knight process" in hub.agents.hook_failures()[0].problem


def test_a_hook_whose_input_never_ends_gives_up(hub):
    command = [sys.executable, "-m", "knight", "hook", "claude"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        assert process.wait(30) == 0
    assert "was stopped" in hub.agents.hook_failures()[0].problem


def test_an_answer_stays_under_the_agents_cap_and_keeps_its_closing_line():
    start = parse_event(event("SessionStart").encode(), DIALECTS["claude"])
    printed = answer(start, "<notes>\n" + "- 茶茶茶茶\n" * 2000 + "</notes>", DIALECTS["claude"])
    text = json.loads(printed)["hookSpecificOutput"]["additionalContext"]
    assert len(text.encode()) <= 10_000
    assert text.endswith("left to search.]\n</notes>")


@pytest.mark.parametrize(
    ("extra", "given"),
    [
        ({"is_first_turn": True}, {"redline-ibis", "user-otter"}),
        ({"conversation_history": [{"content": "Hello."}]}, set()),
        (
            {"conversation_history": [{"content": "[CONTEXT COMPACTION] Earlier…"}]},
            {"redline-ibis", "user-otter"},
        ),
        ({"is_first_turn": True, "sender_id": "77"}, {"redline-ibis"}),
    ],
    ids=["first turn", "later turn", "after compaction", "in a channel"],
)
def test_hermes_is_given_the_context_when_it_lacks_it(extra, given, knight):
    out = knight("hook", "hermes", stdin=event("pre_llm_call", extra=extra)).out
    assert {marker for marker in ("redline-ibis", "user-otter") if marker in out} == given


def test_copilots_reply_is_captured_although_its_transcript_lags(knight, root, home):
    def lines(*records):
        return "".join(json.dumps({"type": kind, "data": data}) + "\n" for kind, data in records)

    stop = {"hookType": "agentStop"}
    path = home / "events.jsonl"
    earlier = lines(("hook.start", stop), ("hook.end", stop), ("user.message", {"content": "Hi?"}))
    path.write_text(earlier)
    later = lines(("assistant.message", {"content": "Well met."}), ("hook.start", stop))
    knight("hook", "copilot", stdin=event("UserPromptSubmit", prompt="Hi?"))
    threading.Timer(0.3, path.write_text, [earlier + later]).start()
    knight("hook", "copilot", stdin=event("Stop", transcript_path=str(path)))
    assert "Well met." in captured(root)
