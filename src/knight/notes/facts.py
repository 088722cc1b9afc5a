"""Facts as lines of a note: writing one, telling a repeat, and marking one as superseded."""

import datetime as dt
import re
import unicodedata

from knight.errors import UsageError
from knight.notes import inline
from knight.notes.model import Block, Note
from knight.notes.parse import parse_note
from knight.notes.splice import Splice, apply_splices
from knight.notes.validity import format_range, split_validity
from knight.workspace.patterns import regex

DEFAULT_CATEGORY = "fact"

_BLANK = regex(r"\r?\n")
_MARKERS = regex(r"(?:[ \t]*+(?:[-*+]|\d{1,9}[.)])[ \t]++)*+[ \t]*+")


def fact_line(text: str, category: str | None, tags: list[str]) -> str:
    """One observation. Line breaks in the text become spaces, so it cannot start other blocks."""
    text = re.sub(r"^[-*+] ", "", " ".join(text.split()))
    if own := inline.category(text):
        category, text = category or own[1], text[own.end() :]
    if not text:
        raise UsageError("There is nothing to remember.", "Give the fact as text.")
    label = f"[{(category or DEFAULT_CATEGORY).strip()}] "
    if not (match := inline.category(label)) or match.end() != len(label):
        raise UsageError(f"{category!r} cannot be a category.", "Use a word, such as preference.")
    present = inline.tags_in(text)
    names = dict.fromkeys("-".join(tag.lstrip("#").split()) for tag in tags)
    return f"- {label}{text}" + "".join(f" #{n}" for n in names if n and n not in present)


def without_markers(lines: str) -> str:
    """A list item's text from its category, or else its first word."""
    return lines[_after_markers(lines) :]


def claim(lines: str) -> str:
    """What a fact says, as written, less its marker, category, validity and closing tags."""
    text = without_markers(lines).rstrip()
    if match := inline.category(text):
        text = split_validity(text[match.end() :])[1]
    end = len(text)
    while (gap := text.rfind(" ", 0, end)) > 0 and inline.tags_in(text[gap + 1 : end]):
        end = gap
    return text[:end].rstrip()


def wording(lines: str) -> str:
    """A claim in the form in which two are compared: without case, spacing or a full stop."""
    return " ".join(unicodedata.normalize("NFC", claim(lines)).casefold().split()).rstrip(".!。")


def repeats(new: str, old: str) -> bool:
    """Whether two facts say the same. `[likes] nuts` does not repeat `[allergy] nuts`."""
    matches = (inline.category(without_markers(text)) for text in (new, old))
    categories = {match[1].casefold() for match in matches if match} - {DEFAULT_CATEGORY}
    return len(categories) < 2 and wording(new) == wording(old)


def current(note: Note, today: dt.date) -> list[Block]:
    """The note's list items and paragraphs that have not been superseded."""
    over = _ended_lines(note, today)
    return [
        block
        for block in note.blocks
        if block.kind in ("item", "paragraph") and not block.quoted
        if block.start_line not in over
    ]


def end_validity(lines: str, offset: int, since: dt.date | None, today: dt.date) -> Splice:
    """What marks a fact, whose lines start at `offset`, as having held until today.

    Only an observation can carry a range, so a plain item or paragraph is made into one.
    """
    start = end = _after_markers(lines)
    bullet = "" if lines[:start].strip() else "- "
    category = DEFAULT_CATEGORY
    if match := inline.category(lines[start:]):
        validity, rest = split_validity(lines[start + match.end() :])
        category, end = match[1], len(lines) - len(rest)
        since = validity.start if validity else since
        today = min(today, validity.end or today) if validity else today
    qualifier = format_range(since and min(since, today), today)
    return Splice(offset + start, offset + end, f"{bullet}[{category}] {qualifier} ")


def ended(lines: str, since: dt.date | None, today: dt.date) -> str:
    """A fact's lines, marked as having held until today."""
    return apply_splices(lines, [end_validity(lines, 0, since, today)])


def in_place_of(old: str, new: str) -> str:
    """A fact's line with the marker and category, or lack of one, of the fact it replaces."""
    start, text = _after_markers(old), without_markers(new)
    plain = text.removeprefix(f"[{DEFAULT_CATEGORY}] ")
    if own := inline.category(old[start:]):
        return old[:start] + (text if plain == text else f"[{own[1]}] {plain}")
    # Without a category before it, the text could be read as a heading or other block.
    return old[:start] + (plain if plain[0].isalpha() else text)


def earlier_forms(lines: str) -> list[str]:
    """How a fact may have been written before `end_validity` marked it."""
    start = _after_markers(lines)
    if not (match := inline.category(lines[start:])):
        return []
    validity, rest = split_validity(lines[start + match.end() :])
    return [lines[: start + match.end()] + rest, lines[:start] + rest, rest] if validity else []


def without_superseded(path: str, text: str, today: dt.date) -> str:
    """The text with the lines of superseded facts left blank."""
    note, lines = parse_note(path, text), text.split("\n")
    over = _ended_lines(note, today)
    for block in note.blocks:
        if block.start_line in over:
            height = block.end_line - block.start_line + 1
            lines[block.start_line - 1 : block.end_line] = [""] * height
    return "\n".join(lines)


def removals(text: str, spans: list[tuple[int, int]]) -> list[Splice]:
    """What takes out ordered spans, and the blank line that a whole paragraph would leave over."""
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        if text.endswith(("\n\n", "\n\r\n"), 0, start) and (blank := _BLANK.match(text, end)):
            end = blank.end()
        joined.append((start, end))
    return [Splice(start, end, "") for start, end in joined]


def _ended_lines(note: Note, today: dt.date) -> set[int]:
    return {o.line for o in note.observations if o.is_superseded(today)}


def _after_markers(text: str) -> int:
    match = _MARKERS.match(text)
    return match.end() if match else 0
