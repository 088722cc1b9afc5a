"""What is proposed to the user, and the rules that they have."""

from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from knight.learning import rules, skills
from knight.learning.decisions import Decision
from knight.learning.evidence import Evidence, statement, wording_key
from knight.learning.offers import Offer
from knight.learning.proposals import Proposal
from knight.workspace import conventions, settings
from knight.workspace.location import Workspace
from knight.workspace.scope import EVERYWHERE

RECURRENCES = 2
RECENT = timedelta(days=30)
"""A rule is flagged when its failure came back RECURRENCES times within RECENT."""

Kind = Literal["rule", "preference", "fact", "change", "skill"]


class Candidate(NamedTuple):
    """A text that is proposed for the file `target`."""

    id: str
    text: str
    target: str
    evidence: list[Evidence]
    scope: str = EVERYWHERE
    kind: Kind = "rule"
    offer: Offer | None = None
    proposal: Proposal | None = None
    """What accepting a change or a skill carries out."""

    @property
    def is_rule(self) -> bool:
        """Whether it is about how agents work, and not about what they know."""
        return self.kind in ("rule", "skill")

    @property
    def replaces(self) -> str | None:
        """The text that accepting it takes out."""
        return self.proposal.old.strip() or None if self.proposal else None


class Rule(NamedTuple):
    """A line of a rules file. One written by hand has no decision and no evidence."""

    id: str
    line: rules.Line
    decision: Decision | None
    before: list[Evidence]
    after: list[Evidence]
    file: str = conventions.RULES
    scope: str = EVERYWHERE
    stopped: int = 0
    """How many calls its guards have stopped on this machine."""

    @property
    def is_recurring(self) -> bool:
        """Whether its failure keeps coming back."""
        since = datetime.now(UTC) - RECENT
        return sum(not item.time or item.time > since for item in self.after) >= RECURRENCES


class Analysis(NamedTuple):
    """Candidates, most frequent first; rules in their files' order; and the decisions so far."""

    candidates: list[Candidate]
    rules: list[Rule]
    decisions: list[Decision]
    decided: dict[str, list[Evidence]]
    """The evidence for each decision."""
    settled: dict[str, Candidate]
    """The changes and skills that have a decision, by their ids."""


def target_for(workspace: Workspace, kind: Kind, scope: str) -> str:
    """The file for a line. A repository has one, which its agents are given, for every kind."""
    if scope or kind == "rule":
        return rules.file_for(scope)
    memory_file = workspace.config[settings.MEMORY_FILE]
    return conventions.USER_PATTERNS if kind == "preference" else memory_file


def of_proposal(proposal: Proposal) -> Candidate:
    """A proposal as the user is shown it. Its quotation, or else its reason, is its evidence."""
    path, _, line = proposal.source.rpartition(":")
    when = proposal.time or datetime.now(UTC)
    item = statement(proposal.quotation or proposal.why, "proposal", (path, 0), when)
    record = {**item.record, "context": f"{path}:{line}" if path else "proposed by an agent"}
    evidence = [item._replace(key=wording_key(proposal.id), record=record, scope=proposal.scope)]
    text, target = proposal.new.strip(), proposal.target
    if proposal.kind == "rule":
        target = rules.file_for(proposal.scope)
    elif proposal.kind == "skill":
        text, target = f"Skill {target}: {proposal.why}", skills.file_for(target, proposal.scope)
    elif "\n" not in text:
        text = text.removeprefix("- ") or f"Remove: {proposal.old.strip()}"
    kept = None if proposal.kind == "rule" else proposal
    return Candidate(proposal.id, text, target, evidence, proposal.scope, proposal.kind, None, kept)
