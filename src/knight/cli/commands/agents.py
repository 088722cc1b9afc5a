"""`connect` and `disconnect`."""

from argparse import BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING

from knight.agents import NAMES
from knight.cli.command import Reply, changed, command, flag, option
from knight.cli.terminal import complain
from knight.errors import NotFoundError, UsageError
from knight.hub import Hub

if TYPE_CHECKING:
    from knight.hub.agents import Connected
    from knight.workspace.plan import Outcome

_AGENTS = option("agents", nargs="*", metavar="AGENT", help=", ".join(NAMES))


@command(
    "connect",
    _AGENTS,
    flag("--all", help="every agent that is installed"),
    option("--capture", action=BooleanOptionalAction, help="store their turns as notes (default)"),
    example="knight connect claude codex\nknight connect --all --no-capture",
    writes=True,
)
def connect(hub: Hub, args: Namespace) -> Reply:
    """Give agents your context, search and memory, in every folder.

    It adds the context, the MCP server and the hooks to each agent's user-level settings and
    leaves the rest of them as it is. `knight disconnect` puts everything back.
    """
    names = _chosen(args, hub.agents.installed() if args.all else [])
    if not names:
        raise NotFoundError("No agent was found on this machine.", "Install one, or name it.")
    return _reply("Connected", hub.agents.connect(names, capture=args.capture))


@command(
    "disconnect",
    _AGENTS,
    flag("--all", help="every agent that is connected"),
    example="knight disconnect codex",
    writes=True,
    creates_workspace=True,  # it must work after the workspace is gone
)
def disconnect(hub: Hub, args: Namespace) -> Reply:
    """Take Knight out of agents' settings. Your notes stay."""
    names = _chosen(args, hub.agents.connected(anywhere=True) if args.all else [])
    if not names:
        return Reply("No agent is connected.", {"agents": [], "failed": {}})
    return _reply("Disconnected", hub.agents.disconnect(names))


def _chosen(args: Namespace, found: list[str]) -> list[str]:
    if not (args.agents or args.all):
        raise UsageError("No agent was named.", f"Name any of {', '.join(NAMES)}, or pass --all.")
    return [*args.agents, *found]


def _reply(done: str, outcome: Outcome[Connected]) -> Reply:
    agents, failed = outcome.value
    for name, problem in failed.items():
        complain(f"{name} was left as it was.", problem)
    reply = changed(f"{done} {', '.join(agents)}.", outcome, agents=agents, failed=failed)
    return Reply(reply.text if agents else "", reply.data, 1 if failed else 0)
