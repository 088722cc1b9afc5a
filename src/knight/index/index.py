"""The index as the rest of Knight uses it. Every answer first catches up with the files."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from knight.index.embedding.model import Download, NoModelError, find_model
from knight.index.store.connection import Store
from knight.index.store.database import Database
from knight.index.store.freshness import SHARED_SECONDS, Freshness
from knight.index.store.view import View
from knight.workspace.listing import Scanner
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener, Notice
from knight.workspace.scope import Viewer
from knight.workspace.text import plural

if TYPE_CHECKING:
    from knight.index.embedding.embedder import Floats
    from knight.index.embedding.embeddings import Embeddings
    from knight.index.search.corpus import Corpus
    from knight.index.search.results import Request, Results
    from knight.index.store.background import Background
    from knight.index.store.rows import Rows

T = TypeVar("T")

MIN_DEAD_ROWS = 20_000


class Index:
    """One workspace's index, for any number of threads and processes at once.

    `timeout` is the longest wait for another process, in seconds.
    """

    def __init__(self, workspace: Workspace, listener: Listener, timeout: float = 30) -> None:
        # Threads make products this small slower, and take time to start.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        self.workspace, self.listener, self.timeout = workspace, listener, timeout
        self.store = Store(workspace, listener, timeout)
        self.freshness = Freshness(self.store.db, workspace)
        self._meaning: Embeddings | None = None
        self._background: Background | None = None

    def ask(
        self,
        question: Callable[[View], T],
        viewer: Viewer | None = None,
        *,
        time_limit: float | None = None,
        complete: bool = False,
    ) -> T:
        """Answer from the files as they are now. Without a `viewer`, it is the user who asks.

        Past `time_limit`, the answer is from what has been indexed, with a notice on the view.
        With `complete` there is no such answer: it waits, or fails.
        """
        deadline = None if complete else self._deadline(time_limit)

        def fresh(db: Database) -> T:
            self._catch_up(deadline, complete)
            with db.reading():
                return question(self._view(viewer))

        return self.store.use(fresh)

    def peek(self, question: Callable[[View], T], viewer: Viewer) -> T | None:
        """Answer from the index as it stands, which may be behind. None where there is no index."""
        return (
            self.store.read(lambda _: question(self._view(viewer)))
            if self.store.db.path.exists()
            else None
        )

    def search(
        self,
        request: "Request",
        viewer: Viewer | None = None,
        *,
        download: bool = True,
        time_limit: float | None = None,
        fresh: bool = True,
    ) -> "Results":
        """Rank passages. Without a usable model that is by keyword, with a notice.

        A search that follows another at once can skip the check of the files with `fresh=False`.
        """
        from knight.index.search.query import Query, parse_query
        from knight.language.dates import without_dates

        query = parse_query(request.query) if request.syntax else Query(request.query.strip())
        model, problem = None, ""
        if query.text and request.search_type in ("hybrid", "vector", "semantic"):
            model, problem = self._start_loading(download)
        from knight.index.search.pages import search

        def ranked(db: Database, meaning: "Embeddings | None", cause: str) -> "Results":
            sense = None
            if meaning:
                sense = meaning.embedder.query(without_dates(query.text, self.workspace.now()))
            if meaning and fresh:
                # Its own share, since waiting for the model may have used up the rest.
                meaning.top_up(None if time_limit is None else self._deadline(time_limit / 2))
            with db.reading():
                view = self._view(viewer)
                corpus = self.corpus(view, meaning, request.filters.sees_history)
                if cause:
                    view.notices.insert(
                        0, Notice("keyword-only", f"Searched by keyword only. {cause}")
                    )
                if meaning and (waiting := int(corpus.visible[meaning.follow(db)].sum())):
                    step = "" if self._background else "Run `knight index` to finish."
                    view.notices.append(
                        Notice(
                            "embedding",
                            f"{plural(waiting, 'passage')} can be found only by keyword so far.",
                            step,
                        )
                    )
                return search(corpus, request, query, sense)

        def answer(db: Database) -> "Results":
            if fresh:
                self._catch_up(self._deadline(time_limit), complete=False)
            try:
                return ranked(db, model, problem)
            except NoModelError as error:
                return ranked(db, None, str(error))

        return self.store.use(answer)

    def corpus(
        self, view: View, meaning: "Embeddings | None" = None, history: bool = False
    ) -> "Corpus":
        """The passages behind a view, for use inside the question that was given it."""
        from knight.index.search.corpus import Corpus

        self._rows.follow(view.db)
        return Corpus(view, self._rows, meaning.vectors if meaning else None, history)

    def refresh(self) -> None:
        """Make keyword search and the graph current, however long that takes."""
        self.store.use(lambda _: self._catch_up(None, complete=True))

    def changed(self, paths: Iterable[str | Path]) -> None:
        """Index these files now, without looking at the others. It never waits for long."""
        scanner = Scanner(self.workspace)
        names = (Path(path) for path in paths)
        files = (str(n if n.is_absolute() else scanner.file_of(n.as_posix())) for n in names)
        known = [path for file in files if (path := scanner.path_of(file))]

        def update(_: Database) -> None:
            self.freshness.add(filter(scanner.may_belong, known))
            if self.freshness.stale:
                self.freshness.step(0.05)

        self.store.use(update)

    def embed_all(self, download: Download = "now") -> None:
        """Embed every passage, sharing the work with any other process that is doing so."""
        meaning = self.meaning(download)
        while meaning:
            waiting, total = meaning.backlog()
            self.listener.progress("Embedding passages", total - waiting, total)
            if not waiting:
                break
            meaning.work(wait=1)

    def embed(self, texts: Sequence[str], *, download: bool = False) -> "Floats | None":
        """A cached unit vector for each text, as the rows of a matrix; None with no model."""
        try:
            meaning = self.meaning("once" if download else "never")
            return meaning.embed(texts) if meaning else None
        except NoModelError:
            return None

    def meaning(self, download: Download) -> "Embeddings | None":
        """The configured model's part of the index; None if the model is `none`."""
        model = find_model(self.workspace, download, self.listener)
        if not model:
            return None
        from knight.index.embedding.embeddings import Embeddings

        if not self._meaning or self._meaning.model != model:
            self._meaning = Embeddings(self.store, self._rows, model)
        return self._meaning

    def purge(self) -> None:
        """Remove all that remains of text that is no longer in any file."""
        from knight.index.store import compact

        self.refresh()
        self.store.write(compact.compact)
        self.store.use(compact.scrub)
        compact.drop_other_formats(self.store.db)

    def tidy(self) -> None:
        """Take back the room of dead rows, and of models and formats no longer in use."""
        from knight.index.store import compact

        compact.drop_other_formats(self.store.db)
        meaning = self._meaning
        if meaning and (
            old := self.store.read(lambda db: compact.other_models(db, meaning.vectors))
        ):
            self.store.write(lambda db: compact.drop_models(db, old))
        self.compact_if_due()

    def compact_if_due(self) -> None:
        """Drop dead rows, once they outnumber the live ones and are enough to matter."""
        sql = "SELECT next_row, (SELECT total(rows) FROM notes) FROM state"
        used, live = self.store.read(lambda db: db.execute(sql).fetchone())
        if used - live > max(live, MIN_DEAD_ROWS):
            from knight.index.store.compact import compact

            self.store.write(compact)

    @property
    def encoded(self) -> int:
        """How many texts this process has run through the current model."""
        return self._meaning.encoded if self._meaning else 0

    def discard(self) -> None:
        """Delete the index. The next question builds a new one."""
        self.store.use(Database.discard)

    def start(self) -> None:
        """For a long-lived process: watch the files, and index and embed in the background."""
        from knight.index.store.background import Background

        if not self._background:
            self._background = Background(self)

    def close(self) -> None:
        """Stop the background work and let go of the database. It reopens if used again."""
        if self._background:
            self._background.stop()
            self._background = None
        with self.store.lock:
            self.store.db.close()

    @cached_property
    def _rows(self) -> "Rows":
        from knight.index.store.rows import Rows

        return Rows()

    def _deadline(self, time_limit: float | None) -> float | None:
        if time_limit is None and self._background:
            time_limit = SHARED_SECONDS
        return None if time_limit is None else time.monotonic() + time_limit

    def _start_loading(self, download: bool) -> "tuple[Embeddings | None, str]":
        """The model, or why there is none. It loads while the files are checked."""
        try:
            # A server downloads in the background, so that no answer waits for the network.
            meaning = self.meaning("once" if download and not self._background else "never")
        except NoModelError as error:
            return None, str(error)
        if not meaning:
            return None, "No model is configured."
        self.store.load(meaning.model)
        return meaning, ""

    def _catch_up(self, deadline: float | None, complete: bool) -> None:
        self.workspace.require_folder()
        self.freshness.catch_up(deadline, self.listener, complete)

    def _view(self, viewer: Viewer | None) -> View:
        view = View(self.store.db, self.workspace, viewer or Viewer(self.workspace))
        if self.freshness.stale:
            # What was deleted or made private must not be served while it waits its turn.
            view.withhold(self.freshness.stale)
            view.notices.append(
                Notice("indexing", "Indexing has not finished, so some notes are missing.")
            )
        return view
