"""The index: derived from the files, kept outside the workspace, and safe to delete."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from knight.index.index import Index

__all__ = ["Index"]


def __getattr__(name: str) -> type[Index]:
    """Loaded on demand, so that `dates` and `terms` can be imported alone."""
    if name != "Index":
        raise AttributeError(name)
    from knight.index.index import Index

    return Index
