"""`history` and `undo`."""

from argparse import Namespace

from knight.cli.command import Reply, changed, command, flag, option, positive
from knight.cli.terminal import paint
from knight.hub import Hub
from knight.workspace.text import plural


@command(
    "history",
    option("--limit", type=positive, default=20, metavar="N", help="how many to show (20)"),
    flag("--all", help="include captures and automatic refreshes"),
    example="knight history --limit 5",
)
def history(hub: Hub, args: Namespace) -> Reply:
    """List what Knight has changed, newest first."""
    entries = hub.history.entries(args.limit, automatic=args.all)
    lines = []
    for entry in entries:
        paths = [change["path"] for change in entry["changes"]]
        files = paths[0] if len(paths) == 1 else plural(len(paths), "path")
        when = entry["time"][:16].replace("T", " ")
        undone = paint(" (undone)", "yellow") if entry["undone"] else ""
        lines.append(f"{entry['id']:>4}  {when}  {entry['title']}{undone}  {paint(files, 'dim')}")
    return Reply("\n".join(lines) or "Knight has changed nothing here.", {"entries": entries})


@command(
    "undo",
    option("id", nargs="?", type=positive, help="a number from `knight history`"),
    example="knight undo\nknight undo 12 --plan",
    writes=True,
)
def undo(hub: Hub, args: Namespace) -> Reply:
    """Reverse the latest change, or the one named.

    Edits made since are kept; where they cannot be, nothing is changed. An undo is a change
    too, and can be undone by its number.
    """
    outcome = hub.history.undo(args.id)
    return changed(f"Undid {outcome.value.id}: {outcome.value.title}", outcome)
