"""The tools that search and read notes, and check them against schemas."""

import re
from typing import TYPE_CHECKING

from knight.errors import UsageError
from knight.hub import Hub
from knight.tools.other_workspaces import every_project, search_projects
from knight.tools.tool import (
    COMPACT,
    IDENTIFIER,
    PAGE,
    PAGE_SIZE,
    Answer,
    Arguments,
    Parameter,
    Tool,
)
from knight.workspace.notices import Notice
from knight.workspace.patterns import regex
from knight.workspace.secrets import mark_for

if TYPE_CHECKING:
    from knight.editing.reading import Reading

MAX_READ = 60_000
"""Clients cut a longer result, so it is cut here, at a line, with a word on how to go on."""

_COMPACT_CHARS = 160
_INLINE_DATA = regex(r"(?<=;base64,)[A-Za-z0-9+/=]{1000,}")

_TYPE = Parameter("note_type", required=True, aliases=("type",))


def _search(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.search_text import render_results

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
    from knight.editing.lookup import AmbiguousNoteError, NoSuchNoteError
    from knight.index.search.results import page_of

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
    text = note["content"] = _INLINE_DATA.sub(_left_out, note["content"])
    if len(text) > MAX_READ:
        text = _cut(note)
    body = text
    if first is None and last is None and not arguments.get("include_frontmatter"):
        body = "".join(text.split("\n", note["body_line"] - 1)[note["body_line"] - 1 :])
        note["start_line"] = note["body_line"]
    if not arguments.get("include_content", True):
        text = f"{note['file_path']}: {note['total_lines']} lines, checksum {note['checksum']}"
        return Answer(text, {**note, "content": None})
    footer = "".join(f"\n[{warning}]" for warning in note["warnings"])
    if note["additions"]:
        note["additions"] = note["additions"][:MAX_READ]
        footer += f"\n{note['additions']}"
    return Answer(text + footer or "[The note is empty.]", {**note, "content": body})


def _left_out(data: re.Match[str]) -> str:
    """It is a mark like that of a secret, since an edit must go around it in the same way."""
    return mark_for(f"{len(data[0]):,} characters of inline data")


def _cut(note: Reading) -> str:
    """The lines that fit. A single line that is too long is cut, and can be searched instead."""
    text = note["content"]
    text = text[: text.rfind("\n", 0, MAX_READ) + 1 or MAX_READ]
    whole = text.endswith("\n")
    note["end_line"] = note["start_line"] + text.count("\n") - whole
    problem = "This is not the whole note" if whole else f"Line {note['end_line']} is cut short"
    more = note["end_line"] < note["total_lines"]
    step = f"go on with start_line={note['end_line'] + 1}" if more else "search for the rest"
    note["warnings"].append(Notice("cut", f"{problem}: {step}."))
    note["additions"] = None
    return text


def _validate(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.notes_text import render_validation

    report = hub.schemas.validate(**arguments)
    return Answer(render_validation(report), report)


def _infer(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.notes_text import render_inference

    inference = hub.schemas.infer(**arguments)
    return Answer(render_inference(inference), inference)


def _diff(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.notes_text import render_difference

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
            PAGE,
            PAGE_SIZE,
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
            Parameter("everywhere", "boolean", "Also search other repositories"),
            Parameter("entity_types", "array", listed=False),
            Parameter("min_similarity", "number", listed=False),
            *(
                Parameter(name, listed=False)
                for name in ("valid_at", "valid_overlaps", "time_kind")
            ),
            Parameter("projects", "array", listed=False),
            Parameter("search_all_projects", "boolean", listed=False),
            COMPACT,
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
            PAGE.unlisted,
            PAGE_SIZE.unlisted,
        ),
        _read,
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
