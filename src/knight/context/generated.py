"""Generated text that can prove nobody has edited it, with or without a manifest."""

import re

from knight.workspace.conventions import GENERATED_MARK
from knight.workspace.text import digest, with_newline

OWNER_ONLY = 0o600

_CHECKSUM = rf"(?m)^({re.escape(GENERATED_MARK)}.*Checksum )([0-9a-f]{{16}})(?= -->)"
_UNSET = "0" * 16


def stamp(kind: str, title: str, body: str, *, frontmatter: str = "") -> str:
    """A projection or adapter: its title, a comment with the checksum of the whole, its body."""
    text = (
        f"{frontmatter}# {title}\n\n{GENERATED_MARK}{kind}. Edit the sources, not this file. "
        f"Checksum {_UNSET} -->\n\n{body.rstrip() or 'Nothing here yet.'}\n"
    )
    return text.replace(_UNSET, _checksum(text), 1)


def is_intact(text: str) -> bool | None:
    """Whether stamped text is as generated, line ends aside; None where it has no checksum."""
    found = re.search(_CHECKSUM, text[:600])
    if not found:
        return None
    return _checksum(text[: found.start(2)] + _UNSET + text[found.end(2) :]) == found[2]


def is_merged(text: str) -> bool:
    """Whether a merge has run two machines' versions together: one title, two checksums."""
    titles = re.findall(rf"(?m)^# .*\n\r?\n{re.escape(GENERATED_MARK)}", text)
    return len(titles) <= 1 < len(re.findall(_CHECKSUM, text))


def same_text(one: str, other: str) -> bool:
    """Equal but for line ends and the final newline, which editors and git change freely."""
    return _plain(one) == _plain(other)


def _plain(text: str) -> str:
    return with_newline(text, "\n").rstrip()


def _checksum(text: str) -> str:
    return digest(_plain(text).encode(errors="replace"))[: len(_UNSET)]
