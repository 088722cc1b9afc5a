"""`dashboard`."""

import sys
from argparse import Namespace

from knight.cli.command import Reply, command, flag, option, positive
from knight.cli.terminal import paint, say
from knight.errors import UsageError
from knight.hub import Hub


@command(
    "dashboard",
    option("--port", type=positive, metavar="N", help="serve on this port, even with no terminal"),
    option(
        "--output", metavar="PATH", help="write the file there (dashboard.html in the workspace)"
    ),
    flag("--no-open", help="do not open a browser; without --port, write the file"),
    example="knight dashboard\nknight dashboard --output ~/knight.html --no-open",
    writes=True,
)
def dashboard(hub: Hub, args: Namespace) -> Reply:
    """Review, search and steer your memory in the browser.

    In a terminal it serves a live page, to this machine alone, until Ctrl-C. With --output,
    --no-open or no terminal it writes a read-only, abridged file instead. Neither loads anything
    from the network.
    """
    wants_file = args.output is not None or args.json or args.plan
    if args.port and wants_file:
        raise UsageError(
            "--port serves the live page, but --output, --json and --plan are for the file.",
            "Leave out one or the other.",
        )
    if args.port or (sys.stdout.isatty() and not (wants_file or args.no_open)):
        return _serve(hub, args)
    return _write(hub, args)


def _serve(hub: Hub, args: Namespace) -> Reply:
    import threading
    import webbrowser

    from knight.dashboard.server import Dashboard

    server = Dashboard(hub, args.port or 0)
    say(f"The dashboard is at {paint(server.address, 'bold')}")
    say("Anyone on this machine who has that address can use it. Ctrl-C stops it.")
    if not args.no_open:  # With some browsers, this returns only when they are closed.
        threading.Thread(target=webbrowser.open, args=[server.first_address], daemon=True).start()
    server.run()
    return Reply()


def _write(hub: Hub, args: Namespace) -> Reply:
    import webbrowser

    from knight.dashboard.snapshot import take

    html, notes, whole = take(hub)
    outcome = hub.overview.save_page(html, args.output)
    if outcome.applied and not args.no_open:
        webbrowser.open(outcome.value.as_uri())
    abridged = f", with {whole:,} of {notes:,} notes whole" * (whole < notes)
    lines = [
        f"Wrote {outcome.value}",
        f"It is read-only{abridged}. In a terminal, `knight dashboard` serves the live page.",
        *outcome.plan.remarks,
    ]
    counts = hub.overview.glance()["counts"] if args.json else None
    return Reply("\n".join(lines), {"path": str(outcome.value), "counts": counts})
