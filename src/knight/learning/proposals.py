"""Proposals: changes that wait for the user, each in a file of its own.

An agent's review files them, and so does an agent's edit to a source that all agents load.
"""

import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple, get_args

from knight.errors import RefusedError, UsageError
from knight.learning.guards import RULES_NAME
from knight.workspace import conventions, settings
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener, Notice
from knight.workspace.paths import names_in
from knight.workspace.plan import Plan
from knight.workspace.scope import EVERYWHERE, KEY, folder_for
from knight.workspace.secrets import has_mark, redact
from knight.workspace.text import decode, digest, newline_of, to_json, well_formed, with_newline

FOLDER = "memory/rule-proposals"
LONGEST = 20_000

Kind = Literal["change", "rule", "skill"]


class Proposal(NamedTuple):
    """A `change` puts `new` in place of `old` in the file `target`, or at its end. A `rule` is
    `new`, with no target. A `skill` is named `target`, is used when `why` says, and has `new` as
    its steps."""

    target: str
    new: str
    old: str = ""
    scope: str = EVERYWHERE
    """Where it was said, and so who may see it."""
    why: str = ""
    quotation: str = ""
    source: str = ""
    """The quotation's file and line."""
    kind: Kind = "change"
    time: datetime | None = None

    @property
    def id(self) -> str:
        """The same for the same change, so that one which was rejected stays so."""
        parts = (self.target, self.old.strip(), self.new.strip(), self.scope)
        return digest(well_formed("\0".join(parts)).encode())[:8]


def of_change(target: str, before: str, after: str, scope: str, why: str = "") -> Proposal:
    """The proposal to turn one text of a file into another. It holds the lines that differ, and
    as many before them as it takes to find the place again."""
    old, new = (with_newline(text, "\n").splitlines(keepends=True) for text in (before, after))
    start = end = 0
    while start < min(len(old), len(new)) and old[start].rstrip("\n") == new[start].rstrip("\n"):
        start += 1
    while end < min(len(old), len(new)) - start and old[-1 - end] == new[-1 - end]:
        end += 1
    whole = "".join(old)
    while 0 < start < len(old) and whole.count("".join(old[start : len(old) - end])) != 1:
        start -= 1
    gone, come = ("".join(lines[start : len(lines) - end]) for lines in (old, new))
    if not gone and end:  # at the very top, the place is found by the line after it
        gone, come = old[0], come + old[0]
    return Proposal(target, come, gone, scope, why)


def skill_of(steps: Sequence[str], scope: str) -> Proposal:
    """The proposal of a skill that takes these steps."""
    words = re.findall("[a-z0-9]+", " ".join(steps).lower())
    name = "-".join([word for word in words if word not in ("a", "an", "the")][:6])[:64].strip("-")
    listed = "".join(f"{at}. {step[0].upper()}{step[1:]}.\n" for at, step in enumerate(steps, 1))
    why = f"Use when asked to take these steps together: {', '.join(steps)}."
    return Proposal(
        name or f"steps-{digest(listed.encode())[:6]}", listed, "", scope, why, kind="skill"
    )


def plan_proposal(plan: Plan, proposal: Proposal) -> str:
    """Have a plan file a proposal, unless it is there, and return its id."""
    if len(proposal.old) + len(proposal.new) > LONGEST:
        raise UsageError(f"A proposal holds at most {LONGEST:,} characters.", "Make it smaller.")
    if has_mark(redact(f"{proposal.old}\n{proposal.new}").text):
        raise RefusedError("A proposal cannot hold a secret or private text.", "Leave that out.")
    path = f"{FOLDER}/{proposal.id}.json"
    if plan.node(path) is None:
        fields = proposal._replace(
            why=redact(proposal.why).text, quotation=redact(proposal.quotation).text
        )._asdict()
        fields[KEY], fields["time"] = fields.pop("scope"), datetime.now(UTC).isoformat()
        plan.write_text(path, to_json(fields))
    return proposal.id


def plan_dropping(plan: Plan, needles: Sequence[str]) -> None:
    """Have a plan delete the proposals that hold any of these texts."""
    for name in _files(Workspace(plan.root)):
        text = plan.peek(name)
        if any(json.dumps(needle, ensure_ascii=False)[1:-1] in text for needle in needles):
            plan.delete(name)


def read_proposals(workspace: Workspace, listener: Listener) -> list[Proposal]:
    """Every proposal, decided or not. A file that holds none is reported and skipped."""
    found = []
    for name in _files(workspace):
        try:
            found.append(_parse(decode((workspace.root / name).read_bytes()), workspace))
        except OSError, ValueError, TypeError, KeyError, OverflowError, RecursionError:
            listener.warn(Notice("rules", f"{name} is no proposal.", "Delete it.", name))
    return found


def sources(workspace: Workspace) -> list[str]:
    """The files that all agents load."""
    patterns = (
        n
        for n in names_in(workspace.root / "memory")
        if n.lower().endswith(conventions.PATTERN_ENDINGS)
    )
    names = (*conventions.STANDING_FILES, workspace.config[settings.MEMORY_FILE])
    return list(dict.fromkeys([*names, *(f"memory/{name}" for name in sorted(patterns))]))


def marker_of(line: str) -> str:
    """The indent and bullet that open a line."""
    return "".join(re.findall(r"\A[ \t]*(?:[-*+] +|\d+[.)] +)?", line))


def is_skill_name(name: str) -> bool:
    """Whether every agent accepts this as a skill's name."""
    return re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", name) is not None and len(name) <= 64


def plan_change(plan: Plan, proposal: Proposal) -> None:
    """Have a plan make a proposed change to a source."""
    path = (plan.root / proposal.target).resolve()  # the user asked, wherever they keep the file
    if not proposal.old:
        plan.append(path, proposal.new.rstrip("\n") + "\n")
        return
    text = plan.read_text(path) or ""
    old, new = (with_newline(part, newline_of(text)) for part in (proposal.old, proposal.new))
    if old not in text:
        raise RefusedError(
            f"{proposal.target} no longer has the text that this would replace.",
            f"Make the change by hand, and run `knight rules reject {proposal.id}`.",
        )
    plan.write_text(path, text.replace(old, new, 1))


def _files(workspace: Workspace) -> list[str]:
    return sorted(f"{FOLDER}/{n}" for n in names_in(workspace.root / FOLDER) if n.endswith(".json"))


def _parse(text: str, workspace: Workspace) -> Proposal:
    data = json.loads(text)
    target, new, old, scope, why, quotation, source = (
        redact(well_formed(str(data[key]))).text
        for key in ("target", "new", "old", KEY, "why", "quotation", "source")
    )
    kind, time = data["kind"], datetime.fromisoformat(data["time"]).astimezone(UTC)
    # The file can come from anywhere, so it may name no path but a source or its own rules.
    changeable = [*sources(workspace), f"{folder_for(scope)}/{RULES_NAME}"]
    allowed = {"change": target in changeable, "skill": is_skill_name(target)}
    if kind not in get_args(Kind) or not allowed.get(kind, True):
        raise ValueError
    return Proposal(target, new, old, scope, why, quotation, source, kind, time)
