"""A change to a text, as spans and what replaces them. All other characters stay."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple


class Splice(NamedTuple):
    """Put `text` in place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str


def apply_splices(text: str, splices: Iterable[Splice]) -> str:
    """The text after splices that do not overlap. Insertions at one place keep their order."""
    pieces, done = [], 0
    for splice in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[done : splice.start], splice.text]
        done = splice.end
    return "".join(pieces) + text[done:]


def line_starts(text: str) -> list[int]:
    """Where each line starts, then the text's length: line n is `[starts[n - 1]:starts[n]]`."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    starts[0], starts[-1] = int(text.startswith("\ufeff")), len(text)
    return starts
