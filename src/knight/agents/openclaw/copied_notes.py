"""Notes that come from OpenClaw's side: a Basic Memory plugin's, and those in watched paths."""

import os
import socket
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from knight.agents.openclaw.command import value_of
from knight.workspace import openclaw_config, other_workspaces
from knight.workspace.conventions import is_note_path
from knight.workspace.ignoring import spec_of
from knight.workspace.listing import Scanner
from knight.workspace.location import Workspace
from knight.workspace.paths import expand, shorten
from knight.workspace.plan import Plan
from knight.workspace.text import dig, digest, parse_json_object, plural, read_bytes, to_json

EARLY, NEWER = FORERUNNERS = ("basic-memory", "openclaw-basic-memory")
WATCHED = ("memory/", "MEMORY.md")
MIRROR = "memory/openclaw"
CARRIED = "memory/basic-memory"

_SAME = ("mode", "project", "watchPaths", "indexInterval", "autoCapture", "autoRecall", "debug")
_UNUSED = ("cloud", "captureMinChars", "recallPrompt")


def notes_under(path: Path, workspace: Workspace) -> Iterator[tuple[Path, int]]:
    """The notes at or below a path but outside the workspace, each with a sign of its state."""
    path = path.resolve()
    if path.is_relative_to(workspace.root):
        return
    if path.is_file() and is_note_path(path.name):
        status = path.stat()
        yield path, hash((status.st_ctime_ns, status.st_size))
    elif path.is_dir():
        scanner, inside = Scanner(Workspace(path)), os.path.join(workspace.root, "")
        for name, signature in scanner.sweep().items():
            file = scanner.file_of(name)
            ours = str(file).startswith(inside) or file != path / name
            if is_note_path(name) and not ours and not scanner.is_ignored(name):
                yield file, signature


def watched_notes(workspace: Workspace, typed: Iterable[str]) -> dict[str, tuple[Path, int]]:
    """The notes in `watchPaths` and `extraPaths` that the index lacks, by their copies' paths."""
    base, found = openclaw_config.workspace().resolve(), {}
    for entry, pattern in {**_extra_paths(), **dict.fromkeys(typed, "")}.items():
        place = expand(entry, base)
        real = place.resolve()
        name = place.relative_to(base) if place.is_relative_to(base) else Path(place.name)
        for file, signature in notes_under(real, workspace):
            if not pattern or _matches(pattern, file.relative_to(real)):
                found[Path(MIRROR, name, file.relative_to(real)).as_posix()] = file, signature
    return found


def _extra_paths() -> dict[str, str]:
    """The other paths that OpenClaw's own search covers, each with its pattern if it has one."""
    config = openclaw_config.load_config()
    places = (("memory", "search"), ("agents", "defaults", "memorySearch"))
    lists = (dig(config, *keys, "extraPaths") for keys in places)
    return {
        str(dig(entry, "path") or entry): str(dig(entry, "pattern") or "")
        for entries in lists
        if isinstance(entries, list)
        for entry in entries
    }


def _matches(pattern: str, path: Path) -> bool:
    return spec_of([f"/{pattern}"]).match_file(path)


def plan_mirror(plan: Plan, workspace: Workspace, originals: Mapping[str, Path]) -> list[str]:
    """Make the copies follow their originals, and return the edited ones that were left alone."""
    record = workspace.state.openclaw_copies
    copied = parse_json_object(plan.read_text(record) or "", record)
    before, edited = dict(copied), []
    for name in sorted({*originals, *copied}):
        data = read_bytes(originals[name]) if name in originals else None
        now = None if data is None else digest(data)
        if now == copied.get(name):
            continue  # so a copy that was edited or deleted here stays that way
        copy = plan.read(name)
        if copy is not None and digest(copy) not in (now, copied.get(name)):
            edited.append(name)
        elif data is None:
            plan.delete(name)
            del copied[name]
        else:
            plan.write(name, data)
            copied[name] = now
    if copied != before:
        plan.write(record, to_json(copied).encode(), mode=0o600)
    return edited


def carry_over(plan: Plan, config: object) -> dict[str, Any]:
    """Plan copies of the Basic Memory plugins' notes, and return their settings as Knight's."""
    settings: dict[str, Any] = {}
    for plugin in FORERUNNERS:
        entry = value_of(config, f"plugins entries {plugin}")
        if not isinstance(entry, dict):
            continue
        theirs = {_camel(key): value for key, value in (entry.get("config") or {}).items()}
        if plugin == NEWER:  # It has no modes: it always answers for memory, and captures.
            theirs.setdefault("mode", "both")
            if {"memoryDir", "memoryFile"} & {*theirs}:
                folder, file = WATCHED
                paths = [theirs.get("memoryDir", folder), theirs.get("memoryFile", file)]
                theirs["watchPaths"] = paths
        if entry.get("enabled") is False:
            theirs.pop("mode", None)
        settings |= {key: theirs[key] for key in _SAME if key in theirs}
        unused = ", ".join(key for key in _UNUSED if key in theirs)
        plan.remarks.append(
            f"OpenClaw: took over the settings of {plugin}, which is now switched off."
            + (f" Knight has no use for {unused}." if unused else "")
        )
        _copy_notes(plan, plugin, theirs)
    return settings


def _copy_notes(plan: Plan, plugin: str, theirs: Mapping[str, Any]) -> None:
    workspace, base = Workspace(plan.root), openclaw_config.workspace().resolve()
    name = theirs.get("project") or f"openclaw-{socket.gethostname()}"
    # Once Basic Memory has a project, its own record of the folder is the one that it uses.
    usual = other_workspaces.basic_memory_home() / "openclaw" if plugin == EARLY else base
    stated = expand(theirs["projectPath"], base) if theirs.get("projectPath") else None
    known = other_workspaces.known_workspaces(workspace).get(name)
    watched = watched_notes(workspace, theirs.get("watchPaths", WATCHED))
    mirrored = {file for file, _ in watched.values()}
    for folder in {place.resolve() for place in (known, stated) if place} or {usual.resolve()}:
        count = 0
        for file, _ in notes_under(folder, workspace):
            relative, data = file.relative_to(folder), file.read_bytes()
            # The early plugin copied watched files into its project; the originals are enough.
            homes = {workspace.root, base} - {folder}
            if file in mirrored or any(_holds(home / relative, data) for home in homes):
                continue
            if file.parent == base and file.stem.isupper():  # OpenClaw's own instruction files
                continue
            copy = Path(CARRIED, relative)
            if plan.read(copy) not in (None, data):
                copy = copy.with_stem(f"{copy.stem} {digest(data)[:8]}")
            plan.write(copy, data, why=f"from {plugin}")
            count += 1
        if count:
            plan.remarks.append(
                f"OpenClaw: copied {plural(count, 'note')} from {shorten(folder)} to {CARRIED}/."
            )


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _camel(key: str) -> str:
    first, *rest = key.split("_")
    return first + "".join(word.capitalize() for word in rest)
