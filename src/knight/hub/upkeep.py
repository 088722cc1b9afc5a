"""Setting a workspace up, adopting, upgrading and rolling back."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple, TypedDict

from knight.agents.connection import links
from knight.agents.openclaw.loading import RETIRED, read_loading
from knight.context.manifest import Manifest
from knight.errors import RefusedError
from knight.hub.operations import Operations, for_user
from knight.upkeep import backups, gitfiles, rollback, scaffold
from knight.upkeep.answers import Answers, check_place, earlier
from knight.upkeep.knight_os import adopt, upgrade
from knight.upkeep.sample import plan_sample
from knight.upkeep.scaffold import Item
from knight.upkeep.setup import Setup, plan_setup
from knight.workspace import conventions
from knight.workspace.plan import Outcome, Plan
from knight.workspace.relocation import former_places


class Adoption(NamedTuple):
    """What became of each of Knight's files, and the backup taken first."""

    items: list[Item]
    backup: str


class Upgrade(NamedTuple):
    """The formats before and after, and the backup if there was work to do."""

    before: int
    after: int
    backup: str | None


class BackupInfo(TypedDict):
    """A backup, and the operation that followed it; None where knight-os made it."""

    number: int
    name: str
    operation: str | None
    changes: int | None


class Upkeep(Operations):
    """Setup, adopt, upgrade and rollback. Only the user may call them."""

    @for_user("look after the workspace")
    def answers(self) -> Answers:
        """What setup assumes: the earlier answers, or the defaults."""
        check_place(self.hub.workspace.root)
        return earlier(self.hub.workspace)

    @for_user("look after the workspace")
    def agents_left_behind(self) -> list[str]:
        """The agents that are connected to where this workspace was before it was moved."""
        return [name for place in former_places(self.hub.workspace.root) for name in links(place)]

    @for_user("look after the workspace")
    def setup(self, answers: Answers | None = None) -> Outcome[Setup]:
        """Create the workspace or adopt it, remember it, and schedule its heartbeat."""
        workspace, chosen = self.hub.workspace, answers or self.answers()
        outcome = self.hub.writer.commit(
            "setup", lambda plan: plan_setup(plan, workspace, chosen, self.hub.listener)
        )
        workspace.reload()
        return outcome

    @for_user("look after the workspace")
    def adopt(self) -> Outcome[Adoption]:
        """Back up, then add what is missing and put sidecars beside the user's own files."""
        self._require_workspace()
        answers = replace(self.answers(), heartbeat=None)

        def build(plan: Plan) -> Adoption:
            backup = backups.plan_backup(plan, "adopt", self.hub.listener)
            items = [*adopt.plan_contents(plan, answers), *adopt.plan_settings(plan, answers)]
            adopt.plan_records(plan, Manifest.read(plan.root), items, backup)
            return Adoption(items, backup)

        outcome = self.hub.writer.commit("adopt", build)
        self.hub.workspace.reload()
        return outcome

    @for_user("look after the workspace")
    def upgrade(self, *, restore: bool = False, replace_scripts: bool = False) -> Outcome[Upgrade]:
        """Migrate, add new templates and refresh unedited launchers, after a backup.

        A missing core file that a backup holds is never replaced by a blank template: with
        `restore` it comes back, and without, the plan says how to get it.
        """
        self._require_workspace()
        workspace, answers = self.hub.workspace, self.answers()

        def build(plan: Plan) -> Upgrade:
            version, lost = workspace.data_version(), self.restorable()
            upgrade.plan_migrations(plan, version, workspace.now().date())
            items = [
                *scaffold.plan_folders(plan),
                *scaffold.plan_templates(
                    plan, answers.placeholders, skip=[*lost, *self._retired()]
                ),
            ]
            plan.remarks += [*upgrade.outlook(version, items), *adopt.remarks(items, "manual")]
            upgrade.plan_launchers(plan, replace_knight_os=replace_scripts)
            gitfiles.plan_upgrade(plan)
            rollback.plan_restore(plan, lost if restore else [], None)
            plan.remarks += [
                f"{name} is missing, and a backup has it: knight rollback --restore {name}"
                for name in ([] if restore else lost)
            ]
            backup = None
            if plan.changes:
                backup = backups.plan_backup(plan, "upgrade", self.hub.listener)
            return Upgrade(version, conventions.DATA_VERSION, backup)

        return self.hub.writer.commit("upgrade", build)

    @for_user("look after the workspace")
    def restorable(self) -> list[str]:
        """The core files that are missing and that a backup holds."""
        lost = rollback.restorable(self.hub.workspace.root)
        return [name for name in lost if name not in self._retired()]

    @for_user("look after the workspace")
    def knight_os_scripts(self) -> list[str]:
        """The scripts that still run knight-os's own code."""
        return upgrade.knight_os_scripts(self.hub.workspace.root)

    @for_user("look after the workspace")
    def backups(self) -> list[BackupInfo]:
        """The complete backups, newest first."""
        records = [(b.name, b.record()) for b in backups.listed(self.hub.workspace.root)]
        return [
            BackupInfo(
                number=number,
                name=name,
                operation=record.operation if record else None,
                changes=len(record.steps) if record else None,
            )
            for number, (name, record) in enumerate(records, 1)
        ]

    @for_user("look after the workspace")
    def rollback(self, backup: str | None = None, *, restore_missing: bool = False) -> Outcome[str]:
        """Take back the operation that followed a backup, given by name or number."""
        self._require_workspace()
        chosen = rollback.choose(self.hub.workspace.root, backup)

        def build(plan: Plan) -> str:
            rollback.plan_rollback(plan, chosen, restore_missing=restore_missing)
            return chosen.name

        return self.hub.heartbeat.following(
            lambda: self.hub.writer.commit(f"rollback {chosen.name}", build, ask=True)
        )

    @for_user("look after the workspace")
    def restore(self, paths: Sequence[str], backup: str | None = None) -> Outcome[None]:
        """Put single files back from a backup, and change nothing else."""
        self._require_workspace()
        source = None if backup is None else backups.find(self.hub.workspace.root, backup)
        return self.hub.writer.commit(
            "restore", lambda plan: rollback.plan_restore(plan, paths, source), ask=True
        )

    @for_user("look after the workspace")
    def prune(self, keep: int) -> Outcome[list[str]]:
        """Delete all but the newest `keep` backups, for good."""
        self._require_workspace()
        return self.hub.writer.commit(
            "prune backups", lambda plan: backups.plan_prune(plan, keep), ask=True
        )

    @for_user("look after the workspace")
    def sample(self) -> Outcome[None]:
        """Fill an empty folder with the sample workspace."""
        workspace = self.hub.workspace
        today = datetime.now(UTC).date()
        outcome = self.hub.writer.commit("sample", lambda plan: plan_sample(plan, today))
        workspace.reload()
        return outcome

    def _retired(self) -> tuple[str, ...]:
        """The files that this workspace's OpenClaw archives, and so must not be put back."""
        return RETIRED if read_loading(self.hub.workspace.root).retires_files else ()

    def _require_workspace(self) -> None:
        workspace = self.hub.workspace
        workspace.require_folder()
        if Manifest.read(workspace.root).is_bundle:
            raise RefusedError(
                f"{workspace.root} is an export, not a workspace.", "Name one with --workspace."
            )
