"""Bytes to text and back, as people save files."""

import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, AnyStr

from knight.errors import KnightError
from knight.workspace.notices import Notice

UNDECODABLE = "\ufffd"
MAX_JSON_LINE = 32 * 2**20


def encoding_of(data: bytes) -> str:
    """The Unicode encoding that a byte-order mark names, else UTF-8."""
    return json.detect_encoding(data)


def legacy_encoding(data: bytes) -> str | None:
    """The likely encoding of text that is not Unicode, such as Windows-1252 or GB 18030."""
    if data.isascii() or b"\0" in data or encoding_of(data) != "utf-8":
        return None
    text = data.decode(errors="replace")
    if (bad := text.count(UNDECODABLE) - data.count(UNDECODABLE.encode())) == 0:
        return None
    if 2 * bad <= len(text) - len(text.encode("ascii", "ignore")):
        return None  # UTF-8 with some damage
    import chardet

    return chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]


class _Guessed(str):
    """Text that was decoded from a legacy encoding, which its bytes do not name."""

    encoding: str


def decode(data: bytes) -> str:
    """Text without its BOM, from any common encoding. Damaged bytes become U+FFFD.

    LF and CRLF stay as saved; where every line ends in a bare CR, those become LF.
    """
    text = data.decode(encoding_of(data), "replace")
    if legacy := UNDECODABLE in text and legacy_encoding(data):
        text = data.decode(legacy, "replace")
    text = text if "\n" in text else text.replace("\r", "\n")
    if legacy:
        text = _Guessed(text)
        text.encoding = legacy
    return text


def well_formed(text: str) -> str:
    """Text with `?` for each lone surrogate, which UTF-8 and SQLite refuse.

    JSON and YAML escapes can spell one, and so can an argument or file name in another encoding.
    """
    return text.encode(errors="replace").decode()


def encoding_warning(name: str | Path, text: str) -> Notice | None:
    """What to tell the user about text from `decode` whose characters may be wrong."""
    if isinstance(text, _Guessed):
        at = shared_length(str(text), text.encode("ascii", "replace").decode())
        cause = f"some characters are not valid UTF-8, so it was read as {text.encoding}."
    elif (at := text.find(UNDECODABLE)) >= 0:
        cause = "some characters are not valid UTF-8."
    else:
        return None
    line = text.count("\n", 0, at) + 1
    return Notice("encoding", cause, "Save the file as UTF-8.", str(name), line)


def read_bytes(path: Path) -> bytes | None:
    """A file's bytes, or None where there is no such file."""
    try:
        return path.read_bytes()
    except FileNotFoundError, NotADirectoryError:
        return None


def read_text(path: Path) -> str | None:
    """A file's text, or None where there is no such file."""
    data = read_bytes(path)
    return None if data is None else decode(data)


def newline_of(text: str) -> str:
    """The line end that this text uses first."""
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def with_newline(text: str, newline: str) -> str:
    """The text with every line end changed to `newline`."""
    return text.replace("\r\n", "\n").replace("\n", newline)


def shared_length[AnyStr: (bytes, str)](a: AnyStr, b: AnyStr) -> int:
    """The length of the common prefix, found by halving so that the comparing runs in C."""
    low, high = 0, min(len(a), len(b))
    while low < high:
        middle = (low + high + 1) // 2
        if a[low:middle] == b[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def digest(data: bytes) -> str:
    """The SHA-256 used for checksums and in the manifest."""
    return hashlib.sha256(data).hexdigest()


def plural(count: int, noun: str, nouns: str = "") -> str:
    """`1 note`, `1,200 notes`."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def to_json(value: object) -> str:
    """JSON as Knight stores and prints it."""
    return json.dumps(value, indent=2, ensure_ascii=False, default=str) + "\n"


def json_or_none(text: str | bytes) -> object:
    """The value in JSON from another program, or None where it cannot be read."""
    try:
        return json.loads(text, parse_constant=str)
    except ValueError, RecursionError:
        return None


def parse_json_object(text: str, path: Path) -> dict[str, object]:
    """The object in a JSON file. A blank file counts as an empty object."""
    try:
        value = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise KnightError(
            f"{path} is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno}).",
            "Correct it and try again; it was left as it is.",
            file=path,
            line=error.lineno,
        ) from None
    except ValueError, RecursionError:
        raise KnightError(
            f"{path} is nested too deeply, or holds too long a number.", "Correct it and try again."
        ) from None
    if not isinstance(value, dict):
        raise KnightError(f"{path} does not hold a JSON object.", "Correct it and try again.")
    return value


def dig(value: object, *keys: str) -> object:
    """The value under nested keys of parsed JSON, or None where the trail ends."""
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def json_lines(
    text: IO[str], name: str, warn: Callable[[Notice], None]
) -> Iterator[tuple[int, dict[str, object]]]:
    """The objects of a JSON Lines file with their line numbers. Bad lines are reported once."""
    bad = first = number = 0
    while line := text.readline(MAX_JSON_LINE):
        number += 1
        # Files joined with `cat` carry a byte-order mark at the start of each part.
        content = line.lstrip("\ufeff")
        record = json_or_none(content)
        while len(line) == MAX_JSON_LINE and not line.endswith("\n"):
            line = text.readline(MAX_JSON_LINE)
        if isinstance(record, dict):
            yield number, record
        elif content.strip():
            bad, first = bad + 1, first or number
    if bad:
        more = f" and {plural(bad - 1, 'later line')}" if bad > 1 else ""
        step = (
            f"Each line must be one JSON object under {MAX_JSON_LINE >> 20} MB; mend or delete it."
        )
        warn(Notice("json-lines", f"skipped this line{more}.", step, name, first))
