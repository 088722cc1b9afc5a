"""Reading JSON of uncertain shape, as it streams from a file."""

import io
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import IO

from knight.workspace.notices import Notice
from knight.workspace.text import dig, encoding_of, json_lines, json_or_none

JsonObject = dict[str, object]
Warn = Callable[[Notice], None]


def as_text(file: IO[bytes]) -> io.TextIOWrapper:
    """A file as text, in the encoding that its first bytes name."""
    encoding = encoding_of(file.read(4))
    file.seek(0)
    return io.TextIOWrapper(file, encoding, "replace")


def objects_in_lines(text: IO[str], name: str, warn: Warn) -> Iterator[JsonObject]:
    """The objects of a JSON Lines file."""
    return (record for _, record in json_lines(text, name, warn))


def parse_object(text: object) -> JsonObject:
    """The object that a text holds, or an empty one."""
    value = json_or_none(text) if isinstance(text, str | bytes) else None
    return value if isinstance(value, dict) else {}


def string(value: object, *keys: str) -> str:
    """The text under nested keys, or an empty one."""
    found = dig(value, *keys)
    return found if isinstance(found, str) else ""


def objects(value: object, *keys: str) -> list[JsonObject]:
    """The objects in the list under nested keys."""
    found = dig(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def words(content: object) -> str:
    """The text of a message's content: a string, or the text blocks among others."""
    if isinstance(content, str):
        return content
    texts = [
        string(block, "text")
        for block in objects([content] if isinstance(content, dict) else content)
        if string(block, "type").lower() in ("", "text")
        and not any(block.get(flag) for flag in ("thought", "synthetic", "ignored"))
    ]
    return "\n".join(filter(None, texts))


def folder_at(value: object, *keys: str) -> Path | None:
    """The folder named under nested keys."""
    name = string(value, *keys)
    return Path(name) if name and name.isprintable() else None


def moment(value: object) -> datetime | None:
    """An ISO time, which is UTC unless it says otherwise, or seconds or milliseconds since 1970."""
    try:
        if isinstance(value, str):
            time = datetime.fromisoformat(value)
        elif isinstance(value, int | float | Decimal):
            time = datetime.fromtimestamp(float(value) / (1000 if value > 1e11 else 1), UTC)
        else:
            return None
    except (ValueError, OverflowError, OSError):
        return None
    return time.replace(tzinfo=time.tzinfo or UTC) if 1970 < time.year < 9000 else None
