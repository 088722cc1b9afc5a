"""From the names and paths that the user gives to the files to import, and through them."""

import os
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from knight.conversations.imported_files import MAX_CHARACTERS
from knight.conversations.importing import Importer
from knight.conversations.transcripts import claude, codex, copilot, gemini, hermes, opencode
from knight.conversations.transcripts.files import Reader, UnrecognisedError, is_export
from knight.conversations.transcripts.records import MemoryFile
from knight.errors import NotFoundError
from knight.workspace import settings
from knight.workspace.conventions import is_generated, is_note_path
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener
from knight.workspace.paths import expand, shorten
from knight.workspace.text import decode, encoding_warning

AGENTS = {module.NAME: module for module in (claude, codex, gemini, opencode, copilot, hermes)}

_INSTRUCTIONS = {
    "CLAUDE.md": "claude",
    "CLAUDE.local.md": "claude",
    "AGENTS.md": "codex",
    "AGENTS.override.md": "codex",
    "GEMINI.md": "gemini",
}
_SKIPPED_FOLDERS = {".git", ".venv", "node_modules", "plugins", "extensions", "skills", "subagents"}
_TRANSCRIPT_CUES = ('"mapping"', '"chat_messages"', '"projectHash"', '"info"', '"data_files"')


class Source(NamedTuple):
    """A file to import. One that was `named` must be recognised; one that was found need not."""

    file: Path | MemoryFile
    named: bool = False

    @property
    def path(self) -> Path:
        """Where it is."""
        return self.file if isinstance(self.file, Path) else self.file.path


def find_sources(
    workspace: Workspace, names: Sequence[str], home_of: Callable[[str], Path]
) -> list[Source]:
    """The files behind agents' names and paths; with none, those of every captured agent.

    `home_of` gives the folder of an agent's settings.
    """
    skipped = [name.lower() for name in workspace.config[settings.CAPTURE_SKIP_AGENTS]]
    found: dict[Path, Source] = {}
    for name in names or [agent for agent in AGENTS if agent not in skipped]:
        for source in _sources(name, home_of):
            is_own = isinstance(source.file, MemoryFile) and _is_in(source.path, workspace)
            if source.path.is_file() and not is_own:
                found.setdefault(source.path.resolve(), source)
    return list(found.values())


def read_sources(sources: list[Source], importer: Importer, listener: Listener) -> None:
    """Give an importer every file. One that cannot be read is reported, and the rest go on."""
    sizes = [os.path.getsize(s.path) if s.path.exists() else 0 for s in sources]
    total, done = sum(sizes), 0

    def progress(position: int) -> None:
        listener.progress("Importing (MB)", (done + position) >> 20, (total >> 20) + 1)

    for source, size in zip(sources, sizes, strict=True):
        if isinstance(source.file, MemoryFile):
            _read_memory(source.file, size, importer)
        elif size:
            reader = Reader(source.path, importer.problem, progress)
            importer.add_messages(reader, _saved(source.path))
            if reader.error and (source.named or not isinstance(reader.error, UnrecognisedError)):
                importer.problem(str(reader.error), failed=True)
        done += size
    listener.progress("Importing (MB)", 1, 1)


def _saved(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def _read_memory(file: MemoryFile, size: int, importer: Importer) -> None:
    name = shorten(file.path)
    if size > MAX_CHARACTERS:
        limit = MAX_CHARACTERS // 10**6
        importer.problem(f"{name} is over {limit} MB. Copy it into the workspace.", failed=True)
        return
    try:
        text = decode(file.path.read_bytes())
    except OSError as error:
        importer.problem(f"Cannot read {name}: {error.strerror}.", failed=True)
        return
    if warning := encoding_warning(name, text):
        importer.problem(warning)
    if not is_generated(text):
        importer.add_file(file, text, _saved(file.path))


def _sources(name: str, home_of: Callable[[str], Path]) -> Iterator[Source]:
    if name.lower() in AGENTS:
        yield from map(Source, AGENTS[name.lower()].find(home_of(name.lower())))
        return
    path = expand(name)
    if path.is_dir():
        yield from map(Source, _walk(path, home_of))
    elif not path.is_file():
        raise NotFoundError(
            f"{name} is no file, folder or agent.",
            f"Name one of {', '.join(AGENTS)}, or the path of a transcript or a data export.",
        )
    elif ".deleted" not in path.suffixes:
        yield Source(_memory_file(path, home_of) if is_note_path(path.name) else path, named=True)


def _walk(top: Path, home_of: Callable[[str], Path]) -> Iterator[Path | MemoryFile]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        for path in (Path(folder, name) for name in sorted(names)):
            if is_note_path(path.name):
                if path.name in _INSTRUCTIONS or path.parent.name in (
                    "memory",
                    "memories",
                    "rules",
                ):
                    yield _memory_file(path, home_of)
            elif ".deleted" not in path.suffixes and _may_hold_conversations(path):
                yield path


def _may_hold_conversations(path: Path) -> bool:
    if path.suffix == ".json" and not is_export(path):
        if not (path.is_file() and os.access(path, os.R_OK)):
            return False
        with path.open("rb") as file:
            opening = decode(file.read(2048))
        return any(cue in opening for cue in _TRANSCRIPT_CUES)
    patterns = ("*.jsonl", "*.jsonl.zst", "*.json", "*.zip", "opencode*.db", "state.db")
    return any(map(path.match, patterns))


def _memory_file(path: Path, home_of: Callable[[str], Path]) -> MemoryFile:
    """The file as its agent lists it, so that naming it and finding it give the same note."""
    for agent in AGENTS:
        if agent in (part.lstrip(".") for part in path.parts):
            for found in AGENTS[agent].find(home_of(agent)):
                if isinstance(found, MemoryFile) and found.path == path:
                    return found
    return MemoryFile(_INSTRUCTIONS.get(path.name, "other"), path, path.parent)


def _is_in(path: Path, workspace: Workspace) -> bool:
    return path.resolve().is_relative_to(workspace.root)
