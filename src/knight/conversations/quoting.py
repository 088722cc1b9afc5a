"""Other people's and programs' text as lines of a note, where it has no effect on the grammar.

Every line becomes a list item that opens with its speaker, so it can start no heading, task or
observation, and is a passage of its own. Code stays code, inside a fence that it cannot close.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from knight.workspace.patterns import regex
from knight.workspace.secrets import redact
from knight.workspace.text import well_formed

_UNPRINTABLE = regex(r"\x1b\[[0-9;?]{0,20}[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff]")
_FENCE = regex(r"[ \t]*+(`{3,}+|~{3,}+)[ \t]*+([^`]*+)")
_CODE_SPAN = r"(?<![`\\])`[^`\n]{1,300}+`(?!`)"
_ACTIVE = regex(
    rf"({_CODE_SPAN})"
    r"|\\(?=[!-/:-@\[-`{-~])|`|(?<=[\[!])\[|\[(?=\[)|<(?=[A-Za-z/!?])"
    r"|(?<=\])\((?!https?://[^\s`()<>\\]{1,500}+\))|(?<!\S)#(?=\S)|^@"
)
_ESCAPED = regex(rf"({_CODE_SPAN})|\\([\\`\[<(#@])")


class Piece(NamedTuple):
    """A line of prose, or a fenced block with its language."""

    text: str
    language: str | None = None


def safe(text: str, limit: int) -> str:
    """Printable text without secrets, its middle left out if it is longer than `limit`."""
    text = unicodedata.normalize("NFC", well_formed(text))
    text = "\n".join(text.splitlines())
    text = redact(_UNPRINTABLE.sub("", text)).text.strip()
    # Such an opener, harmless here, could join a later turn's text and hide everything between.
    text = re.sub(r"(?i)<(?=/?private\b)", "‹", text).replace("-----BEGIN ", "--- BEGIN ")
    if len(text) <= limit:
        return text
    head, tail = _at_break(text[: limit * 2 // 3]), _at_break(text[: -limit // 4 : -1])[::-1]
    gap = f"[{len(text) - len(head) - len(tail):,} characters left out]"
    closing, opening = _open_fence(head), _open_fence(text[: -len(tail)])
    return "\n".join(filter(None, [head, closing, gap, opening, tail]))


def pieces(text: str) -> Iterator[Piece]:
    """The lines and fenced blocks of a text. A fence that is never closed runs to its end."""
    fence, language, code = "", "", []
    for line in text.split("\n"):
        after = _fence_after(line, fence)
        if fence and after:
            code.append(line)
        elif fence:
            yield Piece("\n".join(code), language)
        elif after:
            language, code = line.strip(" \t`~"), []
        elif any(map(str.isalnum, line)) or not set(line) <= set("-=*_|: \t>"):
            yield Piece(line.strip())
        fence = after
    if fence:
        yield Piece("\n".join(code), language)


def quote(speaker: str, piece: Piece) -> str:
    """A piece as lines of a list. Code needs an item before it to hang from."""
    if piece.language is None:
        return f"- {speaker}: {escape(_without_block_marks(piece.text))}"
    longest = max(map(len, re.findall(r"`+", piece.text)), default=0)
    fence = "`" * max(3, longest + 1)
    language = piece.language if re.fullmatch(r"[\w+#.-]{1,20}", piece.language) else ""
    lines = [fence + language, *piece.text.split("\n"), fence]
    return "\n".join(f"  {line}".rstrip() for line in lines)


def quote_all(speaker: str, text: str) -> list[str]:
    """Each piece of a text, quoted."""
    return [quote(speaker, piece) for piece in introduced(text)]


def introduced(text: str) -> list[Piece]:
    """The pieces of a text, the first of them a line that can name the speaker."""
    found = [piece for piece in pieces(text) if piece.text.strip()]
    return [Piece("(code)"), *found] if found and found[0].language is not None else found


def escape(line: str) -> str:
    """One line with its wikilinks, local links, tags and HTML disarmed."""
    return _ACTIVE.sub(lambda match: match[1] or f"\\{match[0]}", line)


def unescape(line: str) -> str:
    """A line as it was said."""
    return _ESCAPED.sub(lambda match: match[1] or match[2], line)


def _without_block_marks(line: str) -> str:
    if heading := re.match(r"#{1,6}[ \t]+", line):
        return f"**{line[heading.end() :].strip('*')}**"
    return re.sub(r"^[-*+][ \t]+", "• ", line)


def _fence_after(line: str, fence: str) -> str:
    """The fence that is open after a line, given the one that was open before it."""
    match = _FENCE.fullmatch(line)
    if not match:
        return fence
    if not fence:
        return match[1]
    return "" if match[1].startswith(fence) and not match[2] else fence


def _open_fence(text: str) -> str:
    fence = ""
    if "```" in text or "~~~" in text:
        for line in text.split("\n"):
            fence = _fence_after(line, fence)
    return fence


def _at_break(text: str) -> str:
    """The text up to its last line end, or space, if that costs little of it."""
    for separator in "\n ":
        if (at := text.rfind(separator)) > len(text) * 3 // 4:
            return text[:at]
    return text
