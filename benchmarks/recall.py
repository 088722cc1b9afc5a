"""Recall and the hooks' speed, through `knight hook` as an agent runs it.

    python benchmarks/recall.py quality DATA [--every N]
    python benchmarks/recall.py speed DOCS [--notes 10000]

DATA is the folder that question_sets.py describes, and DOCS the one that speed.py takes.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from question_sets import coding_prompts, locomo, squeeze
from speed import make_notes, make_questions
from systems import Knight

RUNS = 21


def hook(knight: Knight, session: str, event: str, **fields: str) -> str:
    """One whole hook process, and the text that it adds to the conversation."""
    data = json.dumps({"hook_event_name": event, "session_id": session, **fields})
    command = [knight.program, "hook", "claude"]
    out = subprocess.check_output(command, input=data, env=knight.env, cwd=knight.home, text=True)
    return json.loads(out)["hookSpecificOutput"]["additionalContext"] if out else ""


def quality(data: Path, every: int) -> None:
    """Each prompt opens a conversation of its own, in one of LoCoMo's workspaces."""
    cases, prompts = locomo(data), coding_prompts()
    some, whole, silent, longest = [], [], [], 0
    for number, case in enumerate(cases):
        with Knight(case.notes) as knight:
            knight.index()
            for at, question in enumerate(case.questions[::every]):
                text = hook(knight, f"q{at}", "UserPromptSubmit", prompt=question.text)
                quoted = [line in squeeze(text) for line in question.lines]
                some.append(any(quoted))
                whole.append(all(quoted))
                longest = max(longest, len(text))
            for at, prompt in enumerate(prompts[number :: len(cases)]):
                silent.append(not hook(knight, f"c{at}", "UserPromptSubmit", prompt=prompt))
    for label, results in (
        ("Questions given an evidence line", some),
        ("Questions given every evidence line", whole),
        ("Coding prompts given nothing", silent),
    ):
        print(f"{label}: {sum(results)} of {len(results)} ({statistics.mean(results):.1%})")
    print(f"Longest block: {longest:,} characters")


def speed(source: Path, count: int) -> None:
    """Whole turns, so that each prompt hook finds the turn before it still to be indexed."""
    notes = make_notes(source, count)
    times: dict[str, list[tuple[float, float]]] = {}
    with Knight(notes) as knight:
        knight.index()
        for question in make_questions(notes)[:RUNS]:
            for event, fields in (
                ("SessionStart", {}),
                ("UserPromptSubmit", {"prompt": f"I prefer short answers. {question}"}),
                ("Stop", {"last_assistant_message": f"You asked {question}\n" * 20}),
            ):
                start, cpu = time.perf_counter(), sum(os.times()[2:4])
                hook(knight, "session", event, **fields)
                spent = time.perf_counter() - start, sum(os.times()[2:4]) - cpu
                times.setdefault(event, []).append(spent)
    for event, runs in times.items():
        wall, cpu = (1000 * statistics.median(column) for column in zip(*runs, strict=True))
        print(f"{event}: {wall:.0f} ms ({cpu:.0f} ms of CPU), median of {RUNS}")


def main() -> None:
    """Run one of the two."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("quality", "speed"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question")
    parser.add_argument("--notes", type=int, default=10_000)
    args = parser.parse_args()
    if args.measure == "quality":
        quality(args.folder, args.every)
    else:
        speed(args.folder, args.notes)


if __name__ == "__main__":
    main()
