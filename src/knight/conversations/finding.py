"""The passages that bear on a prompt: which searches are made, and which hits are kept."""

from collections.abc import Iterable
from typing import NamedTuple

from knight.conversations.conversation import Conversation
from knight.conversations.conversation_notes import conversation_key, list_notes, months_in
from knight.conversations.exchanges import Exchange, Exchanges
from knight.conversations.prompts import Prompt
from knight.index import Index
from knight.index.search.filters import Filters
from knight.index.search.results import RELEVANT, Request, Result, looks_back, result_text
from knight.index.store.view import View
from knight.language.terms import content_terms, terms, words
from knight.workspace import settings
from knight.workspace.conventions import IMPORTED_DIR
from knight.workspace.notices import Notice
from knight.workspace.patterns import regex
from knight.workspace.scope import Viewer

PAGE = 40

_INDEXING_SECONDS = 0.15
"""How long it spends on files that changed, before it answers from the rest."""
_CONTEXT_CHARACTERS = 200
_MONTHS = 3
_SAME_ERROR = 0.7
_HOW_TO_WORK = regex(
    r"(?:AGENTS|CLAUDE|GEMINI|HEARTBEAT|BOOT|BOOTSTRAP)(?:\.\w+)?\.md"
    r"|memory/(?:templates/|TEMPLATE|repositories/[^/]+/ai-patterns\.md).*"
)
_QUOTED = regex(r"""(?<!\w)['"`‘“]([^'"`’”\n]{1,60})['"`’”]""")


class Found(NamedTuple):
    """Hits that the agent does not have from its own conversation or files, best first."""

    hits: list[Result]
    same_error: list[Result]
    """Those that hold an error which the prompt holds too."""


class Finder:
    """The searches for one prompt. Only the first one looks for changed files."""

    def __init__(self, index: Index, viewer: Viewer, conversation: Conversation) -> None:
        self._index, self._viewer, self._key = index, viewer, conversation.key
        self._conversation = conversation
        # The index may not have the last turn yet, so the folder is asked.
        root = index.workspace.root
        self._own_notes = list_notes(root, months_in(root)[-_MONTHS:], self._key)
        self.is_first = not self._own_notes
        """Whether the prompt opens its conversation."""
        self._filters = Filters(exclude_paths=self._own_notes)
        self._fresh = True

    def find(self, prompt: Prompt) -> Found:
        """Search for the prompt, and for what it pastes or leans on."""
        query, hits = prompt.query, list[Result]()
        if prompt.is_terse and not prompt.is_routine and (topic := self._topic()):
            # The topic alone would find again what its own prompt was given, and then worse.
            asked = prompt.subject or frozenset(content_terms(query))
            hits = [
                hit
                for hit in self._search(f"{topic} {query}")
                if not asked.isdisjoint(terms(f"{hit['heading']} {hit['content']}"))
            ]
            query = f"{topic} {query}" if hits else query
        hits = hits or self._search(query)
        if sum(bool(conversation_key(hit["file_path"])) for hit in hits) > PAGE // 2:
            hits += self._search(query, notes_only=True)  # They may have pushed out a note.
        same_error = [
            hit
            for error in prompt.errors
            for hit in self._search(error)
            if any(is_same_error(error, line) for line in hit["content"].split("\n"))
        ]
        return Found(_distinct(hits), _distinct(same_error))

    def _topic(self) -> str:
        """What the conversation was last asked, in a prompt that named its subject."""

        def read(view: View) -> str:
            turns = reversed(self.own_turns(Exchanges(view)))
            asked = (it.request.text for it in turns if it.request and not it.is_follow_up)
            return next(asked, "")[:_CONTEXT_CHARACTERS]

        if self.is_first:
            return ""
        self._index.changed(self._own_notes[-1:])
        return self._index.peek(read, self._viewer) or ""

    def own_turns(self, exchanges: Exchanges) -> list[Exchange]:
        """The turns in the conversation's last two notes."""
        return [exchange for path in self._own_notes[-2:] for exchange in exchanges.in_note(path)]

    def _search(self, query: str, *, notes_only: bool = False) -> list[Result]:
        index, fresh = self._index, self._fresh
        filters = Filters(exclude_types=["conversation"]) if notes_only else self._filters
        filters = filters._replace(history=looks_back(query, index.workspace.now()))
        request = Request(query, filters, page_size=PAGE, syntax=False)
        found = index.search(
            request, self._viewer, download=False, time_limit=_INDEXING_SECONDS, fresh=fresh
        )
        self._fresh = False
        wants_model = index.workspace.config[settings.MODEL].lower() != "none"
        lacks_model = wants_model and any(it.code == "keyword-only" for it in found["notices"])
        if fresh and (lacks_model or index.freshness.stale):
            index.listener.warn(Notice("recall", " ".join(found["notices"])))
        return [
            hit | {"content": result_text(hit)}
            for hit in found["results"]
            if hit["relevance"] >= RELEVANT and not self.is_own(hit)
        ]

    def is_own(self, hit: Result) -> bool:
        """Whether the agent said, heard or loaded this itself."""
        path = hit["file_path"]
        if path.startswith(f"{IMPORTED_DIR}/"):
            from knight.conversations.imported_files import note_prefix

            places = (None, self._viewer.repository)
            return path.startswith(tuple(note_prefix(self._conversation, it) for it in places))
        return conversation_key(path) == self._key or _HOW_TO_WORK.fullmatch(path) is not None


def is_same_error(error: str, line: str) -> bool:
    """Whether a line has an error's words, whatever its numbers, and every name that it quotes."""
    present = set(words(line))
    wanted = [word for word in words(error) if not word.isdecimal()][:16]
    names = (word for name in _QUOTED.findall(error) for word in words(name)[-1:])
    shared = sum(word in present for word in wanted)
    return shared >= max(_SAME_ERROR * len(wanted), 3) and present.issuperset(names)


def _distinct(hits: Iterable[Result]) -> list[Result]:
    return list({hit["id"]: hit for hit in hits}.values())
