"""Telling the lines of a prompt that the user typed from those that they pasted.

A pasted line that passes for typed can become the user's preference, while a typed line that
passes for pasted is still stored and found. So a doubtful line counts as pasted.
"""

import re
from collections.abc import Iterator

from knight.conversations import quoting
from knight.conversations.quoting import Piece
from knight.language.cues import pattern
from knight.workspace.patterns import regex

MOST_TYPED_LINES = 40
_TYPED_AFTER_A_COLON = 150
_TYPED_LAST_LINE = 300

_MARKED = regex(
    r'(?s)<pasted_content\b[^<>]*>(.*?)(?:</pasted_content\b[^<>]*>|\Z)|"""(.*?\n.*?)"""'
)
_OUTPUT = regex(
    r"""[⏺⎿●❯│┃|$✓✗×{}^]|\[[^\]]{2,40}\] |\[?\d{4}-\d\d-\d\d[T ]\d\d:|\[?\d\d:\d\d:\d\d"""
    r"""|\w{3} +\d+ \d\d:\d\d:|at \S+ ?\(?\S*:\d+|File ".*", line \d|\S+\.\w+:\d+[: ]|"\w+": """
    r"""|\S+@\S+.{0,60}[%$] |(?:\w*Error|error|ERROR|WARN\w*|[Ww]arning|fatal|hint|panic)\b[:\[ ]"""
    r"""(?<![a-z] )|--- (?:FAIL|PASS)|Traceback |npm (?:ERR|error)|diff --git|@@ """
)
_COLON = regex(r"([^:：`]{1,200}(?:\s[^\s:]{1,30}:(?= )|：))\s*(.+)")
_DOCUMENT = regex(r"#{1,6} \S|(?:From|Subject): \S|-+ ?(?:Forwarded|Original) [Mm]essage")


def split_prompt(prompt: str) -> list[tuple[Piece, bool]]:
    """The pieces of a prompt, each with whether it was typed. Code goes with the line before it."""
    found: list[tuple[Piece, bool]] = []
    for text, marked in _parts(prompt):
        pieces = quoting.introduced(text) if marked else _cut_at_colon(quoting.introduced(text))
        pasted = set(range(len(pieces))) if marked else _pasted(pieces, text)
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


def _cut_at_colon(pieces: list[Piece]) -> list[Piece]:
    """A paste often begins on the line that introduces it."""
    for at, (line, language) in enumerate(pieces[:MOST_TYPED_LINES]):
        found = _COLON.match(line) if language is None else None
        is_long = found and (len(found[2]) > _TYPED_AFTER_A_COLON or ". " in found[2])
        if found and is_long and _introduces(found[1]):
            return [*pieces[:at], Piece(found[1]), Piece(found[2]), *pieces[at + 1 :]]
    return pieces


def _pasted(pieces: list[Piece], text: str) -> set[int]:
    lines = {at: piece.text for at, piece in enumerate(pieces) if piece.language is None}
    end = len(pieces)
    output = [at for at, line in lines.items() if _OUTPUT.match(line)]
    pasted = {*output, *(at for at, line in lines.items() if line.startswith(">"))}
    if len(output) > 1:
        pasted.update(range(output[0], end))
    if len(lines) > MOST_TYPED_LINES:
        pasted.update(range(1, end))
    is_prose = False
    for at, line in lines.items():
        # A fence or a quotation shows where it ends. Prose does not.
        opens = at + 1 in lines and not lines[at + 1].startswith(">") and _introduces(line)
        if at not in pasted and (opens or (_DOCUMENT.match(line) and end - at > 2)):
            pasted.update(range(at + opens, end))
            is_prose = not output
            break
    # People add a last word of their own below a paste. After prose, only a question is safe.
    last = text.strip().rpartition("\n\n")[2]
    stands_apart = last == lines.get(end - 1) and end - 1 not in output and last[0] != ">"
    if stands_apart and len(last) <= _TYPED_LAST_LINE and (not is_prose or _is_question(last)):
        pasted.discard(end - 1)
    return pasted


def _introduces(line: str) -> bool:
    return line[-1] in ":：" and pattern("pastes.INTRODUCTION").search(line[-120:]) is not None


def _is_question(line: str) -> bool:
    return re.fullmatch(r"[^.!。]*[?？]", line) is not None
