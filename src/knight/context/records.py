"""The records that `status`, `inspect` and `export` report. knight-os chose their keys."""

from typing import NotRequired, TypedDict

from knight.workspace.notices import Notice


class HeldBack(TypedDict):
    """Something that the secret filter took out of a source, without its value."""

    path: NotRequired[str]
    kind: str
    line: int


class Drift(TypedDict):
    """A source that changed since the last sync."""

    path: str
    domain: str
    expectedHash: str | None
    currentHash: str


class OutputConflict(TypedDict):
    """A path that Knight would write, and leaves alone."""

    path: str
    reason: str
    expectedHash: str | None
    currentHash: str | None
    diff: str


class Missing(TypedDict):
    """A file that the manifest lists and the folder lacks."""

    type: str
    path: str


class Lines(TypedDict):
    """A run of lines, with both ends included."""

    startLine: int
    endLine: int


class GivenSource(TypedDict):
    """How much of one source an agent gets, in its budget's unit."""

    path: str
    size: int
    given: int
    heldBack: list[HeldBack]
    leftOut: list[Lines]
    skipped: str | None


class SourceFile(TypedDict):
    """A source as it is now."""

    id: str
    domain: str
    path: str
    ownership: str
    writePolicy: str
    currentHash: str
    registered: bool
    size: int
    skipped: str | None


class GeneratedFile(TypedDict):
    """A projection, which has a `domain`, or an adapter, which has an `agent`."""

    domain: NotRequired[str]
    agent: NotRequired[str]
    path: str
    ownership: str
    currentHash: str


class SkillCost(TypedDict):
    """What a skill takes of an agent's context, in characters."""

    name: str
    path: str
    listed: int
    """Its name and description, which are in every request."""
    used: int
    """Its instructions, which are loaded when it is used."""
    files: int
    skipped: str | None


class Status(TypedDict):
    """Whether agents get what the sources say."""

    workspace: str
    schemaVersion: int
    sourceDrift: list[Drift]
    """Sources changed since the last sync. A new one has no `expectedHash`."""
    outputConflicts: list[OutputConflict]
    missing: list[Missing]
    clean: bool
    synced: bool
    stale: list[str]
    """The files that a sync would change."""
    kept: list[str]
    """Generated files that the user took over."""
    damagedManifest: str | None
    heldBack: list[HeldBack]
    notices: list[Notice]


class Delivery(TypedDict):
    """What one agent gets."""

    name: str
    connected: bool
    limit: int | None
    unit: str
    size: int
    sources: list[GivenSource]
    text: str


class Inspection(TypedDict):
    """The files that exist, and who owns them."""

    workspace: str
    schemaVersion: int
    sources: list[SourceFile]
    projections: list[GeneratedFile]
    adapters: list[GeneratedFile]
    skills: list[SkillCost]
    heldBack: list[HeldBack]
    notices: list[Notice]
    agent: NotRequired[Delivery]
