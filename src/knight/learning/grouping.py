"""Average-link clustering in bounded memory.

The average similarity between two groups is the product of their mean vectors, so a group is one
row and no matrix of all pairs is kept. Each round offers the nearest neighbours of the rows that
changed, and merges along those offers, best first.
"""

import heapq
import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

_NEIGHBOURS = 8
_BLOCK = 256

# With more groups to choose from, more of them are near by chance, so the bar rises.
_FEW_GROUPS = 48
_RISE_PER_DOUBLING = 0.02
_MOST_RISE = 0.12

PAIR_MARGIN = 0.04
"""Two alone have no third to confirm them, and must be this much closer."""


def group(
    vectors: Vectors,
    threshold: float,
    seeds: Sequence[Sequence[int]],
    are_opposed: Callable[[list[int], list[int]], bool],
) -> list[list[int]]:
    """Every row's number, in groups. The first groups are the seeds, grown but never joined.

    Seeds must be disjoint and not empty. Opposed groups stay apart however near they are.
    """
    groups = _Groups(vectors, threshold, are_opposed)
    for seed in seeds:
        for row in seed[1:]:
            groups.merge(seed[0], row)
        groups.seeded.add(seed[0])
    changed = set(groups.members)
    while changed:
        groups.offer_neighbours(sorted(changed))
        changed = groups.merge_offers()
    found = [sorted(groups.members.pop(seed[0])) for seed in seeds]
    pair_bar = bar(threshold, len(found) + len(groups.members)) + PAIR_MARGIN
    for rows in groups.members.values():
        is_weak = len(rows) == 2 and vectors[rows[0]] @ vectors[rows[1]] < pair_bar
        found += [[row] for row in rows] if is_weak else [sorted(rows)]
    return found


def bar(threshold: float, groups: int) -> float:
    """How alike two groups must be to join, among so many."""
    doublings = math.log2(max(groups / _FEW_GROUPS, 1))
    return threshold + min(_RISE_PER_DOUBLING * doublings, _MOST_RISE)


class _Groups:
    """Groups under the number of one of their rows, and a heap of offers to merge two."""

    def __init__(
        self,
        vectors: Vectors,
        threshold: float,
        are_opposed: Callable[[list[int], list[int]], bool],
    ) -> None:
        self.members = {row: [row] for row in range(len(vectors))}
        self.seeded: set[int] = set()
        self._means = vectors.copy()
        self._owner = list(range(len(vectors)))
        self._threshold = threshold
        self._are_opposed = are_opposed
        self._offers: list[tuple[float, int, int, int]] = []
        self._offered: dict[tuple[int, int], int] = {}

    def merge(self, kept: int, gone: int) -> None:
        rows = self.members.pop(gone)
        share = len(rows) / (len(rows) + len(self.members[kept]))
        self._means[kept] += share * (self._means[gone] - self._means[kept])
        self.members[kept] += rows
        for row in rows:
            self._owner[row] = kept

    def offer_neighbours(self, names: list[int]) -> None:
        live = np.array(list(self.members))
        means = self._means if len(live) == len(self._means) else self._means[live]
        most = min(_NEIGHBOURS + 1, len(live))  # a group is among its own neighbours
        for start in range(0, len(names), _BLOCK):
            block = names[start : start + _BLOCK]
            for name, scores in zip(block, self._means[block] @ means.T, strict=True):
                near = np.flatnonzero(scores >= self._threshold)
                if len(near) > most:
                    near = near[np.argpartition(scores[near], -most)[-most:]]
                for other in live[near].tolist():
                    self._offer(name, other)

    def merge_offers(self) -> set[int]:
        """Merge while the best offer clears the bar, and return the groups that grew."""
        grown = set()
        while self._offers and -self._offers[0][0] >= bar(self._threshold, len(self.members)):
            _, first, second, size = heapq.heappop(self._offers)
            one, other = self._owner[first], self._owner[second]
            if self._size(one, other) != size or one == other:
                self._offer(one, other)  # either has grown since, so the score is out of date
            elif not self._are_opposed(self.members[one], self.members[other]):
                gone, kept = sorted(
                    (one, other), key=lambda name: (name in self.seeded, len(self.members[name]))
                )
                self.merge(kept, gone)
                grown.add(kept)
        return grown & self.members.keys()

    def _size(self, one: int, other: int) -> int:
        return len(self.members[one]) + len(self.members[other])

    def _offer(self, one: int, other: int) -> None:
        pair, size = (min(one, other), max(one, other)), self._size(one, other)
        if one == other or self._offered.get(pair) == size or self.seeded.issuperset(pair):
            return
        self._offered[pair] = size
        score = float(self._means[one] @ self._means[other])
        if score >= self._threshold:
            heapq.heappush(self._offers, (-score, *pair, size))
