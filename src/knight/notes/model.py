"""What a note is made of. Lines count from 1 and end at line feeds only."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from knight.workspace.notices import Notice

type Value = str | int | float | bool | list[Value] | dict[str, Value] | None
"""A frontmatter value. Always JSON-safe: dates stay the text they were written as."""

type BlockKind = Literal["paragraph", "item", "heading", "code", "row", "html", "definition"]

LINKS_TO = "links_to"


class Block(NamedTuple):
    """A leaf of the document. An `item` is a list item's own text, without its children."""

    kind: BlockKind
    start_line: int
    end_line: int
    text: str
    """The whole lines as written, markers included, joined by line feeds."""
    headings: tuple[str, ...]
    """The headings above, outermost first. A heading's own path ends with itself."""
    level: int = 0
    """A heading's level; for other kinds, how many list items enclose the block."""
    quoted: bool = False


class Validity(NamedTuple):
    """When an observation holds: from `start` up to, but not on, `end`. None is unbounded."""

    kind: str
    start: dt.date | None
    end: dt.date | None

    def has_ended(self, today: dt.date) -> bool:
        """Whether the fact was superseded. Something that `occurred` in the past is still true."""
        return self.kind in ("effective", "valid") and self.end is not None and self.end <= today


class Observation(NamedTuple):
    """`- [category] text #tag (context)`. `line` is the first line of its block."""

    category: str
    text: str
    tags: tuple[str, ...]
    context: str | None
    validity: Validity | None
    line: int

    def is_superseded(self, today: dt.date) -> bool:
        """Whether it once held and no longer does."""
        return self.validity is not None and self.validity.has_ended(today)


class Relation(NamedTuple):
    """A link, typed or not. `target` has no label, heading or URL escapes."""

    type: str
    target: str
    heading: str | None
    context: str | None
    line: int
    span: tuple[int, int]
    """Where the target alone stands in the file's text, in characters."""
    markdown: bool = False
    """A Markdown link, whose target is a path from the linking note, rather than a wikilink."""


class Checkbox(NamedTuple):
    """`- [ ] text`. `mark` is the character between the brackets."""

    text: str
    mark: str
    line: int

    @property
    def done(self) -> bool:
        """Ticked, or struck out with `-`. Other marks mean some state of being open."""
        return self.mark in "xX-"


@dataclass(slots=True)
class Note:
    """One parsed Markdown file."""

    path: str
    title: str
    type: str
    permalink: str
    """From the frontmatter, else from the path. Two notes may have the same one."""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    """The frontmatter's tags, then those in the text."""
    metadata: dict[str, Value] = field(default_factory=dict)
    """The whole frontmatter."""
    created: dt.datetime | None = None
    modified: dt.datetime | None = None
    """Both from the frontmatter, and naive unless it gives an offset."""
    date: dt.date | None = None
    """The day the note is about: its `date`, else a date in its name, else `created`."""
    body_line: int = 1
    """The first line after the frontmatter."""
    warnings: list[Notice] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    attachments: list[Relation] = field(default_factory=list)
    """Links to files that are not notes. They are no edges, but a move must keep them working."""
    checkboxes: list[Checkbox] = field(default_factory=list)

    @property
    def status(self) -> str | None:
        """The `status` in the frontmatter, else the last `[status]` observation; lower case."""
        status = self.metadata.get("status")
        if status is None or isinstance(status, list | dict):
            found = [o.text for o in self.observations if o.category.casefold() == "status"]
            status = found[-1] if found else None
        return None if status is None else str(status).strip().casefold()

    @property
    def shareable(self) -> bool:
        """Whether the note may be shown in a conversation with other people."""
        return str(self.metadata.get("shareable")).casefold() in ("true", "yes")
