"""The tools that follow links and list notes and tasks."""

from knight.errors import UsageError
from knight.hub import Hub
from knight.tools.tool import (
    COMPACT,
    PAGE,
    PAGE_SIZE,
    Answer,
    Arguments,
    Parameter,
    Tool,
)

_COMPACT_BUDGET = 2400

_LEAD_BUDGET = 1200


def _context(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.graph_text import render_context

    if arguments.pop("compact", False):
        arguments.setdefault("budget", _COMPACT_BUDGET)
    found = hub.graph.context(**arguments)
    return Answer(render_context(found), found)


def _recent(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.graph_text import render_context, render_recent

    depth, types = arguments.pop("depth", 1), arguments.pop("type", [])
    found = hub.graph.recent(**arguments, note_types=types)
    if depth in (0, 1):
        return Answer(render_recent(found), found, listing=found["results"])
    around = [
        hub.graph.context(f"/{note['file_path']}", depth=depth, budget=_LEAD_BUDGET)
        for note in found["results"]
    ]
    text = "\n\n".join([render_recent(found), *map(render_context, around)])
    return Answer(text, {**found, "context": [item for one in around for item in one["results"]]})


def _tasks(hub: Hub, arguments: Arguments) -> Answer:
    from knight.index.search.results import page_of
    from knight.tools.graph_text import render_tasks

    part = page_of(arguments.get("page", 1), arguments.get("page_size", 50))
    tasks = hub.graph.tasks(
        closed=arguments.get("include_done", False), due=arguments.get("due", False)
    )
    return _page(
        render_tasks(tasks[part], hub.workspace.now().date()),
        "tasks",
        tasks[part],
        len(tasks) - part.stop,
    )


def _close_task(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.graph_text import render_closed

    closed = hub.graph.close_task(arguments["task"]).value
    return Answer(render_closed(closed), closed)


def _links(hub: Hub, arguments: Arguments) -> Answer:
    from knight.index.search.results import page_of
    from knight.tools.graph_text import render_links, render_unresolved

    if bool(arguments.get("identifier")) == ("find" in arguments):
        raise UsageError("list_links takes one of identifier and find.", "Give just one.")
    part = page_of(arguments.get("page", 1), arguments.get("page_size", 50))
    if arguments.get("find") == "unresolved":
        links = hub.graph.unresolved()
        return _page(
            render_unresolved(links[part]), "unresolved", links[part], len(links) - part.stop
        )
    if arguments.get("find") == "orphans":
        notes = hub.graph.orphans()
        text = "\n".join(note["file_path"] for note in notes[part]) or "No orphans."
        return _page(text, "orphans", notes[part], len(notes) - part.stop)
    found = hub.graph.links(arguments["identifier"])
    left = max(len(found["outgoing"]), len(found["backlinks"])) - part.stop
    found["outgoing"], found["backlinks"] = found["outgoing"][part], found["backlinks"][part]
    answer = _page(render_links(found), "backlinks", found["backlinks"], left)
    return answer._replace(data={**found, **answer.data})


def _page(text: str, key: str, items: object, left: int) -> Answer:
    more = f"\n{left:,} more on later pages." if left > 0 else ""
    return Answer(text + more, {key: items, "has_more": left > 0})


TOOLS = (
    Tool(
        "build_context",
        "Get notes with those linked to and from them.",
        (
            Parameter(
                "url",
                description="A note, a folder or a pattern: memory://projects/*",
                required=True,
                aliases=("uri", "identifier"),
            ),
            Parameter("depth", "integer"),
            Parameter("timeframe", aliases=("since",)),
            Parameter("max_related", "integer"),
            PAGE,
            PAGE_SIZE.unlisted,
            Parameter("budget", "integer", listed=False),
            COMPACT,
        ),
        _context,
        read_only=True,
    ),
    Tool(
        "recent_activity",
        "List recently changed notes.",
        (
            Parameter("timeframe", description="e.g. 24h, 7d, yesterday", aliases=("since",)),
            Parameter("type", "array", aliases=("types", "note_type", "note_types")),
            PAGE,
            PAGE_SIZE,
            Parameter("depth", "integer", listed=False),
        ),
        _recent,
        read_only=True,
    ),
    Tool(
        "list_tasks",
        "List open tasks and reminders, by due date.",
        (
            Parameter("due", description="Only those due by then, e.g. today, this week"),
            Parameter("include_done", "boolean"),
            PAGE,
            PAGE_SIZE.unlisted,
        ),
        _tasks,
        read_only=True,
    ),
    Tool(
        "close_task",
        "Mark a task as done.",
        (Parameter("task", description="Its id or words", required=True, aliases=("id", "text")),),
        _close_task,
    ),
    Tool(
        "list_links",
        "List a note's links and backlinks, or find unresolved links or orphan notes.",
        (
            Parameter("identifier"),
            Parameter("find", choices=("unresolved", "orphans")),
            PAGE,
            PAGE_SIZE.unlisted,
        ),
        _links,
        read_only=True,
    ),
)
