"""The stored facts that a new one may replace, and those that seem contradicted."""

import time
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from knight.index.embedding.embedder import Floats
from knight.index.search.candidates import best
from knight.index.search.results import Result
from knight.index.time.latest import as_later, result_of
from knight.index.time.links import LIKELY, SURE, Setting, agrees
from knight.index.time.statements import DAY, Statement, plain
from knight.index.time.threads import Threads, reading
from knight.language.claims import read_claim
from knight.workspace.conventions import CONVERSATIONS_DIR, IMPORTED_DIR, is_quoted
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.index import Index

SIMILAR = 0.5
"""The cosine from which a fact is worth showing to whoever stores a new one."""
_LOOKED_AT, _CHANGES = 1500, 40
"""Of so many of the newest passages, so many that tell of a change are traced back."""
_EMBEDDING_SECONDS = 0.3
_CROWD = 0.3
"""`Setting.crowd` in a usual workspace."""


def replaceable(index: Index, viewer: Viewer, text: str, limit: int = 5) -> list[Result]:
    """The current facts in notes that a new statement may replace, the likeliest first."""
    vector = _vector(index, text)

    def find(threads: Threads) -> list[Result]:
        # Whoever stores a fact may be correcting one, whatever their words.
        new = read_claim(plain(text), threads.statements.user)
        allowed = threads.corpus.visible & ~threads.corpus.rows.of_notes(_quoted_notes(threads))
        found = []

        def says_it(old: Statement) -> bool:
            return any(agrees(claim, new) for claim in old.claims)

        for old, cosine in threads.neighbours.among(new, vector, allowed, 24):
            if old.own and old.claims and not says_it(old):
                told = new._replace(changes=new.changes or (cosine or 1) >= SIMILAR)
                setting = Setting(cosine, _CROWD, len(old.text), len(new.text))
                links = (threads.judge.link(claim, told, setting) for claim in old.claims)
                if (chance := max(chance for _, chance in links)) >= LIKELY:
                    found.append((chance, old.order, old))
        rivals: dict[int, Statement] = {}
        for *_, old in sorted(found, reverse=True)[:limit]:
            # A fact's later word may have nothing in common with the new one.
            later = [step.statement for step in threads.after(old)[-1:] if step.chance >= SURE]
            rivals |= {it.row: it for it in (*later, old) if allowed[it.row] and not says_it(it)}
        return [result_of(threads, statement) for statement in rivals.values()][:limit]

    return index.ask(reading(index, find), viewer)


def contradicted(index: Index, viewer: Viewer, limit: int) -> list[Result]:
    """The facts in notes that a recent change seems to outdate, the latest change first."""

    def find(threads: Threads) -> list[Result]:
        found: dict[int, Result] = {}
        for new in islice(filter(_tells_of_change, _newest(threads)), _CHANGES):
            days = range(1, int(new.last // DAY) + 1)
            for claim in (claim for claim in new.claims if claim.changes or claim.acts):
                near, crowd = threads.neighbours.of(new, claim, days, frozenset(), later=False)
                for old, cosine in near:
                    setting = Setting(cosine, crowd, len(old.text), len(new.text))
                    if old.row in found or is_quoted(old.note.path) or not new.follows(old):
                        continue
                    if any(threads.judge.link(it, claim, setting)[1] >= SURE for it in old.claims):
                        step = threads.contradiction(old)
                        if step and step.is_plain:
                            later = as_later(result_of(threads, step.statement))
                            found[old.row] = result_of(threads, old) | {"later": later}
        return list(found.values())[:limit]

    return index.ask(reading(index, find), viewer)


def _newest(threads: Threads) -> list[Statement]:
    rows = threads.corpus.rows
    dated = np.flatnonzero(threads.corpus.visible & (rows.day > 0))
    newest = best(dated, rows.day[dated].astype(np.float32), _LOOKED_AT, rows.key)
    return sorted(threads.statements.at(newest.tolist()), key=lambda it: it.order, reverse=True)


def _tells_of_change(statement: Statement) -> bool:
    return statement.own and statement.changes


_QUOTED = f"(n.path GLOB '{CONVERSATIONS_DIR}/*' OR n.path GLOB '{IMPORTED_DIR}/*')"


def _quoted_notes(threads: Threads) -> list[int]:
    return threads.corpus.view.db.column(f"SELECT id FROM notes n WHERE {_QUOTED}")


def _vector(index: Index, text: str) -> Floats | None:
    """The text's vector, after the passages that were just saved have been given theirs."""
    index.refresh()
    vectors = index.embed([plain(text)])
    if vectors is not None and (meaning := index.meaning("never")):
        meaning.top_up(time.monotonic() + _EMBEDDING_SECONDS)
    return None if vectors is None else vectors[0]
