"""Where the secret filter took something out of the indexed notes."""

from knight.index.store.view import View
from knight.workspace.secrets import marks_in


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
