"""The standing context as a tool, for a client that has no hook or instruction file."""

from knight.hub import Hub
from knight.tools.tool import Answer, Arguments, Tool


def _context(hub: Hub, _: Arguments) -> Answer:
    text = hub.context.text_for().text or "The user has written no context yet."
    return Answer(text, {"text": text})


CONTEXT = Tool(
    "get_context",
    "Call once at the start of a conversation: who the user is, their red lines, rules and memory.",
    (),
    _context,
    read_only=True,
)
