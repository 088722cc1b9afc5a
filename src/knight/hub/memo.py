"""Slow answers, kept until what they rest on has changed."""

import threading
from collections.abc import Callable


class Memo[T]:
    """One answer. Threads that ask for it at once wait for the same computation."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: tuple[object, T] | None = None

    def get(self, version: object, compute: Callable[[], T]) -> T:
        """The answer for this version of its inputs."""
        with self._lock:
            if self._kept is None or self._kept[0] != version:
                self._kept = version, compute()
            return self._kept[1]
