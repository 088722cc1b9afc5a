"""How well, and how fast, `knight rules list` finds lessons.

    python benchmarks/lessons.py [LABELLED.jsonl ...] [--scale 10000]

Rows with the same `lesson` teach the same thing, and null repeats nothing. The label is taken out
before Knight sees a row. Set KNIGHT_MODEL=none to measure by wording alone, or to a model's folder.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

from knight.conversations.conversation import Conversation
from knight.hub import Hub

DATA = Path(__file__).with_name("data")


def store(root, rows, rule=""):
    folder = root / "memory/reflections"
    folder.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps({**row, "lesson": None, "row": n}) + "\n" for n, row in enumerate(rows))
    (folder / "2026-01-01.jsonl").write_text("".join(lines))
    (root / "memory/ai-patterns.md").write_text(f"- {rule}\n" if rule else "")


def groups(hub, rows, rule=""):
    store(hub.workspace.root, rows, rule)
    candidates = hub.learning.rules()["candidates"]
    return [[row["row"] for row in candidate["evidence"]] for candidate in candidates]


def is_same(one, other):
    return one["lesson"] is not None and one["lesson"] == other["lesson"]


def said(root, rows):
    """The groups among corrections, each captured as a conversation of its own."""
    root.mkdir()
    hub = Hub(root)
    notes = [
        hub.conversations.capture(Conversation("claude", str(n), None), "Understood.", row["text"])
        for n, row in enumerate(rows)
    ]
    return [
        sorted(notes.index(row["context"].rpartition(":")[0]) for row in candidate["evidence"])
        for candidate in hub.learning.rules()["candidates"]
    ]


def pairwise(hub, rows):
    return scores(groups(hub, rows), rows)


def scores(grouped, rows):
    found = {pair for group in grouped for pair in combinations(group, 2)}
    true = {(a, b) for a, b in combinations(range(len(rows)), 2) if is_same(rows[a], rows[b])}
    hits = len(found & true)
    return (
        f"precision {hits / max(len(found), 1):.2f}, recall {hits / len(true):.2f}, "
        f"F1 {2 * hits / (len(found) + len(true)):.2f}"
    )


def two_alone(hub, rows):
    """Each pair of reflections in a workspace of its own."""
    pairs = list(combinations([row for row in rows if row["what_failed"]], 2))
    same, other = ([p for p in pairs if is_same(*p) == wanted] for wanted in (True, False))
    found, false = (sum(bool(groups(hub, pair)) for pair in some) for some in (same, other))
    return f"found {found} of {len(same)}, false {false} of {len(other)}"


def covered(hub, rows):
    """One row's advice as a rule written by hand, against its own lesson and the others."""
    lessons = {}
    for row in rows:
        lessons.setdefault(row["lesson"], []).append(row)
    lessons.pop(None, None)
    tallies = {True: [], False: []}
    for rule in (row for row in rows if row["next_time"]):
        for name, members in lessons.items():
            rest = [row for row in members if row is not rule]
            if groups(hub, rest):
                tallies[name == rule["lesson"]].append(not groups(hub, rest, rule["next_time"]))
    own, other = tallies[True], tallies[False]
    return f"own lesson {sum(own)} of {len(own)}, another {sum(other)} of {len(other)}"


def growing(hub, rows):
    """The rows one at a time: does a lesson keep the id under which it was last listed?"""
    kept, last = [], {}
    for count in range(1, len(rows) + 1):
        store(hub.workspace.root, rows[:count])
        candidates = hub.learning.rules()["candidates"]
        now = {c["id"]: {row["row"] for row in c["evidence"]} for c in candidates}
        grown = [name for name, old in last.items() if any(old < new for new in now.values())]
        kept += [name in now for name in grown]
        last = now
    return f"{sum(kept)} of {len(kept)}"


def scale(root, rows, count):
    """Whole processes, on reflections that all differ in their wording."""
    chance = random.Random(1)
    rows = [row for row in rows if row["what_failed"]]
    words = sorted({word for row in rows for word in row["context"].lower().split()})
    many = [
        {**row, "what_failed": f"{row['what_failed']} during {' '.join(chance.sample(words, 3))}"}
        for row in chance.choices(rows, k=count)
    ]
    store(root, many)
    command = [sys.executable, "-m", "knight", "rules", "list", "--json", "--workspace", str(root)]
    for name in ("first run", "once embedded"):
        start = time.monotonic()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        print(
            f"{count:,} reflections, {name}: {time.monotonic() - start:.1f} s, "
            f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", nargs="*", type=Path, help="more labelled sets")
    parser.add_argument("--pairs", action="store_true", help="also try every pair, and every rule")
    parser.add_argument("--scale", type=int, metavar="N", help="also time N reflections")
    args = parser.parse_args()
    paths = [*args.sets, *sorted(DATA.glob("reflections-*.jsonl"))]
    sets = {path.stem: list(map(json.loads, path.read_text().splitlines())) for path in paths}
    everything = [
        {**row, "lesson": row["lesson"] and f"{name} {row['lesson']}"}
        for name, rows in sets.items()
        for row in rows
    ]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KNIGHT_CACHE_DIR"] = f"{scratch}/cache"
        hub = Hub(f"{scratch}/workspace")
        for name, rows in sets.items():
            print(f"{name} ({len(rows)} rows): {pairwise(hub, rows)}")
            print(f"  failures only: {pairwise(hub, [{**r, 'next_time': ''} for r in rows])}")
            if args.pairs:
                print(f"  two alone: {two_alone(hub, rows)}")
                print(f"  ids kept as lessons grew: {growing(hub, rows)}")
                print(f"  covered by a rule: {covered(hub, rows)}")
        print(f"all together ({len(everything)} rows): {pairwise(hub, everything)}")
        corrections = list(map(json.loads, (DATA / "corrections.jsonl").read_text().splitlines()))
        for language in dict.fromkeys(row["language"] for row in corrections):
            rows = [row for row in corrections if row["language"] == language]
            grouped = said(Path(scratch, language), rows)
            print(f"corrections in {language} ({len(rows)} rows): {scores(grouped, rows)}")
        if args.scale:
            scale(hub.workspace.root, everything, args.scale)


if __name__ == "__main__":
    main()
