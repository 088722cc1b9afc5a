"""A workspace, and the one rule for finding it."""

import io
import os
import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cached_property
from pathlib import Path

from knight.errors import KnightError, NotFoundError, RefusedError
from knight.workspace import conventions, openclaw_config, paths, relocation, settings
from knight.workspace.config import Config, user_config_path
from knight.workspace.state import State
from knight.workspace.text import read_text

_SIGNS_OF_CODE = (
    *("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "Gemfile"),
    *("build.gradle", "CMakeLists.txt", "Makefile", "composer.json", "src"),
)


class Workspace:
    """A folder of Markdown with its settings. It need not exist yet, nor have been set up."""

    def __init__(self, root: str | Path) -> None:
        self.root = paths.expand(root).resolve()

    @cached_property
    def config(self) -> Config:
        """The settings as they were when first asked for; see `reload`."""
        return Config(user_config_path(), self.root / conventions.CONFIG)

    def reload(self) -> None:
        """Forget the settings read so far, so that a long-lived process sees edits to them."""
        self.__dict__.pop("config", None)

    @property
    def cache_dir(self) -> Path:
        """Where this workspace's derived data lives. Create it with `open_cache`."""
        return paths.cache_home() / self.state.folder.name

    def open_cache(self) -> Path:
        """Create the folder of derived data, so that it can follow the workspace, and return it."""
        folder = self.cache_dir
        relocation.record(self.root)
        return paths.private_folder(folder)

    @cached_property
    def state(self) -> State:
        """Where this machine keeps the journal and other records about this workspace."""
        relocation.follow(self.root)
        return State(self.root)

    def zone(self) -> tzinfo | None:
        """The user's zone, for `astimezone`. None is the system's."""
        name = self.config[settings.TIMEZONE]
        return parse_zone(name, self.config.origin(settings.TIMEZONE)) if name else None

    def now(self) -> datetime:
        """The time in the user's zone."""
        return datetime.now().astimezone(self.zone())

    def secret(self, name: str) -> str:
        """A variable from the workspace's `.env`, else from the environment, else empty."""
        from dotenv import dotenv_values

        stream = io.StringIO(read_text(self.root / conventions.ENV) or "")
        return dotenv_values(stream=stream, interpolate=False).get(name) or os.environ.get(name, "")

    def data_version(self) -> int:
        """The format of the files; 0 for a folder that was never set up."""
        text = (read_text(self.root / conventions.VERSION_FILE) or "").strip()
        return int(text) if text.isdecimal() else 0

    def require_folder(self) -> None:
        """Fail unless the workspace exists."""
        if not self.root.is_dir():
            cause = "is not a folder" if self.root.exists() else "does not exist"
            raise NotFoundError(
                f"The workspace {self.root} {cause}.",
                "Run `knight setup`, or name a folder with --workspace.",
            )

    def require_known_format(self) -> None:
        """Fail on a workspace that a later Knight has written."""
        if (version := self.data_version()) > conventions.DATA_VERSION:
            raise RefusedError(
                f"{self.root / conventions.VERSION_FILE} says format {version}, which is newer "
                f"than this Knight knows ({conventions.DATA_VERSION}).",
                "Upgrade Knight; nothing was changed.",
            )


def parse_zone(name: str, origin: str) -> tzinfo:
    """An IANA zone, or an offset such as `UTC+8`, which knight-os accepted."""
    offset = re.fullmatch(r"(?:UTC|GMT)(?:([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?)?", name, re.I)
    if offset:
        span = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return timezone(-span if offset[1] == "-" else span)
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise KnightError(
            f"{origin}: {name} is not a time zone.",
            "Use a name such as Europe/Lisbon or America/New_York.",
        ) from None


def locate(chosen: str | Path | None = None) -> Workspace:
    """The chosen workspace; else KNIGHT_WORKSPACE, the enclosing or the remembered one.

    With none of those it is OpenClaw's, or `~/knight` on a machine without OpenClaw. The old
    name of a workspace that was moved still leads to it.
    """
    if chosen is not None or (chosen := os.environ.get("KNIGHT_WORKSPACE") or None):
        return Workspace(relocation.moved_to(paths.expand(chosen).resolve()))
    return Workspace(
        _enclosing()
        or _named_in(user_config_path())
        or (openclaw_config.workspace() if openclaw_config.is_present() else Path.home() / "knight")
    )


def _enclosing() -> Path | None:
    try:
        here = Path.cwd()
    except FileNotFoundError:  # deleted under a shell or an agent, as a worktree may be
        return None
    for folder in (here, *here.parents):
        if _has(folder, conventions.VERSION_FILE) or _has(folder, conventions.MANIFEST):
            return folder
        if _looks_like_a_workspace(folder):
            return folder
        if _has(folder, conventions.CONFIG):
            # Beside sources the stored path is ignored, so that a copy acts on itself.
            # On its own, a config is a pointer to a workspace elsewhere.
            if any(_has(folder, name) for name in ("MEMORY.md", "SOUL.md", "USER.md", "memory")):
                return folder
            return _named_in(folder / conventions.CONFIG) or folder
    return None


def _looks_like_a_workspace(folder: Path) -> bool:
    """Whether a folder that was never set up is the user's. Code has such files too."""
    if not (_has(folder, "SOUL.md") and (_has(folder, "USER.md") or _has(folder, "AGENTS.md"))):
        return False
    in_git = any(_has(above, ".git") for above in (folder, *folder.parents))
    code = any(_has(folder, name) for name in _SIGNS_OF_CODE)
    if not (in_git or code) or folder in map(Path.resolve, openclaw_config.all_workspaces()):
        return True
    return not code and _has(folder, "USER.md") and not _named_in(user_config_path())


def _has(folder: Path, name: str) -> bool:
    return os.path.exists(folder / name)


def _named_in(config: Path) -> Path | None:
    named = Config(config)[settings.WORKSPACE]
    return relocation.moved_to(paths.expand(named, config.parent)) if named else None
