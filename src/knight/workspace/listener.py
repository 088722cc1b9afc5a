"""How an operation speaks while it runs."""

from contextlib import AbstractContextManager, nullcontext


class Listener:
    """Hears warnings and progress. This one ignores them; front ends subclass it."""

    def warn(self, message: str) -> None:
        """Something that the user should know, which did not stop the work."""

    def progress(self, task: str, done: int, total: int) -> None:
        """`done` of `total` steps of a long task are finished."""

    def busy(self, step: str) -> AbstractContextManager[object]:
        """Surrounds a step that may take long and cannot be counted, such as another program."""
        return nullcontext()


class Collector(Listener):
    """Keeps each distinct warning in `heard`, and passes progress on."""

    def __init__(self, onward: Listener | None = None) -> None:
        self.heard: list[str] = []
        self._onward = onward or Listener()

    def warn(self, message: str) -> None:
        if message not in self.heard:
            self.heard.append(message)

    def progress(self, task: str, done: int, total: int) -> None:
        self._onward.progress(task, done, total)
