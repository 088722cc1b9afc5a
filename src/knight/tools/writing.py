"""The tools that change whole notes."""

from knight.hub import Hub
from knight.notes.edit import OPERATIONS, Edit
from knight.tools.tool import IDENTIFIER, Answer, Arguments, Parameter, Tool

_CHECKSUM = Parameter("expected_checksum", description="Fail if changed since read")
_DIRECTORY = Parameter("is_directory", "boolean")


def _write(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.notes_text import render_written

    note = hub.notes.write(**arguments).value
    return Answer(f"{render_written(note)}\nChecksum {note['checksum']}", note)


def _edit(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.notes_text import render_written

    identifier, create = arguments.pop("identifier"), arguments.pop("create", False)
    expected, edit = arguments.pop("expected_checksum", None), Edit(**arguments)
    note = hub.notes.edit(identifier, edit, expected_checksum=expected, create=create).value
    return Answer(
        f"{render_written(note)}\nChecksum {note['checksum']}",
        {**note, "operation": edit.operation, "fileCreated": note["action"] == "created"},
    )


def _move(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.notes_text import render_moved

    moved = hub.notes.move(
        arguments["identifier"],
        arguments.get("destination_path"),
        folder=arguments.get("destination_folder"),
        is_directory=arguments.get("is_directory", False),
    ).value
    return Answer(render_moved(moved), moved)


def _delete(hub: Hub, arguments: Arguments) -> Answer:
    from knight.tools.notes_text import render_deleted

    outcome = hub.notes.delete(**arguments)
    return Answer(
        render_deleted(outcome.value, outcome.entry), {**outcome.value, "undo": outcome.entry}
    )


TOOLS = (
    Tool(
        "write_note",
        "Create a Markdown note. To add to one that exists, use edit_note.",
        (
            Parameter("title", required=True),
            Parameter("content", required=True),
            Parameter(
                "directory", description="Default: memory", aliases=("folder", "dir", "path")
            ),
            Parameter("tags", "array"),
            Parameter("note_type", aliases=("type", "entity_type")),
            Parameter("metadata", "object", "More frontmatter"),
            Parameter("overwrite", "boolean"),
            _CHECKSUM.unlisted,
        ),
        _write,
        destructive=True,
    ),
    Tool(
        "edit_note",
        "Change part of a note, leaving the rest as it is.",
        (
            IDENTIFIER,
            Parameter("operation", required=True, choices=OPERATIONS),
            Parameter("content", aliases=("new_content", "replacement")),
            Parameter(
                "section",
                description="A heading; also confines append, prepend, find_replace",
                aliases=("heading", "section_title"),
            ),
            Parameter("find_text", description="Exact text", aliases=("find", "old_text")),
            Parameter("expected_replacements", "integer"),
            Parameter("replace_subsections", "boolean", "Default: true"),
            Parameter("metadata", "object", "Frontmatter to set; null removes a key"),
            _CHECKSUM,
            Parameter("create", "boolean", "Append creates a missing note"),
        ),
        _edit,
        destructive=True,
    ),
    Tool(
        "move_note",
        "Move or rename a note or folder. Links to it are updated.",
        (
            IDENTIFIER,
            Parameter("destination_path", aliases=("new_path", "to", "destination")),
            Parameter("destination_folder", aliases=("new_folder",)),
            _DIRECTORY,
        ),
        _move,
        destructive=True,
    ),
    Tool(
        "delete_note",
        "Delete a note or folder. The user can undo it.",
        (IDENTIFIER, _DIRECTORY),
        _delete,
        destructive=True,
    ),
)
