"""Everything that the command line prints or asks."""

import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, TextIO

from knight.errors import UsageError

if TYPE_CHECKING:
    from knight.workspace.plan import Plan

Style = Literal["bold", "dim", "red", "green", "yellow"]

# Styles travel as Unicode noncharacters until printing, so that escape sequences in a user's
# text can be disarmed while Knight's own survive.
_RESET = "\ufdd0"
_MARKS = {"bold": "\ufdd1", "dim": "\ufdd2", "red": "\ufdd3", "green": "\ufdd4", "yellow": "\ufdd5"}
_CODES = dict(zip([_RESET, *_MARKS.values()], (0, 1, 2, 31, 32, 33), strict=True))


class Screen:
    """The status line at the bottom of a terminal, which gives way to all other output."""

    def __init__(self) -> None:
        self.printed = 0
        """How many times anything else has been printed."""
        self._lock = threading.RLock()
        self._status = ""

    def draw(self, status: str) -> None:
        """Replace the status line. An empty text removes it."""
        with self._lock:
            if status != self._status:
                # Without wrapping, a line that is too long can still be erased.
                line = f"\x1b[?7l{_disarmed(status).replace('\n', ' ')}\x1b[?7h" if status else ""
                sys.stderr.write(f"\r\x1b[K{line}")
                sys.stderr.flush()
                self._status = status

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Keep the status line away while something is printed or asked."""
        with self._lock:
            self.draw("")
            self.printed += 1
            yield


screen = Screen()


def paint(text: str, style: Style) -> str:
    """Text in a style, which shows only on a terminal and without NO_COLOR."""
    return f"{_MARKS[style]}{text}{_RESET}"


def write_verbatim(text: str) -> None:
    """Print UTF-8 for another program to read, whatever the locale."""
    with screen.taken():
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.flush()


def say(text: str, *, end: str = "\n", stream: TextIO | None = None) -> None:
    """Print for a person to read."""
    stream = stream or sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if stream.isatty():
        text = _disarmed(text)
    text = text.translate({ord(m): f"\x1b[{code}m" if colour else "" for m, code in _CODES.items()})
    if end and not text.endswith(end):
        text += end
    encoding = stream.encoding or "utf-8"
    with screen.taken():
        stream.write(text.encode(encoding, "replace").decode(encoding))
        stream.flush()


def _disarmed(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)", "\ufffd", text)


def complain(problem: str, next_step: str = "") -> None:
    """Print a failure."""
    say(f"{paint('error:', 'red')} {problem}\n{next_step}", stream=sys.stderr)


@screen.taken()
def ask(question: str, default: str = "", *, hidden: bool = False) -> str:
    """One answer, typed or piped. A blank one is the default; running out of input fails."""
    prompt = f"{question} [{default}]: " if default else f"{question}: "
    if hidden and sys.stdin.isatty():
        from getpass import getpass

        return getpass(prompt).strip() or default
    say(prompt, end="", stream=sys.stderr)
    answer = sys.stdin.readline()
    if not (answer and sys.stdin.isatty()):
        say("", stream=sys.stderr)
    if not answer:
        raise UsageError(
            f"No answer was given to: {question}", "Pass --yes, with flags for any answers."
        )
    return answer.strip() or default


def agree(question: str, *, default: bool) -> bool:
    """A yes or a no."""
    while True:
        answer = ask(f"{question} ({'Y/n' if default else 'y/N'})").lower()
        if answer in ("", "y", "yes", "n", "no"):
            return answer.startswith("y") if answer else default


def confirm_plan(plan: Plan) -> bool:
    """Show a plan and ask whether to apply it."""
    from knight.workspace.preview import describe

    say(f"Plan: {plan.title}\n{describe(plan)}", stream=sys.stderr)
    return agree("Apply this?", default=False)
