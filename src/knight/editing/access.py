"""Which files a caller may read and change. Names are judged as typed and after following links."""

import os
import posixpath
import re
import unicodedata
from functools import cached_property
from pathlib import Path

from knight.errors import RefusedError, UsageError
from knight.index.store.scopes import scope_of_text
from knight.notes.parse import parse_head
from knight.workspace import conventions, settings
from knight.workspace.conventions import Caller, is_note_path
from knight.workspace.listing import Scanner, every_file
from knight.workspace.location import Workspace
from knight.workspace.paths import expand
from knight.workspace.patterns import regex
from knight.workspace.repositories import slug_of
from knight.workspace.scope import EVERYWHERE, Viewer
from knight.workspace.secrets import is_private
from knight.workspace.text import read_text

_AT_THE_ROOT = (
    *("SOUL.md", "USER.md", "REDLINES.md", "IDENTITY.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"),
    *("TOOLS.md", "HEARTBEAT.md", "BOOT.md", "BOOTSTRAP.md", "HERMES.md", "CONTEXT.md"),
)
_ANYWHERE = regex(
    r"(?:agents|claude|gemini)(?:\.(?:local|override))?\.md|skill\.md|.*\.knight\.md"
    r"|(?:.*\.|copilot-)instructions\.md|(?:knight-)?(?:ai|user)-patterns\.md"
)
_INSTRUCTION_FOLDERS = ("skills", "hooks")


def folded(name: str) -> str:
    """A name as the most lenient file system would compare it."""
    if name.isascii():
        return name.lower()
    composed = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in composed if unicodedata.category(c) != "Cf")


class Access:
    """The limits on one caller during one operation. Paths are relative to the workspace."""

    def __init__(self, workspace: Workspace, viewer: Viewer) -> None:
        self.root = workspace.root
        self.viewer, self.caller = viewer, viewer.caller
        self.trusted = self.caller is Caller.USER
        self.workspace = workspace
        self.confined = not self.trusted and viewer.repository is not None
        """Whether this is an agent in a repository, where what it says must stay."""
        self.proposed: list[tuple[str, str, str]] = []
        """The path, old text and new text of each source whose change awaits the user's word."""

    def require_writer(self) -> None:
        """Fail in a shared conversation, before anything is looked up."""
        if self.caller is Caller.SHARED:
            raise RefusedError(
                "Notes cannot be changed from a shared conversation.",
                "The owner can do it in a private one.",
            )

    def relative(self, typed: str) -> str:
        """A typed path as a tidy one inside the workspace; the root itself is the empty path."""
        text = typed.strip()
        if len(text) > 1000 or not all(c.isprintable() or c.isspace() for c in folded(text)):
            raise UsageError(f"{text[:80]!r} is not a usable path.", "Use a shorter, plain name.")
        if text in ("", "/"):
            return ""
        full = expand(text, self.root)
        if ".." in re.split(r"[/\\]", text) or not full.is_relative_to(self.root):
            raise RefusedError(
                f"{text} is outside the workspace.",
                "Give a path from the workspace's root, such as memory/projects.",
            )
        parts = full.relative_to(self.root).parts
        if any(re.search(r"[\\\n\r\t]", part) or len(os.fsencode(part)) > 255 for part in parts):
            raise UsageError(f"{text[:80]!r} is not a usable path.", "Use / and shorter names.")
        return "/".join(parts)

    def writable(self, path: str) -> Path:
        """The real file behind a path that this caller may create or change."""
        if self.is_extra(path):
            raise RefusedError(
                f"{path} is in an extra folder, which Knight only reads.",
                "Change the file with another program.",
            )
        if reason := self.objection(path):
            step = "Choose another name or folder, or ask the user to make the change."
            if _is_skill(folded(path)):
                step = "Propose a skill with propose_rule, and the user will decide."
            raise RefusedError(f"{path} {reason}, so an agent cannot change it.", step)
        return Path(os.path.realpath(self.root / path))

    def removable(self, path: str) -> None:
        """Fail unless this caller may also move the file away or delete it."""
        self.writable(path)
        if not self.trusted and self.is_source(path):
            raise RefusedError(
                f"Every conversation loads {path}, so an agent cannot move or delete it.",
                "Edit it instead, or ask the user.",
            )

    def composable(self, path: str) -> None:
        """Fail unless this caller may put words of its own into the file."""
        self.writable(path)
        if not self.trusted and conventions.is_quoted(folded(path)):
            raise RefusedError(
                f"{path} is a record of what was said, so an agent cannot write in it.",
                "Use another folder. To take a line out, use forget.",
            )

    def real_name(self, path: str) -> str | None:
        """The path under which the index knows a file, whichever links lead to it."""
        name = self.scanner.path_of(os.path.realpath(self.root / path))
        return None if name is None or self.is_extra(name) else name

    def why_unlisted(self, path: str) -> str | None:
        """Why no search would find a note at this path, if that is so."""
        return self.scanner.why_unlisted(self.real_name(path) or path)

    def require_listed(self, path: str) -> None:
        """Fail rather than write what could not be found again."""
        if cause := self.why_unlisted(path):
            raise RefusedError(
                f"Nothing would find {path}, so it was not written. {cause}",
                "Choose another folder or title, or stop leaving that one out.",
            )

    def is_source(self, path: str) -> bool:
        """Whether this is a file that every agent loads and that agents may also edit."""
        sources = (self.workspace.config[settings.MEMORY_FILE], "PROJECTS.md")
        real = (os.path.realpath(self.root / name) for name in sources)
        return folded(os.path.realpath(self.root / path)) in map(folded, real)

    def objection(self, path: str) -> str | None:
        """Why this caller may not change the file, if there is a reason."""
        self.require_writer()
        if self.trusted:
            return None
        real = Path(os.path.realpath(self.root / path))
        if (own := self.real_name(path)) is None:
            return "is outside the workspace"
        for name in {folded(path), folded(own)}:
            if not is_note_path(name):
                return "is not a Markdown note"
            if any(part.startswith(".") for part in name.split("/")):
                return "is a hidden file, which belongs to Knight or another program"
            if _gives_instructions(name):
                return "holds the user's identity or instructions for agents"
        if self._is_behind_instructions(real):
            return "holds the user's identity or instructions for agents"
        if self.scanner.is_ignored(own):
            return "is in a place that the index ignores"
        return None

    def may_read(self, path: str, text: str) -> bool:
        """Whether a note, just read, is for this caller. The index may be a moment behind."""
        if self.trusted:
            return True
        if is_private(text) or conventions.is_generated(text):
            return False
        if not self.viewer.sees(self.scope_of(path, text)):
            return False
        return self.caller is Caller.AGENT or parse_head(path, text).shareable

    def scope_of(self, path: str, text: str) -> str:
        """Where a note with this path and text would hold."""
        return scope_of_text(self.workspace, path, text)

    def owns(self, scope: str) -> bool:
        """Whether a scope is that of the repository in which the caller works."""
        narrow = self.viewer._replace(caller=Caller.AGENT, everywhere=False, named=frozenset())
        return scope != EVERYWHERE and narrow.sees(scope)

    def would_spread(self, scope: str) -> bool:
        """Whether the caller's words in a note of this scope would leave its repository unasked."""
        if not self.confined or self.owns(scope):
            return False
        return self.viewer.writing_scope() != EVERYWHERE

    def is_out_of_scope(self, path: str) -> bool:
        """Whether a file, present or not, belongs to a repository hidden from the caller."""
        if self.trusted:
            return False
        readable = is_note_path(path) and os.path.isfile(self.root / path)
        text = read_text(self.root / path) or "" if readable else ""
        if scope := self.scope_of(path, text):
            return not self.viewer.sees(scope)
        return not readable and self.is_in_other_repository(path)

    def is_in_other_repository(self, path: str) -> bool:
        """Whether a path is in the folder that Knight keeps for another repository."""
        found = re.match(rf"{conventions.REPOSITORIES_DIR}/([^/]+)/", folded(path))
        own = self.viewer.repository.ids if self.viewer.repository else ()
        return found is not None and found[1] not in map(slug_of, own)

    def has_folder(self, path: str) -> bool:
        """Whether a folder is there for this caller. One with only hidden repositories' is not."""
        if self.trusted or not (self.root / path).is_dir():
            return (self.root / path).is_dir()
        empty = True
        for name, _ in every_file(self.root / path):
            if not self.is_out_of_scope(posixpath.join(path, name)):
                return True
            empty = False
        return empty

    def is_extra(self, path: str) -> bool:
        """Whether the path is in a folder that is indexed beside the workspace."""
        return self.scanner.file_of(path) != self.root / path

    @cached_property
    def scanner(self) -> Scanner:
        """What the index would make of a path."""
        return Scanner(self.workspace)

    def _is_behind_instructions(self, real: Path) -> bool:
        """Whether a protected name elsewhere is a link to this file or to its folder."""
        rules = folded(real.name).endswith(conventions.PATTERN_ENDINGS)
        in_memory = real.parent == Path(os.path.realpath(self.root / "memory"))
        return (rules and in_memory) or any(real.is_relative_to(to) for to in self._link_targets)

    @cached_property
    def _link_targets(self) -> list[Path]:
        links = []
        for folder in ("", "memory/"):
            if (self.root / folder).is_dir():
                with os.scandir(self.root / folder) as entries:
                    links += [folder + entry.name for entry in entries if entry.is_symlink()]
        files = [self.root / link for link in links if _gives_instructions(folded(link))]
        for top in _INSTRUCTION_FOLDERS:
            for parent, below, names in os.walk(self.root / top):
                files += filter(Path.is_symlink, (Path(parent, n) for n in below + names))
        return [Path(os.path.realpath(file)) for file in files]


def _is_skill(path: str) -> bool:
    return path.startswith("skills/") or posixpath.basename(path) == "skill.md"


def _gives_instructions(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return (
        path in map(str.casefold, (*_AT_THE_ROOT, *conventions.SIDECARS.values()))
        or bool(_ANYWHERE.fullmatch(name))
        or (name.endswith(conventions.PATTERN_ENDINGS) and folder in ("", "memory"))
        or path.partition("/")[0] in _INSTRUCTION_FOLDERS
    )
