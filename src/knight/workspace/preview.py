"""Plans and differences in words, with secrets held back."""

import os
from itertools import groupby
from pathlib import Path

from knight.workspace.conventions import ENV, MANIFEST
from knight.workspace.plan import Change, Plan
from knight.workspace.secrets import redact
from knight.workspace.text import decode, with_newline

COPIES = "skills"
"""The reason of changes to agents' copies of skills. There can be hundreds, so they are counted."""

_MAX_DIFF_LINES = 60
_MAX_COMPARED_LINES = 2000  # difflib is quadratic


def diff(before: str, after: str, old_name: str, new_name: str) -> str:
    """A short unified diff of two texts, as the secret filter shows them."""
    import difflib

    old, new = (with_newline(redact(text).text, "\n").split("\n") for text in (before, after))
    same = next((n for n, pair in enumerate(zip(old, new, strict=False)) if len(set(pair)) > 1), 0)
    skip = max(0, same - 2) if max(len(old), len(new)) > _MAX_COMPARED_LINES else 0
    part = slice(skip, skip + _MAX_COMPARED_LINES)
    lines = list(difflib.unified_diff(old[part], new[part], old_name, new_name, lineterm="", n=2))
    if skip:
        lines.insert(2, f"(line numbers count from line {skip + 1})")
    if len(lines) > _MAX_DIFF_LINES:
        lines[_MAX_DIFF_LINES:] = [f"… and {len(lines) - _MAX_DIFF_LINES} more lines"]
    return "\n".join(lines)


def _diff_of(plan: Plan, change: Change) -> str:
    before, after = change.before, change.after
    if not (before and after and before.kind == after.kind == "file") or change.path.name == ENV:
        return ""
    if (name := plan.name(change.path)) == MANIFEST:  # its hashes would bury the real changes
        return ""
    return diff(decode(before.data), decode(after.data), name, name)


def _name_of(plan: Plan, change: Change) -> str:
    node = change.after or change.before
    return plan.name(change.path) + ("/" if node and node.kind == "folder" else "")


def describe(plan: Plan, *, diffs: bool = False) -> str:
    """A line for each change, step and remark. A new file's folders go without saying."""
    changes = plan.changes
    implied = {change.path.parent for change in changes if change.action == "create"}
    lines = [f"  {'first':<7}{description}" for description, _ in plan.preludes]
    shown = [change for change in changes if change.why or change.path not in implied]
    for (action, reason), group in groupby(shown, lambda change: (change.action, change.why)):
        run, why = list(group), f"  ({reason})" if reason else ""
        if reason == COPIES and len(run) > 1:
            folder = plan.name(Path(os.path.commonpath([change.path for change in run])))
            lines.append(f"  {action:<7}{len(run)} files and folders in {folder}/{why}")
            continue
        for change in run:
            lines.append(f"  {action:<7}{_name_of(plan, change)}{why}")
            if diffs:
                lines += [f"         {line}" for line in _diff_of(plan, change).split("\n")[2:]]
    lines += [f"  {'run':<7}{description}" for description, _ in plan.steps]
    return "\n".join([*(lines or ["  Nothing to change."]), *plan.remarks])


def as_data(plan: Plan, *, diffs: bool = True) -> dict[str, object]:
    """The same for `--json`."""
    return {
        "title": plan.title,
        "changes": [
            {"action": change.action, "path": _name_of(plan, change), "why": change.why}
            | ({"diff": _diff_of(plan, change)} if diffs else {})
            for change in plan.changes
        ],
        "steps": [description for description, _ in (*plan.preludes, *plan.steps)],
        "remarks": plan.remarks,
    }
