"""Search results in the light of what the user said later."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING

from knight.index.search.pages import results_of
from knight.index.search.ranking import Hit
from knight.index.search.results import Later, Result, asked_day
from knight.index.time.links import POSSIBLE, SURE, Link
from knight.index.time.statements import Statement, stated_day
from knight.index.time.threads import Step, Threads, reading
from knight.language.claims import asks_about_the_past, is_personal
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.index import Index

_MOST_UNDATED = 3
"""Only so many hits in undated notes below the top folder are followed: most are reference."""
_FACT = 120
"""A longer passage in such a note is prose, unless it is an observation or speaks of the user."""
_COMPARED = 4
"""A hit can pass so many of the leading ones by being later."""


def latest_first(
    index: Index, viewer: Viewer, question: str, hits: Sequence[Result]
) -> list[Result]:
    """The hits of a search just made, each behind the latest word on its subject.

    The latest words have `latest` set. One that has plainly been replaced is left out, and the
    other earlier ones come last, with `later` set. A question about the past keeps them all. For
    one that names a past time, the latest word is the latest until then.
    """
    if not hits:
        return []
    until = asked_day(question, index.workspace.now())
    whole_story = bool(until) or asks_about_the_past(question)

    def arrange(threads: Threads) -> list[Result]:
        arrangement = _Arrangement(threads, hits, whole_story)
        answers = [result_of(threads, threads.answer, hits[0])] if threads.answer else []
        followed = {hit["id"] for hit in _worth_following([*hits, *answers], with_prose=True)}
        for hit in [*hits, *answers]:
            arrangement.add(hit, follow=hit["id"] in followed)
        return arrangement.results()

    return index.peek(reading(index, arrange, question, whole_story, until), viewer) or list(hits)


def _worth_following(hits: Iterable[Result], *, with_prose: bool) -> Iterator[Result]:
    """All hits but most of those that seem to be reference."""
    undated = 0
    for hit in hits:
        text = hit["content"]
        is_dated = hit["date"] or stated_day(text, hit["heading"])
        if is_dated or "/" not in hit["file_path"] or text.startswith("- ["):
            yield hit
            continue
        undated += 1
        if undated <= _MOST_UNDATED and (with_prose or len(text) <= _FACT or is_personal(text)):
            yield hit


class _Arrangement:
    """Hits, sorted into those that stand and those that have a later word."""

    def __init__(self, threads: Threads, hits: Sequence[Result], whole_story: bool) -> None:
        self._threads, self._whole_story = threads, whole_story
        self._given = {hit["id"]: hit for hit in hits}
        self._standing: dict[str, tuple[Result, Statement | None]] = {}
        self._earlier: dict[str, Result] = {}

    def add(self, hit: Result, *, follow: bool) -> None:
        threads = self._threads
        origin = threads.statements.on_line(hit["file_path"], hit["start_line"]) if follow else None
        branches = threads.branches(origin) if origin else []
        if origin and not branches and (main := threads.antecedent(origin)):
            # An aside shares the fate of what it is about.
            branches = [it for it in threads.branches(main) if it[0].link > Link.LIKELY]
            origin = main if branches else origin
        if not (origin and branches):
            self._standing.setdefault(hit["id"], (hit, origin))
            return
        for steps in branches:
            self._add_thread(hit, origin, steps, len(branches) == 1)

    def results(self) -> list[Result]:
        """An outright answer comes first, and so does the later of two that may be rivals."""
        threads, ordered = self._threads, list[tuple[Result, Statement | None]]()
        for result, statement in sorted(self._standing.values(), key=self._is_indirect):
            rivals = (
                at
                for at, (_, other) in enumerate(ordered[:_COMPARED])
                if statement and other and statement in threads.successors(other, POSSIBLE)
            )
            ordered.insert(next(rivals, len(ordered)), (result, statement))
        earlier = [result for name, result in self._earlier.items() if name not in self._standing]
        return [result for result, _ in ordered] + earlier

    def _add_thread(self, hit: Result, origin: Statement, steps: list[Step], is_only: bool) -> None:
        threads, latest = self._threads, steps[-1].statement
        # The latest word on one taste may state another, on which there is a later word still.
        for more in threads.branches(latest) if steps[-1].claim.tastes else ():
            if more[0].link > Link.LIKELY:
                self._add_head(hit, more[-1].statement)
        head = self._add_head(hit, latest)
        statements = [origin, *(step.statement for step in steps)]
        if self._whole_story:
            passed = [*statements[:-1], *threads.successors(origin, SURE)]
            earlier = sorted(passed, key=lambda statement: statement.order)
        else:
            earlier = [
                statement
                for statement, step in zip(statements, steps, strict=False)
                # A thread of tastes wanders, so its end may say nothing of its start.
                if is_only and (step is steps[-1] or not step.claim.tastes)
                if _is_still_needed(threads, step, statement is origin)
            ]
        for statement in reversed(earlier):
            result = result_of(threads, statement, hit)
            self._earlier.setdefault(result["id"], result | {"later": as_later(head)})

    def _add_head(self, hit: Result, latest: Statement) -> Result:
        head = result_of(self._threads, latest, hit)
        head = self._given.get(head["id"], head) | {"latest": True}
        self._standing[head["id"]] = head, latest
        return head

    def _is_indirect(self, standing: tuple[Result, Statement | None]) -> bool:
        _, it = standing
        judge = self._threads.judge
        return not (it and it.own and any(map(judge.answers, it.claims_about(judge.asked.words))))


def _is_still_needed(threads: Threads, step: Step, is_hit: bool) -> bool:
    """Whether the statement before a step may still hold, or says what the step is about."""
    if step.link is Link.REPLACES and (step.statement.day or step.claim.personal):
        asked = step.earlier.words & threads.judge.asked.words
        is_told = step.earlier.tastes or (step.chance >= SURE and asked <= step.claim.words)
        return is_hit and not is_told
    return is_hit or step.link is Link.LIKELY


def mark_later(
    index: Index, viewer: Viewer, question: str, hits: Sequence[Result], until: date | None
) -> None:
    """Set `later` on each hit of a search just made that a word said by `until` outdates."""

    def mark(threads: Threads) -> None:
        for hit in followed:
            origin = threads.statements.on_line(hit["file_path"], hit["start_line"])
            if origin and (step := threads.contradiction(origin)):
                hit["later"] = as_later(result_of(threads, step.statement))

    # To follow prose too would triple the time of a search.
    if followed := list(_worth_following(hits, with_prose=False)):
        index.peek(reading(index, mark, question, until=until), viewer)


def result_of(threads: Threads, statement: Statement, like: Result | None = None) -> Result:
    """A statement as a search result, with the scores of the hit that led to it."""
    scores = (like["score"], like["relevance"]) if like else (1, 1)
    result = results_of(threads.corpus, [Hit(statement.row, *scores)])[0]
    result["date"] = statement.day.isoformat() if statement.day else result["date"]
    return result


def as_later(result: Result) -> Later:
    """A result as the later word of another."""
    return Later(
        id=result["id"],
        file_path=result["file_path"],
        start_line=result["start_line"],
        date=result["date"],
        content=result["content"],
    )
