"""Shortening a source by whole items and paragraphs, so that no sentence is cut."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

_ITEM = r"(?:[-*+]|\d{1,9}[.)])\s|\|"
_RULE_HEADING = r"(?i)\b(?:rules?|red ?lines?|never|boundaries|constraints)\b|规则|红线"
_ORDER = (
    r"(?im)^[\W\d_]{0,12}(?:never|always|must|do not|don['’]t)\b"
    r"|\b(?:hard rule|rule:|red ?line|must never|must not)|禁止|不要|不得|必须"
)
_LONGEST_PARAGRAPH = 1000
_STRONG_WORD = r"(?i)\b(?:never|always|must|do not|don['’]t)\b"


class Piece(NamedTuple):
    """An item, paragraph, table row, code block or heading."""

    first: int
    last: int
    """Line numbers, from 1."""
    text: str
    needs: tuple[int, ...]
    """The positions of the headings and table head without which it would be misread."""
    rank: int
    """2 for a rule, 1 for what may be one, else 0."""


class Cutting:
    """A source's pieces, and those chosen so far."""

    def __init__(self, text: str, measure: Callable[[str], int]) -> None:
        self.pieces = _split(text)
        self._costs = [measure(piece.text) + 2 for piece in self.pieces]
        self._kept: set[int] = set()

    def wanted(self, rank: int) -> int:
        """The room that the remaining pieces of this rank would take."""
        return self._cost({at for at, piece in enumerate(self.pieces) if piece.rank == rank})

    def take(self, rank: int, room: int) -> int:
        """Keep pieces of this rank while they fit, and return the room used.

        They are taken from both ends in turn: a file opens with what matters most, and ends
        with what is newest.
        """
        last, used = len(self.pieces) - 1, 0
        for at in sorted(range(last + 1), key=lambda at: min(at, last - at)):
            piece = self.pieces[at]
            if piece.rank != rank or used + self._costs[at] > room:
                continue
            if used + (cost := self._cost({at, *piece.needs})) <= room:
                self._kept.update((at, *piece.needs))
                used += cost
        return used

    def text(self) -> str:
        """The kept pieces, in their order."""
        parts = []
        for at in sorted(self._kept):
            piece = self.pieces[at]
            spaced = at > 0 and self.pieces[at - 1].last + 1 < piece.first
            parts.append("\n" * spaced + piece.text)
        return "\n".join(parts).strip("\n")

    def left_out(self) -> list[tuple[int, int]]:
        """The first and last line of each run of pieces that was not kept."""
        runs: list[tuple[int, int]] = []
        for at, piece in enumerate(self.pieces):
            if at not in self._kept:
                joined = at > 0 and at - 1 not in self._kept
                runs.append((runs.pop()[0] if joined else piece.first, piece.last))
        return runs

    def _cost(self, positions: set[int]) -> int:
        return sum(self._costs[at] for at in positions if at not in self._kept)


def _spans(lines: list[str]) -> list[list[int]]:
    """Each piece as [start, stop). Indented lines stay with the item above them."""
    spans: list[list[int]] = []
    fence, open_ended = "", False
    for at, line in enumerate(lines):
        if not (fence or line.strip()):
            open_ended = False
            continue
        heading = not fence and _level(line)
        table_rule = "-" in line and not line.strip("|-: ")
        follows = open_ended and not heading and (table_rule or not re.match(_ITEM, line))
        if spans and (fence or follows or line[0] in " \t"):
            spans[-1][1] = at + 1
        else:
            spans.append([at, at + 1])
        open_ended = not heading
        if mark := re.match(r"\s*(`{3,}(?=[^`]*$)|~{3,})", line):
            fence = "" if fence and mark[1].startswith(fence) else fence or mark[1]
    return [piece for span in spans for piece in _by_line_if_long(lines, span)]


def _by_line_if_long(lines: list[str], span: list[int]) -> list[list[int]]:
    """Lines that run on at such length are a list without bullets, or a whole outline."""
    own = lines[span[0] : span[1]]
    if sum(map(len, own)) <= _LONGEST_PARAGRAPH or own[-1].lstrip().startswith(("```", "~~~")):
        return [span]
    return [[at, at + 1] for at in range(*span) if lines[at].strip()]


def _level(line: str) -> int:
    heading = re.match(r"(#{1,6})\s", line)
    return len(heading[1]) if heading else 0


@lru_cache(maxsize=16)  # each agent has its own budget for the same sources
def _split(text: str) -> list[Piece]:
    lines = text.split("\n")
    pieces: list[Piece] = []
    above: list[tuple[int, int, bool]] = []  # level, position, whether it heads rules
    for start, stop in _spans(lines):
        body = "\n".join(lines[start:stop])
        in_table = body.startswith("|") and start > 0 and lines[start - 1].startswith("|")
        level = _level(body) or (8 if in_table else 7)  # a table's head stands above its rows
        above = [entry for entry in above if entry[0] < level]
        if any(rules for _, _, rules in above) or re.search(_ORDER, body):
            rank = 2
        else:
            rank = int(re.search(_STRONG_WORD, body) is not None)
        pieces.append(Piece(start + 1, stop, body, tuple(at for _, at, _ in above), rank))
        if level < 7 or (level == 7 and body.startswith("|")):
            above.append((level, len(pieces) - 1, bool(re.search(_RULE_HEADING, body))))
    return pieces
