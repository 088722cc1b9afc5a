"""The name and time zone that the user gave to setup, where USER.md does not state them.

Setup never edits a USER.md that exists, so its answers would otherwise reach no agent.
"""

import re

from knight.context.sources import Source, given_text
from knight.workspace import conventions, settings
from knight.workspace.location import Workspace

_FIELDS = (
    ("Name", settings.USER_NAME, "name"),
    ("Timezone", settings.TIMEZONE, "time ?zone"),
    ("Language", settings.LANGUAGE, "language"),
)


def from_settings(workspace: Workspace, profile: str) -> list[Source]:
    """The source that holds them, if any is needed. `profile` is USER.md before the filter."""
    lines = [
        f"- {title}: {value}"
        for title, setting, label in _FIELDS
        for value in [" ".join(workspace.config[setting].split())]
        if value and value != setting.default and not _states(profile, label, value)
    ]
    text, held = given_text("\n".join(lines), conventions.CONFIG)
    return [Source("user-settings", "user", conventions.CONFIG, None, text, held)] if lines else []


def _states(profile: str, label: str, value: str) -> bool:
    """Whether the file has this value, or one of its own: the user's own words come first."""
    filled = rf"^[^\w\n]*{label}[*_ ]*[:|][*_ |]*[^\s*_|({{\[]"
    return bool(re.search(rf"(?im){filled}|(?<!\w){re.escape(value)}(?!\w)", profile))
