"""Time each command, hook and tool, on the notes of speed.py with two links added to each.

    python benchmarks/interfaces.py DOCS [--notes 10000] [--large-note] [--no-model] [--only TEXT]

The workspace is set up, has four agents synced and connected, and is indexed. Commands and hooks
are whole processes; tools are calls to a running server. `{n}` is the number of the run.
"""

import argparse
import shlex
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from speed import make_notes, make_questions, seconds
from systems import Knight, Server

COMMANDS = (
    "status",
    "sync",
    "inspect --agent codex",
    "export claude --output bundle-{n}",
    "connect claude",
    "index",
    "search {question}",
    "search {question} --folder part-0 --after 30d",
    "read {note}",
    "context {note} --depth 2",
    "links {note}",
    "links --unresolved",
    "links --orphans",
    "recent",
    "tasks",
    "schema infer note",
    'write Draft-{n} --content "- [fact] Draft {n}"',
    'edit {note} append "- Edit {n}"',
    "move memory/Draft-{n}.md archive/",
    "delete archive/Draft-{n}.md",
    'remember "Locker {n} is ours"',
    'forget "Locker {n} is ours"',
    "history",
    "undo --plan",
    'reflect --context "Task {n}" --what_failed "Skipped the tests"',
    "rules list",
    "heartbeat",
    "import",
    "doctor",
    "dashboard --no-open",
    "upgrade --plan",
    "adopt --plan",
    "rollback --list",
)

TOOLS: dict[str, dict[str, object]] = {
    "search_notes": {"query": "{question}"},
    "read_note": {"identifier": "{note}"},
    "build_context": {"url": "{note}", "depth": 2},
    "recent_activity": {},
    "list_tasks": {},
    "list_links": {"identifier": "{note}"},
    "write_note": {"title": "Sketch-{n}", "content": "- [fact] Sketch {n}"},
    "edit_note": {"identifier": "{note}", "operation": "append", "content": "- Line {n}"},
    "move_note": {"identifier": "Sketch-{n}", "destination_folder": "archive"},
    "delete_note": {"identifier": "Sketch-{n}"},
    "remember": {"text": "Shelf {n} is ours"},
    "forget": {"id": "Shelf {n} is ours"},
    "reflect": {"context": "Job {n}", "what_failed": "Skipped the tests"},
    "schema_infer": {"note_type": "note"},
    "schema_validate": {},
}
HOOKS = ("SessionStart", "UserPromptSubmit", "Stop")
LARGE_BYTES = 5_000_000

Values = dict[str, str]


def linked(notes: dict[str, str]) -> dict[str, str]:
    """Each note with links to two others, one near and one far."""
    names = [Path(path).stem for path in notes]
    return {
        path: f"{text}- [[{names[at - 1]}]]\n- [[{names[at * 7 % 997 % len(names)]}]]\n"
        for at, (path, text) in enumerate(notes.items())
    }


def command(knight: Knight, line: str, values: Values) -> None:
    knight.run(*(word.format(**values) for word in shlex.split(line)))


def hook(knight: Knight, event: str, values: Values) -> None:
    question = values["question"]
    knight.hook(values["n"], event, prompt=question, last_assistant_message=f"On {question}\n" * 20)


def tool(server: Server, name: str, values: Values) -> None:
    given = TOOLS[name].items()
    server.call(name, **{k: v.format(**values) if isinstance(v, str) else v for k, v in given})


def groups(knight: Knight) -> Iterator[dict[str, Callable[[Values], None]]]:
    """What to time, by label. A group's members take turns, as the hooks of a conversation do."""
    yield {f"hook {event}": partial(hook, knight, event) for event in HOOKS}
    for line in COMMANDS:
        yield {line: partial(command, knight, line)}
    with knight.serve() as server:
        server.search("warm up")
        time.sleep(3)
        for name in TOOLS:
            yield {f"tool {name}": partial(tool, server, name)}


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("source", type=Path, help="a folder with over 2 MB of Markdown")
    parser.add_argument("--notes", type=int, default=10_000, help="how many notes (10000)")
    parser.add_argument("--runs", type=int, default=5, help="runs for each median (5)")
    parser.add_argument("--large-note", action="store_true", help="act on one note of 5 MB")
    parser.add_argument("--no-model", action="store_true", help="search by keyword alone")
    parser.add_argument("--only", default="", help="time only what has this in its label")
    args = parser.parse_args()
    notes = linked(make_notes(args.source, args.notes))
    questions = make_questions(make_notes(args.source, 1000))
    subject = list(notes)[1]
    if args.large_note:
        text = "".join(notes.values())
        notes[subject] = (text * (LARGE_BYTES // len(text) + 1))[:LARGE_BYTES] + "\n"
    with Knight({}) as knight:
        knight.env |= {"KNIGHT_MODEL": "none"} if args.no_model else {}
        knight.run("setup", "--yes", "--no-heartbeat")
        knight.add(notes)
        knight.run("sync", "--all")
        knight.run("connect", "claude", "codex", "gemini", "opencode")
        knight.run("index")
        print("| | Median (ms) |\n|---|---|")
        for group in groups(knight):
            times: dict[str, list[float]] = {label: [] for label in group if args.only in label}
            for n, label in product(range(args.runs), times):
                values = {"n": str(n), "note": subject, "question": questions[n]}
                times[label].append(seconds(group[label], values))
            for label, runs in times.items():
                print(f"| `{label}` | {1000 * statistics.median(runs):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
