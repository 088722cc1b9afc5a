"""OpenClaw's own configuration, read to learn where its workspace is."""

import os
from contextlib import suppress
from pathlib import Path

from knight.errors import KnightError
from knight.workspace.paths import expand
from knight.workspace.text import dig, read_text

_MAX_INCLUDE_DEPTH = 10


def _openclaw_path(typed: str, base: Path | None = None) -> Path:
    """OpenClaw lets OPENCLAW_HOME stand in for the home folder."""
    if (home := os.environ.get("OPENCLAW_HOME")) and typed.startswith("~/"):
        return expand(home) / typed[2:]
    return expand(typed, base)


def state_dir() -> Path:
    """The folder of the active OpenClaw profile."""
    profile = os.environ.get("OPENCLAW_PROFILE", "")
    suffix = f"-{profile}" if profile.lower() not in ("", "default") else ""
    return _openclaw_path(os.environ.get("OPENCLAW_STATE_DIR") or f"~/.openclaw{suffix}")


def config_path() -> Path:
    """The active profile's config file."""
    chosen = os.environ.get("OPENCLAW_CONFIG_PATH")
    return _openclaw_path(chosen) if chosen else state_dir() / "openclaw.json"


def load_config(path: Path | None = None) -> object:
    """A config (the active one) with its includes merged in; None where there is none."""
    return _load(path or config_path(), 0)


def _load(path: Path, depth: int) -> object:
    text = read_text(path)
    if not text or not text.strip():
        return None
    if depth > _MAX_INCLUDE_DEPTH:
        raise KnightError(f"{path} includes itself.", "Remove the circular $include.")
    import pyjson5

    try:
        return _with_includes(pyjson5.decode(text), path, depth)
    except pyjson5.Json5Exception as error:
        raise KnightError(
            f"{path} is not valid JSON5: {error.message}.",
            "Correct it, or name the workspace with --workspace.",
        ) from None


def _with_includes(value: object, path: Path, depth: int) -> object:
    if not isinstance(value, dict):
        return value
    names = value.pop("$include", [])
    merged: object = {}
    for name in names if isinstance(names, list) else [names]:
        merged = _merge(merged, _load(_openclaw_path(str(name), path.parent), depth + 1) or {})
    own = {key: _with_includes(item, path, depth) for key, item in value.items()}
    return _merge(merged, own) if own else merged


def _merge(base: object, top: object) -> object:
    if not (isinstance(base, dict) and isinstance(top, dict)):
        return top
    return base | {key: _merge(base.get(key), item) for key, item in top.items()}


def is_present() -> bool:
    """Whether OpenClaw is installed here, or the environment says where it will be."""
    if state_dir().exists() or any(name.startswith("OPENCLAW_") for name in os.environ):
        return True
    return any(os.access(os.path.join(path, "openclaw"), os.X_OK) for path in os.get_exec_path())


def _readable_config() -> object:
    """Another program's broken config must not stop work that does not depend on it."""
    try:
        return load_config()
    except KnightError, OSError:
        return None


def all_workspaces() -> list[Path]:
    """The workspaces of the active profile's agents."""
    return workspaces(_readable_config())


def extra_paths(root: Path) -> list[tuple[Path, str]]:
    """What OpenClaw searches besides this workspace: files, and folders with a glob or without."""
    config, found = _readable_config(), []
    if config is None:
        return []
    names = _agent_names(config)
    for name, place in zip(names, workspaces(config), strict=True):
        if place.resolve() != root:
            continue
        for section in (
            config,
            dig(config, "agents", "defaults"),
            dig(config, "agents", "entries", name),
        ):
            for search in (dig(section, "memory", "search"), dig(section, "memorySearch")):
                entries = dig(search, "extraPaths")
                for entry in entries if isinstance(entries, list) else []:
                    with suppress(KnightError):
                        typed = dig(entry, "path") if isinstance(entry, dict) else entry
                        path = _openclaw_path(str(typed or ""), root).resolve()
                        found.append((path, str(dig(entry, "pattern") or "")))
    return found


def workspace() -> Path:
    """The workspace of OpenClaw's default agent."""
    return workspaces(load_config())[0]


def workspaces(config: object) -> list[Path]:
    """The workspace of each agent in a config, the default agent's first."""
    names = _agent_names(config)
    return [_workspace_of(config, name, several=len(names) > 1) for name in names]


def _agent_names(config: object) -> list[str]:
    entries = dig(config, "agents", "entries")
    names = list(entries) if isinstance(entries, dict) and entries else ["main"]
    names.sort(key=lambda name: (dig(entries, name, "default") is not True, name != "main"))
    return names


def _workspace_of(config: object, agent: str, *, several: bool) -> Path:
    """OpenClaw's own order of precedence."""
    if isinstance(own := dig(config, "agents", "entries", agent, "workspace"), str):
        return _openclaw_path(own)
    if isinstance(shared := dig(config, "agents", "defaults", "workspace"), str):
        return _openclaw_path(shared) / agent if several else _openclaw_path(shared)
    if several:
        return state_dir() / f"workspace-{agent}"
    chosen = os.environ.get("OPENCLAW_WORKSPACE_DIR")
    return _openclaw_path(chosen) if chosen else state_dir() / "workspace"
