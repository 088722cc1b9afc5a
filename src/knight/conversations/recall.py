"""Choosing the few passages that bear on a prompt, or none."""

import re
from collections.abc import Callable, Sequence

from knight.conversations import quoting
from knight.conversations.conversation import Conversation
from knight.conversations.conversation_notes import USER, conversation_key
from knight.conversations.excerpts import Excerpts, Line, said
from knight.conversations.imported_files import note_prefix
from knight.index import Index
from knight.index.search.filters import Filters
from knight.index.search.results import RELEVANT, Request, Result, result_text
from knight.language.terms import STOP_WORDS, terms
from knight.workspace import settings
from knight.workspace.notices import Notice
from knight.workspace.repositories import Repository
from knight.workspace.scope import Known, Viewer
from knight.workspace.secrets import without_marks

BUDGET = 2_000
LONGEST_PASSAGE = 700
PAGE = 40

_INDEXING_SECONDS = 0.15
"""How long it spends on files that changed, before it answers from the rest."""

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
    index: Index,
    viewer: Viewer,
    conversation: Conversation,
    prompt: str,
    shown: list[str],
    is_loaded: Callable[[str, str], bool],
) -> str:
    """The block for a clean prompt. `shown` holds what the agent has had, and is added to."""
    repository = viewer.repository
    if repository is None:
        viewer = viewer._replace(named=Known(viewer.workspace).named_in(prompt))
    query = _query(prompt)
    asked = _content_words(query)
    found = _search(index, viewer, query, ())
    unwanted = [
        hit for hit in found if _is_known(hit, conversation, repository) or _is_chatter(hit, asked)
    ]
    crowded = len(found) == PAGE and found[-1]["relevance"] >= RELEVANT
    if crowded and len(unwanted) > PAGE // 4:  # They may have pushed out the answer.
        found += _search(index, viewer, query, sorted({hit["file_path"] for hit in unwanted}))
    hits = [
        hit
        for hit in found
        if not (_is_known(hit, conversation, repository) or _is_chatter(hit, asked))
    ]
    excerpts = Excerpts("knight-recall", BUDGET, shown)
    for hit in hits:
        if hit["relevance"] >= RELEVANT and not is_loaded(hit["file_path"], hit["content"]):
            day = hit["date"] or f"changed {hit['updated_at'][:10]}"
            path = hit["file_path"]
            line = Line(f"{path} ({day})", path, hit["start_line"], hit["content"])
            excerpts.add(line, LONGEST_PASSAGE)
    return excerpts.text()


def is_worth_searching(prompt: str) -> bool:
    """False for `yes`, `thanks` and the like, which no note bears on."""
    return bool(_content_words(_query(prompt)) - set(terms(_COURTESIES)))


def _search(index: Index, viewer: Viewer, query: str, without: Sequence[str]) -> list[Result]:
    request = Request(query, Filters(exclude_paths=without), page_size=PAGE, syntax=False)
    found = index.search(
        request, viewer, download=False, time_limit=0 if without else _INDEXING_SECONDS
    )
    wants_model = index.workspace.config[settings.MODEL].lower() != "none"
    if (wants_model and found["mode"] == "keyword") or index.freshness.stale:
        index.listener.warn(Notice("recall", " ".join(found["notices"])))
    return [hit | {"content": result_text(hit)} for hit in found["results"]]


def _query(prompt: str) -> str:
    """The request in a long prompt is at its start or its end, and not in its code."""
    pieces = list(quoting.pieces(without_marks(prompt)))
    prose = [piece for piece in pieces if piece.language is None] or pieces
    text = " ".join(piece.text for piece in prose)
    half = _QUERY_CHARACTERS // 2
    return text if len(text) <= _QUERY_CHARACTERS else f"{text[:half]} {text[-half:]}"


def _content_words(text: str) -> set[str]:
    return set(terms(text)) - STOP_WORDS


def _is_known(hit: Result, conversation: Conversation, repository: Repository | None) -> bool:
    """Whether the agent said, heard or loaded this itself."""
    path = hit["file_path"]
    own_files = tuple(note_prefix(conversation, where) for where in (None, repository))
    return (
        conversation_key(path) == conversation.key
        or path.startswith(own_files)
        or _HOW_TO_WORK.fullmatch(path) is not None
    )


def _is_chatter(hit: Result, asked: set[str]) -> bool:
    """Whether a line of another conversation only resembles the prompt. No statement does."""
    content = hit["content"]
    if not conversation_key(hit["file_path"]) or content.startswith("- ["):
        return False
    if asked <= set(terms(f"{_COURTESIES} {_ROUTINE}")):  # Last week's test run is no help.
        return True
    words = _content_words(said(hit["file_path"], content))
    if not content.startswith(f"- {USER}: "):
        return len(words) < _TELLING_REPLY and not words & asked
    # The user making this same request before.
    compared = words if content.endswith("?") else words | asked
    return len(words & asked) >= _SAME_QUESTION * len(compared)
