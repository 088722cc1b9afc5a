"""A workspace being synced: who owns each generated path, and what is to be written there."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from knight.context.compose import Budget, Composition, compose
from knight.context.generated import OWNER_ONLY, is_intact, is_merged, same_text
from knight.context.manifest import Manifest, Record, recorded_hash
from knight.context.profile import from_settings
from knight.context.projections import PROJECTIONS, render_projection
from knight.context.skills import FOLDER, Skill, marks, read_skills
from knight.context.sources import Source, as_of_today, read_sources
from knight.errors import RefusedError
from knight.workspace import conventions, settings
from knight.workspace.location import Workspace
from knight.workspace.notices import Notice
from knight.workspace.plan import Plan
from knight.workspace.text import decode, digest, with_newline

Owner = Literal["nobody", "knight", "edited", "user"]
"""`edited` is a generated file that someone has changed since."""

_RECOVERED = ".knight/recovered"


class Conflict(NamedTuple):
    """A path that Knight would write and leaves alone."""

    path: str
    reason: str
    expected_hash: str | None = None
    current_hash: str | None = None
    diff: str = ""


class Resolution(NamedTuple):
    """The edited files to overwrite and those to leave to the user. Empty means all of them."""

    force: Collection[str] | None = None
    keep: Collection[str] | None = None


class Outputs:
    """The sources and generated files of a workspace, seen through one plan."""

    def __init__(self, workspace: Workspace, plan: Plan, resolution: Resolution | None = None):
        self.workspace = workspace
        self.plan = plan
        self.manifest = Manifest.read(workspace.root)
        created = {
            plan.name(change.path): change.after.data
            for change in plan.changes
            if not change.before and change.after and change.after.kind == "file"
        }
        memory_file = workspace.config[settings.MEMORY_FILE]
        sources = read_sources(workspace.root, memory_file, self.manifest.sidecar_times(), created)
        readable = any(source.path == "USER.md" and source.hash for source in sources)
        after_user = sum(source.domain in ("identity", "user") for source in sources)
        sources[after_user:after_user] = from_settings(
            workspace, self.text("USER.md") if readable else ""
        )
        self.sources: Sequence[Source] = [as_of_today(source, workspace) for source in sources]
        self.conflicts: list[Conflict] = []
        self.kept: list[str] = []
        self.visited: set[str] = set()
        self.notices: list[Notice] = []
        self.asked: Collection[str] = ()
        """The agents that the user named, for which a sync may run slow steps."""
        self.automatic = False
        """Whether the sync is Knight's own, for which nobody reads the notices."""
        self.exporting = False
        """Whether the context is bound for a folder that has none of the workspace's files."""
        self._resolution = resolution or Resolution()

    @cached_property
    def skills(self) -> list[Skill]:
        """The workspace's skills."""
        return read_skills(self.workspace)

    @cached_property
    def skill_marks(self) -> object:
        """What tells, without reading them, whether they have changed."""
        return marks(self.workspace.root / FOLDER)

    def require_workspace(self) -> None:
        """Fail on an export, whose projections a sync would empty."""
        if self.manifest.is_bundle:
            raise RefusedError(
                f"{self.workspace.root} is an export, not a workspace.",
                "Name the workspace with --workspace, and export again to refresh the bundle.",
            )

    def compose(
        self,
        budget: Budget | None,
        *,
        without: Collection[str] = (),
        rules_only: bool = False,
        beside: str = "",
        sources: Sequence[Source] | None = None,
    ) -> Composition:
        """The context within a budget, and within the user's own limit if that is lower."""
        own = self.workspace.config[settings.CONTEXT_LIMIT]
        if own > 0 and (budget is None or own < budget.limit):
            budget = Budget(own, budget.unit) if budget else Budget(own)
        given = self.sources if sources is None else sources
        return compose(given, budget, without=without, rules_only=rules_only, beside=beside)

    def notice(self, *lines: str) -> None:
        """Tell the user something, once."""
        new = (line for line in lines if line not in self.notices)
        self.notices += [n if isinstance(n, Notice) else Notice("context", n) for n in new]

    def leads_out(self, path: str) -> bool:
        """Whether links take this path out of the workspace."""
        return not (self.workspace.root / path).resolve().is_relative_to(self.workspace.root)

    def owner(self, path: str) -> Owner:
        """Whose the file at a path is. A link, and all behind a link out of here, is the user's."""
        if "/" in path and self.leads_out(path):
            return "user"
        node = self.plan.node(path)
        if node is None:
            return "nobody"
        if node.kind != "file":
            return "user"
        text = decode(node.data)
        intact = is_intact(text)
        record = self.manifest.output(path)
        if _is_kept(record) and not intact:
            return "edited"
        hashes = (digest(node.data), digest(with_newline(text, "\n").encode(errors="replace")))
        if intact or recorded_hash(record) in hashes or is_merged(text):
            return "knight"
        if record or intact is False:
            return "edited"
        # A file of knight-os whose record is lost: only its comment says what it is.
        return "knight" if conventions.is_generated(text) else "user"

    def text(self, path: str) -> str:
        """The text that an agent would find at a path; empty where there is none."""
        node = self.plan.node(path)
        if node and node.kind == "link" and (self.workspace.root / path).is_file():
            return decode((self.workspace.root / path).read_bytes())
        return self.plan.peek(path)

    def users_text(self, path: str) -> str:
        """The same, if it is the user's own writing."""
        text = self.text(path)
        return "" if conventions.is_generated(text) else text

    def generate(self, path: str, text: str, **details: object) -> None:
        """Plan a generated file, unless that would lose someone's writing."""
        self.visited.add(path)
        owner = self.owner(path)
        if owner == "user":
            self.conflicts.append(Conflict(path, "is yours, and stands where Knight would write"))
            return
        current = self.plan.read(path)
        if current is None or not same_text(decode(current), text):
            if current is not None and not self._may_replace(path, current, text, details):
                return
            current = text.encode(errors="replace")
            self.plan.write(path, current, mode=OWNER_ONLY)
        self.manifest.note_output(path, current, details)

    def retire(self, path: str, agent: str) -> None:
        """Remove a generated file that is no longer needed."""
        self.visited.add(path)
        if self.owner(path) in ("knight", "edited"):
            if not self._may_replace(path, self.plan.read(path) or b"", "", {"agent": agent}):
                return
            self.plan.delete(path, "no longer needed")
        self.manifest.forget(path)

    def generate_projections(self) -> None:
        """Plan the five projections, and register the sources."""
        for domain, path in PROJECTIONS.items():
            text, ids = render_projection(domain, self.sources)
            self.generate(path, text, domain=domain, sourceIds=ids)
        self.manifest.note_sources(self.sources)

    def _may_replace(
        self, path: str, current: bytes, text: str, details: Mapping[str, object]
    ) -> bool:
        record = self.manifest.output(path)
        if self.owner(path) == "knight":
            if is_merged(old := decode(current)) or (not record and is_intact(old) is None):
                copy = f"{_RECOVERED}/{os.path.basename(path)}.{digest(current)[:8]}.txt"
                self.plan.write(copy, current, mode=OWNER_ONLY, why="in case it held your edits")
            return True
        force, keep = self._resolution
        already_kept = _is_kept(record)
        if force is not None and (path in force or not (force or already_kept)):
            return True
        if already_kept or (keep is not None and (path in keep or not keep)):
            self.manifest.note_output(path, current, details, "kept")
            self.kept.append(path)
            return False
        from knight.workspace.preview import diff

        shown = diff(text, decode(current), "as Knight would write it", path)
        hashes = recorded_hash(record), digest(current)
        self.conflicts.append(Conflict(path, "was edited by hand", *hashes, shown))
        return False


def _is_kept(record: Record | None) -> bool:
    return record is not None and record.get("conflictStatus") == "kept"
