"""Recall, capture and import."""

from collections.abc import Iterator
from contextlib import contextmanager

from knight.conversations.conversation import Conversation, recalls
from knight.conversations.pending import Pending
from knight.hub.capturing import Capturing
from knight.hub.operations import for_anyone


class Conversations(Capturing):
    """What every agent's hooks call. Failures are raised; a hook decides what to do with them."""

    @for_anyone
    def brief(
        self, conversation: Conversation, source: str = "startup", *, keep: bool = True
    ) -> str:
        """What to tell an agent at the start and after compaction, or an empty text.

        Unless `source` is `resume`, the agent's context is new, so only this counts as shown.
        """
        from knight.conversations.brief import brief

        hub = self.hub
        if not recalls(hub.workspace.config, conversation):
            return ""
        with self._shown(conversation) as shown:
            if source != "resume" or not keep:
                shown.clear()
            return brief(hub.index, self._viewer(conversation), conversation, shown)

    @for_anyone
    def recall(
        self, conversation: Conversation, prompt: str, turn: str | None = None, *, keep: bool = True
    ) -> str:
        """The passages that bear on a prompt, or an empty text.

        With `keep`, the prompt waits for `capture`, which then needs only the reply.
        """
        from knight.agents import loaded_context
        from knight.conversations import recall

        hub = self.hub
        words = self._hear(conversation, prompt, turn, keep=keep)  # A failed search loses no turn.
        if not (recalls(hub.workspace.config, conversation) and recall.is_worth_searching(words)):
            return ""
        viewer = self._viewer(conversation)
        loaded = loaded_context.LoadedContext(viewer, conversation.agent)
        with self._shown(conversation) as shown:
            return recall.recall(hub.index, viewer, conversation, words, shown, loaded.has)

    @contextmanager
    def _shown(self, conversation: Conversation) -> Iterator[list[str]]:
        """What the agent has been given so far. Additions to the list are saved."""
        shown = Pending.of(self.hub.workspace, conversation).shown
        before = list(shown)
        yield shown
        if shown != before and not self.hub.preview:
            record = Pending.of(self.hub.workspace, conversation)
            record.shown = shown
            record.save()
