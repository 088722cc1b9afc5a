"""The id of a passage: what a search result carries, and what `forget` and `supersedes` take."""

import zlib
from typing import NamedTuple

from knight.workspace.patterns import regex

_ID = regex(r"(?P<note>.+):(?P<start>\d{1,9})(?:-(?P<end>\d{1,9}))?(?:@(?P<digest>[0-9a-f]{8}))?")


class Address(NamedTuple):
    """Lines of a note. The digest of their text finds them again after other lines have moved."""

    note: str
    start_line: int
    end_line: int
    digest: str | None = None


def passage_id(path: str, start_line: int, end_line: int, content: str) -> str:
    """Such as `memory/2026-03-01.md:4@9f0c21aa`. `content` is the text that the caller is shown."""
    lines = f"{start_line}" if start_line == end_line else f"{start_line}-{end_line}"
    return f"{path}:{lines}@{digest(content)}"


def parse_address(text: str) -> Address | None:
    """Read an id, or a plain `path:4` or `path:4-6`."""
    if not (match := _ID.fullmatch(text.strip())):
        return None
    start = int(match["start"])
    return Address(match["note"], start, int(match["end"] or start), match["digest"])


def digest(content: str) -> str:
    """A short check on a passage's words, whatever the spacing and line ends."""
    return f"{zlib.crc32(' '.join(content.split()).encode(errors='replace')):08x}"
