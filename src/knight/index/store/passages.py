"""A note's blocks as passages: what is matched, embedded and returned."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from knight.index.store.turns import TurnReader
from knight.language.cues import ENGLISH
from knight.language.identify import language_of
from knight.language.terms import STOP_WORDS, is_unspaced, own_stems, terms, words
from knight.notes.model import Block, Note
from knight.workspace.conventions import CONVERSATIONS_DIR, RECORD_MARK, is_quoted
from knight.workspace.patterns import regex

CONTEXT = "^"
"""Opens a term that comes from a title, alias, tag or heading rather than the passage itself."""
SECTION = CONTEXT
"""By itself, it is a term of each passage that opens a note or follows a heading."""
TITLE = CONTEXT * 2
"""Opens a term that names the whole note. Only its first passage has these."""

MAX_CHARS = 1000
"""A longer block is cut between lines. The model reads little more than this at once."""
MAX_LINE = 2000
"""A longer line is not quoted whole."""
PIECE = 500
"""A line longer than `MAX_CHARS` is matched in runs of sentences of about this size."""

_TELLING_BLOCKS = 20
"""A note's language is told from this many blocks at its start."""
_BOOKKEEPING = frozenset(("title", "type", "permalink", "tags", "aliases", "created", "modified"))
_BOOKKEEPING |= {"date", "shareable", "private", "repository"}
_MARKUP = regex(
    r"^[ \t]*(?:[-*+>]|\d+[.)]|#+)\s+|(?<=\])\([^()\s]*\)|</?[a-z][^<>]*>"
    r"|(?<=^- )\[fact\]|@(?:effective|valid)\[[\d,-]*\)",
    re.M,
)
_PIECE = regex(
    rf".{{1,{PIECE}}}$|.{{{PIECE // 2},{PIECE}}}(?:[.!?]\s|[。！？])|.{{1,{PIECE}}}\s|.{{{PIECE}}}"
)


class Passage(NamedTuple):
    """Lines of a file as written. Only a line too long to quote is ever cut.

    Each piece of a long line that can still be quoted is a passage with that line as `content`.
    """

    start_line: int
    end_line: int
    content: str
    terms: list[str]
    length: int
    """About how many words it has, less English stop words."""
    text: str = ""
    """What is embedded, where that is not `prose(content)`."""
    language: str = ENGLISH
    embed: bool = True
    """False for a passage that is found by keyword alone."""


def prose(content: str) -> str:
    """A passage as the model should read it."""
    return " ".join(_MARKUP.sub(" ", content).split())


def headline_term(text: str) -> str:
    """The one term by which a note's top heading is found whole."""
    return f"{TITLE}={' '.join(words(text[:MAX_CHARS]))}"


def split_note(note: Note, text: str) -> list[Passage]:
    """A note's passages in order. There is always one, so that its title can be found."""
    passages: list[Passage] = []
    language = language_of("\n".join(block.text for block in note.blocks[:_TELLING_BLOCKS]))
    turns = TurnReader() if note.path.startswith(f"{CONVERSATIONS_DIR}/") else None
    context = [note.title, *note.aliases, *note.tags]
    if note.metadata.keys() - _BOOKKEEPING and not is_quoted(note.path):
        lines = text.replace("\r\n", "\n").split("\n", note.body_line)[1 : note.body_line - 2]
        passages += split_lines(2, "\n".join(lines), language=language)
    said = [block for block in note.blocks if not _is_plumbing(block)]
    # A title that is only the file's name is not embedded: it is often a number or a date.
    above = [note.title] if "title" in note.metadata else []
    for block in _worth_returning(said):
        if block.kind == "heading":
            context.append(block.headings[-1])
            above.append(block.headings[-1])
            turns = turns and TurnReader()
        elif found := split_lines(block.start_line, block.text, language=language):
            if turns:
                found, above = [_in_turn(passage, block, turns) for passage in found], []
            passages += [_opening(found[0], context, above), *found[1:]]
            context, above = [], []
    if not passages:
        first = text.partition("\n")[0].rstrip("\r")
        passages.append(Passage(1, 1, first, [], 0, note.title, language_of(note.title)))
    passages[-1].terms.extend(CONTEXT + term for term in terms(" ".join(context), language))
    top = [block.headings[-1] for block in said if block.kind == "heading" and block.level == 1]
    names = [note.title, *note.aliases]
    if len(top) == 1:  # A lone top heading is the title that a reader sees.
        names += top
        passages[0].terms.append(headline_term(top[0]))
    passages[0].terms.extend(TITLE + term for term in set(terms(" ".join(names), language)))
    return passages


def split_lines(
    first_line: int, content: str, text: str = "", language: str = ENGLISH
) -> list[Passage]:
    """One block of any kind of file as passages of a bounded size.

    `language` is that of the file, and of a block that gives no sign of another.
    """
    language = language_of(text or content, language)
    if len(content) <= MAX_CHARS or (text and len(content) <= 4 * MAX_LINE):
        return [_passage(first_line, content, language, text)]
    return list(_pieces(first_line, content, language))


def _in_turn(passage: Passage, block: Block, turns: TurnReader) -> Passage:
    text = turns.worth_embedding(block, passage.text or prose(passage.content))
    return passage._replace(text=text) if text else passage._replace(embed=False)


def _is_plumbing(block: Block) -> bool:
    """Knight's own records, and link definitions that would outrank the note that they name."""
    if block.kind == "definition":
        return "://" not in block.text and not block.text.lstrip(" \t>").startswith("[^")
    return block.text.startswith(RECORD_MARK)


def _opening(passage: Passage, context: list[str], above: list[str]) -> Passage:
    """The first passage under a heading stands for it, and lends it to its neighbours."""
    if context:
        found = terms(" ".join(context), passage.language)
        passage.terms.extend([SECTION, *(CONTEXT + term for term in found)])
    if not above:
        return passage
    parts = (*above, passage.text or passage.content)
    return passage._replace(text=". ".join(dict.fromkeys(map(prose, parts))))


def _passage(line: int, content: str, language: str, text: str = "") -> Passage:
    found = terms(text or content)
    length = len(found) - sum(map(STOP_WORDS.__contains__, found))
    if not content.isascii():  # A word of two characters gives four terms.
        length -= sum(map(is_unspaced, found)) * 3 // 4
    found += (own for _, own in own_stems(text or content, language))
    return Passage(line, line + content.count("\n"), content, found, length, text, language)


def _worth_returning(blocks: list[Block]) -> Iterator[Block]:
    """A heading with nothing under it stands as a passage; the others are context."""
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        yield block
        if block.kind == "heading" and (
            after is None or (after.kind == "heading" and after.level <= block.level)
        ):
            yield block._replace(kind="paragraph")


def _cut(line: str) -> list[str]:
    """A long line's pieces. A short end joins the one before, as alone it resembles anything."""
    *pieces, last = _PIECE.findall(line)
    return [*pieces[:-1], pieces[-1] + last] if len(last) < PIECE // 3 else [*pieces, last]


def _pieces(first_line: int, content: str, language: str) -> Iterator[Passage]:
    held: list[str] = []
    size = 0
    for number, line in enumerate(content.split("\n"), first_line):
        if held and size + len(line) > MAX_CHARS:
            yield _passage(number - len(held), "\n".join(held), language)
            held, size = [], 0
        if len(line) > MAX_LINE:
            yield from (_passage(number, piece, language) for piece in _cut(line))
        elif len(line) > MAX_CHARS:
            for piece in _cut(line):
                yield _passage(number, piece, language)._replace(
                    content=line, text=prose(piece) or piece
                )
        else:
            held.append(line)
            size += len(line) + 1
    if held:
        yield _passage(number + 1 - len(held), "\n".join(held), language)
