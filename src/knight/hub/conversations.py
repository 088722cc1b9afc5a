"""The brief, recall, and the record of what they handed over."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from knight.conversations.conversation import Conversation, short_digest
from knight.conversations.given import Delivery, Given
from knight.conversations.places import recalls
from knight.hub.capturing import Capturing
from knight.hub.operations import for_anyone, for_user
from knight.workspace.scope import EVERYWHERE, Viewer

if TYPE_CHECKING:
    from knight.conversations.excerpts import Handed
    from knight.conversations.why import DeliveryData


class Conversations(Capturing):
    """What every agent's hooks call. Failures are raised; a hook decides what to do with them."""

    @for_anyone
    def brief(
        self, conversation: Conversation, source: str = "startup", *, again: bool = False
    ) -> str:
        """What to tell an agent whose context starts, or an empty text.

        With the `source` `compact`, it includes the conversation's own work. With `resume`, it is
        only what the agent has not been told. `again` says that the last answer never arrived.
        """
        from knight.conversations import brief
        from knight.conversations.handoff import INDEXING_SECONDS

        hub, viewer = self.hub, self._viewer(conversation)
        record = Given.of(hub.workspace, conversation)
        if again:
            record.take_back(None)
        known = record.known if source == "resume" else []
        with hub.index.still(INDEXING_SECONDS):
            learned = hub.viewing(viewer).learning.briefing()
            if recalls(hub.workspace, conversation):
                lessons = brief.Lessons(learned.rules, learned.pitfalls, learned.waiting)
                handed = hub.index.ask(
                    lambda view: brief.brief(view, conversation, source, lessons, known), viewer
                )
            else:
                handed = brief.rules_block(learned.rules, known)
        keep = record.add if source == "resume" else record.start
        keep(self._delivery(None, handed), handed.digests)
        self._save(record, viewer)
        return handed.text

    @for_anyone
    def recall(
        self,
        conversation: Conversation,
        prompt: str,
        turn: str | None = None,
        *,
        keep: bool = True,
        again: bool = False,
        event: Mapping[str, object] | None = None,
    ) -> str:
        """The passages and exchanges that bear on a prompt, or an empty text.

        With `keep`, the prompt waits for `capture`, which then needs only the reply. Without it,
        the agent is taken to have kept nothing that was recalled before. `again` says that the
        last answer never arrived. `event` is the hook's whole input.
        """
        from knight.language.terms import is_courtesy

        hub = self.hub
        # This comes first, so that a failed search loses no turn.
        words = self._hear(conversation, prompt, turn, keep=keep, event=event)
        if not (words and recalls(hub.workspace, conversation)):
            return ""
        if not is_courtesy(words):
            hub.index.expect(words)  # The model loads while the rest is imported.
        from knight.agents.loaded_context import LoadedContext
        from knight.conversations.recall import recall

        viewer, mark = self._viewer(conversation), short_digest(words, 6)
        record = Given.of(hub.workspace, conversation)
        if again:
            record.take_back(mark)
        if not keep:
            record.recalled = []
        loaded = LoadedContext(viewer, conversation.agent)
        handed = recall(hub.index, viewer, conversation, words, record.known, loaded.has)
        record.add(self._delivery(mark, handed), handed.digests)
        self._save(record, viewer)
        return handed.text

    @for_user("see what agents were given")
    def why(self, limit: int = 5, scope: str | None = None) -> list[DeliveryData]:
        """What the latest prompts and briefs were given and for what reason, newest first.

        `scope` is a repository's id, or an empty text for conversations outside any repository.
        """
        from knight.conversations.why import deliveries

        return self.hub.index.ask(lambda view: deliveries(view, limit, scope))

    def _delivery(self, prompt: str | None, handed: Handed) -> Delivery:
        now = self.hub.workspace.now().isoformat()
        return Delivery(now, prompt, handed.items, len(handed.text), handed.silence)

    def _save(self, record: Given, viewer: Viewer) -> None:
        record.scope = viewer.repository.id if viewer.repository else EVERYWHERE
        if not self.hub.preview:
            record.save()
