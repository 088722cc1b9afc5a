"""Edits to a note's text. Each does exactly what was asked, or raises and does nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from knight.errors import NotFoundError, RefusedError, UsageError
from knight.notes.frontmatter import read_frontmatter
from knight.notes.model import Block, Value
from knight.notes.parse import parse_headings
from knight.notes.splice import Splice, line_starts
from knight.notes.structure import read_structure
from knight.workspace.patterns import regex
from knight.workspace.secrets import redact
from knight.workspace.text import newline_of, with_newline

OPERATIONS = (
    "append",
    "prepend",
    "find_replace",
    "replace_section",
    "insert_before_section",
    "insert_after_section",
    "metadata",
)
_LONG = 20_000
_BLOCK_START = regex(r"\n\r?\n(?=\S)")
_BLANK_LINES = regex(r"(?:[ \t]*\r?\n)*+")


@dataclass(frozen=True, slots=True)
class Edit:
    """One request. A `section` confines append, prepend and find_replace to that section."""

    operation: str
    content: str | None = None
    section: str | None = None
    find_text: str | None = None
    expected_replacements: int = 1
    replace_subsections: bool = True
    metadata: Mapping[str, Value] = field(default_factory=dict)
    """Merged into the frontmatter after the operation; None removes a key."""

    def __post_init__(self) -> None:
        name = self.operation
        if name not in OPERATIONS:
            raise UsageError(f"There is no operation {name!r}.", f"Use {', '.join(OPERATIONS)}.")
        finds, replaces = name == "find_replace", name in ("find_replace", "replace_section")
        unusable = {
            "find_text": self.find_text and not finds,
            "expected_replacements": self.expected_replacements != 1 and not finds,
            "replace_subsections": not self.replace_subsections and not self.section,
            "section": self.section and name == "metadata",
            "content": self.content and name == "metadata",
        }
        missing = {
            "find_text": finds and not self.find_text,
            "section": name.endswith("_section") and not self.section,
            "metadata": name == "metadata" and not self.metadata,
            "content": self.content is None if replaces else not (self.content or self.metadata),
        }
        if argument := next((key for key, wrong in unusable.items() if wrong), None):
            raise UsageError(
                f"{name} has no use for {argument} here.", "Leave it out, or change the operation."
            )
        if argument := next((key for key, wrong in missing.items() if wrong), None):
            raise UsageError(f"{name} needs {argument}.", "Give it and try again.")
        if self.expected_replacements < 1:
            raise UsageError("expected_replacements must be 1 or more.")


class _Section(NamedTuple):
    heading: int
    start: int
    end: int
    block: Block | None = None


def body_splices(path: str, text: str, edit: Edit) -> list[Splice]:
    """What the edit's operation changes in the text. Its metadata is a separate step."""
    name, content = edit.operation, with_newline(edit.content or "", newline_of(text))
    if edit.section:
        section = _find_section(path, text, edit.section, edit.replace_subsections)
    else:
        top = 0 if name == "find_replace" else read_frontmatter(text).body
        section = _Section(top, top, len(text))
    if name == "find_replace":
        return _replacements(path, text, edit, section, content)
    first, last = _without_padding(text, section.start, section.end)
    if name == "replace_section":
        return [_place(text, first, last, _without_heading(content, section.block))]
    if name == "insert_before_section":
        first = section.heading
    elif name == "append":
        first = last if edit.section else len(text)
    return [_place(text, first, first, content)] if content else []


def _replacements(path: str, text: str, edit: Edit, scope: _Section, content: str) -> list[Splice]:
    lines = re.split(r"\r?\n", edit.find_text or "")
    pattern = re.compile(r"\r?\n".join(map(re.escape, lines)))
    found = [Splice(*m.span(), content) for m in pattern.finditer(text, scope.start, scope.end)]
    if not found:
        raise NotFoundError(
            f"{path} does not hold the text to find.", "Read the note and copy the text exactly."
        )
    if len(found) != edit.expected_replacements:
        raise RefusedError(
            f"{path} holds the text {len(found)} time(s), not {edit.expected_replacements}.",
            f"Give more of the text around it, or set expected_replacements to {len(found)}.",
        )
    return found


def _headings(path: str, text: str) -> list[Block]:
    return [block for block in parse_headings(path, text) if not block.quoted]


def _find_section(path: str, text: str, name: str, with_subsections: bool) -> _Section:
    headings = _headings(path, text)
    found = _named(headings, name.strip())
    if not found:
        shown = _headings(path, redact(text).text)
        known = ", ".join(f"{'#' * h.level} {h.headings[-1]}" for h in shown[:30])
        raise NotFoundError(
            f"{path} has no heading {name!r}.",
            f"Its headings are: {known}." if known else "Append the section instead.",
        )
    if len(found) > 1:
        raise RefusedError(
            f"{path} has {len(found)} headings {name!r}, on lines "
            f"{', '.join(str(block.start_line) for block in found[:10])}.",
            "Name its parent too, as 'Parent > Heading', or use find_replace.",
        )
    block, starts = found[0], line_starts(text)
    later = (
        starts[other.start_line - 1]
        for other in headings
        if other.start_line > block.start_line
        and (other.level <= block.level or not with_subsections)
    )
    end = next(later, len(text))
    return _Section(starts[block.start_line - 1], starts[block.end_line], end, block)


def _named(headings: list[Block], name: str) -> list[Block]:
    """`Plan` means `## Plan` or, where there is none, a heading `Plan` of any level."""
    if marks := re.match(r"(#{1,6})[ \t]+", name):
        title = name[marks.end() :]
        return [h for h in headings if h.level == len(marks[1]) and h.headings[-1] == title]
    same = [h for h in headings if h.headings[-1] == name]
    trail = tuple(name.split(" > "))
    return (
        [h for h in same if h.level == 2]
        or same
        or [h for h in headings if h.headings[-len(trail) :] == trail]
    )


def _without_heading(content: str, heading: Block | None) -> str:
    """The heading is kept, so content that repeats it must not double it."""
    first, _, rest = content.lstrip("\r\n").partition("\n")
    if heading and first.strip() == heading.text.strip():
        return rest.lstrip("\r\n")
    return content


def _without_padding(text: str, start: int, end: int) -> tuple[int, int]:
    """The span less the blank lines at either end, which belong to the note's layout."""
    filled = len(text[start:end].rstrip())
    if not filled:
        return start, start
    blank = _BLANK_LINES.match(text, start, end)
    line_end = text.find("\n", start + filled, end)
    return blank.end() if blank else start, end if line_end < 0 else line_end + 1


def _place(text: str, start: int, end: int, content: str) -> Splice:
    """Whole lines in place of a span, set off by a blank line where they would join a neighbour."""
    if not content:
        return Splice(start, end, "")
    line_end, before, after = newline_of(text), text[:start], text[end:]
    lead = line_end if before.lstrip("\ufeff") and not before.endswith("\n") else ""
    unterminated = bool(text.lstrip("\ufeff")) and not after and not text.endswith("\n")
    if not content.endswith("\n") and not unterminated:
        content += line_end
    body = before[read_frontmatter(text).body :] + lead
    if _runs_on(body, content):
        lead += line_end
        body += line_end
    trail = line_end if after and _runs_on(body + content, after) else ""
    return Splice(start, end, lead + content + trail)


def _last_blocks(text: str) -> str:
    """The end of a long text, from a place where parsing can start afresh."""
    if len(text) < _LONG:
        return text
    starts = [match.end() for match in _BLOCK_START.finditer(text, len(text) - _LONG)]
    tail = text[starts[-1] :] if starts else text
    # From the tail alone, a fence that closes a code block would seem to open one.
    return text if "```" in tail or "~~~" in tail else tail


def _runs_on(above: str, below: str) -> bool:
    """Whether the first line below would be read as part of the block above, changing it."""
    line = below.partition("\n")[0]
    if not above or not line.strip() or line[0] in " \t":
        return False
    above = _last_blocks(above)
    seam = len(above)
    # The second line decides whether the first is a heading or a table's head.
    leaves = read_structure(above + "\n".join(below.split("\n", 2)[:2])).leaves
    for leaf in reversed(leaves):
        if leaf.start < seam:
            prose = leaf.kind == "paragraph" and not leaf.level and not leaf.quoted
            continues_quote = leaf.quoted and line.startswith(">")
            return leaf.end > seam and not (prose or continues_quote or leaf.kind == "code")
        if leaf.kind == "row" and leaf.start == seam and "|" not in line:
            return True
    return False
