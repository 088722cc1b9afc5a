"""The journal's record of one change: enough to reverse it, and no more of the file than that."""

import re
from pathlib import Path
from typing import NamedTuple, Self

from knight.workspace.disk import Kind, Node, fingerprint
from knight.workspace.plan import Change
from knight.workspace.text import shared_length

_LINE_BASED = (".md", ".markdown", ".jsonl")
_MAX_CONTEXT_LINES = 8


class Delta(NamedTuple):
    """The whole lines at `start` went from `removed` to `inserted`."""

    path: str
    before: str
    after: str
    old_kind: Kind | None
    old_mode: int | None
    start: int
    removed: bytes
    inserted: bytes

    @classmethod
    def of(cls, change: Change) -> Self:
        """The record of a planned change."""
        old = change.before.data if change.before else b""
        new = change.after.data if change.after else b""
        start = old.rfind(b"\n", 0, shared_length(old, new)) + 1
        tail = shared_length(old[start:][::-1], new[start:][::-1])
        if any(len(side) - tail > start and side[-tail - 1] != ord("\n") for side in (old, new)):
            line_end = old.find(b"\n", len(old) - tail)
            tail = len(old) - line_end - 1 if line_end >= 0 else 0
        if len(new) - tail == start and change.after:
            start = _with_context(new, start)
        return cls(
            str(change.path),
            fingerprint(change.before),
            fingerprint(change.after),
            change.before.kind if change.before else None,
            change.before.mode if change.before else None,
            start,
            old[start : len(old) - tail],
            new[start : len(new) - tail],
        )

    @property
    def action(self) -> str:
        """`create`, `update` or `delete`."""
        return "create" if not self.before else "update" if self.after else "delete"

    def reverse(self, current: Node | None) -> Node | None:
        """The node before the change, given exactly the node after it."""
        if self.old_kind is None:
            return None
        data = current.data if current else b""
        old = data[: self.start] + self.removed + data[self.start + len(self.inserted) :]
        return Node(self.old_kind, old, self.old_mode)

    def reverse_among_later_edits(self, current: Node | None) -> Node | None:
        """A note edited since, less this change; None unless its lines can be told for certain."""
        path = Path(self.path)
        record = path.parent.name == "memory" and path.name.startswith(".")
        if not (current and current.kind == "file" and (record or path.suffix in _LINE_BASED)):
            return None
        start, removed, inserted = self.start, self.removed, self.inserted
        if self.old_kind is None and (record or re.fullmatch(r"\d{4}-\d\d-\d\d", path.stem)):
            # Lines were added to a file that this change began, so its opening stays for them.
            opening = re.match(rb"(?s)(?:---\r?\n.*?\n---\s*\n)?(?:# [^\n]*\n\s*)?", inserted)
            removed = opening[0] if opening else b""
        elif self.old_kind != "file" or not self.after:
            return None
        if removed == inserted:
            return current
        if not inserted.endswith(b"\n") and (inserted or start or not removed.endswith(b"\n")):
            return None
        data = b"\n" + current.data
        if not data.startswith(b"\n" + inserted, start):
            start = data.find(b"\n" + inserted)
            if start < 0 or data.find(b"\n" + inserted, start + 1) >= 0:
                return None
        head, tail = current.data[:start], current.data[start + len(inserted) :]
        gap = b"\n" if tail and removed and not removed.endswith(b"\n") else b""
        return Node("file", head + removed + gap + tail, current.mode)


def _with_context(data: bytes, start: int) -> int:
    """Where lines were only removed, enough lines above them to find the place again."""
    end = start
    for _ in range(_MAX_CONTEXT_LINES):
        if not start or (data[start:end].strip() and data.count(data[start:end]) == 1):
            break
        start = data.rfind(b"\n", 0, start - 1) + 1
    return start
