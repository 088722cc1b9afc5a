"""Earlier work on the files in play: those that a prompt names, or its conversation has changed.

In real conversations, shared files tell far better than shared words which earlier turns changed
what the present one will. Shared words then choose among those turns.
"""

import math
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from knight.conversations.conversation_notes import conversation_key
from knight.conversations.exchanges import CHANGED, Exchange, Exchanges, changed_at
from knight.conversations.overlap import Subject
from knight.index import conversations
from knight.index.search.corpus import Corpus
from knight.index.store.rows import Ints, among
from knight.index.store.view import NoteRef
from knight.language.terms import terms

WEIGHTS = {"base": -1.8, "changed": 2.7, "named": 4.4, "age": -0.2}
"""Their sum is the log of the odds that a turn changed a file which this one will change."""
LIKELY = 0.35
EVIDENCE = 0.9
"""What a turn must share of the prompt's subject, unless the prompt names a seldom changed file."""

_FADING = 0.7
"""A file that this conversation changed counts this much less with each turn since."""
_OWN_TURNS = 8
_FINALISTS = 6
_SELDOM = 3
_MOST_FILES = 20
_MOST_TURNS = 40
"""For each file, only the turns that changed it last are weighed."""


class Related(NamedTuple):
    """An earlier turn, how likely it is to matter, and the files in play that it changed."""

    exchange: Exchange
    chance: float
    files: list[str]


class _Change(NamedTuple):
    note: NoteRef
    line: int
    files: tuple[str, ...]


def related_work(
    corpus: Corpus,
    exchanges: Exchanges,
    own: Sequence[Exchange],
    named: Sequence[str],
    subject: Subject,
) -> list[Related]:
    """The turns of this repository that are likely to matter, the best first."""
    changed = {
        name: _FADING**back
        for back, exchange in reversed(list(enumerate(own[: -_OWN_TURNS - 1 : -1])))
        for name in exchange.changed
    }
    changed = dict(sorted(changed.items(), key=lambda it: -it[1])[:_MOST_FILES])
    if not (changed or named):
        return []
    key = conversation_key(own[0].note.path) if own else None
    changes = [
        change
        for change in _changes(corpus, [*changed, *named])
        if conversation_key(change.note.path) != key
    ]
    counts: dict[str, int] = {}
    for name in (name for change in changes for name in change.files):
        counts[name] = counts.get(name, 0) + 1
    meant = {name: 1.0 for name in counts if any(_is_called(name, word) for word in named)}
    in_play = {"changed": _shares(changed, counts), "named": _shares(meant, counts)}
    notes = sorted({(it.note.date or "", it.note.modified) for it in changes}, reverse=True)
    ages = {note: age for age, note in enumerate(notes)}
    scored = []
    for change in changes:
        signals = {
            signal: sum(shares.get(name, 0) for name in change.files) / len(change.files) ** 0.15
            for signal, shares in in_play.items()
        }
        signals["base"] = 1
        signals["age"] = math.log(1 + ages[change.note.date or "", change.note.modified])
        odds = sum(WEIGHTS[signal] * value for signal, value in signals.items())
        scored.append((1 / (1 + math.exp(-odds)), change))
    scored.sort(key=lambda it: (it[0], it[1].note.path, it[1].line), reverse=True)
    found = []
    for chance, change in scored[:_FINALISTS]:
        if chance >= LIKELY and (exchange := exchanges.at(change.note.path, change.line)):
            files = [name for name in change.files if name in meant or name in changed]
            evidence = subject.overlap(exchange.gist()).evidence
            if evidence >= EVIDENCE or any(it in meant and counts[it] <= _SELDOM for it in files):
                found.append((chance * (1 + evidence), Related(exchange, chance, files)))
    return [related for _, related in sorted(found, key=lambda it: -it[0])]


def _changes(corpus: Corpus, names: Sequence[str]) -> list[_Change]:
    """The lists of changed files, in the viewer's repository, that may hold one of these names."""
    rows: set[int] = set()
    label = terms(CHANGED)
    for name in names:
        parts = [*label, *filter(str.isalnum, terms(name.rpartition("/")[2]))]
        found = reduce(_common, (corpus.postings(part).rows for part in parts))
        rows.update(
            found[np.argsort(corpus.rows.day[found], kind="stable")][-4 * _MOST_TURNS :].tolist()
        )
    lines = changed_at(corpus.view, rows)
    notes = corpus.notes(np.array(list(lines), np.intp))
    scopes = conversations.own_scopes(corpus.view)
    changes = []
    for row, (line, files) in lines.items():
        note = notes[corpus.owner(row)]
        if files and note.scope in scopes and conversation_key(note.path):
            changes.append(_Change(note, line, files))
    return changes


def _common(rows: Ints, others: Ints) -> Ints:
    return rows[among(rows, others)]


def _is_called(path: str, word: str) -> bool:
    """Whether a prompt's word is the end of a path, or the path is the end of the word."""
    word = word.removeprefix("./")
    return f"/{path}".endswith(f"/{word}") or ("/" in path and word.endswith(f"/{path}"))


def _shares(weights: dict[str, float], counts: dict[str, int]) -> dict[str, float]:
    """Weights as a unit vector, in which a file that is seldom changed counts for more."""
    scaled = {
        name: w * math.log(1 + 200 / (1 + counts.get(name, 0))) for name, w in weights.items()
    }
    length = math.hypot(*scaled.values())
    return {name: value / length for name, value in scaled.items()}
