"""`repositories`, `seal` and `unseal`."""

from argparse import Namespace

from knight.cli.command import Reply, changed, command, option
from knight.hub import Hub

_FOLDER = option("folder", help="a repository, or a folder that holds several")


@command("repositories", example="knight repositories")
def repositories(hub: Hub, args: Namespace) -> Reply:
    """List the repositories in which agents have worked, and which are sealed."""
    found = hub.repositories.known()
    width = max((len(item["name"]) for item in found), default=0)
    lines = [
        f"{item['name']:<{width}}  {item['id']}{'  (sealed)' if item['sealed'] else ''}"
        for item in found
    ]
    return Reply("\n".join(lines) or "No agent has worked in a repository yet.", found)


@command("seal", _FOLDER, example="knight seal ~/clients/acme", writes=True)
def seal(hub: Hub, args: Namespace) -> Reply:
    """Keep a repository from every agent that works outside it.

    What is said in a repository already stays there, but an agent elsewhere can ask for it. A seal
    closes that way too, in every clone and worktree. Your own commands still see everything.
    """
    outcome = hub.repositories.seal(args.folder)
    return Reply(
        f"Sealed {', '.join(outcome.value)}.", changed("", outcome, sealed=outcome.value).data
    )


@command("unseal", _FOLDER, example="knight unseal ~/clients/acme", writes=True)
def unseal(hub: Hub, args: Namespace) -> Reply:
    """Take the seal off a repository, so that agents elsewhere can search it when they ask to."""
    outcome = hub.repositories.unseal(args.folder)
    return Reply(
        f"Unsealed {', '.join(outcome.value)}.", changed("", outcome, unsealed=outcome.value).data
    )
