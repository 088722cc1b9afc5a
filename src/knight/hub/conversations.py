"""Recall, capture and import."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from knight.errors import RefusedError
from knight.hub import Operations
from knight.learning import capture
from knight.learning.conversation import Conversation, captures
from knight.learning.pending import Pending
from knight.workspace.conventions import Caller

if TYPE_CHECKING:
    from knight.learning.importing import Report


class Conversations(Operations):
    """What every agent's hooks call. Failures are raised; a hook decides what to do with them."""

    def brief(self, conversation: Conversation) -> str:
        """What to tell an agent at the start and after compaction, or an empty text."""
        record = Pending.of(self.hub.workspace, conversation)
        record.shown = []
        self._save(record)
        return ""

    def recall(self, conversation: Conversation, prompt: str, turn: str | None = None) -> str:
        """The passages that bear on a prompt, or an empty text. Keeps the prompt for `capture`."""
        record = Pending.of(self.hub.workspace, conversation)
        words = capture.clean_prompt(prompt, conversation)
        if self._captures(conversation):
            capture.hear(record, words, self.hub.workspace.now(), turn)
            self._save(record)
        return ""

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
        if not self._captures(conversation):
            return None
        self.hub.workspace.require_folder()
        return capture.capture(self.hub.writer, conversation, (prompt, reply, turn), lambda _: [])

    def import_history(self, sources: Sequence[str] = ()) -> "Report":
        """Import agents' files, by agent name or path; with none, whatever is on the machine."""
        from knight.agents.transcripts.sources import find_sources, read_sources
        from knight.learning.importing import Importer

        if self.hub.caller is not Caller.USER:
            raise RefusedError("Only the user can import.", "Run `knight import`.")
        importer = Importer(self.hub.writer, lambda _: [])
        read_sources(find_sources(self.hub.workspace, sources), importer, self.hub.listener)
        return importer.finish()

    def _captures(self, conversation: Conversation) -> bool:
        shared = self.hub.caller is Caller.SHARED
        return not shared and captures(self.hub.workspace.config, conversation)

    def _save(self, record: Pending) -> None:
        if not self.hub.preview:
            record.save()
