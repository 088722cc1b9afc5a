"""Search results in the light of what the user said later."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from knight.index.search.pages import _results as results_of
from knight.index.search.ranking import Hit
from knight.index.search.results import Later, Result, looks_back
from knight.index.time.links import Link
from knight.index.time.statements import Statement
from knight.index.time.threads import Threads, reading
from knight.language.claims import asks_about_the_past
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.index import Index


def latest_first(
    index: "Index", viewer: Viewer, question: str, hits: Sequence[Result]
) -> list[Result]:
    """The hits of a search just made, each behind the latest word on its subject.

    One that has plainly been replaced is left out, and any other earlier one has `later` set. A
    question about the past keeps them all, and one about a past date keeps their order too.
    """
    whole_story = asks_about_the_past(question)
    if not hits or (not whole_story and looks_back(question, index.workspace.now())):
        return list(hits)

    def arrange(threads: Threads) -> list[Result]:
        shown: dict[str, Result] = {}
        given = {hit["id"]: hit for hit in hits}
        for hit in hits:
            origin = threads.statements.on_line(hit["file_path"], hit["start_line"])
            if not origin or not (steps := threads.after(origin)):
                shown.setdefault(hit["id"], hit)
                continue
            latest = result_of(threads, steps[-1].statement, hit)
            shown.setdefault(latest["id"], given.get(latest["id"], latest))
            earlier = [origin, *(step.statement for step in steps[:-1])]
            for statement, step in reversed(list(zip(earlier, steps, strict=True))):
                most = Link.SAME_SUBJECT if statement is origin else Link.LIKELY
                if statement.own and (whole_story or step.link <= most):
                    result = result_of(threads, statement, hit)
                    shown.setdefault(result["id"], result | {"later": _later(latest)})
        return list(shown.values())

    return index.peek(reading(index, arrange, question), viewer) or list(hits)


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
