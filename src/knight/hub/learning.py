"""Reflections, candidates and rules."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from knight.errors import KnightError, NotFoundError, RefusedError, UsageError
from knight.hub import Listener
from knight.hub.operations import Operations, for_anyone, for_private, for_user
from knight.learning import reflections
from knight.learning.decisions import Decision, Verdict, read_decisions
from knight.learning.records import (
    CandidateData,
    PitfallData,
    RuleData,
    Rules,
    as_data,
    pitfall_data,
)
from knight.workspace import scope, settings
from knight.workspace.conventions import Caller
from knight.workspace.notices import Notice
from knight.workspace.paths import expand
from knight.workspace.plan import Outcome, Plan

if TYPE_CHECKING:
    from knight.learning.briefing import Briefing
    from knight.learning.candidates import Analysis, Candidate
    from knight.learning.guards import Guard
    from knight.learning.proposals import Proposal
    from knight.learning.review import Batch

__all__ = ["CandidateData", "Learning", "PitfallData", "Reflected", "RuleData", "Rules", "as_data"]


class Reflected(TypedDict):
    """A new reflection as it was stored, and its file."""

    file_path: str
    reflection: reflections.Row


class Learning(Operations):
    """Reflections, candidates and rules."""

    @for_private("write reflections")
    def reflect(
        self,
        context: str,
        *,
        what_worked: str = "",
        what_failed: str = "",
        next_time: str = "",
        task_type: str = "",
        tags: str | Sequence[str] = ("execution",),
        session_type: str = "heartbeat",
        confidence: int = 3,
    ) -> Outcome[Reflected]:
        """Record how a task went. `tags` is a list, or names with commas between them."""
        hub = self.hub
        hub.workspace.require_folder()
        texts = {
            "context": context,
            "what_worked": what_worked,
            "what_failed": what_failed,
            "next_time": next_time,
            "task_type": task_type,
            "session_type": session_type,
        }
        given = reflections.new_row(texts, tags, confidence)
        row = reflections.filtered(given)
        if held := [key for key in row if row[key] != given[key]]:
            hub.listener.warn(
                Notice(
                    "held-back", f"A secret in {', '.join(held)} was left out of the reflection."
                )
            )
        if holds_in := hub.viewer.writing_scope():
            row[scope.KEY] = holds_in
        if notice := reflections.remote_store_notice(hub.workspace):
            hub.listener.warn(notice)

        def build(plan: Plan) -> Reflected:
            path = reflections.plan_reflection(plan, hub.workspace, row)
            return Reflected(file_path=path, reflection=row)

        return hub.writer.commit("reflect", build)

    @for_private("read reflections")
    def analyse(self, min_count: int | None = None, listener: Listener | None = None) -> Analysis:
        """Look for lessons and lasting facts in all the history that the caller may see.

        No file of the workspace is written. `listener` hears of what had to be skipped, in place
        of the hub's.
        """
        return self._analyse(
            min_count, listener or self.hub.listener, download=not self.hub.preview
        )

    @for_private("read reflections")
    def look_again(self) -> None:
        """Analyse the whole history, so that a brief can tell the user that candidates wait.

        It takes seconds, so call it where nobody is waiting. It downloads no model.
        """
        if not self.hub.preview:
            self.hub.acting_as(Caller.USER).learning._analyse(None, Listener(), download=False)

    @for_private("read reflections")
    def looking(self) -> AbstractContextManager[None]:
        """For a server: until the block ends, have the history analysed every few hours."""
        from knight.learning.looking import looking

        return looking(self.hub.workspace)

    @for_private("read reflections")
    def rules(self, min_count: int | None = None) -> Rules:
        """The candidates with their evidence, and the rules in force."""
        return as_data(self.analyse(min_count))

    @for_anyone
    def briefing(self) -> Briefing:
        """The rules and pitfalls of the caller's repository, and the day's line on candidates."""
        from knight.learning.briefing import Briefing, briefing

        if self.hub.caller is Caller.SHARED:
            return Briefing([], "", [], "")
        return briefing(self.hub.index, self.hub.viewer, save=not self.hub.preview)

    @for_user("list pitfalls")
    def pitfalls(self, repository: str) -> list[PitfallData]:
        """The calls that keep failing in the repository with this id; with "", outside any."""
        from knight.learning.briefing import pitfalls_in

        found = pitfalls_in(self.hub.index, self.hub.viewer, not self.hub.preview, repository)
        return [pitfall_data(pitfall) for pitfall in found if pitfall.is_current]

    @for_private("read the rules")
    def standing_rules(self) -> list[str]:
        """The red lines, the rules for everywhere, and those of the caller's repository."""
        from knight.learning.briefing import standing_rules

        return standing_rules(self.hub.viewer)

    @for_anyone
    def check_call(
        self, folder: str | Path | None, command: str = "", paths: Sequence[str] = ()
    ) -> str:
        """Why a guard stops a shell line, or a write to these paths; empty if none does."""
        from knight.learning.guards import could_stop

        place = expand(folder) if folder else None
        if not could_stop(self.hub.workspace.root, place, command, paths):
            return ""
        from knight.learning.enforcing import reason_to_stop

        viewer = self.hub.working_in(place).viewer
        return reason_to_stop(viewer, place, command, paths, count=not self.hub.preview)

    @for_anyone
    def known_fix(
        self, folder: str | Path | None, command: str, output: str, agent: str = ""
    ) -> str:
        """What worked when a command failed in this way before; empty if nothing is known."""
        from knight.conversations.conversation import Conversation
        from knight.conversations.places import recalls
        from knight.learning.briefing import known_fix

        place = expand(folder) if folder else None
        hub, conversation = self.hub.working_in(place), Conversation(agent, "", place)
        if hub.caller is Caller.SHARED or not recalls(hub.workspace, conversation):
            return ""
        return known_fix(hub.index, hub.viewer, command, output, save=not hub.preview)

    @for_private("review conversations")
    def unreviewed(self) -> Batch:
        """The next turns of the caller's repository that no review was given. They then count as
        reviewed."""
        from knight.learning.review import next_batch

        return next_batch(self.hub.viewer, self.hub.listener, save=not self.hub.preview)

    @for_private("propose a rule")
    def propose(
        self,
        text: str,
        quotation: str,
        *,
        replaces: str = "",
        skill: str = "",
        steps: Sequence[str] = (),
    ) -> Outcome[str]:
        """Propose a rule, a line in place of one that says `replaces`, or a skill with its steps.

        The quotation must be the user's own words in this repository. The result is the id.
        """
        from knight.learning.review import checked_proposal

        viewer, listener = self.hub.viewer, self.hub.listener
        return self.file(
            checked_proposal(
                viewer, listener, text, quotation, replaces=replaces, skill=skill, steps=steps
            )
        )

    @for_private("propose a change")
    def file(self, proposal: Proposal) -> Outcome[str]:
        """Leave a proposal for the user to accept or reject. The result is its id."""
        from knight.learning.proposals import plan_proposal

        return self.hub.writer.commit("propose", lambda plan: plan_proposal(plan, proposal))

    @for_user("make rules")
    def add(
        self,
        text: str,
        folder: str | Path | None = None,
        *,
        block: Sequence[str] = (),
        block_writes: Sequence[str] = (),
        red_line: bool = False,
    ) -> Outcome[Decision]:
        """Make a rule, for everywhere or for a folder's repository, with any guards."""
        from knight.learning import deciding, enforcing

        workspace, place = self.hub.workspace, None if folder is None else expand(folder)
        workspace.require_folder()
        rule = deciding.new_rule(workspace, text, place, red_line=red_line)
        added, is_there = (
            enforcing.new_guards(block, block_writes),
            deciding.is_there(workspace, rule),
        )
        return self._decide("add", rule, "accepted", added, is_settled=is_there)

    @for_user("decide on rules")
    def accept(
        self,
        chosen: str | Candidate,
        text: str | None = None,
        *,
        everywhere: bool = False,
        guard: bool = False,
        block: Sequence[str] = (),
        block_writes: Sequence[str] = (),
    ) -> Outcome[Decision]:
        """Add a candidate, or `text` in its place, to its file, and refresh what agents load.

        `guard` takes the guard that it offers. The id of one that was rejected or retired brings
        it back.
        """
        from knight.learning import deciding, enforcing

        candidate, is_in_force = self._find(chosen)
        if is_in_force and (text is not None or (everywhere and candidate.scope)):
            raise RefusedError(
                f"{candidate.id} is already in {candidate.target}.",
                "Reword it there, or retire it and accept it again.",
            )
        if guard:
            block = [deciding.offered(candidate), *block]
        if everywhere:
            candidate = deciding.for_everywhere(self.hub.workspace, candidate)
        if text is not None:
            candidate = deciding.reworded(candidate, text)
        added = enforcing.new_guards(block, block_writes)
        return self._decide("accept", candidate, "accepted", added, is_settled=is_in_force)

    @for_user("decide on rules")
    def reject(self, chosen: str | Candidate) -> Outcome[Decision]:
        """Turn a candidate down. It is not proposed again, in these words or others."""
        candidate, is_in_force = self._find(chosen)
        if is_in_force:
            raise RefusedError(
                f"{candidate.id} is already in {candidate.target}.",
                f"Take it out with `knight rules retire {candidate.id}`.",
            )
        return self._decide("reject", candidate, "rejected")

    @for_user("decide on rules")
    def retire(self, rule: str) -> Outcome[Decision]:
        """Take a rule, or an accepted fact, out of its file. It is not proposed again."""
        candidate, is_in_force = self._find(rule)
        if not is_in_force:
            raise RefusedError(
                f"{candidate.id} is not a rule in force.",
                f"Turn a candidate down with `knight rules reject {candidate.id}`.",
            )
        return self._decide("retire", candidate, "retired")

    @for_private("refresh the context")
    def deliver(self) -> list[Notice]:
        """Refresh what agents load, and say what stood in the way."""
        synced = self.hub.context.sync(automatic=True).value
        blocked = [
            Notice("context", f"{c.path} was not refreshed; see `knight status`.", file=c.path)
            for c in synced.conflicts
        ]
        return [*blocked, *synced.problems]

    def _analyse(self, min_count: int | None, listener: Listener, *, download: bool) -> Analysis:
        from knight.learning import corrections, sources, waiting
        from knight.learning.analysis import Analyser
        from knight.learning.meaning import Meaning
        from knight.learning.proposals import read_proposals

        hub, workspace = self.hub, self.hub.workspace
        workspace.require_folder()
        least = workspace.config[settings.MIN_PATTERN_COUNT] if min_count is None else min_count
        if least < 1:
            raise UsageError(
                f"A lesson cannot recur {least} times.",
                f"Set --min-count or {settings.MIN_PATTERN_COUNT.key} to 1 or more.",
            )
        if notice := reflections.remote_store_notice(workspace):
            listener.warn(notice)
        is_user = hub.caller is Caller.USER
        # A warning names a file, which may be another repository's.
        listener = listener if is_user else Listener()
        analysis = Analyser(
            hub.viewer,
            sources.gather(hub.viewer, listener, hub.index.filtered),
            read_decisions(workspace, listener),
            Meaning(lambda: hub.index.meanings("once" if download else "never")[0]),
            least=least,
            save=not hub.preview,
        ).run(
            [*read_proposals(workspace, listener), *corrections.corrections(hub.index, workspace)],
            lambda evidence: corrections.outdated(hub.index, evidence),
        )
        if is_user and min_count is None and not hub.preview:
            waiting.record(workspace, {found.id: found.scope for found in analysis.candidates})
        return analysis

    def _find(self, chosen: str | Candidate) -> tuple[Candidate, bool]:
        """What an id names, and whether it is in force."""
        from knight.learning.deciding import find

        if not isinstance(chosen, str):
            return chosen, False
        name = chosen.strip().lower()
        found = find(self.hub.workspace, self.analyse(), name)
        # It may have been listed under a lower --min-count than the usual one.
        found = found or find(self.hub.workspace, self.analyse(1, Listener()), name)
        if found is None:
            raise NotFoundError(
                f"No candidate or rule has the id {chosen}.", "See `knight rules list --all`."
            )
        return found

    def _decide(
        self,
        verb: str,
        candidate: Candidate,
        verdict: Verdict,
        guards: Sequence[Guard] = (),
        *,
        is_settled: bool = False,
    ) -> Outcome[Decision]:
        from knight.learning.deciding import plan_verdict

        hub = self.hub
        outcome = hub.writer.commit(
            f"rules {verb} {candidate.id}",
            lambda plan: plan_verdict(
                plan, hub.workspace, candidate, verdict, guards, is_settled=is_settled
            ),
        )
        if outcome.entry and verdict != "rejected":
            try:
                obstacles = self.deliver()
            except KnightError as error:
                obstacles = [Notice.of(error)]
            for obstacle in obstacles:
                hub.listener.warn(
                    Notice("context", f"It is saved, but may not reach every agent. {obstacle}")
                )
            if verdict == "accepted" and outcome.value.guards:
                for notice in hub.agents.guard_notices():
                    hub.listener.warn(notice)
        return outcome
