"""Which hits are worth an agent's attention.

A repository's conversations share their vocabulary, so nearly every prompt has relevant hits among
them. A line of earlier work must therefore pass a stricter test than a note or a statement.
"""

from collections.abc import Sequence
from typing import NamedTuple

from knight.conversations.conversation_notes import conversation_key
from knight.conversations.exchanges import Exchange, Exchanges
from knight.conversations.overlap import Subject
from knight.conversations.prompts import Prompt, is_question, subject_of
from knight.index.conversations import has_more_notes
from knight.index.search.ranking import log_odds
from knight.index.search.results import Result
from knight.language.terms import content_terms

NEAR, FAR = 2.5, 6.0
"""How far a hit may be behind the best one, in the log of their odds of being the answer.

The nearer limit holds where the best one clearly answers, for hits that lack the prompt's words.
"""
CLEAR_SHARE = 2 / 3
QUESTION_SHARE, QUESTION_EVIDENCE = 0.5, 1.0
REQUEST_SHARE, REQUEST_EVIDENCE = 0.6, 1.5
"""How much of a prompt's subject an earlier turn must have. See `Overlap`."""
CROWD = 6
"""With hits in more conversations than this, a prompt's words are common ones in this history."""

SHORT_HISTORY = 30
"""In a repository with no more conversation notes than this, chance matches are rare."""

_LEADING_NOTES = 3
"""This many passages of the user's own notes come before any conversation."""
_MOST_TURNS = 8
"""Only so many turns of earlier work are looked into."""
_ENOUGH, _LONG = 4_000, 700
"""Hits are kept until they would fill a block twice over, since some turn out to be outdated."""
_SURE = 0.9
_SAME_QUESTION = 0.7
_USER = "- User: "


class Worth(NamedTuple):
    """The hits to hand over, best first."""

    hits: list[Result]
    exchanges: dict[str, Exchange]
    """The turns of those that come with their exchange, by the hit's id."""
    alone: set[str]
    """The ids of those that also make sense without one."""


def worth_giving(
    exchanges: Exchanges, prompt: Prompt, subject: Subject, hits: Sequence[Result], is_first: bool
) -> Worth:
    """Sift a prompt's relevant hits. `is_first` says that it opens its conversation."""
    is_crowded = len({conversation_key(hit["file_path"]) for hit in hits}) > CROWD
    notes = [hit for hit in hits if not conversation_key(hit["file_path"])]
    # Conversations that echo a prompt's words are no measure for a note that answers it.
    contenders = _contenders(subject, hits) | _contenders(subject, notes if is_crowded else [])
    leading = [hit for hit in notes if hit["id"] in contenders][:_LEADING_NOTES]
    worth = Worth(list(leading), {}, {hit["id"] for hit in leading})
    looked_into, stated = set[Exchange](), list[Result]()
    for hit in (hit for hit in hits if hit["id"] in contenders and hit not in leading):
        path, exchange = hit["file_path"], None
        if alone := _is_statement(hit):
            stated.append(hit)
        elif not (prompt.is_routine or (prompt.is_long and hit["repository"])):
            # What the user remarks in a conversation that is only talk is much like a note.
            is_remark = _is_remark(prompt, hit)
            alone = is_remark and not exchanges.has_work(path)
            if len(looked_into) < _MOST_TURNS and not prompt.is_long:
                exchange = exchanges.at(path, hit["start_line"])
            if exchange and not _only_confirms(exchange, stated):
                looked_into.add(exchange)
                if _bears_on(prompt, subject, exchange, hit, is_first) or (
                    not is_crowded and _is_trusted(exchanges, prompt, hit, is_first)
                ):
                    worth.exchanges[hit["id"]] = exchange
                    alone = alone or (is_remark and (prompt.asks or not is_crowded))
        if alone:
            worth.alone.add(hit["id"])
        if alone or hit["id"] in worth.exchanges:
            worth.hits.append(hit)
            if sum(min(len(it["content"]), _LONG) for it in worth.hits) > _ENOUGH:
                break
    return worth


def _contenders(subject: Subject, hits: Sequence[Result]) -> set[str]:
    """The ids of the hits that are not far behind the best one."""
    if not hits:
        return set()
    best = max(hits, key=lambda hit: hit["score"])
    is_clear = subject.overlap(best["content"]).share >= CLEAR_SHARE

    def is_contender(hit: Result) -> bool:
        behind = log_odds(best["score"]) - log_odds(hit["score"])
        if behind <= NEAR or behind > FAR:
            return behind <= NEAR
        return not is_clear or subject.overlap(hit["content"]).share >= QUESTION_SHARE

    return {hit["id"] for hit in hits if is_contender(hit)}


def _only_confirms(exchange: Exchange, stated: Sequence[Result]) -> bool:
    """Whether a turn is the reply to nothing but statements, of which one is a better hit."""
    lines = {it["start_line"] for it in stated if it["file_path"] == exchange.note.path}
    said = exchange.turn.prompt
    return any(it.start in lines for it in said) and all(it.category for it in said)


def _is_statement(hit: Result) -> bool:
    """Whether a hit is from a note, or is something that the user said for good."""
    return not conversation_key(hit["file_path"]) or hit["content"].startswith("- [")


def _is_remark(prompt: Prompt, hit: Result) -> bool:
    """Whether a hit is the user's and tells something: no mere question, nor this same request."""
    words = hit["content"].removeprefix(_USER)
    if words == hit["content"] or not subject_of(words) or words.startswith(("\\@", "/")):
        return False
    if is_question(words) and hit["repository"]:
        return False
    said, asked = set(content_terms(words)), set(content_terms(prompt.query))
    if is_question(words):
        return len(said & asked) < _SAME_QUESTION * len(said)
    # An answer has nearly all its question's words.
    return is_question(prompt.query) or len(said & asked) < _SAME_QUESTION * len(said | asked)


def _bears_on(
    prompt: Prompt, subject: Subject, exchange: Exchange, hit: Result, is_first: bool
) -> bool:
    """Whether a turn has enough of the prompt's words near the hit."""
    share, evidence = subject.overlap(exchange.words_near(hit["start_line"]))
    if prompt.asks:
        stands_alone = is_first or prompt.looks_back
        return share >= QUESTION_SHARE and (stands_alone or evidence >= QUESTION_EVIDENCE)
    return share >= REQUEST_SHARE and evidence >= REQUEST_EVIDENCE


def _is_trusted(exchanges: Exchanges, prompt: Prompt, hit: Result, is_first: bool) -> bool:
    """Whether a hit's relevance is enough, so that a prompt in other words can find its turn."""
    if prompt.errors:
        return False  # Errors of every kind resemble each other.
    if is_first or prompt.looks_back or not hit["repository"]:
        return True
    # In mid-conversation, most prompts are about what is on the screen.
    is_sure = (prompt.is_question or hit["relevance"] >= _SURE) and len(prompt.subject) > 1
    return is_sure and not has_more_notes(exchanges.view, [hit["repository"]], SHORT_HISTORY)
