"""Sorting evidence into lessons: those the user has decided on, and those still open."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import product
from typing import NamedTuple

import numpy as np

from knight.language import cues
from knight.language.fillers import language_of_advice, subject_terms
from knight.language.stance import is_one_word_off, names_differ, opposed, stance_of, targets_differ
from knight.learning import grouping
from knight.learning.decisions import Decision
from knight.learning.evidence import REFLECTION, Evidence, wording_key
from knight.learning.grouping import Vectors
from knight.learning.meaning import Meaning

_SAMPLE = 6
"""So many wordings speak for a group when it is checked for opposites."""
_BENEFIT = 0.04
"""A whole group this far short of joining a decided lesson still counts as that lesson."""
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Lesson(NamedTuple):
    """Evidence that teaches one thing, oldest first, and the user's words for it."""

    key: str
    """That of the wording which first recurred."""
    text: str
    evidence: list[Evidence]


class Sorted(NamedTuple):
    """The open lessons, and the evidence for each decision, by its id."""

    open: list[Lesson]
    decided: dict[str, list[Evidence]]
    single: list[Evidence]
    """What has not recurred often enough."""


def sort_evidence(
    evidence: Sequence[Evidence],
    meaning: Meaning,
    *,
    least: int,
    decisions: Sequence[Decision] = (),
    standing: Sequence[str] = (),
    facts: bool = False,
) -> Sorted:
    """Group evidence. A lesson is open if it has `least` pieces, and neither a decision nor a
    `standing` text covers it. `facts` asks for the same statement, not only the same lesson."""
    if not evidence:
        return Sorted([], {}, [])
    meaning = meaning.suited_to(item.text for item in evidence)
    pool = _Pool(evidence, decisions, meaning, facts)
    groups = grouping.group(pool.vectors, pool.bar, pool.seeds, pool.are_opposed)
    decided, rest = groups[: len(decisions)], groups[len(decisions) :]
    single = [row for rows in rest if occasions(pool.evidence(rows)) < least for row in rows]
    rest = [rows for rows in rest if occasions(pool.evidence(rows)) >= least]
    texts = [decision.text for decision in decisions] + list(standing)
    text_vectors = meaning.vectors(texts) if texts and rest else pool.vectors[:0]
    means = np.array([pool.mean(rows) for rows in decided]).reshape(-1, pool.vectors.shape[1])
    near = grouping.bar(pool.bar, len(groups)) - _BENEFIT
    covering = meaning.bars.fact if facts else meaning.bars.rule
    lessons, grown = [], [list(rows) for rows in decided]
    for rows in rest:
        mean, scores = pool.mean(rows), text_vectors @ pool.vectors[rows].T
        kin = (at for at in _above(means @ mean, near) if not pool.are_opposed(rows, decided[at]))
        covers = (
            at
            for at in _above((scores.mean(axis=1) + scores.max(axis=1)) / 2, covering)
            if not pool.contradicts(rows, texts[at])
        )
        owner = next(kin, next(covers, None))
        if owner is None:
            lessons.append(pool.lesson(rows))
        elif owner < len(decisions):
            grown[owner] += rows
    said = {wording_key(text) for text in texts}
    return Sorted(
        [lesson for lesson in lessons if wording_key(lesson.text) not in said],
        {decision.id: pool.evidence(rows) for decision, rows in zip(decisions, grown, strict=True)},
        pool.evidence(single),
    )


def occasions(evidence: Sequence[Evidence]) -> int:
    """How often a lesson came up. A conversation counts once, however often it was said there."""
    return len({item.conversation or at for at, item in enumerate(evidence)})


def _above(scores: Vectors, bar: float) -> list[int]:
    return sorted(np.flatnonzero(scores >= bar).tolist(), key=lambda at: -scores[at])


def _are_worded_apart(one: str, other: str) -> bool:
    """Whether two statements in one language share under half their terms. Outside English, a
    model can barely tell one allergy from another."""
    if not cues.ENGLISH != language_of_advice(one) == language_of_advice(other):
        return False
    own, others = set(subject_terms(one)), set(subject_terms(other))
    return 2 * len(own & others) < min(len(own), len(others))


def _reach(item: Evidence) -> float:
    """Scales a vector, and so moves the bar for it. Accounts of one failure differ more than
    advice does, while statements that share only a topic are often alike."""
    if item.category != REFLECTION:
        return 0.9
    return 1.0 if item.advice else 1.06


class _Pool:
    """One row for each wording, oldest first, so that repeats cost nothing and sway nothing."""

    def __init__(
        self,
        evidence: Sequence[Evidence],
        decisions: Sequence[Decision],
        meaning: Meaning,
        facts: bool,
    ) -> None:
        self._evidence = sorted(evidence, key=lambda item: item.time or _LONG_AGO)
        places = defaultdict(list)
        for place, item in enumerate(self._evidence):
            places[item.key].append(place)
        self.places = list(places.values())
        self._items = [self._evidence[some[0]] for some in self.places]
        self.seeds = self._seed(decisions)
        self._facts = facts
        self.bar = meaning.bars.fact if facts else meaning.bars.lesson
        self.vectors = meaning.vectors([item.text for item in self._items])
        if not facts:
            self.vectors *= np.array([[_reach(item)] for item in self._items], np.float32)

    def _seed(self, decisions: Sequence[Decision]) -> list[list[int]]:
        """What the user saw when deciding stays together, whatever has been written since."""
        owners = {key: at for at, decision in enumerate(decisions) for key in decision.evidence}
        seeds: list[list[int]] = [[] for _ in decisions]
        for row, item in enumerate(self._items):
            if item.key in owners:
                seeds[owners[item.key]].append(row)
        for seed, decision in zip(seeds, decisions, strict=True):
            if not seed:  # its evidence is gone, so its text stands in
                seed.append(len(self._items))
                self._items.append(Evidence("", decision.text, "", None, "decision", {}))
                self.places.append([])
        return seeds

    def mean(self, rows: list[int]) -> Vectors:
        return np.asarray(self.vectors[rows].mean(axis=0))

    def evidence(self, rows: list[int]) -> list[Evidence]:
        return [self._evidence[at] for at in sorted(p for row in rows for p in self.places[row])]

    def are_opposed(self, some: list[int], others: list[int]) -> bool:
        return any(
            self._clash(self._items[one], self._items[other].advice)
            for one, other in product(some[:_SAMPLE], others[:_SAMPLE])
        )

    def contradicts(self, rows: list[int], text: str) -> bool:
        return any(self._clash(self._items[row], text) for row in rows[:_SAMPLE])

    def _clash(self, item: Evidence, text: str) -> bool:
        own, other = stance_of(item.advice), stance_of(text)
        # Facts are better kept apart by any noun than joined across two names.
        has_names = self._facts or language_of_advice(text) not in cues.cues(
            "stance.CAPITALISES_NOUNS"
        )
        return (
            opposed(own, other)
            or (item.category != REFLECTION and has_names and names_differ(own, other))
            or (item.category != REFLECTION and targets_differ(own, other))
            or (self._facts and len(own.wanted) <= 2 and is_one_word_off(own, other))
            or (self._facts and _are_worded_apart(item.advice, text))
        )

    def lesson(self, rows: list[int]) -> Lesson:
        evidence = self.evidence(rows)
        return Lesson(self._founder(rows).key, self._text(rows, evidence), evidence)

    def _founder(self, rows: list[int]) -> Evidence:
        """The wording that was the first to recur, which later evidence cannot change."""
        repeats = [(self.places[row][1], row) for row in rows if len(self.places[row]) > 1]
        until, founder = min(repeats, default=(len(self._evidence), rows[0]))
        for count, row in enumerate(rows[1:], 1):
            if self.places[row][0] > until:
                break
            scores = self.vectors[rows[:count]] @ self.vectors[row]
            if scores.max() >= self.bar + grouping.PAIR_MARGIN:
                return self._items[rows[int(scores.argmax())]]
        return self._items[founder]

    def _text(self, rows: list[int], evidence: list[Evidence]) -> str:
        """The advice given most often; among equals, the most typical that stands alone."""
        given = Counter(item.advice for item in evidence if item.advice)
        scores = (self.vectors[rows] @ self.mean(rows)).round(2).tolist()
        items = [self._items[row] for row in rows]
        points = cues.pattern("lessons.POINTING").search
        is_clear = [not (item.conversation and points(item.advice)) for item in items]
        best = max(
            range(len(rows)), key=lambda at: (given[items[at].advice], is_clear[at], scores[at])
        )
        return items[best].advice or f"Avoid this mistake: {items[best].failure}"
