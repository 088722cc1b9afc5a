"""Everything that the command line prints or asks."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, TextIO

from knight.errors import UsageError
from knight.workspace.notices import Listener, Notice

if TYPE_CHECKING:
    from knight.workspace.plan import Plan

Style = Literal["bold", "dim", "red", "green", "yellow"]

# Styles travel as Unicode noncharacters until printing, so that escape sequences in a user's
# text can be disarmed while Knight's own survive.
_RESET = "\ufdd0"
_MARKS = {"bold": "\ufdd1", "dim": "\ufdd2", "red": "\ufdd3", "green": "\ufdd4", "yellow": "\ufdd5"}
_CODES = dict(zip([_RESET, *_MARKS.values()], (0, 1, 2, 31, 32, 33), strict=True))


def paint(text: str, style: Style) -> str:
    """Text in a style, which shows only on a terminal and without NO_COLOR."""
    return f"{_MARKS[style]}{text}{_RESET}"


def write_verbatim(text: str) -> None:
    """Print UTF-8 for another program to read, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.flush()


def say(text: str, *, end: str = "\n", stream: TextIO | None = None) -> None:
    """Print for a person to read."""
    stream = stream or sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if stream.isatty():
        text = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)", "\ufffd", text)
    text = text.translate({ord(m): f"\x1b[{code}m" if colour else "" for m, code in _CODES.items()})
    if end and not text.endswith(end):
        text += end
    encoding = stream.encoding or "utf-8"
    stream.write(text.encode(encoding, "replace").decode(encoding))
    stream.flush()


def complain(problem: str, next_step: str = "") -> None:
    """Print a failure."""
    say(f"{paint('error:', 'red')} {problem}\n{next_step}", stream=sys.stderr)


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


class TerminalListener(Listener):
    """Warnings and progress on standard error. Work that ends quickly shows no progress."""

    def __init__(self) -> None:
        self._due: dict[str, float] = {}
        self._open_line = False
        self._warned: set[str] = set()

    def warn(self, notice: Notice) -> None:
        if notice not in self._warned:
            self._warned.add(notice)
            self._clear()
            say(f"{paint('warning:', 'yellow')} {notice}", stream=sys.stderr)

    def progress(self, task: str, done: int, total: int) -> None:
        if done >= total:
            self._due.pop(task, None)
            self._clear()
        elif time.monotonic() >= self._due.setdefault(task, time.monotonic() + 0.5):
            self._clear()
            live = self._open_line = sys.stderr.isatty()
            self._due[task] = time.monotonic() + (0.1 if live else 3)
            line = f"{task}: {done:,} of {total:,} ({100 * done // total}%)"
            say(line, end="" if live else "\n", stream=sys.stderr)

    @contextmanager
    def busy(self, step: str) -> Iterator[None]:
        from threading import Timer

        notice = Timer(1, say, [f"Waiting for: {step}"], {"stream": sys.stderr})
        notice.start()
        try:
            yield
        finally:
            notice.cancel()

    def _clear(self) -> None:
        if self._open_line:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self._open_line = False
