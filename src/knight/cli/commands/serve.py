"""`mcp`."""

from argparse import Namespace
from pathlib import Path

from knight.cli.command import Reply, command
from knight.hub import Hub


@command("mcp", example="knight mcp --workspace ~/notes", reports=False)
def mcp(hub: Hub, args: Namespace) -> Reply:
    """Serve the notes to an agent over MCP, on standard input and output.

    `knight connect` sets agents up to run this. It ends when its input closes.
    """
    from knight.mcp import serve

    serve(hub.working_in(Path.cwd()))
    return Reply()
