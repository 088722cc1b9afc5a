"""A note's blocks as passages: what is matched, embedded and returned."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from knight.index.terms import STOP_WORDS, terms
from knight.notes.model import Block, Note
from knight.workspace.conventions import RECORD_MARK, is_quoted

CONTEXT = "^"
"""Opens a term that comes from a title, alias, tag or heading rather than the passage itself."""

MAX_CHARS = 1000
MAX_LINE = 2000

_BOOKKEEPING = frozenset(("title", "type", "permalink", "tags", "aliases", "created", "modified"))
_BOOKKEEPING |= {"date", "shareable", "private"}
_MARKUP = re.compile(r"^\s*(?:[-*+>]|\d+[.)]|#+)\s+|(?<=\])\([^()\s]*\)|</?[a-z][^<>]*>", re.M)


class Passage(NamedTuple):
    """Lines of a file as written. Only a line too long to quote is ever cut."""

    start_line: int
    end_line: int
    content: str
    terms: list[str]
    length: int
    """How many of its own terms are not stop words."""
    text: str = ""
    """What is embedded, where that is not `prose(content)`."""


def prose(content: str) -> str:
    """A passage as the model should read it."""
    return " ".join(_MARKUP.sub(" ", content).split())


def split_note(note: Note, text: str) -> list[Passage]:
    """A note's passages in order. There is always one, so that its title can be found."""
    passages: list[Passage] = []
    context = [note.title, *note.aliases, *note.tags]
    if note.metadata.keys() - _BOOKKEEPING and not is_quoted(note.path):
        lines = text.replace("\r\n", "\n").split("\n", note.body_line)[1 : note.body_line - 2]
        passages += split_lines(2, "\n".join(lines))
    said = [block for block in note.blocks if not block.text.startswith(RECORD_MARK)]
    for block in _worth_returning(said):
        if block.kind == "heading":
            context.append(block.headings[-1])
        else:
            first, *rest = split_lines(block.start_line, block.text)
            first.terms.extend(CONTEXT + term for term in terms(" ".join(context)))
            passages += [first, *rest]
            context = []
    if not passages:
        passages.append(Passage(1, 1, text.partition("\n")[0].rstrip("\r"), [], 0, note.title))
    passages[-1].terms.extend(CONTEXT + term for term in terms(" ".join(context)))
    return passages


def split_lines(first_line: int, content: str, text: str = "") -> list[Passage]:
    """One block of any kind of file as passages of a bounded size."""
    if len(content) <= MAX_CHARS or (text and len(content) <= 4 * MAX_LINE):
        return [_passage(first_line, content, text)]
    return [_passage(line, piece) for line, piece in _pieces(first_line, content)]


def _passage(line: int, content: str, text: str = "") -> Passage:
    found = terms(text or content)
    length = len(found) - sum(map(STOP_WORDS.__contains__, found))
    return Passage(line, line + content.count("\n"), content, found, length, text)


def _worth_returning(blocks: list[Block]) -> Iterator[Block]:
    """A heading with nothing under it stands as a passage; the others are context."""
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        yield block
        if block.kind == "heading" and (
            after is None or (after.kind == "heading" and after.level <= block.level)
        ):
            yield block._replace(kind="paragraph")


def _pieces(first_line: int, content: str) -> Iterator[tuple[int, str]]:
    held: list[str] = []
    size = 0
    for number, line in enumerate(content.split("\n"), first_line):
        if held and size + len(line) > MAX_CHARS:
            yield number - len(held), "\n".join(held)
            held, size = [], 0
        if len(line) > MAX_LINE:
            cuts = re.finditer(rf".{{1,{MAX_CHARS}}}(?:\s|$)|.{{{MAX_CHARS}}}", line)
            yield from ((number, cut[0]) for cut in cuts)
        else:
            held.append(line)
            size += len(line) + 1
    if held:
        yield number + 1 - len(held), "\n".join(held)
