"""Warnings and progress, on standard error."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from knight.cli.terminal import paint, say, screen
from knight.workspace.notices import Listener, Notice

QUIET_SECONDS = 1.0
"""Work that ends sooner shows no progress."""

_TICK_SECONDS = 0.1
_LOG_SECONDS = 3.0


class TerminalListener(Listener):
    """Prints each warning once. Progress is printed only inside `showing`."""

    def __init__(self) -> None:
        self._steps: dict[str, tuple[float, str]] = {}
        """When each task under way began and what to say of it, the innermost last."""
        self._warned: set[str] = set()

    def warn(self, notice: Notice) -> None:
        if notice not in self._warned:
            self._warned.add(notice)
            say(f"{paint('warning:', 'yellow')} {notice}", stream=sys.stderr)

    def progress(self, task: str, done: int, total: int) -> None:
        if done >= total:
            self._steps.pop(task, None)
        else:
            self._note(task, f"{task}: {done:,} of {total:,} ({100 * done // total}%)")

    @contextmanager
    def busy(self, step: str) -> Iterator[None]:
        self._note(step, f"Waiting for: {step}")
        try:
            yield
        finally:
            self._steps.pop(step, None)

    @contextmanager
    def showing(self) -> Iterator[None]:
        """Show progress until the block ends. A thread does it, so no long step is silent."""
        ended = threading.Event()
        thread = threading.Thread(target=self._show, args=(ended, screen.printed), daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()
            screen.draw("")

    def _note(self, task: str, text: str) -> None:
        began, _ = self._steps.get(task, (time.monotonic(), ""))
        self._steps[task] = began, text

    def _step(self) -> str:
        """The innermost task that is not just passing, as a server's many short ones are."""
        since = time.monotonic() - QUIET_SECONDS / 2
        lasting = [text for began, text in self._steps.copy().values() if began < since]
        return lasting[-1] if lasting else ""

    def _show(self, ended: threading.Event, printed_before: int) -> None:
        """A terminal gets one line that is redrawn, and a log each new state now and then."""
        started, pause, logged = time.monotonic(), QUIET_SECONDS, ""
        with suppress(OSError):  # Standard error may be closed.
            while not ended.wait(pause):
                step = self._step()
                if sys.stderr.isatty():
                    # A command that has spoken may be serving, or waiting for the user.
                    step = step or "Working" * (screen.printed == printed_before)
                    screen.draw(step and f"{step}, {time.monotonic() - started:.0f} s")
                elif step and step != logged:
                    say(logged := step, stream=sys.stderr)
                busy_pause = _TICK_SECONDS if sys.stderr.isatty() else _LOG_SECONDS
                pause = busy_pause if step else QUIET_SECONDS
