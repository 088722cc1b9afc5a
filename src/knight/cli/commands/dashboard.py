"""`dashboard`."""

from argparse import Namespace

from knight.cli.command import Reply, command, flag, option
from knight.hub import Hub


@command(
    "dashboard",
    option("--output", metavar="PATH", help="where to write it (dashboard.html in the workspace)"),
    flag("--no-open", help="do not open it in the browser"),
    example="knight dashboard\nknight dashboard --output ~/knight.html --no-open",
    writes=True,
)
def dashboard(hub: Hub, args: Namespace) -> Reply:
    """Write a page that shows the workspace, and open it.

    The page is one file, readable by you alone, and makes no network request.
    """
    import webbrowser

    from knight.dashboard import render

    glance = hub.overview.glance()
    outcome = hub.overview.save_page(render(glance), args.output)
    if outcome.applied and not args.no_open:
        webbrowser.open(outcome.value.as_uri())
    text = "\n".join([f"Wrote {outcome.value}", *outcome.plan.remarks])
    return Reply(text, {"path": str(outcome.value), "counts": glance["counts"]})
