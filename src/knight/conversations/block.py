"""Putting together the block for one prompt: passages as they are, and turns as exchanges."""

from collections.abc import Iterable, Sequence

from knight.conversations.answers import answer
from knight.conversations.conversation_notes import conversation_key
from knight.conversations.excerpts import Excerpts, Quote, dated, quote
from knight.conversations.exchanges import Exchange, Exchanges, changed_in, source_of
from knight.conversations.gate import Worth
from knight.conversations.given import Reason
from knight.conversations.prompts import Prompt, subject_of
from knight.conversations.related import Related
from knight.index.search.results import Later, Result
from knight.index.store.view import View
from knight.language.schedules import asked_until
from knight.language.terms import content_terms, terms
from knight.workspace.repositories import name_in
from knight.workspace.scope import Viewer

LONGEST_PASSAGE = 700
LONGEST_FIRST_PASSAGE = 1_200

_ANSWER = 450
"""Characters of reply for a question or an error."""
_GIST = 200
"""Characters of reply for earlier work that is like the present work."""
_MATCHED = 400
_MOST_FILES = 4
_FIX_SHARE = 1 / 3
"""A failed command that is not itself the hit must have this much of the prompt's words."""
_SURE = 3
"""So many of the best hits keep their room even if a later word comes before them."""


class Block:
    """What is added first gets the room first."""

    def __init__(self, excerpts: Excerpts, viewer: Viewer, prompt: Prompt) -> None:
        self._excerpts, self._viewer, self._prompt = excerpts, viewer, prompt
        self._told: list[Exchange] = []
        """The turns of the threads that have been given."""
        self._threads = 0
        self._passages: set[str] = set()
        """The ids of the passages that the agent now has."""
        self._sources: dict[str, str] = {}
        """Each conversation note is listed under one heading."""

    def add_due_tasks(self, view: View) -> None:
        """Add the tasks that are due, if the prompt asks for them."""
        if day := asked_until(self._prompt.query, view.now):
            from knight.conversations import agenda

            self._excerpts.fill(agenda.due(view, day), "task", self._excerpts.room)

    def add_fixes(self, exchanges: Exchanges, hits: Sequence[Result]) -> None:
        """Add what was done about a pasted error, the last time that it came up."""
        for hit in sorted(hits, key=lambda it: (it["date"] or "", it["updated_at"]), reverse=True):
            if not conversation_key(hit["file_path"]):
                self._add_passage(hit)
            elif not self._told and (exchange := exchanges.at(hit["file_path"], hit["start_line"])):
                self._add_exchange(hit, exchange, is_error=True)

    def add_hits(self, hits: Sequence[Result], worth: Worth, most_threads: int) -> None:
        """Add hits that have been put in order of time. A few bring their exchanges."""
        sifted = [hit["id"] for hit in worth.hits]
        sure = [hit for hit in hits if hit.get("later") and hit["id"] in sifted[:_SURE]]
        holding = {hit["id"] for hit in hits if not hit.get("later")}
        outdated = [it for it in (*worth.hits, *hits) if it["id"] not in holding]
        for hit in hits:
            name = hit["id"]
            exchange = worth.exchanges.get(name) if self._threads < most_threads else None
            if exchange and any(exchange.has(it["file_path"], it["start_line"]) for it in outdated):
                exchange = None  # The reply to what no longer holds.
            if hit.get("latest") or hit.get("later") or name not in sifted:
                self._add_passage(hit)
            elif exchange and self._add_exchange(hit, exchange):
                continue
            elif name in worth.alone:
                self._add_passage(hit)
            for earlier in (it for it in sure if it["later"]["id"] == name):
                self._add_passage(earlier)

    def add_related(self, found: Iterable[Related]) -> None:
        """Add one earlier turn on the files in play, unless an exchange has told of changes."""
        if any(it.changed for it in self._told):
            return
        for exchange, chance, files in found:
            asked, changed = exchange.task().asked(), changed_in([exchange], _MOST_FILES, files)
            if any(map(self._excerpts.has, asked + changed)):
                return  # The next best would be worse than what the agent has.
            wanted = self._prompt.subject | subject_of(" ".join(map(_stem_of, files)))
            if asked:
                lines = [*asked, *answer([exchange], _GIST, wanted), *changed]
                self._excerpts.add(self._source(exchange), lines, "files", chance)
                return

    def _add_passage(self, hit: Result) -> None:
        path, later = hit["file_path"], hit.get("later")
        if hit["id"] in self._passages or (later and not self._has(later)):
            return  # An earlier word without the later one would mislead.
        details = [hit["date"] or f"changed {hit['updated_at'][:10]}"]
        if is_old := bool(later or hit["superseded"]):
            details.append("no longer true" if hit["superseded"] else "earlier, see above")
        source = dated(path, *details) + self._origin(hit["repository"])
        if conversation_key(path) and not is_old:
            source = self._sources.setdefault(path, source)
        reason: Reason = "earlier" if is_old else "match"
        passage = self._quote(hit)
        self._excerpts.add(source, [passage], reason, hit["relevance"], last=is_old)
        if self._excerpts.has(passage):
            self._passages.add(hit["id"])

    def _has(self, later: Later) -> bool:
        return later["id"] in self._passages or self._excerpts.has(self._quote(later))

    def _quote(self, hit: Result | Later) -> Quote:
        passage = hit["file_path"], hit["start_line"], hit["content"]
        found = quote(*passage, LONGEST_FIRST_PASSAGE, self._prompt.subject)
        if self._passages and len(found.text) > LONGEST_PASSAGE and not self._excerpts.has(found):
            found = quote(*passage, LONGEST_PASSAGE, self._prompt.subject)
        return found._replace(id=hit["id"])

    def _add_exchange(self, hit: Result, exchange: Exchange, *, is_error: bool = False) -> bool:
        """Add the exchange around a hit, unless it has no answer. Returns whether it has one."""
        line, thread = exchange.line_at(hit["start_line"]), exchange.thread()
        if not line or exchange in self._told:
            return False
        asks, failure = self._prompt.asks or is_error, line.failure
        if failure and failure.worked not in (None, failure.call):
            told = [exchange.quote(line)]
        else:
            told = answer(thread, _ANSWER if asks else 2 * _GIST, self._prompt.subject, line)
            told += [fix for it in thread for fix in it.fixes() if asks and self._is_asked_for(fix)]
            if not told:
                return False
        self._told += thread
        self._threads += 1
        if all(map(self._excerpts.has, told)):
            return True
        is_resent = (request := thread[0].request) and request.text == line.text
        lines = {it.line: it for it in (*([] if is_resent else thread[0].asked()), *told)}
        shown = is_error or is_resent or line.kind in ("user", "failed")
        if shown and line.kind not in ("reply", "changed"):
            with_code = is_error or line.start < hit["start_line"]
            lines[line.start] = exchange.quote(line, _MATCHED, code=with_code)
        quotes = [*lines.values(), *changed_in(thread, _MOST_FILES)]
        reason: Reason = "error" if is_error else "exchange"
        self._excerpts.add(self._source(exchange), quotes, reason, hit["relevance"])
        return True

    def _is_asked_for(self, fix: Quote) -> bool:
        asked = set(content_terms(self._prompt.query))
        return len(asked.intersection(terms(fix.text))) >= _FIX_SHARE * len(asked)

    def _source(self, exchange: Exchange) -> str:
        source = source_of(exchange) + self._origin(exchange.note.scope)
        return self._sources.setdefault(exchange.note.path, source)

    def _origin(self, scope: str | None) -> str:
        """Outside any repository, a line from one says which."""
        outside = self._viewer.repository is None
        return f", from the repository {name_in(scope).lstrip('?')}" if scope and outside else ""


def _stem_of(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]
