"""Telling what a file is from its content, and streaming its messages."""

import sqlite3
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace
from typing import IO, cast

import ijson

from knight.conversations.messages import Message
from knight.conversations.transcripts import (
    claude,
    codex,
    copilot,
    exports,
    gemini,
    hermes,
    opencode,
)
from knight.conversations.transcripts import records as read
from knight.conversations.transcripts.records import JsonObject, Warn, as_text, objects_in_lines
from knight.errors import KnightError
from knight.workspace.notices import Notice
from knight.workspace.paths import shorten
from knight.workspace.patterns import regex
from knight.workspace.text import UNDECODABLE, decode

_NESTED_NAME = regex(r"(?i)^(?!files|dall-?e|images)")
"""An export also has archives of uploads and pictures, which are large and hold no conversation."""
_EXPORT_NAME = regex(r"(?:conversations[\w-]*|memories|projects)\.json")

_READERS = (gemini, codex, copilot, opencode, exports, claude)
_MOST_NESTED = 2
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"
_SNIFFED = 50
_DAMAGE = (
    ijson.JSONError,
    sqlite3.Error,
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
    EOFError,
    UnicodeError,
)


class UnrecognisedError(KnightError):
    """A file is none of the kinds that can be imported."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} holds no conversation that Knight recognises.",
            "Name a transcript of Claude Code, Codex, Gemini CLI, OpenCode, Copilot CLI or Hermes, "
            "or a ChatGPT or Claude data export.",
        )


class Reader:
    """The messages of one file. After reading, `error` tells what stopped it early."""

    def __init__(self, path: Path, warn: Warn, progress: Callable[[int], None]) -> None:
        self.error: KnightError | None = None
        self._path, self._warn, self._progress = path, warn, progress
        self._name = shorten(path)

    def __iter__(self) -> Iterator[Message]:
        try:
            with self._path.open("rb") as file:
                for message in self._messages(file):
                    yield message
                    if message.role == "user" and UNDECODABLE in message.text:
                        self._warn(
                            Notice("import", f"{self._name}: some characters are not valid UTF-8.")
                        )
                    if message.role == "user" and not file.closed:
                        self._progress(file.tell())
        except KnightError as error:
            self.error = error
        except OSError as error:
            self.error = KnightError(f"Cannot read {self._name}: {error.strerror}.")
        except _DAMAGE as error:
            # The parser's message quotes the file, which may hold secrets.
            cause = "not valid JSON" if isinstance(error, ijson.JSONError) else error
            self.error = KnightError(
                f"{self._name} is damaged or cut short ({cause}).",
                "What came before that was read; get a fresh copy and import it again.",
            )

    def _messages(self, file: IO[bytes]) -> Iterator[Message]:
        magic = file.read(16)
        if magic.startswith(b"SQLite format 3"):
            return self._database()
        if magic.startswith(b"PK"):
            return self._archive(file)
        file.seek(0)
        if magic.startswith(b"\x28\xb5\x2f\xfd"):
            return self._json(cast(IO[bytes], zstd.ZstdFile(file)), is_lines=True)
        return self._json(file, is_lines=self._path.suffix.lower() != ".json")

    def _database(self) -> Iterator[Message]:
        with read.open_database(self._path) as db:
            tables = [name for (name,) in db.execute(_TABLES)]
            reader = next((each for each in (opencode, hermes) if each.TABLE in tables), None)
            if reader is None:
                raise UnrecognisedError(self._name)
            yield from reader.database_messages(db)

    def _archive(self, file: IO[bytes]) -> Iterator[Message]:
        recognised = False
        for member in self._members(file, _MOST_NESTED):
            with suppress(UnrecognisedError):
                yield from self._json(member, is_lines=False)
                recognised = True
        if not recognised:
            raise UnrecognisedError(self._name)

    def _members(self, file: IO[bytes], depth: int) -> Iterator[IO[bytes]]:
        """The files of an export in an archive, and in the archives within it."""
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                path = Path(member.filename)
                is_nested = depth and path.suffix == ".zip" and _NESTED_NAME.search(path.name)
                if path.name.startswith("._") or not (is_nested or is_export(path)):
                    continue
                try:
                    opened = archive.open(member)
                except RuntimeError:  # encrypted, or compressed by a method that Python lacks
                    raise KnightError(
                        f"Cannot unpack {self._name}.", "Unpack it, and import the folder."
                    ) from None
                with opened:
                    yield from self._members(opened, depth - 1) if is_nested else [opened]

    def _json(self, file: IO[bytes], *, is_lines: bool) -> Iterator[Message]:
        file.seek(0)
        opening = file.read(4096)
        file.seek(0)
        if not decode(opening).strip():
            return
        if is_lines:
            records = objects_in_lines(as_text(file), self._name, self._warn)
        else:
            records = _json_values(file, opening)
        sniffed = []
        for record in islice(records, _SNIFFED):
            sniffed.append(record)
            if "data_files" in record:
                raise KnightError(
                    f"{self._name} is the list of a Claude export's files, and holds none of them.",
                    "Download each `export_url` in it with your browser, and import those files.",
                )
            if reader := next((r for r in _READERS if r.recognises(record)), None):
                yield from reader.messages(chain(sniffed, records), self._path)
                return
        if sniffed or is_lines:
            raise UnrecognisedError(self._name)


def is_export(path: Path) -> bool:
    """Whether a file is named as part of a data export."""
    return bool(_EXPORT_NAME.fullmatch(path.name)) or path.match("projects/*.json")


def _json_values(file: IO[bytes], opening: bytes) -> Iterator[JsonObject]:
    """The objects of a JSON list, one at a time, or the one object of a document."""
    prefix = "item" if decode(opening).lstrip().startswith("[") else ""
    text = as_text(file)
    stream = SimpleNamespace(read=lambda size: text.read(size).encode())  # ijson reads only UTF-8
    for value in ijson.items(stream, prefix, multiple_values=True):
        if isinstance(value, dict):
            yield value
