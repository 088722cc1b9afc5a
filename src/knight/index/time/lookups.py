"""The stored passages that a fact replaces, and those that repeat it."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from knight.index.embedding.embedder import Floats
from knight.index.search.results import Result
from knight.index.time.latest import result_of
from knight.index.time.links import Link, agrees
from knight.index.time.statements import Statement, plain
from knight.index.time.threads import Threads, reading
from knight.language.claims import Claim, read_claim
from knight.workspace.conventions import CONVERSATIONS_DIR, IMPORTED_DIR
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.index import Index

SIMILAR = 0.5
"""The cosine from which a fact is worth showing to whoever stores a new one."""
PARAPHRASE = 0.75
_WIDTH = 8
"""How many times more passages are read than for a step of a thread."""


def replaceable(index: "Index", viewer: Viewer, text: str, limit: int = 5) -> list[Result]:
    """The current facts in notes that a new statement may replace, the likeliest first."""
    vector = _vector(index, text, 0.3)

    def find(threads: Threads) -> list[Result]:
        # Whoever stores a fact may be correcting one, whatever their words.
        new = read_claim(plain(text), threads.statements.user)
        allowed = threads.corpus.visible & ~threads.corpus.rows_of_notes(_quoted_notes(threads))
        found = []
        for old, cosine in threads.similar([new], vector, allowed, 2):
            if old.own and old.claims and not any(agrees(claim, new) for claim in old.claims):
                told = new._replace(changes=new.changes or (cosine or 1) >= SIMILAR)
                if link := max(threads.judge.link(claim, told, cosine) for claim in old.claims):
                    found.append((link > Link.LIKELY, cosine or 0, old.order, old))
        return [result_of(threads, each[-1]) for each in sorted(found, reverse=True)[:limit]]

    return index.ask(reading(index, find), viewer)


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
            for statement, cosine in threads.similar([fact], vector, allowed, _WIDTH)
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
