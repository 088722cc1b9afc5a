"""Fit the weights of `knight.index.search.ranking`, cross-validate them, and leave out each signal.

    python benchmarks/fit_ranking.py DATA [--multilingual FOLDER]

It reorders the finalists that the present weights choose, so run it again after a large change.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from finalists import Array, Search, searches
from question_sets import SETS, means, measures, xquad

from knight.index.search import ranking
from knight.index.search.signals import weigh

SHARES = {
    "locomo": 1.0,
    "prefeval": 0.4,
    "locomo-long": 0.15,
    "foam": 0.15,
    "locomo-lists": 0.15,
    "prefeval-lists": 0.1,
    "xquad": 2.0,
}
"""How much each set counts in the fit."""
SHOWN = ("locomo", "prefeval", "foam", "locomo-long", "locomo-lists")
FOLDS = 5
GOALS = ((0.4, 0.02), (0.4, 0.02), (0.2, 1e-6))
"""For each right note, any right note and each right line: its share of the loss, and what is
added to its chance, so that a wrong label cannot pull the weights far."""


def minimise(gradient: Any, size: int, steps: int) -> Array:
    """Adam, with a step that shrinks to nothing."""
    weights, mean, square = np.zeros((3, size), np.float32)
    for step in range(1, steps + 1):
        slope = gradient(weights)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        rate = 0.1 * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        weights = weights - rate * mean / (np.sqrt(square) + 1e-9)
    return weights


def fit_order(rows: list[Search], names: list[str]) -> dict[str, float]:
    """Maximise the chance, under a softmax over the finalists, of the right notes and lines."""
    rows = [row for row in rows if len(row.paths) == ranking.ROUND]
    inputs = np.array([[row.found.inputs[name] for name in names] for row in rows], np.float32)
    inputs -= inputs.mean(2, keepdims=True)
    spread = inputs.std((0, 2))
    inputs /= spread[:, None]
    fixed = np.array([weigh(row.found.inputs, ranking.RULES) for row in rows])

    # A target is a group of finalists of which any one would do.
    owners, targets, shares, noises = [], [], [], []
    counts = {name: sum(row.set == name for row in rows) for name in SHARES}
    for at, row in enumerate(rows):
        notes = [np.array(row.paths) == path for path in sorted(row.question.notes)]
        lines = np.eye(ranking.ROUND, dtype=bool)[row.evidence()] if row.question.lines else notes
        for (share, noise), groups in zip(GOALS, (notes, [np.any(notes, 0)], lines), strict=True):
            noises += [[noise]] * len(groups)
            owners += [at] * len(groups)
            targets += list(groups)
            shares += [share * SHARES[row.set] / counts[row.set] / len(groups) for _ in groups]
    owner, target, weight = np.array(owners), np.array(targets), np.array(shares, np.float32)
    floor = np.array(noises, np.float32)
    starts = np.flatnonzero(np.diff(owner, prepend=-1))

    def gradient(weights: Array) -> Array:
        scores = weights @ inputs + fixed
        odds = np.exp(scores - scores.max(1, keepdims=True))
        chances = (odds / odds.sum(1, keepdims=True))[owner]
        hit = (chances * target).sum(1, keepdims=True)
        slopes = np.add.reduceat(weight[:, None] * chances * (hit - target) / (hit + floor), starts)
        return np.asarray((inputs @ slopes[:, :, None]).sum((0, 2)) + 0.002 * weights)

    return dict(zip(names, (minimise(gradient, len(names), 150) / spread).tolist(), strict=True))


def cross_validate(rows: list[Search], names: list[str]) -> str:
    """Score each workspace with weights that were fitted without it, or any variant of it."""
    scored: dict[str, list[dict[str, float]]] = {name: [] for name in SHARES}
    for fold in range(FOLDS):
        weights = fit_order([row for row in rows if row.fold != fold], names) | ranking.RULES
        for row in (row for row in rows if row.fold == fold):
            notes = np.unique(row.paths, return_inverse=True)[1]
            scores = ranking.order(notes, weigh(row.found.inputs, weights))
            hits = [(row.paths[at], row.found.texts[at].content) for at in np.argsort(-scores)]
            scored[row.set].append(measures(row.question, hits))
    return " | ".join(means(scored[name]) for name in SHOWN)


def without_feedback(row: Search) -> Search:
    """The same search, with a passage's own cosine as its `topic`."""
    signals, inputs = row.found.signals, row.found.inputs
    plain = inputs | {"topic": signals["meaning"] - inputs["meaning"]}
    return row._replace(found=row.found._replace(inputs=plain))


def main() -> None:
    """Print the weights to copy into the source, then the ablation."""
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--multilingual", metavar="FOLDER", help="fit this model's weights")
    args = parser.parse_args()
    sets = {name: SETS[name](args.data) for name in SHARES if name in SETS}
    if args.multilingual:  # The first half of XQuAD is left for `languages.py` to check with.
        pairs = {(code, asked_in) for code in ("en", "de", "zh", "ru") for asked_in in (code, "en")}
        sets["xquad"] = [xquad(args.data, *pair)[1] for pair in sorted(pairs)]
    rows = [row for name in sets for row in searches(name, sets[name], args.multilingual)]
    names = list(ranking.MULTILINGUAL_WEIGHTS if args.multilingual else ranking.WEIGHTS)
    print({name: round(weight, 1) for name, weight in fit_order(rows, names).items()}, flush=True)

    print(f"{'Cross-validated':24}{' | '.join(SHOWN)}")
    print(f"{'all signals':24}{cross_validate(rows, names)}", flush=True)
    for name in names:
        # Without `words` or `meaning`, the signals that pool them over neighbours go too.
        kept = [other for other in names if not other.startswith(name)]
        if name == "topic":  # Only its feedback is taken away: the plain cosine stands in.
            figures = cross_validate(list(map(without_feedback, rows)), names)
        else:
            figures = cross_validate(rows, kept)
        print(f"{f'without {name}':24}{figures}", flush=True)


if __name__ == "__main__":
    main()
