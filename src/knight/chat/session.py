"""The turns of a chat. Whatever ends a turn, what was said is captured."""

import os
from collections.abc import Callable
from pathlib import Path

from anthropic.types import MessageParam, TextBlockParam, ToolResultBlockParam, ToolUseBlock

from knight.chat.model import Model, TooLongError, UnansweredError
from knight.conversations.conversation import Conversation
from knight.conversations.places import captures
from knight.errors import KnightError, explain
from knight.hub import Caller, Hub
from knight.tools import INSTRUCTIONS, call_tool
from knight.workspace.notices import Notice

_MOST_ROUNDS = 25
_THINKING = ("thinking", "redacted_thinking")
_NO_REPLY = "(no reply)"
_UNFINISHED = {
    "max_tokens": "The reply stopped at model.max_tokens.",
    "model_context_window_exceeded": "The reply stopped because the conversation is full.",
    "refusal": "The model declined to go on.",
}


class Chat:
    """A conversation. `show` gets the reply as it streams, and `note` the name of each tool."""

    def __init__(self, hub: Hub, show: Callable[[str], None], note: Callable[[str], None]) -> None:
        self.model = Model(hub.workspace)
        self.is_waiting = False
        """Whether the last message failed in a way that `retry` may get past."""
        self._hub = hub.acting_as(Caller.AGENT).working_in(Path.cwd())
        self._show, self._note = show, note
        self._turns: list[list[MessageParam]] = []
        self._said: list[str] = []
        self._system = ""
        """The system prompt of the open turn. It changes only between turns."""
        self._begin()

    @property
    def is_captured(self) -> bool:
        """Whether the turns are stored."""
        return captures(self._hub.workspace, self._conversation)

    def system_prompt(self) -> str:
        """What the model is told first. It is read afresh, so an edit counts in the next turn."""
        parts = (self._hub.context.text_for().text, INSTRUCTIONS, self._brief)
        return "\n\n".join(filter(None, parts))

    def send(self, prompt: str) -> None:
        """Say something, and stream the reply."""
        self.close()
        if (system := self.system_prompt()) != self._system:
            self._system = system
            self._drop_thinking()
        content: list[TextBlockParam] = [{"type": "text", "text": prompt}]
        self._turns.append([{"role": "user", "content": content}])
        self._prompt, self._said, self.is_waiting = prompt, [], True
        conversations = self._hub.conversations
        if recalled := self._optional(lambda: conversations.recall(self._conversation, prompt)):
            content.insert(0, {"type": "text", "text": recalled})
        self.retry()

    def retry(self) -> None:
        """Go on with the last message from where it failed. Tools that ran do not run again."""
        try:
            self._answer()
        except UnansweredError:
            raise
        except KnightError:
            self.close()
            self._turns.pop()  # or every later request would be refused for the same reason
            raise
        except KeyboardInterrupt:
            self.close()
            raise
        self.close()

    def close(self) -> None:
        """Capture the open turn, with as much of a reply as it got."""
        if self.is_waiting:
            reply = "".join(self._said).strip() or _NO_REPLY
            self._optional(
                lambda: self._hub.conversations.capture(self._conversation, reply, self._prompt)
            )
            self.is_waiting = False
            if self._is_shortened:
                self._begin()

    def clear(self) -> None:
        """Start afresh. What was said stays in the notes."""
        self.close()
        self._turns = []
        self._begin()

    def _begin(self) -> None:
        # Recall leaves out a conversation's own notes, so turns that the model no longer has
        # must belong to an earlier one.
        self._conversation = Conversation("chat", os.urandom(8).hex(), Path.cwd())
        self._is_shortened = False
        self._brief = self._optional(lambda: self._hub.conversations.brief(self._conversation))

    def _drop_thinking(self) -> None:
        """The API refuses a thinking block once anything that came before it has changed."""
        for message in (message for turn in self._turns for message in turn):
            if isinstance(blocks := message["content"], list):
                blocks[:] = [b for b in blocks if getattr(b, "type", "") not in _THINKING]

    def _optional[T](self, step: Callable[[], T]) -> T | None:
        try:
            return step()
        except (KnightError, OSError) as error:
            self._hub.listener.warn(Notice.of(explain(error)))
            return None

    def _answer(self) -> None:
        for _ in range(_MOST_ROUNDS):
            try:
                calls = self._request()
            except TooLongError:
                if len(self._turns) == 1:
                    raise
                del self._turns[: len(self._turns) // 2]
                self._drop_thinking()
                self._is_shortened = True
                self._hub.listener.warn(
                    Notice("chat", "The oldest turns no longer fit, and are left to recall.")
                )
                continue
            if not calls:
                return
            self._run(calls)
        self._hub.listener.warn(
            Notice("chat", f"The model was stopped after {_MOST_ROUNDS} rounds of tools.")
        )

    def _request(self) -> list[ToolUseBlock]:
        """Add the model's next message to the turn, and return the tools that it asks for."""
        turn, start = self._turns[-1], len(self._said)
        messages = [message for earlier in self._turns for message in earlier]

        def show(text: str) -> None:
            self._said.append(text)
            self._show(text)

        def keep_text() -> None:
            if text := "".join(self._said[start:]).strip():
                turn.append({"role": "assistant", "content": text})

        try:
            message = self.model.answer(self._system, messages, show)
        except KeyboardInterrupt:
            keep_text()
            raise
        if message.stop_reason != "tool_use":
            keep_text()  # a call that was cut short has no result, and must not be sent back
            if notice := _UNFINISHED.get(message.stop_reason or ""):
                self._hub.listener.warn(Notice("chat", notice))
            return []
        self._said.append("\n\n")
        blocks = [b for b in message.content if b.type != "text" or b.text.strip()]
        turn.append({"role": "assistant", "content": blocks})
        return [block for block in message.content if block.type == "tool_use"]

    def _run(self, calls: list[ToolUseBlock]) -> None:
        # The API wants a result for every call, so each has one before any of them runs.
        results: list[ToolResultBlockParam] = [
            {"type": "tool_result", "tool_use_id": c.id, "content": "Stopped.", "is_error": True}
            for c in calls
        ]
        self._turns[-1].append({"role": "user", "content": results})
        for call, result in zip(calls, results, strict=True):
            self._note(call.name)
            answer = call_tool(self._hub, call.name, call.input)
            result.update({"content": answer.text, "is_error": answer.is_error})
