"""Writing the dashboard's file."""

from pathlib import Path

from knight.errors import RefusedError
from knight.upkeep import gitfiles
from knight.workspace import disk
from knight.workspace.conventions import BACKUPS_DIR, DASHBOARD, DASHBOARD_MARK
from knight.workspace.paths import expand
from knight.workspace.plan import Plan
from knight.workspace.text import digest


def plan_page(plan: Plan, html: str, output: str | Path | None) -> Path:
    """Have a plan write the page for its owner alone and, in the workspace, keep it out of git."""
    chosen = expand(output) if output is not None else plan.root
    chosen = chosen / DASHBOARD if chosen.is_dir() else chosen
    path = chosen.parent.resolve() / chosen.name
    current = plan.read(path)
    if current and DASHBOARD_MARK.encode() not in current:
        if path != plan.root / DASHBOARD:
            raise RefusedError(
                f"{plan.name(path)} exists and is not a dashboard.", "Choose another --output."
            )
        # Most likely the page of knight-os, but nothing shows that it is not the user's.
        copy = f"{BACKUPS_DIR}/dashboard-{digest(current)[:8]}.html"
        plan.mkdir(BACKUPS_DIR, mode=0o700)
        plan.write(copy, current, mode=0o600, why=f"the earlier {DASHBOARD}")
        plan.remarks.append(f"The earlier {DASHBOARD} is kept as {copy}.")
    plan.mkdir(path.parent)
    if path.is_relative_to(plan.root):
        gitfiles.plan_ignore(plan, plan.name(path))
    # Derived, like the index: in the journal it would outlive a purge of its notes.
    page = disk.Node("file", html.encode(errors="replace"), 0o600)
    plan.then(f"write {plan.name(path)}", lambda: disk.swap(path, disk.look(path), page))
    return path
