"""`heartbeat` and `compress`."""

import sys
from argparse import ArgumentTypeError, Namespace

from knight.cli.command import Reply, changed, command, flag, option, positive
from knight.cli.progress import TerminalListener
from knight.errors import UsageError
from knight.hub import Hub
from knight.upkeep.heartbeat import logs
from knight.workspace import settings
from knight.workspace.text import plural


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


@command(
    "heartbeat",
    option(
        "--schedule",
        nargs="?",
        const=0,
        type=positive,
        metavar="HOURS",
        help="have cron or launchd run it every 1 to 24 hours (6)",
    ),
    flag("--unschedule", help="stop running it on a schedule"),
    example="knight heartbeat\nknight heartbeat --schedule 4",
    writes=True,
)
def heartbeat(hub: Hub, args: Namespace) -> Reply:
    """Look for lessons and due tasks, archive old logs, refresh the index and sync.

    Prints HEARTBEAT_OK when nothing needs your attention, and otherwise only what does. Agents
    read that reply, so it leaves out sealed repositories.
    """
    if args.unschedule:
        if args.schedule is not None:
            raise UsageError("--schedule and --unschedule contradict each other.", "Give one.")
        return changed("The heartbeat is not scheduled.", hub.heartbeat.schedule(None))
    if args.schedule is not None:
        hours = args.schedule or hub.workspace.config[settings.HEARTBEAT_HOURS]
        heading = f"The heartbeat runs every {plural(hours, 'hour')}."
        return changed(heading, hub.heartbeat.schedule(hours), hours=hours)
    if not sys.stderr.isatty():  # An agent or a log gets both streams, and must see no progress.
        hub.listener = TerminalListener()
    report = hub.heartbeat.run()
    data = {
        "text": report.text(),
        "candidates": [candidate.id for candidate in report.candidates],
        "recurring": [rule.id for rule in report.recurring],
        "due": report.due,
        "problems": report.problems,
        "tasks": report.tasks,
    }
    return Reply(report.text(), data, 0 if all(report.tasks.values()) else 1)


@command(
    "compress",
    option(
        "--days",
        type=_count,
        default=logs.DAYS,
        metavar="N",
        help=f"move logs unchanged for this many days ({logs.DAYS})",
    ),
    option(
        "--threshold",
        type=_count,
        default=logs.THRESHOLD,
        metavar="LINES",
        help=f"do nothing unless the logs hold more lines than this ({logs.THRESHOLD})",
    ),
    flag("--execute", help="move them; only scripts/compress-memory.py needs to be told"),
    example="knight compress --days 14",
    writes=True,
)
def compress(hub: Hub, args: Namespace) -> Reply:
    """Move old session logs to the archive, where search still finds them."""
    if args.execute and args.plan:
        raise UsageError("--execute and --dry-run contradict each other.", "Give one.")
    outcome = hub.heartbeat.compress(args.days, args.threshold)
    count = len(outcome.value)
    return changed(f"Archived {plural(count, 'log')}.", outcome, archived=count)
