"""The conversations in ChatGPT's and Claude's data exports.

Editing a prompt or asking again makes a conversation a tree. The branch that was last in view
is the conversation; the others were taken back.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from knight.conversations.conversation import Conversation
from knight.conversations.messages import Message
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject
from knight.workspace.patterns import regex
from knight.workspace.text import dig, json_or_none

_SPAN = regex("\ue200([^\ue200\ue201]{0,1000})\ue201|【[^【】\n]{0,40}†[^【】\n]{0,200}】")
_KEYS = ("mapping", "chat_messages", "conversations_memory", "project_memories", "prompt_template")
_CLAUDE = Conversation("claude-ai", "")


def recognises(record: JsonObject) -> bool:
    """Whether an object is an exported conversation, memory or project."""
    return any(key in record for key in _KEYS)


def messages(records: Iterable[JsonObject], path: Path) -> Iterator[Message]:
    """What was said in each conversation, and the memories and instructions beside them."""
    seen: set[str] = set()
    for record in records:
        if "mapping" in record:
            found = () if record.get("is_do_not_remember") else _chatgpt(record)
        else:
            found = _claude(record) if "chat_messages" in record else _claude_memories(record)
        for message in found:
            # ChatGPT repeats the custom instructions in every conversation.
            if message.role != "memory":
                yield message
            elif message.text and message.text not in seen:
                seen.add(message.text)
                yield message


def _claude_memories(record: JsonObject) -> Iterator[Message]:
    projects = read.parse_object(record.get("project_memories"))
    texts = [record.get("conversations_memory"), *projects.values()]
    for text in map(read.string, texts):
        yield Message(_CLAUDE, "memory", text, title="memories")
    name = f"project {read.string(record, 'name')}"
    yield Message(_CLAUDE, "memory", read.string(record, "prompt_template"), title=name)


def _shown(span: re.Match[str]) -> str:
    """What the reader saw of one of ChatGPT's spans: a name, a link, or nothing for a citation."""
    kind, *values = (span[1] or "").split("\ue202")
    if kind == "url" and values:
        address = values[-1] if len(values) > 1 and values[-1].startswith("http") else ""
        return f"{values[0]} ({address})" if address else values[0]
    named = json_or_none(values[0]) if kind.endswith("entity") and values else None
    return read.string(named[1]) if isinstance(named, list) and len(named) > 1 else ""


def _chatgpt(record: JsonObject) -> Iterator[Message]:
    session = read.string(record, "conversation_id") or read.string(record, "id")
    conversation = Conversation("chatgpt", session or str(record.get("create_time")))
    title, began = read.string(record, "title"), read.moment(record.get("create_time"))
    nodes = record["mapping"] if isinstance(record["mapping"], dict) else {}
    for name, node in _branch(nodes, "parent", read.string(record, "current_node")):
        message = dig(node, "message")
        role, parts = dig(message, "author", "role"), dig(message, "content", "parts")
        for key in ("user_profile", "user_instructions"):
            text = read.string(message, "content", key)
            typed = re.search(r"(?s)```(.*)```", text)  # ChatGPT puts its own preamble around them.
            yield Message(
                conversation, "memory", typed[1] if typed else text, title="custom instructions"
            )
        if dig(message, "metadata", "is_visually_hidden_from_conversation"):
            continue
        if role == "tool" or dig(message, "recipient") not in (None, "all"):
            yield Message(conversation, "tool", title=title)
        elif role in ("user", "assistant") and isinstance(parts, list):
            # A part that is no string is an image, or speech with its transcription.
            text = "\n".join(read.string(part) or read.string(part, "text") for part in parts)
            time = read.moment(dig(message, "create_time")) or began
            text = _SPAN.sub(_shown, text).strip()
            if role == "user" and not text and read.objects(parts):
                text = read.IMAGE
            yield Message(
                conversation, "user" if role == "user" else "agent", text, time, name, title
            )


def _claude(record: JsonObject) -> Iterator[Message]:
    session = read.string(record, "uuid") or read.string(record, "created_at")
    conversation, title = Conversation("claude-ai", session), read.string(record, "name")
    entries: list[object] = [*read.objects(record, "chat_messages")]
    nodes = {read.string(entry, "uuid"): entry for entry in entries}
    parents = {read.string(entry, "parent_message_uuid") for entry in entries}
    if any(parents & nodes.keys()):  # Older exports are plain lists.
        leaf = read.string(record, "current_leaf_message_uuid")
        entries = [entry for _, entry in _branch(nodes, "parent_message_uuid", leaf)]
    for entry in entries:
        # `text` runs thinking and tool placeholders together with the answer; blocks do not.
        blocks = read.objects(entry, "content")
        text = read.words(blocks) if blocks else read.string(entry, "text")
        time = read.moment(dig(entry, "created_at") or record.get("created_at"))
        is_user = dig(entry, "sender") in ("human", "user")
        if is_user and not text and (dig(entry, "files") or dig(entry, "attachments")):
            text = "(a file)"
        name = read.string(entry, "uuid")
        yield Message(conversation, "user" if is_user else "agent", text, time, name, title)


def _branch(nodes: dict[str, object], parent: str, leaf: str) -> list[tuple[str, object]]:
    """From the root to a leaf, which is the latest one where none is named."""
    if leaf not in nodes:
        parents = {read.string(node, parent) for node in nodes.values()}
        leaf = next((name for name in reversed(nodes) if name not in parents), "")
    branch: dict[str, object] = {}
    while leaf in nodes and leaf not in branch:
        branch[leaf] = nodes[leaf]
        leaf = read.string(nodes[leaf], parent)
    return list(reversed(branch.items()))
