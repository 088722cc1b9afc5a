"""Small files in the cache that remember something about a model."""

from contextlib import suppress
from pathlib import Path

from knight.workspace.disk import replace_private
from knight.workspace.paths import cache_home, private_folder


def record_of(model: str, kind: str) -> Path:
    """Where one kind of record about a model is kept."""
    return cache_home() / "models" / f"{model.replace('/', '--')}.{kind}"


def keep_record(record: Path, text: str) -> None:
    """Write a record if the cache allows it. Without one, its work is only done again."""
    with suppress(OSError):
        private_folder(cache_home())
        private_folder(record.parent)
        replace_private(record, text.encode())
