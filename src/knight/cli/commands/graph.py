"""`context`, `links`, `recent` and `tasks`."""

from argparse import Namespace

from knight.cli.command import Reply, command, flag, option, positive
from knight.errors import UsageError
from knight.hub import Hub

PAGE = option("--page", type=positive, default=1, metavar="N", help="which page (1)")


@command(
    "context",
    option("url", help="a note, a folder, or a pattern such as memory://projects/*"),
    option("--depth", type=int, default=1, metavar="N", help="how many links to follow (1)"),
    option("--timeframe", metavar="WHEN", help="only related notes changed in this time"),
    option("--max-related", type=int, default=10, metavar="N", help="related notes for each (10)"),
    option("--budget", type=positive, default=8000, metavar="N", help="characters in all (8000)"),
    option("--limit", type=positive, default=10, metavar="N", help="notes a page (10)"),
    PAGE,
    example='knight context "Token Store" --depth 2\nknight context "memory://projects/*"',
)
def context(hub: Hub, args: Namespace) -> Reply:
    """Show notes together with those linked to and from them."""
    from knight.tools.graph_text import render_context

    found = hub.graph.context(
        args.url,
        depth=args.depth,
        timeframe=args.timeframe,
        page=args.page,
        page_size=args.limit,
        max_related=args.max_related,
        budget=args.budget,
    )
    return Reply(render_context(found), found)


@command(
    "links",
    option("note", nargs="?", help="a title, alias, permalink or path"),
    flag("--unresolved", help="list the links that lead to no note"),
    flag("--orphans", help="list the notes that are linked to no other"),
    example='knight links "Token Store"\nknight links --unresolved',
)
def links(hub: Hub, args: Namespace) -> Reply:
    """Show a note's links and backlinks, or find unresolved links and orphans."""
    from knight.tools.graph_text import render_links, render_unresolved

    if bool(args.note) + args.unresolved + args.orphans != 1:
        raise UsageError("Give one of a note, --unresolved or --orphans.", "See `knight links -h`.")
    if args.unresolved:
        unresolved = hub.graph.unresolved()
        return Reply(render_unresolved(unresolved), {"unresolved": unresolved})
    if args.orphans:
        orphans = hub.graph.orphans()
        text = "\n".join(note["file_path"] for note in orphans)
        return Reply(text or "Every note is linked to another.", {"orphans": orphans})
    found = hub.graph.links(args.note)
    return Reply(render_links(found), found)


@command(
    "recent",
    option("--timeframe", "--since", default="7d", metavar="WHEN", help="how far back (7d)"),
    option("--type", action="append", default=[], help="only notes of this type"),
    option("--limit", type=positive, default=20, metavar="N", help="notes a page (20)"),
    PAGE,
    example='knight recent --timeframe 24h\nknight recent --timeframe "last week" --type task',
)
def recent(hub: Hub, args: Namespace) -> Reply:
    """List the notes that changed lately, newest first."""
    from knight.tools.graph_text import render_recent

    found = hub.graph.recent(
        args.timeframe, note_types=args.type, page=args.page, page_size=args.limit
    )
    return Reply(render_recent(found), found)


@command(
    "tasks",
    option("action", nargs="?", choices=["done"], help="mark TASK as done"),
    option("task", nargs="*", metavar="TASK", help="a task's id, or some of its words"),
    option(
        "--due",
        nargs="?",
        const=True,
        default=False,
        metavar="WHEN",
        help="only those overdue or due by then (in a week)",
    ),
    flag("--all", help="include finished ones"),
    example='knight tasks --due\nknight tasks --due "this month"\nknight tasks done passport',
    writes=True,
)
def tasks(hub: Hub, args: Namespace) -> Reply:
    """List open tasks by due date, or mark one as done.

    Tasks are notes of type task, unticked checkboxes, and reminders that you gave an agent.
    """
    from knight.tools.graph_text import render_closed, render_tasks

    if args.action:
        if not args.task:
            raise UsageError("No task was named.", "Give its id from `knight tasks`, or its words.")
        closed = hub.graph.close_task(" ".join(args.task)).value
        return Reply(render_closed(closed), closed)
    found = hub.graph.tasks(closed=args.all, due=args.due)
    text = (
        render_tasks(found, hub.workspace.now().date())
        if found or not args.due
        else "Nothing is due."
    )
    return Reply(text, {"tasks": found})
