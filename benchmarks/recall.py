"""What is recalled, through `knight hook` as an agent runs it.

    python benchmarks/recall.py DATA [--every N]

DATA is the folder that question_sets.py describes.
"""

import argparse
import statistics
from contextlib import ExitStack
from pathlib import Path

from question_sets import coding_prompts, locomo, squeeze
from systems import Knight


def quality(data: Path, every: int) -> None:
    """Each prompt opens a conversation of its own, in one of LoCoMo's workspaces."""
    cases, prompts = locomo(data), coding_prompts()
    some, whole, silent, sizes = [], [], [], []
    for number, case in enumerate(cases):
        with Knight(case.notes) as knight, ExitStack() as stack:
            knight.index()
            stack.enter_context(knight.serve())  # It answers the hooks, as beside a real agent.
            for at, question in enumerate(case.questions[::every]):
                text = knight.hook(f"q{at}", "UserPromptSubmit", prompt=question.text)
                quoted = [line in squeeze(text) for line in question.lines]
                some.append(any(quoted))
                whole.append(all(quoted))
                sizes.append(len(text))
            for at, prompt in enumerate(prompts[number :: len(cases)]):
                silent.append(not knight.hook(f"c{at}", "UserPromptSubmit", prompt=prompt))
    for label, results in (
        ("Questions given an evidence line", some),
        ("Questions given every evidence line", whole),
        ("Coding prompts given nothing", silent),
    ):
        print(f"{label}: {sum(results)} of {len(results)} ({statistics.mean(results):.1%})")
    print(f"Characters for a question: {statistics.mean(sizes):,.0f}, and at most {max(sizes):,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question")
    args = parser.parse_args()
    quality(args.data, args.every)


if __name__ == "__main__":
    main()
