"""Choosing the few passages and exchanges that bear on a prompt, or none."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from knight.conversations import agenda
from knight.conversations.conversation import Conversation
from knight.conversations.conversation_notes import conversation_key
from knight.conversations.excerpts import Excerpts, Handed, Quote, quote
from knight.conversations.exchanges import Exchange, Exchanges, answer, source_of
from knight.conversations.finding import Finder, Found
from knight.conversations.given import Reason
from knight.conversations.handoff import Handoff
from knight.conversations.prompts import Prompt, possible_names, read_prompt, subject_of
from knight.index import Index
from knight.index.search.results import Later, Result
from knight.index.store.view import View
from knight.language.schedules import asked_until
from knight.language.terms import is_courtesy
from knight.workspace.repositories import name_in
from knight.workspace.scope import Known, Viewer

if TYPE_CHECKING:
    from knight.index.search.corpus import Corpus

BUDGET = 2_000
LONGEST_PASSAGE = 700

_ANSWER = 450
"""Characters of reply for an exchange that a prompt matches."""
_GIST = 200
"""Characters of reply for earlier work on the same files."""
_MOST_EXCHANGES = 2
_MOST_FILES = 5
_LEADING_NOTES = 3
"""This many passages of the user's own notes come before any conversation."""
_SAME_QUESTION = 0.7

IsLoaded = Callable[[str, str], bool]
"""Tells from a passage's path and text whether the agent has it in its standing context."""


def recall(
    index: Index,
    viewer: Viewer,
    conversation: Conversation,
    words: str,
    known: Sequence[str],
    is_loaded: IsLoaded,
) -> Handed:
    """The block for a clean prompt. `known` has the digests of what the agent has had."""
    prompt = read_prompt(words)
    if viewer.repository is None:
        viewer = viewer._replace(named=Known(viewer.workspace).named_in(possible_names(words)))
    excerpts = Excerpts("knight-recall", BUDGET, known)
    if prompt.asks_where_we_were:
        index.ask(
            lambda view: Handoff(Exchanges(view), conversation).tell(excerpts), viewer, time_limit=1
        )
        return excerpts.handed()
    if is_courtesy(prompt.query) and not prompt.errors:
        return Handed("", [], [], "routine")
    finder = Finder(index, viewer, conversation)
    found = finder.find(prompt)

    def choose(view: View) -> list[Result]:
        return _worth_giving(index.corpus(view), Exchanges(view), prompt, found.hits)

    from knight.index.time.latest import latest_first

    hits = (index.peek(choose, viewer) or []) if found.hits else []
    # A line that the agent has loaded may be the only way to a later word on its subject.
    hits = latest_first(index, viewer, prompt.query, hits)
    hits = [
        hit
        for hit in hits
        if not (finder.is_own(hit) or is_loaded(hit["file_path"], hit["content"]))
    ]

    def compose(view: View) -> None:
        if not prompt.is_long and (day := asked_until(prompt.query, view.now)):
            excerpts.fill(agenda.due(view, day), "task", excerpts.room)
        block = _Block(excerpts, Exchanges(view), prompt)
        block.add_fixes(found.same_error)
        block.add_hits(hits)
        if not prompt.is_routine:
            block.add_related(index.corpus(view), conversation, found)

    index.peek(compose, viewer)
    return excerpts.handed()._replace(silence="routine" if prompt.is_routine else "")


def _worth_giving(
    corpus: "Corpus", exchanges: Exchanges, prompt: Prompt, hits: list[Result]
) -> list[Result]:
    """The hits of notes, and those of conversations that do more than resemble the prompt."""
    notes = [hit for hit in hits if not conversation_key(hit["file_path"])]
    kept = notes[:_LEADING_NOTES]
    for hit in hits:
        if hit not in kept and (hit in notes or _bears(corpus, exchanges, prompt, hit)):
            kept.append(hit)
    return kept


def _bears(corpus: "Corpus", exchanges: Exchanges, prompt: Prompt, hit: Result) -> bool:
    if hit["content"].startswith("- ["):
        return True
    return not (prompt.is_routine or prompt.is_long)


class _Block:
    """The block for one prompt, as it is put together."""

    def __init__(self, excerpts: Excerpts, exchanges: Exchanges, prompt: Prompt) -> None:
        self._excerpts, self._exchanges, self._prompt = excerpts, exchanges, prompt
        self._told: list[Exchange] = []
        """The first turn of each thread that has been given."""

    def add_fixes(self, hits: Sequence[Result]) -> None:
        """Add what was done about a pasted error, the latest time that it came up."""
        for hit in sorted(
            hits, key=lambda hit: (hit["date"] or "", hit["updated_at"]), reverse=True
        ):
            if not conversation_key(hit["file_path"]):
                self._add_passage(hit)
            elif not self._told:
                self._add_exchange(hit, is_error=True)

    def add_hits(self, hits: Sequence[Result]) -> None:
        """Add passages in order. The first few from conversations bring their exchanges."""
        latest = {later["id"] for hit in hits if (later := hit.get("later"))}
        for hit in hits:
            is_statement = (
                hit["content"].startswith("- [") or hit["id"] in latest or hit.get("later")
            )
            if is_statement or not conversation_key(hit["file_path"]):
                self._add_passage(hit)
            elif len(self._told) < _MOST_EXCHANGES and self._add_exchange(hit):
                continue
            elif self._stands_alone(hit):
                self._add_passage(hit)

    def add_related(self, corpus: "Corpus", conversation: Conversation, found: Found) -> None:
        """Add the earlier turn that is likeliest to have changed the files that this one will."""
        from knight.conversations.related import related_work

        if self._told:
            return
        own = self._exchanges.of_conversation(conversation.key, 2)
        for exchange, chance, files in related_work(
            corpus, self._exchanges, own, self._prompt.files, found.hits
        ):
            changed = exchange.files(_MOST_FILES, files)
            if not any(map(self._excerpts.has, changed)):
                wanted = self._prompt.subject | subject_of(" ".join(files))
                lines = [
                    *exchange.thread()[0].asked(),
                    *answer([exchange], _GIST, wanted),
                    *changed,
                ]
                self._excerpts.add(self._source(exchange), lines, "files", chance)
                return

    def _add_passage(self, hit: Result) -> None:
        path, later = hit["file_path"], hit.get("later")
        if later and not self._excerpts.has(_passage(later)):
            return  # An earlier word without the later one would mislead.
        details = [hit["date"] or f"changed {hit['updated_at'][:10]}"]
        if is_old := bool(later or hit["superseded"]):
            details.append("no longer true" if hit["superseded"] else "earlier, see above")
        source = f"{path} ({'; '.join(details)}){self._origin(hit['repository'])}"
        reason: Reason = "earlier" if is_old else "match"
        passage = _passage(hit)
        self._excerpts.add(source, [passage], reason, hit["relevance"], last=is_old)

    def _add_exchange(self, hit: Result, *, is_error: bool = False) -> bool:
        """Add the exchange around a hit, if it has an answer. Returns whether the agent has it."""
        exchange = self._exchanges.at(hit["file_path"], hit["start_line"])
        line = exchange and exchange.line_at(hit["start_line"])
        if not (exchange and line):
            return False
        thread = exchange.thread()
        if thread[0] in self._told:
            return False
        replies = answer(thread, _ANSWER, self._prompt.subject, line)
        fixes = [fix for it in thread for fix in it.fixes()]
        if line.kind == "failed" and (failure := line.failure):
            fixes = [exchange.quote(line)]
            if failure.worked not in (None, failure.call):
                replies = []
        elif not self._prompt.looks_back and not is_error:
            fixes = []
        if not (replies or fixes):
            return False
        lines = [*thread[0].asked(), *replies, *fixes]
        if line in exchange.turn.prompt or line.answers:
            lines = [it for it in lines if it.line != line.start]
            lines.append(exchange.quote(line, 400, code=is_error or line.start < hit["start_line"]))
        lines += [files for it in thread for files in it.files(_MOST_FILES)]
        self._told.append(thread[0])
        reason: Reason = "error" if is_error else "exchange"
        self._excerpts.add(self._source(exchange), lines, reason, hit["relevance"])
        return True

    def _stands_alone(self, hit: Result) -> bool:
        """Whether a hit is something that the user told, rather than asked, in a turn of talk."""
        exchange = self._exchanges.at(hit["file_path"], hit["start_line"])
        line = exchange and exchange.line_at(hit["start_line"])
        if not (exchange and line) or line.kind != "user" or exchange.changed:
            return False
        said, asked = subject_of(line.text), self._prompt.subject
        compared = said if line.text.endswith("?") else said | asked
        return len(said & asked) < _SAME_QUESTION * len(compared)

    def _source(self, exchange: Exchange) -> str:
        return source_of(exchange) + self._origin(exchange.note.scope)

    def _origin(self, scope: str | None) -> str:
        """Outside any repository, a line from one says which."""
        outside = self._exchanges.view.viewer.repository is None
        return f", from the repository {name_in(scope).lstrip('?')}" if scope and outside else ""


def _passage(hit: Result | Later) -> Quote:
    found = quote(hit["file_path"], hit["start_line"], hit["content"], LONGEST_PASSAGE)
    return found._replace(id=hit["id"])
