"""The stored passages that a fact replaces, and those that repeat it."""

import time
from collections.abc import Iterator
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
from knight.language.claims import Claim, read_claim
from knight.workspace.conventions import CONVERSATIONS_DIR, IMPORTED_DIR, is_quoted
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.index import Index

SIMILAR = 0.5
"""The cosine from which a fact is worth showing to whoever stores a new one."""
PARAPHRASE = 0.75
_WIDTH = 100
_LOOKED_AT, _CHANGES = 1500, 40
"""Of so many of the newest passages, so many that tell of a change are traced back."""
_CROWD = 0.3
"""That of a usual workspace."""


def replaceable(index: "Index", viewer: Viewer, text: str, limit: int = 5) -> list[Result]:
    """The current facts in notes that a new statement may replace, the likeliest first."""
    vector = _vector(index, text, 0.3)

    def find(threads: Threads) -> list[Result]:
        # Whoever stores a fact may be correcting one, whatever their words.
        new = read_claim(plain(text), threads.statements.user)
        allowed = threads.corpus.visible & ~threads.corpus.rows_of_notes(_quoted_notes(threads))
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


def contradicted(index: "Index", viewer: Viewer, limit: int) -> list[Result]:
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
                        if step and step.chance >= SURE:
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


def echoes(
    index: "Index", viewer: Viewer, text: str, *, but: str = "", history: bool = False
) -> list[Result]:
    """The passages of conversations and imports that say what a fact says, in any wording.

    One that also has what is new in `but`, the fact that takes its place, is no echo.
    """
    if not index.ask(lambda view: view.notes(f"{_QUOTED} LIMIT 1"), viewer):
        return []
    vector = _vector(index, text, 3)

    def find(threads: Threads) -> list[Result]:
        fact, successor = (read_claim(plain(t), threads.statements.user) for t in (text, but))
        news = (successor.values or successor.words) - fact.words
        allowed = threads.corpus.visible & threads.corpus.rows_of_notes(_quoted_notes(threads))
        found: list[Statement] = []
        while more := [
            statement
            for statement, cosine in threads.neighbours.among(fact, vector, allowed, _WIDTH)
            if any(_repeats(threads, fact, said, cosine, news) for said in _sentences(statement))
        ]:
            found += more
            allowed[[statement.row for statement in more]] = False
        return [result_of(threads, each) for each in sorted(found, key=lambda s: s.order)]

    return index.ask(reading(index, find, history=history), viewer)


_QUOTED = f"(n.path GLOB '{CONVERSATIONS_DIR}/*' OR n.path GLOB '{IMPORTED_DIR}/*')"


def _quoted_notes(threads: Threads) -> list[int]:
    return threads.corpus.view.db.column(f"SELECT id FROM notes n WHERE {_QUOTED}")


def _sentences(statement: Statement) -> Iterator[Claim]:
    yield from statement.claims
    yield read_claim(statement.text[:400], statement.user)


def _repeats(
    threads: Threads, fact: Claim, said: Claim, cosine: float | None, news: frozenset[str]
) -> bool:
    if (news and news <= said.words) or not fact.values - {fact.holder} <= said.words:
        return False
    if news and (fact.words - fact.left) & said.left and said.changes:
        return False
    if fact.subjects & said.subjects and fact.holder != said.holder:
        return False
    share = threads.judge.share(said.words, fact.words)
    if fact.values and (fact.subjects & said.subjects or (cosine or 0) >= SIMILAR + 0.1):
        return True
    return share >= 0.75 or (share >= 0.5 and (cosine or 0) >= PARAPHRASE)


def _vector(index: "Index", text: str, seconds: float) -> Floats | None:
    """The text's vector, after the passages that were just saved have been given theirs."""
    index.refresh()
    vectors = index.embed([plain(text)])
    if vectors is not None and (meaning := index.meaning("never")):
        meaning.top_up(time.monotonic() + seconds)
    return None if vectors is None else vectors[0]
