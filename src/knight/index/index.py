"""The index as the rest of Knight uses it. Every answer first catches up with the files."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from knight.index.embedding.model import Download, NoModelError, choose_models
from knight.index.embedding.runtime import tokenizer_of
from knight.index.store.connection import Store
from knight.index.store.database import Database, count_languages
from knight.index.store.freshness import SHARED_SECONDS, Freshness
from knight.index.store.view import View
from knight.workspace.listing import Scanner
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener, Notice
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.index.embedding.embedder import Floats
    from knight.index.embedding.embeddings import Embeddings
    from knight.index.search.corpus import Corpus
    from knight.index.search.results import Request, Results
    from knight.index.store.background import Background
    from knight.index.store.rows import Rows


MIN_DEAD_ROWS = 20_000
LENT_SECONDS = 0.5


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
        self._meanings: list[Embeddings] = []
        self._choosing = threading.Lock()
        self._background: Background | None = None
        self._is_still = False

    def ask[T](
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

        def fresh(db: Database) -> T:
            self.catch_up(time_limit, complete)
            with db.reading():
                return question(self.view(viewer))

        return self.store.use(fresh)

    def peek[T](self, question: Callable[[View], T], viewer: Viewer) -> T | None:
        """Answer from the index as it stands, which may be behind. None where there is no index."""
        return (
            self.store.read(lambda _: question(self.view(viewer)))
            if self.store.db.path.exists()
            else None
        )

    def filtered(self, text: str) -> str:
        """A file's text after the secret filter, which is slow and has often seen it already."""
        from knight.index.store.held import filtered
        from knight.workspace.secrets import redact

        if self.store.db.path.exists():
            return self.store.read(lambda db: filtered(db, text))
        return redact(text).text

    def expect(self, question: str) -> None:
        """Start to load the model for a question that is about to be searched."""
        from knight.index.search.filters import Filters
        from knight.index.search.results import Request
        from knight.index.search.searching import Search

        Search(self, Request(question, Filters(), syntax=False), None).start_loading()

    def search(
        self,
        request: Request,
        viewer: Viewer | None = None,
        *,
        download: bool = True,
        time_limit: float | None = None,
        fresh: bool = True,
    ) -> Results:
        """Rank passages. Without a usable model that is by keyword, with a notice.

        A search that follows another at once can skip the check of the files with `fresh=False`.
        """
        from knight.index.search.searching import Search

        # A server downloads in the background, so that no answer waits for the network.
        may_download = download and not self.is_serving
        return Search(self, request, viewer).run(
            "once" if may_download else "never", time_limit, fresh
        )

    def corpus(
        self, view: View, meaning: Embeddings | None = None, history: bool = False
    ) -> Corpus:
        """The passages behind a view, for use inside the question that was given it."""
        from knight.index.search.corpus import Corpus

        self._rows.follow(view.db)
        return Corpus(view, self._rows, meaning.vectors if meaning else None, history)

    def refresh(self) -> None:
        """Make keyword search and the graph current, however long that takes."""
        self.store.use(lambda _: self.catch_up(None, complete=True, alone=True))

    @contextmanager
    def still(self, time_limit: float | None = None) -> Iterator[None]:
        """Catch up with the files once, for many questions in a row. Other threads wait."""
        with self.store.lock:
            self.store.use(lambda _: self.catch_up(time_limit, complete=time_limit is None))
            was_still, self._is_still = self._is_still, True
            try:
                yield
            finally:
                self._is_still = was_still

    def changed(self, paths: Iterable[str | Path]) -> None:
        """Index these files now, without looking at the others. It never waits for long."""
        scanner = Scanner(self.workspace)
        names = (Path(path) for path in paths)
        files = (str(n if n.is_absolute() else scanner.file_of(n.as_posix())) for n in names)
        known = [path for file in files if (path := scanner.path_of(file))]

        def update(_: Database) -> None:
            self.freshness.add(filter(scanner.may_belong, known))
            if self.freshness.stale:
                self.freshness.step(0.05, hurried=True)

        self.store.use(update)

    def embed_all(self, download: Download = "now") -> None:
        """Embed every passage, sharing the work with any other process that is doing so."""
        meanings, problem = self.meanings(download)
        for meaning in meanings:
            while True:
                waiting, total = meaning.backlog()
                self.listener.progress("Embedding passages", total - waiting, total)
                if not waiting:
                    break
                meaning.work(wait=1)
        if problem:
            raise problem

    def embed(self, texts: Sequence[str], *, download: bool = False) -> Floats | None:
        """A cached unit vector for each text, as the rows of a matrix; None with no model."""
        try:
            meaning = self.meaning("once" if download else "never")
            return meaning.embed(texts) if meaning else None
        except NoModelError:
            return None

    def meaning(self, download: Download) -> Embeddings | None:
        """The part of the index of the model that reads most; None if the model is `none`."""
        meanings, problem = self.meanings(download)
        if problem and not meanings:
            raise problem
        return meanings[0] if meanings else None

    def meanings(
        self, download: Download, *, loading: bool = False
    ) -> tuple[list[Embeddings], NoModelError | None]:
        """The part of each model in use, the multilingual one first, and why any is missing.

        `loading` says that a model is about to be run.
        """
        models, problem = choose_models(self.workspace, self.languages, download, self.listener)
        with self._choosing:
            if models != [meaning.model for meaning in self._meanings]:
                for model in models if loading else ():
                    tokenizer_of(model)  # It loads while numpy is imported.
                from knight.index.embedding.embeddings import Embeddings

                kept = {meaning.model: meaning for meaning in self._meanings}
                self._meanings = [
                    kept.get(model) or Embeddings(self.store, self._rows, model) for model in models
                ]
            return self._meanings, problem

    def languages(self) -> dict[str, int]:
        """How many passages each language has, by its code, in the index as it stands."""
        # Not from `Rows`, which needs numpy: a model can load while that is being imported.
        return self.store.read(count_languages) if self.store.db.path.exists() else {}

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
        meanings, problem = self.meanings("never")
        kept = [meaning.vectors for meaning in meanings]
        if (
            kept
            and not problem
            and (old := self.store.read(lambda db: compact.other_models(db, kept)))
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
        """How many texts this process has run through the models in use."""
        return sum(meaning.encoded for meaning in self._meanings)

    def discard(self) -> None:
        """Delete the index. The next question builds a new one."""
        self.store.use(Database.discard)

    def start(self) -> None:
        """For a long-lived process: watch the files, and index and embed in the background."""
        from knight.index.store.background import Background

        if not self._background:
            self._background = Background(self)

    def wake(self) -> None:
        """Have the background work take in what was just written, so that no answer has to."""
        if self._background:
            self._background.wake()

    def close(self) -> None:
        """Stop the background work and let go of the database. It reopens if used again."""
        if self._background:
            self._background.stop()
            self._background = None
        with self.store.lock:
            self.store.db.close()

    @property
    def is_serving(self) -> bool:
        """Whether this process indexes and embeds in the background."""
        return self._background is not None

    def deadline(self, time_limit: float | None) -> float | None:
        """When an answer stops waiting. A server's always does, since the work goes on."""
        if time_limit is None and self.is_serving:
            time_limit = SHARED_SECONDS
        return None if time_limit is None else time.monotonic() + time_limit

    def catch_up(
        self, time_limit: float | None, complete: bool = False, alone: bool = False
    ) -> None:
        """Index the files that changed, inside `store.use`. See `Freshness.notice` for `alone`."""
        if self._is_still:
            return
        self.workspace.require_folder()
        deadline = None if complete else self.deadline(time_limit)
        with self.listener.busy("the check of the files"):
            self.freshness.notice(alone=alone)
        self.freshness.catch_up(deadline, self.listener, complete)

    def catch_up_for(self, setting: str) -> bool:
        """Catch up for another process. False if it must check the files itself."""

        def work(_: Database) -> bool:
            if not self.freshness.is_watching(setting):
                return False
            self.catch_up(LENT_SECONDS)
            return self.freshness.is_watching(setting) and not self.freshness.stale

        return self.store.use(work)

    def view(self, viewer: Viewer | None) -> View:
        """What a viewer may see, inside a read transaction."""
        view = View(self.store.db, self.workspace, viewer or Viewer(self.workspace))
        if self.freshness.stale:
            # What was deleted or made private must not be served while it waits its turn.
            view.withhold(self.freshness.stale)
            cause = "Indexing has not finished, so some notes are missing."
            step = "" if self.is_serving else "Run `knight index` to finish."
            view.notices.append(Notice("indexing", cause, step))
        return view

    @cached_property
    def _rows(self) -> Rows:
        from knight.index.store.rows import Rows

        return Rows()
