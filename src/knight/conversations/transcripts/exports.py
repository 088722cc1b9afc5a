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
from knight.workspace.text import dig

_CITATION = re.compile("\ue200[^\ue200\ue201]{0,1000}\ue201|【[^【】\n]{0,40}†[^【】\n]{0,200}】")


def recognises(record: JsonObject) -> bool:
    """Whether an object is an exported conversation."""
    return "mapping" in record or "chat_messages" in record


def messages(records: Iterable[JsonObject], path: Path) -> Iterator[Message]:
    """What was said in each conversation."""
    for record in records:
        yield from _chatgpt(record) if "mapping" in record else _claude(record)


def _chatgpt(record: JsonObject) -> Iterator[Message]:
    session = read.string(record, "conversation_id") or read.string(record, "id")
    conversation = Conversation("chatgpt", session or str(record.get("create_time")))
    title, began = read.string(record, "title"), read.moment(record.get("create_time"))
    nodes = record["mapping"] if isinstance(record["mapping"], dict) else {}
    for name, node in _branch(nodes, "parent", read.string(record, "current_node")):
        message = dig(node, "message")
        role, parts = dig(message, "author", "role"), dig(message, "content", "parts")
        if dig(message, "metadata", "is_visually_hidden_from_conversation"):
            continue
        if role == "tool" or dig(message, "recipient") not in (None, "all"):
            yield Message(conversation, "tool", title=title)
        elif role in ("user", "assistant") and isinstance(parts, list):
            # A part that is no string is an image, or speech with its transcription.
            text = "\n".join(read.string(part) or read.string(part, "text") for part in parts)
            time = read.moment(dig(message, "create_time")) or began
            text = _CITATION.sub("", text)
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
