"""What a hook does for each event. Its steps fail separately, and never into the agent."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from knight.errors import explain
from knight.hooks.events import Event, answer, parse_event
from knight.hub import Hub, Listener
from knight.workspace.conventions import Caller
from knight.workspace.notices import Notice

_LOCK_SECONDS = {"start": 1.0, "prompt": 0.2, "stop": 1.5, "other": 0.2}


class Hook(Listener):
    """One run of one agent's hook. Warnings and failures are kept for `doctor`."""

    def __init__(self, agent: str, workspace: str | None = None) -> None:
        self.agent = agent
        self._workspace = workspace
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
            self._sync(self._open("start"))

    def respond(self, raw: bytes) -> str:
        """Act on an event, and return what to print."""
        with self.guarded():
            event = parse_event(raw)
            self._event = event.name
            if event.kind != "other":
                return answer(event, self._act(self._open(event.kind), event))
        return ""

    def _open(self, kind: str) -> Hub:
        hub = Hub(self._workspace, caller=Caller.AGENT, listener=self, timeout=_LOCK_SECONDS[kind])
        self._root = hub.workspace.root
        hub.workspace.require_folder()
        return hub

    def _sync(self, hub: Hub) -> None:
        for problem in hub.context.sync(automatic=True).value.problems:
            self.warn(problem)

    def _act(self, hub: Hub, event: Event) -> str:
        from knight.conversations.conversation import Conversation

        conversation = Conversation(self.agent, event.session, event.folder)
        if event.kind == "start":
            with self.guarded():
                self._sync(hub)
            return hub.conversations.brief(conversation)
        if event.kind == "prompt":
            return hub.conversations.recall(conversation, event.prompt or "", event.turn)
        hub.conversations.capture(conversation, event.reply, event.prompt, event.turn)
        return ""
