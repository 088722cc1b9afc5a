"""The whole analysis: from what was gathered to candidates, and to how each rule is doing.

Each scope is analysed alone. What is then still open in several is proposed once, for everywhere.
A sealed repository takes no part in that, and adds to no figure outside it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from knight.language.stance import opposed, stance_of
from knight.language.terms import content_terms
from knight.learning import findings, guards, habits, offers, pitfalls, promotion, rules
from knight.learning.candidates import Analysis, Candidate, Kind, Rule, of_proposal, target_for
from knight.learning.decisions import Decision
from knight.learning.enforcing import calls_stopped
from knight.learning.evidence import PREFERENCE, Evidence, id_in, wording_key
from knight.learning.findings import Finding
from knight.learning.history import Talk
from knight.learning.lessons import Lesson, Sorted, sort_evidence
from knight.learning.meaning import Meaning
from knight.learning.proposals import Proposal, skill_of
from knight.learning.sources import Material
from knight.workspace import conventions, settings
from knight.workspace.scope import EVERYWHERE, Known, Viewer


class Analyser:
    """One analysis for one viewer. It writes nothing but caches, and those only with `save`."""

    def __init__(
        self,
        viewer: Viewer,
        material: Material,
        decisions: list[Decision],
        meaning: Meaning,
        *,
        least: int,
        save: bool,
    ) -> None:
        self._workspace = workspace = viewer.workspace
        self._viewer, self._material, self._meaning = viewer, material, meaning
        self._least, self._save = least, save
        known = Known(workspace, viewer.repository)
        self._is_sealed = cache(lambda scope: bool(scope) and known.is_sealed(scope))
        self._decisions = [
            decision._replace(scope=known.resolve(decision.scope))
            for decision in decisions
            if viewer.sees(decision.scope)
        ]
        self._files = [
            (file, known.resolve(file.scope), rules.read_lines(workspace, file.name))
            for file in rules.rule_files(workspace)
            if viewer.sees(file.scope)
        ]
        self._decided: dict[str, list[Evidence]] = {decision.id: [] for decision in self._decisions}
        self._covered: dict[tuple[str, str], list[Evidence]] = defaultdict(list)
        """The evidence for a rule that was not made from it, by the rule's scope and key."""

    def run(
        self, proposals: Sequence[Proposal], is_outdated: Callable[[list[Evidence]], bool]
    ) -> Analysis:
        """Analyse. `is_outdated` tells whether the user has since taken a statement back."""
        worded = [c for c in self._worded() if not is_outdated(c.evidence)]
        offered = {(c.scope, c.offer.command) for c in worded if c.offer}
        # A refusal that came with a lesson in the user's words has been heard.
        heard = [*(c.evidence for c in worded), *self._decided.values()]
        explained = {item.conversation for some in heard for item in some if item.refused}
        found = [
            candidate
            for candidate in self._found()
            if not (candidate.offer and (candidate.scope, candidate.offer.command) in offered)
            and not all(x.refused and x.conversation in explained for x in candidate.evidence)
        ]
        filed = [of_proposal(p) for p in proposals if self._viewer.sees(p.scope)]
        every = [*worded, *found, *(c for c in filed if not self._is_said(c))]
        candidates = [c for c in every if c.id not in self._decided]
        candidates.sort(key=lambda candidate: (-len(candidate.evidence), candidate.id))
        settled = {c.id: c for c in every if c.proposal and c.id in self._decided}
        return Analysis(candidates, list(self._rules()), self._decisions, self._decided, settled)

    def _lines(self, scope: str) -> list[tuple[str, rules.Line]]:
        """The rules that hold in a scope, each with its own."""
        return [
            (s, line) for _, s, lines in self._files if s in (scope, EVERYWHERE) for line in lines
        ]

    def _is_said(self, candidate: Candidate) -> bool:
        keys = {line.key for _, line in self._lines(candidate.scope)}
        return candidate.kind == "rule" and wording_key(candidate.text) in keys

    def _talks(self, scope: str) -> list[Talk]:
        """The conversations in which a rule for a scope would have held."""
        everything = self._material.talks.items()
        chosen = (t for s, t in everything if s == scope or not (scope or self._is_sealed(s)))
        return [talk for talks in chosen for talk in talks]

    def _counts_for(self, scope: str, evidence: list[Evidence]) -> list[Evidence]:
        return [item for item in evidence if item.scope == scope or not self._is_sealed(item.scope)]

    # Lessons in the words of the user or an agent

    def _worded(self) -> Iterator[Candidate]:
        lessons = self._lessons(self._material.lessons, self._least, facts=False)
        facts = self._lessons(self._material.facts, promotion.DAYS, facts=True)
        lasting = [(scope, fact) for scope, fact in facts if _days(fact) >= promotion.DAYS]
        # A stated preference is evidence of both kinds, and is proposed once: as a preference if it
        # is only that, as a rule if something also went wrong.
        remembered = {key for _, fact in lasting for key in _keys(fact)}
        learned = [(scope, lesson) for scope, lesson in lessons if not _keys(lesson) <= remembered]
        taken = {key for _, lesson in learned for key in _keys(lesson)}
        for scope, lesson in learned:
            command = offers.command_against(lesson.text, lesson.evidence)
            offer = offers.offer(command, self._talks(scope))
            lesson = lesson._replace(text=findings.as_rule(lesson.text, lesson.evidence))
            yield self._candidate(scope, lesson, "rule")._replace(offer=offer)
        for scope, fact in lasting:
            if taken.isdisjoint(_keys(fact)):
                preferences = sum(item.category == PREFERENCE for item in fact.evidence)
                is_preference = 2 * preferences >= len(fact.evidence)
                yield self._candidate(scope, fact, "preference" if is_preference else "fact")

    def _candidate(self, scope: str, lesson: Lesson | Finding, kind: Kind) -> Candidate:
        target = target_for(self._workspace, kind, scope)
        text = guards.split(lesson.text)[0]  # Only the user makes a guard.
        return Candidate(id_in(scope, lesson.key), text, target, lesson.evidence, scope, kind)

    def _lessons(
        self, evidence: list[Evidence], least: int, facts: bool
    ) -> list[tuple[str, Lesson]]:
        names = [conventions.USER_PATTERNS]
        names += [self._workspace.config[settings.MEMORY_FILE], "USER.md"] if facts else []
        remembered = [x.text for name in names for x in rules.read_lines(self._workspace, name)]

        def sort(scope: str, items: list[Evidence]) -> Sorted:
            return sort_evidence(
                items,
                self._meaning,
                least=least,
                decisions=[d for d in self._decisions if d.scope in (scope, EVERYWHERE)],
                standing=remembered + [line.text for _, line in self._lines(scope) if line.text],
                facts=facts,
            )

        by_scope: dict[str, list[Evidence]] = defaultdict(list)
        for item in evidence:
            by_scope[item.scope].append(item)
        local, left = [], []
        for scope, items in by_scope.items():
            result = sort(scope, items)
            local += [(scope, lesson) for lesson in result.open]
            if not self._is_sealed(scope):
                left += [*result.single, *(x for lesson in result.open for x in lesson.evidence)]
            for name, some in result.decided.items():
                known = {id(item) for item in self._decided[name]}  # A preference is in both lists.
                self._decided[name] += [item for item in some if id(item) not in known]
        pooled = sort(EVERYWHERE, left).open if len({item.scope for item in left}) > 1 else []
        general = [x for x in pooled if len({i.scope for i in x.evidence}) > 1]
        general = [lesson for lesson in general if not self._is_contested(lesson, evidence)]
        taken = {key for lesson in general for key in _keys(lesson)}
        own = [(scope, lesson) for scope, lesson in local if taken.isdisjoint(_keys(lesson))]
        return [*((EVERYWHERE, lesson) for lesson in general), *own]

    def _is_contested(self, lesson: Lesson, evidence: list[Evidence]) -> bool:
        """Whether some repository has the opposite, as a rule or in what was said there."""
        texts = {item.advice for item in evidence if item.scope and not self._is_sealed(item.scope)}
        texts |= {
            x.text for _, s, some in self._files if s and not self._is_sealed(s) for x in some
        }
        stance = stance_of(lesson.text)
        against = [text for text in texts if text and opposed(stance, stance_of(text))]
        if not against:
            return False
        vectors = self._meaning.vectors([lesson.text, *against])
        return bool((vectors[1:] @ vectors[0]).max() >= self._meaning.bars.rule)

    # Lessons that Knight words itself

    def _found(self) -> Iterator[Candidate]:
        still_open: dict[str, list[tuple[str, Finding]]] = defaultdict(list)
        for scope, talks in self._material.talks.items():
            for finding in self._findings(scope, talks[: pitfalls.MOST_NOTES]):
                if finding.evidence and not self._is_taken(scope, finding) and finding.is_open:
                    still_open[finding.key].append((scope, finding))
        for some in still_open.values():
            shared = [pair for pair in some if not self._is_sealed(pair[0])]
            if len(shared) > 1 and self._holds_everywhere(shared):
                evidence = findings.once_each([x for _, found in shared for x in found.evidence])
                commonest = max(shared, key=lambda pair: len(pair[1].evidence))[1]
                yield self._of_finding(EVERYWHERE, commonest._replace(evidence=evidence))
                some = [pair for pair in some if self._is_sealed(pair[0])]
            yield from (self._of_finding(scope, finding) for scope, finding in some)

    def _findings(self, scope: str, talks: list[Talk]) -> Iterator[Finding]:
        workspace, paths = self._workspace, [talk.path for talk in talks]
        for pitfall in pitfalls.find_pitfalls(workspace, scope, paths, save=self._save):
            yield findings.from_pitfall(workspace, talks, pitfall, self._least)
        yield from findings.from_refusals(workspace, talks, self._least)
        yield from habits.find_habits(workspace, talks, self._least)

    def _is_taken(self, scope: str, finding: Finding) -> bool:
        """Whether a decision or a rule covers a finding. That one then gets its evidence."""
        for decision in reversed(self._decisions):
            if decision.scope in (scope, EVERYWHERE) and finding.key in decision.evidence:
                self._decided[decision.id] += finding.evidence
                return not finding.steps or decision.id != self._of_finding(scope, finding).id
        subject = set(content_terms(finding.subject))
        for rule_scope, line in self._lines(scope):
            if any(offers.is_stopped(guard, finding.command) for guard in line.guards) or (
                finding.subject.casefold() in line.text.casefold() and " " in finding.subject
                if finding.command
                else subject and subject <= set(content_terms(line.text))
            ):
                self._covered[rule_scope, line.key] += finding.evidence
                return True
        return False

    def _holds_everywhere(self, shared: list[tuple[str, Finding]]) -> bool:
        """A command that works in some other repository is not wrong everywhere."""
        scopes, command = {scope for scope, _ in shared}, shared[0][1].command
        others = (talk for talk in self._talks(EVERYWHERE) if talk.scope not in scopes)
        return not (command and any(findings.has_run(talk, command) for talk in others))

    def _of_finding(self, scope: str, finding: Finding) -> Candidate:
        if finding.steps:
            skill = of_proposal(skill_of(finding.steps, scope))
            return skill._replace(id=id_in(scope, finding.key), evidence=finding.evidence)
        offer = offers.offer(finding.command, self._talks(scope))
        return self._candidate(scope, finding, "rule")._replace(offer=offer)

    # Rules

    def _rules(self) -> Iterator[Rule]:
        for file, scope, lines in self._files:
            origins = self._origins(file.name, lines)
            for line in lines:
                decision = origins.get(line.key)
                if file.name == guards.RED_LINES and not (line.guards or decision):
                    continue
                stopped = calls_stopped(self._workspace, file.scope, line.guards)
                name = decision.id if decision else id_in(file.scope, line.key)
                rule = Rule(name, line, decision, [], [], file.name, scope, stopped)
                if decision:
                    evidence = self._decided[decision.id] + self._covered[scope, line.key]
                    _divide(rule, decision, self._counts_for(scope, evidence))
                yield rule

    def _origins(self, name: str, lines: list[rules.Line]) -> dict[str, Decision]:
        """The decision behind each line, by the line's key, even after the user has reworded it."""
        accepted = [d for d in self._decisions if (d.verdict, d.target) == ("accepted", name)]
        origins = {wording_key(decision.text): decision for decision in accepted}
        for key in sorted(origins.keys() - {line.key for line in lines}):
            decision = origins.pop(key)
            stance = stance_of(decision.text)
            free = [
                x for x in lines if x.key not in origins and not opposed(stance, stance_of(x.text))
            ]
            if free:
                vectors = self._meaning.vectors([decision.text, *(str(line) for line in free)])
                scores = vectors[1:] @ vectors[0]
                if scores.max() >= self._meaning.bars.fact:
                    origins[free[scores.argmax()].key] = decision
        return origins


def _days(lesson: Lesson) -> int:
    return len({item.time.date() for item in lesson.evidence if item.time})


def _keys(lesson: Lesson) -> set[tuple[str, str]]:
    return {(item.scope, item.key) for item in lesson.evidence}


def _divide(rule: Rule, decision: Decision, evidence: list[Evidence]) -> None:
    """Sort a rule's evidence into what came before the decision and what came since."""
    seen = Counter[str]()
    for item in evidence:
        # A note's times may be rough or missing, but what the user had seen was certainly before.
        seen[item.key] += 1
        is_new = bool(item.conversation) or seen[item.key] > decision.evidence.get(item.key, 0)
        is_later = is_new and (item.time is None or item.time > decision.time)
        (rule.after if is_later else rule.before).append(item)
