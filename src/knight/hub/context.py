"""Projections and adapters: sync, status, inspect and export."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from knight.agents import agent_named, delivery, with_adapter, with_adapters
from knight.agents.connection import links
from knight.agents.skill_copies import skills_to_give
from knight.context import report
from knight.context.compose import Budget, Composition, compose
from knight.context.outputs import Conflict, Outputs, Resolution
from knight.context.records import HeldBack, Inspection, Status
from knight.context.sources import REDLINES, Source, held_back, notices
from knight.errors import KnightError, UsageError
from knight.hub.operations import Operations, for_anyone, for_private, for_user
from knight.workspace.conventions import MANIFEST
from knight.workspace.notices import Notice
from knight.workspace.paths import expand
from knight.workspace.plan import Outcome, Plan

if TYPE_CHECKING:
    from knight.context.export import Bundle


class Synced(NamedTuple):
    """What a sync found beside its changes."""

    conflicts: list[Conflict]
    held_back: list[HeldBack]
    notices: list[Notice]
    """For the user: what was held back or did not fit, and warnings."""
    problems: list[Notice]
    """Why a connected agent's context could not be refreshed."""


class Context(Operations):
    """Projections and adapters: sync, status, inspect, export."""

    @for_private("see the context")
    def sync(
        self,
        agents: Iterable[str] = (),
        *,
        automatic: bool = False,
        remove: Iterable[str] = (),
        force: Collection[str] | None = None,
        keep: Collection[str] | None = None,
    ) -> Outcome[Synced]:
        """Update the projections, the adapters in use and of `agents`, and connected agents.

        An `automatic` sync generates nothing in a workspace that was never synced. `force` and
        `keep` name edited files to overwrite or to leave to the user; empty means all of them.
        `remove` names agents whose adapters are no longer wanted.
        """
        names = [with_adapter(name).name for name in agents]
        unwanted = [with_adapter(name).name for name in remove]

        def build(plan: Plan) -> Synced:
            outputs = self.site(plan, Resolution(force, keep))
            outputs.automatic = automatic and not self.hub.preview
            if not automatic:
                outputs.require_workspace()
            if names or not automatic or delivery.was_synced(outputs):
                delivery.plan_workspace(outputs, names, remove=unwanted)
            if unknown := {*(force or ()), *(keep or ())} - outputs.visited:
                raise UsageError(f"{min(unknown)} is not a generated file.", "See `knight status`.")
            problems = delivery.plan_connections(outputs)
            told = [*notices(outputs.sources), *outputs.notices]
            if outputs.manifest.damage:
                cause = f"The manifest was damaged: {outputs.manifest.damage}. It was rebuilt."
                told.append(Notice("manifest", cause))
            return Synced(outputs.conflicts, held_back(outputs.sources), told, problems)

        # Most syncs change nothing, and need neither the lock nor the writer's imports.
        trial = Plan(self.hub.workspace.root, "sync")
        found = build(trial)
        if not (trial.changes or trial.steps or self.hub.preview):
            return Outcome(trial, found, True)
        return self.hub.writer.commit("sync", build, automatic=automatic)

    @for_private("see the context")
    def follow(self, plan: Plan | None = None) -> None:
        """Sync, so that text taken out of a source reaches no agent. A failure is only a warning.

        Given a `plan`, it does so only if that changed a source.
        """
        try:
            if not self.hub.preview and (plan is None or self._outdates(plan)):
                self.sync(automatic=True)
        except KnightError as error:
            self.hub.listener.warn(Notice.of(error, "Agents may still be given the earlier text."))

    @for_private("see the context")
    def status(self) -> Status:
        """Whether the generated files say what the sources say. Nothing is written."""
        outputs = self.site()
        outputs.require_workspace()
        status = report.status_before(outputs)
        if delivery.was_synced(outputs):
            delivery.plan_workspace(outputs)
        return report.finish_status(status, outputs)

    @for_private("see the context")
    def inspect(self, agent: str | None = None) -> Inspection:
        """The sources and generated files; with `agent`, also what that agent gets."""
        outputs = self.site()
        names = [(a.name, path) for a in with_adapters() for path in (a.adapter, a.fallback)]
        names += [(r.get("agent") or "", r["path"]) for r in outputs.manifest.records("adapters")]
        found = report.inspection(
            outputs, [(name, path) for name, path in names if path], skills_to_give(outputs)
        )
        if agent is not None:
            chosen, connected = agent_named(agent), agent in links(outputs.workspace.root)
            beside = chosen.carried(outputs, connected=connected)
            composition = chosen.composition(outputs, connected=connected, beside=beside)
            found["agent"] = report.delivery(agent, connected, composition)
            found["notices"] += [*composition.shortfalls(agent), *outputs.notices]
        return found

    @for_private("see the context")
    def text_for(
        self,
        agent: str | None = None,
        *,
        budget: Budget | int | None = None,
        without: Collection[str] = (),
        rules_only: bool = False,
    ) -> Composition:
        """The filtered context as text, straight from the sources, with an account of each.

        `agent` supplies a budget and the sources that it loads by itself; `budget` (characters)
        replaces the one, and `without` (paths) adds to the other.
        """
        chosen = agent_named(agent) if agent else None
        limit = Budget(budget) if isinstance(budget, int) else budget
        if chosen:
            limit, without = limit or chosen.budget_at(connected=True), {*without, *chosen.loads}
        return self.site().compose(limit, without=without, rules_only=rules_only)

    @for_anyone
    def red_lines(self, *, unless: Callable[[Source], bool] | None = None) -> str:
        """The red lines alone, which groups get too. `unless` passes over a source."""
        sources = [source for source in self._outputs().sources if source.path == REDLINES]
        return compose([source for source in sources if not (unless and unless(source))]).text

    @for_user("export")
    def export(
        self, agent: str, output: str | Path, *, projects: Sequence[str] = (), visible: bool = False
    ) -> Outcome[Bundle]:
        """Write the context for one agent, and the notes of `projects`, into a new folder."""
        from knight.context.export import plan_export

        chosen = with_adapter(agent)

        def build(plan: Plan) -> Bundle:
            outputs = self.site(plan)
            outputs.require_workspace()
            named = (chosen.name, chosen.title)
            return plan_export(
                outputs, expand(output), named, chosen.export, projects=projects, visible=visible
            )

        return self.hub.writer.commit(f"export {agent}", build)

    @for_private("see the context")
    def site(self, plan: Plan | None = None, resolution: Resolution | None = None) -> Outputs:
        """The workspace's sources and generated files as they are now."""
        return self._outputs(plan, resolution)

    def _outputs(self, plan: Plan | None = None, resolution: Resolution | None = None) -> Outputs:
        workspace = self.hub.workspace
        workspace.require_folder()
        workspace.require_known_format()
        return Outputs(workspace, plan or Plan(workspace.root, ""), resolution)

    def _outdates(self, plan: Plan) -> bool:
        touched = {plan.name(change.path) for change in plan.changes}
        if MANIFEST in touched:  # such a plan has itself said what the generated files should be
            return False
        outputs = self.site()
        recorded = {record["path"] for record in outputs.manifest.records("sources")}
        if any(name.startswith("skills/") for name in touched):
            return True
        return bool(touched & (recorded | {source.path for source in outputs.sources}))
