"""One search: narrow the rows, have them ranked, and fetch a page."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from knight.index.embedding.embedder import Sense
from knight.index.graph.urls import notes_at
from knight.index.search import ranking
from knight.index.search.corpus import Corpus
from knight.index.search.filters import Filters, excluded_notes, note_sets, statement_rows
from knight.index.search.matching import matching, ranked_terms, rows_with_any
from knight.index.search.query import Query
from knight.index.search.ranking import Hit, Question
from knight.index.search.results import Request, Result, Results, page_of
from knight.index.store.rows import Mask
from knight.index.store.view import NoteRef
from knight.language.terms import stem, words
from knight.notes.address import passage_id

DEPTH = 48
"""Hits are ranked this many at a time, so that the pages of one search agree."""


class Lane(NamedTuple):
    """The rows that one model ranks, or that keywords alone do."""

    corpus: Corpus
    meaning: Sense | None
    rows: Mask


def search(lanes: list[Lane], request: Request, query: Query, language: str) -> Results:
    """A page of results, for a query in some language."""
    corpus, meaning, _ = lanes[0]
    page = page_of(request.page, request.page_size)
    filters = request.filters._replace(tags=[*request.filters.tags, *query.tags])
    allowed, statements = _narrow(corpus, filters)
    by_meaning = meaning is not None and request.search_type != "hybrid"
    if request.search_type in ("title", "permalink") and query.text:
        hits = _by_name(corpus, request, query, language, allowed)
        total = len(hits)
    else:
        if query.condition:
            allowed = allowed & matching(corpus, query.condition)
        if query.text:
            terms = [] if by_meaning else ranked_terms(corpus, query, language)
            question = Question(query.text, language, terms, None)
            hits, total = _merged(
                _ranked(own, request, question._replace(meaning=sense), allowed & rows, page.stop)
                for own, sense, rows in lanes
            )
            if query.condition and total == len(hits) and not request.min_similarity:
                # Such as the tagged notes of `tag:x OR word`, which have no word to be ranked by.
                rest = allowed & ~corpus.rows.of_notes([corpus.owner(hit.row) for hit in hits])
                more, count = _listed(corpus, rest, statements, page.stop)
                hits, total = hits + [Hit(hit.row, 0, 0) for hit in more], total + count
        else:
            hits, total = _listed(corpus, allowed, statements, page.stop)
    return Results(
        results=results_of(corpus, hits[page]),
        current_page=request.page,
        page_size=request.page_size,
        total=total,
        has_more=total > page.stop,
        mode="keyword" if meaning is None else "meaning" if by_meaning else "hybrid",
        notices=corpus.view.notices,
    )


def _narrow(corpus: Corpus, filters: Filters) -> tuple[Mask, bool]:
    """The rows that pass, and whether they were chosen one by one rather than by note."""
    allowed, view = corpus.visible, corpus.view
    for notes in note_sets(view, filters):
        allowed = allowed & corpus.rows.of_notes(notes)
    if excluded := excluded_notes(view, filters):
        allowed = allowed & ~corpus.rows.of_notes(excluded)
    rows = statement_rows(view, filters)
    if rows is None:
        return allowed, False
    chosen = np.zeros_like(allowed)
    chosen[rows] = True
    return allowed & chosen, True


def _ranked(
    corpus: Corpus, request: Request, question: Question, allowed: Mask, needed: int
) -> tuple[list[Hit], int]:
    limit = (needed // DEPTH + 1) * DEPTH
    hits = ranking.rank(corpus, question, allowed, limit) if allowed.any() else []
    rows = np.array([hit.row for hit in hits], np.intp)
    if question.meaning and request.min_similarity:
        vector = question.meaning.vector
        kept = corpus.vectors(rows, len(vector)) @ vector >= request.min_similarity
        kept |= rows_with_any(corpus, question.terms)[rows]
        hits = [hit for hit, keep in zip(hits, kept, strict=True) if keep]
    total = len(hits)
    if total >= limit and not question.meaning:
        total = max(total, int(np.count_nonzero(rows_with_any(corpus, question.terms) & allowed)))
    return _ties_by_path(corpus, hits), total


def _merged(rankings: Iterable[tuple[list[Hit], int]]) -> tuple[list[Hit], int]:
    """Two models' scores do not compare, so their hits take turns by relevance, each in order."""
    lists, totals = zip(*rankings, strict=True)
    if len(lists) == 1:
        return lists[0], totals[0]
    turns: list[tuple[float, Hit]] = []
    for hits in lists:
        best_to_come = np.maximum.accumulate([hit.relevance for hit in hits][::-1])[::-1]
        turns += zip(best_to_come.tolist(), hits, strict=True)
    turns.sort(key=lambda turn: -turn[0])
    scores = sorted((hit.score for _, hit in turns), reverse=True)
    return [h._replace(score=s) for (_, h), s in zip(turns, scores, strict=True)], sum(totals)


def _ties_by_path(corpus: Corpus, hits: list[Hit]) -> list[Hit]:
    """Equal scores are ordered by path and line, not by the order in which files were indexed."""
    scores = [round(hit.score, 5) for hit in hits]
    if len(set(scores)) == len(hits) or scores != sorted(scores, reverse=True):
        return hits
    notes, owner = corpus.notes(np.array([hit.row for hit in hits])), corpus.owner
    return sorted(hits, key=lambda hit: (-round(hit.score, 5), notes[owner(hit.row)].path, hit.row))


def _listed(corpus: Corpus, allowed: Mask, every_row: bool, needed: int) -> tuple[list[Hit], int]:
    """With nothing to rank by: newest first, and one passage for each note unless `every_row`."""
    rows = np.flatnonzero(allowed)
    if not every_row:
        rows = rows[np.diff(corpus.rows.note[rows], prepend=0) != 0]
    order = corpus.view.db.column("SELECT id FROM notes ORDER BY modified DESC, path")
    place = np.zeros(max(order, default=0) + 1, np.intp)
    place[order] = np.arange(len(order))
    rows = rows[np.argsort(place[corpus.rows.note[rows]], kind="stable")]
    return [Hit(row, 1.0, 1.0) for row in rows[:needed].tolist()], len(rows)


def _by_name(
    corpus: Corpus, request: Request, query: Query, language: str, allowed: Mask
) -> list[Hit]:
    view = corpus.view
    scored: list[tuple[float, NoteRef]] = []
    if request.search_type == "permalink":
        scored = [(1.0, note) for note in notes_at(view, request.query)]
    elif wanted := words(query.text):
        named = corpus.named(query.text)
        rows = rows_with_any(corpus, ranked_terms(corpus, query, language))
        for note in {*named, *corpus.notes(np.flatnonzero(rows)).values()}:
            share = max(_share(wanted, name) for name in (note.title, *view.aliases(note)))
            if share or note in named:
                scored.append(((share + (note in named)) / 2, note))
    hits = []
    for score, note in sorted(scored, key=lambda pair: (-pair[0], pair[1].path)):
        if len(own := np.flatnonzero(allowed[note.first_row : note.first_row + note.rows])):
            hits.append(Hit(note.first_row + int(own[0]), score, score))
    return hits


def _share(wanted: list[str], name: str) -> float:
    """How much of a name the wanted words make up; 0 unless it has them all."""
    present = words(name)
    has_all = all(any(p.startswith(w) or stem(p) == stem(w) for p in present) for w in wanted)
    return min(len(wanted) / len(present), 1) if has_all else 0


def results_of(corpus: Corpus, hits: list[Hit]) -> list[Result]:
    """Hits as callers get them."""
    rows = np.array([hit.row for hit in hits], np.intp)
    notes, texts, results = corpus.notes(rows), corpus.texts(rows), []
    for hit in hits:
        note, text = notes[corpus.owner(hit.row)], texts[hit.row]
        results.append(
            Result(
                id=passage_id(note.path, text.start_line, text.end_line, text.content),
                file_path=note.path,
                title=note.title,
                permalink=note.permalink,
                content=text.content,
                start_line=text.start_line,
                end_line=text.end_line,
                date=note.date,
                score=round(hit.score, 4),
                relevance=round(hit.relevance, 4),
                type=note.type,
                heading=text.headings.rpartition("\n")[2],
                updated_at=corpus.view.time_of(note),
                superseded=bool(corpus.rows.until[hit.row] <= corpus.view.today),
                repository=note.scope or None,
            )
        )
    return results
