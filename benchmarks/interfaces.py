"""Time each command, hook and tool, on the notes of speed.py with two links added to each.

    python benchmarks/interfaces.py DOCS [--notes 10000] [--large-note] [--no-model] [--only TEXT]

The workspace is set up, has four agents connected and a guard, and is indexed. Commands and hooks
are whole processes; tools are calls to a running server. `{n}` is the number of the run. Hooks run
through Claude Code's own entries, in a repository, with and without a server beside them.
"""

import argparse
import shlex
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

from hooks import REPOSITORY, Agent
from speed import make_notes, make_questions, seconds
from systems import KNIGHT, Knight, Server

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
    'write Chore-{n} --content "- [ ] Water plant {n} by Friday"',
    "tasks",
    "tasks --due",
    'tasks done "Water plant {n}"',
    "schema infer note",
    'write Draft-{n} --content "- [fact] Draft {n}"',
    'edit {note} append "- Edit {n}"',
    "move memory/Draft-{n}.md archive/",
    "delete archive/Draft-{n}.md",
    'remember "Locker {n} is ours"',
    'forget "Locker {n} is ours"',
    'remember "Ingrid{n} holds the van keys"',
    "forget --about Ingrid{n} --yes",
    "forget --in shop --plan",
    "why",
    "repositories",
    "seal client-{n}",
    "unseal client-{n}",
    "history",
    "undo --plan",
    'reflect --context "Task {n}" --what_failed "Skipped the tests"',
    'rules add "Never deploy to zone {n}" --in shop --block "deploy {n}"',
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
    "close_task": {"task": "Sweep yard {n}"},
    "list_links": {"identifier": "{note}"},
    "write_note": {"title": "Sketch-{n}", "content": "- [fact] Sketch {n}"},
    "edit_note": {"identifier": "{note}", "operation": "append", "content": "- Line {n}"},
    "move_note": {"identifier": "Sketch-{n}", "destination_folder": "archive"},
    "delete_note": {"identifier": "Sketch-{n}"},
    "remember": {"text": "Shelf {n} is ours"},
    "forget": {"id": "Shelf {n} is ours"},
    "reflect": {"context": "Job {n}", "what_failed": "Skipped the tests"},
    "unreviewed_turns": {},
    "propose_rule": {"text": "Check step {n} first.", "quotation": "{question}"},
    "schema_infer": {"note_type": "note"},
    "schema_validate": {},
}
MOST_RUNS = 50
PAUSE_SECONDS = 0.3
"""Between two hooks, the user types or the model answers."""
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


def hooks(knight: Knight, setting: str) -> dict[str, Callable[[Values], None]]:
    """The hooks of one turn, in their order."""

    def agent(values: Values) -> Agent:
        return Agent(knight, f"{values['session']}-{setting.replace(' ', '-')}")

    steps: dict[str, Callable[[Values], None]] = {
        "SessionStart": lambda values: agent(values).start(),
        "UserPromptSubmit": lambda values: agent(values).prompt(values["question"]),
        "PreToolUse": lambda values: agent(values).call(),
        "PostToolUseFailure": lambda values: agent(values).fail(),
        "Stop": lambda values: agent(values).stop(f"On {values['question']}\n" * 20),
    }
    has = Agent(knight, "").has
    return {f"hook {event}, {setting}": step for event, step in steps.items() if has(event)}


def tool(server: Server, name: str, values: Values) -> None:
    given = TOOLS[name].items()
    server.call(name, **{k: v.format(**values) if isinstance(v, str) else v for k, v in given})


def groups(knight: Knight) -> Iterator[dict[str, Callable[[Values], None]]]:
    """What to time, by label. A group's members take turns, as the hooks of a conversation do."""
    yield hooks(knight, "no server")
    with Server(knight, knight.home / REPOSITORY) as server:
        server.search("warm up")
        time.sleep(3)
        yield hooks(knight, "server")
        for name in TOOLS:
            yield {f"tool {name}": partial(tool, server, name)}
    for line in COMMANDS:
        yield {line: partial(command, knight, line)}


def prepare(knight: Knight, notes: dict[str, str]) -> None:
    """Make the workspace, unless an earlier run has left it."""
    if not (knight.home / REPOSITORY).exists():
        for name in (REPOSITORY, *(f"client-{n}" for n in range(MOST_RUNS))):
            (knight.home / name / ".git").mkdir(parents=True)
        knight.run("setup", "--yes", "--no-heartbeat")
        knight.add(notes)
    knight.add({"yard.md": "".join(f"- [ ] Sweep yard {n}.\n" for n in range(MOST_RUNS))})
    with suppress(RuntimeError):  # It may be there already, and Knight 1.0 has no guards.
        knight.run("rules", "add", "Use pnpm.", "--block", "npm install")
    knight.run("sync", "--all")
    knight.run("connect", "claude", "codex", "gemini", "opencode")
    knight.run("index")


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("source", type=Path, help="a folder with over 2 MB of Markdown")
    parser.add_argument("--notes", type=int, default=10_000, help="how many notes (10000)")
    parser.add_argument("--runs", type=int, default=5, help="runs for each median (5)")
    parser.add_argument("--large-note", action="store_true", help="act on one note of 5 MB")
    parser.add_argument("--no-model", action="store_true", help="search by keyword alone")
    parser.add_argument("--only", default="", help="time only what has this in its label")
    parser.add_argument("--program", default=KNIGHT, help="another installation of Knight")
    parser.add_argument("--home", type=Path, help="keep the workspace here, for the next run")
    args = parser.parse_args()
    notes = linked(make_notes(args.source, args.notes))
    questions = make_questions(make_notes(args.source, 1000))
    subject = list(notes)[1]
    if args.large_note:
        text = "".join(notes.values())
        notes[subject] = (text * (LARGE_BYTES // len(text) + 1))[:LARGE_BYTES] + "\n"
    with Knight({}, args.program, args.home) as knight:
        knight.env |= {"KNIGHT_MODEL": "none"} if args.no_model else {}
        prepare(knight, notes)
        # A kept workspace must not be asked what it has been asked before.
        first = len(list(knight.home.glob("*.jsonl"))) // 2
        print("| | Median (ms) |\n|---|---|")
        for group in groups(knight):
            times: dict[str, list[float]] = {label: [] for label in group if args.only in label}
            for n, label in product(range(args.runs), times):
                question = questions[(first + n + 100 * ("no server" in label)) % len(questions)]
                values = {"n": str(n), "session": str(first + n), "note": subject}
                times[label].append(seconds(group[label], values | {"question": question}))
                time.sleep(PAUSE_SECONDS if label.startswith("hook") else 0)
            for label, runs in times.items():
                print(f"| `{label}` | {1000 * statistics.median(runs):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
