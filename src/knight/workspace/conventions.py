"""The names that OpenClaw, knight-os and Knight give to a workspace's files."""

import re
from datetime import date
from enum import Enum

CONFIG = "knight.config.json"
ENV = ".env"
VERSION_FILE = ".knight-version"
MANIFEST = ".knight/manifest.json"
PROJECTIONS_DIR = ".knight/core"
RECOVERED_DIR = ".knight/recovered"
"""Copies of generated files that had to be replaced, as after a merge."""
BACKUPS_DIR = ".knight-backups"
DASHBOARD = "dashboard.html"

RULES = "memory/ai-patterns.md"
USER_PATTERNS = "memory/user-patterns.md"
PROJECTS_DIR = "memory/projects"
CONVERSATIONS_DIR = "memory/conversations"
DECISIONS_DIR = "memory/rule-decisions"
DELETED_TURNS = "memory/.deleted-turns"
IMPORTED_DIR = "memory/imported"
REPOSITORIES_DIR = "memory/repositories"
"""It has a folder for each repository, with the facts and rules that hold only there."""

DATA_VERSION = 1
"""The workspace format that this program reads and writes."""

CORE_FILES = (
    "AGENTS.md",
    "SOUL.md",
    "MEMORY.md",
    "HEARTBEAT.md",
    "REDLINES.md",
    "USER.md",
    "TOOLS.md",
    "PROJECTS.md",
)

STANDING_FILES = (*CORE_FILES, "IDENTITY.md", RULES, USER_PATTERNS)
"""The files that agents are given without asking."""
PATTERN_ENDINGS = ("pattern.md", "patterns.md")
"""In `memory/`, any name that ends so is given to every conversation too."""
PROTECTED = ("SOUL.md", "MEMORY.md", "USER.md", "REDLINES.md")
"""Files that no upgrade or rollback overwrites."""

MEMORY_FOLDERS = (
    "memory/reflections",
    "memory/logs",
    PROJECTS_DIR,
    "memory/references",
    "memory/templates",
)

SIDECARS = {
    "AGENTS.md": "AGENTS.knight.md",
    "PROJECTS.md": "PROJECTS.knight.md",
    RULES: "memory/knight-ai-patterns.md",
    USER_PATTERNS: "memory/knight-user-patterns.md",
}
"""Where adopt puts a template whose own name is taken."""
TEMPLATE_OF = {sidecar: name for name, sidecar in SIDECARS.items()}

GENERATED_MARK = "<!-- Knight-managed "
"""Opens a comment near the top of every projection and adapter, here and in knight-os."""

DASHBOARD_MARK = '<meta name="generator" content="Knight">'
"""Tells a page that Knight wrote from one of the user's."""

RECORD_MARK = "<!-- knight:"
"""Opens a one-line comment in which Knight keeps a record inside a note. It is not searched."""


class Caller(Enum):
    """Who is asking, which decides what they may read and change."""

    USER = "user"
    """The owner, at the command line."""
    AGENT = "agent"
    """A model in a private conversation: it writes notes, never rules or identity."""
    SHARED = "shared"
    """Anyone in a group or channel: reads notes marked `shareable: true`, writes nothing."""


def daily_note(day: date, folder: str = "memory") -> str:
    """The path of a day's note. `scope.folder_for` gives the folder of a repository's."""
    return f"{folder}/{day.isoformat()}.md"


def is_daily_note(path: str) -> bool:
    """Whether a path has the form that `daily_note` gives."""
    return re.fullmatch(r"memory/(?:repositories/[^/]+/)?\d{4}-\d\d-\d\d\.md", path) is not None


def is_quoted(path: str) -> bool:
    """Whether a note holds captured or imported text."""
    return path.startswith((f"{CONVERSATIONS_DIR}/", f"{IMPORTED_DIR}/"))


def is_generated(text: str) -> bool:
    """Whether this is the text of a projection or an adapter."""
    return any(line.startswith(GENERATED_MARK) for line in text[:600].split("\n"))


NOTE_SUFFIXES = (".md", ".markdown")


def is_note_path(path: str) -> bool:
    """Whether the name is that of a Markdown file."""
    return path.lower().endswith(NOTE_SUFFIXES)
