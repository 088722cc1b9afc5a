"""Carrying out what the user decides: finding what an id names, and changing its file."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from knight.errors import RefusedError, UsageError
from knight.learning import guards, proposals, rules, skills
from knight.learning.candidates import Analysis, Candidate, target_for
from knight.learning.decisions import Decision, Verdict, plan_decision, read_decisions, time_after
from knight.learning.evidence import id_in, wording_key
from knight.learning.guards import Guard
from knight.workspace import conventions, settings
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener
from knight.workspace.plan import Plan
from knight.workspace.repositories import find_repository, is_id
from knight.workspace.scope import EVERYWHERE, Known, folder_for


def find(workspace: Workspace, analysis: Analysis, name: str) -> tuple[Candidate, bool] | None:
    """The candidate, rule or past decision with an id, and whether it is in force.

    Older evidence that arrives late, as from another machine, can give a lesson another id. Every
    id that it had comes from the key of some of its evidence, and still finds it.
    """
    for rule in analysis.rules:
        if rule.id == name:
            evidence = rule.before + rule.after
            return Candidate(name, str(rule.line), rule.file, evidence, rule.scope), True
    for decision in analysis.decisions:
        if decision.id == name and name in analysis.settled:
            found = analysis.settled[name]
            return found if decision.scope else _widened(
                workspace, found
            ), decision.verdict == "accepted"
        if decision.id == name:
            return _of_decision(workspace, decision, analysis)
    named = (c for c in analysis.candidates if c.id == name)
    renamed = (
        c for c in analysis.candidates if any(id_in(x.scope, x.key) == name for x in c.evidence)
    )
    return (one, False) if (one := next(named, None) or next(renamed, None)) else None


def _of_decision(
    workspace: Workspace, decision: Decision, analysis: Analysis
) -> tuple[Candidate, bool]:
    # A decision's file can come from anywhere, so it never chooses the path.
    known = [conventions.RULES, conventions.USER_PATTERNS, guards.RED_LINES]
    target = decision.target if decision.target in known else workspace.config[settings.MEMORY_FILE]
    target = rules.file_for(decision.scope) if decision.scope else target
    text = " ".join([decision.text, *decision.guards])
    candidate = Candidate(decision.id, text, target, analysis.decided[decision.id], decision.scope)
    return candidate, is_there(workspace, candidate)


def new_rule(workspace: Workspace, text: str, folder: Path | None, *, red_line: bool) -> Candidate:
    """A rule in the user's own words, for everywhere or for a folder's repository."""
    if folder and red_line:
        raise UsageError("A red line holds everywhere.", "Leave out --in or --red-line.")
    if folder and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.", "Name the repository's folder with --in.")
    repository = find_repository(workspace, folder)
    if folder and repository is None:
        raise UsageError(f"{folder} is no repository.", "Leave out --in for a rule for everywhere.")
    scope, text = repository.id if repository else EVERYWHERE, rules.one_line(text)
    target = guards.RED_LINES if red_line else rules.file_for(scope)
    key = wording_key(guards.split(text)[0], "red line" * red_line)
    return Candidate(id_in(scope, key), text, target, [], scope)


def is_there(workspace: Workspace, rule: Candidate) -> bool:
    """Whether a rule's file already says it."""
    key = wording_key(guards.split(rule.text)[0])
    return any(line.key == key for line in rules.read_lines(workspace, rule.target))


def offered(candidate: Candidate) -> str:
    """The command that a candidate offers to block."""
    if candidate.offer is None:
        raise UsageError(f"{candidate.id} offers no guard.", "Name a command with --block.")
    return candidate.offer.command


def for_everywhere(workspace: Workspace, candidate: Candidate) -> Candidate:
    """A repository's candidate, sent further by the user."""
    _require_unsealed(workspace, candidate, "Accept it without --everywhere")
    return _widened(workspace, candidate)


def _widened(workspace: Workspace, candidate: Candidate) -> Candidate:
    target, proposal = candidate.target, candidate.proposal
    if proposal and proposal.kind == "skill":
        target = skills.file_for(proposal.target, EVERYWHERE)
    elif candidate.scope and not proposal:
        target = target_for(workspace, candidate.kind, EVERYWHERE)
    return candidate._replace(scope=EVERYWHERE, target=target)


def reworded(candidate: Candidate, text: str) -> Candidate:
    """A candidate in the user's own words. For a skill, they say when to use it."""
    proposal, text = candidate.proposal, rules.one_line(text)
    if proposal and proposal.kind == "skill":
        proposal = proposal._replace(why=text)
    elif proposal:
        sample = proposal.new or proposal.old
        marker = proposals.marker_of(sample.lstrip("\n"))
        proposal = proposal._replace(new=marker + text + "\n" * sample.endswith("\n"))
    return candidate._replace(text=text, proposal=proposal)


def plan_verdict(
    plan: Plan,
    workspace: Workspace,
    candidate: Candidate,
    verdict: Verdict,
    added: Sequence[Guard] = (),
    *,
    is_settled: bool = False,
) -> Decision:
    """Have a plan change a candidate's file, and record why unless that `is_settled` already."""
    words, written = guards.split(candidate.text)
    its_guards = list(dict.fromkeys([*written, *added]))
    if added and (candidate.proposal or not rules.holds_rules(candidate.target)):
        raise UsageError(f"{candidate.id} is not a rule.", "Only a rule can have a guard.")
    if verdict == "accepted" and not candidate.proposal:
        words = rules.one_line(words)
        if candidate.scope and not is_id(candidate.scope):
            raise RefusedError(
                f"Knight cannot tell which repository {candidate.id} comes from.",
                "Accept it with --everywhere, or use `knight rules add TEXT --in FOLDER`.",
            )
        rules.plan_addition(plan, candidate.target, words, its_guards, candidate.scope)
    elif verdict == "accepted" and not is_settled:
        _plan_proposal(plan, workspace, candidate)
    elif verdict == "retired":
        _plan_retiring(plan, candidate, words or candidate.text)
    decision = Decision(
        candidate.id,
        verdict,
        time_after(read_decisions(workspace, Listener())),
        words or candidate.text,
        candidate.target,
        dict(Counter(item.key for item in candidate.evidence)),
        candidate.scope,
        tuple(map(str, its_guards)),
    )
    if not is_settled:
        plan_decision(plan, decision)
    return decision


def _plan_proposal(plan: Plan, workspace: Workspace, candidate: Candidate) -> None:
    proposal = candidate.proposal
    assert proposal
    if not candidate.target.startswith(f"{folder_for(candidate.scope)}/"):
        _require_unsealed(workspace, candidate, "Reject it, or make the change by hand")
    if proposal.kind == "change":
        proposals.plan_change(plan, proposal)
    elif plan.node(candidate.target):
        raise RefusedError(f"{candidate.target} exists.", "Move that skill away, or reject this.")
    else:
        plan.write_text(candidate.target, skills.text_of(proposal, candidate.scope))


def _plan_retiring(plan: Plan, candidate: Candidate, text: str) -> None:
    if candidate.kind == "change":
        raise RefusedError(
            f"{candidate.id} was a change.", f"Edit {candidate.target} to reverse it."
        )
    if candidate.kind == "skill":
        plan.delete(candidate.target)
        plan.delete(candidate.target.rpartition("/")[0])
    else:
        rules.plan_removal(plan, candidate.target, text)


def _require_unsealed(workspace: Workspace, candidate: Candidate, instead: str) -> None:
    if candidate.scope and Known(workspace).is_sealed(candidate.scope):
        raise RefusedError(
            f"{candidate.id} comes from a sealed repository, and this would reach every agent.",
            f"{instead}, or run `knight unseal` first.",
        )
