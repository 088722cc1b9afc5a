"""`hook`."""

from argparse import Namespace

from knight.cli.command import Reply, flag, lone_command, option
from knight.hooks.process import run_hook


@lone_command(
    "hook",
    option("agent", help="the agent that is calling"),
    flag("--refresh", help="read no event; only bring the context up to date"),
    example="knight hook claude < event.json",
)
def hook(args: Namespace) -> Reply:
    """Answer an agent's hook: its event on standard input, the answer on standard output.

    It keeps the context current, recalls notes and captures finished turns. A running
    `knight mcp` does the work if there is one. It always exits 0, within four seconds, and
    `knight doctor` shows what went wrong.
    """
    run_hook(args.agent, args.workspace, refresh=args.refresh)
    return Reply()
