"""Time and peak memory of `knight import` on a synthetic history, which is deleted afterwards.

    python benchmarks/imports.py [--megabytes 1000] [--format claude|chatgpt]

`claude` is one transcript file in which, as in real ones, most bytes are tool output.
`chatgpt` is one conversations.json in which every byte of text is kept.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

TURNS = 20
"""In each conversation."""
START = 1_700_000_000
_CHANCE = random.Random(0)
_WORDS = ["".join(_CHANCE.choices("aeioubcdfglmnrst", k=2 + n % 8)) for n in range(5000)]


def prose(lines: int) -> str:
    """Lines of twenty made-up words."""
    return "\n".join(" ".join(_CHANCE.choices(_WORDS, k=20)) + "." for _ in range(lines))


def claude() -> Iterator[str]:
    """A turn at a time, with 40 KB of tool output."""
    output = [{"type": "tool_result", "content": prose(30)}]
    for turn in count():
        when = datetime.fromtimestamp(START + 600 * turn, UTC).isoformat()
        shared = {"sessionId": str(turn // TURNS), "promptId": str(turn), "timestamp": when}
        work = [("assistant", [{"type": "tool_use"}]), ("user", output)] * 10
        for kind, content in [("user", prose(2)), *work, ("assistant", prose(10))]:
            yield json.dumps({"type": kind, "message": {"content": content}, **shared}) + "\n"


def chatgpt() -> Iterator[str]:
    """A conversation at a time."""
    for number in count():
        mapping = {}
        for at in range(2 * TURNS):
            role, lines = ("assistant", 20) if at % 2 else ("user", 2)
            message = {"author": {"role": role}, "content": {"parts": [prose(lines)]}}
            mapping[str(at)] = {"parent": str(at - 1), "message": message}
        record = {"id": str(number), "create_time": START + 3600 * number, "mapping": mapping}
        yield ("," if number else "[") + json.dumps(record)


def run(folder: Path, history: Path) -> str:
    """One whole process in a scratch home."""
    command = [sys.executable, "-m", "knight", "import", str(history), "--json"]
    environment = {
        "KNIGHT_MODEL": "none",
        "HOME": str(folder),
        "KNIGHT_WORKSPACE": str(folder / "workspace"),
    }
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
        assert child.stdout
        report = json.load(child.stdout)
        usage = os.wait4(child.pid, 0)[2]
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    turns = sum(tally["turns"] for tally in report["agents"].values())
    return (
        f"{turns:,} turns into {report['notes']:,} notes, {time.perf_counter() - start:.0f} s "
        f"({usage.ru_utime + usage.ru_stime:.0f} s of CPU), peak {peak:.0f} MB"
    )


def main() -> None:
    """Import the history twice."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--format", choices=("claude", "chatgpt"), default="claude")
    args = parser.parse_args()
    is_export = args.format == "chatgpt"
    with tempfile.TemporaryDirectory() as name:
        history = Path(name, "conversations.json" if is_export else "history.jsonl")
        Path(name, "workspace").mkdir()
        with history.open("w") as file:
            written, pieces = 0, chatgpt() if is_export else claude()
            while written < args.megabytes * 10**6:
                written += file.write(next(pieces))
            file.write("]" if is_export else "")
        for label in ("First run", "Second run"):
            print(f"{label}: {run(Path(name), history)}", flush=True)


if __name__ == "__main__":
    main()
