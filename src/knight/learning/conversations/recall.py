"""Choosing the few passages that bear on a prompt, or none."""

import re
from collections.abc import Callable, Sequence

from knight.index.results import RELEVANT, Result
from knight.index.terms import STOP_WORDS, terms
from knight.learning.conversations import quoting
from knight.learning.conversations.conversation import Conversation
from knight.learning.conversations.conversation_notes import USER, key_of
from knight.learning.conversations.handout import Handout, Line, said
from knight.learning.conversations.imported_files import note_prefix
from knight.workspace.secrets import without_marks

BUDGET = 2_000
LONGEST_PASSAGE = 700
PAGE = 40

Search = Callable[[str, Sequence[str]], list[Result]]
"""Given a query and the paths to leave out, the best passages."""

_QUERY_CHARACTERS = 600
_SAME_QUESTION = 0.7
_COURTESIES = """ahead continue cool done fine go good great hello hey hi k next nice ok okay
perfect please proceed right sounds sure thank thanks try yeah yep yes"""
_ROUTINE = """add branch bug build change check clean code commit diff error fail file fix format
install issue lint make merge pr push refactor rerun review run test update"""
_TELLING_REPLY = 3
_HOW_TO_WORK = re.compile(
    r"(?:AGENTS|CLAUDE|GEMINI|HEARTBEAT|BOOT|BOOTSTRAP)(?:\.\w+)?\.md"
    r"|memory/(?:templates/|TEMPLATE).*"
)


def recall(
    search: Search,
    conversation: Conversation,
    prompt: str,
    shown: list[str],
    is_projected: Callable[[Result], bool],
) -> str:
    """The block for a clean prompt. `shown` holds what the agent has had, and is added to."""
    query = _query(prompt)
    asked = _content_words(query)
    found = search(query, ())
    unwanted = [hit for hit in found if _is_known(hit, conversation) or _is_chatter(hit, asked)]
    crowded = len(found) == PAGE and found[-1]["relevance"] >= RELEVANT
    if crowded and len(unwanted) > PAGE // 4:  # They may have pushed out the answer.
        found += search(query, sorted({hit["file_path"] for hit in unwanted}))
    hits = [hit for hit in found if not (_is_known(hit, conversation) or _is_chatter(hit, asked))]
    handout = Handout("knight-recall", BUDGET, shown)
    for hit in hits:
        if hit["relevance"] >= RELEVANT and not is_projected(hit):
            day = hit["date"] or f"changed {hit['updated_at'][:10]}"
            path = hit["file_path"]
            line = Line(f"{path} ({day})", path, hit["start_line"], hit["content"])
            handout.add(line, LONGEST_PASSAGE)
    return handout.text()


def is_worth_searching(prompt: str) -> bool:
    """False for `yes`, `thanks` and the like, which no note bears on."""
    return bool(_content_words(_query(prompt)) - set(terms(_COURTESIES)))


def _query(prompt: str) -> str:
    """The request in a long prompt is at its start or its end, and not in its code."""
    pieces = list(quoting.pieces(without_marks(prompt)))
    prose = [piece for piece in pieces if piece.language is None] or pieces
    text = " ".join(piece.text for piece in prose)
    half = _QUERY_CHARACTERS // 2
    return text if len(text) <= _QUERY_CHARACTERS else f"{text[:half]} {text[-half:]}"


def _content_words(text: str) -> set[str]:
    return set(terms(text)) - STOP_WORDS


def _is_known(hit: Result, conversation: Conversation) -> bool:
    """Whether the agent said, heard or loaded this itself."""
    path = hit["file_path"]
    own_files = tuple(note_prefix(conversation, everywhere=where) for where in (True, False))
    return (
        key_of(path) == conversation.key
        or path.startswith(own_files)
        or _HOW_TO_WORK.fullmatch(path) is not None
    )


def _is_chatter(hit: Result, asked: set[str]) -> bool:
    """Whether a line of another conversation only resembles the prompt. No statement does."""
    content = hit["content"]
    if not key_of(hit["file_path"]) or content.startswith("- ["):
        return False
    if asked <= set(terms(f"{_COURTESIES} {_ROUTINE}")):  # Last week's test run is no help.
        return True
    words = _content_words(said(hit["file_path"], content))
    if not content.startswith(f"- {USER}: "):
        return len(words) < _TELLING_REPLY and not words & asked
    # The user making this same request before.
    compared = words if content.endswith("?") else words | asked
    return len(words & asked) >= _SAME_QUESTION * len(compared)
