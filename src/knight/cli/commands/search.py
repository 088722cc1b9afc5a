"""`search`, `index` and `watch`."""

import time
from argparse import Namespace

from knight.cli.command import Option, Reply, command, flag, key_values, option, positive
from knight.cli.terminal import complain, paint, say
from knight.errors import KnightError
from knight.hub import Hub
from knight.workspace.notices import Notice
from knight.workspace.text import plural

MAX_WARNINGS = 20
WATCH_SECONDS = 1.0
_WIDTH = 160


def _repeatable(*names: str, metavar: str, help: str) -> Option:
    def split(text: str) -> list[str]:
        return [part.strip() for part in text.split(",") if part.strip()]

    return option(*names, action="extend", type=split, default=[], metavar=metavar, help=help)


@command(
    "search",
    option("query", nargs="*", help='words or a question; also "a phrase", AND, OR, NOT, tag:x'),
    option("--limit", "-n", type=positive, default=10, metavar="N", help="passages a page (10)"),
    option("--page", type=positive, default=1, metavar="N", help="which page (1)"),
    option(
        "--mode",
        "--search-type",
        default="hybrid",
        choices=("hybrid", "text", "vector", "semantic", "title", "permalink"),
        metavar="MODE",
        help="hybrid (the default), text, vector, title or permalink",
    ),
    _repeatable("--tag", metavar="TAG", help="only notes with this tag"),
    _repeatable("--type", metavar="TYPE", help="only notes of this type"),
    _repeatable("--category", metavar="NAME", help="only observations of this category"),
    option("--status", help="only notes with this status"),
    option("--folder", help="only notes under this folder"),
    option("--after", "--since", metavar="WHEN", help="only notes from this date or timeframe on"),
    option("--before", metavar="WHEN", help="only notes before this date or timeframe"),
    option(
        "--meta",
        action="extend",
        type=key_values,
        default=[],
        metavar="KEY=VALUE",
        help='a frontmatter value, or JSON such as {"priority": {"$gte": 2}}',
    ),
    option("--valid-at", metavar="DATE", help="only observations that held on this day"),
    flag("--history", help="include facts that were superseded"),
    example='knight search "where did we put the spare key"\n'
    "knight search deploy --tag work --after 30d",
)
def search(hub: Hub, args: Namespace) -> Reply:
    """Find passages by their words and their meaning."""
    from knight.index.search.results import result_text, strong_count
    from knight.tools.search_text import WEAK, result_body, result_heading

    found = hub.search.search(
        " ".join(args.query),
        page=args.page,
        page_size=args.limit,
        search_type=args.mode,
        tags=args.tag,
        note_types=args.type,
        categories=args.category,
        status=args.status,
        folder=args.folder,
        after_date=args.after,
        before_date=args.before,
        metadata_filters=dict(args.meta),
        valid_at=args.valid_at,
        history=args.history,
    )
    for notice in found["notices"]:
        hub.listener.warn(notice)
    results, strong = found["results"], strong_count(found)
    parts = [f"{paint(result_heading(r), 'bold')}\n{result_body(r)}" for r in results[:strong]]
    if weak := [f"  {r['id']}  {' '.join(result_text(r).split())}" for r in results[strong:]]:
        lines = (line if len(line) <= _WIDTH else f"{line[:_WIDTH]}…" for line in weak)
        parts.append(paint("\n".join([WEAK, *lines]), "dim"))
    if found["has_more"]:
        parts.append(paint(f"More with --page {args.page + 1}.", "dim"))
    return Reply("\n\n".join(parts) or "No results.", found)


@command(
    "index",
    flag("--no-embed", help="return as soon as keyword search is ready"),
    flag("--rebuild", help="delete the index first"),
    example="knight index\nknight index --no-embed",
)
def index(hub: Hub, args: Namespace) -> Reply:
    """Bring the search index up to date, and embed every passage.

    Searches keep the index fresh by themselves. Run this once for a large folder, or after
    changing the model. It can be stopped, and carries on where it was.
    """
    report = hub.search.index(embed=not args.no_embed, rebuild=args.rebuild)
    for warning in report["warnings"][:MAX_WARNINGS]:
        hub.listener.warn(warning)
    if (unshown := len(report["warnings"]) - MAX_WARNINGS) > 0:
        hub.listener.warn(Notice("notes", f"{unshown:,} more; --json lists them all."))
    if report["model_problem"] and not args.no_embed:
        hub.listener.warn(report["model_problem"])
    if report["embedded"] == report["passages"] and report["model"]:
        state = "Search by keyword and meaning is ready."
    elif report["model"] and args.no_embed:
        state = "Keyword search is ready; `knight index` adds search by meaning."
    else:
        state = "Search is by keyword only."
    counts = f"{plural(report['notes'], 'note')}, {plural(report['passages'], 'passage')}"
    work = f"{report['updated']:,} updated, {report['newly_embedded']:,} embedded"
    if kinds := [plural(count, kind) for kind, count in report["attachments"].items()]:
        state += f"\nPassed over {', '.join(kinds)}: attachments are not searched."
    return Reply(f"Indexed {counts} ({work}).\n{state}", report)


@command("watch", example="knight watch", reports=False)
def watch(hub: Hub, args: Namespace) -> Reply:
    """Keep the index and the projections current, until stopped.

    Nothing depends on it: searches and conversations check for themselves. It saves them the wait.
    """
    import signal

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    say(f"Watching {hub.workspace.root}. Stop with Ctrl+C.")
    hub.index.start()
    reported, failure = 0, ""
    try:
        while True:
            try:
                hub.workspace.reload()
                synced = hub.context.sync(automatic=True)
                for problem in synced.value.problems:
                    hub.listener.warn(problem)
                if synced.plan.changes:
                    say(f"{hub.workspace.now():%H:%M:%S} Updated the projections.")
                failure = ""
            except (KnightError, OSError) as error:
                if str(error) != failure:
                    complain(str(error))
                failure = str(error)
            if (changed := hub.index.freshness.changed) > reported:
                say(f"{hub.workspace.now():%H:%M:%S} Indexed {plural(changed - reported, 'note')}.")
                reported = changed
            time.sleep(WATCH_SECONDS)
    except KeyboardInterrupt:
        return Reply("Stopped.")
    finally:
        hub.index.close()
