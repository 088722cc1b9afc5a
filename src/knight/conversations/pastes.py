"""Telling the lines of a prompt that the user typed from those that they pasted.

A pasted line that passes for typed can become the user's preference, while a typed line that
passes for pasted is still stored and found. So a doubtful line counts as pasted.
"""

import re
from collections.abc import Iterator

from knight.conversations import quoting
from knight.conversations.quoting import Piece
from knight.language.cues import pattern

MOST_TYPED_LINES = 40

_MARKED = re.compile(
    r'(?s)<pasted_content\b[^<>]*>(.*?)(?:</pasted_content\b[^<>]*>|\Z)|"""(.*?\n.*?)"""'
)
_OUTPUT = re.compile(
    r"""[⏺⎿●❯│┃|$✓✗×{}^]|\[[^\]]{2,40}\] |\[?\d{4}-\d\d-\d\d[T ]\d\d:|\[?\d\d:\d\d:\d\d"""
    r"""|\w{3} +\d+ \d\d:\d\d:|at \S+ ?\(?\S*:\d+|File ".*", line \d|\S+\.\w+:\d+[: ]|"\w+": """
    r"""|\S+@\S+.{0,60}[%$] |(?:\w*Error|error|ERROR|WARN\w*|[Ww]arning|fatal|hint|panic)\b[:\[ ]"""
    r"""(?<![a-z] )|--- (?:FAIL|PASS)|Traceback |npm (?:ERR|error)|diff --git|@@ """
)
_DOCUMENT = re.compile(r"#{1,6} \S|(?:From|Subject): \S|-+ ?(?:Forwarded|Original) [Mm]essage")


def split_prompt(prompt: str) -> list[tuple[Piece, bool]]:
    """The pieces of a prompt, each with whether it was typed. Code goes with the line before it."""
    found: list[tuple[Piece, bool]] = []
    for text, marked in _parts(prompt):
        pieces = quoting.introduced(text)
        pasted = set(range(len(pieces))) if marked else _pasted(pieces)
        found += [(piece, at not in pasted) for at, piece in enumerate(pieces)]
    return found


def _parts(prompt: str) -> Iterator[tuple[str, bool]]:
    done = 0
    for span in _MARKED.finditer(prompt):
        if span[1] is None and prompt.count("```", 0, span.start()) % 2:
            continue  # a docstring in a block of code
        yield prompt[done : span.start()], False
        yield span[1] or span[2] or "", True
        done = span.end()
    yield prompt[done:], False


def _pasted(pieces: list[Piece]) -> set[int]:
    lines = {at: piece.text for at, piece in enumerate(pieces) if piece.language is None}
    end = len(pieces)
    pasted = {at for at, line in lines.items() if line.startswith(">")}
    output = [at for at, line in lines.items() if _OUTPUT.match(line)]
    if output:
        pasted.update(range(output[0], output[-1] + 1))
    if len(lines) > MOST_TYPED_LINES:
        pasted.update(range(1, end - 1))
    for at, line in lines.items():
        if _DOCUMENT.match(line) and at not in pasted and end - at > 2:
            return pasted | set(range(at, end))
        # A fence, a quotation or a program's output shows where it ends. Prose does not.
        opens_prose = at + 1 in lines and at + 1 not in pasted
        if opens_prose and line[-1] in ":：" and pattern("pastes.INTRODUCTION").search(line[-120:]):
            return pasted | set(range(at + 1, end))
    return pasted
