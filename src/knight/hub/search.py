"""Index and search."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from knight.errors import BusyError, UsageError
from knight.hub.operations import Operations, for_anyone, for_private
from knight.index.embedding.model import NoModelError
from knight.index.search.filters import Filters, last_valid_day
from knight.index.search.results import (
    MAX_QUERY_CHARS,
    SEARCH_TYPES,
    Request,
    Result,
    Results,
    asked_day,
    looks_back,
    page_of,
    strong_count,
)
from knight.index.store.attachments import count_attachments
from knight.index.store.statistics import Statistics, statistics
from knight.workspace.conventions import Caller
from knight.workspace.notices import Notice
from knight.workspace.text import well_formed

_REFUSED_FROM = 100_000
_FOLLOWED = 10
"""So many of a page's hits are checked for a later word."""


class IndexReport(Statistics):
    """The index after a run, with how many notes it read and how many passages it embedded."""

    updated: int
    newly_embedded: int
    attachments: dict[str, int]
    """How many PDFs, documents, images and recordings it passed over. Only the user is told."""


class Search(Operations):
    """Index and search. Every answer is from the files as they are now."""

    @for_anyone
    def search(
        self,
        query: str = "",
        *,
        page: int = 1,
        page_size: int = 10,
        search_type: str = "hybrid",
        tags: Sequence[str] = (),
        note_types: Sequence[str] = (),
        entity_types: Sequence[str] = (),
        categories: Sequence[str] = (),
        status: str | None = None,
        folder: str | None = None,
        after_date: str | None = None,
        before_date: str | None = None,
        metadata_filters: Mapping[str, object] | None = None,
        min_similarity: float | None = None,
        valid_at: str | None = None,
        valid_overlaps: str | None = None,
        time_kind: str | None = None,
        history: bool = False,
        exclude_paths: Sequence[str] = (),
        syntax: bool = True,
        download: bool = True,
        time_limit: float | None = None,
    ) -> Results:
        """Passages, best first. Filters alone list what passes them, newest first.

        A hit that the user has since said otherwise about has `later`. A question about the past
        also finds what has been superseded.

        Hooks pass `syntax=False` for a prompt, `download=False`, and a `time_limit` in seconds
        for catching up with changed files.
        """
        page_of(page, page_size)
        if search_type not in SEARCH_TYPES:
            raise UsageError(
                f"There is no search type {search_type!r}.", f"Use {', '.join(SEARCH_TYPES)}."
            )
        filters = Filters(
            *(tags, note_types, status, folder, after_date, before_date, metadata_filters),
            *(categories, entity_types, valid_at, valid_overlaps, time_kind, history),
            exclude_paths,
        )
        query = self._readable(query)
        if not query.strip() and not any(filters._replace(history=False, exclude_paths=())):
            raise UsageError("There is nothing to search for.", "Give some words, or a filter.")
        index, viewer = self.hub.index, self.hub.viewer
        now = self.hub.workspace.now()
        if looks_back(query, now):
            filters = filters._replace(history=True)
        request = Request(query, filters, search_type, page, page_size, min_similarity, syntax)
        found = index.search(request, viewer, download=download, time_limit=time_limit)
        from knight.index.time.latest import mark_later

        until = last_valid_day(filters, now) or asked_day(query, now)
        mark_later(index, viewer, query, found["results"][: strong_count(found)][:_FOLLOWED], until)
        return found

    @for_private("review facts")
    def contradicted(self, limit: int = 20) -> list[Result]:
        """The facts in notes that the user has lately said otherwise about, each with `later`."""
        from knight.index.time.lookups import contradicted

        return contradicted(self.hub.index, self.hub.viewer, limit)

    def _readable(self, query: str) -> str:
        """A pasted page is searched by its start; a whole file is a mistake."""
        if len(query) > _REFUSED_FROM:
            raise UsageError(
                f"The query has {len(query):,} characters; the limit is {_REFUSED_FROM:,}.",
                "Ask a shorter question.",
            )
        if len(query) > MAX_QUERY_CHARS:
            self.hub.listener.warn(
                Notice("query", f"Only the first {MAX_QUERY_CHARS:,} characters were searched.")
            )
        return well_formed(query[:MAX_QUERY_CHARS])

    @for_private("maintain the index")
    def index(
        self, *, embed: bool = True, download: bool = True, rebuild: bool = False
    ) -> IndexReport:
        """Bring the index up to date; with `embed`, until every passage has its vector."""
        index, problem = self.hub.index, None
        before = index.freshness.changed, index.encoded
        if rebuild:
            index.discard()
        index.refresh()
        try:
            if embed:
                index.embed_all("now" if download else "never")
        except NoModelError as error:
            problem = Notice.of(error)
        with suppress(BusyError):
            index.tidy()
        counts = index.peek(statistics(index), self.hub.viewer) or self.statistics()
        is_user = self.hub.caller is Caller.USER
        counts["model_problem"] = problem or counts["model_problem"]
        return IndexReport(
            **counts,
            updated=index.freshness.changed - before[0],
            newly_embedded=index.encoded - before[1],
            attachments=count_attachments(self.hub.workspace) if is_user else {},
        )

    @for_anyone
    def statistics(self) -> Statistics:
        """What the index holds, and what is wrong with files or the model."""
        return self.hub.index.ask(statistics(self.hub.index), self.hub.viewer)
