"""Cutting an agent's replies down to the lines that say most."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from knight.conversations.excerpts import Quote
from knight.conversations.exchanges import Exchange
from knight.conversations.prompts import substance_of
from knight.conversations.turn_reader import Line
from knight.language.cues import pattern

EXPLAINS = "requests.EXPLAINS"
UNFINISHED = "requests.UNFINISHED"

_LEAST_ROOM = 40
_LONGEST_LINE = 600
_WEAK = 0.25
"""A line that scores less than this share of the best one is not worth its room."""
_TELLING = 3
"""A line with fewer terms of substance than this counts for less."""


class _Candidate(NamedTuple):
    score: float
    exchange: Exchange
    line: Line
    introduces: Line | None
    """For a heading, or a line that ends in a colon, the line after it."""


def answer(
    thread: Sequence[Exchange],
    room: int,
    wanted: Collection[str] = (),
    found: Line | None = None,
    cue: str = EXPLAINS,
) -> list[Quote]:
    """The best lines of some turns' replies, in about `room` characters and in their order.

    A line gains by the `wanted` terms, by matching the cue, and by being or following `found`.
    """
    candidates = sorted(_candidates(thread, wanted, found, cue), key=lambda it: -it.score)
    chosen: dict[int, Quote] = {}
    for score, exchange, line, below in candidates:
        if room < _LEAST_ROOM or score < _WEAK * min(candidates[0].score, 2):
            break
        lines = [it for it in (line, below) if it and it.start not in chosen]
        if chosen and sum(len(it.text) + len(it.code) for it in lines) > room:
            continue
        for it in lines:
            longest = None if it.code else min(max(room, 3 * _LEAST_ROOM), _LONGEST_LINE)
            chosen[it.start] = exchange.quote(it, longest)
            room -= len(chosen[it.start].text)
    return [chosen[start] for start in sorted(chosen)]


def _candidates(
    thread: Sequence[Exchange], wanted: Collection[str], found: Line | None, cue: str
) -> Iterator[_Candidate]:
    for exchange in thread:
        # The reply to a follow-up that changed nothing is mostly of the kind "Committed."
        counts = exchange is thread[0] or bool(exchange.changed)
        reply, told, lent = exchange.turn.reply, 0, 0.0
        for line, below in zip(reply, [*reply[1:], None], strict=False):
            substance, opens = substance_of(line.text), _opens_a_list(line)
            own = 2 * len(substance.intersection(wanted)) / max(len(wanted), 1)
            own += 1.5 * bool(pattern(cue).search(line.text)) + 3 * (line is found)
            if opens and (len(substance) < _TELLING or not below):
                lent = own  # Its worth passes to the lines below it.
                continue
            is_narration = cue != UNFINISHED and pattern("requests.NARRATES").search(line.text)
            is_stray_row = line.text.startswith("|") and own < 1  # It needs its table.
            if is_narration or is_stray_row or not (substance or line.code):
                continue
            score = own + lent + counts * (1 / (1 + told / 2) + 0.5 * bool(line.code))
            score *= 1 if line.code else min(len(substance) / _TELLING, 1)
            told, lent = told + 1, own if opens else max(0.8 * lent, 1.0 * (line is found))
            if counts or score >= 1:
                yield _Candidate(score, exchange, line, below if opens else None)


def _opens_a_list(line: Line) -> bool:
    text = line.text
    is_heading = text.startswith("**") and text.endswith("**") and text.count("**") == 2
    return not line.code and (is_heading or text.rstrip("*").endswith((":", "：")))
