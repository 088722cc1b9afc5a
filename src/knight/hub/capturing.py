"""Capture and import: the half of `hub.conversations` that stores turns."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from knight.conversations import injected, pending, speakers
from knight.conversations.conversation import Author, Conversation
from knight.conversations.pending import Pending
from knight.conversations.places import captures
from knight.errors import BusyError, KnightError
from knight.hub.operations import Operations, for_anyone, for_user
from knight.workspace.conventions import Caller
from knight.workspace.repositories import register
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.conversations.importing import Report


class Capturing(Operations):
    """Storing conversations."""

    @for_anyone
    def capture(
        self,
        conversation: Conversation,
        reply: str,
        prompt: str | None = None,
        turn: str | None = None,
        *,
        event: Mapping[str, object] | None = None,
    ) -> str | None:
        """Store a finished turn once. Returns its note's path, or None if nothing was stored.

        Without `prompt`, it is the one last given to `recall`. `turn` is the agent's id for it.
        `event` is the hook's whole input, which names the transcript and tells who is speaking.
        """
        from knight.conversations.capture import Stop, capture
        from knight.conversations.mentions import Mentions

        if speakers.is_subagent(event or {}) or not self._captures(conversation):
            return None
        self.hub.workspace.require_folder()
        self._viewer(conversation)
        stop = Stop(prompt, reply, turn, event or {})
        return capture(self.hub.writer, conversation, stop, Mentions(self.hub.index))

    @for_user("import")
    def import_history(self, sources: Sequence[str] = (), *, embed: bool = True) -> Report:
        """Import agents' files, by agent name or path; with none, whatever is on the machine.

        With `embed`, what was imported is also made ready for recall by meaning.
        """
        from knight.agents import home_of
        from knight.conversations.importing import Importer
        from knight.conversations.mentions import Mentions
        from knight.conversations.older_notes import place_older_notes
        from knight.conversations.transcripts.sources import find_sources, read_sources

        hub = self.hub
        if unclear := hub.workspace.config.capture_stopped():
            raise KnightError(unclear.cause, unclear.next_step)
        found = find_sources(hub.workspace, sources, home_of)
        if not hub.preview:
            place_older_notes(hub.writer, home_of, every=True)
        if found and not hub.preview:
            hub.index.ask(lambda _: None, time_limit=2)  # so that mentions can become links
        importer = Importer(hub.writer, Mentions(hub.index))
        read_sources(found, importer, hub.listener)
        report = importer.finish()
        if embed and report.agents and not hub.preview:
            hub.search.index()
        if report.notes and not hub.preview:
            hub.learning.look_again()
        return report

    def _hear(
        self,
        conversation: Conversation,
        prompt: str,
        turn: str | None,
        *,
        keep: bool,
        event: Mapping[str, object] | None = None,
    ) -> str:
        """The text of a prompt to search with. With `keep`, it waits for its turn to end."""
        workspace, event = self.hub.workspace, event or {}
        if speakers.is_subagent(event):
            return ""
        heard = speakers.heard(conversation, prompt, workspace.now(), turn, event)
        if keep and self.hub.caller is not Caller.SHARED and not self.hub.preview:
            record = Pending.of(workspace, conversation)
            if record.last_prompt is None:
                pending.tidy(workspace)
            # A turn that began in a skipped folder stays out, wherever it ends.
            skipped = heard._replace(prompt="", author=Author.USER)
            record.hear(heard if self._captures(conversation) else skipped)
            record.transcript = str(event.get("transcript_path") or "") if event else None
            record.save()
        unasked = heard.author is Author.UNATTENDED or injected.is_bare_command(heard.prompt)
        return "" if unasked else heard.prompt

    def _viewer(self, conversation: Conversation) -> Viewer:
        """What is handed to a conversation is read by an agent, whoever asked for it."""
        hub, repository = self.hub, conversation.repository(self.hub.workspace)
        if repository and not hub.preview:
            register(hub.workspace, conversation.folder)
            if not hub.workspace.state.older_notes_placed.exists():
                self._place_older_notes()
        caller = Caller.SHARED if hub.caller is Caller.SHARED else Caller.AGENT
        return Viewer(hub.workspace, caller, repository)

    def _place_older_notes(self) -> None:
        """Done once, before any note is found by its folder's name."""
        from knight.agents import home_of
        from knight.conversations.older_notes import place_older_notes

        with suppress(BusyError):  # The folders are registered by then, and the next hook goes on.
            place_older_notes(self.hub.writer, home_of, every=False)
            self.hub.workspace.state.older_notes_placed.touch(0o600)

    def _captures(self, conversation: Conversation) -> bool:
        shared = self.hub.caller is Caller.SHARED
        return not shared and captures(self.hub.workspace, conversation)
