"""`status` and `inspect` as data, in the shapes that knight-os gave them."""

import os
from collections.abc import Iterable
from typing import NotRequired, TypedDict

from knight.context.compose import Composition
from knight.context.manifest import Record
from knight.context.projections import PROJECTIONS
from knight.context.site import Conflict, Site
from knight.context.sources import held_back, notices
from knight.workspace.conventions import MANIFEST
from knight.workspace.text import digest


class Status(TypedDict):
    """Whether agents get what the sources say."""

    workspace: str
    schemaVersion: int
    sourceDrift: list[Record]
    """Sources changed since the last sync. A new one has no `expectedHash`."""
    outputConflicts: list[Record]
    missing: list[Record]
    clean: bool
    synced: bool
    stale: list[str]
    """The files that a sync would change."""
    kept: list[str]
    """Generated files that the user took over."""
    damagedManifest: str | None
    heldBack: list[Record]
    notices: list[str]


class Delivery(TypedDict):
    """What one agent gets."""

    name: str
    connected: bool
    limit: int | None
    unit: str
    size: int
    sources: list[Record]
    text: str


class Inspection(TypedDict):
    """The files that exist, and who owns them."""

    workspace: str
    schemaVersion: int
    sources: list[Record]
    projections: list[Record]
    adapters: list[Record]
    heldBack: list[Record]
    notices: list[str]
    agent: NotRequired[Delivery]


def status_before(site: Site) -> Status:
    """Compare the files with the manifest. Call it before the site has planned anything."""
    manifest, root = site.manifest, site.workspace.root
    seen = {record["path"]: record.get("lastSeenHash") for record in manifest.records("sources")}
    drift: list[Record] = [
        {
            "path": s.path,
            "domain": s.domain,
            "expectedHash": seen.get(s.path),
            "currentHash": s.hash,
        }
        for s in site.sources
        if manifest.synced and s.hash and s.hash != seen.get(s.path)
    ]
    missing: list[Record] = [
        {"type": kind, "path": record["path"]}
        for kind in ("source", "projection", "adapter")
        for record in manifest.records(f"{kind}s")
        if not os.path.exists(root / str(record["path"]))
    ]
    return Status(
        workspace=str(root),
        schemaVersion=manifest.version,
        sourceDrift=drift,
        outputConflicts=[],
        missing=missing,
        clean=False,
        synced=manifest.synced,
        stale=[],
        kept=[],
        damagedManifest=manifest.damage or None,
        heldBack=held_back(site.sources),
        notices=notices(site.sources),
    )


def finish_status(status: Status, site: Site) -> Status:
    """Add what planning a sync on the site has shown."""
    if status["synced"] and site.manifest.from_knight_os:
        # Every file would be rewritten, which says nothing about the user's sources.
        status["notices"].append(
            "The adapters were written by knight-os and only point at the context. "
            "Run `knight sync` so that agents load it."
        )
    elif status["synced"]:
        changes = site.plan.changes
        names = [site.plan.name(c.path) for c in changes if not c.after or c.after.kind != "folder"]
        status["stale"] = [name for name in names if name != MANIFEST]
    status["outputConflicts"] = conflict_records(site.conflicts)
    status["kept"] = site.kept
    status["notices"] += [line for line in site.notices if line not in status["notices"]]
    faults = status["sourceDrift"] or status["missing"] or status["stale"] or site.conflicts
    status["clean"] = status["synced"] and not faults
    return status


def conflict_records(conflicts: Iterable[Conflict]) -> list[Record]:
    """Conflicts for `--json`."""
    keys = ("path", "reason", "expectedHash", "currentHash", "diff")
    return [dict(zip(keys, conflict, strict=True)) for conflict in conflicts]


def inspection(site: Site, adapters: Iterable[tuple[str, str]]) -> Inspection:
    """List the sources, the projections, and those of the (agent, path) pairs that exist."""

    def described(key: str, pairs: Iterable[tuple[str, str]]) -> list[Record]:
        return [
            {
                key: name,
                "path": path,
                "ownership": "user" if site.owner(path) == "user" else "knight",
                "currentHash": digest(file.read_bytes()),
            }
            for name, path in dict.fromkeys(pairs)
            if (file := site.workspace.root / path).is_file()
        ]

    registered = {record["path"] for record in site.manifest.records("sources")}
    return Inspection(
        workspace=str(site.workspace.root),
        schemaVersion=site.manifest.version,
        sources=[
            {"id": s.id, "domain": s.domain, "path": s.path, "ownership": "user"}
            | {"writePolicy": "never", "currentHash": s.hash, "registered": s.path in registered}
            | {"size": len(s.body), "skipped": s.skipped or None}
            for s in site.sources
            if s.hash
        ],
        projections=described("domain", PROJECTIONS.items()),
        adapters=described("agent", adapters),
        heldBack=held_back(site.sources),
        notices=notices(site.sources),
    )


def delivery(name: str, connected: bool, composition: Composition) -> Delivery:
    """A composition for `--json`."""
    budget = composition.budget
    return Delivery(
        name=name,
        connected=connected,
        limit=budget.limit if budget else None,
        unit=budget.unit if budget else "characters",
        size=composition.size,
        sources=[
            {
                "path": account.path,
                "size": account.size,
                "given": account.given,
                "heldBack": [{"kind": held.kind, "line": held.line} for held in account.held],
                "leftOut": [{"startLine": a, "endLine": b} for a, b in account.left_out],
                "skipped": account.skipped or None,
            }
            for account in composition.accounts
        ],
        text=composition.text,
    )
