"""Reflections: one JSON object a line, in a file per UTC day, as knight-os stores them."""

import io
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from knight.errors import UsageError
from knight.workspace import conventions, settings
from knight.workspace.listing import Scanner, unreadable
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener, Notice
from knight.workspace.plan import Plan
from knight.workspace.repositories import slug_of
from knight.workspace.scope import KEY
from knight.workspace.secrets import redact
from knight.workspace.text import (
    decode,
    encoding_of,
    encoding_warning,
    json_lines,
    newline_of,
)

Row = dict[str, object]

LONGEST = 100_000
"""The most characters in one new reflection."""

_DEEPEST = 50


class Stored(NamedTuple):
    """A reflection as it is on disk, unknown keys and all."""

    row: Row
    path: Path
    line: int


def folder_of(workspace: Workspace) -> Path:
    """Where a workspace keeps its reflections."""
    return workspace.root / workspace.config[settings.REFLECTIONS_DIR]


def remote_store_notice(workspace: Workspace) -> Notice | None:
    """What to tell a user whose config names a store other than the workspace."""
    config = workspace.config
    if config[settings.STORAGE_BACKEND] == "local" and not config[settings.SUPABASE_ENABLED]:
        return None
    return Notice(
        "config",
        "The config names a remote store, but Knight stores reflections locally, in "
        f"{config[settings.REFLECTIONS_DIR]}, and does not use Supabase.",
        'Export any rows there as JSON lines, then set storage.backend to "local" and '
        "storage.supabase.enabled to false.",
        conventions.CONFIG,
    )


def new_row(texts: dict[str, str], tags: str | Sequence[str], confidence: int) -> Row:
    """A checked reflection, dated now. It has yet to pass the secret filter."""
    if not texts["context"].strip():
        raise UsageError("A reflection needs a context.", "Say what the task was.")
    if type(confidence) is not int or not 1 <= confidence <= 5:
        raise UsageError(f"A confidence of {confidence} is out of range.", "Choose from 1 to 5.")
    names = [tag.strip() for tag in (tags.split(",") if isinstance(tags, str) else tags)]
    if sum(map(len, [*texts.values(), *names])) > LONGEST:
        raise UsageError(
            f"A reflection holds at most {LONGEST:,} characters.", "Keep the details in a note."
        )
    return {
        **texts,
        "tags": [name for name in names if name],
        "confidence": confidence,
        "created_at": datetime.now(UTC).isoformat(timespec="microseconds"),
    }


def plan_reflection(plan: Plan, workspace: Workspace, row: Row) -> str:
    """Have a plan append a reflection on a fresh line, and return the name of its file."""
    place = f".{slug_of(str(row[KEY]))}" if KEY in row else ""  # A scope is a whole file's.
    path = folder_of(workspace) / f"{str(row['created_at'])[:10]}{place}.jsonl"
    line = json.dumps(row, ensure_ascii=False)
    data = plan.read(path) or b""
    if encoding_of(data).startswith("utf-8"):
        # As bytes: a line torn inside a character must not stop the next reflection.
        newline = newline_of(decode(data))
        gap = newline if data and not data.endswith(b"\n") else ""
        plan.write(path, data + f"{gap}{line}{newline}".encode(errors="replace"))
    else:
        plan.append(path, line + "\n")
    return plan.name(path)


def filtered(row: Row) -> Row:
    """A reflection with the secrets in its values replaced by marks."""
    return {key: _filtered(key, value, _DEEPEST) for key, value in row.items()}


def _filtered(key: str, value: object, depth: int) -> object:
    if isinstance(value, dict):
        return {k: _filtered(k, v, depth - 1) for k, v in value.items()} if depth else "…"
    if isinstance(value, list):
        return [_filtered(key, item, depth - 1) for item in value] if depth else "…"
    if not isinstance(value, str):
        return value
    # With its key, because some values are secret only by their name: {"password": "…"}.
    named = redact(f"{key}: {value}").text
    return named.partition(": ")[2] if named.startswith(f"{key}: ") else redact(value).text


def read_reflections(workspace: Workspace, listener: Listener) -> list[Stored]:
    """Every reflection, in the order of the files. What cannot be read is reported and skipped."""
    found: list[Stored] = []
    homes: dict[object, Path] = {}
    scanner = Scanner(workspace)
    for name in scanner.files_under(scanner.reflections, ".jsonl"):
        path, skipped = scanner.file_of(name), list[Notice]()
        try:
            text = decode(path.read_bytes())
        except OSError as error:
            listener.warn(unreadable(name, error))
            continue
        for line, row in json_lines(io.StringIO(text), name, skipped.append):
            # A file-sync tool's conflict copy of a day's file repeats the rows that both sides had.
            key = row.get("created_at") and (path.parent, path.name[:10], repr(row))
            if not key or homes.setdefault(key, path) == path:
                found.append(Stored(row, path, line))
        if notice := next(iter(skipped), encoding_warning(name, text)):
            listener.warn(notice)
    return found
