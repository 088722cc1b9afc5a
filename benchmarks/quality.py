"""Score search through the MCP server, with Basic Memory beside Knight if it is given.

    python benchmarks/quality.py DATA [SET ...] [--basic-memory PATH_TO_BM] [--no-model]

docs/search-quality.md describes the data folder, the sets and the measures. The set `recall`
sends LoCoMo's questions, and unrelated coding prompts, through Knight's prompt hook, always
with the model.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import recall
from question_sets import PAGE, SETS, Case, means, measures
from systems import BasicMemory, Knight, System

Start = Callable[[dict[str, str]], System]


class KeywordKnight(Knight):
    """Knight with the model turned off."""

    def index(self, *, embed: bool = True) -> None:
        self.env["KNIGHT_MODEL"] = "none"
        super().index(embed=False)


def score_search(start: Start, cases: list[Case]) -> str:
    """The mean measures of one system on one set."""
    rows = []
    for notes, questions in cases:
        with start(notes) as system:
            system.index()
            with system.serve() as server:
                rows += [measures(asked, server.search(asked.text, PAGE)) for asked in questions]
    return f"{means(rows)}  ({len(rows)} questions)"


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
            recall.quality(options.data, every=1)
            continue
        cases = SETS[name](options.data)
        for label, start in systems.items():
            print(f"{name:15}{label:14}{score_search(start, cases)}", flush=True)


if __name__ == "__main__":
    main()
