"""What was written, remembered and validated, as compact text for people and models alike."""

from typing import TYPE_CHECKING

from knight.workspace.text import plural

if TYPE_CHECKING:
    from knight.editing.facts import Fact
    from knight.editing.forgetting import Forgotten
    from knight.editing.moving import Deleted, Moved
    from knight.editing.remembering import Remembered
    from knight.editing.schemas import Difference, Inference, Validation
    from knight.editing.writing import Written

MAX_LISTED = 50


def render_written(note: Written) -> str:
    """Such as `Created memory/Kiln.md (permalink memory/kiln).`"""
    heading = f"{note['action'].capitalize()} {note['file_path']} (permalink {note['permalink']})."
    heading = heading.replace("Unchanged ", "No change to ", 1)
    return "\n".join([heading.replace("Proposed ", "Proposed a change to ", 1), *note["warnings"]])


def render_moved(moved: Moved) -> str:
    """The move, and what became of the links."""
    lines = [f"Moved {moved['source']} to {moved['destination']}."]
    if paths := moved["links_updated"]:
        more = f" and {len(paths) - 10:,} more" if len(paths) > 10 else ""
        lines.append(f"Updated the links in {', '.join(paths[:10])}{more}.")
    return "\n".join([*lines, *moved["warnings"]])


def render_deleted(deleted: Deleted, entry: int | None) -> str:
    """What is gone, and how to get it back."""
    what = deleted["title"] if deleted["files"] == 1 else plural(deleted["files"], "file")
    return f"Deleted {deleted['file_path']} ({what}). `knight undo {entry}` brings it back."


def render_remembered(fact: Remembered) -> str:
    """The fact, those that it replaced and those that it may replace, each with its id."""
    verb = "Remembered" if fact["action"] == "added" else "Already known"
    where = " in this repository" if fact["repository"] else ""
    lines = [f"{verb}{where}: {_fact(fact)}"]
    lines += [f"Superseded: {_fact(other)}" for other in fact["superseded"]]
    if echoes := fact["echoes"]:
        lines.append(f"Also superseded {plural(len(echoes), 'line')} of conversations.")
    if rivals := fact["may_replace"]:
        lines.append("If it replaces one of these, remember it again with that id as supersedes:")
        lines += [f"  {_fact(other)[:400]}" for other in rivals]
    return "\n".join([*lines, *fact["warnings"]])


def render_forgotten(result: Forgotten, entry: int | None, *, quoting: bool = True) -> str:
    """What was removed, and where it can still be found.

    Without `quoting`, echoes are only counted, so that a model is not told the fact anew.
    """
    echoes = result["echoes"]
    lines = [f"Forgot: {_fact(fact)}" for fact in result["forgotten"]]
    if quoting:
        lines += [f"With its echo: {_fact(fact)}" for fact in echoes]
    elif echoes:
        lines.append(f"Also removed {plural(len(echoes), 'line')} of conversations that said it.")
    lines += [f"Deleted {path}" for path in result["deleted"]]
    undo = [f"`knight undo {entry}` brings it back."] if lines else []
    lines += result["warnings"]
    if not result["purged"]:
        return "\n".join([*lines, *undo])
    lines.append("Cleared from the index, the journal and Knight's other records.")
    if holders := result["still_in"]:
        lines += ["Still held by these, which were left alone:", *(f"  {h}" for h in holders)]
    return "\n".join(lines)


def render_validation(report: Validation) -> str:
    """The totals, then each shortfall."""
    found = [
        f"{result['file_path']}: {kind}: {problem}"
        for result in report["results"]
        for kind, problems in (("error", result["errors"]), ("warning", result["warnings"]))
        for problem in problems
    ]
    counts = (
        f"{plural(report['error_count'], 'error')}, {plural(report['warning_count'], 'warning')}"
    )
    more = [f"… and {len(found) - MAX_LISTED:,} more."] if len(found) > MAX_LISTED else []
    total = plural(report["total_notes"], "note")
    return "\n".join([f"Checked {total}: {counts}.", *found[:MAX_LISTED], *more])


def render_inference(inference: Inference) -> str:
    """The schema as the frontmatter of a note, ready to save."""
    from knight.notes.metadata import with_metadata

    text = with_metadata(
        "schema",
        "",
        {
            "type": "schema",
            "entity": inference["note_type"],
            "schema": {**inference["suggested_schema"]},
        },
    )
    rare = f" Too rare: {', '.join(inference['excluded'])}." if inference["excluded"] else ""
    return f"{text}Inferred from {plural(inference['notes_analyzed'], 'note')}.{rare}"


def render_difference(difference: Difference) -> str:
    """A line for each field that has drifted."""
    total = difference["notes_analyzed"]
    lines = [
        f"{label}: {field['name']} (in {field['count']} of {plural(total, 'note')})"
        for label, fields in (
            ("New", difference["new_fields"]),
            ("Dropped", difference["dropped_fields"]),
        )
        for field in fields
    ]
    lines += [f"Changed: {change}" for change in difference["cardinality_changes"]]
    return "\n".join(lines) or f"The schema fits its {plural(total, 'note')}."


def _fact(fact: Fact) -> str:
    return f"{fact['id']}  {fact['content'].strip()}"
