"""The projects that PROJECTS.md lists."""

import re
from typing import TypedDict

from knight.notes.model import Block
from knight.notes.parse import parse_note

_ACTIVE = r"(?i)🟢|(?<!in)(?<!not )active|in progress|ongoing|进行中"
_ARCHIVED = r"(?i)archive|归档"


class Project(TypedDict):
    """A row of a table with a Status column, or a list item under an Active heading."""

    name: str
    status: str
    summary: str
    active: bool


def read_projects(text: str) -> list[Project]:
    """The projects in the text of a PROJECTS.md, less the archived ones."""
    projects, titles, in_table = [], list[str](), False
    for block in parse_note("PROJECTS.md", text).blocks:
        section = " ".join(block.headings[-1:])
        is_row = block.kind == "row"
        if is_row and not in_table:
            titles = [cell.casefold() for cell in _cells(block)]
        elif re.search(_ARCHIVED, section):
            pass
        elif is_row and (at := _status_column(titles)):
            cells = [*_cells(block), *[""] * len(titles)][: len(titles)]
            projects.append(_project(cells[0], cells[at], cells[-1] if at < len(cells) - 1 else ""))
        elif block.kind == "item" and re.search(_ACTIVE, section) and block.text[0] != " ":
            name, *rest = re.split(r": | [-–—] ", _plain(block.text.partition(" ")[2]), maxsplit=1)
            projects.append(_project(name, "active", "".join(rest)))
        in_table = is_row
    return [project for project in projects if any(map(str.isalnum, project["name"]))]


def _status_column(titles: list[str]) -> int | None:
    return next((at for at, title in enumerate(titles) if title in ("status", "状态")), None)


def _project(name: str, status: str, summary: str) -> Project:
    active = bool(re.search(_ACTIVE, status))
    return Project(name=name, status=status, summary=summary, active=active)


def _cells(row: Block) -> list[str]:
    return [_plain(cell) for cell in re.split(r"(?<!\\)\|", row.text.strip().strip("|"))]


def _plain(markdown: str) -> str:
    return re.sub(r"\]\([^()]*\)|\*\*|[`\[\]\\]", "", markdown).strip()
