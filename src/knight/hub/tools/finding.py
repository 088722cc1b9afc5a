"""The tools that only read: search, read, the graph and schemas."""

from knight.errors import UsageError
from knight.hub import Hub
from knight.hub.tools.projects import every_project, search_projects
from knight.hub.tools.tool import IDENTIFIER, Answer, Arguments, Parameter, Tool

MAX_READ = 60_000
"""Clients cut a longer result, so it is cut here, at a line, with a word on how to go on."""

_COMPACT_CHARS = 160
_COMPACT_BUDGET = 2400
_LEAD_BUDGET = 1200

_PAGE = Parameter("page", "integer")
_PAGE_SIZE = Parameter("page_size", "integer", aliases=("limit", "per_page"))
_COMPACT = Parameter("compact", "boolean", listed=False)
_TYPE = Parameter("note_type", required=True, aliases=("type",))


def _search(hub: Hub, arguments: Arguments) -> Answer:
    from knight.hub.search import render_results

    projects = arguments.pop("projects", [])
    if arguments.pop("search_all_projects", False):
        projects = every_project(hub)
    compact = arguments.pop("compact", False)
    found = (
        search_projects(hub, projects, arguments) if projects else hub.search.search(**arguments)
    )
    for result in found["results"] if compact else ():
        result["content"] = result["content"][:_COMPACT_CHARS]
    return Answer(render_results(found), found)


def _read(hub: Hub, arguments: Arguments) -> Answer:
    from knight.hub.editing.lookup import AmbiguousNoteError, NoSuchNoteError
    from knight.index.results import page_of

    part = page_of(arguments.get("page", 1), arguments.get("page_size", 10))
    first, last = arguments.get("start_line"), arguments.get("end_line")
    try:
        note = hub.notes.read(arguments["identifier"], start_line=first, end_line=last)
    except (NoSuchNoteError, AmbiguousNoteError) as error:
        code = "NOTE_NOT_FOUND" if isinstance(error, NoSuchNoteError) else "AMBIGUOUS_NOTE"
        blank = dict.fromkeys(("title", "permalink", "file_path", "content", "frontmatter"))
        miss = {"error": code, "message": str(error), "related_results": error.similar[part]}
        return Answer(str(error), blank | miss, is_error=True)
    if part.start:
        raise UsageError("A note has lines, not pages.", "Use start_line and end_line.")
    text = note["content"]
    if last is None and 0 < (cut := text.find("\n", MAX_READ) + 1) < len(text):
        text = text[:cut]
        note["end_line"] = note["start_line"] + text.count("\n") - 1
        note["warnings"].append(
            f"This is not the whole note: go on with start_line={note['end_line'] + 1}."
        )
    body = text
    if first is None and last is None and not arguments.get("include_frontmatter"):
        body = "".join(text.split("\n", note["body_line"] - 1)[note["body_line"] - 1 :])
        note["start_line"] = note["body_line"]
    if not arguments.get("include_content", True):
        text = f"{note['file_path']}: {note['total_lines']} lines, checksum {note['checksum']}"
        return Answer(text, {**note, "content": None})
    footer = "".join(f"\n[{warning}]" for warning in note["warnings"])
    return Answer(text + footer or "[The note is empty.]", {**note, "content": body})


def _context(hub: Hub, arguments: Arguments) -> Answer:
    from knight.hub.graph_text import render_context

    if arguments.pop("compact", False):
        arguments.setdefault("budget", _COMPACT_BUDGET)
    found = hub.graph.context(**arguments)
    return Answer(render_context(found), found)


def _recent(hub: Hub, arguments: Arguments) -> Answer:
    from knight.hub.graph_text import render_context, render_recent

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
    from knight.hub.graph_text import render_tasks
    from knight.index.results import page_of

    part = page_of(arguments.get("page", 1), arguments.get("page_size", 50))
    tasks = hub.graph.tasks(closed=arguments.get("include_done", False))
    return _page(render_tasks(tasks[part]), "tasks", tasks[part], len(tasks) - part.stop)


def _links(hub: Hub, arguments: Arguments) -> Answer:
    from knight.hub.graph_text import render_links, render_unresolved
    from knight.index.results import page_of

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


def _validate(hub: Hub, arguments: Arguments) -> Answer:
    from knight.hub.notes_text import render_validation

    report = hub.schemas.validate(**arguments)
    return Answer(render_validation(report), report)


def _infer(hub: Hub, arguments: Arguments) -> Answer:
    from knight.hub.notes_text import render_inference

    inference = hub.schemas.infer(**arguments)
    return Answer(render_inference(inference), inference)


def _diff(hub: Hub, arguments: Arguments) -> Answer:
    from knight.hub.notes_text import render_difference

    difference = hub.schemas.diff(**arguments)
    return Answer(render_difference(difference), difference)


TOOLS = (
    Tool(
        "search_notes",
        "Search the user's notes and memory by words and meaning. Returns passages, best first, "
        "each with an id for forget or supersedes. Filters alone also work.",
        (
            Parameter(
                "query",
                description='A question or words; also "phrase", AND, OR, NOT, tag:x',
                aliases=("q", "search", "text"),
            ),
            _PAGE,
            _PAGE_SIZE,
            Parameter(
                "search_type", description="hybrid (default), text, vector, title, permalink"
            ),
            Parameter("tags", "array", aliases=("tag",)),
            Parameter("note_types", "array", aliases=("note_type", "types", "type")),
            Parameter("categories", "array", aliases=("category",)),
            Parameter("status"),
            Parameter("folder", aliases=("directory", "dir")),
            Parameter("after_date", description="A date, or e.g. 7d", aliases=("since",)),
            Parameter("before_date"),
            Parameter("metadata_filters", "object", 'Frontmatter, e.g. {"priority":{"$gte":2}}'),
            Parameter(
                "history", "boolean", "Include superseded facts", aliases=("include_history",)
            ),
            Parameter("entity_types", "array", listed=False),
            Parameter("min_similarity", "number", listed=False),
            *(
                Parameter(name, listed=False)
                for name in ("valid_at", "valid_overlaps", "time_kind")
            ),
            Parameter("projects", "array", listed=False),
            Parameter("search_all_projects", "boolean", listed=False),
            _COMPACT,
        ),
        _search,
        read_only=True,
    ),
    Tool(
        "read_note",
        "Read a note, or some of its lines.",
        (
            IDENTIFIER,
            Parameter("start_line", "integer"),
            Parameter("end_line", "integer"),
            Parameter("include_frontmatter", "boolean"),
            Parameter("include_content", "boolean", listed=False),
            _PAGE.unlisted,
            _PAGE_SIZE.unlisted,
        ),
        _read,
        read_only=True,
    ),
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
            _PAGE,
            _PAGE_SIZE.unlisted,
            Parameter("budget", "integer", listed=False),
            _COMPACT,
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
            _PAGE,
            _PAGE_SIZE,
            Parameter("depth", "integer", listed=False),
        ),
        _recent,
        read_only=True,
    ),
    Tool(
        "list_tasks",
        "List open task notes and checkboxes.",
        (Parameter("include_done", "boolean"), _PAGE, _PAGE_SIZE.unlisted),
        _tasks,
        read_only=True,
    ),
    Tool(
        "list_links",
        "List a note's links and backlinks, or find unresolved links or orphan notes.",
        (
            Parameter("identifier"),
            Parameter("find", choices=("unresolved", "orphans")),
            _PAGE,
            _PAGE_SIZE.unlisted,
        ),
        _links,
        read_only=True,
    ),
    Tool(
        "schema_validate",
        "Check a note, or the notes of a type, against their Picoschema.",
        (Parameter("note_type", aliases=("type",)), Parameter("identifier")),
        _validate,
        read_only=True,
    ),
    Tool(
        "schema_infer",
        "Suggest a schema from the notes of a type.",
        (_TYPE, Parameter("threshold", "number")),
        _infer,
        read_only=True,
    ),
    Tool(
        "schema_diff",
        "Show how the notes of a type have drifted from its schema.",
        (_TYPE,),
        _diff,
        read_only=True,
    ),
)
