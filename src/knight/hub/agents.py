"""Connecting agents at user level, and checking on them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from knight.agents import (
    NAMES,
    agent_named,
    agents_named,
    catching_up,
    connection,
    delivery,
    hook_failures,
)
from knight.agents.base import Agent, Check, Link
from knight.context.outputs import Outputs
from knight.context.sources import notices
from knight.errors import KnightError
from knight.hub.operations import Operations, for_private, for_user
from knight.workspace import settings
from knight.workspace.conventions import CONFIG, CONVERSATIONS_DIR
from knight.workspace.launcher import plan_launcher
from knight.workspace.notices import Notice
from knight.workspace.plan import Outcome, Plan
from knight.workspace.translation import _

if TYPE_CHECKING:
    from knight.agents.skill_import import Offer


class Connected(NamedTuple):
    """The agents that an operation reached, and the reason for each that it left alone."""

    agents: list[str]
    failed: dict[str, str]


class Agents(Operations):
    """Connect and disconnect agents."""

    @for_private("see the connected agents")
    def installed(self) -> list[str]:
        """The agents whose command or settings are on this machine."""
        root = self.hub.workspace.root
        return [agent.name for agent in agents_named(NAMES) if agent.installed(agent.link(root))]

    @for_private("see the connected agents")
    def connected(self, *, anywhere: bool = False) -> list[str]:
        """The agents connected to this workspace; with `anywhere`, to any."""
        return list(connection.links(None if anywhere else self.hub.workspace.root))

    @for_user("connect agents")
    def connect(self, names: Iterable[str], *, capture: bool | None = None) -> Outcome[Connected]:
        """Give agents the context, the MCP server and the hooks, in every folder.

        An agent whose settings cannot be edited is left as it was, and named in `failed`.
        `capture` turns their capture on or off; None leaves it. Show the plan's remarks.
        """
        agents = agents_named(names)

        def build(plan: Plan) -> Connected:
            outputs, result = self.hub.context.site(plan), Connected([], {})
            outputs.require_workspace()
            for agent in agents:
                try:
                    with plan.all_or_nothing():
                        link = connection.plan_connect(outputs, agent)
                        plan.remarks += [f"{agent.title}: {line}" for line in agent.advice(link)]
                except KnightError as error:
                    result.failed[agent.name] = str(error)
                    continue
                result.agents.append(agent.name)
                if not agent.verified:
                    plan.remarks.append(
                        _("{title}: set up from its documentation, untested.").format(
                            title=agent.title
                        )
                    )
            if result.agents:
                plan_launcher(plan)
                self._settle_capture(plan, [a for a in agents if a.name in result.agents], capture)
                self._follow(outputs, {*self.connected(), *result.agents}, result.agents)
                plan.remarks += [*notices(outputs.sources), *outputs.notices]
            return result

        return self.hub.writer.commit(f"connect {' '.join(a.name for a in agents)}", build)

    @for_user("disconnect agents")
    def disconnect(self, names: Iterable[str]) -> Outcome[Connected]:
        """Take out all that `connect` put in, whichever workspace it was for."""
        agents = agents_named(names)

        def build(plan: Plan) -> Connected:
            outputs, result = Outputs(self.hub.workspace, plan), Connected([], {})
            for agent in agents:
                try:
                    with plan.all_or_nothing():
                        connection.plan_disconnect(outputs, agent)
                    result.agents.append(agent.name)
                except KnightError as error:
                    result.failed[agent.name] = str(error)
            self._follow(outputs, {*self.connected()} - {*result.agents}, result.agents)
            return result

        return self.hub.writer.commit(f"disconnect {' '.join(a.name for a in agents)}", build)

    @for_private("see the connected agents")
    def check(self) -> list[Check]:
        """For each connected agent, whether its context, server, hooks and skills are in place."""
        links = connection.links(self.hub.workspace.root)
        if not links:
            return []
        outputs = self.hub.context.site()
        return [
            result
            for agent in agents_named(links)
            for result in connection.check(outputs, agent, links[agent.name])
        ]

    @for_private("see the context")
    def refresh(self, agent: str) -> None:
        """Sync for an agent that is starting, and note what it has read already."""
        if agent in NAMES:
            read = catching_up.Read.by(*self._linked(agent), None)
            if read.context or read.skills is not None:
                catching_up.keep(self.hub.workspace, agent, read)
        self._sync()

    @for_private("see the context")
    def start(self, agent: str, folder: Path | None, *, resumed: bool = False) -> str:
        """Sync for a conversation that starts, and return the context that the agent still lacks.

        That is all of it for an agent that loads none, and the changes for one that read too early.
        """
        if agent not in NAMES:
            self._sync()
            return ""
        chosen, link = self._linked(agent)
        read = catching_up.take(self.hub.workspace, agent)
        read = read or catching_up.Read.by(chosen, link, folder)
        self._sync()
        has_none = read.context == {} and not resumed
        whole = self.hub.context.text_for(agent).text if has_none else ""
        return whole + read.missed(chosen, link, folder)

    @for_private("see the context")
    def subagent_rules(self, *, informed: bool = False) -> str:
        """The red lines and rules that hold where the caller works, for a subagent.

        One that is `informed` has the standing context, and lacks only the repository's rules.
        """
        from knight.conversations.injected import disarm

        known = self.hub.working_in(None).learning.standing_rules() if informed else []
        rules = [rule for rule in self.hub.learning.standing_rules() if rule not in known]
        lines = "".join(f"- {disarm(rule)}\n" for rule in rules)
        opening = "The user's red lines and rules hold for this task too."
        return lines and f"<knight-rules>\n{opening}\n{lines}</knight-rules>"

    @for_user("import skills")
    def offered_skills(self, agents: Sequence[str] = ()) -> list[Offer]:
        """The skills and commands that these agents, or any, have and the workspace lacks."""
        from knight.agents.skill_import import offers

        return offers(self.hub.workspace.root, agents)

    @for_user("import skills")
    def import_skills(
        self, names: Sequence[str] = (), agents: Sequence[str] = ()
    ) -> Outcome[list[Offer]]:
        """Copy those with these names, or all, into `skills/`. The originals are only read."""
        from knight.agents.skill_import import plan_import

        outcome = self.hub.writer.commit(
            "import skills", lambda plan: plan_import(plan, names, agents)
        )
        self.hub.context.follow(outcome.plan)
        return outcome

    @for_private("see the connected agents")
    def guard_notices(self) -> list[Notice]:
        """What keeps a connected agent from obeying the guards, such as a hook to approve."""
        return [
            Notice("guard", f"Guards may not hold in {check.agent} yet. {check.problem}", check.fix)
            for check in self.check()
            if check.part == "hooks" and not check.ok
        ]

    @for_private("see the connected agents")
    def hook_failures(self) -> list[hook_failures.HookFailure]:
        """What went wrong in hooks in the last three days, latest first."""
        return hook_failures.recent(self.hub.workspace.root)

    @for_user("clear hook failures")
    def clear_hook_failures(self) -> None:
        """Forget those failures."""
        if not self.hub.preview:
            hook_failures.clear(self.hub.workspace.root)

    def _linked(self, name: str) -> tuple[Agent, Link]:
        root, agent = self.hub.workspace.root, agent_named(name)
        return agent, connection.links(root).get(name) or agent.link(root)

    def _sync(self) -> None:
        """A start that cannot sync still gives the context, so a failure is only a warning."""
        try:
            problems = self.hub.context.sync(automatic=True).value.problems
        except KnightError as error:
            problems = [Notice.of(error)]
        for problem in problems:
            self.hub.listener.warn(problem)

    def _settle_capture(self, plan: Plan, agents: list[Agent], wanted: bool | None) -> None:
        """Switch capture as asked, and say for which agents it is on."""
        config, names = self.hub.workspace.config, [a.name for a in agents if a.captures]
        skipped = before = config[settings.CAPTURE_SKIP_AGENTS]
        if wanted is not None and set(before) & set(names) != (set() if wanted else set(names)):
            from knight.upkeep.configure import plan_config

            skipped = [name for name in before if name not in names] + ([] if wanted else names)
            plan_config(plan, plan.root / CONFIG, {settings.CAPTURE_SKIP_AGENTS.key: skipped})
        on = [name for name in names if config[settings.CAPTURE_ENABLED] and name not in skipped]
        if on:
            plan.remarks.append(
                _(
                    "Capture is on for {on}: each prompt and final reply is stored in "
                    "{conversations_dir}/, without secrets. Turn it off with `knight connect AGENT "
                    "--no-capture`, or for a folder with {key}."
                ).format(
                    on=", ".join(on),
                    conversations_dir=CONVERSATIONS_DIR,
                    key=settings.CAPTURE_SKIP_FOLDERS.key,
                )
            )
        if off := [name for name in names if name not in on]:
            plan.remarks.append(_("Capture is off for {off}.").format(off=", ".join(off)))

    @staticmethod
    def _follow(outputs: Outputs, connected: set[str], changed: list[str]) -> None:
        """Some adapters and copies of skills stand back for a connection, so none comes twice."""
        if outputs.workspace.root.is_dir():
            delivery.plan_connections(outputs, besides=changed)
        if delivery.was_synced(outputs) and {*changed} & {*delivery.adapters_in_use(outputs)}:
            delivery.plan_workspace(outputs, connected=connected)
