"""The journal's record of one change: enough to reverse it, and no more of the file than that."""

from pathlib import Path
from typing import NamedTuple, Self

from knight.workspace.disk import Kind, Node, fingerprint
from knight.workspace.plan import Change
from knight.workspace.text import shared_length

_LINE_BASED = (".md", ".markdown", ".jsonl")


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
        """A note edited since, less this change; None unless its lines stand there just once."""
        if not (current and current.kind == self.old_kind == "file" and self.inserted):
            return None
        if Path(self.path).suffix not in _LINE_BASED or not self.inserted.endswith(b"\n"):
            return None
        head, *rest = (b"\n" + current.data).split(b"\n" + self.inserted[:-1])
        if len(rest) != 1 or not rest[0].startswith(b"\n"):
            return None
        tail = rest[0][1:]
        gap = b"\n" if tail and self.removed and not self.removed.endswith(b"\n") else b""
        return Node("file", (head + b"\n")[1:] + self.removed + gap + tail, current.mode)
