"""Failures that a user can act on. Front ends show them as they are, with no traceback."""

import os
import re


class KnightError(Exception):
    """What went wrong, naming the file where there is one, and the step that clears it."""

    def __init__(
        self, problem: str, next_step: str = "", *, file: object = "", line: int | None = None
    ) -> None:
        super().__init__(f"{problem} {next_step}".strip())
        self.problem = problem
        self.next_step = next_step
        self.file = str(file)
        self.line = line

    @property
    def code(self) -> str:
        """The kind of failure as programs see it, such as `NOT_FOUND`."""
        kind = type(self).__name__.strip("_").removesuffix("Error").replace("Knight", "Failed")
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind).upper()

    def as_data(self) -> dict[str, object]:
        """The failure for `--json`."""
        return {
            "error": self.code,
            "message": str(self),
            "cause": self.problem,
            "next_step": self.next_step,
            "file": self.file or None,
            "line": self.line,
        }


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


def explain(error: Exception) -> KnightError:
    """Any failure as one to show. This is the one policy for errors that no code expected.

    Whatever catches `Exception` passes it here. With KNIGHT_DEBUG set, a bug is raised again, so
    that it ends in a traceback and no test can mistake it for silence or for a refusal.
    """
    if isinstance(error, KnightError):
        return error
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        cause = f"{where}{error.strerror or error}."
        return KnightError(cause, "Correct that and try again.", file=error.filename or "")
    if os.environ.get("KNIGHT_DEBUG"):
        raise error
    if isinstance(error, MemoryError):
        return KnightError("Knight ran out of memory.", "Free some, and try again.")
    if isinstance(error, RecursionError):
        return KnightError("Something in the input is nested too deeply.", "Flatten it.")
    return KnightError(
        f"Unexpected {type(error).__name__}.",  # Its message is left out: it may quote a note.
        "Run `knight doctor`. For a bug report, repeat this with KNIGHT_DEBUG=1.",
    )
