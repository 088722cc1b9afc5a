"""A bundle: the context for one agent, in a folder that can be handed to someone else."""

import os
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from knight import __version__
from knight.context.generated import OWNER_ONLY
from knight.context.manifest import SCHEMA_VERSION, timestamp
from knight.context.outputs import Outputs
from knight.context.projections import PROJECTIONS, render_projection
from knight.context.records import HeldBack
from knight.context.sources import (
    PROJECT_LIST,
    Source,
    held_back,
    notices,
    project_list,
    project_names,
    read_source,
)
from knight.errors import NotFoundError, RefusedError
from knight.workspace.conventions import MANIFEST, PROJECTIONS_DIR
from knight.workspace.notices import Notice
from knight.workspace.text import digest, to_json

_PROJECT_NOTES = ("main.md", "context-snapshot.md")

_README = """\
# Context for {title}

Start {title} in this folder and it loads the context from `{entry}`. The same text, whole and
by subject, is in `.knight/core/`. This is a snapshot: export again to refresh it.

It holds the identity, profile, rules, long-term memory and project index, and {projects}.
Daily notes, conversations, reflections and `.env` are not in it.

Knight's filter removes the credentials that it recognises and everything marked private;
it held back {held} here. It cannot know what else is sensitive, so read before sharing.
"""


class Bundle(NamedTuple):
    """What an export holds."""

    folder: Path
    files: list[str]
    projects: list[str]
    held_back: list[HeldBack]
    notices: list[Notice]


def plan_export(
    outputs: Outputs,
    output: Path,
    agent: tuple[str, str],
    adapters: Callable[[Outputs, str], dict[str, str]],
    *,
    projects: Sequence[str],
    visible: bool,
) -> Bundle:
    """Plan a bundle for the agent with this (name, title).

    `adapters` is given the outputs and text that links the project notes, and returns the agent's
    files, the one that it loads last.
    """
    root = outputs.workspace.root
    output = _checked(root, output)
    names = list(dict.fromkeys(_existing(root, name) for name in projects))
    notes = [_inside_only(note) for name in names for note in _notes_of(root, name)]
    sources = [_inside_only(source) for source in outputs.sources if source.path != PROJECT_LIST]
    outputs.exporting = True
    outputs.sources = [*sources, *project_list(names)]

    copied = {note.path: note.text for note in notes if not note.skipped}
    links = "".join(f"- [{path}](<{path}>)\n" for path in copied)
    entries = adapters(outputs, links and f"\n## Project notes in this folder\n\n{links}")
    projected = {domain: render_projection(domain, outputs.sources) for domain in PROJECTIONS}
    files = {PROJECTIONS[domain]: text for domain, (text, _) in projected.items()} | copied
    mirrors = {_mirror(path): text for path, text in files.items() if visible}
    files |= entries | mirrors
    held = held_back([*outputs.sources, *notes])
    files["README.md"] = _README.format(
        title=agent[1],
        entry=list(entries)[-1],
        projects=f"the notes of: {', '.join(names)}" if names else "no project's notes",
        held=len(held) or "nothing",
    )

    now = timestamp()

    def record(path: str, **details: object) -> dict[str, object]:
        hashed = digest(files[path].encode(errors="replace"))
        fields = {"path": path, "ownership": "knight", "generatedHash": hashed, "generatedAt": now}
        return {**fields, **details}

    files[MANIFEST] = to_json(
        {
            "schemaVersion": SCHEMA_VERSION,
            "version": 1,
            "sources": [],
            "projections": [
                record(PROJECTIONS[domain], domain=domain, sourceIds=ids)
                for domain, (_, ids) in projected.items()
            ],
            "adapters": [record(path, agent=agent[0]) for path in entries],
            "files": [],
            "export": {
                "format": f"{agent[0]}-handoff",
                "projectionOnly": not names,
                "includeProjects": names,
                "includedProjectFiles": list(copied),
                "visible": visible,
                "visibleFiles": list(mirrors),
                "createdAt": now,
                "knightVersion": __version__,
            },
        }
    )
    for path, text in files.items():
        outputs.plan.write(output / path, text.encode(errors="replace"), mode=OWNER_ONLY)
    told = dict.fromkeys([*notices([*outputs.sources, *notes]), *outputs.notices])
    return Bundle(output, list(files), names, held, list(told))


def _checked(root: Path, output: Path) -> Path:
    real = output.resolve()
    # By identity, not by spelling: file systems may ignore case.
    if any(folder.exists() and folder.samefile(root) for folder in (real, *real.parents)):
        raise RefusedError(f"{output} is inside the workspace.", "Choose a folder outside it.")
    if real.exists() and (not real.is_dir() or os.listdir(real)):
        raise RefusedError(f"{output} is not an empty folder.", "Choose a new or an empty one.")
    return real


def _existing(root: Path, typed: str) -> str:
    for name in project_names(root):
        if unicodedata.normalize("NFC", name) == unicodedata.normalize("NFC", typed.rstrip("/")):
            return name
    raise NotFoundError(
        f"There is no project {typed!r} in {root / PROJECT_LIST}.", "Name one of its folders."
    )


def _notes_of(root: Path, name: str) -> list[Source]:
    paths = [f"{PROJECT_LIST}{name}/{note}" for note in _PROJECT_NOTES]
    notes = [read_source(root, name, "projects", p) for p in paths if os.path.lexists(root / p)]
    if not notes:
        raise NotFoundError(
            f"{PROJECT_LIST}{name} has neither {' nor '.join(_PROJECT_NOTES)}.",
            "Write one, or leave the project out.",
        )
    return notes


def _inside_only(source: Source) -> Source:
    if not source.outside:
        return source
    warning = f"{source.path} is a link to a file outside the workspace, and was left out."
    return source._replace(text="", held=(), skipped="outside the workspace", warning=warning)


def _mirror(path: str) -> str:
    if path.startswith(PROJECTIONS_DIR):
        return f"context/core{path.removeprefix(PROJECTIONS_DIR)}"
    return f"context/projects/{path.removeprefix(PROJECT_LIST)}"
