"""The graph's answers as compact text, the same for a person and for a model."""

from datetime import date
from typing import TYPE_CHECKING, cast

from knight.hub.graph import GraphContext, NoteLinks, Recent
from knight.index.graph.links import Link
from knight.index.graph.listings import Summary
from knight.index.graph.tasks import Task, describe
from knight.workspace.text import plural

if TYPE_CHECKING:
    from knight.editing.tasks import Closed
    from knight.index.graph.neighbourhood import Neighbourhood, Shown


def render_context(found: GraphContext) -> str:
    """Each note's text, then its relations and related notes."""
    parts = list(map(_neighbourhood, found["results"])) or ["No notes match."]
    return "\n\n".join(parts + _more(found))


def render_links(found: NoteLinks) -> str:
    """Both directions, each link with its line."""
    note = found["note"]
    outgoing = [f"  line {link['line']}: {_destination(link)}" for link in found["outgoing"]]
    incoming = [f"  {_place(link)}  {link['relation_type']}" for link in found["backlinks"]]
    return "\n".join(
        [
            _named(note),
            *(["Links:", *outgoing] if outgoing else ["No links."]),
            *(["Backlinks:", *incoming] if incoming else ["No backlinks."]),
        ]
    )


def render_unresolved(links: list[Link]) -> str:
    """One line for each link that leads nowhere."""
    return (
        "\n".join(f"{_place(link)}  {link['target']}" for link in links) or "Every link resolves."
    )


def render_recent(found: Recent) -> str:
    """One line for each note."""
    lines = [f"{_minute(note['updated_at'])}  {_named(note)}" for note in found["results"]]
    nothing = f"No notes changed since {_minute(found['since'])}."
    return "\n".join(lines + _more(found)) or (nothing if not found["total"] else "No more notes.")


def render_tasks(tasks: list[Task], today: date) -> str:
    """One line for each task, with when it is due, where it is written, and its id."""
    lines = []
    for task in tasks:
        place = task["file_path"] + ("" if task["kind"] == "note" else f":{task['line']}")
        box = "" if task["kind"] == "note" else "[x] " if task["status"] == "done" else "[ ] "
        lines.append(f"- {box}{describe(task, today)}  {place}  {task['id']}")
    return "\n".join(lines) or "No open tasks."


def render_closed(closed: Closed) -> str:
    """What was done, and when it is due again."""
    if closed["awaits_user"]:
        return "Every agent loads its file, so it stays open until the user accepts this candidate."
    again = f" It is due again on {closed['next_due']}." if closed["next_due"] else ""
    return f"Done: {closed['task']['text'].rstrip('.')}.{again}"


def _neighbourhood(found: Neighbourhood) -> str:
    note, related = found["primary_result"], found["related_results"]
    links = [cast(Link, item) for item in related if item["type"] == "relation"]
    notes = [cast("Shown", item) for item in related if item["type"] == "entity"]
    lines = [f"== {_named(note)}", note["content"]]
    if note["truncated"]:
        lines.append("(Cut short; read the note for the rest.)")
    if links:
        lines += ["", "Relations:", *map(_edge, links)]
    if notes:
        lines += ["", "Related:"]
        lines += [f"- {_named(other)}: {' '.join(other['content'].split())}" for other in notes]
    if found["related_left_out"]:
        lines.append(f"({plural(found['related_left_out'], 'more related note')} left out.)")
    return "\n".join(lines)


def _edge(link: Link) -> str:
    context = f" ({link['context']})" if link["context"] else ""
    missing = "" if link["to_path"] else " (unresolved)"
    return f"- {link['from_entity']} {link['relation_type']} {link['to_entity']}{context}{missing}"


def _destination(link: Link) -> str:
    return f"{link['relation_type']} {link['to_path'] or link['target'] + ' (unresolved)'}"


def _place(link: Link) -> str:
    return f"{link['from_path']}:{link['line']}"


def _named(note: Summary) -> str:
    return f"{note['title']} ({note['file_path']})"


def _minute(moment: str) -> str:
    return moment[:16].replace("T", " ")


def _more(found: GraphContext | Recent) -> list[str]:
    more = f"{plural(found['total'], 'note')} in all; more on page {found['current_page'] + 1}."
    return [more] if found["has_more"] else []
