"""Reflections, candidates and rules."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from knight.errors import KnightError, NotFoundError, RefusedError, UsageError
from knight.hub import Listener
from knight.hub.operations import Operations, for_anyone, for_private, for_user
from knight.learning import reflections
from knight.learning.decisions import Decision, Verdict, plan_decision, read_decisions, time_after
from knight.workspace import scope, settings
from knight.workspace.conventions import Caller
from knight.workspace.notices import Notice
from knight.workspace.paths import expand
from knight.workspace.plan import Outcome, Plan

if TYPE_CHECKING:
    from knight.learning.briefing import Briefing
    from knight.learning.candidates import Analysis, Candidate
    from knight.learning.proposals import Proposal


class Reflected(TypedDict):
    """A new reflection as it was stored, and its file."""

    file_path: str
    reflection: reflections.Row


class CandidateData(TypedDict):
    """A lesson that recurs. Each piece of evidence is a reflection, or has the shape of one."""

    id: str
    text: str
    count: int
    evidence: list[reflections.Row]


class RuleData(TypedDict):
    """A rule, and how often its failure came up. One written by hand has no date or counts."""

    id: str
    text: str
    line: int
    accepted_at: str | None
    before: int | None
    after: int | None
    recurring: bool


class Rules(TypedDict):
    """What `knight rules list --json` prints."""

    candidates: list[CandidateData]
    rules: list[RuleData]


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
    def analyse(self, min_count: int | None = None, listener: Listener | None = None) -> "Analysis":
        """Look for lessons and lasting facts in the whole history. Nothing is written.

        `listener` hears of what had to be skipped, in place of the hub's.
        """
        from knight.learning import candidates, sources
        from knight.learning.meaning import Meaning

        workspace, listener = self.hub.workspace, listener or self.hub.listener
        workspace.require_folder()
        least = workspace.config[settings.MIN_PATTERN_COUNT] if min_count is None else min_count
        if least < 1:
            raise UsageError(
                f"A lesson cannot recur {least} times.",
                f"Set --min-count or {settings.MIN_PATTERN_COUNT.key} to 1 or more.",
            )
        if notice := reflections.remote_store_notice(workspace):
            listener.warn(notice)
        evidence = sources.gather(
            workspace, reflections.read_reflections(workspace, listener), listener
        )
        decisions = read_decisions(workspace, listener)
        meaning = Meaning(lambda texts: self.hub.index.embed(texts, download=not self.hub.preview))
        return candidates.analyse(workspace, evidence, decisions, meaning, least)

    @for_private("read reflections")
    def rules(self, min_count: int | None = None) -> Rules:
        """The candidates with their evidence, and the rules in force."""
        return as_data(self.analyse(min_count))

    @for_anyone
    def briefing(self) -> "Briefing":
        """The rules and pitfalls of the caller's repository, and the day's line on candidates."""
        from knight.learning.briefing import Briefing, briefing

        if self.hub.caller is Caller.SHARED:
            return Briefing([], "", [], "")
        return briefing(self.hub.viewer)

    @for_anyone
    def check_call(
        self, folder: str | Path | None, command: str = "", paths: Sequence[str] = ()
    ) -> str:
        """Why a guard stops a shell line, or a write to these paths; empty if none does."""
        from knight.learning.enforcing import reason_to_stop

        place, viewer = (
            expand(folder) if folder else None,
            self.hub.working_in(folder or None).viewer,
        )
        return reason_to_stop(viewer, place, command, paths, count=not self.hub.preview)

    @for_anyone
    def known_fix(self, folder: str | Path | None, command: str, output: str) -> str:
        """What worked when a command failed in this way before; empty if nothing is known."""
        return ""

    @for_private("propose a change")
    def file(self, proposal: "Proposal") -> Outcome[str]:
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
        from knight.learning import enforcing, guards, rules
        from knight.learning.evidence import wording_key

        workspace = self.hub.workspace
        workspace.require_folder()
        words, written = guards.split(rules.one_line(text))
        its_guards = [
            *written,
            *map(enforcing.new_guard, block),
            *(enforcing.new_guard(path, is_write=True) for path in block_writes),
        ]
        found = self.hub.working_in(folder).viewer.repository
        holds_in = found.id if found else ""
        target = guards.RED_LINES if red_line else rules.file_for(holds_in)

        def build(plan: Plan) -> Decision:
            time = time_after(read_decisions(workspace, Listener()))
            decision = Decision(
                wording_key(words)[:8], "accepted", time, words, target, {}, holds_in
            )
            rules.plan_addition(plan, target, words, its_guards, holds_in)
            return decision

        outcome = self.hub.writer.commit("rules add", build)
        self.deliver()
        return outcome

    @for_user("decide on rules")
    def accept(self, chosen: "str | Candidate", text: str | None = None) -> Outcome[Decision]:
        """Add a candidate, or `text` in its place, to its file, and refresh what agents load.

        The id of one that was rejected or retired brings it back.
        """
        from knight.learning.rules import one_line

        candidate, is_in_force = self._find(chosen)
        if is_in_force and text is not None:
            raise RefusedError(
                f"{candidate.id} is already in {candidate.target}.", "Reword it there."
            )
        words = one_line(candidate.text if text is None else text)
        return self._decide(candidate._replace(text=words), "accepted", is_settled=is_in_force)

    @for_user("decide on rules")
    def reject(self, chosen: "str | Candidate") -> Outcome[Decision]:
        """Turn a candidate down. It is not proposed again, in these words or others."""
        candidate, is_in_force = self._find(chosen)
        if is_in_force:
            raise RefusedError(
                f"{candidate.id} is already in {candidate.target}.",
                f"Take it out with `knight rules retire {candidate.id}`.",
            )
        return self._decide(candidate, "rejected")

    @for_user("decide on rules")
    def retire(self, rule: str) -> Outcome[Decision]:
        """Take a rule, or an accepted fact, out of its file. It is not proposed again."""
        candidate, is_in_force = self._find(rule)
        if not is_in_force:
            raise RefusedError(
                f"{candidate.id} is not a rule in force.",
                f"Turn a candidate down with `knight rules reject {candidate.id}`.",
            )
        return self._decide(candidate, "retired")

    @for_private("refresh the context")
    def deliver(self) -> list[Notice]:
        """Refresh what agents load, and say what stood in the way."""
        synced = self.hub.context.sync(automatic=True).value
        blocked = [
            Notice("context", f"{c.path} was not refreshed; see `knight status`.", file=c.path)
            for c in synced.conflicts
        ]
        return [*blocked, *synced.problems]

    def _find(self, chosen: "str | Candidate") -> "tuple[Candidate, bool]":
        """What an id names, and whether it is in force."""
        from knight.learning.candidates import find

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
        self, candidate: "Candidate", verdict: Verdict, *, is_settled: bool = False
    ) -> Outcome[Decision]:
        from knight.learning.rules import plan_addition, plan_removal

        def build(plan: Plan) -> Decision:
            time = time_after(read_decisions(self.hub.workspace, Listener()))
            seen = dict(Counter(item.key for item in candidate.evidence))
            decision = Decision(candidate.id, verdict, time, candidate.text, candidate.target, seen)
            if is_settled:
                return decision
            if verdict != "rejected":
                change = plan_addition if verdict == "accepted" else plan_removal
                change(plan, candidate.target, candidate.text)
            plan_decision(plan, decision)
            return decision

        verb = {"accepted": "accept", "rejected": "reject", "retired": "retire"}[verdict]
        outcome = self.hub.writer.commit(f"rules {verb} {candidate.id}", build)
        if outcome.entry and verdict != "rejected":
            try:
                obstacles = self.deliver()
            except KnightError as error:
                obstacles = [Notice.of(error)]
            for obstacle in obstacles:
                self.hub.listener.warn(
                    Notice("context", f"It is saved, but may not reach every agent. {obstacle}")
                )
        return outcome


def as_data(analysis: "Analysis") -> Rules:
    """An analysis as JSON, through the secret filter."""
    return Rules(
        candidates=[
            CandidateData(
                id=candidate.id,
                text=candidate.text,
                count=len(candidate.evidence),
                evidence=[reflections.filtered(item.record) for item in candidate.evidence],
            )
            for candidate in analysis.candidates
        ],
        rules=[
            RuleData(
                id=rule.id,
                text=rule.line.text,
                line=rule.line.start,
                accepted_at=rule.decision.time.isoformat() if rule.decision else None,
                before=len(rule.before) if rule.decision else None,
                after=len(rule.after) if rule.decision else None,
                recurring=rule.is_recurring,
            )
            for rule in analysis.rules
        ],
    )
