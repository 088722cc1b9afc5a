"""Markdown in, Note out. Any text parses, in linear time."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from knight.notes import inline
from knight.notes.frontmatter import Frontmatter, as_list, as_text, entries, read_frontmatter
from knight.notes.model import Block, Note, Relation
from knight.notes.names import permalink_for, stem
from knight.notes.structure import Leaf, read_structure
from knight.notes.validity import date_in_name, parse_moment
from knight.workspace.patterns import regex

_DEFINITION = regex(r"[ \t>]*\[(\^?)[^\]\n]+\]:")
_FENCE = regex(r"^---(?=[ \t]*\r?$)", re.MULTILINE)
_COMMENT = regex(r"<!--.*?(?:-->|\Z)|<(pre|code|script)\b.*?(?:</\1>|\Z)", re.DOTALL)


def parse_note(path: str, text: str) -> Note:
    """Parse a file's text. `path` is relative to the workspace, with forward slashes."""
    front = read_frontmatter(text)
    values = front.values
    created = parse_moment(as_text(values.get("created")))
    dated = parse_moment(as_text(values.get("date")))
    tags = as_list(values.get("tags", values.get("tag")))
    note = Note(
        path=path,
        title=as_text(values.get("title")) or stem(path),
        type=as_text(values.get("type")) or "note",
        permalink=as_text(values.get("permalink")) or permalink_for(path),
        aliases=tuple(as_list(values.get("aliases", values.get("alias")))),
        metadata=values,
        created=created,
        modified=parse_moment(as_text(values.get("modified"))),
        date=dated.date() if dated else date_in_name(path) or (created and created.date()),
        body_line=text.count("\n", 0, front.body) + 1,
        warnings=[front.warning] if front.warning else [],
    )
    tags = [part.strip() for tag in tags for part in tag.lstrip("#").split(" #")]
    tags += _BodyParser(note, text, front).parse()
    note.tags = tuple(dict.fromkeys(filter(None, tags)))
    return note


def parse_head(path: str, text: str) -> Note:
    """What the path and frontmatter say of a note, at a cost that its body does not add to."""
    front = read_frontmatter(text)
    note = parse_note(path, text[: front.body])
    note.warnings = [front.warning] if front.warning else []
    return note


def parse_headings(path: str, text: str) -> list[Block]:
    """A note's headings, for less than it costs to parse all its blocks."""
    note = parse_head(path, text)
    _BodyParser(note, text, read_frontmatter(text)).parse(headings_only=True)
    return [block for block in note.blocks if block.kind == "heading"]


class _BodyParser:
    """Fills in a note's blocks and everything found inside them."""

    def __init__(self, note: Note, text: str, front: Frontmatter) -> None:
        self._note = note
        self._text = text
        self._front = front
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        if "\r" in text:
            self._lines = [line.removesuffix("\r") for line in self._lines]
        self._lines[0] = self._lines[0].removeprefix("\ufeff")
        self._levels: list[int] = []
        self._headings: tuple[str, ...] = ()
        self._tags: list[str] = []
        body = text[front.body :]
        if front.warning and not front.present:
            body = _FENCE.sub("___", body, 2)  # Or the prose between them would be a heading.
        self._structure = read_structure(body)
        self._plain = _blank(text, self._structure.literals, front.body)

    def parse(self, *, headings_only: bool = False) -> list[str]:
        """Returns the tags in the text."""
        self._frontmatter()
        next_line = self._note.body_line
        for leaf in self._structure.leaves:
            if headings_only and leaf.kind != "heading":
                continue
            start, end = leaf.start + self._front.body, leaf.end + self._front.body
            first = bisect_right(self._starts, start)
            last = max(first, bisect_left(self._starts, end))
            while last > first and not self._lines[last - 1].strip():
                last -= 1
            if first > next_line and not headings_only:
                self._definitions(next_line, first)
            next_line = last + 1
            self._block(leaf, start, end, first, last)
        if not headings_only:
            self._definitions(next_line, len(self._lines) + 1)
            self._markdown_links()
        self._note.relations.sort(key=lambda relation: relation.span)
        return self._tags

    def _frontmatter(self) -> None:
        front, last = self._front, self._note.body_line - 2
        if front.warning and front.present and last >= 2:
            # What could not be read as keys can still be found as text.
            self._note.blocks.append(
                Block("paragraph", 2, last, "\n".join(self._lines[1:last]), ())
            )
        source = self._text[front.start : front.end]
        if "[[" in source:
            for entry in entries(source):
                value, offset = source[entry.colon : entry.end], front.start + entry.colon
                line = bisect_right(self._starts, offset)
                for link in inline.wikilinks(value, value, offset, line, False):
                    if entry.key != "title" and not link.target.startswith(("'", '"')):
                        self._link(link._replace(type=entry.key))

    def _block(self, leaf: Leaf, start: int, end: int, first: int, last: int) -> None:
        kind, note = leaf.kind, self._note
        if kind == "item" and self._text[start - 1] == "\\":
            start -= 1  # The parser leaves an escape's backslash out of the range.
        text = self._text[start:end].rstrip()
        if kind == "heading":
            self._enter_heading(leaf, text, first == last)
        lines = (
            self._lines[first - 1] if first == last else "\n".join(self._lines[first - 1 : last])
        )
        note.blocks.append(Block(kind, first, last, lines, self._headings, leaf.level, leaf.quoted))
        if kind == "code":
            return
        plain = self._plain[start : start + len(text)]
        if kind == "html":
            plain = _blank(text, [match.span() for match in _COMMENT.finditer(text)], 0)
        elif kind == "item" or kind == "paragraph":
            self._statement(text, plain, first, leaf)
        if "[[" in plain:
            for link in inline.wikilinks(text, plain, start, first, kind == "item"):
                self._link(link)

    def _statement(self, text: str, plain: str, line: int, leaf: Leaf) -> None:
        in_item = leaf.kind == "item"
        tags = inline.tags_in(plain)
        self._tags += tags
        if in_item and (checkbox := inline.checkbox(text, line)):
            self._note.checkboxes.append(checkbox)
        elif not leaf.quoted and (found := inline.observation(text, tags, line, in_item)):
            self._note.observations.append(found)

    def _enter_heading(self, leaf: Leaf, text: str, one_line: bool) -> None:
        if one_line:
            title = text.lstrip("#")
            if (bare := title.rstrip("#")).endswith((" ", "\t")):
                title = bare
        else:
            title = " ".join(text.rpartition("\n")[0].split())
        del self._levels[bisect_left(self._levels, leaf.level) :]
        self._headings = (*self._headings[: len(self._levels)], title.strip())
        self._levels.append(leaf.level)

    def _definitions(self, first: int, stop: int) -> None:
        """Link definitions give the parser no event, so they are sought between the blocks."""
        for number in range(first, stop):
            line = self._lines[number - 1]
            if line and (match := _DEFINITION.match(line)):
                self._note.blocks.append(Block("definition", number, number, line, self._headings))
                start = max(self._starts[number - 1], self._front.body)
                after, end = start + match.end(), start + len(line)
                if "[[" in line:
                    for link in inline.wikilinks(line, line, start, number, False):
                        self._link(link)
                elif not match[1]:
                    self._link(inline.markdown_link(self._text, after, end, number))

    def _markdown_links(self) -> None:
        for start, end in self._structure.links:
            start, end = start + self._front.body, end + self._front.body
            middle = self._text.rfind("](", start, end)
            if middle > start and not self._text.startswith("[[", start):
                line = bisect_right(self._starts, middle)
                self._link(inline.markdown_link(self._text, middle + 2, end - 1, line))

    def _link(self, link: Relation | None) -> None:
        if link:
            note = self._note
            (note.attachments if inline.is_attachment(link) else note.relations).append(link)


def _blank(text: str, spans: list[tuple[int, int]], offset: int) -> str:
    """The text with the spans blanked out, line feeds aside."""
    pieces, done = [], 0
    for start, end in spans:
        lines = text[start + offset : end + offset].split("\n")
        pieces += [text[done : start + offset], "\n".join(inline.BLANK * len(s) for s in lines)]
        done = end + offset
    return "".join(pieces) + text[done:]
