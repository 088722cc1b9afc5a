"""Sending news to a Telegram chat through the Bot API, each piece once."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from knight.errors import KnightError
from knight.workspace import settings
from knight.workspace.location import Workspace
from knight.workspace.lock import locked
from knight.workspace.paths import private_folder
from knight.workspace.secrets import redact
from knight.workspace.text import dig, digest, json_or_none

URL_VARIABLE = "KNIGHT_TELEGRAM_URL"

_LONGEST = 4096
_LONGEST_WAIT = 60
_ATTEMPTS = 3
_PASSING = "passing-"

_NEXT_STEPS = {
    400: "Check TELEGRAM_CHAT_ID in .env.",
    401: "Check TELEGRAM_BOT_TOKEN in .env.",
    403: "Start or unblock the bot in that chat.",
    404: "Check TELEGRAM_BOT_TOKEN in .env.",
}
_RETRY = "The next heartbeat tries again."


def is_enabled(workspace: Workspace) -> bool:
    """Whether the user asked for news by Telegram."""
    config = workspace.config
    return config[settings.TELEGRAM_ENABLED] or config[settings.NOTIFICATION_BACKEND] == "telegram"


def announce(
    workspace: Workspace, news: Mapping[str, str], problems: list[str] | None = None
) -> None:
    """Send what this machine has not yet sent. What fails to go out is tried the next time.

    `news` maps a lasting name to its text. `problems`, if given, is all that is wrong now: one
    that was cleared and comes back is news again.
    """
    folder = private_folder(workspace.state.announced)
    pieces = {_file_name(name): text for name, text in news.items()}
    pieces |= {_PASSING + _file_name(text): text for text in problems or ()}
    with locked(workspace.state.lock("telegram"), _LONGEST_WAIT):
        sent = set(os.listdir(folder))
        for name in sent - pieces.keys() if problems is not None else ():
            if name.startswith(_PASSING):
                (folder / name).unlink()
        unsent = {name: redact(text).text for name, text in pieces.items() if name not in sent}
        for message, finished in _messages(unsent):
            _send(workspace, message)
            for name in finished:
                (folder / name).touch()


def _file_name(text: str) -> str:
    return digest(text.encode(errors="replace"))[:24]


def _length(text: str) -> int:
    """In UTF-16 units, the stricter of the two ways to count Telegram's characters."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _messages(pieces: Mapping[str, str]) -> Iterator[tuple[str, list[str]]]:
    """Messages within the limit, each with the names of the pieces that it completes."""
    message, finished = "", list[str]()
    for name, text in pieces.items():
        if message and _length(f"{message}\n\n{text}") > _LONGEST:
            yield message, finished
            message, finished = "", []
        while _length(text) > _LONGEST:
            yield text[: _LONGEST // 2], []
            text = text[_LONGEST // 2 :]
        message = f"{message}\n\n{text}" if message else text
        finished.append(name)
    if message:
        yield message, finished


def _send(workspace: Workspace, text: str) -> None:
    token, chat = (
        (workspace.secret(setting.variable) or workspace.config[setting]).strip()
        for setting in (settings.TELEGRAM_TOKEN, settings.TELEGRAM_CHAT)
    )
    if not (token and chat):
        raise KnightError(
            "Telegram is switched on, but its bot token or chat is missing.",
            "Put TELEGRAM_BOT_TOKEN and TELEGRAM_CHAT_ID in .env.",
        )
    for attempt in range(1, _ATTEMPTS + 1):
        # No parse mode, so the user's words stay text; no preview, so Telegram opens no link.
        fields = {"chat_id": chat, "text": text, "link_preview_options": {"is_disabled": True}}
        status, answer = _post(token, fields)
        if dig(answer, "ok") is True:
            return
        wait = dig(answer, "parameters", "retry_after")
        if moved := dig(answer, "parameters", "migrate_to_chat_id"):
            chat = str(moved)
        elif isinstance(wait, int) and 0 <= wait <= _LONGEST_WAIT and attempt < _ATTEMPTS:
            time.sleep(wait)
        else:
            break
    reason = _without(token, str(dig(answer, "description") or "no reason given"))
    raise KnightError(
        f"Telegram refused a message ({status}: {reason}).", _NEXT_STEPS.get(status, _RETRY)
    )


def _post(token: str, fields: Mapping[str, object]) -> tuple[int, object]:
    base = (os.environ.get(URL_VARIABLE) or "https://api.telegram.org").rstrip("/")
    try:
        url = f"{base}/bot{quote(token, safe=':')}/sendMessage"
        request = Request(url, json.dumps(fields).encode(), {"Content-Type": "application/json"})
        try:
            response = urlopen(request, timeout=20)
        except HTTPError as refusal:
            response = refusal
        with response:
            status, body = response.status, response.read()
    except (OSError, HTTPException, ValueError) as error:
        # `from None`: the address holds the token, and a traceback would show it.
        reason = _without(token, str(getattr(error, "reason", error)))
        raise KnightError(f"Telegram could not be reached ({reason}).", _RETRY) from None
    return status, json_or_none(body)


def _without(token: str, text: str) -> str:
    for form in (token, quote(token, safe=":"), quote(token)):
        text = text.replace(form, "…")
    return text[:200]
