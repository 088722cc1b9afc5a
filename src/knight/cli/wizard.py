"""The questions of `setup` and `init`. A flag answers its question, and --yes takes the default."""

import sys
from argparse import Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from knight.cli import terminal
from knight.errors import KnightError, UsageError
from knight.hub import Hub
from knight.workspace import settings
from knight.workspace.paths import shorten

if TYPE_CHECKING:
    from knight.upkeep.answers import Answers


class Wizard:
    """Asks again after a bad answer at a terminal. Piped answers would slip, so there it stops."""

    def __init__(self, args: Namespace) -> None:
        from knight.upkeep.answers import check

        self.args = args
        self.live = not args.yes and sys.stdin.isatty()
        self._check = check
        for name, value in vars(args).items():
            if isinstance(value, str):
                check(name, value)

    def explain(self, text: str) -> None:
        """Introduce the next questions to someone at a terminal."""
        if self.live:
            terminal.say("\n" + (text and terminal.paint(text, "dim")), stream=sys.stderr)

    def agree(self, question: str, *, default: bool) -> bool:
        """A yes or a no."""
        return default if self.args.yes else terminal.agree(question, default=default)

    def answer(
        self,
        name: str,
        question: str,
        default: str = "",
        *,
        required: bool = False,
        hidden: bool = False,
    ) -> str:
        """The checked answer to one question, whose flag is stored under `name`."""
        if given := getattr(self.args, name):
            return str(given).strip()
        while True:
            text = default if self.args.yes else terminal.ask(question, default, hidden=hidden)
            try:
                if required and not text:
                    kind = UsageError if self.args.yes else KnightError
                    raise kind(
                        f"{question} is required.",
                        f"Give it with --{name.replace('_', '-')}." if not self.live else "",
                    )
                self._check(name, text)
                return text
            except KnightError as error:
                self._object(error)

    def workspace(self, hub: Hub) -> Hub:
        """The hub of the workspace that the user chooses, once its config is known to parse."""
        while True:
            typed = self.answer("workspace", "Workspace folder", shorten(hub.workspace.root))
            try:
                chosen = Hub(typed, listener=hub.listener, preview=hub.preview, confirm=hub.confirm)
                chosen.upkeep.answers()
                chosen.workspace.require_known_format()
                return chosen
            except UsageError as error:
                if self.args.workspace:
                    raise
                self._object(error)

    def identity(self, earlier: "Answers") -> "Answers":
        """The assistant's name, the user's and the time zone."""
        known = self.args.yes or earlier.user_name != settings.USER_NAME.default
        user = earlier.user_name if known else ""
        return replace(
            earlier,
            ai_name=self.answer("ai_name", "The assistant's name", earlier.ai_name),
            user_name=self.answer("user_name", "Your name", user, required=True),
            timezone=self.answer("timezone", "Time zone", earlier.timezone),
        )

    def api_key(self) -> str:
        """The key for `knight chat`, or nothing."""
        return self.answer("api_key", "Anthropic API key, only for `knight chat`", hidden=True)

    def _object(self, error: KnightError) -> None:
        if not self.live:
            raise error
        terminal.say(
            terminal.paint(f"  {error.problem}\n  {error.next_step}".rstrip(), "yellow"),
            stream=sys.stderr,
        )
