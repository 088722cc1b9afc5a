"""The whole analysis: what is proposed to the user, and how their rules are doing."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from knight.language.stance import opposed, stance_of
from knight.learning import promotion, rules
from knight.learning.decisions import Decision
from knight.learning.evidence import PREFERENCE, Evidence, wording_key
from knight.learning.lessons import ID_LENGTH, Lesson, sort_evidence
from knight.learning.meaning import Meaning
from knight.workspace import conventions
from knight.workspace.location import Workspace

RECURRENCES = 2
RECENT = timedelta(days=30)
"""A rule is flagged when its failure came back RECURRENCES times within RECENT."""


class Candidate(NamedTuple):
    """A text that is proposed for the file `target`."""

    id: str
    text: str
    target: str
    evidence: list[Evidence]


class Rule(NamedTuple):
    """A line of the rules file. One written by hand has no decision and no evidence."""

    id: str
    line: rules.Line
    decision: Decision | None
    before: list[Evidence]
    after: list[Evidence]

    @property
    def is_recurring(self) -> bool:
        """Whether its failure keeps coming back."""
        since = datetime.now(UTC) - RECENT
        return sum(not item.time or item.time > since for item in self.after) >= RECURRENCES


class Analysis(NamedTuple):
    """Candidates, most frequent first; rules in their file's order; and the decisions so far."""

    candidates: list[Candidate]
    rules: list[Rule]
    decisions: list[Decision]
    decided: dict[str, list[Evidence]]
    """The evidence for each decision."""


def analyse(
    workspace: Workspace,
    evidence: tuple[list[Evidence], list[Evidence]],
    decisions: list[Decision],
    meaning: Meaning,
    min_count: int,
) -> Analysis:
    """Analyse the evidence for rules and the evidence for memory. Nothing is written."""
    rules_file, patterns_file, memory_file = rules.targets(workspace)
    lines = rules.read_lines(workspace, rules_file)

    def said(*names: str) -> list[str]:
        return [line.text for name in names for line in rules.read_lines(workspace, name)]

    standing = [line.text for line in lines] + said(patterns_file)
    lessons = sort_evidence(
        evidence[0], meaning, least=min_count, decisions=decisions, standing=standing
    )
    facts = sort_evidence(
        evidence[1],
        meaning,
        least=promotion.DAYS,
        decisions=decisions,
        standing=standing + said(memory_file, "USER.md"),
        facts=True,
    )
    lasting = [fact for fact in facts.open if _days(fact) >= promotion.DAYS]
    # A stated preference is evidence of both kinds, and is proposed once: as a preference if it
    # is only that, as a rule if something also went wrong.
    remembered = _keys(lasting)
    learned = [lesson for lesson in lessons.open if not _keys([lesson]) <= remembered]
    taken = _keys(learned)
    candidates = [Candidate(x.id, x.text, rules_file, x.evidence) for x in learned] + [
        Candidate(x.id, x.text, patterns_file if _is_preference(x) else memory_file, x.evidence)
        for x in lasting
        if taken.isdisjoint(_keys([x]))
    ]
    candidates.sort(key=lambda candidate: (-len(candidate.evidence), candidate.id))
    decided = {d.id: lessons.decided.get(d.id) or facts.decided.get(d.id, []) for d in decisions}
    origins = _origins(lines, decisions, meaning)
    found = [_rule(line, origins.get(line.key), decided) for line in lines]
    return Analysis(candidates, found, decisions, decided)


def find(workspace: Workspace, analysis: Analysis, name: str) -> tuple[Candidate, bool] | None:
    """The candidate, rule or past decision with an id, and whether it is in force.

    Older evidence that arrives late, as from another machine, can give a lesson another id. Every
    id that it had is the key of some of its evidence, and still finds it.
    """
    for rule in analysis.rules:
        if rule.id == name:
            evidence = rule.before + rule.after
            return Candidate(name, rule.line.text, conventions.RULES, evidence), True
    for decision in analysis.decisions:
        if decision.id == name:
            # A decision's file can come from anywhere, so it never chooses the path.
            known = rules.targets(workspace)
            target = decision.target if decision.target in known else known[-1]
            present = {line.key for line in rules.read_lines(workspace, target)}
            candidate = Candidate(name, decision.text, target, analysis.decided[name])
            return candidate, wording_key(decision.text) in present
    for candidate in analysis.candidates:
        if any(item.key[:ID_LENGTH] == name for item in candidate.evidence):
            return candidate, False
    return None


def _days(lesson: Lesson) -> int:
    return len({item.time.date() for item in lesson.evidence if item.time})


def _keys(lessons: Sequence[Lesson]) -> set[str]:
    return {item.key for lesson in lessons for item in lesson.evidence}


def _is_preference(lesson: Lesson) -> bool:
    return 2 * sum(item.category == PREFERENCE for item in lesson.evidence) >= len(lesson.evidence)


def _origins(
    lines: list[rules.Line], decisions: list[Decision], meaning: Meaning
) -> dict[str, Decision]:
    """The decision behind each line, by the line's key, even after the user has reworded it."""
    accepted = [d for d in decisions if (d.verdict, d.target) == ("accepted", conventions.RULES)]
    origins = {wording_key(decision.text): decision for decision in accepted}
    for key in sorted(origins.keys() - {line.key for line in lines}):
        decision = origins.pop(key)
        stance = stance_of(decision.text)
        free = [x for x in lines if x.key not in origins and not opposed(stance, stance_of(x.text))]
        if free:
            vectors = meaning.vectors([decision.text, *(line.text for line in free)])
            scores = vectors[1:] @ vectors[0]
            if scores.max() >= meaning.bars.fact:
                origins[free[scores.argmax()].key] = decision
    return origins


def _rule(line: rules.Line, decision: Decision | None, decided: dict[str, list[Evidence]]) -> Rule:
    if decision is None:
        return Rule(line.key[:ID_LENGTH], line, None, [], [])
    rule, seen = Rule(decision.id, line, decision, [], []), Counter[str]()
    for item in decided[decision.id]:
        # Times may be rough or missing, but what the user had already seen was certainly before.
        seen[item.key] += 1
        is_new = seen[item.key] > decision.evidence.get(item.key, 0)
        is_later = is_new and (item.time is None or item.time > decision.time)
        (rule.after if is_later else rule.before).append(item)
    return rule
