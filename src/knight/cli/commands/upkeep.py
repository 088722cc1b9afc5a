"""`adopt`, `upgrade` and `rollback`."""

import sys
from argparse import Namespace

from knight.cli import terminal
from knight.cli.command import Reply, changed, command, flag, option, positive
from knight.cli.terminal import paint
from knight.errors import UsageError
from knight.hub import Hub
from knight.workspace.paths import shorten
from knight.workspace.text import plural


@command("adopt", example="knight adopt --plan\nknight adopt --workspace ~/notes", writes=True)
def adopt(hub: Hub, args: Namespace) -> Reply:
    """Add what Knight needs to a workspace you already use, changing none of your files.

    A full backup comes first. Each of Knight's files is then preserved (you have it), added,
    put beside yours as a sidecar, or left for manual review.
    """
    outcome = hub.upkeep.adopt()
    items, backup = outcome.value
    reply = changed(
        f"Adopted {shorten(hub.workspace.root)}.",
        outcome,
        backup=backup,
        files=[item._asdict() for item in items],
    )
    return reply._replace(text=f"{reply.text}\nNext: knight upgrade, then knight connect --all.")


@command(
    "upgrade",
    flag("--replace-scripts", help="swap the scripts of knight-os for launchers, keeping a copy"),
    example="knight upgrade --plan\nknight upgrade",
    writes=True,
)
def upgrade(hub: Hub, args: Namespace) -> Reply:
    """Bring the workspace up to this version of Knight.

    After a backup it runs pending migrations, adds new templates and refreshes launchers that you
    have not edited. It offers to restore a missing core file, and --yes accepts.
    """
    hub.workspace.require_known_format()
    live = not (args.yes or args.plan) and sys.stdin.isatty()
    restore, replace_scripts = args.yes, args.replace_scripts
    if live and (lost := hub.upkeep.restorable()):
        restore = terminal.agree(f"Restore the missing {', '.join(lost)}?", default=True)
    if live and not replace_scripts and hub.upkeep.knight_os_scripts():
        question = "scripts/ still runs knight-os. Have it start Knight, and keep the old scripts?"
        replace_scripts = terminal.agree(question, default=True)
    outcome = hub.upkeep.upgrade(restore=restore, replace_scripts=replace_scripts)
    before, after, backup = outcome.value
    return changed(
        f"Upgraded to format {after}." if backup else "The workspace is up to date.",
        outcome,
        from_version=before,
        to_version=after,
        backup=backup,
    )


@command(
    "rollback",
    option("backup", nargs="?", help="a name or number from --list (the newest)"),
    flag("--list", help="list the backups"),
    flag("--restore-missing", help="also put back every note that has gone since"),
    option("--restore", action="append", metavar="PATH", help="put back only this file (repeats)"),
    option("--prune", type=positive, metavar="N", help="delete all but the newest N backups"),
    example="knight rollback --dry-run\nknight rollback --restore MEMORY.md\n"
    "knight rollback --prune 3",
    writes=True,
)
def rollback(hub: Hub, args: Namespace) -> Reply:
    """Take back a setup, adopt or upgrade, keeping all that you have done since.

    It shows each file first, and restores missing core files. It never overwrites SOUL.md,
    MEMORY.md, USER.md, REDLINES.md, .env or .git. `knight undo` reverses it.
    """
    modes = [args.list, args.prune, args.restore, args.restore_missing]
    if sum(map(bool, modes)) > 1 or (args.backup and (args.list or args.prune)):
        raise UsageError("These options do different things.", "Give one of them at a time.")
    if args.list:
        return _listing(hub)
    if args.prune:
        pruned = hub.upkeep.prune(args.prune)
        return changed(f"Deleted {plural(len(pruned.value), 'backup')}.", pruned)
    if args.restore:
        return changed("Restored.", hub.upkeep.restore(args.restore, args.backup))
    chosen = args.backup
    if chosen is None and not hub.upkeep.backups():
        return _listing(hub)
    if chosen is None and not (args.yes or args.plan):
        terminal.say(_listing(hub).text, stream=sys.stderr)
        usual = next((b["number"] for b in hub.upkeep.backups() if b["changes"] != 0), 1)
        chosen = terminal.ask("Which one", str(usual))
    outcome = hub.upkeep.rollback(chosen, restore_missing=args.restore_missing)
    heading = f"Rolled back {outcome.value}; `knight undo` reverses that."
    if not outcome.plan.changes:
        heading = f"Nothing is left to take back from {outcome.value}."
    return changed(heading, outcome, backup=outcome.value)


def _listing(hub: Hub) -> Reply:
    backups = hub.upkeep.backups()
    lines = []
    for backup in backups:
        what = "made by knight-os"
        if backup["changes"] is not None:
            what = f"before {backup['operation']} ({plural(backup['changes'], 'change')})"
        lines.append(f"{backup['number']:>3}  {backup['name']:<25}{paint(what, 'dim')}")
    return Reply("\n".join(lines) or "There are no backups.", {"backups": backups})
