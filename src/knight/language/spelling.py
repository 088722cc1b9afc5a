"""The one spelling by which words are compared."""

import unicodedata

from knight.workspace.patterns import regex

_ACCENTS = regex("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad\u200b-\u200d]")
_PLAIN_LETTERS = str.maketrans("øłđı’", "oldi'")


def fold(text: str) -> str:
    """Text without case, accents or differences of width."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
