"""`chat`."""

import sys
from argparse import Namespace
from contextlib import suppress
from typing import TYPE_CHECKING

from knight.cli import terminal
from knight.cli.command import Reply, command
from knight.cli.progress import TerminalListener
from knight.cli.terminal import paint
from knight.errors import KnightError, UsageError
from knight.hub import Hub
from knight.workspace import settings
from knight.workspace.notices import Notice
from knight.workspace.text import well_formed

if TYPE_CHECKING:
    from knight.chat.session import Chat

_HELP = """\
/remember TEXT  add a fact to today's note
/recall QUERY   search your notes
/memory         show what the model is told about you
/retry          send a message again that got no reply
/clear          start afresh; what was said stays in your notes
/help           show this
/exit           leave, as Ctrl-D does. Ctrl-C stops a reply"""


class _Screen(TerminalListener):
    """Streams a reply, and lets nothing else write over its open line."""

    _is_open = False

    def warn(self, notice: Notice) -> None:
        self.end_line()
        super().warn(notice)

    def show(self, text: str) -> None:
        terminal.say(text, end="")
        self._is_open = not text.endswith("\n")

    def note(self, text: str) -> None:
        self.end_line()
        terminal.say(paint(f"· {text}", "dim"), stream=sys.stderr)

    def end_line(self) -> None:
        if self._is_open:
            self.show("\n")


@command("chat", example="knight chat", reports=False)
def chat(hub: Hub, args: Namespace) -> Reply:
    """Talk to Claude with your context and notes, without another agent.

    Needs ANTHROPIC_API_KEY, in the workspace's .env or the environment. Your context, and the
    passages that bear on each message, are sent to Anthropic.
    """
    from knight.chat.session import Chat

    screen = hub.listener = _Screen()
    session = Chat(hub, screen.show, screen.note)
    name = hub.workspace.config[settings.AI_NAME]
    kept = "Turns are saved to your notes. " if session.is_captured else ""
    screen.note(f"{name}, on {session.model.name}. {kept}/help lists the commands.")
    failed = False
    try:
        while (line := _read()) not in ("/exit", "/quit"):
            if line:
                failed = not _respond(hub, session, screen, line)
    finally:
        session.close()
    return Reply(status=int(failed and not sys.stdin.isatty()))


def _read() -> str:
    try:
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (gives `input` editing and history)
        line = input("\n> " if sys.stdin.isatty() else "")
    except EOFError, KeyboardInterrupt:
        if sys.stdin.isatty():
            terminal.say("")
        return "/exit"
    return well_formed(line).strip()


def _respond(hub: Hub, session: Chat, screen: _Screen, line: str) -> bool:
    """Carry out one line, and say whether that went well."""
    word, _, rest = line.partition(" ")
    try:
        if word.startswith("/") and word[1:].isalpha():
            screen.show(_obey(hub, session, word, rest.strip()) or "\n")
        else:
            session.send(line)
    except KeyboardInterrupt:
        screen.note("Stopped.")
    except KnightError as error:
        screen.end_line()
        kept = "Your message is kept: /retry sends it again." if session.is_waiting else ""
        terminal.complain(error.problem, error.next_step or kept)
        return False
    screen.end_line()
    return True


def _obey(hub: Hub, session: Chat, word: str, rest: str) -> str:
    from knight.tools.notes_text import render_remembered
    from knight.tools.search_text import render_results

    match word:
        case "/remember":
            return render_remembered(hub.facts.remember(rest).value)
        case "/recall":
            return render_results(hub.search.search(rest, page_size=5))
        case "/memory":
            return session.system_prompt()
        case "/retry" if session.is_waiting:
            session.retry()
            return ""
        case "/retry":
            return "Every message has had its reply."
        case "/clear":
            session.clear()
            return "Starting afresh."
        case "/help":
            return _HELP
    raise UsageError(f"{word} is not a command.", "/help lists them.")
