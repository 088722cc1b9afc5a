"""Choosing the few hundred passages that are worth a close look."""

import numpy as np

from knight.index.embedding.embedder import Floats
from knight.index.search.corpus import Corpus
from knight.index.search.question import Reading
from knight.index.store.rows import Ints, Mask, among

SHORTLIST = 400
NEAREST = 120
SEEDS = 24
"""How many passages keywords choose, and how many meaning does."""
REACH = 4
"""How many passages on either side are a passage's surroundings."""


def saturation(counts: Ints | Floats, relative_length: Floats) -> Floats:
    """BM25's measure of a term's presence: 1 for once in a text of the usual length."""
    times = counts.astype(np.float32)
    return 2.2 * times / (times + 0.3 + 0.9 * relative_length)


def best(rows: Ints, scores: Floats, count: int, keys: Ints) -> Ints:
    """The `count` best rows. Ties go by `keys`, since row numbers depend on the order of saving."""
    if len(rows) > 4 * count:
        kept = scores >= np.partition(scores, -count)[-count]
        rows, scores = rows[kept], scores[kept]
    return rows[np.lexsort((keys[rows], -scores))[:count]]


def candidates(corpus: Corpus, reading: Reading, allowed: Mask, named: Ints, count: int) -> Ints:
    """Ascending rows: the seeds, at least `count` where so many match, and their surroundings."""
    seeds = [named]
    if reading.by_keyword:
        seeds.append(_by_keyword(corpus, reading, allowed, SEEDS if reading.meaning else count))
    if reading.meaning:
        seeds.append(_by_meaning(corpus, reading, allowed, count))
    around, inside = surroundings(corpus, np.concatenate(seeds), REACH)
    rows = np.sort(around[inside & corpus.visible[around]])
    return rows[np.diff(rows, prepend=-1) > 0]


def surroundings(corpus: Corpus, rows: Ints, reach: int) -> tuple[Ints, Mask]:
    """For each row, the rows within reach, and which of those are in its note."""
    note = corpus.rows.note
    around = rows[:, None] + np.arange(-reach, reach + 1)
    clipped = around.clip(0, len(note) - 1)
    return clipped, (clipped == around) & (note[clipped] == note[rows, None])


def _by_keyword(corpus: Corpus, reading: Reading, allowed: Mask, count: int) -> Ints:
    scores = np.zeros(len(corpus.rows), np.float32)
    for at, term in enumerate(reading.terms):
        weight = term.weight / reading.mass + reading.identifiers[at]
        lengths = reading.relative_lengths(term.rows)
        scores[term.rows] += weight * saturation(term.counts, lengths)
        scores[term.headed] += weight
    scores[reading.mentions] += 0.4
    if reading.periods:
        scores[_dated(corpus, reading, 0)] += 0.01
    rows = np.flatnonzero((scores > 0) & allowed)
    if reading.periods:
        scores[rows] += 0.4 * reading.closeness(rows)
    rows = best(rows, scores[rows], SHORTLIST, corpus.rows.key)

    # A question's words are often spread over neighbouring passages and their headings.
    _, inside = surroundings(corpus, rows, 2)
    first, stop = rows - inside[:, :2].sum(1), rows + inside[:, 2:].sum(1)
    near = reading.headings(rows)
    for at, term in enumerate(reading.terms):
        near[term.rows.searchsorted(stop) > term.rows.searchsorted(first), at] = 1
    covered = near @ reading.weights / reading.mass
    return best(rows, scores[rows] + covered, count, corpus.rows.key)


def _by_meaning(corpus: Corpus, reading: Reading, allowed: Mask, count: int) -> Ints:
    assert reading.meaning and reading.scan
    vector, rows = reading.meaning.vector, reading.scan.nearest(allowed, NEAREST)
    if reading.periods:
        dated = reading.scan.nearest(allowed & _dated(corpus, reading, 7), SEEDS)
        rows = np.concatenate([rows, dated[~among(dated, rows)]])
    scores = corpus.vectors(rows, len(vector)) @ vector
    scores += 0.3 * reading.closeness(rows)
    rows = best(rows, scores, count, corpus.rows.key)
    # In short notes the seeds bring few neighbours, so more of them are needed to fill a page.
    brought = np.cumsum(surroundings(corpus, rows, REACH)[1].sum(1))
    return rows[: max(SEEDS, int(brought.searchsorted(count)) + 1)]


def _dated(corpus: Corpus, reading: Reading, days_after: int) -> Mask:
    day, inside = corpus.rows.day, np.zeros(len(corpus.rows), np.bool_)
    for first, last in reading.periods:
        inside |= (day >= first.toordinal()) & (day <= last.toordinal() + days_after)
    return inside
