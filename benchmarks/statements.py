"""Precision and recall of statement detection, on model-written and model-labelled prompts.

    python benchmarks/statements.py [--half tuning|held-out] [--errors] [--data DATA]

Work on the detector with the tuning half only; the held-out half is for the reported figures.
DATA is the folder that question_sets.py describes; its PrefEval files give a check on other text.
"""

import argparse
import json
from pathlib import Path

from question_sets import prefeval

from knight.language.statement_shapes import SHAPES
from knight.language.statements import split_statements

DATA = Path(__file__).parent / "data" / "statements.jsonl"
GROUPS = {
    **{name: {name} for name in SHAPES},
    "correction or preference": {"correction", "preference"},
    "any statement": set(SHAPES),
}


def detected(text: str) -> str | None:
    """The category of a prompt's first statement."""
    return next((category for category, _ in split_statements(text) if category), None)


def main() -> None:
    """Print a table for one half of the set."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=("tuning", "held-out"), default="held-out")
    parser.add_argument("--errors", action="store_true", help="list the prompts that it got wrong")
    parser.add_argument("--data", type=Path, help="also try PrefEval's preferences and requests")
    args = parser.parse_args()
    rows = map(json.loads, DATA.read_text(encoding="utf-8").splitlines())
    cases = [(r["text"], r["label"], detected(r["text"])) for r in rows if r["half"] == args.half]
    print(f"{args.half}: {len(cases)} prompts\n{'':26}{'precision':>16}{'recall':>16}")
    for name, group in GROUPS.items():
        right = sum(label in group and found in group for _, label, found in cases)
        totals = [sum(case[column] in group for case in cases) for column in (2, 1)]
        cells = [f"{right}/{total} {right / max(total, 1):4.0%}" for total in totals]
        print(f"{name:26}{cells[0]:>16}{cells[1]:>16}")
    for text, label, found in cases:
        if args.errors and label != found:
            print(f"{label} taken for {found}: {text}")
    if args.data:
        pairs = [(q.lines[0], q.text) for case in prefeval(args.data) for q in case.questions]
        stated, asked = (sum(bool(detected(pair[at])) for pair in pairs) for at in (0, 1))
        print(f"PrefEval: found in {stated} of {len(pairs)} preferences, and {asked} requests")


if __name__ == "__main__":
    main()
