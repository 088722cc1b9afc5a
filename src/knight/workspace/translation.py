"""Messages in the user's language, from gettext catalogues.

A package marks its messages with `_` or `ngettext`, and keeps their translations in its own
`locale/CODE.po`. They are translated only inside `speaking`, so what is stored or given to an
agent stays as it was written. Values go in afterwards: `_("{name} is missing.").format(name=…)`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gettext import NullTranslations

_PACKAGES = Path(__file__).parents[1]
_spoken = ContextVar("language", default="en")


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Translate messages into a language, such as `zh`. One without a catalogue gets English."""
    token = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(token)


def spoken() -> str:
    """The code of the language that messages are in at the moment."""
    code = _spoken.get()
    return code if code == "en" or _catalogues(code) else "en"


def _(message: str) -> str:
    """A message in the language being spoken."""
    code = spoken()
    return message if code == "en" else _translations(code).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """The form of a message that goes with `count`, in the language being spoken."""
    if (code := spoken()) == "en":
        return singular if count == 1 else plural
    return _translations(code).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Marks a message in a constant, which `_` translates where it is shown."""
    return message


def messages(package: str) -> dict[str, str]:
    """One package's translations by their English, for a page's script. Empty in English."""
    import polib

    files = [path for path in _catalogues(spoken()) if path.parents[1].name == package]
    return {
        entry.msgid: entry.msgstr or entry.msgstr_plural[0]
        for path in files
        for entry in polib.pofile(str(path)).translated_entries()
    }


@cache
def _catalogues(code: str) -> list[Path]:
    return sorted(path for path in _PACKAGES.glob("*/locale/*.po") if path.stem == code)


@cache
def _translations(code: str) -> NullTranslations:
    """The catalogues are compiled in memory, so there is no `.mo` file to fall behind."""
    import gettext

    import polib

    chain = gettext.NullTranslations()
    for path in _catalogues(code):
        chain.add_fallback(gettext.GNUTranslations(BytesIO(polib.pofile(str(path)).to_binary())))
    return chain
