"""The user's files that agents are given, read once and filtered."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from knight.context.boundaries import confined
from knight.context.records import HeldBack
from knight.errors import KnightError
from knight.index.store.scopes import scope_of_text
from knight.workspace import conventions, templates
from knight.workspace.location import Workspace
from knight.workspace.notices import Notice
from knight.workspace.paths import names_in
from knight.workspace.secrets import PRIVATE_NOTE, Held, is_private, redact, summarise
from knight.workspace.text import decode, digest, encoding_warning, well_formed, with_newline

DOMAINS = ("identity", "user", "rules", "memory", "projects")
REDLINES = "REDLINES.md"
PROJECT_LIST = f"{conventions.PROJECTS_DIR}/"


class Source(NamedTuple):
    """One source. `text` is filtered, and keeps every line at its number in the file."""

    id: str
    domain: str
    path: str
    hash: str | None = None
    """Of the file's bytes; None for what is no file, such as the list of projects."""
    text: str = ""
    held: Sequence[Held] = ()
    skipped: str = ""
    """Why nothing of it is given, if that is so."""
    warning: str = ""
    outside: bool = False
    """Whether it is reached through a link out of the workspace."""

    @property
    def body(self) -> str:
        """The text without the blank lines around it."""
        return re.sub(r"\n{3,}", "\n\n", self.text).strip("\n").rstrip()


def read_sources(
    root: Path,
    memory_file: str = "MEMORY.md",
    adopted: Mapping[str, float] | None = None,
    planned: Mapping[str, bytes] | None = None,
) -> list[Source]:
    """Every source that exists, in projection order.

    `adopted` holds when knight-os put each sidecar there. It kept no hash of them, so one that
    has not been saved since then counts as unedited. `planned` holds files about to be created.
    """
    planned = planned or {}
    extras = _extras(root, planned)
    listed = [
        ("identity-soul", "identity", "SOUL.md"),
        ("identity-card", "identity", "IDENTITY.md"),
        ("user-profile", "user", "USER.md"),
        ("memory-main", "memory", memory_file),
        ("memory-user-patterns", "memory", conventions.USER_PATTERNS),
        *((f"memory-{_slug(name[:-3])}", "memory", f"memory/{name}") for name in extras),
        ("rules-redlines", "rules", REDLINES),
        ("rules-ai-patterns", "rules", conventions.RULES),
        ("projects-index", "projects", "PROJECTS.md"),
    ]
    sources = [
        _without_stock(root, read_source(root, *entry, planned.get(entry[2])), adopted or {})
        for entry in listed
        if entry[2] in planned or os.path.lexists(root / entry[2])
    ]
    names = [name for name in project_names(root) if is_listed_project(root, name)]
    return [*sources, *project_list(names)]


def read_source(
    root: Path, identifier: str, domain: str, path: str, planned: bytes | None = None
) -> Source:
    """One file through the secret filter."""
    file = root / path
    source = Source(identifier, domain, path)
    if planned is None and not file.is_file():
        why = "a link to nothing" if file.is_symlink() else "not a file"
        return source._replace(skipped=why, warning=f"{path} is {why}, and was left out.")
    try:
        data = file.read_bytes() if planned is None else planned
    except OSError as error:
        if domain == "rules":  # the last good context is safer than one without its rules
            raise KnightError(
                f"Cannot read {file}: {error.strerror}.",
                "Correct its permissions and try again.",
                file=file,
            ) from None
        return source._replace(skipped="unreadable", warning=f"{path}: {error.strerror}.")
    decoded = decode(data)
    text, held = given_text(with_newline(decoded, "\n"), path)
    outside = not file.resolve().is_relative_to(root)
    link = f"{path} is a link to a file outside the workspace." if outside else ""
    warning = " ".join(filter(None, [link, encoding_warning(path, decoded)]))
    source = source._replace(hash=digest(data), held=held, warning=warning, outside=outside)
    if held and held[0].kind == PRIVATE_NOTE:
        return source._replace(skipped="marked private")
    return source._replace(text=text, skipped="" if text.strip() else "empty")


def given_text(text: str, path: str) -> tuple[str, list[Held]]:
    """A source's text without its secrets, and unable to pose as another source."""
    filtered, held = redact(text)
    return confined(filtered, path), held


def as_of_today(source: Source, workspace: Workspace) -> Source:
    """A source without its superseded facts."""
    if not re.search(r"\]\s+@\w{0,12}:?[\[(]", source.text):  # most need no Markdown parser
        return source
    from knight.notes.facts import without_superseded

    return source._replace(
        text=without_superseded(source.path, source.text, workspace.now().date())
    )


def project_names(root: Path) -> list[str]:
    """The folders under `memory/projects`."""
    folder = root / conventions.PROJECTS_DIR
    return [name for name in _visible_in(folder) if (folder / name).is_dir()]


def is_listed_project(root: Path, name: str) -> bool:
    """Whether every agent may know a project's name: not if it is private or has a scope."""
    try:
        text = decode((root / PROJECT_LIST / name / "main.md").read_bytes())
    except OSError:
        return True
    path = f"{PROJECT_LIST}{name}/main.md"
    return not is_private(text) and not scope_of_text(Workspace(root), path, text)


def project_list(names: Sequence[str]) -> list[Source]:
    """The source that names these projects; none for no projects."""
    text, held = given_text("\n".join(f"- {' '.join(n.split())}" for n in names), PROJECT_LIST)
    source = Source("projects-directory", "projects", PROJECT_LIST, None, well_formed(text), held)
    return [source] if names else []


def held_back(sources: Sequence[Source]) -> list[HeldBack]:
    """What the filter took out, for `--json`: never the values."""
    return [{"path": s.path, "kind": h.kind, "line": h.line} for s in sources for h in s.held]


def notices(sources: Sequence[Source]) -> list[Notice]:
    """What the user should be told about these sources."""
    held = [
        Notice("held-back", f"Held back from {s.path}: {summarise(list(s.held))}.", file=s.path)
        for s in sources
        if s.held
    ]
    return held + [Notice("source", s.warning, file=s.path) for s in sources if s.warning]


def _visible_in(folder: Path) -> list[str]:
    return sorted(name for name in names_in(folder) if not name.startswith("."))


def _extras(root: Path, planned: Mapping[str, bytes]) -> list[str]:
    coming = [os.path.basename(path) for path in planned if os.path.dirname(path) == "memory"]
    return [
        name
        for name in sorted([*_visible_in(root / "memory"), *coming])
        if name.lower().endswith(conventions.PATTERN_ENDINGS)
        and f"memory/{name}" not in (conventions.RULES, conventions.USER_PATTERNS)
    ]


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


def _without_stock(root: Path, source: Source, adopted: Mapping[str, float]) -> Source:
    """Leave out what a template put there and the user never filled in. Red lines always count."""
    name = conventions.TEMPLATE_OF.get(source.path, source.path)
    if source.skipped or name == REDLINES or name not in templates.TEMPLATES:
        return source
    text = _without_unused(source.text, templates.outline(name))
    untouched = name != source.path and (
        all(line.startswith("#") for line in text.split("\n") if line.strip())
        or (root / source.path).stat().st_mtime < adopted.get(source.path, 0) + 60
    )
    if untouched or not text.strip() or templates.is_blank(name, source.text):
        return source._replace(text="", skipped="an unedited template")
    return source._replace(text=text)


def _without_unused(text: str, outline: set[str]) -> str:
    """Blank the template's headings and table heads that have nothing under them."""
    lines = text.split("\n")
    depth_below = 0  # of the next thing kept: 7 for text, a heading's level, 0 for the end
    for at in reversed(range(len(lines))):
        line = lines[at].rstrip()
        level = len(line) - len(line.lstrip("#"))
        if line in outline and depth_below <= (level or 6):
            lines[at] = ""
        elif line:
            depth_below = level if 0 < level < 7 and line[level : level + 1] == " " else 7
    return "\n".join(lines)
