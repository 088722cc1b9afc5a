"""The one path by which agents, the scheduler and workspace scripts start Knight.

Their entries name `~/.knight/bin/knight` and so never change, which matters to Codex: it asks for
approval again whenever a hook's entry does. Only this file knows where Knight is installed.
"""

import os
import shlex
import sys
from pathlib import Path

from knight.workspace import disk
from knight.workspace.paths import knight_home, private_folder, shorten
from knight.workspace.plan import Plan


def launcher_path() -> Path:
    """Where the launcher is, or will be."""
    return knight_home() / "bin" / "knight"


def plan_launcher(plan: Plan) -> str:
    """Have a plan point the launcher at this installation, and return the launcher's path."""
    path = launcher_path()
    python = shlex.quote(sys.executable)
    # -I: agents run hooks inside projects whose files and PYTHONPATH must not become our code.
    # An installation in the user's site folder needs that folder, so there -E -P stands in.
    isolation = "-I" if sys.prefix != sys.base_prefix else "-E -P"
    script = (
        "#!/bin/sh\n"
        "# Written by `knight setup` and `knight connect`.\n"
        f'[ -x {python} ] && exec {python} {isolation} -m knight "$@"\n'
        'for moved in "$HOME/.local/bin/knight" "$(command -v knight)"; do\n'
        '  [ -x "$moved" ] && ! [ "$moved" -ef "$0" ] && exec "$moved" "$@"\n'
        "done\n"
        'echo "Knight is no longer installed. Install it, then run: knight connect --all" >&2\n'
        '[ "$1" = hook ]\n'
    )
    current, wanted = disk.look(path), disk.Node("file", os.fsencode(script), 0o700)

    def install() -> None:
        private_folder(path.parent)
        disk.swap(path, disk.look(path), wanted)

    # A step, not a change: other workspaces and agents rely on it, so undo must leave it.
    description = f"point {shorten(path)} at this installation"
    if current != wanted and description not in dict(plan.steps):
        plan.then(description, install)
    return str(path)
