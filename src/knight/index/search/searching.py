"""The steps of one search: load a model, catch up with the files, embed what is new, and rank."""

from typing import TYPE_CHECKING, NamedTuple

from knight.index.embedding.model import Download, NoModelError, NoRuntimeError
from knight.index.search.filters import excluded_notes
from knight.index.search.query import Query, parse_query
from knight.index.search.results import Request, Results
from knight.index.store.database import Database
from knight.language.cues import ENGLISH
from knight.language.dates import without_dates
from knight.language.identify import language_of
from knight.workspace.notices import Notice
from knight.workspace.scope import Viewer
from knight.workspace.text import plural

if TYPE_CHECKING:
    from knight.index.embedding.embeddings import Embeddings
    from knight.index.index import Index

_BY_KEYWORD = "Searched by keyword only."


class Readers(NamedTuple):
    """The models that can read a question, each to rank the passages that the next cannot."""

    language: str
    meanings: list[Embeddings]
    notice: Notice | None = None


class Search:
    """Nothing heavy is imported before the model has begun to load."""

    def __init__(self, index: Index, request: Request, viewer: Viewer | None) -> None:
        self._index, self._request, self._viewer = index, request, viewer
        self._query = parse_query(request.query) if request.syntax else Query(request.query.strip())
        is_literal = request.search_type in ("text", "title", "permalink")
        self._is_by_meaning = bool(self._query.text) and not is_literal

    def start_loading(self) -> None:
        """Have the models that it will need load in the background."""
        for meaning in self._readers("never").meanings:
            meaning.load()

    def run(self, download: Download, time_limit: float | None, fresh: bool) -> Results:
        """The page that was asked for."""
        index = self._index
        if fresh:
            self.start_loading()  # In the background, while the files are checked.

        def answer(db: Database) -> Results:
            if fresh:
                index.catch_up(time_limit)
            readers = self._readers(download)
            try:
                return self._ranked(db, readers, time_limit, fresh)
            except NoModelError as error:
                return self._ranked(db, Readers(readers.language, [], _lacking(error)), None, False)

        return index.store.use(answer)

    def _readers(self, download: Download) -> Readers:
        counts = self._index.languages()
        language = language_of(
            self._query.text, max(counts, key=counts.__getitem__, default=ENGLISH)
        )
        if not self._is_by_meaning:
            return Readers(language, [])
        meanings, problem = self._index.meanings(download, loading=True)
        able = [meaning for meaning in meanings if meaning.model.reads(language)]
        if able:
            if all(map(able[-1].model.reads, counts)):
                return Readers(language, able[-1:])
            return Readers(language, able, Notice.of(problem) if problem else None)
        if problem:
            return Readers(language, [], _lacking(problem))
        if meanings:
            cause = f"{_BY_KEYWORD} The model {meanings[0].model.name} cannot read this language."
            return Readers(language, [], Notice("language", cause))
        return Readers(
            language, [], Notice("keyword-only", f"{_BY_KEYWORD} No model is configured.")
        )

    def _must_wait_for(self, meaning: Embeddings) -> bool:
        """A server embeds in the background, so there only passages that can be hits count."""
        index = self._index

        def can_be_hit(db: Database) -> bool:
            if not (waiting := meaning.waiting_notes(db)):
                return False
            filters = self._request.filters
            return not waiting.issubset(excluded_notes(index.view(self._viewer), filters))

        return not index.is_serving or index.store.read(can_be_hit)

    def _ranked(
        self, db: Database, readers: Readers, time_limit: float | None, fresh: bool
    ) -> Results:
        from knight.index.search.pages import Lane, search

        index = self._index
        subject = without_dates(self._query.text, index.workspace.now())
        senses = [meaning.embedder.query(subject) for meaning in readers.meanings]
        for meaning in filter(self._must_wait_for, readers.meanings) if fresh else ():
            # Its own share, since waiting for the model may have used up the rest.
            share = None if time_limit is None else time_limit / 2 / len(senses)
            meaning.top_up(None if share is None else index.deadline(share))
        with db.reading():
            view = index.view(self._viewer)
            corpus = index.corpus(view, history=self._request.filters.sees_history)
            corpus.inflect(self._query.text, readers.language)
            lanes, left, waiting = list[Lane](), corpus.visible, 0
            for meaning, sense in zip(readers.meanings[::-1], senses[::-1], strict=True):
                rows = left if meaning is readers.meanings[0] else left & meaning.readable()
                waiting += int(rows[meaning.follow(db)].sum())
                lanes.append(Lane(corpus.with_vectors(meaning.vectors), sense, rows))
                left = left & ~rows
            if readers.notice:
                view.notices.insert(0, readers.notice)
            if waiting:
                cause = f"{plural(waiting, 'passage')} can be found only by keyword so far."
                step = "" if index.is_serving else "Run `knight index` to finish."
                view.notices.append(Notice("embedding", cause, step))
            lanes = lanes or [Lane(corpus, None, corpus.visible)]
            return search(lanes, self._request, self._query, readers.language)


def _lacking(error: NoModelError) -> Notice:
    code = "no-runtime" if isinstance(error, NoRuntimeError) else "keyword-only"
    return Notice(code, f"{_BY_KEYWORD} {error}")
