"""`.knight/manifest.json`: which sources were seen and which files were generated from them."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Required, TypedDict, cast

from knight import __version__
from knight.context.sources import Source
from knight.errors import RefusedError
from knight.workspace.conventions import MANIFEST
from knight.workspace.plan import Plan
from knight.workspace.text import decode, digest, read_bytes, to_json


class Record(TypedDict, total=False):
    """One file in the manifest. Keys that other programs added are kept as well."""

    path: Required[str]
    id: str
    domain: str
    agent: str | None
    sourceIds: list[str]
    action: str
    reason: str
    source: str | None
    conflict: str | None
    ownership: str
    writePolicy: str
    lastSeenHash: str | None
    driftStatus: str
    generatedHash: str
    generatedAt: str
    conflictStatus: str
    managedByKnight: bool
    userOwned: bool
    createdAt: str
    sourceTemplateVersion: str


SCHEMA_VERSION = 2
_ADAPTER_LAYER = "2"  # adapters that carry the context; those of knight-os only point at it
_LISTS = ("sources", "projections", "adapters", "files")


def timestamp() -> str:
    """Now, as the manifest writes it."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Manifest:
    """Reads versions 1 and 2 and writes 2, keeping the keys that it does not know."""

    def __init__(self, root: Path, raw: bytes | None) -> None:
        self._raw = raw
        self._changed = False
        self.data: dict[str, object] = {}
        self.damage = ""
        """What is wrong with a file that could not be used."""
        if raw is not None:
            self._parse(root / MANIFEST, raw)

    @classmethod
    def read(cls, root: Path) -> Manifest:
        """The manifest of a workspace; an empty one where it has none."""
        return cls(root, read_bytes(root / MANIFEST))

    def _parse(self, path: Path, raw: bytes) -> None:
        try:
            data = json.loads(decode(raw))
        except (ValueError, RecursionError) as error:
            self.damage = f"it is not valid JSON ({error})"
            return
        version = data.get("schemaVersion", 1) if isinstance(data, dict) else None
        if isinstance(version, int | float) and version > SCHEMA_VERSION:
            raise RefusedError(
                f"{path} has schema version {version}, which is newer than this Knight knows "
                f"({SCHEMA_VERSION}).",
                "Upgrade Knight; nothing was changed.",
                file=path,
            )
        if isinstance(version, int) and all(_is_records(data.get(key, [])) for key in _LISTS):
            self.data = data
        else:
            self.damage = "it does not have a manifest's shape"

    @property
    def version(self) -> int:
        """1 without a manifest."""
        return SCHEMA_VERSION if self.data.get("schemaVersion") == SCHEMA_VERSION else 1

    @property
    def is_bundle(self) -> bool:
        """Whether this folder is an export."""
        return "export" in self.data

    @property
    def synced(self) -> bool:
        """Whether projections were ever generated here."""
        return bool(self.records("projections"))

    @property
    def from_knight_os(self) -> bool:
        """Whether the last sync was by knight-os."""
        return self.synced and self.data.get("adapterLayerVersion") != _ADAPTER_LAYER

    def records(self, key: str) -> list[Record]:
        """One of the four lists."""
        found = self.data.get(key)
        return found if isinstance(found, list) else []

    def output(self, path: str) -> Record | None:
        """The record of a generated file, if there is one.

        A version 1 entry has no hash and may hold the user's writing by now, so it is none.
        """
        managed = (record for record in self.records("files") if record.get("managedByKnight"))
        for record in (*self.records("projections"), *self.records("adapters"), *managed):
            if record["path"] == path and recorded_hash(record):
                return record
        return None

    def sidecar_times(self) -> dict[str, float]:
        """When each sidecar was put there."""
        times = {}
        for record in self.records("files"):
            if record.get("action") == "sidecar" and record.get("sourceTemplateVersion") != (
                __version__
            ):
                try:
                    created = datetime.fromisoformat(str(record.get("createdAt")))
                except ValueError:
                    continue
                times[record["path"]] = created.timestamp()
        return times

    def note_sources(self, sources: Sequence[Source]) -> None:
        """Register the sources as they are now."""
        files = {source.path: source for source in sources if source.hash}
        for record in list(self.records("sources")):
            if record["path"] not in files:
                self._drop("sources", record["path"])
        for path, source in files.items():
            fields: dict[str, object] = {
                "id": source.id,
                "domain": source.domain,
                "ownership": "user",
            }
            fields |= {"writePolicy": "never", "lastSeenHash": source.hash, "driftStatus": "clean"}
            self._merge("sources", path, fields, "lastSeenAt")

    def note_output(
        self, path: str, data: bytes, details: Mapping[str, object], status: str = "none"
    ) -> None:
        """Register a generated file. `details` names its agent, or else its domain."""
        hashed: dict[str, object] = {"generatedHash": digest(data)}
        key = "adapters" if "agent" in details else "projections"
        fields = {"ownership": "knight", **hashed, "conflictStatus": status, **details}
        action = "update" if self.output(path) else "create"
        if self._merge(key, path, fields, "generatedAt"):
            fields = {"action": action, "agent": details.get("agent"), **hashed}
            fields |= {"managedByKnight": True, "userOwned": False}
            self._merge("files", path, fields, "updatedAt")

    def forget(self, path: str) -> None:
        """Drop the records of a file that is no longer generated."""
        if self.output(path):
            for key in ("projections", "adapters", "files"):
                self._drop(key, path)

    def save(self, plan: Plan) -> None:
        """Plan the write, if anything changed. A damaged file is kept beside the new one."""
        if not (self._changed or self.from_knight_os):
            return
        if self.damage and self._raw is not None:
            copy = f"{MANIFEST}.damaged-{digest(self._raw)[:8]}"
            plan.write(copy, self._raw, why="the damaged manifest")
        now = timestamp()
        # The version is set below; naming it here makes it the first key of the file.
        data: dict[str, object] = {
            "schemaVersion": 0,
            "createdAt": now,
            **{key: [] for key in _LISTS},
        }
        data |= self.data | {"schemaVersion": SCHEMA_VERSION, "version": 1, "updatedAt": now}
        data |= {"sourceTemplateVersion": __version__, "adapterLayerVersion": _ADAPTER_LAYER}
        plan.write(MANIFEST, to_json(data).encode(errors="replace"))

    def _merge(self, key: str, path: str, fields: Mapping[str, object], time_key: str) -> bool:
        records = self.data[key] = self.records(key)
        record = next((record for record in records if record["path"] == path), None)
        if record is None:
            record = {"path": path}
            records.append(record)
        if {**record, **fields} == record:
            return False
        record.update(cast(Record, {**fields, time_key: timestamp()}))
        self._changed = True
        return True

    def _drop(self, key: str, path: object) -> None:
        self.data[key] = [record for record in self.records(key) if record["path"] != path]
        self._changed = True


def recorded_hash(record: Record | None) -> str | None:
    """A generated file's hash, under its present or its earlier name."""
    found = record and (record.get("generatedHash") or record.get("hash"))
    return found if isinstance(found, str) else None


def _is_records(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(record, dict) and isinstance(record.get("path"), str) for record in value
    )
