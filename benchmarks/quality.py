"""Score search through the MCP server, with Basic Memory beside Knight if it is given.

    python benchmarks/quality.py DATA [SET ...] [--basic-memory PATH_TO_BM] [--no-model]

docs/search-quality.md describes the data folder, the sets and the measures. The set `recall`
sends LoCoMo's questions, and unrelated coding prompts, through Knight's prompt hook.
"""

import argparse
import json
import subprocess
from collections.abc import Callable
from pathlib import Path

from question_sets import PAGE, SETS, Case, coding_prompts, means, measures, squeeze
from systems import BasicMemory, Knight, System

Start = Callable[[dict[str, str]], System]


def score_search(start: Start, cases: list[Case]) -> str:
    """The mean measures of one system on one set."""
    rows = []
    for notes, questions in cases:
        with start(notes) as system:
            system.index()
            with system.serve() as server:
                rows += [measures(asked, server.search(asked.text, PAGE)) for asked in questions]
    return f"{means(rows)}  ({len(rows)} questions)"


def injected(system: System, prompt: str, conversation: int) -> str:
    """What the prompt hook adds to the first prompt of a Claude Code conversation."""
    event = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": f"benchmark-{conversation}",
        "cwd": str(system.home),
        "prompt": prompt,
    }
    answer = subprocess.run(
        [system.program, "hook", "claude"],
        input=json.dumps(event),
        env=system.env,
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    added = json.loads(answer or "{}").get("hookSpecificOutput", {})
    return squeeze(added.get("additionalContext", ""))


def score_recall(start: Start, cases: list[Case]) -> str:
    """How often the hook brings evidence, and how often it keeps quiet when it has none."""
    answered, unrelated = [], []
    for notes, questions in cases:
        with start(notes) as system:
            system.index()
            for number, asked in enumerate(questions):
                text = injected(system, asked.text, number)
                found = [line in text for line in asked.lines]
                answered.append({"some evidence": any(found), "all evidence": all(found)})
            for number, prompt in enumerate(coding_prompts(), len(questions)):
                unrelated.append({"silent on coding prompts": not injected(system, prompt, number)})
    return f"{means(answered)}  {means(unrelated)}"


def main() -> None:
    """Print a line for each set and system."""
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join([*SETS, "recall"]))
    parser.add_argument("--basic-memory", metavar="PATH_TO_BM")
    parser.add_argument("--no-model", action="store_true", help="Knight by keyword alone")
    options = parser.parse_args()
    if unknown := set(options.sets) - {*SETS, "recall"}:
        parser.error(f"there is no set {unknown.pop()}")

    systems: dict[str, Start] = {"Knight": KeywordKnight if options.no_model else Knight}
    if options.basic_memory:
        systems["Basic Memory"] = lambda notes: BasicMemory(notes, options.basic_memory)
    for name in options.sets or ["locomo", "prefeval", "foam", "recall"]:
        if name == "recall":
            figures = score_recall(systems["Knight"], SETS["locomo"](options.data))
            print(f"{name:15}{'Knight':14}{figures}", flush=True)
            continue
        cases = SETS[name](options.data)
        for label, start in systems.items():
            print(f"{name:15}{label:14}{score_search(start, cases)}", flush=True)


class KeywordKnight(Knight):
    """Knight with the model turned off."""

    def index(self, *, embed: bool = True) -> None:
        self.env["KNIGHT_MODEL"] = "none"
        super().index(embed=False)


if __name__ == "__main__":
    main()
