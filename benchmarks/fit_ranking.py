"""Fit the weights of `knight.index.search.ranking`, cross-validate them, and leave out each signal.

    python benchmarks/fit_ranking.py DATA

It reorders the finalists that the present weights choose, so run it again after a large change.
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from numpy.typing import NDArray
from question_sets import SETS, Question, means, measures, squeeze
from systems import Knight

from knight.hub import Hub
from knight.index.search import ranking

Array = NDArray[Any]

SHARES = {
    "locomo": 1.0,
    "prefeval": 0.4,
    "locomo-long": 0.15,
    "foam": 0.15,
    "locomo-lists": 0.15,
    "prefeval-lists": 0.1,
}
"""How much each set counts in the fit."""
SHOWN = ("locomo", "prefeval", "foam", "locomo-long", "locomo-lists")
FOLDS = 5
GOALS = ((0.4, 0.02), (0.4, 0.02), (0.2, 1e-6))
"""For each right note, any right note and each right line: its share of the loss, and what is
added to its chance, so that a wrong label cannot pull the weights far."""


class Search(NamedTuple):
    """One question's finalists. `fold` is its workspace's place in the set."""

    set: str
    fold: int
    question: Question
    found: ranking.Finalists
    paths: list[str]

    def evidence(self) -> Array:
        """Which finalists hold a labelled line or, where none is labelled, are in a right note."""
        lines, notes = self.question.lines or ("",), self.question.notes
        return np.array(
            [
                path in notes and any(line in squeeze(text.content) for line in lines)
                for path, text in zip(self.paths, self.found.texts, strict=True)
            ]
        )


def searches(data: Path, name: str, others: list[str], model: bool) -> Iterator[Search]:
    """Ask a set's questions, and `others` that nothing in it answers."""
    real, seen = ranking.finalists, []

    def record(corpus: Any, *rest: Any) -> ranking.Finalists | None:
        if found := real(corpus, *rest):
            notes = corpus.notes(found.rows)
            seen.append((found, [notes[note].path for note in corpus.rows.note[found.rows]]))
        return found

    for fold, case in enumerate(SETS[name](data)):
        with (
            Knight(case.notes) as system,
            mock.patch.dict(
                os.environ, system.env | ({} if model else {"KNIGHT_MODEL": "none"}), True
            ),
            mock.patch.object(ranking, "finalists", record),
        ):
            hub = Hub(system.folder)
            hub.search.index()
            for question in [*case.questions, *(Question(text, frozenset()) for text in others)]:
                seen.clear()
                hub.search.search(question.text)
                if seen:
                    yield Search(name, fold, question, *seen[0])
            hub.index.close()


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
    fixed = np.array([ranking.weigh(row.found.inputs, ranking.RULES) for row in rows])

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


def fit_relevance(rows: list[Search], names: list[str]) -> dict[str, float]:
    """Logistic regression: evidence, against the best hits for questions from another set."""
    samples, labels, shares = [], [], []
    for row in rows:
        signals = np.array([row.found.signals[name] for name in names]).T
        evidence = row.evidence()
        if row.question.notes:
            chosen, share = signals[:10][evidence[:10]][:1], 1.0
        else:
            chosen, share = signals[:3], 0.6
        samples += list(chosen)
        labels += [bool(row.question.notes)] * len(chosen)
        shares += [share * (3 if row.set == "foam" else SHARES[row.set] ** 0.5)] * len(chosen)
        if row.set.endswith("-lists") and evidence.any():  # Its neighbours are there by chance.
            beside = abs(row.found.rows - row.found.rows[evidence.argmax()]) == 1
            chosen = signals[beside & ~evidence]
            samples += list(chosen)
            labels += [False] * len(chosen)
            shares += [0.1] * len(chosen)
    inputs, label, weight = np.array(samples, np.float64), np.array(labels), np.array(shares)
    weights, ridge = np.zeros(len(names)), 0.03 * np.eye(len(names))
    for _ in range(20):  # Newton's method.
        chance = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (weight * chance * (1 - chance)) @ inputs + ridge
        slope = inputs.T @ (weight * (chance - label)) + ridge @ weights
        weights -= np.linalg.solve(curvature, slope)
    return dict(zip(names, weights.tolist(), strict=True))


def cross_validate(rows: list[Search], names: list[str]) -> str:
    """Score each workspace with weights that were fitted without it, or any variant of it."""
    scored: dict[str, list[dict[str, float]]] = {name: [] for name in SHARES}
    for fold in range(FOLDS):
        weights = fit_order([row for row in rows if row.fold != fold], names) | ranking.RULES
        for row in (row for row in rows if row.fold == fold):
            notes = np.unique(row.paths, return_inverse=True)[1]
            scores = ranking.order(notes, ranking.weigh(row.found.inputs, weights))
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
    data = parser.parse_args().data
    asked = {
        name: [question.text for case in SETS[name](data) for question in case.questions]
        for name in ("locomo", "prefeval", "foam")
    }
    unrelated = {"foam": (asked["locomo"] + asked["prefeval"])[::7]}
    unrelated |= dict.fromkeys(("locomo", "prefeval", "prefeval-lists"), asked["foam"])

    def report(title: str, weights: dict[str, float]) -> None:
        print(title, {name: round(weight, 1) for name, weight in weights.items()}, flush=True)

    plain = [row for n in ("locomo", "foam") for row in searches(data, n, unrelated[n], False)]
    report("KEYWORD_RELEVANCE", fit_relevance(plain, list(ranking.KEYWORD_RELEVANCE)))
    rows = [row for name in SHARES for row in searches(data, name, unrelated.get(name, []), True)]
    report("RELEVANCE", fit_relevance(rows, list(ranking.RELEVANCE)))
    rows, names = [row for row in rows if row.question.notes], list(ranking.WEIGHTS)
    report("WEIGHTS", fit_order(rows, names))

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
