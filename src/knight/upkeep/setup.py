"""One plan from setup's answers to a working workspace."""

from dataclasses import replace
from typing import NamedTuple

from knight.agents import delivery
from knight.context.outputs import Outputs
from knight.context.sources import notices
from knight.upkeep import backups, configure, gitfiles, scaffold
from knight.upkeep.answers import Answers, check_place, earlier, unusable
from knight.upkeep.heartbeat.schedule import plan_schedule
from knight.upkeep.knight_os import adopt
from knight.upkeep.knight_os.upgrade import plan_migrations
from knight.workspace import conventions
from knight.workspace.launcher import plan_launcher
from knight.workspace.location import Workspace
from knight.workspace.notices import Listener
from knight.workspace.plan import Plan
from knight.workspace.translation import _


class Setup(NamedTuple):
    """What a setup found and did."""

    adopted: bool
    backup: str | None
    scheduled: bool


def plan_setup(plan: Plan, workspace: Workspace, answers: Answers, listener: Listener) -> Setup:
    """Create the workspace, or add what it lacks and store the answers; then sync."""
    check_place(plan.root)
    before, version = earlier(workspace), workspace.data_version()
    lived_in = scaffold.has_memory(plan.root)
    adopting = lived_in and not version
    plan.mkdir(plan.root, mode=0o700)
    if adopting:
        items = adopt.plan_contents(plan, answers)
    else:
        items = [
            *scaffold.plan_folders(plan),
            *scaffold.plan_templates(plan, answers.placeholders),
            *scaffold.plan_scripts(plan),
        ]
        plan.remarks += adopt.remarks(items, "manual")
    plan_migrations(plan, version, None)
    for name in gitfiles.LINES:
        gitfiles.plan_lines(plan, name)

    plan_launcher(plan)
    if answers.heartbeat is not None:
        possible = plan_schedule(plan, workspace, answers.hours if answers.heartbeat else None)
        answers = replace(answers, heartbeat=answers.heartbeat and possible)
    values = configure.settings_of(answers)
    configure.plan_config(plan, plan.root / conventions.CONFIG, values)
    plan.remarks += [
        _("The stored {key} could not be used, and is now {value}.").format(
            key=key, value=values[key]
        )
        for key in unusable(workspace)
        if key in values
    ]
    configure.plan_keys(plan, answers)
    configure.plan_remembering(plan)
    if version:
        _mention_stale_answers(plan, before, answers)

    outputs, backup = Outputs(workspace, plan), None
    outputs.require_workspace()
    if lived_in and any(plan.root in change.path.parents for change in plan.changes):
        backup = backups.plan_backup(plan, "setup", listener)
        if adopting:
            adopt.plan_records(plan, outputs.manifest, items, backup)
    delivery.plan_workspace(outputs)
    plan.remarks += [*notices(outputs.sources), *delivery.plan_connections(outputs)]
    plan.remarks += [f"{c.path} {c.reason}; see `knight status`." for c in outputs.conflicts]
    return Setup(adopting, backup, bool(answers.heartbeat))


def _mention_stale_answers(plan: Plan, before: Answers, now: Answers) -> None:
    """Setup edits no source, so the user must hear where an earlier answer still stands."""
    pairs = zip(before.placeholders.values(), now.placeholders.values(), strict=True)
    for old in [old for old, new in pairs if old != new and old not in new]:
        names = [
            name
            for name in ("SOUL.md", "IDENTITY.md", "USER.md")
            if (node := plan.node(name)) and old.encode() in node.data
        ]
        if names and len(old) > len("en"):
            plan.remarks.append(
                _("{old} is still named in {names}: edit that by hand.").format(
                    old=old, names=", ".join(names)
                )
            )
