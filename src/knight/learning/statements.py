"""Finding what the user states for keeps, by the shape of the sentence alone."""

import re

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_SHAPES = {
    "correction": r"no, (?:we|i) (?:use|don't)\b",
    "decision": r"(?:we|i)(?:'ve| have)? decided\b",
    "preference": r"(?:i prefer|always|never|from now on)\b",
    "task": r"(?:remind me to|todo:)",
    "fact": r"(?:i live in|my name is)\b",
}


def split_statements(line: str) -> list[tuple[str | None, str]]:
    """A line of the user's, cut so that each statement stands alone with its category."""
    parts: list[tuple[str | None, str]] = []
    for sentence in _SENTENCE_END.split(line):
        category = next((c for c, s in _SHAPES.items() if re.match(s, sentence, re.I)), None)
        if parts and category is None and parts[-1][0] is None:
            sentence = f"{parts.pop()[1]} {sentence}"
        parts.append((category, sentence))
    return parts
