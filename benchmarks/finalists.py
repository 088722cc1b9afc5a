"""What ranking measured of each question's best candidates, as data to fit weights to."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from numpy.typing import NDArray
from question_sets import Case, Question, squeeze
from systems import Knight

from knight.hub import Hub
from knight.index.search import ranking, relevance

Array = NDArray[Any]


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


def searches(name: str, cases: Iterable[Case], model: str | None = None) -> Iterator[Search]:
    """Ask each case's questions in this process. `model` is a folder or `none`."""
    real, seen = ranking.finalists, []

    def record(corpus: Any, reading: Any, *rest: Any) -> ranking.Finalists | None:
        if found := real(corpus, reading, *rest):
            notes = corpus.notes(found.rows)
            whole = found._replace(signals=relevance.inputs_of(reading, found.signals))
            seen.append((whole, [notes[note].path for note in corpus.rows.note[found.rows]]))
        return found

    for fold, case in enumerate(cases):
        with (
            Knight(case.notes) as system,
            mock.patch.dict(
                os.environ, system.env | ({"KNIGHT_MODEL": model} if model else {}), True
            ),
            mock.patch.object(ranking, "finalists", record),
        ):
            hub = Hub(system.folder)
            hub.search.index()
            with hub.index.still():
                for question in case.questions:
                    seen.clear()
                    hub.search.search(question.text, page_size=1)
                    if seen:
                        yield Search(name, fold, question, *seen[0])
            hub.index.close()
