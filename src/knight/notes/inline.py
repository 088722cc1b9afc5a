"""The grammar inside one block: observations, checkboxes, tags and links.

Functions take the block's `text` and, where code matters, `plain`: the same text with each
code span blanked out, so that offsets in one hold in the other.
"""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from knight.notes.model import LINKS_TO, Checkbox, Observation, Relation
from knight.notes.validity import split_validity
from knight.workspace.conventions import is_note_path
from knight.workspace.patterns import regex

BLANK = "\x00"
UNTYPED_MARK = "#bm:links_to"

CATEGORY = regex(r"\[([^\[\]()\n]{1,100})\]\s+")
_NOT_CATEGORY = regex(r"[\d:.,\s-]*|[xX\W_]|\^.*|\d\d?:\d\d.*")
_CHECKBOX = regex(r"\[([xX_]|[^\w\[\]\n])\](?:\s+|\Z)")
_TAGS = regex(r"(?<!\S)#[^\s\x00]+")
_WIKILINK = regex(r"\[\[((?:[^\[\]\n\x00]|\[[^\[\]\n]{0,100}\]){1,500}+)\]\]")
_TYPE = regex(r"""(?:"([^"\n]+)"|'([^'\n]+)'|([^\W\d_][\w.-]*+)):{0,2}[ \t]+""")
_CONTEXT_ONLY = regex(r"\s*+(?:\(((?:[^()]|\([^()]*+\))*+)\))?\s*")
_HEADING_MARK = regex(r"#(?=[^\s#])")
_DESTINATION = regex(r"\s*(?:<([^<>\n]*)>|((?:\\.|[^\s()\\]|\([^\s()]*+\))++))")
_SCHEME = regex(r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.")
_FILE_SUFFIX = regex(r"\.[A-Za-z][A-Za-z0-9]{0,9}\Z")
_MEDIA = regex(
    r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif|bmp|heic|pdf|mp[34]|m4a|wav|ogg|flac|mov|mkv|webm"
    r"|canvas|base|csv|docx|xlsx|pptx|zip)\Z"
)


def tags_in(plain: str) -> tuple[str, ...]:
    """Words that start with `#`, less trailing punctuation. A number is not a tag."""
    if "#" not in plain:
        return ()
    found = (
        _tag(part)
        for word in _TAGS.findall(plain)
        if word != UNTYPED_MARK
        for part in word[1:].split("#")
    )
    return tuple(dict.fromkeys(tag for tag in found if tag))


def checkbox(text: str, line: int) -> Checkbox | None:
    """The checkbox that a list item starts with."""
    match = _CHECKBOX.match(text)
    return Checkbox(_one_line(text[match.end() :]), match[1], line) if match else None


def category(text: str) -> re.Match[str] | None:
    """The `[category] ` that a list item starts with. Checkboxes, times and footnotes are none."""
    match = CATEGORY.match(text)
    return match if match and not _NOT_CATEGORY.fullmatch(match[1]) else None


def observation(text: str, tags: tuple[str, ...], line: int, in_item: bool) -> Observation | None:
    """The observation that a list item or paragraph makes, by its category or by having a tag."""
    match = category(text) if in_item else None
    if not match and not tags:
        return None
    validity = context = None
    if match:
        text = text[match.end() :]
        if text.startswith("@"):
            validity, text = split_validity(text)
    text = _one_line(text)
    if text.endswith(")"):
        text, context = _split_context(text)
    name = match[1].strip() if match else "note"
    return Observation(name, text, tags, context, validity, line) if text else None


def wikilinks(text: str, plain: str, offset: int, line: int, in_item: bool) -> Iterator[Relation]:
    """The wikilinks of a block that starts at `offset` in the file, on `line`."""
    seen = 0
    for match in _WIKILINK.finditer(plain):
        start = match.start()
        line += plain.count("\n", seen, start)
        seen = start
        if _is_escaped(plain, start):
            continue
        name = text[match.start(1) : match.end(1)].partition("|")[0].removesuffix("\\")
        mark = _HEADING_MARK.search(name)
        target, heading = (name[: mark.start()], name[mark.end() :]) if mark else (name, "")
        kind, context = _typed(text, match) if in_item else (LINKS_TO, None)
        in_item = False
        if target.strip():
            first = offset + match.start(1) + len(target) - len(target.lstrip())
            target = target.strip()
            span = (first, first + len(target))
            yield Relation(kind, _composed(target), heading.strip() or None, context, line, span)


def markdown_link(text: str, start: int, end: int, line: int) -> Relation | None:
    """The relative link whose destination is the first thing in `text[start:end]`."""
    match = _DESTINATION.match(text, start, end)
    if not match:
        return None
    group = 2 if match[1] is None else 1
    address, _, heading = match[group].partition("#")
    address = address.partition("?")[0]
    if not address or address.endswith("/") or _SCHEME.match(address):
        return None
    target = _composed(unquote(re.sub(r"\\([^\w\s]|_)", r"\1", address)))
    span = (match.start(group), match.start(group) + len(address))
    return Relation(LINKS_TO, target, unquote(heading) or None, None, line, span, True)


def is_attachment(link: Relation) -> bool:
    """Whether the link names a file that is not a note. `[[Node.js]]` is taken for a title."""
    if link.markdown:
        return not is_note_path(link.target) and bool(_FILE_SUFFIX.search(link.target))
    return bool(_MEDIA.search(link.target))


def _typed(text: str, link: re.Match[str]) -> tuple[str, str | None]:
    """The type and context of an item's first link, if it is `type [[Target]] (context)`."""
    kind = _TYPE.fullmatch(text, 0, link.start())
    if not kind and link.start():
        return LINKS_TO, None
    # Text that ran on from the next line without indentation leaves the type as it is.
    line_end = text.find("\n", link.end())
    rest = _CONTEXT_ONLY.fullmatch(text, link.end()) or (
        line_end >= 0
        and not text[line_end + 1].isspace()
        and _CONTEXT_ONLY.fullmatch(text, link.end(), line_end)
    )
    if not rest:
        return LINKS_TO, None
    return (kind[1] or kind[2] or kind[3] if kind else LINKS_TO), (rest[1] or "").strip() or None


def _split_context(text: str) -> tuple[str, str | None]:
    depth = 0
    for index in range(len(text) - 1, 0, -1):
        depth += (text[index] == ")") - (text[index] == "(")
        if depth == 0:
            context = text[index + 1 : -1].strip()
            if context and text[index - 1].isspace():
                return text[:index].rstrip(), context
            break
    return text, None


def _tag(word: str) -> str:
    if not word.isalnum():
        for index, character in enumerate(word):
            if character not in "_-/" and unicodedata.category(character)[0] not in "LMN":
                word = word[:index]
                break
        word = word.rstrip("-/")
    return _composed(word) if any(map(str.isalpha, word)) else ""


def _is_escaped(text: str, index: int) -> bool:
    before = index
    while before and text[before - 1] == "\\":
        before -= 1
    return (index - before) % 2 == 1


def _one_line(text: str) -> str:
    return " ".join(map(str.strip, text.split("\n"))).strip() if "\n" in text else text.strip()


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
