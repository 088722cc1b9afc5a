"""Following a statement to the user's latest word on its subject."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from knight.index.embedding.embedder import Floats
from knight.index.embedding.model import NoModelError
from knight.index.search.candidates import best
from knight.index.search.corpus import Corpus
from knight.index.store.rows import Mask
from knight.index.store.view import View
from knight.index.time.links import CLOSE, RELATED, Judge, Link, agrees
from knight.index.time.statements import DAY, Statement, Statements
from knight.language.claims import Claim, leans_back, read_claim, subject_terms
from knight.workspace.conventions import is_quoted
from knight.workspace.scope import EVERYWHERE

if TYPE_CHECKING:
    from knight.index import Index

T = TypeVar("T")

MAX_STEPS = 8
BY_WORDS = 16
BY_MEANING = 12
"""How many passages are read for each statement, of those chosen in each way."""


class Step(NamedTuple):
    """A later statement, its sentence on the subject, and how it is linked to the one before."""

    statement: Statement
    claim: Claim
    link: Link
    cosine: float
    earlier: Claim
    """The sentence that it follows on."""


class Threads:
    """The threads of one corpus, as they bear on one question, which may be empty."""

    def __init__(self, corpus: Corpus, question: str = "") -> None:
        self.corpus = corpus
        self.statements = Statements(corpus)
        self._passages = max(int(np.count_nonzero(corpus.visible)), 2)
        self.weight = cache(self._weight)
        self.judge = Judge(read_claim(question[:400]), self.weight)
        self._next: dict[tuple[int, Claim], list[Step]] = {}

    def after(self, origin: Statement) -> list[Step]:
        """The later statements on a statement's subject, ending with the latest."""
        threads = (self._follow(origin, claim) for claim in self.focus(origin))
        return max(threads, key=lambda steps: steps[0].link if steps else 0, default=[])

    def antecedent(self, statement: Statement) -> Statement | None:
        """The user's statement that a line of a conversation only goes on about, if any."""
        note = statement.note
        rows = range(statement.row - 1, max(statement.row - 4, note.first_row - 1), -1)
        before = (row for row in rows if self.corpus.visible[row] and is_quoted(note.path))
        main = next((s for s in self.statements.at(before) if s.own and self.is_telling(s)), None)
        if main is None:
            return None
        values, known = (
            {value for claim in each.claims for value in claim.values} for each in (statement, main)
        )
        repeats = bool(values & known) and not statement.own
        is_aside = leans_back(statement.text) and not self.is_telling(statement)
        return main if repeats or is_aside else None

    def is_telling(self, statement: Statement) -> bool:
        """Whether a statement has a value or a subject of its own."""
        return any(claim.values or claim.subjects or claim.liked for claim in statement.claims)

    def contradiction(self, origin: Statement) -> Step | None:
        """The latest word on a statement's subject, unless there is none or it says the same."""
        steps = self.after(origin)
        if not steps or agrees(steps[0].earlier, steps[-1].claim):
            return None
        weakest = min(steps, key=lambda step: (step.link, step.cosine))
        return Step(*steps[-1][:2], weakest.link, weakest.cosine, steps[0].earlier)

    def has_ended(self, origin: Statement) -> bool:
        """Whether a fact that says the same was superseded after it. The corpus needs history."""
        until = self.corpus.rows.until
        ended = (until >= origin.first // DAY) & (until <= self.corpus.view.today)
        return bool(ended[origin.row]) or any(
            agrees(claim, other) and self.judge.share(other.words, claim.words) >= 0.5
            for statement, _ in self.similar(origin.claims, None, self.corpus.visible & ended)
            if until[statement.row] > origin.first // DAY
            for claim in origin.claims
            for other in statement.claims
        )

    def focus(self, statement: Statement) -> list[Claim]:
        """The sentences of a passage that bear on the question."""
        asked = self.judge.asked.words
        claims = [c for c in statement.claims if c.values or c.liked] or list(statement.claims)
        scores = [sum(map(self.weight, claim.words & asked)) for claim in claims]
        top = max(scores, default=0)
        return [c for c, score in zip(claims, scores, strict=True) if score == top or c.liked][:3]

    def similar(
        self, claims: Iterable[Claim], vector: Floats | None, allowed: Mask, count: int = 1
    ) -> list[tuple[Statement, float | None]]:
        """The statements that share rare words or meaning, each with its cosine if it has one."""
        corpus = self.corpus
        scores = np.zeros(len(corpus.rows), np.float32)
        for claim in claims:
            for term in claim.words:
                stress = 1 + (term in claim.names | claim.liked) + (term in self.judge.asked.words)
                scores[corpus.postings(term).rows] += stress * self.weight(term)
            for term in set().union(*map(subject_terms, claim.subjects)) - claim.words:
                scores[corpus.postings(term).rows] += self.weight(term)
        rows = np.flatnonzero((scores > 0) & allowed)
        top = best(rows, scores[rows], 4 * BY_WORDS * count, corpus.rows.key)
        good = top[scores[top] >= 0.4 * scores[top[:1]].sum()]
        newest = best(good, corpus.rows.day[good].astype(np.float32), BY_WORDS, corpus.rows.key)
        rows = np.union1d(top[: BY_WORDS * count], newest)
        if vector is None:
            return [(statement, None) for statement in self.statements.at(rows.tolist())]
        rows = np.union1d(rows, corpus.nearest(vector, allowed, BY_MEANING * count))
        vectors = corpus.vectors(rows, len(vector))
        cosines = [
            float(c) if v.any() else None for v, c in zip(vectors, vectors @ vector, strict=True)
        ]
        return list(zip(self.statements.at(rows.tolist()), cosines, strict=True))

    def vector(self, statement: Statement) -> Floats | None:
        """A statement's vector, if it has one."""
        vector = self.corpus.vectors(np.array([statement.row]), 1)[0]
        return vector if vector.any() else None

    def _follow(self, origin: Statement, claim: Claim) -> list[Step]:
        steps: list[Step] = []
        statement, open_steps = origin, list[Step]()
        while len(steps) < MAX_STEPS:
            # A sure link from any statement of the thread counts, and a guess only from its end.
            open_steps = [step for step in open_steps if step.link > Link.LIKELY]
            open_steps += [
                step
                for step in self._steps_from(statement, claim)
                if step.link > Link.LIKELY or not steps or self._stays_close(origin, step)
            ]
            passed = {origin.row, *(step.statement.row for step in steps)}
            open_steps = [
                step
                for step in open_steps
                if step.statement.row not in passed and step.statement.follows(statement)
            ]
            if not open_steps:
                break
            steps.append(max(open_steps, key=_preference))
            statement, claim = steps[-1][:2]
        return steps

    def _stays_close(self, origin: Statement, step: Step) -> bool:
        """Whether a guess made further down a thread is still on the subject that it began with."""
        one, other = self.vector(origin), self.vector(step.statement)
        return one is None or other is None or float(one @ other) >= CLOSE - 0.05

    def _steps_from(self, old: Statement, claim: Claim) -> list[Step]:
        if (old.row, claim) not in self._next:
            days = self.corpus.rows.day
            allowed = self.corpus.visible & ((days >= old.first // DAY) | (days == 0))
            steps = self._next[old.row, claim] = []
            for new, cosine in self.similar([claim], self.vector(old), allowed):
                if _may_follow(old, new):
                    links = [
                        (self.judge.link(claim, c, _cosine_of(c, new, claim, cosine)), c)
                        for c in new.claims
                    ]
                    link, sentence = max(
                        links, key=lambda pair: pair[0], default=(Link.NONE, claim)
                    )
                    if link > (Link.NONE if old.own else Link.LIKELY):
                        steps.append(Step(new, sentence, link, cosine or 0, claim))
        return self._next[old.row, claim]

    def _weight(self, term: str) -> float:
        count = max(len(self.corpus.postings(term).rows), 1)
        size = max(self._passages, 1000)  # Among a few passages, every word is rare.
        return float(np.log(1 + size / count) / np.log(1 + size))


def _may_follow(old: Statement, new: Statement) -> bool:
    """What is said in one repository is no later word on what was said in another."""
    if not new.own or new.row == old.row or (old.note.id == new.note.id and not old.day):
        return False
    if old.changes and not (new.day or new.changes):  # A file is saved long after its lines.
        return False
    scopes = {old.note.scope, new.note.scope} - {EVERYWHERE}
    return len(scopes) < 2 and new.follows(old)


def _cosine_of(claim: Claim, new: Statement, old: Claim, cosine: float | None) -> float | None:
    """A passage's cosine says little about a short sentence in it that shares no word."""
    is_aside = 2 * len(claim.text) < len(new.text) and claim.words.isdisjoint(old.words)
    return min(cosine, RELATED) if cosine and is_aside else cosine


def _preference(step: Step) -> tuple[object, ...]:
    """The newest of the sure links, or else the closest guess."""
    is_sure = step.link > Link.LIKELY
    return (
        is_sure,
        bool(step.statement.day),
        0 if is_sure else step.cosine,
        step.statement.order,
        step.link,
    )


def reading(
    index: "Index", work: Callable[[Threads], T], question: str = "", history: bool = False
) -> Callable[[View], T]:
    """A question for the index that does `work` with the stored vectors, and loads no model."""
    try:
        meaning = index.meaning("never")
    except NoModelError:
        meaning = None

    def answer(view: View) -> T:
        if meaning:
            meaning.follow(view.db)
        return work(Threads(index.corpus(view, meaning, history), question))

    return answer
