"""The secret filter, on every way out of a workspace and on captured text coming in."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from knight.workspace.secrets.commands import find_arguments, find_headers
from knight.workspace.secrets.labelled import find_columns, find_labelled
from knight.workspace.secrets.nearby import find_nearby, find_unlabelled
from knight.workspace.secrets.shapes import find_shapes
from knight.workspace.secrets.values import Span


class Held(NamedTuple):
    """Something held back: its kind and place in the original, never its value."""

    kind: str
    line: int
    start: int
    end: int


class Redacted(NamedTuple):
    """Text that is safe to show, with every line still at its own number."""

    text: str
    held: list[Held]


FILTER_VERSION = 2
"""Raise it when the filter changes: an index holds filtered text, and must be built anew."""

_LONG = 200_000

PRIVATE_NOTE = "private note"
PRIVATE_TEXT = "private text"


@lru_cache(maxsize=2)  # An edit asks several times about its note, before and after.
def redact(text: str) -> Redacted:
    """Replace credentials, `<private>` spans and a `private: true` note with marks.

    Filter a whole file before cutting it up: a piece may lie inside a span that began earlier.
    """
    if is_private(text):
        spans = [(0, len(text), PRIVATE_NOTE)]
    else:
        spans = _merged([*_private_spans(text), *_credentials(text)])
    pieces, held, position, line = [], [], 0, 1
    for start, end, kind in spans:
        line += text.count("\n", position, start)
        held.append(Held(kind, line, start, end))
        line_ends = re.findall(r"\r?\n", text[start:end])
        pieces += [text[position:start], mark_for(kind), *line_ends]
        line += len(line_ends)
        position = end
    return Redacted("".join([*pieces, text[position:]]), held)


def mark_for(kind: str) -> str:
    """What stands in the place of something held back."""
    return f"«redacted {kind}»"


def marks_in(text: str) -> Iterator[tuple[int, str]]:
    """The line and kind of each redaction mark in filtered text."""
    for mark in re.finditer("«redacted ([^»]*)»", text):
        yield text.count("\n", 0, mark.start()) + 1, mark[1]


def without_marks(text: str) -> str:
    """Filtered text less its redaction marks."""
    return re.sub("«redacted [^»]*»", "", text)


def has_mark(text: str) -> bool:
    """Whether text holds a redaction mark, and so must never be written over its original."""
    return "«redacted " in text


def is_private(text: str) -> bool:
    """Whether a note's frontmatter says `private: true`, even where its YAML is broken."""
    opening = re.match(r"\ufeff?\s*---[ \t]*[\r\n]", text)
    if not opening:
        return False
    text = text.replace("\r", "\n")
    closing = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.M).search(text, opening.end())
    flag = r"(?im)(?:^[ \t]{0,8}|[{,] ?)[\"']?private[\"']? *:[ \t]*[\"']?(?:true|yes|on|1)\b"
    end = closing.start() if closing else len(text)
    return re.compile(flag).search(text, opening.end(), end) is not None


def summarise(held: list[Held]) -> str:
    """What was held back, in a few words: `password (line 3), token (line 9)`."""
    shown = ", ".join(f"{item.kind} (line {item.line})" for item in held[:5])
    return shown + (f" and {len(held) - 5} more" if len(held) > 5 else "")


def _credentials(text: str) -> Iterator[Span]:
    """A long note is searched in parts, so that after an edit only one is searched again."""
    if len(text) < _LONG:
        yield from _search(text)
        return
    # The headings to cut at are chosen by their words, and so stay the same when text shifts.
    cuts = [h.start() for h in re.finditer(r"\n\n#{1,6} .*", text) if not hash(h[0]) % 16]
    for start, end in pairwise([0, *cuts, len(text)]):
        yield from ((start + a, start + b, kind) for a, b, kind in _search_part(text[start:end]))


@lru_cache(maxsize=1024)
def _search_part(text: str) -> list[Span]:
    return list(_search(text))


def _search(text: str) -> Iterator[Span]:
    lowered = text.replace("\u0130", "i").lower()  # the one letter whose lower case is longer
    yield from find_shapes(text)
    yield from find_arguments(text, lowered)
    yield from find_headers(text, lowered)
    yield from find_labelled(text, lowered)
    yield from find_nearby(text, lowered)
    yield from find_unlabelled(text)
    yield from find_columns(text)


def _private_spans(text: str) -> Iterator[Span]:
    """Spans nest, and a missing tag hides more rather than less.

    A span that is never closed runs to the end. One that was never opened, as a merge can leave
    it, starts after the span before it, or after the frontmatter.
    """
    if "<" not in text:
        return
    depth = start = 0
    for tag in re.finditer(r"(?i)<(/?)private(?:\s[^<>\n]{0,200})?>", text):
        quoted = text[tag.start() - 1 : tag.start()] == "`" == text[tag.end() : tag.end() + 1]
        if quoted and not (tag[1] and depth):
            continue
        if not tag[1]:
            start = start if depth else tag.start()
            depth += 1
            continue
        if not depth and not start:
            front = re.match(r"(?s)\ufeff?---\r?\n.*?\n---\r?\n", text[: tag.start()])
            start = front.end() if front else 0
        depth = max(0, depth - 1)
        if not depth:
            yield start, tag.end(), PRIVATE_TEXT
            start = tag.end()
    if depth:
        yield start, len(text), PRIVATE_TEXT


def _merged(spans: list[Span]) -> list[Span]:
    """Overlapping spans as one. Of two that start together, the earlier in the list names it."""
    merged: list[Span] = []
    for start, end, kind in sorted(spans, key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, kind))
    return merged
