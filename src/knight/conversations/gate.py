"""Which hits are worth an agent's attention.

A repository's conversations share their vocabulary, so nearly every prompt has relevant hits among
them. A line of earlier work must therefore pass a stricter test than a note or a statement.
"""

import math
from collections.abc import Collection, Sequence

from knight.conversations.conversation_notes import conversation_key
from knight.conversations.exchanges import Exchange, Exchanges
from knight.conversations.prompts import Prompt, subject_of
from knight.index.search.corpus import Corpus
from knight.index.search.results import Result

QUESTION_COVERAGE = 0.45
REQUEST_COVERAGE = 0.6
"""The share of a prompt's subject that an earlier turn must mention, once a conversation is on."""
LEAST_EVIDENCE = 1.5
"""A request's shared terms must weigh as much as this many terms that occur only once."""

_LEADING_NOTES = 3
"""This many passages of the user's own notes come before any conversation."""
_MOST_TURNS = 8
"""Only so many turns of earlier work are looked into."""
_SAME_QUESTION = 0.7


def worth_giving(
    corpus: Corpus, exchanges: Exchanges, prompt: Prompt, hits: Sequence[Result], is_first: bool
) -> list[Result]:
    """The hits to hand over, best first. `is_first` says that the prompt opens its conversation."""
    notes = [hit for hit in hits if not conversation_key(hit["file_path"])][:_LEADING_NOTES]
    kept, verdicts = list(notes), dict[Exchange, bool]()
    for hit in (hit for hit in hits if hit not in notes):
        if is_statement(hit):
            kept.append(hit)
        elif prompt.is_routine:
            continue
        elif is_told(exchanges, prompt, hit):
            kept.append(hit)
        elif len(verdicts) < _MOST_TURNS and not prompt.is_long:
            exchange = exchanges.at(hit["file_path"], hit["start_line"])
            if exchange and exchange not in verdicts:
                verdicts[exchange] = is_first or _covers(corpus, prompt, exchange)
            if exchange and verdicts[exchange]:
                kept.append(hit)
    return kept


def is_statement(hit: Result) -> bool:
    """Whether a hit is from a note, or is something that the user said for good."""
    return not conversation_key(hit["file_path"]) or hit["content"].startswith("- [")


def is_told(exchanges: Exchanges, prompt: Prompt, hit: Result) -> bool:
    """Whether a hit is the user's own remark, in a conversation that was only talk."""
    return is_remark(prompt, hit) and not exchanges.has_work(hit["file_path"])


def is_remark(prompt: Prompt, hit: Result) -> bool:
    """Whether a hit is a line of the user's, other than this same request made before."""
    if not hit["content"].startswith("- User: "):
        return False
    said, asked = subject_of(hit["content"].removeprefix("- User: ")), prompt.subject
    compared = said if hit["content"].endswith("?") else said | asked
    return len(said & asked) < _SAME_QUESTION * len(compared)


def _covers(corpus: Corpus, prompt: Prompt, exchange: Exchange) -> bool:
    share, evidence = _coverage(corpus, prompt.subject, exchange.section.rows)
    if prompt.is_question or prompt.looks_back:
        return share >= QUESTION_COVERAGE
    return share >= REQUEST_COVERAGE and evidence >= LEAST_EVIDENCE


def _coverage(corpus: Corpus, subject: Collection[str], rows: range) -> tuple[float, float]:
    """The share of some terms that these rows hold, rare ones counting more, and their weight."""
    passages = int(corpus.visible.sum())
    covered = total = 0.0
    for term in subject:
        found = corpus.postings(term).rows
        weight = math.log(1 + passages / (1 + len(found)))
        first, stop = found.searchsorted((rows.start, rows.stop))
        covered, total = covered + weight * (stop > first), total + weight
    return (covered / total if total else 1), covered / math.log(1 + passages)
