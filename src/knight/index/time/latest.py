"""Search results in the light of what the user said later."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from knight.index.search.pages import results_of
from knight.index.search.ranking import Hit
from knight.index.search.results import Later, Result, looks_back
from knight.index.time.links import Link
from knight.index.time.statements import Statement
from knight.index.time.threads import Step, Threads, reading
from knight.language.claims import asks_about_the_past
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.index import Index


def latest_first(
    index: "Index", viewer: Viewer, question: str, hits: Sequence[Result]
) -> list[Result]:
    """The hits of a search just made, each behind the latest word on its subject.

    The latest words have `latest` set. One that has plainly been replaced is left out, and the
    other earlier ones come last, with `later` set. A question about the past keeps them all, and
    one about a past date keeps their order too.
    """
    whole_story = asks_about_the_past(question)
    if not hits or (not whole_story and looks_back(question, index.workspace.now())):
        return list(hits)

    def arrange(threads: Threads) -> list[Result]:
        heads: dict[str, Result] = {}
        earlier: dict[str, Result] = {}
        given, direct = {hit["id"]: hit for hit in hits}, set[str]()
        for hit in hits:
            origin, steps = _thread_of(threads, hit)
            latest = steps[-1].statement if steps else origin
            head = result_of(threads, latest, hit) if latest and steps else hit
            head = given.get(head["id"], head) | ({"latest": True} if steps else {})
            heads[head["id"]] = heads.get(head["id"], head) | ({"latest": True} if steps else {})
            if latest and latest.own and any(map(threads.judge.answers, latest.claims)):
                direct.add(head["id"])
            statements = [origin, *(step.statement for step in steps)]
            for statement, step in reversed(list(zip(statements, steps, strict=False))):
                if (
                    statement
                    and statement.own
                    and (whole_story or _is_still_needed(threads, step, statement is origin))
                ):
                    result = result_of(threads, statement, hit)
                    earlier.setdefault(result["id"], result | {"later": _later(head)})
        ordered = sorted(heads.values(), key=lambda head: head["id"] not in direct)
        return ordered + [result for name, result in earlier.items() if name not in heads]

    return index.peek(reading(index, arrange, question), viewer) or list(hits)


def _thread_of(threads: Threads, hit: Result) -> tuple[Statement | None, list[Step]]:
    """A hit's statement and what followed it. An aside shares the fate of what it is about."""
    origin = threads.statements.on_line(hit["file_path"], hit["start_line"])
    steps = threads.after(origin) if origin else []
    if origin and not steps and (main := threads.antecedent(origin)):
        found = threads.after(main)
        if found and found[0].link > Link.LIKELY:
            return main, found
    return origin, steps


def _is_still_needed(threads: Threads, step: Step, is_hit: bool) -> bool:
    """Whether the statement before a step may still hold, or says what the step is about."""
    if step.link is Link.REPLACES:
        asked = step.earlier.words & threads.judge.asked.words
        return is_hit and not (step.earlier.liked or asked <= step.claim.words)
    return is_hit or step.link is Link.LIKELY


def mark_later(index: "Index", viewer: Viewer, question: str, hits: Sequence[Result]) -> None:
    """Set `later` on each hit of a search just made that a later statement seems to outdate."""

    def mark(threads: Threads) -> None:
        for hit in hits:
            origin = threads.statements.on_line(hit["file_path"], hit["start_line"])
            if origin and (step := threads.contradiction(origin)):
                hit["later"] = _later(result_of(threads, step.statement))

    if hits:
        index.peek(reading(index, mark, question), viewer)


def result_of(threads: Threads, statement: Statement, like: Result | None = None) -> Result:
    """A statement as a search result, with the scores of the hit that led to it."""
    scores = (like["score"], like["relevance"]) if like else (1, 1)
    result = results_of(threads.corpus, [Hit(statement.row, *scores)])[0]
    result["date"] = statement.day.isoformat() if statement.day else result["date"]
    return result


def _later(result: Result) -> Later:
    return Later(
        id=result["id"],
        file_path=result["file_path"],
        start_line=result["start_line"],
        date=result["date"],
        content=result["content"],
    )
