"""Moving into a workspace that someone already lives in: add beside, never over."""

import os

from knight import __version__
from knight.context.manifest import Manifest, Record, timestamp
from knight.upkeep import configure, gitfiles, scaffold
from knight.upkeep.answers import Answers
from knight.upkeep.knight_os.upgrade import knight_os_scripts
from knight.upkeep.scaffold import Item
from knight.workspace import conventions, templates
from knight.workspace.notices import Notice
from knight.workspace.plan import Plan
from knight.workspace.text import decode, to_json

REPORT = ".knight/adoption-report.md"

_HEADINGS = {
    "preserve": "Preserved",
    "add": "Added",
    "sidecar": "Sidecars",
    "manual": "Manual Review",
}


def plan_contents(plan: Plan, answers: Answers) -> list[Item]:
    """Add the missing folders, templates and launchers, and sidecars beside the user's own."""
    items = [
        *scaffold.plan_folders(plan, (*scaffold.FOLDERS, ".knight")),
        *scaffold.plan_templates(plan, answers.placeholders),
        *scaffold.plan_scripts(plan),
    ]
    preserved = {item.path for item in items if item.action == "preserve"}
    for name, sidecar in conventions.SIDECARS.items():
        text = scaffold.template(name, answers.placeholders)
        if name in preserved and not _is_knights(plan, name, text):
            item = scaffold.plan_file(plan, sidecar, text, why=f"sidecar for your {name}")
            beside = Item(sidecar, "sidecar", f"beside your {name}", name)
            items.append(beside if item.action == "add" else item)
    old = knight_os_scripts(plan.root)
    advice = "still runs knight-os; `knight upgrade --replace-scripts` swaps it and keeps a copy"
    return [Item(item.path, "manual", advice) if item.path in old else item for item in items]


def plan_settings(plan: Plan, answers: Answers) -> list[Item]:
    """Create the config and git's two files. Ones that exist are the user's to change."""
    items = []
    if os.path.lexists(plan.root / conventions.CONFIG):
        items.append(Item(conventions.CONFIG, "manual", "your settings; `knight setup` edits them"))
    else:
        configure.plan_config(plan, plan.root / conventions.CONFIG, configure.settings_of(answers))
        items.append(Item(conventions.CONFIG, "add"))
    for name, lines in gitfiles.LINES.items():
        item = scaffold.plan_file(plan, name, "".join(f"{line}\n" for line in lines))
        node = plan.node(name)
        if name == gitfiles.IGNORE and node and gitfiles.not_ignored(decode(node.data)):
            item = Item(name, "manual", "lacks entries; `knight doctor --fix` adds them")
        items.append(item)
    return items


def plan_records(plan: Plan, manifest: Manifest, items: list[Item], backup: str) -> None:
    """Write the manifest's adoption records, and the report unless there is one."""
    linked = scaffold.obstacle(plan.root, conventions.MANIFEST)
    if manifest.damage:
        items.append(Item(conventions.MANIFEST, "manual", "damaged; `knight sync` rebuilds it"))
    elif linked:
        items.append(Item(conventions.MANIFEST, "manual", linked))
    else:
        _plan_manifest(plan, manifest, items)
    sections = [f"# Adoption report\n\nBackup: `{conventions.BACKUPS_DIR}/{backup}`\n"]
    for action, heading in _HEADINGS.items():
        lines = [
            f"- {item.path}{f': {item.reason}' if item.reason else ''}\n"
            for item in items
            if item.action == action
        ]
        sections.append(f"## {heading}\n" + ("".join(lines) or "- none\n"))
    scaffold.plan_file(plan, REPORT, "\n".join(sections))
    plan.remarks += remarks(items, "preserve", "manual")


def remarks(items: list[Item], *actions: str) -> list[str]:
    """Lines to show with a plan for the items that are no change."""
    return [
        Notice(
            item.action,
            f"  {item.action:<6} {item.path}{f'  ({item.reason})' if item.reason else ''}",
        )
        for action in actions
        for item in items
        if item.action == action
    ]


def _plan_manifest(plan: Plan, manifest: Manifest, items: list[Item]) -> None:
    """Earlier records stay: on a second run, what the first one added would pass for the user's."""
    now, known = timestamp(), {record["path"]: record for record in manifest.records("files")}
    fresh = {
        item.path: _record(item, now)
        for item in items
        if item.path not in known or item.action in ("add", "sidecar")
    }
    if fresh:
        manifest.data |= {
            "version": 1,
            "updatedAt" if "adoptedAt" in manifest.data else "adoptedAt": now,
            "sourceTemplateVersion": __version__,
            "files": list((known | fresh).values()),
        }
        plan.write(conventions.MANIFEST, to_json(manifest.data).encode(errors="replace"))


def _record(item: Item, now: str) -> Record:
    ours = item.action in ("add", "sidecar")
    record: Record = {"path": item.path, "action": item.action}
    record |= {"userOwned": not ours, "managedByKnight": ours}
    if ours:
        template = item.beside or (item.path if item.path in templates.TEMPLATES else None)
        record |= {"createdAt": now, "sourceTemplateVersion": __version__}
        record |= {"source": template and f"templates/{template}", "conflict": item.beside}
    elif item.action == "manual":
        record["reason"] = item.reason
    return record


def _is_knights(plan: Plan, name: str, template: str) -> bool:
    """Whether a file is the template itself or an adapter, so that a sidecar would add nothing."""
    text = plan.peek(name)
    return text.split() == template.split() or conventions.is_generated(text)
