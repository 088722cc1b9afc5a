"""The tools for single facts."""

from knight.errors import UsageError
from knight.hub import Hub
from knight.notes.address import parse_address, passage_id
from knight.tools.tool import Answer, Arguments, Parameter, Tool

_DESCRIBING = (
    *(Parameter(name) for name in ("title", "date", "type", "heading", "updated_at", "repository")),
    *(Parameter(name, "number") for name in ("score", "relevance")),
    Parameter("superseded", "boolean"),
)
"""The rest of a search result, so that one can be passed to `forget` whole."""


def _remember(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.notes_text import render_remembered

    fact = hub.facts.remember(**arguments).value
    return Answer(render_remembered(fact), fact)


def _forget(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.notes_text import render_forgotten

    targets = [*arguments.get("ids", ()), *filter(None, [_target(arguments)])]
    outcome = hub.facts.forget(*targets, purge=arguments.get("purge", False))
    return Answer(render_forgotten(outcome.value, outcome.entry, quoting=False), outcome.value)


def _target(arguments: Arguments) -> str | None:
    """The id, or one made from whichever fields of a search result were given."""
    given: str | None = arguments.get("id")
    note = arguments.get("file_path") or arguments.get("permalink") or given
    first, content = arguments.get("start_line"), arguments.get("content")
    if given and (parse_address(given) or (first is None and not content)):
        return given
    if not note:
        if first is not None or "end_line" in arguments:
            raise UsageError("Line numbers need a file_path.", "Give the result's id instead.")
        return content
    if content:
        first = first or 1
        return passage_id(note, first, first + content.count("\n"), content)
    if first is None and "end_line" in arguments:
        raise UsageError("end_line needs a start_line.", "Give the result's id instead.")
    return note if first is None else f"{note}:{first}-{arguments.get('end_line', first)}"


TOOLS = (
    Tool(
        "remember",
        "Save one lasting fact. It holds only in this repository, unless everywhere is true.",
        (
            Parameter("text", required=True, aliases=("fact", "content")),
            Parameter("category", description="e.g. preference, decision"),
            Parameter("tags", "array"),
            Parameter(
                "supersedes",
                description="The id or words of the fact this corrects",
                aliases=("supersede", "replaces"),
            ),
            Parameter(
                "everywhere",
                "boolean",
                "True for a fact about the person (their life, tastes, habits), not this work",
            ),
        ),
        _remember,
    ),
    Tool(
        "forget",
        "Remove a fact or passage, and the lines of conversations that said it.",
        (
            Parameter(
                "id",
                description="From search_notes or remember",
                aliases=("identifier", "target"),
            ),
            Parameter("purge", "boolean", listed=False),
            Parameter("ids", "array", listed=False),
            Parameter("file_path", aliases=("path",), listed=False),
            Parameter("permalink", listed=False),
            Parameter("start_line", "integer", aliases=("line",), listed=False),
            Parameter("end_line", "integer", listed=False),
            Parameter("content", aliases=("text", "fact"), listed=False),
            *(parameter.unlisted for parameter in _DESCRIBING),
        ),
        _forget,
        destructive=True,
    ),
)
