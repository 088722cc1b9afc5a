"""Reading a config file's keys as their author meant them, and naming those that mean nothing.

Someone who turns capture off believes that it is off. So an opt-out is taken in any spelling that
leaves no doubt, and a key that may have been meant as one stops capture until it is corrected.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from knight.workspace import settings

_RETIRED = (
    *("storage.supabase.url", "storage.supabase.service_key", "reflection.auto_write"),
    *("model.provider", "model.system_prompt_files"),
)
"""Keys that knight-os wrote, and that have no effect now."""
_SWITCHED = ("capture", "recall")
_SKIP = r"(?:skip(?:ped)?|exclude[sd]?|ignored?|deny|block(?:ed)?|disabled?)"
_NEAR = (
    (r"(?:enable|enabled|on|active)", "enabled"),
    (r"(?:disable|disabled|off)", "disabled"),
    (
        rf"{_SKIP}(?:folder|dir|director(?:y|ie)|path|repo|repositor(?:y|ie)|project)s?",
        "skip_folders",
    ),
    (rf"{_SKIP}agents?", "skip_agents"),
)
_ABOUT_CAPTURE = r"capt|record|conversation|skip|exclu|ignor|optout|priva|confiden|seal"
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "enabled": True}
_TRUTH |= dict.fromkeys(("false", "no", "off", "0", "disabled", "none", "never"), False)


class Reading(NamedTuple):
    """What a config file says."""

    values: dict[str, object]
    """By the dotted keys of `settings`."""
    unknown: list[str]
    unclear: list[str]
    """Keys that may have been meant to limit capture, and cannot be understood."""


def read_keys(data: dict[str, object]) -> Reading:
    """The settings in a config's JSON."""
    reading = Reading({}, [], [])
    for typed, value in _leaves(data, ""):
        keys = _keys_meant(typed)
        for key in keys:
            if not _store(reading.values, key, value):
                reading.unclear.append(typed)
        if not keys and typed not in _RETIRED:
            plain = _plain(typed)
            about_capture = re.search(_ABOUT_CAPTURE, plain.partition(".")[0])
            (reading.unclear if about_capture else reading.unknown).append(typed)
    return reading


def nearest_key(typed: str, likeness: float) -> str | None:
    """The setting that a key may be a slip for."""
    from difflib import get_close_matches

    close = get_close_matches(_plain(typed), _known(), 1, likeness)
    return _known()[close[0]] if close else None


def _leaves(data: dict[str, object], above: str) -> Iterator[tuple[str, object]]:
    for name, value in data.items():
        if value is None or name.startswith(("$", "_", "//", "#")):  # a comment, or `$schema`
            continue
        if isinstance(value, dict) and _plain(above + name) not in _known():
            yield from _leaves(value, f"{above}{name}.")
        else:
            yield above + name, value


@cache
def _known() -> dict[str, str]:
    return {_plain(setting.key): setting.key for setting in settings.SETTINGS}


def _plain(key: str) -> str:
    return re.sub(r"[_ -]", "", key.lower())


def _keys_meant(typed: str) -> list[str]:
    plain = _plain(typed)
    if plain in _known():
        return [_known()[plain]]
    if typed in _RETIRED:
        return []
    if re.fullmatch(r"seal(?:s|edfolders|edrepos|edrepositories)?", plain):
        return [settings.SEALED.key]
    for section in _SWITCHED:
        rest = plain.replace(section, "", 1).strip(".")
        if section in plain and rest in ("", "no"):
            return [f"{section}.{'disabled' if rest else 'enabled'}"]
        for pattern, name in _NEAR if section in plain else ():
            if re.fullmatch(pattern, rest):
                return [f"{section}.{name}"]
    for pattern, name in _NEAR[2:]:
        if re.fullmatch(pattern, plain):
            return [f"{section}.{name}" for section in _SWITCHED]
    slip = nearest_key(typed, 0.88) or nearest_key(f"{typed}.enabled", 0.88)
    return [slip] if slip and slip.startswith((*_SWITCHED, settings.SEALED.key)) else []


def _store(values: dict[str, object], key: str, value: object) -> bool:
    """False where the value of an opt-out cannot be understood. Of two, the stricter holds."""
    section, _, name = key.partition(".")
    if section not in (*_SWITCHED, settings.SEALED.key):
        values[key] = value
    elif name in ("enabled", "disabled"):
        if (truth := _TRUTH.get(str(value).strip().lower())) is None:
            values[f"{section}.enabled"] = False
            return False
        on = truth == (name == "enabled")
        values[f"{section}.enabled"] = on and values.get(f"{section}.enabled", True)
    else:
        items, earlier = [value] if isinstance(value, str) else value, values.get(key)
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            values[key] = value  # asking for it fails, with the type that it must have
            return section == "recall"
        items = list(map(_agent_meant if name == "skip_agents" else _folder_meant, items))
        values[key] = [*earlier, *items] if isinstance(earlier, list) else items
    return True


def _agent_meant(typed: str) -> str:
    """`Claude Code` and `gemini-cli` are the agents `claude` and `gemini`."""
    name = re.sub(r"[ _-]+", "-", typed.strip().lower())
    name = re.sub(r"^(?:github|google|openai)-|-(?:cli|agent)$|(?<=claude)-?code$", "", name)
    return re.sub(r"^(open|vs)-", r"\1", name)


def _folder_meant(typed: str) -> str:
    return re.sub(r"^(?:\$HOME|\$\{HOME\}|%USERPROFILE%)(?=/|$)", "~", typed.strip())
