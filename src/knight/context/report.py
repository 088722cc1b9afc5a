"""`status` and `inspect` as data, in the shapes that knight-os gave them."""

import os
from collections.abc import Iterable, Iterator

from knight.context.compose import Composition
from knight.context.outputs import Conflict, Outputs
from knight.context.projections import PROJECTIONS
from knight.context.records import (
    Delivery,
    Drift,
    GeneratedFile,
    Inspection,
    Missing,
    OutputConflict,
    SourceFile,
    Status,
)
from knight.context.skills import Skill
from knight.context.sources import held_back, notices
from knight.workspace.conventions import MANIFEST
from knight.workspace.notices import Notice
from knight.workspace.text import digest


def status_before(outputs: Outputs) -> Status:
    """Compare the files with the manifest. Call it before the outputs has planned anything."""
    manifest, root = outputs.manifest, outputs.workspace.root
    seen = {record["path"]: record.get("lastSeenHash") for record in manifest.records("sources")}
    drift: list[Drift] = [
        {
            "path": s.path,
            "domain": s.domain,
            "expectedHash": seen.get(s.path),
            "currentHash": s.hash,
        }
        for s in outputs.sources
        if manifest.synced and s.hash and s.hash != seen.get(s.path)
    ]
    missing: list[Missing] = [
        {"type": kind, "path": record["path"]}
        for kind in ("source", "projection", "adapter")
        for record in manifest.records(f"{kind}s")
        if not os.path.exists(root / record["path"])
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
        heldBack=held_back(outputs.sources),
        notices=notices(outputs.sources),
    )


def finish_status(status: Status, outputs: Outputs) -> Status:
    """Add what planning a sync on the outputs has shown."""
    if status["synced"] and outputs.manifest.from_knight_os:
        # Every file would be rewritten, which says nothing about the user's sources.
        status["notices"].append(
            Notice(
                "context",
                "The adapters were written by knight-os and only point at the context.",
                "Run `knight sync` so that agents load it.",
            )
        )
    elif status["synced"]:
        changes = outputs.plan.changes
        names = [
            outputs.plan.name(c.path) for c in changes if not c.after or c.after.kind != "folder"
        ]
        status["stale"] = [name for name in names if name != MANIFEST]
    status["outputConflicts"] = conflict_records(outputs.conflicts)
    status["kept"] = outputs.kept
    status["notices"] += [line for line in outputs.notices if line not in status["notices"]]
    faults = status["sourceDrift"] or status["missing"] or status["stale"] or outputs.conflicts
    status["clean"] = status["synced"] and not faults
    return status


def conflict_records(conflicts: Iterable[Conflict]) -> list[OutputConflict]:
    """Conflicts for `--json`."""
    return [
        OutputConflict(
            path=c.path,
            reason=c.reason,
            expectedHash=c.expected_hash,
            currentHash=c.current_hash,
            diff=c.diff,
        )
        for c in conflicts
    ]


def inspection(
    outputs: Outputs, adapters: Iterable[tuple[str, str]], skills: Iterable[Skill]
) -> Inspection:
    """List the sources, projections and skills, and those (agent, path) pairs that exist."""

    def described(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, GeneratedFile]]:
        for name, path in dict.fromkeys(pairs):
            if (file := outputs.workspace.root / path).is_file():
                owner = "user" if outputs.owner(path) == "user" else "knight"
                yield (
                    name,
                    {"path": path, "ownership": owner, "currentHash": digest(file.read_bytes())},
                )

    registered = {record["path"] for record in outputs.manifest.records("sources")}
    return Inspection(
        workspace=str(outputs.workspace.root),
        schemaVersion=outputs.manifest.version,
        sources=[
            SourceFile(
                id=s.id,
                domain=s.domain,
                path=s.path,
                ownership="user",
                writePolicy="never",
                currentHash=s.hash,
                registered=s.path in registered,
                size=len(s.body),
                skipped=s.skipped or None,
            )
            for s in outputs.sources
            if s.hash
        ],
        projections=[{"domain": name, **file} for name, file in described(PROJECTIONS.items())],
        adapters=[{"agent": name, **file} for name, file in described(adapters)],
        skills=[skill.cost() for skill in skills],
        heldBack=held_back(outputs.sources),
        notices=notices(outputs.sources),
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
