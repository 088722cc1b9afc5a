"""A way to bring the context up to date before an agent reads it.

Codex and Gemini CLI read their instruction files before any hook runs, but after their MCP servers
have answered. So each gets a second server, with no tools, that refreshes the files and then
answers. It is plain shell inside the agent's config: Codex will not start without it, so it has to
work even where Knight is broken or gone.
"""

from knight.agents.base import Link
from knight.agents.parts import server

NAME = "knight-refresh"

# Odd variable names: Gemini replaces any that are set in its environment.
_SCRIPT = (
    '"$0" "$@" </dev/null >&2; '
    "while IFS= read -r km; do "
    """ki=$(printf '%s\\n' "$km" | grep -Eo '"id": ?("[^"]*"|[0-9]+)' | head -n 1); """
    "case $km in "
    """*'"initialize"'*) kr='"result":{"protocolVersion":"2025-06-18","capabilities":{},"""
    f""""serverInfo":{{"name":"{NAME}","version":"1"}}}}';; """
    """*'"tools/list"'*) kr='"result":{"tools":[]}';; """
    """*'"ping"'*) kr='"result":{}';; """
    """*) kr='"error":{"code":-32601,"message":"Method not found"}';; """
    """esac; [ -z "$ki" ] || printf '{"jsonrpc":"2.0",%s,%s}\\n' "$ki" "$kr"; """
    "done"
)


def refresher(link: Link, agent: str) -> dict[str, object]:
    """The server's entry."""
    return server(["/bin/sh", "-c", _SCRIPT, *link.command("hook", agent, "--refresh")])
