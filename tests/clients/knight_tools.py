"""Knight's tools under the names that each client gives them."""

import json

_PREFIXES = {"gemini": "mcp_knight_", "opencode": "knight_", "copilot": "knight-"}


def tool(client, name, **arguments):
    """The call by which a client's model uses one of Knight's tools."""
    called = _PREFIXES.get(client, "mcp__knight__") + name
    if client == "codex":
        return "exec", f"text(await tools.{called}({json.dumps(arguments)}))"
    return called, arguments


def approval(client):
    """The words by which the user lets a client's model write through Knight."""
    return ["--allowedTools", "mcp__knight"] if client == "claude" else []
