"""Following a statement to the user's latest word on its subject."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from knight.index.embedding.model import NoModelError
from knight.index.search.candidates import best
from knight.index.search.corpus import Corpus
from knight.index.store.rows import among
from knight.index.store.view import View
from knight.index.time.links import POSSIBLE, SURE, Judge, Link, Setting, agrees
from knight.index.time.neighbours import Neighbour, Neighbours
from knight.index.time.statements import DAY, Statement, Statements
from knight.language.claims import Claim, leans_back, read_claim
from knight.language.terms import terms
from knight.workspace.conventions import is_quoted
from knight.workspace.scope import EVERYWHERE

if TYPE_CHECKING:
    from knight.index import Index
    from knight.index.embedding.embeddings import Embeddings


MAX_STEPS = 8
MOST_ASKED = 6
_MOST_ANSWERS = 32


class Step(NamedTuple):
    """A later statement, its sentence on the subject, and how it is linked to the one before."""

    statement: Statement
    claim: Claim
    link: Link
    chance: float
    """The probability that the link is right."""
    earlier: Claim
    """The sentence that it follows on."""

    @property
    def is_plain(self) -> bool:
        """Whether it is sure, and its words alone show that it is about the same thing."""
        old, new = self.earlier, self.claim
        is_same = old.subjects & new.subjects or (len(old.frame) > 1 and old.frame <= new.words)
        return self.chance >= SURE and (self.link is Link.REPLACES or bool(is_same))


class Threads:
    """The threads of one corpus, as they bear on one question, which may be empty.

    Nothing that was said after the day `until` is part of one.
    """

    def __init__(
        self,
        corpus: Corpus,
        meaning: Embeddings | None,
        question: str = "",
        until: date = date.max,
    ) -> None:
        self.corpus, self._until = corpus, until
        self.statements = Statements(corpus)
        self.neighbours = Neighbours(corpus, self.statements, meaning)
        self.weight = self.neighbours.weight
        self.judge = Judge(read_claim(question[:400]), self.weight, self.neighbours.calibration)
        self._next: dict[tuple[int, Claim], list[Step]] = {}

    def after(self, origin: Statement) -> list[Step]:
        """The later statements on a statement's subject, ending with the latest."""
        return next(iter(self.branches(origin)), [])

    def branches(self, origin: Statement) -> list[list[Step]]:
        """A thread for each thing that a statement is about, the surest first."""
        found: dict[int, list[Step]] = {}
        for claim in self.focus(origin):
            parts = [claim._replace(tastes=(it,)) for it in claim.tastes[:3]] or [claim]
            for part in parts:
                if steps := self._follow(origin, part):
                    found.setdefault(steps[-1].statement.row, steps)
        return sorted(found.values(), key=lambda steps: -steps[0].link)

    def antecedent(self, statement: Statement) -> Statement | None:
        """The user's statement that a line of a conversation only goes on about, if any."""
        note = statement.note
        if not is_quoted(note.path) or (statement.own and not self._may_be_aside(statement)):
            return None
        rows = range(statement.row - 1, max(statement.row - 4, note.first_row - 1), -1)
        before = (row for row in rows if self.corpus.visible[row])
        own = [it for it in self.statements.at(before) if it.own and self.is_telling(it)]
        if not own:
            return None
        main = max(own, key=lambda it: any(claim.tastes for claim in it.claims))
        if statement.own:
            is_taste = any(claim.tastes for claim in statement.claims)
            return main if not is_taste or any(claim.tastes for claim in main.claims) else None
        values = {value for claim in main.claims for value in claim.values}
        return None if values.isdisjoint(terms(statement.text)) else main

    def _may_be_aside(self, statement: Statement) -> bool:
        if any(claim.values or claim.subjects for claim in statement.claims):
            return False
        return any(claim.tastes for claim in statement.claims) or leans_back(statement.text)

    @cached_property
    def answer(self) -> Statement | None:
        """The user's newest rule or change that answers a short question outright."""
        wanted, corpus = self.judge.asked.words, self.corpus
        if not 1 < len(wanted) <= MOST_ASKED:
            return None
        newest: set[int] = set()
        for words in {wanted, self.judge.shortened()}:
            rows, *others = sorted((corpus.postings(term).rows for term in words), key=len)
            for other in others:
                rows = rows[among(rows, other)]
            day = corpus.rows.day[rows]
            rows = rows[(day > 0) & (day <= self._until.toordinal())]
            days = corpus.rows.day[rows].astype(np.float32)
            newest.update(best(rows, days, _MOST_ANSWERS, corpus.rows.key).tolist())
        found = (
            statement
            for statement in sorted(
                self.statements.at(newest), key=lambda it: it.order, reverse=True
            )
            if statement.own
            and any(
                (claim.rule or claim.plainly) and self.judge.answers(claim)
                for claim in statement.claims_about(wanted)
            )
        )
        return next(found, None)

    def successors(self, origin: Statement, floor: float) -> list[Statement]:
        """Every statement that is a later word on this one with some probability, newest first."""
        steps = (step for claim in self.focus(origin) for step in self._steps_from(origin, claim))
        found = [step.statement for step in steps if step.chance >= floor]
        return sorted(found, key=lambda statement: statement.order, reverse=True)

    def is_telling(self, statement: Statement) -> bool:
        """Whether a statement has a value or a subject of its own."""
        return any(claim.values or claim.subjects or claim.tastes for claim in statement.claims)

    def contradiction(self, origin: Statement) -> Step | None:
        """The latest word on a statement's subject, unless there is none or it says the same."""
        steps = self.after(origin)
        if not steps or agrees(steps[0].earlier, steps[-1].claim):
            return None
        weakest = min(steps, key=lambda step: step.chance)
        return Step(
            *steps[-1][:2], min(step.link for step in steps), weakest.chance, steps[0].earlier
        )

    def has_ended(self, origin: Statement) -> bool:
        """Whether a fact that says the same was superseded after it. The corpus needs history."""
        until = self.corpus.rows.until
        ended = (until >= origin.first // DAY) & (until <= self.corpus.view.today)
        if ended[origin.row]:
            return True
        for claim in origin.claims:
            rows = np.flatnonzero(self.corpus.visible & ended & (until > origin.first // DAY))
            rarest = max(claim.words, key=self.weight)
            for statement in self.statements.at(
                np.intersect1d(rows, self.corpus.postings(rarest).rows).tolist()
            ):
                if any(
                    agrees(claim, it) and self.judge.share(it.words, claim.words) >= 0.5
                    for it in statement.claims
                ):
                    return True
        return False

    def focus(self, statement: Statement) -> list[Claim]:
        """The sentences of a passage that bear on the question."""
        asked = self.judge.asked.words
        claims = statement.claims_about(asked) if asked else statement.claims
        claims = tuple(claim for claim in claims if claim.can_change and statement.own)
        scores = [
            (self.judge.answers(it), bool(it.values), sum(map(self.weight, it.words & asked)))
            for it in claims
        ]
        top = max(scores, default=None)
        return [it for it, score in zip(claims, scores, strict=True) if score == top or it.tastes][
            :3
        ]

    def _follow(self, origin: Statement, claim: Claim) -> list[Step]:
        steps: list[Step] = []
        statement, open_steps = origin, list[Step]()
        while len(steps) < MAX_STEPS:
            # A sure link from any statement of the thread counts, and a guess only from its end.
            open_steps = [step for step in open_steps if step.link > Link.LIKELY]
            open_steps += [
                step
                for step in self._steps_from(statement, claim)
                if step.link > Link.LIKELY
                or (step.link and (not steps or self._stays_close(origin, step)))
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
        one, other = map(self.neighbours.vector, (origin, step.statement))
        return one is None or other is None or float(one @ other) >= self.judge.calibration.related

    def rivals(self, old: Statement, claim: Claim) -> Iterator[tuple[Statement, Claim, Setting]]:
        """The user's later sentences that are like a claim at all."""
        days = range(int(old.first // DAY), self._until.toordinal() + 1)
        found, crowd = self.neighbours.of(old, claim, days, self.judge.asked.words)
        if self.judge.answers(claim) and self.answer and claim.rule:
            found.append(Neighbour(self.answer, None))
        for new, cosine in found:
            follows = new.last // DAY <= self._until.toordinal() and _may_follow(old, new)
            for sentence in new.claims_about(claim.words) if follows else ():
                # A passage's cosine says little about a short sentence in it that shares no word.
                is_aside = (
                    2 * len(sentence.text) < len(new.text) and not sentence.words & claim.words
                )
                own = cosine / 2 if cosine and is_aside else cosine
                yield new, sentence, Setting(own, crowd, len(old.text), len(new.text))

    def _steps_from(self, old: Statement, claim: Claim) -> list[Step]:
        if (old.row, claim) not in self._next:
            steps = (
                Step(new, sentence, *self.judge.link(claim, sentence, setting), claim)
                for new, sentence, setting in self.rivals(old, claim)
            )
            self._next[old.row, claim] = [step for step in steps if step.chance >= POSSIBLE]
        return self._next[old.row, claim]


def _may_follow(old: Statement, new: Statement) -> bool:
    """What is said in one repository is no later word on what was said in another."""
    if not new.own or new.row == old.row or (old.note.id == new.note.id and not old.day):
        return False
    if old.note.id == new.note.id and is_quoted(old.note.path) and old.first == new.first:
        return (
            new.passage.start_line > old.passage.end_line + 2
        )  # One turn does not outdate itself.
    if not (new.day or new.announces):
        return False
    scopes = {old.note.scope, new.note.scope} - {EVERYWHERE}
    return len(scopes) < 2 and new.follows(old)


def _preference(step: Step) -> tuple[object, ...]:
    """The newest of the sure links, or else the likeliest guess."""
    is_sure = step.link > Link.LIKELY
    return (
        is_sure,
        bool(step.statement.day),
        0 if is_sure else step.chance,
        step.statement.order,
        step.link,
        step.chance,
    )


def reading[T](
    index: Index,
    work: Callable[[Threads], T],
    question: str = "",
    history: bool = False,
    until: date | None = None,
) -> Callable[[View], T]:
    """A question for the index that does `work` with the stored vectors, and loads no model."""
    try:
        meaning = index.meaning("never")
    except NoModelError:
        meaning = None

    def answer(view: View) -> T:
        if meaning:
            meaning.follow(view.db)
        corpus = index.corpus(view, meaning, history or bool(until))
        return work(Threads(corpus, meaning, question, until or date.max))

    return answer
