"""`mcp`."""

import sys
from argparse import Namespace

from knight.cli.command import Reply, command, flag
from knight.cli.terminal import say
from knight.hub import Hub


@command(
    "mcp",
    flag("--text-only", help="leave out structured results, for an agent that would forward both"),
    flag("--context", help="also offer the standing context, as a tool and as a prompt"),
    example="knight mcp --workspace ~/notes",
    reports=False,
)
def mcp(hub: Hub, args: Namespace) -> Reply:
    """Serve the notes to an agent over MCP, on standard input and output.

    `knight connect` sets agents up to run this. It also answers their hooks, which spares
    each prompt the loading of the index and the model. It ends when its input closes.
    """
    from knight.hooks.server import answering_hooks
    from knight.mcp import serve

    if sys.stderr.isatty():
        say("Serving MCP on standard input and output. Ctrl-D stops it.", stream=sys.stderr)
    serve(hub, answering_hooks(hub), text_only=args.text_only, gives_context=args.context)
    return Reply()
