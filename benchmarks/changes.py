"""Everyday facts that change: is the latest word found, and nothing else taken for it?

    python benchmarks/changes.py [--held-out] [--languages] [--verbose]

Each row of data/changes.jsonl has a question, statements from the oldest to the latest, and later
statements that resemble them and replace nothing. The rows are model-written. They are dealt into
six workspaces, in three forms: as conversations, as daily notes, and with the oldest statement
in MEMORY.md. Thresholds were chosen on half of the workspaces; --held-out measures the others.
"""

import argparse
import json
import os
import tempfile
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

from knight.conversations.conversation import Conversation
from knight.hub import Caller, Hub
from knight.index.time.threads import reading

GROUPS = 6
FORMS = ("conversations", "daily notes", "MEMORY.md")


def write(root: Path, form: str, number: int, days_ago: int, text: str, oldest: bool) -> None:
    day = (datetime.now(UTC) - timedelta(days=days_ago)).date()
    opening, line = "", f"- {text}\n"
    if form == "daily notes":
        path = f"memory/{day}.md"
    elif form == "MEMORY.md" and oldest:
        path = "MEMORY.md"
    else:
        path = f"memory/conversations/{day:%Y-%m}/{day}-claude-{number:010x}.md"
        opening = f"---\ntype: conversation\ndate: {day}\n---\n"
        line = f"\n## 10:00\n\n- User: Hi again.\n- User: {text}\n- Claude: Noted.\n"
    file = root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text((file.read_text() if file.exists() else opening) + line)


def measure(root: Path, form: str, cases: list[dict], counts: Counter, verbose: bool) -> None:
    for number, case in enumerate(cases):
        for at, text in enumerate([*case["statements"], *case["others"]]):
            write(root, form, number, 100 - 15 * at - number, text, at == 0)
    hub = Hub(root, caller=Caller.AGENT)
    hub.search.index()
    for number, case in enumerate(cases):
        oldest, latest = case["statements"][0], case["statements"][-1]

        def thread(threads, oldest=oldest):
            every = threads.statements.at(threads.corpus.visible.nonzero()[0].tolist())
            origin = next(statement for statement in every if statement.text == oldest)
            return [step.statement.text for step in threads.after(origin)]

        found = hub.index.ask(reading(hub.index, thread, case["question"]))
        conversation = Conversation("claude", f"question-{number}", root)
        text = hub.conversations.recall(conversation, case["question"], keep=False)
        places = [text.find(said) for said in case["statements"]]
        earlier = [place for place in places[:-1] if place >= 0]
        results = {
            "thread ends at the latest": found[-1:] == [latest],
            "thread has a stranger": not set(found) <= set(case["statements"]),
            "recall gives the latest first": 0 <= places[-1] < min(earlier, default=len(text)),
            "recall gives only earlier ones": bool(earlier) and places[-1] < 0,
        }
        counts.update({"cases": 1, **results})
        if verbose and list(results.values()) != [True, False, True, False]:
            print(f"{form}: {case['question']} {oldest} -> {found} {places}")
    hub.index.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--languages", action="store_true", help="other and mixed languages")
    parser.add_argument("--verbose", action="store_true", help="print each miss")
    args = parser.parse_args()
    name = "changes-languages" if args.languages else "changes"
    lines = (Path(__file__).parent / f"data/{name}.jsonl").read_text().splitlines()
    cases = [json.loads(line) for line in lines]
    for form in FORMS:
        counts = Counter()
        for group in range(args.held_out, GROUPS, 2):
            with tempfile.TemporaryDirectory() as scratch:
                os.environ["KNIGHT_CACHE_DIR"] = f"{scratch}/cache"
                os.environ["XDG_STATE_HOME"] = f"{scratch}/state"
                measure(Path(scratch, "notes"), form, cases[group::GROUPS], counts, args.verbose)
        total = counts.pop("cases")
        print(f"{form}, {total} cases:", "; ".join(f"{k}: {n}" for k, n in counts.items()))


if __name__ == "__main__":
    main()
