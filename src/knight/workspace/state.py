"""The state folder: what this machine records about a workspace, outside it and owner-only.

Every file in it is named here, so that whatever must reach all of them, as a purge does, can.
"""

from pathlib import Path

from knight.workspace import paths


def state_home() -> Path:
    """The folder that holds the state of every workspace."""
    return paths.knight_home() / "state"


def hook_failures_folder() -> Path:
    """Hook failures are kept apart from any workspace, since a hook may fail to find its own."""
    return state_home() / "hook-failures"


class State:
    """The paths of one workspace's records. Create a folder with `paths.private_folder`."""

    JOURNAL = "journal.db"
    LOCATION = "location.json"
    """Where the workspace was last seen, so that the folder can follow it when it is moved."""

    def __init__(self, root: Path) -> None:
        self.folder = folder = state_home() / paths.folder_key(root)
        self.journal = folder / self.JOURNAL
        self.conversations = folder / "conversations"
        """A record for each live conversation: its waiting prompts, and what it was given."""
        self.postponed_turns = folder / "postponed-turns"
        self.announced = folder / "announced"
        """An empty file for each piece of news that was sent."""
        self.given = folder / "given"
        """What each conversation's latest prompts were handed, and why."""
        self.learning = folder / "learning"
        """Counts of the calls that guards stopped, and other records about rules."""
        self.loaded_context = folder / "loaded-context"
        """Digests of the context lines that an agent read just before they were refreshed."""
        self.older_notes_placed = folder / "older-notes-placed"
        """An empty file, once the conversation notes of Knight 1.0 have been given a repository."""
        self.repositories = folder / "repositories.json"
        """The repository of each working folder seen so far."""
        self.openclaw_copies = folder / "openclaw-copies.json"

    def lock(self, name: str) -> Path:
        """The file of the lock with this name."""
        return self.folder / f"{name}.lock"
