"""Projections and adapters: sync, status, inspect and export."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from knight.agents import NAMES, agent_named, agents_named, delivery
from knight.agents.connection import links
from knight.context import report
from knight.context.compose import Budget, Composition
from knight.context.manifest import Record
from knight.context.site import Conflict, Resolution, Site
from knight.context.sources import held_back, notices
from knight.errors import KnightError, UsageError
from knight.hub import Operations
from knight.workspace.conventions import MANIFEST
from knight.workspace.paths import expand
from knight.workspace.plan import Outcome, Plan

if TYPE_CHECKING:
    from knight.context.export import Bundle


class Synced(NamedTuple):
    """What a sync found beside its changes."""

    conflicts: list[Conflict]
    held_back: list[Record]
    notices: list[str]
    """For the user: what was held back or did not fit, and warnings."""
    problems: list[str]
    """Why a connected agent's context could not be refreshed."""


class Context(Operations):
    """Projections and adapters: sync, status, inspect, export."""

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
        names = [agent.name for agent in agents_named(agents)]
        unwanted = [agent.name for agent in agents_named(remove)]

        def build(plan: Plan) -> Synced:
            site = self.site(plan, Resolution(force, keep))
            if not automatic:
                site.require_workspace()
            if names or not automatic or delivery.was_synced(site):
                delivery.plan_workspace(site, names, remove=unwanted)
            if unknown := {*(force or ()), *(keep or ())} - site.visited:
                raise UsageError(f"{min(unknown)} is not a generated file.", "See `knight status`.")
            problems = delivery.plan_connections(site)
            told = [*notices(site.sources), *site.notices]
            if site.manifest.damage:
                told.append(f"The manifest was damaged: {site.manifest.damage}. It was rebuilt.")
            return Synced(site.conflicts, held_back(site.sources), told, problems)

        # Most syncs change nothing, and need neither the lock nor the writer's imports.
        trial = Plan(self.hub.workspace.root, "sync")
        found = build(trial)
        if not (trial.changes or trial.steps or self.hub.preview):
            return Outcome(trial, found, True)
        return self.hub.writer.commit("sync", build, automatic=automatic)

    def follow(self, plan: Plan | None = None) -> None:
        """Sync, so that text taken out of a source reaches no agent. A failure is only a warning.

        Given a `plan`, it does so only if that changed a source.
        """
        try:
            if not self.hub.preview and (plan is None or self._outdates(plan)):
                self.sync(automatic=True)
        except KnightError as error:
            self.hub.listener.warn(f"Agents may still be given the earlier text. {error}")

    def status(self) -> report.Status:
        """Whether the generated files say what the sources say. Nothing is written."""
        self._require_private("see the context")
        site = self.site()
        site.require_workspace()
        status = report.status_before(site)
        if delivery.was_synced(site):
            delivery.plan_workspace(site)
        return report.finish_status(status, site)

    def inspect(self, agent: str | None = None) -> report.Inspection:
        """The sources and generated files; with `agent`, also what that agent gets."""
        self._require_private("see the context")
        site = self.site()
        names = [(a.name, path) for a in agents_named(NAMES) for path in (a.adapter, a.fallback)]
        names += [(str(r.get("agent")), str(r["path"])) for r in site.manifest.records("adapters")]
        found = report.inspection(site, [(name, path) for name, path in names if path])
        if agent is not None:
            chosen, connected = agent_named(agent), agent in links(site.workspace.root)
            beside = chosen.carried(site, connected=connected)
            composition = chosen.composition(site, connected=connected, beside=beside)
            found["agent"] = report.delivery(agent, connected, composition)
            found["notices"] += composition.shortfalls(agent)
        return found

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
        self._require_private("see the context")
        chosen = agent_named(agent) if agent else None
        limit = Budget(budget) if isinstance(budget, int) else budget
        if chosen:
            limit, without = limit or chosen.budget_at(connected=True), {*without, *chosen.loads}
        return self.site().compose(limit, without=without, rules_only=rules_only)

    def export(
        self, agent: str, output: str | Path, *, projects: Sequence[str] = (), visible: bool = False
    ) -> "Outcome[Bundle]":
        """Write the context for one agent, and the notes of `projects`, into a new folder."""
        from knight.context.export import plan_export

        self._require_user("export")
        chosen = agent_named(agent)

        def build(plan: Plan) -> "Bundle":
            site = self.site(plan)
            site.require_workspace()
            named = (chosen.name, chosen.title)
            return plan_export(
                site, expand(output), named, chosen.export, projects=projects, visible=visible
            )

        return self.hub.writer.commit(f"export {agent}", build)

    def site(self, plan: Plan | None = None, resolution: Resolution | None = None) -> Site:
        """The workspace's sources and generated files as they are now."""
        workspace = self.hub.workspace
        workspace.require_folder()
        workspace.require_known_format()
        return Site(workspace, plan or Plan(workspace.root, ""), resolution)

    def _outdates(self, plan: Plan) -> bool:
        touched = {plan.name(change.path) for change in plan.changes}
        if MANIFEST in touched:  # such a plan has itself said what the generated files should be
            return False
        site = self.site()
        recorded = {record["path"] for record in site.manifest.records("sources")}
        return bool(touched & (recorded | {source.path for source in site.sources}))
