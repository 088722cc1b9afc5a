"""What was done in a turn, as it is stored."""

from typing import Literal, NamedTuple

SHELL = ""
"""The tool of a call that is a shell command, whatever the agent calls that tool."""


class Call(NamedTuple):
    """A shell command, or another tool with its main argument, on one line."""

    text: str
    tool: str = SHELL


class Failure(NamedTuple):
    """A call that failed, the line that says why, and the call that then worked in its place.

    `worked` equals `call` where the same call passed later, as a test does once the code is fixed.
    """

    call: Call
    error: str
    worked: Call | None = None


class Interjection(NamedTuple):
    """What the user typed in mid-turn, on refusing a call or in answer to the agent's question."""

    kind: Literal["refused", "asked"]
    call: Call
    """The refused call. For a question, its `text` is the question."""
    words: str


class Work(NamedTuple):
    """A turn's effects. Every part is bounded, and has passed the secret filter."""

    branch: str = ""
    changed: tuple[str, ...] = ()
    """Files, relative to the top of the checkout."""
    failures: tuple[Failure, ...] = ()
    ran: tuple[str, ...] = ()
    """The shell commands that succeeded, in order and with repeats."""
    left: tuple[str, ...] = ()
    """The items of the agent's own to-do list that were still open."""
