"""Everyday facts that change: is the latest word found, and nothing else taken for it?

    python benchmarks/changes.py [SET] [--among WORKSPACE]... [--form FORM]... [--verbose]

A set is a file in data/: changes, changes-languages, or either with -held-out, on which nothing
was fitted. Each row has a question, statements from the oldest to the latest, and later statements
that resemble them and replace nothing. The rows are model-written. A few at a time are written
into an empty workspace, or with --among into a copy of a full one, in each of five forms.
"""

import argparse
import json
import math
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from systems import model_folder

from knight.conversations.conversation import Conversation
from knight.hub import Caller, Hub
from knight.index.time.statements import Statement
from knight.index.time.threads import Threads, reading

FORMS = ("conversations", "in passing", "paragraphs", "daily notes", "MEMORY.md")
"""In passing, a statement stands between other sentences. In a paragraph of an undated note and
in MEMORY.md, only the oldest one stands, and the others are said in conversations."""

_REQUESTS = (
    "Could you tidy up the wording of this paragraph when you get a moment?",
    "Thanks, that helped a lot. What else should I keep in mind?",
    "Sorry for the slow answer, it has been a busy few days.",
    "Can you give me a short summary of the main points?",
    "Let's pick this up again after the break. Does that suit you?",
)
_REMARKS = (
    "There were a few other options, but none seemed worth the trouble at the time.",
    "It has worked well enough so far and nobody has complained.",
    "The details are written down elsewhere.",
)


def groups_of(name: str) -> list[list[dict]]:
    """A set's rows, in groups that hold no two on one subject."""
    lines = (Path(__file__).parent / f"data/{name}.jsonl").read_text().splitlines()
    count = math.ceil(len(lines) / (8 if "languages" in name else 15))
    return [list(map(json.loads, lines[at::count])) for at in range(count)]


@contextmanager
def scratch_copy(workspace: Path | None) -> Iterator[Hub]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KNIGHT_MODEL"] = os.environ.get("KNIGHT_MODEL") or str(model_folder())
        os.environ["HOME"] = scratch
        root = Path(scratch, "notes")
        shutil.copytree(workspace, root) if workspace else root.mkdir()
        hub = Hub(root, caller=Caller.AGENT)
        yield hub
        hub.index.close()


@contextmanager
def written(hub: Hub, form: str, cases: list[dict]) -> Iterator[None]:
    """Have the statements of some cases in the workspace for a while."""
    before: dict[Path, str | None] = {}
    for number, case in enumerate(cases):
        for at, text in enumerate([*case["statements"], *case["others"]]):
            day = (datetime.now(UTC) - timedelta(days=120 - 15 * at - number)).date()
            opening, line = "", f"- {text}\n"
            if form == "daily notes":
                path = f"memory/{day}.md"
            elif form == "paragraphs" and at == 0:
                path, line = f"notes/{number}.md", f"{text} {' '.join(_REMARKS[number % 3 :])}\n"
            elif form == "MEMORY.md" and at == 0:
                path = "MEMORY.md"
            else:
                path = f"memory/conversations/{day:%Y-%m}/{day}-claude-{number:010x}.md"
                opening = f"---\ntype: conversation\ndate: {day}\n---\n"
                before_it, after_it = _REQUESTS[(number + at) % 5], _REQUESTS[number % 4]
                around = [before_it, text, after_it][: 2 + number % 2]
                said = " ".join(around) if form == "in passing" else text
                line = f"\n## 10:00\n\n- User: {said}\n- Claude: Noted.\n"
            file = hub.workspace.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            held = file.read_text() if file.exists() else None
            before.setdefault(file, held)
            file.write_text((held or opening) + line)
    hub.search.index()
    yield
    for file, held in before.items():
        file.unlink() if held is None else file.write_text(held)


def statement_of(threads: Threads, text: str) -> Statement:
    rows = threads.corpus.view.db.column("SELECT row FROM passages WHERE instr(content, ?)", text)
    return threads.statements.at(row for row in rows if threads.corpus.visible[row])[0]


def measure(hub: Hub, case: dict, number: int) -> tuple[dict[str, bool], str]:
    def thread(threads: Threads) -> list[str]:
        steps = threads.after(statement_of(threads, case["statements"][0]))
        return [step.statement.text for step in steps]

    found = hub.index.ask(reading(hub.index, thread, case["question"]))
    conversation = Conversation("claude", f"question-{number}", hub.workspace.root)
    text = hub.conversations.recall(conversation, case["question"], keep=False)
    places = [text.find(said) for said in case["statements"]]
    earlier = [place for place in places[:-1] if place >= 0]
    results = {
        "thread ends at the latest": bool(found) and case["statements"][-1] in found[-1],
        "thread has a stranger": not all(any(map(it.count, case["statements"])) for it in found),
        "recall gives the latest first": 0 <= places[-1] < min(earlier, default=len(text)),
        "recall gives only earlier ones": bool(earlier) and places[-1] < 0,
    }
    return results, f"{case['question']} {case['statements']} -> {found} {places}"


def unasked(threads: Threads) -> tuple[int, list[str]]:
    """How many statements of the user's a workspace has, and those that get a later word."""
    every = threads.statements.at(threads.corpus.visible.nonzero()[0].tolist())
    own = [statement for statement in every if statement.own and statement.claims]
    steps = filter(None, map(threads.contradiction, own))
    return len(own), [f"{it.chance:.2f} {it.earlier.text} -> {it.claim.text}" for it in steps]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", default="changes")
    parser.add_argument("--among", type=Path, action="append")
    parser.add_argument("--form", choices=FORMS, action="append")
    parser.add_argument("--verbose", action="store_true", help="print each miss")
    args = parser.parse_args()
    counts = {form: Counter[str]() for form in args.form or FORMS}
    for workspace in args.among or [None]:
        with scratch_copy(workspace) as hub:
            if workspace:
                hub.search.index()
                total, links = hub.index.ask(reading(hub.index, unasked))
                print(f"{workspace}: {len(links)} of its own {total} statements get a later word")
                print(*links if args.verbose else (), sep="\n")
            for form, count in counts.items():
                for cases in groups_of(args.set):
                    with written(hub, form, cases):
                        for number, case in enumerate(cases):
                            results, story = measure(hub, case, number)
                            count.update({"cases": 1, **results})
                            if args.verbose and [*results.values()] != [True, False, True, False]:
                                print(story)
    for form, count in counts.items():
        total = count.pop("cases")
        print(f"{form}, {total} cases:", "; ".join(f"{k}: {n}" for k, n in count.items()))


if __name__ == "__main__":
    main()
