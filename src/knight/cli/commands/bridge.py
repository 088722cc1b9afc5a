"""`bridge`."""

from argparse import Namespace

from knight.cli.command import Reply, lone_command


@lone_command("bridge", example="knight bridge")
def bridge(args: Namespace) -> Reply:
    """Answer the OpenClaw plugin, on standard input and output.

    The plugin runs this, and names the workspace in each request. It ends when its input closes.
    """
    import os

    from knight.openclaw.bridge import serve_stdio

    if args.workspace:
        os.environ["KNIGHT_WORKSPACE"] = str(args.workspace)
    serve_stdio()
    return Reply()
