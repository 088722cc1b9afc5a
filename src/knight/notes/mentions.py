"""Where a note names a person or subject, and how much of the note is then about it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from knight.notes.model import Block, Value
from knight.notes.parse import parse_note
from knight.notes.splice import Splice
from knight.workspace.conventions import is_note_path, is_quoted
from knight.workspace.scope import KEY

_WRAPPED = 60
"""A line of this length that stops in mid-sentence was wrapped, and goes on in the next."""
_KEPT_KEYS = (KEY, "private", "type", "date", "agent", "project")
"""They decide where a note holds and who sees it."""
_SPACED = r"[^\W_\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]"
"""A letter of a script that sets its words apart."""


class Names:
    """The names of one subject. Each is matched as whole words, without case or accents."""

    def __init__(self, names: Iterable[str]) -> None:
        self.all = list({_plain(name): name for name in names if re.search(r"\w", name)}.values())
        self._pattern = re.compile("|".join(map(_pattern_of, self.all)))
        self._clues = {_parts_of(name)[0] for name in self.all}
        """Looking for these first is much faster than the pattern."""

    def occur_in(self, text: str) -> bool:
        """Whether a text has one of the names."""
        plain = _plain(text)
        return any(clue in plain for clue in self._clues) and bool(self._pattern.search(plain))

    def include(self, name: str) -> bool:
        """Whether this is one of the names."""
        return self._pattern.fullmatch(_plain(name)) is not None

    def lines_in(self, path: str, text: str) -> set[int]:
        """The lines of a file's body that are about the subject.

        With the name go the rest of its sentence, the items nested under it and, if it is in a
        heading below the top one, that section.
        """
        lines = text.split("\n")
        found = {number for number, line in enumerate(lines, 1) if self.occur_in(line)}
        if not is_note_path(path):
            return found
        blocks = parse_note(path, text).blocks
        for at, block in enumerate(blocks):
            if not self.occur_in(block.text) or (block.kind == "heading" and is_quoted(path)):
                continue
            if block.kind == "paragraph":
                found.update(self._in_paragraph(block))
            elif block.kind in ("item", "heading"):
                last = block
                for later in blocks[at + 1 :]:
                    if not _is_under(block, later):
                        break
                    last = later
                found.update(range(block.start_line, last.end_line + 1))
        return found

    def metadata_without(self, values: Mapping[str, Value]) -> dict[str, Value]:
        """The changes that take the subject out of frontmatter. A list keeps its other items."""
        changes: dict[str, Value] = {}
        for key, value in values.items():
            if key not in _KEPT_KEYS and self.occur_in(f"{key}: {value}"):
                items = value if isinstance(value, list) and not self.occur_in(key) else []
                changes[key] = [item for item in items if not self.occur_in(str(item))] or None
        return changes

    def unlinking(self, text: str) -> Iterator[Splice]:
        """What takes the links to the subject out of the headings of a conversation's turns."""
        for heading in re.finditer(r"(?m)^## .*?( · \[\[.*\]\])", text):
            links = re.findall(r"\[\[.*?\]\]", heading[1])
            kept = ", ".join(link for link in links if not self.occur_in(link))
            yield Splice(*heading.span(1), f" · {kept}" if kept else "")

    def _in_paragraph(self, block: Block) -> Iterator[int]:
        runs: list[list[str]] = []
        for line in block.text.split("\n"):
            before = runs[-1][-1].rstrip() if runs else "."
            if before[-1:] not in ".!?。" and (len(before) >= _WRAPPED or line[:1].islower()):
                runs[-1].append(line)
            else:
                runs.append([line])
        first = block.start_line
        across = not any(self.occur_in("\n".join(run)) for run in runs)
        for run in runs:
            if across or self.occur_in("\n".join(run)):
                yield from range(first, first + len(run))
            first += len(run)


def _is_under(block: Block, later: Block) -> bool:
    if block.kind == "heading":
        return block.level > 1 and (later.kind != "heading" or later.level > block.level)
    return later.kind != "heading" and later.level >= block.level + (later.kind == "item")


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())


def _parts_of(name: str) -> list[str]:
    return [part for part in re.split(r"[\s_-]+", _plain(name)) if part]


def _pattern_of(name: str) -> str:
    """Its words may be joined as in a tag, a file name or a URL."""
    parts = _parts_of(name)
    opening = f"(?<!{_SPACED})" if re.match(_SPACED, parts[0]) else ""
    closing = f"(?!{_SPACED})" if re.match(_SPACED, parts[-1][-1]) else ""
    return opening + r"(?:[\s_.-]|%20)++".join(map(re.escape, parts)) + closing
