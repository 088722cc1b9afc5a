"""What a check is given, and what it gives back."""

import os
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from knight.agents.base import Check
from knight.agents.openclaw.loading import Loading, read_loading
from knight.context.records import Status
from knight.index.graph.links import Link
from knight.workspace import conventions
from knight.workspace.listing import every_file
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener
from knight.workspace.plan import Plan
from knight.workspace.text import decode
from knight.workspace.translation import spoken

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Finding:
    """Something wrong, where it is, and the step that clears it."""

    check: str
    file: str
    message: str
    step: str
    line: int | None = None
    severity: Severity = "warning"
    """An error means that the workspace cannot do its job."""
    repair: Callable[[Plan], object] | None = field(default=None, compare=False, repr=False)
    """Plans a fix that loses nothing and needs no judgement."""


@dataclass(frozen=True)
class Fact:
    """Something worth knowing that is not wrong."""

    text: str


Results = Iterator[Finding | Fact]


def quoting(lead: str, cause: str) -> str:
    """A cause that may be in English, as a parser's is, after a lead for other readers."""
    return f"{lead} {cause}" if spoken() != "en" and cause.isascii() else str(cause)


class Indexed(NamedTuple):
    """What the index knows that the checks need."""

    unresolved: list[Link]
    paths: Container[str]
    held: dict[str, dict[int, str]]
    """See `held_in_passages`."""


class Services(NamedTuple):
    """The hub's operations that the checks ask, since this package lies below it."""

    status: Callable[[], Status]
    connected: Callable[[], list[str]]
    agent_checks: Callable[[], list[Check]]


class Survey:
    """One look at a workspace, shared by the checks so that nothing is read twice."""

    def __init__(self, workspace: Workspace, services: Services, listener: Listener) -> None:
        self.workspace = workspace
        self.services = services
        self.listener = listener
        self.indexed: Indexed | None = None
        """Set by the index's check, which runs first; None if that failed."""
        self.root = workspace.root
        self._texts: dict[str, str | None] = {}

    def text(self, name: str) -> str | None:
        """A file's text; None where it is absent or unreadable, which one check reports for all."""
        if name not in self._texts:
            path = self.root / name
            try:
                self._texts[name] = decode(path.read_bytes()) if path.is_file() else None
            except OSError:
                self._texts[name] = None
        return self._texts[name]

    @cached_property
    def sources(self) -> dict[str, str]:
        """The text of each always-loaded file that the user writes."""
        texts = {name: self.text(name) for name in conventions.STANDING_FILES}
        return {
            name: text
            for name, text in texts.items()
            if text is not None and not conventions.is_generated(text)
        }

    @cached_property
    def entries(self) -> dict[str, os.DirEntry[str]]:
        """Every file and link outside hidden and package folders, by its path."""
        return dict(every_file(self.root))

    @cached_property
    def openclaw(self) -> Loading:
        """OpenClaw, as far as it bears on this workspace."""
        return read_loading(self.root)

    def names_in(self, folder: str) -> list[str]:
        """The names directly in a folder, sorted; none if it cannot be listed."""
        try:
            return sorted(os.listdir(self.root / folder))
        except OSError:
            return []
