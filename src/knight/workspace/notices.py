"""Notices, and the listener that hears them and an operation's progress."""

from contextlib import AbstractContextManager, nullcontext
from typing import Self

from knight.errors import KnightError


class Notice(str):
    """Something that the user should know, which did not stop the work.

    Code tells notices apart by their fields, never by their words. The value itself is the
    sentence to show, so a notice prints and goes into JSON as text.
    """

    code: str
    cause: str
    next_step: str
    file: str
    line: int | None

    def __new__(
        cls, code: str, cause: str, next_step: str = "", file: str = "", line: int | None = None
    ) -> Self:
        place = "" if file in cause and not line else f"{file}:{line}: " if line else f"{file}: "
        notice = super().__new__(cls, f"{place}{cause} {next_step}".rstrip())
        notice.code, notice.cause, notice.next_step = code, cause, next_step
        notice.file, notice.line = file, line
        return notice

    def __getnewargs__(self) -> tuple[str, str, str, str, int | None]:  # type: ignore[override]
        return self.fields

    @property
    def fields(self) -> tuple[str, str, str, str, int | None]:
        """The arguments that make this notice again."""
        return self.code, self.cause, self.next_step, self.file, self.line

    @classmethod
    def of(cls, error: KnightError, consequence: str = "") -> Self:
        """A failure that the work survived, after a sentence on what it cost."""
        cause = f"{consequence} {error.problem}".lstrip()
        return cls(error.code.lower(), cause, error.next_step, error.file, error.line)


class Listener:
    """Hears warnings and progress. This one ignores them; front ends subclass it."""

    def warn(self, notice: Notice) -> None:
        """Hear one notice."""

    def progress(self, task: str, done: int, total: int) -> None:
        """`done` of `total` steps of a long task are finished."""

    def busy(self, step: str) -> AbstractContextManager[object]:
        """Surrounds a step that may take long and cannot be counted, such as another program."""
        return nullcontext()


class Collector(Listener):
    """Keeps each distinct warning in `heard`, and passes progress on."""

    def __init__(self, onward: Listener | None = None) -> None:
        self.heard: list[Notice] = []
        self._onward = onward or Listener()

    def warn(self, notice: Notice) -> None:
        if notice not in self.heard:
            self.heard.append(notice)

    def progress(self, task: str, done: int, total: int) -> None:
        self._onward.progress(task, done, total)

    def busy(self, step: str) -> AbstractContextManager[object]:
        return self._onward.busy(step)


def has_code(line: str, code: str) -> bool:
    """Whether one of a plan's remarks is a notice of this kind."""
    return isinstance(line, Notice) and line.code == code
