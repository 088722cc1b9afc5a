"""Keeping the watched paths searchable. Those inside the workspace already are."""

import threading
import time
from pathlib import Path

from knight.agents.openclaw.copied_notes import WATCHED, plan_mirror, watched_notes
from knight.errors import KnightError, explain
from knight.hub import Hub
from knight.openclaw.request import Settings
from knight.workspace.notices import Notice

_REST = 20
"""A look is skipped until this many times its own length has passed, so that it stays cheap."""


class Watching:
    """Copies outside notes in before an answer and, in a gateway, every `indexInterval`."""

    def __init__(self, hub: Hub, settings: Settings) -> None:
        self.hub, self.settings = hub, settings
        self._lock = threading.Lock()
        self._seen: dict[str, tuple[Path, int]] | None = None
        self._due = 0.0
        self._timer: threading.Thread | None = None
        self._stopping = threading.Event()

    def start(self) -> None:
        """Watch and index in the background from now on."""
        with self._lock:
            if not self._timer:
                self.hub.index.start()
                self._timer = threading.Thread(target=self._repeat, daemon=True)
                self._timer.start()

    def stop(self) -> None:
        """End the background work."""
        self._stopping.set()
        if self._timer:
            self._timer.join(1)
            self.hub.index.close()

    def catch_up(self) -> None:
        """Bring the copies up to date. A failure is reported, and stops no answer."""
        if time.monotonic() < self._due or not self._lock.acquire(timeout=1):
            return
        try:
            self._copy()
        except (KnightError, OSError) as error:
            self.hub.listener.warn(Notice.of(explain(error), "The watched paths were not copied:"))
        finally:
            self._lock.release()

    def _copy(self) -> None:
        hub, started, typed = self.hub, time.thread_time(), self.settings.watch_paths
        hub.workspace.require_folder()
        found = watched_notes(hub.workspace, WATCHED if typed is None else typed)
        self._due = time.monotonic() + _REST * (time.thread_time() - started)
        if found == self._seen:
            return
        originals = {name: file for name, (file, _) in found.items()}
        outcome = hub.writer.commit(
            "copy OpenClaw's notes",
            lambda plan: plan_mirror(plan, hub.workspace, originals),
            automatic=True,
        )
        self._seen = found
        for name in outcome.value:
            hub.listener.warn(
                Notice(
                    "openclaw",
                    f"{name} was edited, so it no longer follows its original.",
                    file=name,
                )
            )

    def _repeat(self) -> None:
        with self.hub.learning.looking():
            while not self._stopping.is_set():
                self.catch_up()
                try:
                    self.hub.index.ask(lambda _: None)
                except (KnightError, OSError) as error:
                    self.hub.listener.warn(Notice.of(explain(error)))
                self._stopping.wait(self.settings.index_interval)
