"""A body's leaf blocks, code spans and Markdown links, as the CommonMark parser finds them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

import pyromark

from knight.notes.model import BlockKind
from knight.workspace.patterns import regex

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)
_LEAVES: dict[str, BlockKind] = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "CodeBlock": "code",
    "HtmlBlock": "html",
    "TableHead": "row",
    "TableRow": "row",
}
_CONTAINERS = frozenset(("Item", "List", "BlockQuote", "Table"))
_LONE_CR = regex(r"\r(?!\n)")
_NEUTRAL = bytes.maketrans(b"?\x00\x0b\x0c", b"%%%%")
_NEUTRAL_AND_BRACKETS = bytes.maketrans(b"?\x00\x0b\x0c[]", b"%%%%%%")

# The parser's events are one-key dictionaries, strings and None, nested in each other.
_Events = Iterator[tuple[Any, dict[str, int]]]


class Leaf(NamedTuple):
    """A leaf block, from its first character after any list or quote marker."""

    kind: BlockKind
    start: int
    end: int
    level: int
    quoted: bool


@dataclass(slots=True)
class Structure:
    """Offsets are in characters. Each list is in the order of the text."""

    leaves: list[Leaf] = field(default_factory=list)
    literals: list[tuple[int, int]] = field(default_factory=list)
    """Code spans and HTML comments."""
    links: list[tuple[int, int]] = field(default_factory=list)
    """Inline links and images, whole."""


def read_structure(text: str) -> Structure:
    """Parse Markdown that has no frontmatter."""
    return _Reader().read(cast(_Events, _PARSER.events_with_range(_shadow(text))))


def _shadow(text: str) -> str:
    """ASCII with the text's structure and length, so that byte offsets are character offsets.

    Block structure depends on ASCII alone. Brackets go too where they cannot form a link,
    since each would cost an event.
    """
    if "\r" in text:
        text = _LONE_CR.sub(" ", text)
    table = _NEUTRAL if "](" in text or "]:" in text else _NEUTRAL_AND_BRACKETS
    return text.encode("ascii", "replace").translate(table).decode("ascii")


class _Reader:
    def __init__(self) -> None:
        self._found = Structure()
        self._items = 0
        self._quotes = 0
        self._in_leaf = False
        self._item_is_new = False

    def read(self, events: _Events) -> Structure:
        # The text of a tight list item has no paragraph around it; it is gathered as a run.
        run_start = run_end = -1
        for event, span in events:
            if "Text" not in event and self._is_block(event, span, run_start, run_end):
                run_start = -1
            elif not self._in_leaf:
                if run_start < 0:
                    run_start = span["start"]
                run_end = span["end"]
        return self._found

    def _is_block(self, event: Any, span: dict[str, int], run_start: int, run_end: int) -> bool:
        if isinstance(event, str):
            if event == "Rule" and run_start >= 0:
                self._add("paragraph", run_start, run_end)
            return event == "Rule"
        ((action, tag),) = event.items()
        if action != "Start" and action != "End":
            if action == "Code" or (action == "InlineHtml" and tag.startswith("<!--")):
                self._found.literals.append((span["start"], span["end"]))
            return False
        name = tag if isinstance(tag, str) else next(iter(tag))
        if name not in _CONTAINERS and name not in _LEAVES:
            if action == "Start" and name in ("Link", "Image") and _is_inline(tag[name]):
                self._found.links.append((span["start"], span["end"]))
            return False
        if run_start >= 0:
            self._add("paragraph", run_start, run_end)
        self._enter_or_leave(name, tag, span, action == "Start")
        return True

    def _enter_or_leave(self, name: str, tag: Any, span: dict[str, int], entering: bool) -> None:
        if name == "Item":
            self._items += 1 if entering else -1
            self._item_is_new = entering
        elif name == "BlockQuote":
            self._quotes += 1 if entering else -1
        elif name in _LEAVES:
            self._in_leaf = entering
            if entering:
                level = int(tag[name]["level"][1]) if name == "Heading" else 0
                self._add(_LEAVES[name], span["start"], span["end"], level)

    def _add(self, kind: BlockKind, start: int, end: int, level: int = 0) -> None:
        if kind == "paragraph" and self._item_is_new:
            kind = "item"
        self._item_is_new = False
        self._found.leaves.append(Leaf(kind, start, end, level or self._items, self._quotes > 0))


def _is_inline(link: dict[str, object]) -> bool:
    return link["link_type"] == "Inline"
