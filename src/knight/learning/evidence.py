"""Evidence for a lesson or a lasting fact: a reflection, or a statement in a note."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from knight.conversations import quoting
from knight.conversations.conversation import short_digest
from knight.conversations.work import Call
from knight.learning.reflections import Row, Stored
from knight.notes.model import Block
from knight.workspace.patterns import regex
from knight.workspace.scope import EVERYWHERE, KEY
from knight.workspace.secrets import redact
from knight.workspace.text import well_formed

REFLECTION = "reflection"
PREFERENCE = "preference"
CORRECTION = "correction"
ID_LENGTH = 8

_NOTHING = regex(r"(?:n ?a|no(?:ne|thing)?(?: \w+)?|nil|null|same|ok|tbd|无|没有)?")
_LEAD = regex(r"(?i)(?:(?:no+|nope|actually|wait|again|ok|okay)\s*+[,.!:;—–-]++\s*+)++")
_MARKER = regex(r"(?:\s*+(?:[-*+]|\d{1,9}[.)])\s++)*+")
_LONGEST_READ = 2_000


class Evidence(NamedTuple):
    """One occasion on which something went wrong or was said."""

    key: str
    """Names the wording, the same on every machine."""
    advice: str
    failure: str
    time: datetime | None
    """The latest that it can have been, where only its day or minute is known."""
    category: str
    record: Row
    """The stored reflection, or a statement in a reflection's shape. Not yet filtered."""
    scope: str = EVERYWHERE
    conversation: str = ""
    refused: Call | None = None
    """The call that the user turned down with these words."""

    @property
    def refused_line(self) -> str:
        """That call, if it was a shell line."""
        return self.refused.text if self.refused and not self.refused.tool else ""

    @property
    def text(self) -> str:
        """What is compared. Advice comes first, which the model weighs most."""
        return ". ".join(part.rstrip(".") for part in (self.advice, self.failure) if part)

    @property
    def summary(self) -> str:
        """A line on when and where it happened, and what."""
        where = " ".join(redact(str(self.record.get("context") or "")).text.split())
        day = f"{self.time:%Y-%m-%d} " if self.time else ""
        return f"{day}{where[:100]}{': ' if where else ''}{(self.failure or self.advice)[:200]}"


def _bare_words(text: str) -> str:
    """Text less its case, spacing and punctuation."""
    return " ".join(
        re.findall(r"[^\W_]+(?:\+\+|#)?", unicodedata.normalize("NFC", text).casefold())
    )


def wording_key(*texts: str) -> str:
    """The key of a wording."""
    return short_digest(" | ".join(_bare_words(text) for text in texts if text), 12)


def id_in(scope: str, key: str) -> str:
    """The id of a candidate or rule. The same words in two scopes have two."""
    return (short_digest(f"{scope} {key}", 12) if scope else key)[:ID_LENGTH]


def said_in(block: Block) -> str:
    """A block's words on one line, without its list marker, table rules or escapes."""
    text = " ".join(_MARKER.sub("", block.text, 1).split())
    if block.kind == "row":
        text = "; ".join(filter(None, map(str.strip, text.split("|"))))
    return re.sub(r"^(\d*)\\(?=[^\w\s]|_)", r"\1", quoting.unescape(text))


def from_reflections(stored: Iterable[Stored]) -> Iterator[Evidence]:
    """The reflections that name a failure or give advice. Their context says what the task was,
    not what it taught, and is not compared."""
    for reflection in stored:
        row = reflection.row
        advice, failure = _field(row, "next_time"), _field(row, "what_failed")
        if advice or failure:
            when = time_of(reflection)
            key, scope = wording_key(advice, failure), str(row.get(KEY) or EVERYWHERE)
            yield Evidence(key, advice, failure, when, REFLECTION, row, scope)


def time_of(reflection: Stored) -> datetime | None:
    """When a reflection was written; failing that, the end of its file's day."""
    stated = _moment(str(reflection.row.get("created_at")))
    return stated or _moment(f"{reflection.path.name[:10]}T23:59:59")


def _field(row: Row, name: str) -> str:
    value = row.get(name)
    parts = value if isinstance(value, list) else [value]
    text = "; ".join(part for part in parts if isinstance(part, str))
    text = " ".join(well_formed(redact(text).text[:_LONGEST_READ]).split())
    return "" if _NOTHING.fullmatch(_bare_words(text)) else text


def _moment(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def statement(text: str, category: str, place: tuple[str, int], when: datetime) -> Evidence:
    """Something that the user said, or that a note records, at a file and line."""
    words = text[lead.end() :] or text if (lead := _LEAD.match(text)) else text
    record: Row = {
        "context": f"{place[0]}:{place[1]}",
        "what_failed": "",
        "next_time": text,
        "category": category,
        "created_at": when.date().isoformat(),
    }
    return Evidence(wording_key(words), words[:_LONGEST_READ], "", when, category, record)
