"""The projects that PROJECTS.md lists."""

import re
from typing import TypedDict

from knight.language.activity import has_stopped, is_active, is_archive, is_status_title
from knight.notes.model import Block
from knight.notes.parse import parse_note

PROJECTS = "PROJECTS.md"


class Project(TypedDict):
    """A row of a table with a Status column, or a list item under an Active heading."""

    name: str
    status: str
    summary: str
    active: bool
    line: int
    link: str | None
    """The target of the first link on its line."""


def read_projects(text: str) -> list[Project]:
    """The projects in the text of a PROJECTS.md, less the archived ones."""
    note = parse_note(PROJECTS, text)
    links = {link.line: link.target for link in reversed(note.relations)}
    projects, titles, in_table = [], list[str](), False

    def add(block: Block, name: str, status: str, summary: str, active: bool) -> None:
        line, link = block.start_line, links.get(block.start_line)
        projects.append(
            Project(name=name, status=status, summary=summary, active=active, line=line, link=link)
        )

    for block in note.blocks:
        section = " ".join(block.headings[-1:])
        is_row = block.kind == "row"
        if is_row and not in_table:
            titles = [cell.casefold() for cell in _cells(block)]
        elif is_archive(section):
            pass
        elif is_row and (at := _status_column(titles)):
            cells = [*_cells(block), *[""] * len(titles)][: len(titles)]
            summary = cells[-1] if at < len(cells) - 1 else ""
            add(block, cells[0], cells[at], summary, is_active(cells[at]))
        elif block.kind == "item" and is_active(section) and block.text[0] != " ":
            name, *rest = re.split(r": | [-–—] ", _plain(block.text.partition(" ")[2]), maxsplit=1)
            summary = "".join(rest)
            add(block, name, "", summary, not has_stopped(f"{name}, {summary}"))
        in_table = is_row
    return [project for project in projects if any(map(str.isalnum, project["name"]))]


def _status_column(titles: list[str]) -> int | None:
    return next((at for at, title in enumerate(titles) if is_status_title(title)), None)


def _cells(row: Block) -> list[str]:
    return [_plain(cell) for cell in re.split(r"(?<!\\)\|", row.text.strip().strip("|"))]


def _plain(markdown: str) -> str:
    return re.sub(r"\[\[[^\]|]*\||\]\([^()]*\)|\*\*|[`\[\]\\]", "", markdown).strip()
