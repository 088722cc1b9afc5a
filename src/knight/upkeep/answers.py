"""What setup asks, what it assumes, and which answers it refuses."""

import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from knight.errors import KnightError, UsageError
from knight.workspace import settings
from knight.workspace.location import Workspace, parse_zone
from knight.workspace.settings import Setting
from knight.workspace.translation import N_, _

_LONGEST_NAME = 200
_NAMES = {"ai_name": N_("AI name"), "user_name": N_("user name"), "language": N_("language")}
_SHAPES = {
    "api_key": (
        r"sk-ant-[\w-]+",
        N_("An Anthropic API key starts with sk-ant- and has no spaces."),
    ),
    "telegram_token": (
        r"[\w:-]+",
        N_("A Telegram bot token has only letters, digits, :, _ and -."),
    ),
    "telegram_chat": (r"-?\d+|@\w+", N_("A Telegram chat id is a number, or @channel.")),
    "model": (r"\S+", N_("A model's name has no spaces.")),
}
_STORED: dict[str, Setting[Any]] = {
    "ai_name": settings.AI_NAME,
    "user_name": settings.USER_NAME,
    "timezone": settings.TIMEZONE,
    "language": settings.LANGUAGE,
    "hours": settings.HEARTBEAT_HOURS,
}


@dataclass(frozen=True)
class Answers:
    """The choices of one setup. An empty key, token or model leaves the stored one alone."""

    ai_name: str
    user_name: str
    timezone: str
    language: str
    heartbeat: bool | None = None
    """None leaves the schedule as it is."""
    hours: int = settings.HEARTBEAT_HOURS.default
    model: str = ""
    api_key: str = field(default="", repr=False)
    telegram_token: str = field(default="", repr=False)
    telegram_chat: str = ""

    def __post_init__(self) -> None:
        for item in fields(self):
            check(item.name, getattr(self, item.name))

    @property
    def placeholders(self) -> dict[str, str]:
        """The values that templates are filled with."""
        return {
            "AI_NAME": self.ai_name,
            "USER_NAME": self.user_name,
            "TIMEZONE": self.timezone,
            "LANGUAGE": self.language,
        }


def check(name: str, value: object) -> None:
    """Refuse an answer that cannot be right, without repeating one that may be a secret."""
    text = str(value)
    if name == "hours" and not (text.isdecimal() and 1 <= int(text) <= 24):
        raise UsageError(
            _("{text!r} is not a number of hours from 1 to 24.").format(text=text),
            _("Six suits most."),
        )
    if name == "timezone":
        try:
            parse_zone(text, "Timezone")
        except KnightError:
            raise UsageError(
                _("{text!r} is not a time zone.").format(text=text),
                _("Use a name such as Europe/Lisbon or America/New_York."),
            ) from None
    if name in _NAMES and not _is_name(text):
        raise UsageError(
            _("{text!r} cannot be the {what}.").format(text=text[:40], what=_(_NAMES[name])),
            _("Give one line of 1 to {most} characters.").format(most=_LONGEST_NAME),
        )
    if name in _SHAPES and text and not re.fullmatch(_SHAPES[name][0], text, re.ASCII):
        raise UsageError(_(_SHAPES[name][1]), _("Check that it was copied whole, or leave it out."))


def _is_name(text: str) -> bool:
    unusable = re.search("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", text)
    return bool(text.strip()) and len(text) <= _LONGEST_NAME and not unusable


def earlier(workspace: Workspace) -> Answers:
    """The answers that the config holds, and the defaults where it holds no usable one."""
    config, bad = workspace.config, unusable(workspace)
    text = {name: str(s.default if s.key in bad else config[s]) for name, s in _STORED.items()}
    never_asked = config.origin(settings.HEARTBEAT_ENABLED) == "the default"
    return Answers(
        text["ai_name"].strip(),
        text["user_name"].strip(),
        text["timezone"] or _system_zone(),
        text["language"].strip(),
        never_asked or config[settings.HEARTBEAT_ENABLED],
        int(text["hours"]),
    )


def unusable(workspace: Workspace) -> list[str]:
    """The config's keys whose values setup would not accept as answers."""
    values = {name: (s.key, workspace.config[s]) for name, s in _STORED.items()}
    return [
        key
        for name, (key, value) in values.items()
        if not _passes(name, value) and (name, value) != ("timezone", "")
    ]


def check_place(root: Path) -> None:
    """Refuse a folder that cannot be a workspace."""
    if root.exists() and not root.is_dir():
        raise UsageError(
            _("{root} is not a folder.").format(root=root), _("Name a folder, new or existing.")
        )
    if Path.home().resolve().is_relative_to(root):
        raise UsageError(
            _(
                "{root} holds all of your files, and Knight would index and back up every one."
            ).format(root=root),
            _("Name a folder of its own, such as ~/knight."),
        )


def _passes(name: str, value: object) -> bool:
    try:
        check(name, value)
    except UsageError:
        return False
    return True


def _system_zone() -> str:
    from tzlocal import get_localzone_name

    try:
        name = get_localzone_name()
    except LookupError, ValueError, OSError:  # the system's own settings disagree
        return "UTC"
    return name if name and _passes("timezone", name) else "UTC"
