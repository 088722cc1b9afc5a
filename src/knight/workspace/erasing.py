"""Cutting purged words out of text, whatever their letter case, spacing or encoding."""

import json
import re
from collections.abc import Iterable

from knight.workspace.text import encoding_of, json_or_none, legacy_encoding

_LARGE = 2**20
_GAP = "\0"
_LETTER = r"[0-9A-Za-z\xc0-\u052f]"
_WORD_START, _WORD_END = f"(?<!{_LETTER})", f"(?!{_LETTER})"
"""Only whole words are cut, in the scripts that put spaces between them."""
_ONLY_MARKUP = r"[\W\d_]*+(?:(?<=\[)[\w -]{1,40}\]\W*+)?(?:(?<=#)[\w/-]++\W*+)*+"
"""What may be left of a list item without its words: a marker, a category and tags."""


class Eraser:
    """Finds and removes each line of some texts, as a whole line or as a part of one."""

    def __init__(self, texts: Iterable[str]) -> None:
        lines = {" ".join(line.split()) for text in texts for line in text.split("\n")}
        wanted = sorted((line for line in lines if re.search(r"\w", line)), key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_pattern_of, wanted)) or "(?!)", re.I)
        self._anchors = {
            max(re.findall(rb"\w*", line.encode(errors="replace").lower()), key=len)
            for line in wanted
        }

    def holds(self, text: str) -> bool:
        """Whether any of the words are in a text."""
        return self._pattern.search(text) is not None

    def erase(self, text: str) -> str:
        """A text without the words. A line that has nothing else to say goes whole."""
        kept = []
        for line in re.split(r"(?<=\n)", self._pattern.sub(_GAP, text)):
            if _GAP not in line:
                kept.append(line)
            elif not re.fullmatch(_ONLY_MARKUP, line) or re.search(r"\d.*\0|\0.*\d", line[4:]):
                kept.append(re.sub(r"(?<= )\0 |\0", "", line))
        erased = "".join(kept)
        return self.erase(erased) if self.holds(erased) else erased

    def mask(self, text: str, mark: str) -> str:
        """A text with a mark in place of the words."""
        return self._pattern.sub(mark, text)

    def erase_in_file(self, data: bytes, name: str) -> bytes:
        """A file's bytes, or whole lines of them, without the words. JSON stays valid."""
        if name.endswith((".json", ".jsonl")):
            lines = data.splitlines(keepends=True) if name.endswith(".jsonl") else [data]
            return b"".join(map(self._erase_in_json, lines))
        if len(data) > _LARGE and encoding_of(data) == "utf-8" and len(self._anchors) < 50:
            lowered = data.lower()  # Looking for each line's longest word spares decoding a video.
            if not any(anchor in lowered for anchor in self._anchors):
                return data
        encoding = legacy_encoding(data) or encoding_of(data)
        if encoding.startswith("utf-8"):
            encoding = "utf-8"
        errors = "replace" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
        text = data.decode(encoding, errors)
        if not self.holds(text):
            return data
        if _GAP in text:  # not text after all, so its other bytes stay where they are
            return self._pattern.sub(lambda found: " " * len(found[0]), text).encode(
                encoding, errors
            )
        return self.erase(text).encode(encoding, errors)

    def _erase_in_json(self, data: bytes) -> bytes:
        value = json_or_none(data)
        if value is None:
            return self.erase_in_file(data, "")
        erased = self._erase_in_value(value)
        if erased == value:
            return data
        return json.dumps(erased).encode() + data[len(data.rstrip()) :]

    def _erase_in_value(self, value: object) -> object:
        if isinstance(value, str):
            return self.erase(value) if self.holds(value) else value
        if isinstance(value, list):
            return [self._erase_in_value(item) for item in value]
        if isinstance(value, dict):
            return {
                key: self._erase_in_value(item)
                for key, item in value.items()
                if not self.holds(key)
            }
        return value


def _pattern_of(line: str) -> str:
    """Captured text has its markup escaped, and may be wrapped or quoted over several lines."""
    words = (
        "".join(c if c.isalnum() else rf"\\?{re.escape(c)}" for c in word) for word in line.split()
    )
    start, end = (edge.isalnum() and edge < "\u0530" for edge in (line[0], line[-1]))
    return _WORD_START * start + r"(?:\s++(?:> ?)?)++".join(words) + _WORD_END * end
