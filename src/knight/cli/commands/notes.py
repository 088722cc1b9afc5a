"""`read`, `write`, `edit`, `move`, `delete`, `remember`, `forget` and `schema`."""

import sys
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from knight.cli.command import Reply, changed, command, flag, key_values, option, positive
from knight.errors import UsageError
from knight.hub import Hub
from knight.workspace.paths import expand
from knight.workspace.text import decode

if TYPE_CHECKING:
    from knight.workspace.plan import Outcome


def _metadata(text: str) -> list[tuple[str, object]]:
    from knight.notes.frontmatter import scalar

    return key_values(text, scalar)


NOTE = option("note", help="a title, alias, permalink, path or memory:// URL")
CONTENT = option("--content", metavar="TEXT", help="the text; without it, standard input")
TAGS = option("--tag", "--tags", action="append", default=[], help="a tag, or several with commas")
METADATA = option(
    "--meta",
    "--metadata",
    action="extend",
    type=_metadata,
    default=[],
    metavar="KEY=VALUE",
    help="a frontmatter value (an empty one removes the key), or a JSON object",
)
CHECKSUM = option(
    "--expected-checksum", metavar="SHA", help="fail unless the note is as `read --json` saw it"
)
IN_FOLDER = option(
    "--in", dest="inside", metavar="FOLDER", help="keep it to this folder's repository"
)
IS_DIRECTORY = flag("--is-directory", "--recursive", "-r", help="act on a folder and all it holds")


@command(
    "read",
    NOTE,
    option("--start-line", type=positive, metavar="N", help="the first line to show"),
    option("--end-line", type=positive, metavar="N", help="the last line to show"),
    example='knight read "Token Store"\nknight read memory/2027-01-02.md --start-line 10',
)
def read(hub: Hub, args: Namespace) -> Reply:
    """Print a note, with any secrets held back."""
    note = hub.notes.read(args.note, start_line=args.start_line, end_line=args.end_line)
    for warning in note["warnings"]:
        hub.listener.warn(warning)
    return Reply(note["content"], note)


@command(
    "write",
    option("words", nargs="*", metavar="TITLE [TEXT]", help="the title, then perhaps the text"),
    option("--title", help="the title, if it is not given first"),
    CONTENT,
    option("--folder", "--directory", "--dir", help="where to put it (memory); / is the root"),
    TAGS,
    option("--type", "--note-type", help="the note's type (note)"),
    METADATA,
    IN_FOLDER,
    flag("--overwrite", help="replace the note if it exists"),
    CHECKSUM,
    example='knight write "Token Store" --content "- [decision] Tokens live in Redis"\n'
    'pbpaste | knight write "Kiln settings" --folder hobbies --tag pottery',
    writes=True,
)
def write(hub: Hub, args: Namespace) -> Reply:
    """Create a note."""
    from knight.tools.notes_text import render_written

    words = [args.title, *args.words] if args.title is not None else args.words
    if not 1 <= len(words) <= (2 if args.content is None else 1):
        raise UsageError("Give one title and one text.", "Put quotes around each.")
    outcome = _inside(hub, args.inside).notes.write(
        words[0],
        words[1] if len(words) > 1 else _content(args.content),
        directory=args.folder,
        tags=args.tag,
        note_type=args.type,
        metadata=dict(args.meta),
        overwrite=args.overwrite,
        expected_checksum=args.expected_checksum,
    )
    return _done(render_written(outcome.value), outcome)


@command(
    "edit",
    NOTE,
    option(
        "words",
        nargs="*",
        metavar="OPERATION [TEXT]",
        help="append, prepend, find_replace, replace_section, insert_before_section, "
        "insert_after_section or metadata; then perhaps the text",
    ),
    option("--operation", help="the operation, if it is not given after the note"),
    CONTENT,
    option("--section", metavar="HEADING", help="the section to act on or within"),
    option("--find-text", "--find", metavar="TEXT", help="the exact text to replace"),
    option(
        "--expected-replacements",
        type=positive,
        default=1,
        metavar="N",
        help="how often it must occur (1)",
    ),
    flag("--keep-subsections", help="end the section at the next heading of any level"),
    METADATA,
    CHECKSUM,
    flag("--create", help="let append or prepend create a missing note"),
    example='knight edit "Token Store" append "- [risk] No backup yet"\n'
    'knight edit "Token Store" find_replace --find Redis --content Valkey\n'
    'knight edit "Token Store" --meta status=done',
    writes=True,
)
def edit(hub: Hub, args: Namespace) -> Reply:
    """Change part of a note, leaving every other byte as it is."""
    from knight.notes.edit import OPERATIONS, Edit
    from knight.tools.notes_text import render_written

    words = [args.operation, *args.words] if args.operation else args.words
    words = words or (["metadata"] if args.meta else [])
    operation = words[0].replace("-", "_") if words else ""
    if operation not in OPERATIONS or len(words) > (2 if args.content is None else 1):
        raise UsageError("Give one operation and one text.", f"Use {', '.join(OPERATIONS)}.")
    content = words[1] if len(words) > 1 else args.content
    if content is not None or operation != "metadata":
        # A pipe ends its text with a line feed, which is no part of a replacement.
        piped = content in (None, "-")
        content = _content(content)
        if piped and not content:
            raise UsageError("No text was given.", 'Pass --content TEXT, or --content "" for none.')
        content = content.removesuffix("\n") if piped else content
    request = Edit(
        operation,
        content,
        section=args.section,
        find_text=args.find_text,
        expected_replacements=args.expected_replacements,
        replace_subsections=not args.keep_subsections,
        metadata=dict(args.meta),
    )
    outcome = hub.notes.edit(
        args.note, request, expected_checksum=args.expected_checksum, create=args.create
    )
    return _done(render_written(outcome.value), outcome)


@command(
    "move",
    NOTE,
    option("destination", nargs="?", help="a new path, or a folder ending in /"),
    option("--folder", help="a folder to put it in, under the same name"),
    IS_DIRECTORY,
    example='knight move "Token Store" archive/\nknight move projects/old archive/old -r',
    writes=True,
)
def move(hub: Hub, args: Namespace) -> Reply:
    """Move or rename a note or folder, and update the links to it."""
    from knight.tools.notes_text import render_moved

    outcome = hub.notes.move(
        args.note, args.destination, folder=args.folder, is_directory=args.is_directory
    )
    return _done(render_moved(outcome.value), outcome)


@command("delete", NOTE, IS_DIRECTORY, example='knight delete "Token Store"', writes=True)
def delete(hub: Hub, args: Namespace) -> Reply:
    """Delete a note or folder. `knight undo` brings it back."""
    from knight.tools.notes_text import render_deleted

    outcome = hub.notes.delete(args.note, is_directory=args.is_directory)
    return _done(render_deleted(outcome.value, outcome.entry), outcome)


@command(
    "remember",
    option("text", nargs="+", help="the fact"),
    option("--category", help="what kind of fact it is (fact)"),
    TAGS,
    option(
        "--supersedes",
        "--supersede",
        metavar="FACT",
        help="the id or words of the fact that this corrects",
    ),
    flag("--long-term", help="put it straight into MEMORY.md, which every agent is given"),
    IN_FOLDER,
    example='knight remember "The printer is in room 2"\n'
    'knight remember "Tests run with pnpm" --in ~/code/shop\n'
    'knight remember "The printer is in room 5" --supersedes "room 2"',
    writes=True,
)
def remember(hub: Hub, args: Namespace) -> Reply:
    """Add a fact to today's note, unless it is known already.

    A superseded fact is kept with the dates when it held, and `knight search --history` finds it.
    In MEMORY.md, the new fact takes its place.
    """
    from knight.tools.notes_text import render_remembered

    outcome = _inside(hub, args.inside).facts.remember(
        " ".join(args.text),
        category=args.category,
        tags=",".join(args.tag).split(","),
        supersedes=args.supersedes,
        long_term=args.long_term,
    )
    return _done(render_remembered(outcome.value), outcome)


@command(
    "forget",
    option("fact", nargs="*", help="an id from `knight search`, PATH:LINE, or the exact words"),
    option("--about", metavar="TEXT", help="every line about this person or subject"),
    option("--in", dest="inside", metavar="FOLDER", help="all of this folder's repository"),
    flag("--purge", help="also clear it from the index and Knight's records; there is no undo"),
    example="knight forget memory/2027-01-02.md:3@9f0c21aa\n"
    'knight forget "The printer is in room 5" --purge\n'
    'knight forget --about "Mara Lind" --plan\n'
    "knight forget --in ~/clients/acme",
    writes=True,
)
def forget(hub: Hub, args: Namespace) -> Reply:
    """Remove facts from their notes, with the lines of conversations that said them.

    --about and --in list what would go, and ask first. With --purge, backups and other files that
    still hold the text are named, and left alone.
    """
    from knight.tools.notes_text import render_forgotten

    if bool(args.fact) + (args.about is not None) + (args.inside is not None) != 1:
        raise UsageError("Give one of a fact, --about TEXT and --in FOLDER.")
    if args.about is not None:
        outcome = hub.facts.forget_about(args.about, purge=args.purge)
    elif args.inside is not None:
        outcome = hub.facts.forget_in(args.inside, purge=args.purge)
    else:
        outcome = hub.facts.forget(*args.fact, purge=args.purge)
    return _done(render_forgotten(outcome.value, outcome.entry), outcome)


@command(
    "schema validate",
    option("type", nargs="?", help="a note type; without one, every note that has a schema"),
    option("--note", help="check just this note"),
    example="knight schema validate person\nknight schema validate --note people/NAME.md",
)
def validate(hub: Hub, args: Namespace) -> Reply:
    """Check notes against their schemas. Fails if one breaks a strict schema."""
    from knight.tools.notes_text import render_validation

    report = hub.schemas.validate(args.type, args.note)
    return Reply(render_validation(report), report, 1 if report["error_count"] else 0)


@command(
    "schema infer",
    option("type", help="a note type"),
    option(
        "--threshold",
        type=float,
        default=0.25,
        metavar="SHARE",
        help="the share of notes that makes a field optional (0.25)",
    ),
    example="knight schema infer person",
)
def infer(hub: Hub, args: Namespace) -> Reply:
    """Suggest a schema from the notes of a type."""
    from knight.tools.notes_text import render_inference

    inference = hub.schemas.infer(args.type, args.threshold)
    return Reply(render_inference(inference), inference)


@command("schema diff", option("type", help="a note type"), example="knight schema diff person")
def diff(hub: Hub, args: Namespace) -> Reply:
    """Show how the notes of a type have drifted from its schema."""
    from knight.tools.notes_text import render_difference

    difference = hub.schemas.diff(args.type)
    return Reply(render_difference(difference), difference)


def _inside(hub: Hub, folder: str | None) -> Hub:
    if folder is None:
        return hub
    inside = hub.working_in(folder) if expand(folder).is_dir() else None
    if not (inside and inside.viewer.repository):
        raise UsageError(f"{folder} is not the folder of a repository.", "Name one, or drop --in.")
    return inside


def _content(given: str | None) -> str:
    if given not in (None, "-"):
        return given or ""
    if sys.stdin.isatty():
        raise UsageError("No text was given.", "Pass --content TEXT, or pipe it in.")
    return decode(sys.stdin.buffer.read())


def _done(text: str, outcome: Outcome[Any]) -> Reply:
    """The operation's own result, with the journal's record of it."""
    record = changed(text, outcome).data
    assert isinstance(record, dict)
    return Reply(text, {**record, "undo": outcome.entry, **outcome.value})
