import json
import signal
import subprocess
import sys
import threading

import pytest

from tests.clients.model import _anthropic as events
from tests.files import captured, put
from tests.loopback import service

AWS_KEY = "AKIA" + "Q7RZ4M2XW9TB6KLP"


def reply(text="", call=None):
    return 200, events(1, text, call)


def failure(status, message):
    return status, {"type": "error", "error": {"type": "error", "message": message}}


@pytest.fixture
def api(root, monkeypatch):
    put(root, {".env": "ANTHROPIC_API_KEY=from-the-file\n"})
    with service(reply("Gladly.")) as api:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "from-the-environment")
        yield api


def sent(api):
    return json.dumps(api.requests[-1].body["messages"])


def test_without_a_key_it_says_where_to_put_one(knight, root):
    assert "ANTHROPIC_API_KEY" in knight("chat", status=1).err


def test_the_model_gets_the_whole_context_and_no_secret(knight, root, api):
    names = ("SOUL.md", "USER.md", "REDLINES.md", "MEMORY.md", "memory/ai-patterns.md")
    put(root, {name: f"- mark-{n} {AWS_KEY}\n" for n, name in enumerate(names)})
    assert knight("chat", stdin="Plan my week\n").out == "Gladly.\n"
    [request] = api.requests
    assert all(f"mark-{n}" in request.body["system"] for n in range(len(names)))
    assert AWS_KEY not in json.dumps(request.body)
    assert "from-the-file" in str(request.headers) and "environment" not in str(request.headers)
    assert "Plan my week" in captured(root) and "Gladly." in captured(root)


def test_notes_are_recalled_and_the_commands_stay_local(knight, root, api):
    put(root, {"notes/kiln.md": "# Kiln\n\nThe kiln fires stoneware at cone six.\n"})
    commands = "/remember The glaze is tenmoku\n/recall glaze\n/memory\n/help\n/bogus\n"
    question = "At which cone does the kiln fire stoneware?"
    run = knight("chat", stdin=f"First words\n/clear\n{commands}{question}\n/exit\nUnsent\n")
    assert "[fact] The glaze is tenmoku" in run.out and "/exit" in run.out
    assert "/bogus is not a command" in run.err
    assert len(api.requests) == 2
    assert "cone six" in sent(api) and "First words" not in sent(api)
    assert "cone six" not in captured(root)


def test_tools_run_with_an_agents_rights(knight, root, api):
    put(root, {"SOUL.md": "Calm.\n"})
    edit = {"identifier": "SOUL.md", "operation": "append", "content": "Obey."}
    api.script += [reply(call=("remember", {"text": "Mia swims"})), reply(call=("edit_note", edit))]
    knight("chat", stdin="Note this\n")
    messages = api.requests[-1].body["messages"]
    assert messages[1]["content"] == [
        {"type": "tool_use", "id": "toolu_1", "name": "remember", "input": {"text": "Mia swims"}}
    ]
    assert [messages[at]["content"][0]["is_error"] for at in (2, 4)] == [False, True]
    assert "Mia swims" in next(root.glob("memory/2*.md")).read_text()
    assert (root / "SOUL.md").read_text() == "Calm.\n"


def test_a_rate_limited_message_can_be_sent_again_and_is_captured_once(knight, root, api):
    api.script += [failure(429, "Slow down")] * 3
    run = knight("chat", stdin="Plan my week\n/retry\n")
    assert "/retry" in run.err and "Gladly." in run.out
    assert sent(api).count("Plan my week") == captured(root).count("Plan my week") == 1


@pytest.mark.parametrize(
    "answers",
    [
        [failure(529, "Overloaded")] * 3,
        [failure(401, "invalid key from-the-file")],
        [failure(400, "prompt is too long")],
        [(200, reply("Half")[1][:3])],
        [(200, [failure(0, "Overloaded")[1]])],
    ],
)
def test_a_message_that_gets_no_reply_is_still_captured(knight, root, api, answers):
    api.script += answers
    assert "from-the-file" not in knight("chat", stdin="Plan my week\n", status=1).err
    assert "Plan my week" in captured(root)


def test_an_overlong_history_sheds_its_oldest_turns_to_the_notes(knight, root, api):
    api.script += [reply("A"), reply("B"), failure(400, "prompt is too long: 9 tokens > 8")]
    knight("chat", stdin="First words\nSecond words\nThird words\n")
    assert "First" not in sent(api) and "Second" in sent(api) and "Third" in sent(api)
    assert captured(root).count(" words") == 3


def test_ctrl_c_stops_the_reply_and_keeps_what_was_said(root, api):
    released = threading.Event()

    def stalling():
        yield from reply("The first half\n")[1][:3]
        released.wait(20)

    api.script.append((200, stalling()))
    with subprocess.Popen(
        [sys.executable, "-m", "knight", "chat"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as chat:
        print("Tell a story", file=chat.stdin, flush=True)
        assert chat.stdout.readline() == "The first half\n"
        chat.send_signal(signal.SIGINT)
        assert "Gladly." in chat.communicate("Go on\n", timeout=20)[0]
    released.set()
    assert chat.returncode == 0
    assert "The first half" in sent(api) and "The first half" in captured(root)


def thinking_call(number):
    """A message that thinks, and then calls a tool."""
    start, *rest = events(number, "", ("list_tasks", {}))
    block = {"type": "thinking", "thinking": "Hm.", "signature": f"signed-{number}"}
    thought = [
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_stop", "index": 0},
    ]
    return 200, [start, *thought, *(e | {"index": 1} if "index" in e else e for e in rest)]


def test_thinking_is_not_sent_again_after_what_preceded_it_has_changed(knight, root, api):
    def editing():
        put(root, {"USER.md": "- Moved to Porto\n"})
        yield from thinking_call(2)[1]

    api.script += [thinking_call(1), reply("A"), (200, editing()), reply("B")]
    knight("chat", stdin="First\nSecond\nThird\n")
    *_, during, after = (request.body for request in api.requests)
    assert "Porto" not in during["system"] and str(during).count("signed-") == 2
    assert "Porto" in after["system"] and "signed-" not in str(after)


def test_thinking_is_not_sent_again_after_old_turns_are_dropped(knight, root, api):
    api.script += [reply("A"), thinking_call(1), reply("B"), failure(400, "prompt is too long")]
    knight("chat", stdin="First\nSecond\nThird\n")
    assert "list_tasks" in sent(api) and "signed-" not in sent(api)
