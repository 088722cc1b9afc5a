"""What the secret filter did to the indexed notes, which saves running it on them again."""

from knight.index.store.database import Database, hash64
from knight.index.store.view import View
from knight.workspace.secrets import marks_in, redact


def clean_name(text: str) -> str:
    """The name under which the index knows a whole text that the filter left as it was."""
    return f"clean:{text}"


def filtered(db: Database, text: str) -> str:
    """A file's text as the filter gives it."""
    is_clean = db.value("SELECT 1 FROM names WHERE name = ?", hash64(clean_name(text)))
    return text if is_clean else redact(text).text


def held_in_passages(view: View) -> dict[str, dict[int, str]]:
    """For each note that the filter changed, the kind of each mark in its passages, by line.

    It is empty where the passages cannot tell, as when a mark is in the frontmatter.
    """
    found: dict[str, dict[int, str]] = {}
    for path, front, first_row, rows in view.db.execute(
        "SELECT path, title || aliases || metadata, first_row, rows FROM notes WHERE withholds"
    ).fetchall():
        found[path] = {}
        if "redacted " not in (front or ""):
            for start, content in view.db.execute(
                "SELECT start_line, content FROM passages "
                "WHERE row >= ? AND row < ? AND instr(content, '«redacted ')",
                first_row,
                first_row + rows,
            ):
                found[path] |= {start + line - 1: kind for line, kind in marks_in(content)}
    return found
