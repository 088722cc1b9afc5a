"""Whether one of OpenClaw's own tools may run: the user's guards, and the limits of scope."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from knight.index.store.scopes import scope_of_text
from knight.learning import guards
from knight.openclaw.audience import Audience
from knight.openclaw.request import Request
from knight.workspace import conventions, settings
from knight.workspace.patterns import regex
from knight.workspace.repositories import known_folders
from knight.workspace.text import read_text

_CLOSED = "Private memory is closed in a shared conversation. bm_search finds shared notes."
_SCOPED = "Some of these notes belong to one repository only. Use bm_search and bm_read instead."
_PATCHED = regex(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.M)


def reason_to_stop(request: Request) -> str:
    """Why a call may not run; empty if it may."""
    name, given = request.params["name"], request.params.get("input") or {}
    if name in ("memory_search", "memory_get"):
        return (
            "" if request.host.get("slot") == "knight" else _built_in_memory(request, name, given)
        )
    root = request.hub.workspace.root
    folder = os.path.join(request.facts.folder or root, str(given.get("workdir") or ""))
    command, paths = str(given.get("command") or ""), _written(given)
    if not guards.could_stop(str(root), folder, command, paths):
        return ""
    return request.hub.learning.check_call(folder, command, paths)


def _built_in_memory(request: Request, name: str, given: Mapping[str, Any]) -> str:
    """OpenClaw's own search reads all of `memory/`, and knows nothing of audience or scope."""
    workspace = request.hub.workspace
    if request.audience is Audience.OTHERS:
        return _CLOSED
    if request.facts.folder and Path(request.facts.folder).resolve() != workspace.root:
        return ""
    if name == "memory_get":
        file = (workspace.root / str(given.get("path"))).resolve()
        if not (file.is_relative_to(workspace.root) and file.is_file()):
            return ""
        path = file.relative_to(workspace.root).as_posix()
        return (
            ""
            if request.hub.viewer.sees(scope_of_text(workspace, path, read_text(file) or ""))
            else _SCOPED
        )
    has_scopes = (
        known_folders(workspace)
        or len(workspace.config[settings.SEALED])
        or (workspace.root / conventions.REPOSITORIES_DIR).exists()
    )
    return _SCOPED if has_scopes else ""


def _written(given: Mapping[str, Any]) -> list[str]:
    named = [given.get("path"), given.get("file_path"), *_PATCHED.findall(str(given.get("input")))]
    return [path.strip() for path in named if isinstance(path, str)]
