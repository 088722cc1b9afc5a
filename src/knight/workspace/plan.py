"""A plan: the changes that an operation would make, as data."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from knight.errors import RefusedError
from knight.workspace.disk import Node, look
from knight.workspace.paths import name_of
from knight.workspace.text import decode, encoding_of, encoding_warning, newline_of, with_newline


@dataclass(frozen=True, slots=True)
class Change:
    """One path, as it was read and as it is to be. None is absent."""

    path: Path
    before: Node | None
    after: Node | None
    why: str = ""

    @property
    def action(self) -> str:
        """`create`, `update` or `delete`."""
        return "create" if self.before is None else "delete" if self.after is None else "update"


class Plan:
    """Collects changes without making them. Reads see the changes planned so far.

    A path is relative to the workspace, or absolute. A link is the user's: it is neither read
    nor written through, so resolve the path first where the user asked for that.
    """

    def __init__(self, root: Path, title: str) -> None:
        self.root = root
        self.title = title
        self.remarks: list[str] = []
        """Lines for the user that go with the changes: what is skipped, and why."""
        self.preludes: list[tuple[str, Callable[[], object]]] = []
        self.steps: list[tuple[str, Callable[[], object]]] = []
        self._seen: dict[Path, Change] = {}
        self._found: dict[str | Path, Change] = {}
        """What the disk had at each path as it was given. Forks share it."""

    @property
    def changes(self) -> list[Change]:
        """What differs from the disk, in the order to apply it."""
        return [change for change in self._seen.values() if change.before != change.after]

    def name(self, path: Path) -> str:
        """A path as the user knows it."""
        return name_of(path, self.root)

    def node(self, path: str | Path) -> Node | None:
        """Whatever will be at a path once the plan so far is applied."""
        return self._entry(path).after

    def read(self, path: str | Path) -> bytes | None:
        """A file's bytes, or None where nothing is there."""
        entry = self._entry(path)
        if entry.after is not None and entry.after.kind != "file":
            raise RefusedError(
                f"{self.name(entry.path)} is a {entry.after.kind}, not a file.",
                "It was left alone; replace it with a file, or make the change by hand.",
            )
        return entry.after.data if entry.after else None

    def read_text(self, path: str | Path) -> str | None:
        """A file's text for editing. Refuses one whose bytes could not be written back."""
        data = self.read(path)
        if data is None:
            return None
        text = decode(data)
        if text.encode(encoding_of(data)) != data:
            cause = (
                "is not valid UTF-8"
                if encoding_warning("", text)
                else "ends its lines in a bare CR"
            )
            raise RefusedError(
                f"{self.name(self._entry(path).path)} {cause}, so an edit would damage it.",
                "Save it as UTF-8 with LF or CRLF line ends, and try again.",
            )
        return text

    def peek(self, path: str | Path) -> str:
        """A file's text, only to look at. Empty where no plain file is there."""
        node = self.node(path)
        return decode(node.data) if node and node.kind == "file" else ""

    def write(
        self, path: str | Path, data: bytes, *, mode: int | None = None, why: str = ""
    ) -> None:
        """Create or replace a file. It keeps its permissions unless `mode` is given."""
        self.read(path)
        if mode is None and (current := self.node(path)):
            mode = current.mode
        self.put(path, Node("file", data, mode), why)

    def write_text(
        self, path: str | Path, text: str, *, mode: int | None = None, why: str = ""
    ) -> None:
        """Like `write`, in the encoding and with the BOM that the file has."""
        encoding = encoding_of(self.read(path) or b"")
        self.write(path, text.encode(encoding, "replace"), mode=mode, why=why)

    def append(self, path: str | Path, lines: str, *, opening: str = "", why: str = "") -> None:
        """Add text on a fresh line, with the file's line ends. A new file starts with `opening`."""
        text = self.read_text(path) or opening
        gap = "\n" if text and not text.endswith("\n") else ""
        self.write_text(path, text + with_newline(gap + lines, newline_of(text)), why=why)

    def delete(self, path: str | Path, why: str = "") -> None:
        """Remove a file, a link, or a folder if it is empty by then."""
        self.put(path, None, why)

    def move(self, source: str | Path, destination: str | Path, why: str = "") -> None:
        """Rename a file or link to a free name, keeping its modification time."""
        old, new = self._entry(source), self._entry(destination)
        if old.after is None or old.after.kind == "folder":
            raise RefusedError(f"{self.name(old.path)} is not a file.", "Name a file to move.")
        if new.after is not None:
            raise RefusedError(f"{self.name(new.path)} already exists.", "Choose another name.")
        mtime = os.lstat(old.path).st_mtime_ns if old.before == old.after else None
        self.put(destination, replace(old.after, mtime_ns=mtime), why)
        self.delete(source, why)

    def mkdir(self, path: str | Path, *, mode: int | None = None, why: str = "") -> None:
        """Create a folder and its parents, unless it is there."""
        entry = self._entry(path)
        if entry.after is None:
            stands = entry.before and entry.before.kind == "folder"  # and was to be deleted
            self.put(path, entry.before if stands else Node("folder", mode=mode), why)
        elif entry.after.kind != "folder" and not entry.path.is_dir():
            raise RefusedError(
                f"{self.name(entry.path)} is not a folder.", "Move it out of the way."
            )

    def put(self, path: str | Path, node: Node | None, why: str = "") -> None:
        """Set a path to any node, as restoring does. Missing parents are planned too."""
        entry = self._entry(path)
        if node is not None and entry.after is None:
            self.mkdir(entry.path.parent)
        # Moved to the end: a file follows its new folder, and a deletion follows its copy.
        if entry.after is None or node is None or entry.before == entry.after:
            del self._seen[entry.path]
        self._seen[entry.path] = replace(entry, after=node, why=why or entry.why)

    def first(self, description: str, action: Callable[[], object]) -> None:
        """Add a step that must succeed, under the lock, before any file changes: a backup."""
        self.preludes.append((description, action))

    def fork(self) -> Plan:
        """A copy to try changes on, which leaves this plan as it is."""
        copy = Plan(self.root, self.title)
        copy._seen, copy._found = dict(self._seen), self._found
        return copy

    def changes_since(self, origin: Plan) -> list[Change]:
        """What this fork changed, which may be to put back a file that `origin` removes."""
        touched = (it for path, it in self._seen.items() if origin._seen.get(path) is not it)
        return [change for change in touched if change.after != origin.node(change.path)]

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Drop what is planned inside the block if it raises."""
        kept = dict(self._seen), list(self.preludes), list(self.steps), list(self.remarks)
        try:
            yield
        except Exception:
            self._seen, self.preludes, self.steps, self.remarks = kept
            raise

    def then(self, description: str, action: Callable[[], object]) -> None:
        """Add a step that is no file change, such as a command. It runs last; undo skips it."""
        self.steps.append((description, action))

    def _entry(self, path: str | Path) -> Change:
        if (found := self._found.get(path)) is None:
            folder, name = os.path.split(self.root / path)
            full = Path(os.path.realpath(folder), name)  # two routes to one file make one change
            if (found := self._found.get(full)) is None:
                node = look(full)
                found = self._found[full] = Change(full, node, node)
            self._found[path] = found
        return self._seen.setdefault(found.path, found)


@dataclass(frozen=True)
class Outcome[T]:
    """A plan, what its builder returned, and whether it was carried out."""

    plan: Plan
    value: T
    applied: bool
    """False in a dry run."""
    entry: int | None = None
    """The journal entry; None where no file changed."""
