"""Finding what the user states for keeps, by the shape of the sentence alone."""

import re
from functools import cache

from knight.language import statement_shapes as shapes
from knight.workspace.secrets import has_mark

MAX_SENTENCE = 400
PASTED_LINES = 40
"""A prompt this long is mostly a paste; only its first and last lines are surely the user's."""

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[DM]r\.)\s+")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])[ \t]+")
_OBJECTION = re.compile(r"(?i)(?:no+|nope|wrong(?: \w+)?|incorrect|that(?:'s| is) wrong)[.!]+")
_INTRODUCES_A_PASTE = re.compile(
    r"(?i)\b(?:wrote|says?|said|sent|translate|summari[sz]e|proofread|rewrite|review|e-?mail"
    r"|message|article|text|draft|output|log|file|readme|transcript)\b[^.!?]{0,80}:$"
)


def category_of(sentence: str) -> str | None:
    """`correction`, `task`, `decision`, `preference`, `fact`, or None for any other sentence."""
    if len(sentence) > MAX_SENTENCE or has_mark(sentence):
        return None
    text = " ".join(sentence.replace("’", "'").lower().split())
    text = _after(shapes.FILLER, text)
    asked_to_remember = _after(shapes.REMEMBER, text)
    if re.search(shapes.PASSING, text):
        return None
    is_question = text.endswith("?") or re.match(shapes.UNSURE, text)
    if is_question and not re.match(r"(?:(?:can|could) you )?remind me|how many times", text):
        return None
    if match := _shapes().match(asked_to_remember):
        return match.lastgroup
    return "fact" if asked_to_remember != text and asked_to_remember.count(" ") > 1 else None


def split_statements(line: str) -> list[tuple[str | None, str]]:
    """A line of the user's, cut so that each statement stands alone with its category."""
    bullet = _BULLET.match(line)
    sentences = _SENTENCE_END.split(line[bullet.end() :] if bullet else line)
    # "No." says nothing alone, and makes a correction of what follows it.
    if len(sentences) > 1 and _OBJECTION.fullmatch(sentences[0]):
        joined = " ".join(sentences[:2])
        if category_of(joined):
            sentences[:2] = [joined]
    parts: list[tuple[str | None, str]] = []
    quoted = False
    for sentence in sentences:
        category = None if quoted else category_of(sentence)
        quoted ^= sum(map(sentence.count, '"“”')) % 2 == 1
        if parts and category is None and parts[-1][0] is None:
            sentence = f"{parts.pop()[1]} {sentence}"
        parts.append((category, sentence))
    return parts if any(category for category, _ in parts) else [(None, line)]


def own_lines(lines: list[str]) -> set[int]:
    """The positions of a prompt's lines that are the user speaking, rather than a paste."""
    end = next((at for at, line in enumerate(lines) if _INTRODUCES_A_PASTE.search(line)), None)
    if end is not None:
        return set(range(min(end + 1, PASTED_LINES)))
    return {0, len(lines) - 1} if len(lines) > PASTED_LINES else set(range(len(lines)))


def _after(opening: str, text: str) -> str:
    match = re.match(opening, text)
    return text[match.end() :] if match else text


@cache
def _shapes() -> re.Pattern[str]:
    groups = (f"(?P<{name}>{'|'.join(patterns)})" for name, patterns in shapes.SHAPES.items())
    return re.compile("|".join(groups))
