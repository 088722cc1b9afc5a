"""`version` and `completion`."""

from argparse import Namespace

from knight import __version__
from knight.cli.command import Reply, lone_command, option
from knight.cli.commands import MODULE_OF
from knight.cli.parser import build


@lone_command("version", example="knight version", reports=True)
def version(args: Namespace) -> Reply:
    """Print the version."""
    return Reply(f"knight-os v{__version__}", {"name": "knight-os", "version": __version__})


@lone_command(
    "completion",
    option("shell", choices=("bash", "zsh", "fish"), help="the shell to complete in"),
    example='eval "$(knight completion bash)"',
)
def completion(args: Namespace) -> Reply:
    """Print a script that completes commands and flags in your shell."""
    import shtab

    return Reply(shtab.complete(build(MODULE_OF), args.shell))
