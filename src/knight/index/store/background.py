"""A long-lived process's thread: it watches, sweeps now and then, indexes and embeds."""

import atexit
import threading
import time
from typing import TYPE_CHECKING

from knight.errors import KnightError, explain
from knight.index.store.database import TURN_SECONDS, Database
from knight.index.store.watcher import start_watcher
from knight.workspace.listing import TICK_SECONDS, Scanner
from knight.workspace.notices import Notice

if TYPE_CHECKING:
    from knight.index.index import Index

IDLE_SECONDS = 1.0
SWEEP_SECONDS = 30.0
"""Some changes send no event. A slow sweep is made less often than this."""


class Background:
    """Works in short steps, so that a question never waits long for the index's lock."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._is_stopping, self._woken = False, threading.Event()
        self._next_sweep = 0.0
        self._failure = ""
        self._thread = threading.Thread(target=self._run, name="knight-index", daemon=True)
        self._thread.start()
        atexit.register(self.stop)  # The model's runtime aborts if it is torn down while running.

    def stop(self) -> None:
        """Finish the current step and end."""
        atexit.unregister(self.stop)
        self._is_stopping = True
        self._woken.set()
        self._thread.join(5)
        with self._index.store.lock:
            self._index.freshness.watch(None, {})

    def wake(self) -> None:
        """Look for work now, rather than within a second."""
        self._woken.set()

    def _run(self) -> None:
        pause = 0.0
        while True:
            if self._woken.wait(pause):
                self._woken.clear()
                time.sleep(TICK_SECONDS)  # A file that was just written gets its signature.
            if self._is_stopping:
                return
            try:
                pause = TURN_SECONDS if self._step() else IDLE_SECONDS
            except Exception as failure:
                # A step that runs into the interpreter's shutdown fails for no fault of its own.
                error = explain(failure) if threading.main_thread().is_alive() else None
                pause = 5 * IDLE_SECONDS
                if error:
                    self._report(error)

    def _step(self) -> bool:
        """Whether there is more to do at once."""
        index = self._index
        if time.monotonic() >= self._next_sweep:
            self._sweep()
            index.compact_if_due()
        if index.store.use(self._index_some):
            return True
        # What can be embedded comes before any download, so that search works meanwhile.
        for meaning in index.meanings("never")[0]:
            meaning.warm()
            if meaning.work():
                return True
        if problem := index.meanings("once")[1]:
            self._report(problem)
        return bool(index.freshness.stale)

    def _report(self, error: KnightError) -> None:
        if str(error) != self._failure:
            self._failure = str(error)
            self._index.listener.warn(Notice.of(error))

    def _index_some(self, _: Database) -> bool:
        freshness = self._index.freshness
        if not freshness.stale and freshness.watcher and freshness.watcher.working:
            freshness.notice(for_answer=False)
        return bool(freshness.stale) and freshness.step(0.2)

    def _sweep(self) -> None:
        index, freshness = self._index, self._index.freshness
        index.workspace.require_folder()
        scanner = Scanner(index.workspace)
        if (folders := scanner.identities()) != freshness.watched:
            watcher = start_watcher(list(folders))
            with index.store.lock:
                freshness.watch(watcher, folders)
        started = time.thread_time()
        found = freshness.sweep(scanner, index.store.read(lambda _: freshness.totals()))
        index.store.use(lambda _: freshness.compare(scanner, found))
        took = time.thread_time() - started
        self._next_sweep = time.monotonic() + max(SWEEP_SECONDS, 100 * took)
