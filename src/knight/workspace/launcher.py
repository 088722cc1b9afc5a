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
from knight.workspace.translation import _

_RECORD = "knight_os-*.dist-info"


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
        f"for installed in {_installation()}; do\n"
        f'  [ -e "$installed" ] && [ -x {python} ] && exec {python} {isolation} -m knight "$@"\n'
        "done\n"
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


def launcher_problem() -> str | None:
    """Why the launcher does not start Knight, if it does not."""
    import subprocess

    path = launcher_path()
    if not os.access(path, os.X_OK):
        return _("It is missing.")
    if subprocess.run([path, "version"], capture_output=True, check=False).returncode:
        return _("It leads to a Knight that is no longer installed.")
    return None


def _installation() -> str:
    """A shell pattern for a file that exists while this Python has Knight, in any version."""
    for folder in map(Path, sys.path):
        if folder.is_absolute() and any(folder.glob(_RECORD)):
            return f"{shlex.quote(str(folder))}/{_RECORD}"
    return shlex.quote(__file__)
