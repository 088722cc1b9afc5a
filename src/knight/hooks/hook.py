"""What a hook does for each event. Its steps fail separately, and never into the agent."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from knight.agents.dialects import dialect_of, sender_of
from knight.errors import explain
from knight.hooks.events import Call, Event, answer, await_transcript, parse_event
from knight.workspace.notices import Listener, Notice

if TYPE_CHECKING:
    from knight.hub import Hub

_LOCK_SECONDS = {"start": 1.0, "stop": 1.5}
_SHORT_LOCK_SECONDS = 0.2


class Hook(Listener):
    """One run of one agent's hook. Warnings and failures are kept for `doctor`.

    A server that answers for the hook's process passes its own `hub`, whose index is open, and
    that process's `environment`. `again` says that an earlier answer to this event was lost.
    """

    def __init__(
        self,
        agent: str,
        workspace: str | None = None,
        *,
        hub: Hub | None = None,
        environment: Mapping[str, str] = os.environ,
        again: bool = False,
    ) -> None:
        self.agent = agent
        self._workspace = workspace
        self._running = hub
        self._environment = environment
        self._again = again
        self.has_captured = False
        self._event = ""
        self._root: Path | None = None

    def warn(self, notice: Notice) -> None:
        from knight.agents import hook_failures

        hook_failures.record(self.agent, self._event, notice, self._root)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Record whatever goes wrong inside, and carry on."""
        try:
            yield
        except Exception as error:
            self.warn(Notice.of(explain(error)))

    def refresh(self) -> None:
        """Bring the context up to date, for an agent that is about to read it."""
        self._event = "refresh"
        with self.guarded():
            self._open("start").agents.refresh(self.agent)

    def respond(self, raw: bytes) -> str:
        """Act on an event, and return what to print."""
        with self.guarded():
            dialect = dialect_of(self.agent)
            event = parse_event(raw, dialect)
            self._event = event.name
            # An agent that borrows this hook has its own, or was never connected.
            if sender_of(self.agent, event.fields, self._environment) == self.agent:
                await_transcript(event, dialect)
                return answer(event, self._act(event), dialect)
        return ""

    def _open(self, kind: str) -> Hub:
        from knight.hub import Caller, Hub
        from knight.workspace.scope import Viewer

        if self._running:
            self._running.workspace.reload()
            hub = self._running.viewing(Viewer(self._running.workspace, Caller.AGENT))
        else:
            hub = Hub(self._workspace, caller=Caller.AGENT)
        hub.listener, hub.timeout = self, _LOCK_SECONDS.get(kind, _SHORT_LOCK_SECONDS)
        self._root = hub.workspace.root
        hub.workspace.require_folder()
        return hub

    def _act(self, event: Event) -> str:
        match event.kind, event.call:
            case "start" | "prompt" | "stop", _ if event.is_shared:
                return self._open("prompt").context.red_lines() if event.opening else ""
            case "start" | "prompt" | "stop", _:
                return self._converse(
                    self._open("start" if event.opening else str(event.kind)), event
                )
            case "subagent", _:
                agents = self._open("subagent").working_in(event.folder).agents
                return agents.subagent_rules(informed=event.is_informed)
            case "before_tool", Call() as call:
                return self._refusal(call)
            case "failed_tool" | "after_tool", Call(folder, command, _, output) if output:
                return self._open("tool").learning.known_fix(folder, command, output, self.agent)
        return ""

    def _refusal(self, call: Call) -> str:
        from knight.learning import guards

        asked = call.folder, call.command, call.paths
        if self._workspace and not guards.could_stop(self._workspace, *asked):
            return ""
        return self._open("tool").learning.check_call(*asked)

    def _converse(self, hub: Hub, event: Event) -> str:
        from knight.conversations.conversation import Conversation

        conversation = Conversation(self.agent, event.session, event.folder)
        conversations, given = hub.conversations, []
        if event.opening:
            with self.guarded():
                resumed = event.opening == "resume"
                given.append(hub.agents.start(self.agent, event.folder, resumed=resumed))
            with self.guarded():
                given.append(conversations.brief(conversation, event.opening, again=self._again))
        with self.guarded():
            if event.kind == "prompt":
                prompt = event.prompt or ""
                given.append(
                    conversations.recall(
                        conversation, prompt, event.turn, again=self._again, event=event.fields
                    )
                )
            elif event.kind == "stop":
                turn = event.reply, event.prompt, event.turn
                note = conversations.capture(conversation, *turn, event=event.fields)
                self.has_captured = note is not None
        return "\n".join(filter(None, given))
