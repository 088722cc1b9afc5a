"""One streamed request to the Anthropic Messages API, and its failures in plain words."""

from collections.abc import Callable

import anthropic
import httpx2
from anthropic.types import Message, MessageParam, ToolParam

from knight.errors import KnightError
from knight.tools import TOOLS
from knight.workspace import conventions, settings
from knight.workspace.location import Workspace
from knight.workspace.text import dig

KEY_VARIABLE = "ANTHROPIC_API_KEY"


class TooLongError(KnightError):
    """The conversation does not fit the model."""


class UnansweredError(KnightError):
    """The request failed for now, and the same one may succeed later."""


class Model:
    """The configured model. The SDK itself retries a rate limit or an outage, twice."""

    def __init__(self, workspace: Workspace) -> None:
        self._key = workspace.secret(KEY_VARIABLE).strip()
        if not (self._key and self._key.isascii() and self._key.isprintable()):
            raise KnightError(
                "Chat needs an Anthropic API key.",
                f"Put {KEY_VARIABLE}=… in {workspace.root / conventions.ENV} or the environment.",
            )
        self.name = workspace.config[settings.CHAT_MODEL]
        self._max_tokens = workspace.config[settings.CHAT_MAX_TOKENS]
        address = workspace.secret("ANTHROPIC_BASE_URL") or None
        self._client = anthropic.Anthropic(api_key=self._key, base_url=address)
        self._tools = [
            ToolParam(name=tool.name, description=tool.description, input_schema=tool.input_schema)
            for tool in TOOLS.values()
        ]

    def answer(
        self, system: str, messages: list[MessageParam], show: Callable[[str], None]
    ) -> Message:
        """The model's next message. `show` gets its text as it arrives."""
        try:
            with self._client.messages.stream(
                model=self.name,
                max_tokens=self._max_tokens,
                system=system,
                messages=messages,
                tools=self._tools,
                cache_control={"type": "ephemeral"},
            ) as stream:
                message = None
                for event in stream:
                    if event.type == "text":
                        show(event.text)
                    elif event.type == "message_stop":
                        message = event.message
        except anthropic.APIStatusError as error:
            raise self._explained(error) from None
        except anthropic.APIError, httpx2.HTTPError:
            raise UnansweredError(f"The connection to {self._client.base_url} failed.") from None
        if message is None:
            raise UnansweredError("The reply broke off.")
        return message

    def _explained(self, error: anthropic.APIStatusError) -> KnightError:
        status = error.status_code
        reason = str(dig(error.body, "error", "message") or f"status {status}")
        reason = reason.replace(self._key, "…")[:300].rstrip(".")
        if status == 413 or (status == 400 and ("too long" in reason or "context" in reason)):
            return TooLongError("That is more than the model can read.", "Send it in parts.")
        if status == 429:
            return UnansweredError(f"The rate limit was reached: {reason}.")
        if status in (200, 408, 409) or status >= 500:  # 200: an error inside the stream
            return UnansweredError(f"The model is unavailable: {reason}.")
        steps = {
            401: f"Check {KEY_VARIABLE}.",
            404: f"Set {settings.CHAT_MODEL.key} in {conventions.CONFIG} to a current model.",
        }
        return KnightError(f"The API refused the request: {reason}.", steps.get(status, ""))
