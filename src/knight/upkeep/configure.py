"""Storing setup's answers: settings in the config, keys in `.env`, the place in the user config."""

import io
import re
from collections.abc import Mapping
from pathlib import Path

from knight.errors import KnightError
from knight.upkeep.answers import Answers
from knight.workspace import conventions, jsonedit, settings
from knight.workspace.config import Config, user_config_path
from knight.workspace.paths import expand
from knight.workspace.plan import Plan
from knight.workspace.relocation import moved_to
from knight.workspace.text import dig, newline_of, parse_json_object
from knight.workspace.translation import _


def settings_of(answers: Answers) -> dict[str, object]:
    """The config's keys and values for these answers. Secrets are not among them."""
    values: dict[str, object] = {
        settings.AI_NAME.key: answers.ai_name,
        settings.USER_NAME.key: answers.user_name,
        settings.TIMEZONE.key: answers.timezone,
        settings.LANGUAGE.key: answers.language,
    }
    if answers.heartbeat is not None:
        values[settings.HEARTBEAT_ENABLED.key] = answers.heartbeat
        values[settings.HEARTBEAT_HOURS.key] = answers.hours
    if answers.telegram_token:
        values[settings.NOTIFICATION_BACKEND.key] = "telegram"
        values[settings.TELEGRAM_ENABLED.key] = True
    if answers.model:
        values[settings.CHAT_MODEL.key] = answers.model
    return values


def plan_config(plan: Plan, path: Path, values: Mapping[str, object]) -> None:
    """Set keys in a config, leaving its other bytes alone.

    Setup is the user asking for these settings, so a config that is a link is edited where it lies.
    """
    path = path.resolve()
    original = text = plan.read_text(path) or ""
    stored = parse_json_object(text, path)
    for key, value in values.items():
        if dig(stored, *key.split(".")) != value:
            try:
                text = jsonedit.put(text, key.split("."), value)
            except KnightError as error:
                raise KnightError(f"{path}: {error.problem}", error.next_step) from None
    if text != original:
        plan.write_text(path, text)


def plan_remembering(plan: Plan) -> None:
    """Make this the workspace that commands find from any folder."""
    path = user_config_path()
    before = Config(path)[settings.WORKSPACE]
    if before and moved_to(expand(before, path.parent)).resolve() != plan.root:
        plan.remarks.append(
            _("Commands now use this workspace by default, not {before}.").format(before=before)
        )
    plan.mkdir(path.parent, mode=0o700)
    plan_config(plan, path, {settings.WORKSPACE.key: str(plan.root)})


def plan_keys(plan: Plan, answers: Answers) -> None:
    """Put the keys that were given into `.env`, for its owner alone; its other lines stay."""
    from dotenv.parser import parse_stream

    given = {
        "ANTHROPIC_API_KEY": answers.api_key,
        settings.TELEGRAM_TOKEN.variable: answers.telegram_token,
        settings.TELEGRAM_CHAT.variable: answers.telegram_chat,
    }
    keys = {name: value for name, value in given.items() if value}
    if not keys:
        return
    old = plan.read_text(conventions.ENV) or ""
    newline, text, found = newline_of(old), "", set()
    for binding in parse_stream(io.StringIO(old, newline="")):
        entry = binding.original.string
        if binding.key in keys:
            found.add(binding.key)
            lead = re.match(r"\s*(?:export\s+)?", entry)
            entry = f"{lead[0] if lead else ''}{binding.key}={keys[binding.key]}{newline}"
        text += entry
    plan.write_text(conventions.ENV, text, mode=0o600)
    for name, value in keys.items():
        if name not in found:
            plan.append(conventions.ENV, f"{name}={value}\n")
