"""Fit the regressions of `knight.index.search.relevance`.

    python benchmarks/fit_relevance.py DATA [--multilingual FOLDER]

Each tells a question's evidence from the best hits for questions about something else. The first
half of XQuAD and the personal notes outside `FITTED` take no part, so `languages.py` can check it.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from finalists import Search, searches
from question_sets import SETS, Case, personal, unrelated, xquad

from knight.index.search import relevance

FITTED = ("en", "de", "zh", "ru")
SHARES = {
    "locomo": (4.0, 1.5),
    "prefeval": (1.0, 0.8),
    "prefeval-lists": (0.4, 0.4),
    "foam": (0.8, 1.0),
    "xquad": (0.6, 0.7),
    "xquad-en": (0.6, 2.5),
    "xquad-across": (0.6, 0.7),
    "personal": (1.0, 1.5),
}
"""How much each set's evidence counts in the fit, and how much its unrelated questions do."""
MULTILINGUAL_SHARES = SHARES | {
    "locomo": (3.0, 1.5),
    "prefeval": (0.8, 1.0),
    "prefeval-lists": (0.3, 0.4),
    "foam": (0.6, 1.5),
    "xquad": (0.6, 1.2),
}
FIXED = "corpus_size"
"""These sets are too small and too alike in size to fit this weight, so it stays as it is."""


def training(data: Path, languages: tuple[str, ...], across: bool) -> Iterator[tuple[str, Case]]:
    """Workspaces by the name of their set, each with questions that it answers and others."""
    sets = {name: SETS[name](data) for name in ("locomo", "prefeval", "prefeval-lists", "foam")}
    everyday = unrelated(sets["locomo"] + sets["prefeval"])[::14]
    other = unrelated(sets["foam"]) + unrelated(xquad(data, "en")[1:])[::4]
    for name, cases in sets.items():
        for at, (notes, questions) in enumerate(cases[:3]):
            yield name, Case(notes, questions + (everyday if name == "foam" else other[at::3]))
    pairs = [(code, code) for code in languages]
    if across:
        pairs += [pair for code in languages[1:] for pair in ((code, "en"), ("en", code))]
    for code, asked_in in pairs:
        first, (notes, questions) = xquad(data, code, asked_in)
        step = 1 if code == asked_in else 4
        name = "xquad-across" if step > 1 else "xquad-en" if code == "en" else "xquad"
        yield name, Case(notes, (questions + unrelated([first])[::2])[::step])
        yield "personal", personal(code, asked_in)


def fit(
    rows: list[Search], present: dict[str, float], shares: dict[str, tuple[float, float]]
) -> dict[str, float]:
    """Logistic regression, in which each set has its share however many questions it has."""
    names = [name for name in present if name != FIXED]
    counts = Counter((row.set, bool(row.question.notes)) for row in rows)
    samples = []
    for row in rows:
        signals = np.array([row.found.signals[name] for name in (*names, FIXED)]).T
        evidence, answered = row.evidence(), bool(row.question.notes)
        share = 300 * shares[row.set][not answered] / counts[row.set, answered]
        chosen = signals[:10][evidence[:10]][:1] if answered else signals[:3]
        samples += [(*values, answered, share) for values in chosen]
        if row.set.endswith("-lists") and evidence.any():  # Its neighbours are there by chance.
            beside = abs(row.found.rows - row.found.rows[evidence.argmax()]) == 1
            samples += [(*values, False, share / 4) for values in signals[beside & ~evidence]]
    table = np.array(samples, np.float64)
    inputs, (size, label, weight) = table[:, :-3], table[:, -3:].T
    weights, ridge = np.zeros(len(names)), 0.03 * np.diag([name != "base" for name in names])
    weights[names.index("base")] = -present[FIXED] * size.mean()
    for _ in range(40):  # Newton's method, in half steps.
        chance = 1 / (1 + np.exp(-inputs @ weights - present[FIXED] * size))
        curvature = inputs.T * (weight * chance * (1 - chance)) @ inputs + ridge
        slope = inputs.T @ (weight * (chance - label)) + ridge @ weights
        weights -= np.linalg.solve(curvature, slope) / 2
    return present | dict(zip(names, weights.round(1).tolist(), strict=True))


def main() -> None:
    """Print the weights to copy into the source."""
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--multilingual", metavar="FOLDER", help="the multilingual model")
    args = parser.parse_args()
    models = {"KEYWORDS": "none", "ENGLISH_MODEL": None}
    if args.multilingual:
        models["MULTILINGUAL_MODEL"] = args.multilingual
    for title, model in models.items():
        across = title == "MULTILINGUAL_MODEL"
        cases = training(args.data, FITTED if model else FITTED[:1], across)
        rows = [row for name, case in cases for row in searches(name, [case], model)]
        print(
            title,
            "=",
            fit(rows, getattr(relevance, title), MULTILINGUAL_SHARES if across else SHARES),
            flush=True,
        )


if __name__ == "__main__":
    main()
