"""The rows that meet a query's condition.

Operators are decided for a whole note, so `tea AND milk` finds a note with the two on different
lines. What is returned from it are the passages with a wanted word or phrase.
"""

from functools import reduce

import numpy as np

from knight.index.search.corpus import Corpus
from knight.index.search.filters import notes_with
from knight.index.search.query import Clause, Query
from knight.index.store.passages import CONTEXT
from knight.index.store.rows import Mask
from knight.language.terms import STOP_WORDS, fold, query_terms, stem, words

MIN_PREFIX = 3


def spellings(corpus: Corpus, term: str) -> list[str]:
    """The term; or, if it occurs nowhere, the terms that it is the start of."""
    if len(term) < MIN_PREFIX or any(len(corpus.postings(t).rows) for t in (term, CONTEXT + term)):
        return [term]
    return _starting(corpus, term, 5) or [term]


def ranked_terms(corpus: Corpus, query: Query, language: str) -> list[str]:
    """The terms to score. Only a short query is taken to have unfinished words."""
    found = query_terms(query.text, language)
    if len(found) <= 3:
        found = [spelling for term in found for spelling in spellings(corpus, term)]
    for leaf in query.condition.wanted() if query.condition else ():
        if leaf.kind == "prefix":
            found += _starting(corpus, fold(leaf.text), 20)
    return list(dict.fromkeys(found))


def rows_with_any(corpus: Corpus, terms: list[str]) -> Mask:
    """The rows that have one of the terms, in their text or in a heading or title just above."""
    rows = np.zeros(len(corpus.rows), np.bool_)
    for term in terms:
        rows[corpus.postings(term).rows] = True
        rows[corpus.postings(CONTEXT + term).rows] = True
    return rows


def matching(corpus: Corpus, clause: Clause) -> Mask:
    """The passages to choose from."""
    notes, passages = _evaluate(corpus, clause)
    return notes if passages is None else notes & passages


def _evaluate(corpus: Corpus, clause: Clause) -> tuple[Mask, Mask | None]:
    """All rows of the notes that fit, and the rows that show why; None if any of them will do."""
    if clause.kind == "tag":
        return corpus.rows.of_notes(notes_with(corpus.view, "tag", [clause.text])), None
    if not clause.parts:
        rows = _leaf_rows(corpus, clause)
        return corpus.rows.of_notes(corpus.rows.note[rows].astype(np.intp)), rows
    parts = list(clause.parts)
    if clause.kind == "any":
        # Beside a phrase or a group, which are required, loose words only affect the order.
        loose = [
            part for part in parts if part.kind == "word" and fold(part.text) not in STOP_WORDS
        ]
        required = [part for part in parts if part.kind != "word"]
        clause, parts = Clause("and" if required else "or"), required or loose or parts
    found = [_evaluate(corpus, part) for part in parts]
    if clause.kind == "not":
        return ~found[0][0], None
    if clause.kind == "or":
        notes = reduce(np.logical_or, (notes for notes, _ in found))
        if all(rows is None for _, rows in found):
            return notes, None
        return notes, reduce(np.logical_or, (n if r is None else n & r for n, r in found))
    shown = [rows for _, rows in found if rows is not None]
    notes = reduce(np.logical_and, (notes for notes, _ in found))
    return notes, reduce(np.logical_or, shown) if shown else None


def _leaf_rows(corpus: Corpus, leaf: Clause) -> Mask:
    if leaf.kind == "prefix":
        prefix = fold(leaf.text)
        return rows_with_any(corpus, [stem(prefix), *_starting(corpus, prefix, 2000)])
    wanted = words(leaf.text)
    if len(wanted) == 1 and leaf.kind == "word":
        return rows_with_any(corpus, spellings(corpus, stem(wanted[0])))
    rows = corpus.visible & bool(wanted)
    for word in wanted:
        rows &= rows_with_any(corpus, [stem(word)])
    phrase, candidates = f" {' '.join(wanted)} ", np.flatnonzero(rows)
    notes = corpus.notes(candidates)
    for row, text in corpus.texts(candidates).items():
        note = notes[corpus.owner(row)]
        places = (text.content, text.headings, note.title if row == note.first_row else "")
        rows[row] = any(phrase in f" {' '.join(words(place))} " for place in places)
    return rows


def _starting(corpus: Corpus, prefix: str, limit: int) -> list[str]:
    in_context = corpus.completions(CONTEXT + prefix, limit)
    return corpus.completions(prefix, limit) + [term[len(CONTEXT) :] for term in in_context]
