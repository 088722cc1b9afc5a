import json
import os
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from knight.conversations.conversation import Conversation
from knight.tools import INSTRUCTIONS, TOOLS

SERVER = [sys.executable, "-m", "knight", "mcp"]
SCHEMA = {"entity": "Person", "schema": {"age": "integer", "town?": "string"}}
ADA = {"identifier": "Ada"}

# Each call, and words that its text must hold.
CONVERSATION = [
    ("write_note", {"title": "Ada", "content": "- [age] 36\n- [ ] call", "type": "person"}, "Ada"),
    ("write_note", {"title": "Team", "content": "- has [[Ada]]", "directory": "work"}, "work/Team"),
    (
        "write_note",
        {"title": "P", "content": "", "note_type": "schema", "metadata": SCHEMA},
        "P.md",
    ),
    ("edit_note", {**ADA, "operation": "append", "content": "- [likes] engines"}, "Updated"),
    ("read_note", ADA, "- [likes] engines"),
    ("search_notes", {"query": "engine"}, "memory/Ada.md:"),
    ("build_context", {"url": "memory://Team"}, "Ada"),
    ("recent_activity", {"timeframe": "1h"}, "Team"),
    ("list_tasks", {}, "call"),
    ("close_task", {"task": "call"}, "Done: call."),
    ("list_links", ADA, "Team"),
    ("schema_validate", {"note_type": "person"}, "1 note: 0 errors, 0 warnings"),
    ("schema_infer", {"note_type": "person"}, "age: integer"),
    ("schema_diff", {"note_type": "person"}, "Dropped: town"),
    ("move_note", {**ADA, "destination_folder": "people"}, "people/Ada.md"),
    ("remember", {"text": "The printer is in room 2"}, "Remembered"),
    ("forget", {"id": "The printer is in room 2"}, "Forgot"),
    ("reflect", {"context": "deploy", "next_time": "Run the tests first"}, "memory/reflections/"),
    ("unreviewed_turns", {}, "User: Always rebase"),
    ("propose_rule", {"text": "Rebase first.", "quotation": "rebase before you push"}, "Proposed"),
    ("delete_note", {"identifier": "Team"}, "work/Team.md"),
]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_drives_every_tool(root, hub, mode):
    hub.conversations.capture(Conversation("codex", "s"), "OK.", "Always rebase before you push")

    async def converse():
        server = StdioServerParameters(command=SERVER[0], args=SERVER[1:], env=dict(os.environ))
        async with Client(server, mode=mode) as client:
            listed = (await client.list_tools()).tools
            assert {tool.name for tool in listed} == {name for name, _, _ in CONVERSATION}
            for name, arguments, expected in CONVERSATION:
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content
                assert expected in result.content[0].text
                assert result.structured_content

            missed = await client.call_tool("read_note", {"identifier": "Adda"})
            assert missed.is_error
            assert missed.structured_content["error"] == "NOTE_NOT_FOUND"
            assert missed.structured_content["related_results"][0]["title"] == "Ada"

            (root / "outside.md").write_text("saved by an editor\n")
            found = await client.call_tool("search_notes", {"q": "editor", "output_format": "json"})
            assert json.loads(found.content[0].text)["results"][0]["file_path"] == "outside.md"

    anyio.run(converse)
    assert (root / "people/Ada.md").read_text().endswith("- [likes] engines\n")


def test_a_piped_session_is_answered_cheaply_and_ends_with_its_input(root):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
        {
            "id": 3,
            "method": "tools/call",
            "params": {"name": "remember", "arguments": {"text": "a"}},
        },
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    done = subprocess.run(SERVER, input=lines, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    replies = {r["id"]: r["result"] for r in map(json.loads, done.stdout.splitlines())}
    assert "search_notes" in replies[1]["instructions"][:250]
    assert len(json.dumps(replies[2]["tools"])) < 10_000
    hints = {tool["name"]: tool["annotations"] for tool in replies[2]["tools"]}
    assert hints["read_note"]["readOnlyHint"]
    assert hints["delete_note"]["destructiveHint"]
    assert replies[3]["structuredContent"]["action"] == "added"


def test_the_opening_words_say_when_to_use_the_server():
    opening = INSTRUCTIONS.partition("\n")[0]
    assert len(opening) <= 250
    assert all(name in opening and name in TOOLS for name in ("search_notes", "remember"))
