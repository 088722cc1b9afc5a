"""Recall, capture and import."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from knight.hub import Operations
from knight.learning.conversations import capture
from knight.learning.conversations.conversation import Conversation, captures, recalls
from knight.learning.conversations.pending import Pending
from knight.workspace import settings
from knight.workspace.conventions import Caller

if TYPE_CHECKING:
    from knight.index.results import Result
    from knight.learning.conversations.importing import Report

# How long a hook spends indexing files that changed, before it answers from the rest.
_BRIEF_SECONDS = 1.0
_RECALL_SECONDS = 0.15


class Conversations(Operations):
    """What every agent's hooks call. Failures are raised; a hook decides what to do with them."""

    def brief(self, conversation: Conversation) -> str:
        """What to tell an agent at the start and after compaction, or an empty text.

        The agent's context is new, so nothing counts as shown but this.
        """
        from knight.learning.conversations.briefing import brief

        hub = self.hub
        if not recalls(hub.workspace.config, conversation):
            return ""
        record = Pending.of(hub.workspace, conversation)
        record.shown = []
        try:
            return hub.index.ask(
                lambda view: brief(view, conversation, record.shown),
                hub.caller,
                time_limit=_BRIEF_SECONDS,
            )
        finally:
            self._save(record)

    def recall(
        self, conversation: Conversation, prompt: str, turn: str | None = None, *, keep: bool = True
    ) -> str:
        """The passages that bear on a prompt, or an empty text.

        With `keep`, the prompt waits for `capture`, which then needs only the reply.
        """
        from knight.learning.conversations import recall

        workspace = self.hub.workspace
        record = Pending.of(workspace, conversation)
        words = capture.clean_prompt(prompt, conversation)
        if keep and self.hub.caller is not Caller.SHARED:
            # A turn that began in a skipped folder stays out, wherever it ends.
            kept = words if self._captures(conversation) else ""
            capture.hear(record, kept, workspace.now(), turn)
            self._save(record)  # before the search, whose failure must not lose the turn
        if not (recalls(workspace.config, conversation) and recall.is_worth_searching(words)):
            return ""
        shown = list(record.shown)
        text = recall.recall(
            self._search, conversation, words, shown, self._projected(conversation)
        )
        if text:
            record = Pending.of(workspace, conversation)
            record.shown = shown
            self._save(record)
        return text

    def capture(
        self,
        conversation: Conversation,
        reply: str,
        prompt: str | None = None,
        turn: str | None = None,
    ) -> str | None:
        """Store a finished turn once. Returns its note's path, or None if nothing was stored.

        Without `prompt`, it is the one last given to `recall`. `turn` is the agent's id for it.
        """
        from knight.learning.conversations.mentions import Mentions

        if not self._captures(conversation):
            return None
        self.hub.workspace.require_folder()
        links = Mentions(self.hub.workspace)
        return capture.capture(self.hub.writer, conversation, (prompt, reply, turn), links)

    def import_history(self, sources: Sequence[str] = ()) -> "Report":
        """Import agents' files, by agent name or path; with none, whatever is on the machine."""
        from knight.agents.transcripts.sources import find_sources, read_sources
        from knight.learning.conversations.importing import Importer
        from knight.learning.conversations.mentions import Mentions

        hub = self.hub
        self._require_user("import")
        found = find_sources(hub.workspace, sources)
        if found and not hub.preview:
            hub.index.ask(lambda _: None, time_limit=2)  # so that mentions can become links
        importer = Importer(hub.writer, Mentions(hub.workspace))
        read_sources(found, importer, hub.listener)
        return importer.finish()

    def _search(self, query: str, without: Sequence[str]) -> "list[Result]":
        from knight.hub.search import result_text
        from knight.learning.conversations.recall import PAGE

        found = self.hub.search.search(
            query,
            page_size=PAGE,
            exclude_paths=without,
            syntax=False,
            download=False,
            time_limit=0 if without else _RECALL_SECONDS,
        )
        wants_model = self.hub.workspace.config[settings.MODEL].lower() != "none"
        if (wants_model and found["mode"] == "keyword") or self.hub.index.freshness.stale:
            self.hub.listener.warn(" ".join(found["notices"]))
        return [hit | {"content": result_text(hit)} for hit in found["results"]]

    def _projected(self, conversation: Conversation) -> "Callable[[Result], bool]":
        """Whether the agent has a passage from its context. What did not fit there, it has not."""
        memory_file = self.hub.workspace.config[settings.MEMORY_FILE]

        @cache
        def cut_sources() -> tuple[set[str], set[str], str]:
            from knight.agents import NAMES, agent_named

            agent = conversation.agent if conversation.agent in NAMES else None
            given = self.hub.context.text_for(agent)
            whole = {a.path for a in given.accounts if not a.left_out}
            whole.update(agent_named(agent).loads if agent else ())
            return whole, {a.path for a in given.accounts}, given.text

        def is_projected(hit: "Result") -> bool:
            path = hit["file_path"]
            may_be_source = "/" not in path or "pattern" in path.lower() or path == memory_file
            if not may_be_source or self.hub.caller is Caller.SHARED:
                return False
            whole, sources, text = cut_sources()
            return path in whole or (path in sources and hit["content"].strip() in text)

        return is_projected

    def _captures(self, conversation: Conversation) -> bool:
        shared = self.hub.caller is Caller.SHARED
        return not shared and captures(self.hub.workspace.config, conversation)

    def _save(self, record: Pending) -> None:
        if not self.hub.preview:
            record.save()
