"""Failures that a user can act on. Front ends show them as they are, with no traceback."""


class KnightError(Exception):
    """What went wrong, naming the file where there is one, and the step that clears it."""

    def __init__(self, problem: str, next_step: str = "") -> None:
        super().__init__(f"{problem} {next_step}".strip())
        self.problem = problem
        self.next_step = next_step


class UsageError(KnightError):
    """The arguments make no sense, whatever the state of the files."""


class NotFoundError(KnightError):
    """The workspace, note or record that was named does not exist."""


class RefusedError(KnightError):
    """The operation is understood but would be unsafe, or is not the caller's to do."""


class ChangedSinceReadError(KnightError):
    """Another program changed a file between planning and writing."""


class BusyError(KnightError):
    """Another process held a lock for longer than the caller would wait."""
