"""What the user decided about candidates.

Each decision is a file of its own that is never edited, so two machines' decisions merge under
git or any file-sync tool. For one id, the latest stands.
"""

import json
import os
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple, get_args

from knight.workspace.conventions import DECISIONS_DIR
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener, Notice
from knight.workspace.plan import Plan
from knight.workspace.scope import EVERYWHERE, KEY
from knight.workspace.secrets import redact
from knight.workspace.text import decode, to_json

Verdict = Literal["accepted", "rejected", "retired"]


class Decision(NamedTuple):
    """A verdict on a text that went, or would have gone, into the file `target`."""

    id: str
    verdict: Verdict
    time: datetime
    text: str
    target: str
    evidence: dict[str, int]
    """How often each wording had been seen by then, by its key."""
    scope: str = EVERYWHERE
    guards: tuple[str, ...] = ()
    """As they are written in the rule's line."""


def read_decisions(workspace: Workspace, listener: Listener) -> list[Decision]:
    """The standing decisions, oldest first. A file that holds none is reported and skipped."""
    found = []
    for path in sorted(filter(os.path.isfile, (workspace.root / DECISIONS_DIR).glob("*.json"))):
        try:
            found.append(_parse(decode(path.read_bytes())))
        except OSError, ValueError, TypeError, KeyError, OverflowError, RecursionError:
            name = f"{DECISIONS_DIR}/{path.name}"
            listener.warn(Notice("rules", f"{name} is no decision.", "Restore or delete it.", name))
    latest = {decision.id: decision for decision in sorted(found, key=lambda d: d.time)}
    return sorted(latest.values(), key=lambda decision: decision.time)


def time_after(earlier: list[Decision]) -> datetime:
    """Now, or just after these decisions where a clock has gone back."""
    return max([datetime.now(UTC), *(d.time + timedelta(microseconds=1) for d in earlier)])


def plan_decision(plan: Plan, decision: Decision) -> None:
    """Have a plan record a decision."""
    name = f"{decision.time:%Y%m%dT%H%M%S%f}-{decision.id}-{decision.verdict}.json"
    record = {**decision._asdict(), "time": decision.time.isoformat()}
    record[KEY] = record.pop("scope")
    plan.write_text(f"{DECISIONS_DIR}/{name}", to_json(record))


def _parse(text: str) -> Decision:
    data = json.loads(text)
    if data["verdict"] not in get_args(Verdict) or not str(data["id"]).isalnum():
        raise ValueError
    return Decision(
        str(data["id"]),
        data["verdict"],
        datetime.fromisoformat(data["time"]).astimezone(UTC),
        redact(str(data["text"])).text,
        str(data["target"]),
        {key: int(count) for key, count in dict(data["evidence"]).items()},
        str(data.get(KEY) or EVERYWHERE),
        tuple(map(str, data.get("guards", ()))),
    )
