"""Analysing the history now and then while a server runs, for users who have no heartbeat.

An analysis takes seconds, so it runs in a process of its own, where it holds up no hook or tool.
"""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from knight.learning import waiting
from knight.workspace.location import Workspace

PAUSE_SECONDS = 30.0
"""Also the wait before the first look, which leaves the agent's start alone."""

_TICK_SECONDS = 0.1


@contextmanager
def looking(workspace: Workspace) -> Iterator[None]:
    """Keep the count of waiting candidates fresh. Nothing of it outlives the block."""
    ending = threading.Event()
    thread = threading.Thread(target=_look, args=(workspace, ending), daemon=True)
    thread.start()
    try:
        yield
    finally:
        ending.set()
        thread.join()


def _look(workspace: Workspace, ending: threading.Event) -> None:
    words = [sys.executable, "-P", "-m", "knight", "rules", "list", f"--workspace={workspace.root}"]
    nothing = subprocess.DEVNULL
    while not ending.wait(PAUSE_SECONDS):
        with suppress(OSError):  # The next turn tries again.
            if workspace.root.is_dir() and waiting.take_turn(workspace):
                with subprocess.Popen(
                    words, stdin=nothing, stdout=nothing, stderr=nothing
                ) as child:
                    while child.poll() is None:
                        if ending.wait(_TICK_SECONDS):
                            child.terminate()
                            break
