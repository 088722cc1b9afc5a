"""`hook`."""

import os
import sys
import threading
from argparse import Namespace

from knight.cli.command import Reply, flag, lone_command, option
from knight.cli.terminal import write_verbatim
from knight.hooks.hook import Hook
from knight.workspace.notices import Notice

_DEADLINE_SECONDS = 4.0
_MOST_INPUT = 64 * 1024 * 1024


@lone_command(
    "hook",
    option("agent", help="the agent that is calling"),
    flag("--refresh", help="read no event; only bring the context up to date"),
    example="knight hook claude < event.json",
)
def hook(args: Namespace) -> Reply:
    """Answer an agent's hook: its event on standard input, the answer on standard output.

    It keeps the context current, recalls notes and captures finished turns. It always exits 0,
    within four seconds; `knight doctor` shows what went wrong.
    """
    run = Hook(args.agent, args.workspace)

    def give_up() -> None:
        run.warn(Notice("hook", f"The hook was stopped after {_DEADLINE_SECONDS:g} seconds."))
        os._exit(0)  # the next writer settles anything half done

    # A thread, since a signal would wait for a call into SQLite or the model to return.
    watchdog = threading.Timer(_DEADLINE_SECONDS, give_up)
    watchdog.daemon = True
    watchdog.start()
    with run.guarded():
        if args.refresh:
            run.refresh()
        else:
            write_verbatim(run.respond(sys.stdin.buffer.read(_MOST_INPUT)))
    watchdog.cancel()
    return Reply()
