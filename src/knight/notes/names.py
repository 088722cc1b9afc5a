"""Permalinks and file names."""

import re
import unicodedata

from knight.workspace.conventions import is_note_path
from knight.workspace.patterns import regex

MAX_STEM_BYTES = 180  # File systems allow 255; the rest is for suffixes and temporary names.

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002ebef"
_WINDOWS_DEVICES = regex(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")
_CAMEL = regex(r"(?<=[a-z0-9])(?=[A-Z])")
_NOT_SLUG = regex(r"[^a-z0-9/.\x80-\U0010ffff]+")


def without_suffix(path: str) -> str:
    """The path less `.md` or `.markdown`. Other dots are part of the name."""
    return path.rpartition(".")[0] if is_note_path(path) else path


def stem(path: str) -> str:
    """The file's name without folder or suffix, composed as a keyboard would type it."""
    return unicodedata.normalize("NFC", without_suffix(path.rpartition("/")[2]))


def slug(text: str) -> str:
    """Text as it appears in a permalink: lower-case ASCII words, and Han as it is."""
    if not text.isascii():
        text = _transliterate(unicodedata.normalize("NFC", text))
    text = _NOT_SLUG.sub("-", _CAMEL.sub("-", text).lower().replace("'", ""))
    return "/".join(segment.strip("-") for segment in text.split("/"))


def permalink_for(path: str) -> str:
    """The permalink of a note whose frontmatter names none. No segment of it is empty."""
    return "/".join(part or "note" for part in slug(without_suffix(path)).split("/"))


def file_stem(title: str) -> str:
    """A name for a new note that every common file system accepts."""
    name = re.sub(r"\s+", " ", unicodedata.normalize("NFC", title))
    name = re.sub(r'[/\\<>:"|?*\x00-\x1f\x7f-]+', "-", name).strip(" .-")
    name = name.encode(errors="ignore")[:MAX_STEM_BYTES].decode(errors="ignore").rstrip(" .-")
    return f"_{name}" if _WINDOWS_DEVICES.match(name) else name or "note"


def _transliterate(text: str) -> str:
    from anyascii import anyascii

    pieces = re.split(f"([{_HAN}]+)", text)
    if len(pieces) > 1:
        pieces = [re.sub("[\u3000-\u303f\uff00-\uffef]", "", piece) for piece in pieces]
    # Han runs are the odd pieces. The hyphens are collapsed and trimmed by the caller.
    return "-".join(p if i % 2 else anyascii(p) for i, p in enumerate(pieces) if p)
