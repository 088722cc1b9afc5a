"""Small histories in each agent's format, with the noise that real ones carry."""

import json
import re
import sqlite3
from contextlib import closing

from knight.conversations.conversation import Conversation

TIME = "2026-05-08T23:30:00.000Z"
MILLISECONDS = 1_778_283_000_000


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def claude(turns, session="s1", folder="/work/lantern", first=0):
    def record(kind, content, **extra):
        base = {"type": kind, "sessionId": session, "cwd": folder, "timestamp": TIME}
        return base | {"message": {"role": kind, "content": content}} | extra

    records = [{"type": "queue-operation", "sessionId": session, "content": "NOISE"}]
    for number, (prompt, reply) in enumerate(turns, first):
        records += [
            record("user", prompt, promptId=claude_id(number)),
            record("user", "NOISE", isMeta=True),
            record("user", "NOISE", isSidechain=True),
            record("assistant", [{"type": "thinking", "thinking": "NOISE"}, {"type": "tool_use"}]),
            record("user", [{"type": "tool_result", "content": "NOISE"}]),
            record("user", "<system-reminder>NOISE</system-reminder>"),
            record("assistant", [{"type": "text", "text": reply}]),
        ]
    return lines(records)


class Session:
    """A Claude Code transcript that grows on disk with each call."""

    def __init__(self, home, name="s1", folder=None):
        self.name, self.folder = name, folder or home / "code/lantern"
        project = re.sub("[^A-Za-z0-9]", "-", str(self.folder))
        self.path = home / ".claude/projects" / project / f"{name}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.event = {"transcript_path": str(self.path)}
        self.last, self.records = None, []

    @property
    def conversation(self):
        return Conversation("claude", self.name, self.folder)

    def prompt(self, text, **fields):
        return self._add("user", text, fields)

    def reply(self, text):
        return self._add("assistant", text, {})

    def call(self, name, arguments, output="", failed=False, **fields):
        use = {"type": "tool_use", "id": "c", "name": name, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": "c", "content": output, "is_error": failed}
        return self._add("assistant", [use], {})._add("user", [result], fields)

    def run(self, command, output="", failed=False):
        return self.call("Bash", {"command": command}, output, failed)

    def edit(self, path):
        return self.call("Edit", {"file_path": str(self.folder / path)})

    def _add(self, role, content, fields):
        parent, self.last = self.last, f"{self.name}-{len(self.records)}"
        record = {"type": role, "sessionId": self.name, "uuid": self.last, "parentUuid": parent}
        record |= {"cwd": str(self.folder), "gitBranch": "fix/lexer", "timestamp": TIME}
        self.records.append(record | {"message": {"content": content}} | fields)
        with self.path.open("a") as file:
            file.write(lines(self.records[-1:]))
        return self


def claude_id(number):
    return f"00000000-0000-4000-8000-{number:012}"


def codex(prompt, reply, source="cli"):
    def item(kind, text):
        found = {"type": kind, "content": [{"type": "Text", "text": text}]}
        return "event_msg", {"type": "item_completed", "turn_id": "t1", "item": found}

    records = [
        ("session_meta", {"id": "s1", "cwd": "/work/lantern", "source": source}),
        ("response_item", {"type": "message", "role": "user", "content": [{"text": "NOISE"}]}),
        item("UserMessage", prompt),
        item("AgentMessage", "NOISE while working"),
        ("response_item", {"type": "function_call", "arguments": "NOISE"}),
        item("McpToolCall", "NOISE"),
        item("AgentMessage", reply),
    ]
    return lines({"timestamp": TIME, "type": kind, "payload": data} for kind, data in records)


def gemini(prompt, reply):
    def entry(name, kind, content, **extra):
        return {"id": name, "timestamp": TIME, "type": kind, "content": content} | extra

    return lines(
        [
            {"sessionId": "s1", "projectHash": "ab", "kind": "main"},
            entry("a", "user", [{"text": "<session_context>NOISE</session_context>"}]),
            entry("b", "user", [{"text": prompt}, {"text": "<hook_context>NOISE</hook_context>"}]),
            {"$set": {"lastUpdated": TIME}},
            entry("c", "gemini", "", toolCalls=[{"result": "NOISE"}]),
            entry("d", "user", [{"functionResponse": {"response": "NOISE"}}]),
            entry("e", "gemini", "NOISE, since replaced"),
            entry("e", "gemini", reply),
        ]
    )


def opencode(prompt, reply):
    def entry(name, role, *parts):
        return {
            "info": {"id": name, "role": role, "time": {"created": MILLISECONDS}},
            "parts": parts,
        }

    noise = {"type": "text", "text": "NOISE", "synthetic": True}
    return {
        "info": {"id": "s1", "directory": "/work/lantern"},
        "messages": [
            entry("m1", "user", {"type": "text", "text": f'"{prompt}"'}, noise),
            entry("m2", "assistant", {"type": "tool", "state": {"output": "NOISE"}}),
            entry(
                "m3", "assistant", noise | {"type": "reasoning"}, {"type": "text", "text": reply}
            ),
        ],
    }


def opencode_database(path, session, folder="/work/lantern"):
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE session (id, parent_id, directory, time_created);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id INTEGER PRIMARY KEY, message_id, data)"""
        )
        db.execute("INSERT INTO session VALUES ('s1', NULL, ?, 0)", (folder,))
        for entry in session["messages"]:
            name = entry["info"]["id"]
            db.execute(
                "INSERT INTO message VALUES (?, 's1', 0, ?)", (name, json.dumps(entry["info"]))
            )
            for part in entry["parts"]:
                db.execute("INSERT INTO part VALUES (NULL, ?, ?)", (name, json.dumps(part)))


def chatgpt(prompt, reply):
    def node(parent, role, text, **extra):
        content = {"content_type": "multimodal_text", "parts": [{"asset_pointer": "NOISE"}, text]}
        message = {"author": {"role": role}, "content": content, "create_time": 1778283000.5}
        return {"parent": parent, "message": message | extra}

    hidden = {"is_visually_hidden_from_conversation": True}
    mapping = {
        "root": {"parent": None, "message": None},
        "context": node("root", "user", "NOISE", metadata=hidden),
        "ask": node("context", "user", prompt),
        "call": node("ask", "assistant", "NOISE", recipient="python"),
        "result": node("call", "tool", "NOISE"),
        "answer": node("result", "assistant", reply + "\ue200cite\ue202NOISE\ue201"),
        "abandoned": node("context", "user", "NOISE"),
    }
    return {"id": "c1", "title": "Tabs: a question", "mapping": mapping, "current_node": "answer"}


def claude_ai(prompt, reply):
    def entry(name, parent, sender, text):
        blocks = [{"type": "thinking", "thinking": "NOISE"}, {"type": "text", "text": text}]
        links = {"uuid": name, "parent_message_uuid": parent}
        return links | {"sender": sender, "text": "NOISE", "content": blocks, "created_at": TIME}

    said = [("a", "0", "human", prompt), ("b", "a", "assistant", "NOISE")]
    said.append(("c", "a", "assistant", reply))
    return {"uuid": "c1", "name": "Tabs", "chat_messages": [entry(*values) for values in said]}
