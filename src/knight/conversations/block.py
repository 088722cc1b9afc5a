"""Putting together the block for one prompt: passages as they are, and turns as exchanges."""

from collections.abc import Sequence

from knight.conversations.answers import answer
from knight.conversations.conversation import Conversation
from knight.conversations.conversation_notes import conversation_key
from knight.conversations.excerpts import Excerpts, Quote, quote
from knight.conversations.exchanges import Exchange, Exchanges, source_of
from knight.conversations.gate import is_remark, is_statement, is_told
from knight.conversations.given import Reason
from knight.conversations.prompts import Prompt, subject_of
from knight.conversations.related import related_work
from knight.index.search.corpus import Corpus
from knight.index.search.results import Later, Result
from knight.language.schedules import asked_until
from knight.workspace.repositories import name_in

LONGEST_PASSAGE = 700

_ANSWER = 450
"""Characters of reply for a question or an error."""
_GIST = 200
"""Characters of reply for earlier work that is like the present work."""
_MATCHED = 400
_MOST_FILES = 4


class Block:
    """What is added first gets the room first."""

    def __init__(self, excerpts: Excerpts, exchanges: Exchanges, prompt: Prompt) -> None:
        self._excerpts, self._exchanges, self._prompt = excerpts, exchanges, prompt
        self._asks = prompt.is_question or prompt.looks_back
        self._told: list[Exchange] = []
        """The first turn of each thread that has been given."""

    def add_due_tasks(self) -> None:
        """Add the tasks that are due, if the prompt asks for them."""
        view = self._exchanges.view
        if day := asked_until(self._prompt.query, view.now):
            from knight.conversations import agenda

            self._excerpts.fill(agenda.due(view, day), "task", self._excerpts.room)

    def add_fixes(self, hits: Sequence[Result]) -> None:
        """Add what was done about a pasted error, the last time that it came up."""
        for hit in sorted(hits, key=lambda it: (it["date"] or "", it["updated_at"]), reverse=True):
            if not conversation_key(hit["file_path"]):
                self._add_passage(hit)
            elif not self._told:
                self._add_exchange(hit, is_error=True)

    def add_hits(self, hits: Sequence[Result]) -> None:
        """Add passages in order. The first one or two from conversations bring their exchanges."""
        latest = {later["id"] for hit in hits if (later := hit.get("later"))}
        for hit in hits:
            has_room = len(self._told) < (2 if self._asks else 1)
            if is_statement(hit) or hit["id"] in latest or hit.get("later"):
                self._add_passage(hit)
            elif has_room and self._add_exchange(hit):
                continue
            elif is_told(self._exchanges, self._prompt, hit) or (
                has_room and is_remark(self._prompt, hit)
            ):
                self._add_passage(hit)

    def add_related(
        self, corpus: Corpus, conversation: Conversation, hits: Sequence[Result]
    ) -> None:
        """Add the earlier turn that is likeliest to have changed the files that this one will."""
        if any(it.changed for it in self._told) or not self._prompt.may_change_code:
            return
        own = self._exchanges.of_conversation(conversation.key, 2)
        for exchange, chance, files in related_work(
            corpus, self._exchanges, own, self._prompt.files, hits
        ):
            changed = exchange.files(_MOST_FILES, files)
            if not any(map(self._excerpts.has, changed)):
                wanted = self._prompt.subject | subject_of(" ".join(files))
                lines = [*exchange.thread()[0].asked(), *answer([exchange], _GIST, wanted)]
                self._excerpts.add(self._source(exchange), lines + changed, "files", chance)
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
        self._excerpts.add(source, [_passage(hit)], reason, hit["relevance"], last=is_old)

    def _add_exchange(self, hit: Result, *, is_error: bool = False) -> bool:
        """Add the exchange around a hit, unless it has no answer. Returns whether it has one."""
        exchange = self._exchanges.at(hit["file_path"], hit["start_line"])
        line = exchange and exchange.line_at(hit["start_line"])
        if not (exchange and line) or (thread := exchange.thread())[0] in self._told:
            return False
        asks, failure = self._asks or is_error, line.failure
        if failure and failure.worked not in (None, failure.call):
            told = [exchange.quote(line)]
        else:
            told = answer(thread, _ANSWER if asks else 2 * _GIST, self._prompt.subject, line)
            told += [fix for it in thread for fix in it.fixes() if asks]
            if not told:
                return False
        lines = {it.line: it for it in (*thread[0].asked(), *told)}
        if line.kind not in ("reply", "changed") and (is_error or line.kind in ("user", "failed")):
            with_code = is_error or line.start < hit["start_line"]
            lines[line.start] = exchange.quote(line, _MATCHED, code=with_code)
        files = [files for it in thread for files in it.files(_MOST_FILES)]
        self._told.append(thread[0])
        reason: Reason = "error" if is_error else "exchange"
        source = self._source(exchange)
        self._excerpts.add(source, [*lines.values(), *files], reason, hit["relevance"])
        return True

    def _source(self, exchange: Exchange) -> str:
        return source_of(exchange) + self._origin(exchange.note.scope)

    def _origin(self, scope: str | None) -> str:
        """Outside any repository, a line from one says which."""
        outside = self._exchanges.view.viewer.repository is None
        return f", from the repository {name_in(scope).lstrip('?')}" if scope and outside else ""


def _passage(hit: Result | Later) -> Quote:
    found = quote(hit["file_path"], hit["start_line"], hit["content"], LONGEST_PASSAGE)
    return found._replace(id=hit["id"])
