"""Time Knight, and Basic Memory beside it, on notes cut from a folder of Markdown.

    python benchmarks/speed.py DOCS [--notes 1000] [--basic-memory PATH_TO_BM]

The first 1,000 notes are real: runs of whole paragraphs, 2 MB in all. Any more are synthetic:
the same paragraphs dealt out again, after a line of their own.
"""

import argparse
import json
import os
import random
import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from systems import BasicMemory, Knight, System

REAL_NOTES = 1000
NOTE_BYTES = 2000
QUESTIONS = 200
RUNS = 5

MEASURES = {
    "keywords": "First index, to keyword search (s)",
    "embedded": "First index, fully embedded (s)",
    "keywords_cpu": "Processor time to keyword search (s)",
    "embedded_cpu": "Processor time to fully embedded (s)",
    "unchanged": "Index with nothing changed (s)",
    "cli": "One CLI search, whole process (s)",
    "start": "MCP start to first result (s)",
    "warm": "Warm search over MCP, median (ms)",
    "warm95": "Warm search over MCP, 95th percentile (ms)",
    "memory": "Server's peak memory (MB)",
    "write": "Write a note over MCP and find it by keyword, median (ms)",
}


def paragraphs(page: Path) -> list[str]:
    """A page's body, cut at the blank lines that are not inside a code fence."""
    text = re.sub(r"\A---\n.*?\n---\n", "", page.read_text("utf-8", "replace"), flags=re.S)
    found: list[str] = []
    for piece in filter(str.strip, text.split("\n\n")):
        if found and found[-1].count("```") % 2:
            found[-1] += f"\n\n{piece}"
        else:
            found.append(piece)
    return [piece for piece in found if len(piece) < 2 * NOTE_BYTES and piece.count("```") % 2 == 0]


def make_notes(source: Path, count: int) -> dict[str, str]:
    """The same notes on every run."""
    pool = []
    for page in sorted(source.rglob("*.md")):
        text = ""
        for piece in paragraphs(page):
            if text and len(text) + len(piece) / 2 > NOTE_BYTES:
                pool.append((page.stem, text))
                text = ""
            text += f"{piece}\n\n"
    real = min(count, REAL_NOTES)
    if len(pool) < real:
        raise SystemExit(f"{source} has text for {len(pool)} notes, and {real} are needed.")
    chance = random.Random(0)
    chosen = chance.sample(pool, real)
    # These are cut so that they make the same passages wherever they stand.
    whole = r"(?m)(?:\A|(?<=\n\n))(?:#.*\n\n)?[^#\s](?:.+\n)+\n"
    pieces = [p for _, text in chosen for p in re.findall(whole, text) if "```" not in p]
    for number in range(real, count):
        text = f"Entry {number}.\n\n"
        while len(text) < NOTE_BYTES - 300:
            text += chance.choice(pieces)
        chosen.append((chosen[number % real][0], text))
    return {f"part-{at // 100}/{name}-{at}.md": text for at, (name, text) in enumerate(chosen)}


def make_questions(notes: dict[str, str]) -> list[str]:
    """Questions of nine words, common ones among them, taken from the notes' prose."""
    text = "\n".join(list(notes.values())[:REAL_NOTES])
    runs = sorted(set(re.findall(r"(?<= )(?:[a-z]{2,20} ){6}[a-z]{2,20}", text)))
    return [f"how does {run}?" for run in random.Random(0).sample(runs, QUESTIONS)]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """Wall-clock time. Work that reports an empty result fails, rather than look fast."""
    start = time.perf_counter()
    if work(*arguments) in (0, []):
        raise RuntimeError(f"Nothing was found for {arguments}.")
    return time.perf_counter() - start


def processor_seconds() -> float:
    """What finished child processes have used. Other load changes it far less than the clock."""
    times = os.times()
    return times.children_user + times.children_system


def report(system: System, found: dict[str, float]) -> None:
    """Progress, with the load that it was measured under."""
    figures = ", ".join(f"{key} {value:.3g}" for key, value in found.items())
    print(f"{system.name}: {figures}; load {os.getloadavg()[0]:.1f}", file=sys.stderr)


def measure(system: System, questions: list[str]) -> dict[str, float]:
    """Every figure for one system. Short measures are medians."""
    before = processor_seconds()
    found = {"keywords": seconds(lambda: system.index(embed=False))}
    found["keywords_cpu"] = processor_seconds() - before
    report(system, found)
    found["embedded"] = found["keywords"] + seconds(system.index)
    found["embedded_cpu"] = processor_seconds() - before
    report(system, found)
    found["unchanged"] = statistics.median(seconds(system.index) for _ in range(RUNS))
    found["cli"] = statistics.median(seconds(system.search_once, q) for q in questions[:RUNS])
    report(system, found)
    starts = []
    for question in questions[:3]:
        start = time.perf_counter()
        with system.serve() as server:
            server.search(question)
            starts.append(time.perf_counter() - start)
    found["start"] = statistics.median(starts)
    with system.serve() as server:
        server.search(questions[-1])
        time.sleep(20)  # Both systems check the folder in the background when they start.
        warm = [1000 * seconds(server.search, question) for question in questions]
        found["warm"] = statistics.median(warm)
        found["warm95"] = statistics.quantiles(warm, n=20)[-1]
        found["memory"] = server.peak_megabytes()

        report(system, found)

        def write(word: str) -> None:
            server.call("write_note", title=word, content=f"- [fact] {word}x", directory="new")
            deadline = time.monotonic() + 30
            while not server.search(f"{word}x", search_type="text"):
                if time.monotonic() > deadline:
                    raise RuntimeError(f"{system.name} never found the note {word}.")

        found["write"] = statistics.median(1000 * seconds(write, f"zq{n}") for n in range(21))
    return found


def table(figures: dict[str, dict[str, float]]) -> str:
    """Markdown, with how many times better Knight is where there is a comparison."""
    compared = figures.keys() >= {Knight.name, BasicMemory.name}
    rows = [["", *figures, *["Ratio"] * compared]]
    rows.append(["---"] * len(rows[0]))
    for key, label in MEASURES.items():
        values = [found[key] for found in figures.values()]
        rows.append([label, *(f"{v:.3g}" if v < 1000 else f"{v:,.0f}" for v in values)])
        if compared:
            rows[-1].append(f"{figures[BasicMemory.name][key] / figures[Knight.name][key]:.1f}×")
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("source", type=Path, help="a folder with over 2 MB of Markdown")
    parser.add_argument("--notes", type=int, default=REAL_NOTES, help="how many notes (1000)")
    parser.add_argument("--basic-memory", metavar="PROGRAM", help="also time this `bm`")
    parser.add_argument("--keep", type=Path, help="a JSON file to keep Basic Memory's figures in")
    args = parser.parse_args()
    notes = make_notes(args.source, args.notes)
    questions = make_questions(notes)
    print(f"{len(notes):,} notes, {sum(len(t.encode()) for t in notes.values()) / 1e6:.1f} MB\n")
    figures = {}
    if args.keep and args.keep.exists():
        figures[BasicMemory.name] = json.loads(args.keep.read_text())
    elif args.basic_memory:
        with BasicMemory(notes, args.basic_memory) as other:
            figures[other.name] = measure(other, questions)
        if args.keep:
            args.keep.write_text(json.dumps(figures[other.name]))
    with Knight(notes) as knight:
        figures[knight.name] = measure(knight, questions)
    print(table(figures))


if __name__ == "__main__":
    main()
