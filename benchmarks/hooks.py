"""Time the hooks, and `status` and `sync` with nothing to do, each as a whole process.

    python benchmarks/hooks.py DOCS [--notes 10000] [--model FOLDER]

The notes are those of speed.py, beside a fresh setup with four agents synced and connected, in a
scratch home. Without a model, recall is by keyword.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from speed import make_notes, make_questions

RUNS = 21


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a folder with over 2 MB of Markdown")
    parser.add_argument("--notes", type=int, default=10_000, help="how many notes (10000)")
    parser.add_argument("--model", default="none", help="the embedding model's folder")
    args = parser.parse_args()
    notes = make_notes(args.source, args.notes)
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as home:
        root = Path(home, "workspace")
        variables = {"HOME": home, "KNIGHT_WORKSPACE": str(root), "KNIGHT_MODEL": args.model}

        def knight(label: str, *words: str, **event: str) -> None:
            began, used = time.perf_counter(), _cpu_seconds()
            subprocess.run(
                [sys.executable, "-m", "knight", *words],
                input=json.dumps({"cwd": home, **event}).encode(),
                env={"PATH": os.defpath, **variables},
                stdout=subprocess.DEVNULL,
                check=True,
            )
            times[label].append((time.perf_counter() - began, _cpu_seconds() - used))

        knight("", "setup", "--yes", "--no-heartbeat")
        for name, text in notes.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        knight("", "sync", "--all")
        knight("", "connect", "claude", "codex", "gemini", "opencode")
        knight("", "index")
        for question in make_questions(notes)[:RUNS]:
            knight("status", "status")
            knight("sync", "sync")
            for name in ("SessionStart", "UserPromptSubmit", "Stop"):
                turn = {"session_id": question, "prompt": question, "last_assistant_message": "So."}
                knight(name, "hook", "claude", hook_event_name=name, **turn)
    del times[""]
    print("| Median of 21 (ms) | Wall | CPU |\n|---|---|---|")
    for label, runs in times.items():
        wall, cpu = (statistics.median(column) * 1000 for column in zip(*runs, strict=True))
        print(f"| {label} | {wall:.0f} | {cpu:.0f} |")


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
