"""Reading JSON of uncertain shape, as it streams from a file."""

import io
import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import IO, Literal, NamedTuple

from knight.workspace.notices import Notice
from knight.workspace.text import dig, encoding_of, json_lines, json_or_none

IMAGE = "(an image)"
"""Stands for a prompt that has no words."""

JsonObject = dict[str, object]
Warn = Callable[[Notice], None]


class MemoryFile(NamedTuple):
    """A file that an agent loads by itself: everywhere, or only in `folder`."""

    agent: str
    path: Path
    folder: Path | None = None


def first_objects(path: Path) -> Iterator[JsonObject]:
    """The first few objects of a JSON Lines file; none, if it cannot be read."""
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            yield from islice(objects_in_lines(as_text(file), "", lambda _: None), 50)


def last_objects(path: Path, size: int) -> tuple[list[JsonObject], bool]:
    """The objects in the last bytes of a JSON Lines file, and whether those are all of it."""
    with path.open("rb") as file:
        start = file.seek(max(os.fstat(file.fileno()).st_size - size, 0))
        lines = file.read(size).split(b"\n")[bool(start) :]
    return [record for line in lines if (record := parse_object(line))], not start


def open_database(path: Path) -> closing[sqlite3.Connection]:
    """An agent's database, for reading only."""
    # Even a reader creates a write-ahead log's files; with no log, nobody is writing.
    access = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?{access}", uri=True, timeout=1))


def as_text(file: IO[bytes]) -> io.TextIOWrapper:
    """A file as text, in the encoding that its first bytes name."""
    encoding = encoding_of(file.read(4))
    file.seek(0)
    return io.TextIOWrapper(file, encoding, "replace")


def objects_in_lines(text: IO[str], name: str, warn: Warn) -> Iterator[JsonObject]:
    """The objects of a JSON Lines file."""
    return (record for _, record in json_lines(text, name, warn))


def parse_object(text: object) -> JsonObject:
    """An object, or the one that a text holds, or else an empty one."""
    value = json_or_none(text) if isinstance(text, str | bytes) else text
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
        if string(block, "type").lower() in ("", "text", "input_text")
        and not any(block.get(flag) for flag in ("thought", "synthetic", "ignored"))
    ]
    return "\n".join(filter(None, texts))


def prompt_words(content: object) -> str:
    """The text of a prompt, which may be only an image."""
    blocks = objects(content)
    has_image = any("image" in string(b, "type").lower() or "inlineData" in b for b in blocks)
    return words(content) or (IMAGE if has_image else "")


def outcome(status: object, exit_code: object) -> Literal["worked", "failed", "refused"]:
    """How a call ended, from its status in any agent's words and a command's exit code."""
    if status in ("declined", "rejected"):
        return "refused"
    return "failed" if status in ("failed", "error") or exit_code not in (None, 0) else "worked"


def folder_at(value: object, *keys: str) -> Path | None:
    """The folder named under nested keys."""
    name = string(value, *keys)
    return Path(name) if name and name.isprintable() else None


def unknown_folder(agent: str, name: str) -> Path:
    """Stands for a working folder that cannot be found, so that its words stay to themselves."""
    return Path("/unknown", agent, re.sub(r"[^\w-]", "-", name)[:80] or "project")


def moment(value: object) -> datetime | None:
    """An ISO time, which is UTC unless it says otherwise, or seconds or milliseconds since 1970."""
    try:
        if isinstance(value, str):
            time = datetime.fromisoformat(value)
        elif isinstance(value, int | float | Decimal):
            time = datetime.fromtimestamp(float(value) / (1000 if value > 1e11 else 1), UTC)
        else:
            return None
    except ValueError, OverflowError, OSError:
        return None
    return time.replace(tzinfo=time.tzinfo or UTC) if 1970 < time.year < 9000 else None
