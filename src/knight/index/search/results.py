"""What a search is asked, and what it answers."""

import json
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple, NotRequired, TypedDict

from knight.errors import UsageError
from knight.index.search.filters import Filters
from knight.language.claims import asks_about_the_past
from knight.language.dates import find_periods
from knight.workspace.notices import Notice
from knight.workspace.secrets import redact

SEARCH_TYPES = ("hybrid", "text", "title", "permalink", "vector", "semantic")
MAX_PAGE_SIZE = 1000
MAX_QUERY_CHARS = 4000
"""Only this much of a query is read."""

RELEVANT = 0.5
"""A hit with less relevance than this probably has nothing to do with the question."""
_FAINT = 0.02


class Request(NamedTuple):
    """One search."""

    query: str
    filters: Filters
    search_type: str = "hybrid"
    page: int = 1
    page_size: int = 10
    min_similarity: float | None = None
    syntax: bool = True
    """False for text that was not written as a query, whose quotes and ANDs mean nothing."""


class Later(TypedDict):
    """The user's latest word on the subject of a passage."""

    id: str
    file_path: str
    start_line: int
    date: str | None
    content: str


class Result(TypedDict):
    """A passage. `content` is its lines as written, less anything that the filter holds back."""

    id: str
    file_path: str
    title: str
    permalink: str
    content: str
    start_line: int
    end_line: int
    date: str | None
    score: float
    relevance: float
    type: str
    heading: str
    updated_at: str
    superseded: bool
    repository: str | None
    """Where it holds; None is everywhere."""
    later: NotRequired[Later]
    latest: NotRequired[bool]
    """Set by `latest_first` on the later word of some hit."""


class Results(TypedDict):
    """A page of passages, best first. `notices` say why it may be incomplete."""

    results: list[Result]
    current_page: int
    page_size: int
    total: int
    has_more: bool
    mode: str
    """`hybrid`, `keyword` or `meaning`: what was in fact used."""
    notices: list[Notice]


def looks_back(question: str, now: datetime) -> bool:
    """Whether a question is about the past, so that what no longer holds can answer it."""
    return asked_day(question, now) is not None or asks_about_the_past(question)


def asked_day(question: str, now: datetime) -> date | None:
    """The last day of the time that a question names, if that time is over."""
    last = max((period.last for period in find_periods(question, now).values()), default=None)
    return last if last and last < now.date() else None


def strong_count(found: Results) -> int:
    """How many results come before a tail that is there only because something is nearest."""
    places = (n for n, result in enumerate(found["results"], 1) if result["relevance"] >= _FAINT)
    return max(places, default=0)


def page_of(page: int, page_size: int) -> slice:
    """The part of a list that a page shows."""
    if not 1 <= page <= 10**6 or not 1 <= page_size <= MAX_PAGE_SIZE:
        raise UsageError(
            f"There is no page {page} of size {page_size}.",
            f"Pages count from 1 and hold 1 to {MAX_PAGE_SIZE} results.",
        )
    return slice((page - 1) * page_size, page * page_size)


def result_text(result: Result) -> str:
    """A passage for reading: a reflection shows its filled fields rather than its JSON."""
    if result["type"] == "reflection" and result["file_path"].endswith(".jsonl"):
        from knight.index.store.documents import REFLECTION_FIELDS

        with suppress(ValueError, AttributeError):
            row = json.loads(result["content"])
            lines = [f"{key}: {row[key]}" for key in REFLECTION_FIELDS if row.get(key)]
            return redact("\n".join(lines)).text or result["content"]
    return result["content"]
