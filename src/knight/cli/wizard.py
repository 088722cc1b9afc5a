"""The questions of `setup` and `init`. A flag answers its question, and --yes takes the default."""

import sys
from argparse import Namespace
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from knight.cli import terminal
from knight.errors import KnightError, UsageError
from knight.hub import Hub
from knight.workspace import settings
from knight.workspace.location import Workspace
from knight.workspace.paths import expand, shorten
from knight.workspace.translation import _, speaking

if TYPE_CHECKING:
    from knight.upkeep.answers import Answers


def existing_folder(typed: str) -> Path:
    """The folder that the user named. A slip must not pass, or nothing would be protected."""
    folder = expand(typed)
    if not folder.is_dir():
        raise UsageError(
            _("{folder} is not a folder.").format(folder=shorten(folder)), _("Check the path.")
        )
    return folder


class Wizard(ExitStack):
    """Asks again after a bad answer at a terminal. Piped answers would slip, so there it stops."""

    def __init__(self, args: Namespace, hub: Hub) -> None:
        from knight.upkeep.answers import check

        super().__init__()
        self.args = args
        self.live = not args.yes and sys.stdin.isatty()
        self._check = check
        for name, value in vars(args).items():
            if isinstance(value, str):
                check(name, value)
        with suppress(KnightError):  # the workspace that is chosen may be another
            self.speak(hub.workspace.config[settings.LANGUAGE])
        self.speak("")

    def speak(self, language: str) -> None:
        """Go on in a language until the wizard is closed. The flag's wins."""
        from knight.language.identify import code_of

        if language := self.args.language or language:
            self.enter_context(speaking(code_of(language)))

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
                        _("{question} is required.").format(question=question),
                        _("Give it with --{value}.").format(value=name.replace("_", "-"))
                        if not self.live
                        else "",
                    )
                self._check(name, text)
                return text
            except KnightError as error:
                self._object(error)

    def workspace(self, hub: Hub) -> Hub:
        """The hub of the workspace that the user chooses, once its config is known to parse."""
        while True:
            typed = self.answer("workspace", _("Workspace folder"), shorten(hub.workspace.root))
            try:
                place = Workspace(typed)  # as typed, even if a workspace was moved from there
                chosen = Hub(place, listener=hub.listener, preview=hub.preview, confirm=hub.confirm)
                self.speak(chosen.upkeep.answers().language)
                chosen.workspace.require_known_format()
                return chosen
            except UsageError as error:
                if self.args.workspace:
                    raise
                self._object(error)

    def identity(self, earlier: Answers) -> Answers:
        """The assistant's name, the user's and the time zone."""
        known = self.args.yes or earlier.user_name != settings.USER_NAME.default
        user = earlier.user_name if known else ""
        return replace(
            earlier,
            ai_name=self.answer("ai_name", _("The assistant's name"), earlier.ai_name),
            user_name=self.answer("user_name", _("Your name"), user, required=True),
            timezone=self.answer("timezone", _("Time zone"), earlier.timezone),
        )

    def api_key(self) -> str:
        """The key for `knight chat`, or nothing."""
        return self.answer("api_key", _("Anthropic API key, only for `knight chat`"), hidden=True)

    def folders(self, question: str) -> list[Path]:
        """Existing folders, one an answer, until an empty one. Piped answers are not asked."""
        found: list[Path] = []
        while self.live and (typed := terminal.ask(_("Another") if found else question, "")):
            try:
                found.append(existing_folder(typed))
            except KnightError as error:
                self._object(error)
        return found

    def _object(self, error: KnightError) -> None:
        if not self.live:
            raise error
        terminal.say(
            terminal.paint(f"  {error.problem}\n  {error.next_step}".rstrip(), "yellow"),
            stream=sys.stderr,
        )
