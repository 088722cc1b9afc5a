"""Facts as lines of a note: writing one, telling a repeat, and marking one as superseded."""

import datetime as dt
import re
import unicodedata

from knight.errors import UsageError
from knight.notes import inline
from knight.notes.model import Block, Note, Validity
from knight.notes.splice import Splice
from knight.notes.validity import format_range, split_validity

DEFAULT_CATEGORY = "fact"

_MARKERS = re.compile(r"(?:[ \t]*+(?:[-*+]|\d{1,9}[.)])[ \t]++)*+[ \t]*+")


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


def wording(lines: str) -> str:
    """What a fact says, less its marker, category, validity, closing tags, case and full stop."""
    text = lines[_after_markers(lines) :]
    if match := inline.category(text):
        text = split_validity(text[match.end() :])[1]
    words = unicodedata.normalize("NFC", text).casefold().split()
    while len(words) > 1 and inline.tags_in(words[-1]):
        words.pop()
    return " ".join(words).rstrip(".!。")


def statements(note: Note, today: dt.date) -> list[tuple[Block, bool]]:
    """The note's list items and paragraphs, each with whether it still holds."""
    ended = {o.line for o in note.observations if o.validity and o.validity.has_ended(today)}
    return [
        (block, block.start_line not in ended)
        for block in note.blocks
        if block.kind in ("item", "paragraph") and not block.quoted
    ]


def end_validity(block: Block, offset: int, since: dt.date | None, today: dt.date) -> list[Splice]:
    """What marks the block, which starts at `offset`, as having held until today.

    Only an observation can carry a range, so a plain item or paragraph is made into one.
    """
    start = _after_markers(block.text)
    bullet = "" if block.kind == "item" and block.text[:start].strip() else "- "
    label, end, validity = f"{bullet}[{DEFAULT_CATEGORY}] ", start, None
    if match := inline.category(block.text[start:]):
        validity, rest = split_validity(block.text[start + match.end() :])
        label, end = f"{bullet}[{match[1]}] ", len(block.text) - len(rest)
    first = _first_day(validity, since, today)
    return [Splice(offset + start, offset + end, f"{label}{format_range(first, today)} ")]


def _first_day(validity: Validity | None, since: dt.date | None, today: dt.date) -> dt.date | None:
    first = validity.start if validity else since
    return first and min(first, today)


def _after_markers(text: str) -> int:
    match = _MARKERS.match(text)
    return match.end() if match else 0
