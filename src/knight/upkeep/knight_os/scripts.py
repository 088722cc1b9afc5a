"""The launchers in a workspace's `scripts/` folder, under the names that knight-os gave them."""

from knight.workspace.launcher import launcher_path
from knight.workspace.paths import shorten
from knight.workspace.text import digest, with_newline

_SEAL = "# Written by Knight; `knight upgrade` refreshes it unless it has been edited. Seal: "

# Plain enough for any python3, since agents call these with whichever comes first on PATH.
_LAUNCHER = '''\
#!/usr/bin/env python3
"""{purpose}"""

import os
import shutil
import sys

given = sys.argv[1:]
words = {words}

if not os.environ.get("KNIGHT_WORKSPACE"):
    script = os.path.realpath(__file__) if os.path.islink(__file__) else os.path.abspath(__file__)
    os.environ["KNIGHT_WORKSPACE"] = os.path.dirname(os.path.dirname(script))

program = os.path.expanduser("{launcher}")
if not os.access(program, os.X_OK):
    try:
        from knight.cli import main
    except (ImportError, SyntaxError):
        program = shutil.which("knight")
    else:
        sys.exit(main(words))
if not program:
    sys.exit("Knight was not found. Install it, then run: knight setup")
os.execv(program, [program] + words)
'''

_SCRIPTS = {
    "write-reflection": ("Log a reflection: `knight reflect`.", '["reflect"] + given'),
    "reflection-analyzer": (
        "Find lessons that recur: `knight rules analyze`.",
        '["rules", "analyze"] + given',
    ),
    "heartbeat": ("Run the periodic upkeep: `knight heartbeat`.", '["heartbeat"] + given'),
    "compress-memory": (
        "Archive old logs: `knight compress`. Without --execute, only show what would move.",
        '["compress"] + given + ([] if "--execute" in given else ["--dry-run"])',
    ),
    "knight-status": ("Check the workspace: `knight doctor`.", '["doctor"] + given'),
}


def script_files() -> dict[str, str]:
    """The text of each launcher, by its path in the workspace."""
    files = {}
    for name, (purpose, words) in _SCRIPTS.items():
        body = _LAUNCHER.format(purpose=purpose, words=words, launcher=shorten(launcher_path()))
        files[f"scripts/{name}.py"] = f"{body}{_SEAL}{_seal(body)}\n"
    return files


def is_unedited_launcher(text: str) -> bool:
    """Whether a script is as some version of Knight wrote it, and so may be replaced."""
    body, _, seal = with_newline(text, "\n").rpartition(_SEAL)
    return seal.strip() == _seal(body)


def is_knight_os_script(text: str) -> bool:
    """Whether a script is the full program that knight-os put there, edited or not."""
    return "[knight]" in text and "knight.config.json" in text


def _seal(body: str) -> str:
    return digest(body.encode(errors="replace"))[:12]
