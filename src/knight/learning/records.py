"""An analysis as `knight rules list --json` prints it. A `repository` of None is everywhere."""

from typing import TYPE_CHECKING, TypedDict

from knight.learning import reflections

if TYPE_CHECKING:
    from knight.learning.candidates import Analysis, Candidate, Rule
    from knight.learning.pitfalls import Pitfall


class OfferData(TypedDict):
    """A command that accepting a candidate can block."""

    command: str
    would_have_stopped: int


class CandidateData(TypedDict):
    """A lesson that recurs. Each piece of evidence is a reflection, or has the shape of one."""

    id: str
    text: str
    kind: str
    repository: str | None
    target: str
    replaces: str | None
    steps: str | None
    guard: OfferData | None
    count: int
    evidence: list[reflections.Row]


class RuleData(TypedDict):
    """A rule, and how often its failure came up. One written by hand has no date or counts."""

    id: str
    text: str
    repository: str | None
    file_path: str
    line: int
    blocks: list[str]
    blocks_writes: list[str]
    accepted_at: str | None
    before: int | None
    after: int | None
    stopped: int
    recurring: bool


class PitfallData(TypedDict):
    """A call that keeps failing, and where it last did. `tool` is empty for a shell command."""

    command: str
    tool: str
    error: str
    fix: str
    fix_comes_first: bool
    conversations: int
    file_path: str
    line: int


class Rules(TypedDict):
    """The candidates and the rules."""

    candidates: list[CandidateData]
    rules: list[RuleData]


def as_data(analysis: Analysis) -> Rules:
    """An analysis as JSON, through the secret filter."""
    return Rules(
        candidates=list(map(_candidate, analysis.candidates)),
        rules=list(map(_rule, analysis.rules)),
    )


def pitfall_data(pitfall: Pitfall) -> PitfallData:
    """A pitfall as JSON."""
    return PitfallData(
        command=pitfall.culprit,
        tool=pitfall.latest.tool,
        error=pitfall.latest.error,
        fix=pitfall.fix,
        fix_comes_first=pitfall.needs_step,
        conversations=pitfall.conversations,
        file_path=pitfall.seen[-1].path,
        line=pitfall.latest.line,
    )


def _candidate(candidate: Candidate) -> CandidateData:
    offer, proposal = candidate.offer, candidate.proposal
    return CandidateData(
        id=candidate.id,
        text=candidate.text,
        kind=candidate.kind,
        repository=candidate.scope or None,
        target=candidate.target,
        replaces=candidate.replaces,
        steps=proposal.new if proposal and proposal.kind == "skill" else None,
        guard=OfferData(command=offer[0], would_have_stopped=offer[1]) if offer else None,
        count=len(candidate.evidence),
        evidence=[reflections.filtered(item.record) for item in candidate.evidence],
    )


def _rule(rule: Rule) -> RuleData:
    return RuleData(
        id=rule.id,
        text=rule.line.text,
        repository=rule.scope or None,
        file_path=rule.file,
        line=rule.line.start,
        blocks=[guard.pattern for guard in rule.line.guards if not guard.is_write],
        blocks_writes=[guard.pattern for guard in rule.line.guards if guard.is_write],
        accepted_at=rule.decision.time.isoformat() if rule.decision else None,
        before=len(rule.before) if rule.decision else None,
        after=len(rule.after) if rule.decision else None,
        stopped=rule.stopped,
        recurring=rule.is_recurring,
    )
