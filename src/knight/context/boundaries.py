"""Keeping a source's text inside its own section.

Agents can write to MEMORY.md, and must not be able to open a section there that reads as the red
lines. A line that looks like the start or end of a source, in Knight's words or in those of an
agent that loads the file, is kept, but labelled and escaped.
"""

import re
import unicodedata
from functools import cache

_BOUNDARIES = (
    r"(?:#|<h\d>)[^\w\n]{0,20}(?:source\b[^\w\n]{0,20}:|the user['’]s own )",
    r"^[\W\d_]{0,20}(?:source|contents of)\b[\W_]{1,20}(?:[\w-]+ \()?\S{0,200}"
    r"(?:redlines|ai-patterns|soul|identity|user|agents|claude|knight)\.md",
    r"--- (?:end of )?context from:|# \S+\.md instructions for |<!-- knight-managed",
    r"</?\s{0,4}(?:knight[\w-]{0,30}|system-reminder|(?:user_)?instructions|hook_context)\s{0,4}>",
)


@cache
def _boundary() -> re.Pattern[str]:
    return re.compile("|".join(_BOUNDARIES), re.IGNORECASE | re.MULTILINE)


def confined(text: str, path: str) -> str:
    """The text of the file at `path`, with every line at its own number."""
    if not _boundary().search(_as_seen(text)):
        return text
    return "\n".join(_confined_line(line, path) for line in text.split("\n"))


def one_line(path: str) -> str:
    """A file's name as it may stand in a heading."""
    name = " ".join(path.split())
    return _escaped(name) if _boundary().search(_as_seen(name)) else name


def _confined_line(line: str, path: str) -> str:
    seen = _as_seen(line)
    if not _boundary().search(seen):
        return line
    return f"[Still {one_line(path)}] {_escaped(' '.join(seen.split()))}"


def _escaped(text: str) -> str:
    return re.sub(r"[#:<>]", r"\\\g<0>", text)


def _as_seen(text: str) -> str:
    """Text as a reader takes it: no invisible characters, plain letters, one kind of line end."""
    text = "\n".join(text.splitlines())
    if text.isascii():
        return text
    unseen = {ord(c): None for c in set(text) if unicodedata.category(c) == "Cf"}
    return unicodedata.normalize("NFKC", text.translate(unseen))
