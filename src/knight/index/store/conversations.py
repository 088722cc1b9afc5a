"""Which conversation notes belong to a repository."""

from collections.abc import Iterable

from knight.index.store.database import EACH, each
from knight.index.store.view import View
from knight.workspace.conventions import CONVERSATIONS_DIR


def latest_paths(view: View, scopes: Iterable[str], limit: int) -> list[str]:
    """The visible conversation notes of these scopes, the latest day first."""
    return view.db.column(
        f"SELECT path FROM notes n WHERE {view.visible} AND n.markdown AND n.scope IN {EACH} "
        "AND n.path > ? AND n.path < ? ORDER BY n.path DESC LIMIT ?",
        *(each(scopes), f"{CONVERSATIONS_DIR}/", f"{CONVERSATIONS_DIR}0", limit),
    )
