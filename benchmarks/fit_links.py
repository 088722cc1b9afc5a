"""Fit the weights of `knight.index.time.calibration` for the model in use, and cross-validate them.

    python benchmarks/fit_links.py SET... [--among WORKSPACE]...

The sets are those of changes.py. Each pair of a row's statements is a link, and every other pair
that the index offers is taken for none. That includes pairs of the full workspaces' own statements,
so give workspaces of real conversations: they teach what resemblance is worth among many passages.
"""

import argparse
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from changes import FORMS, groups_of, scratch_copy, statement_of, written

from knight.index.time.links import LIKELY, SURE, Judge, Setting
from knight.index.time.threads import Threads, reading
from knight.language.claims import Claim, read_claim

SAMPLE = 500
"""How many of a full workspace's statements are followed."""
RIDGE = 2.0
FOLDS = 5


class Pair(NamedTuple):
    judge: Judge
    old: Claim
    new: Claim
    setting: Setting
    is_link: bool
    story: str
    """Pairs of one story share a fold."""


def pairs_of_case(threads: Threads, case: dict) -> Iterator[Pair]:
    for at, text in enumerate(case["statements"][:-1]):
        old, later = statement_of(threads, text), case["statements"][at + 1 :]
        for claim in (claim for claim in old.claims if claim.text in text):
            for _, new, setting in threads.rivals(old, claim):
                is_link = any(new.text in it for it in later)
                for asked in (case["question"], ""):
                    judge = threads.judge._replace(asked=read_claim(asked))
                    yield Pair(judge, claim, new, setting, is_link, case["question"])


def unrelated_pairs(threads: Threads) -> Iterator[Pair]:
    chance = random.Random(0)
    every = threads.statements.at(threads.corpus.visible.nonzero()[0].tolist())
    own = [it for it in every if it.own and it.claims]
    for old in chance.sample(own, min(SAMPLE, len(own))):
        for claim in threads.focus(old):
            words = claim.text.split()
            start = chance.randrange(len(words))
            asked = read_claim(" ".join(words[start : start + chance.choice((0, 5))]))
            for _, new, setting in threads.rivals(old, claim):
                yield Pair(
                    threads.judge._replace(asked=asked), claim, new, setting, False, old.text
                )


def collect(names: list[str], workspace: Path | None) -> list[Pair]:
    found: list[Pair] = []

    def keep(source, threads: Threads) -> None:
        for pair in source(threads):
            # The weights of terms can be read only while the index is open.
            weights = {term: threads.weight(term) for term in pair.old.words | pair.new.words}
            found.append(pair._replace(judge=pair.judge._replace(weight=weights.__getitem__)))

    with scratch_copy(workspace) as hub:
        hub.search.index()
        hub.index.ask(reading(hub.index, partial(keep, unrelated_pairs)))
        for number, cases in enumerate(group for name in names for group in groups_of(name)):
            for form in (FORMS[0], FORMS[1 + number % 3]):
                with written(hub, form, cases):
                    for case in cases:
                        source = partial(pairs_of_case, case=case)
                        hub.index.ask(reading(hub.index, partial(keep, source)))
    return found


def regress(signs: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Logistic regression by Newton's method. Signs other than 0 or 1 are held back less."""
    ridge = RIDGE * np.diag(np.where(np.isin(signs, (0, 1)).all(0), 1, 0.2))
    ridge[0, 0], weights = 1e-6, np.zeros(signs.shape[1])
    for _ in range(15):
        chances = 1 / (1 + np.exp(-signs @ weights))
        curve = (signs.T * (chances * (1 - chances))) @ signs + ridge
        weights += np.linalg.solve(curve, signs.T @ (links - chances) - ridge @ weights)
    return weights


def fit(pairs: list[Pair]) -> dict[str, float]:
    pairs = [it for it in pairs if it.judge.decided(*it[1:4]) is None]
    rows = [it.judge.signs(*it[1:4]) for it in pairs]
    signs = np.array([list(row.values()) for row in rows], float)
    links = np.array([it.is_link for it in pairs])
    folds = np.array([random.Random(it.story).randrange(FOLDS) for it in pairs])
    chances = np.zeros(len(pairs))
    for fold in range(FOLDS):
        weights = regress(signs[folds != fold], links[folds != fold])
        chances[folds == fold] = 1 / (1 + np.exp(-signs[folds == fold] @ weights))
    for floor in (LIKELY, SURE):
        taken = chances >= floor
        print(
            f"From {floor}: {taken[links].mean():.0%} of {links.sum()} links,",
            f"and {taken[~links].sum()} of {(~links).sum()} other pairs",
        )
    return dict(zip(rows[0], regress(signs, links).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--among", type=Path, action="append", default=[])
    args = parser.parse_args()
    pairs = [pair for workspace in (None, *args.among) for pair in collect(args.sets, workspace)]
    for name, weight in fit(pairs).items():
        print(f"{name:20}{weight:6.1f}")


if __name__ == "__main__":
    main()
