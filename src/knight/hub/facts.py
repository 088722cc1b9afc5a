"""Remember, supersede and forget."""

import datetime as dt
from collections.abc import Sequence
from typing import TypedDict

from knight.errors import KnightError, NotFoundError, RefusedError, UsageError
from knight.hub import Operations
from knight.hub.editing import purging
from knight.hub.editing.draft import Draft, filter_incoming, not_stored
from knight.hub.editing.guard import Guard
from knight.hub.editing.lookup import NoSuchNoteError, find_note, reindex
from knight.hub.editing.passages import Span, locate
from knight.index.results import Result
from knight.notes import facts
from knight.notes.address import Address, digest, parse_address, passage_id
from knight.notes.edit import Edit, body_splices
from knight.notes.parse import parse_note
from knight.notes.splice import line_starts
from knight.workspace import settings
from knight.workspace.conventions import daily_note, is_daily_note
from knight.workspace.plan import Outcome, Plan
from knight.workspace.secrets import redact
from knight.workspace.text import well_formed

MAX_FACT = 20_000


class Fact(TypedDict):
    """Lines of a note, under the names that a search result gives them."""

    id: str
    file_path: str
    start_line: int
    end_line: int
    content: str


class Remembered(Fact):
    """Where the fact stands. `action` is added, or known where it was there already."""

    action: str
    superseded: list[Fact]
    warnings: list[str]


class Forgotten(TypedDict):
    """What was removed and, after a purge, the other files that still hold it."""

    forgotten: list[Fact]
    purged: bool
    still_in: list[str]


class Facts(Operations):
    """A fact is named by a search result's id, by `path:line`, or by its own words."""

    def remember(
        self,
        text: str,
        *,
        category: str | None = None,
        tags: Sequence[str] = (),
        supersedes: str | None = None,
    ) -> Outcome[Remembered]:
        """Add a fact to today's note, unless it is known. The one it supersedes is kept, dated."""
        hub, guard = self.hub, self._guard()
        if len(text) > MAX_FACT:
            raise UsageError(f"A fact has at most {MAX_FACT:,} characters.", "Write a note.")
        filtered = filter_incoming(well_formed(text))
        line = facts.fact_line(filtered.text, category, list(tags))
        old = self._addresses(guard, supersedes, to_forget=False) if supersedes else []
        known = [
            result
            for result in self._search(facts.wording(line))
            if self._is_home(result["file_path"]) and facts.repeats(line, result["content"])
        ]
        today = hub.workspace.now().date()
        warnings = not_stored(filtered.held)

        def build(plan: Plan) -> Remembered:
            ended = [fact for at in old for fact in _supersede(plan, guard, at, line, today)]
            if known:
                fact = _fact(known[0]["file_path"], known[0]["start_line"], known[0]["content"])
                return Remembered(**fact, action="known", superseded=ended, warnings=warnings)
            fact, action = _add(Draft(plan, guard, daily_note(today)), line, today)
            return Remembered(**fact, action=action, superseded=ended, warnings=warnings)

        outcome = hub.writer.commit("remember", build)
        reindex(hub, outcome.plan)
        return outcome

    def forget(self, *targets: str, purge: bool = False) -> Outcome[Forgotten]:
        """Remove passages from their notes.

        `purge` also clears them from the index and the journal, so it cannot be undone. It takes
        the words of a fact that was forgotten earlier, too, when the user asks.
        """
        hub, guard = self.hub, self._guard()
        if not targets:
            raise UsageError("Nothing was named to forget.", "Give the id of a search result.")
        by_note: dict[str, list[Address]] = {}
        erased: list[str] = []
        for target in targets:
            try:
                for address in self._addresses(guard, target, to_forget=True):
                    by_note.setdefault(address.note, []).append(address)
            except _NoSuchFactError:
                if not (purge and guard.trusted and purging.is_specific(target)):
                    raise
                erased.append(target)
        removed: list[str] = []

        def build(plan: Plan) -> Forgotten:
            removed.clear()
            gone = []
            for path, addresses in by_note.items():
                draft = Draft(plan, guard, path)
                spans = sorted({locate(draft, address) for address in addresses})
                removed.extend(draft.text[span.start : span.end] for span in spans)
                gone += [_fact(path, span.line, span.shown) for span in spans]
                _remove(draft, spans)
            if purge:
                plan.remarks.append("The index and the journal are cleared too; there is no undo.")
                purging.plan_dropping_dashboard(plan)
            return Forgotten(forgotten=gone, purged=False, still_in=[])

        outcome = hub.writer.commit("forget", build)
        reindex(hub, outcome.plan)
        if purge and outcome.applied:
            hub.context.follow()  # first, since the journal records this sync too
            outcome.value["still_in"] = purging.purge(hub, removed + erased)
            outcome.value["purged"] = True
        return outcome

    def _guard(self) -> Guard:
        self.hub.workspace.require_folder()
        guard = Guard(self.hub.workspace, self.hub.caller)
        guard.require_writer()
        return guard

    def _is_home(self, path: str) -> bool:
        """Whether a note holds facts about the user. Elsewhere the same words may be another's."""
        homes = (self.hub.workspace.config[settings.MEMORY_FILE], "USER.md")
        return path in homes or is_daily_note(path)

    def _search(self, words: str, *, history: bool = False) -> list[Result]:
        if not words.strip():
            return []
        search = self.hub.search.search
        return search(words, search_type="text", syntax=False, page_size=50, history=history)[
            "results"
        ]

    def _addresses(self, guard: Guard, target: str, *, to_forget: bool) -> list[Address]:
        if address := parse_address(target):
            try:
                return [address._replace(note=self._path(guard, address.note))]
            except NoSuchNoteError:
                if address.digest:  # Otherwise it may be words that end in a time of day.
                    raise
        wanted = facts.wording(target)
        results = self._search(wanted, history=to_forget)
        found = [result for result in results if facts.wording(result["content"]) == wanted]
        if not found and not to_forget:
            found = [result for result in results if wanted in facts.wording(result["content"])]
            found = found if len(found) == 1 else []
        at_home = [result for result in found if self._is_home(result["file_path"])]
        if len(found) > 1 and not at_home:
            raise KnightError("Several notes say that.", _offer(found))
        if chosen := at_home or found:
            return [
                Address(r["file_path"], r["start_line"], r["end_line"], digest(r["content"]))
                for r in chosen
            ]
        return [self._only_fact_in(guard, target, results)]

    def _only_fact_in(self, guard: Guard, target: str, results: list[Result]) -> Address:
        try:
            reading = self.hub.notes.read(find_note(self.hub, guard, target, to_change=True))
        except NoSuchNoteError:
            problem = f"No passage says exactly {redact(target[:200]).text!r}."
            raise _NoSuchFactError(problem, _offer(results)) from None
        path = reading["file_path"]
        note = parse_note(path, reading["content"])
        blocks = [block for block in note.blocks if block.kind != "heading"]
        if len(blocks) != 1:
            raise KnightError(
                f"{path} is a note with {len(blocks)} passages, not one fact.",
                "Give the id of a search result, or delete the note.",
            )
        return Address(path, blocks[0].start_line, blocks[0].end_line, digest(blocks[0].text))

    def _path(self, guard: Guard, name: str) -> str:
        """Search also returns lines of logs and reflections, which go by their path alone."""
        if self.hub.index.ask(lambda view: view.notes("n.path = ?", name), self.hub.caller):
            return name
        return find_note(self.hub, guard, name, to_change=True)


class _NoSuchFactError(NotFoundError):
    pass


def _offer(results: list[Result]) -> str:
    lines = [f"{r['id']}  {' '.join(r['content'].split())[:120]}" for r in results[:5]]
    return "\n".join(["Give the id of the one you mean:", *lines]) if lines else "Search for it."


def _fact(path: str, line: int, content: str) -> Fact:
    last = line + content.count("\n")
    identity = passage_id(path, line, last, content)
    return Fact(id=identity, file_path=path, start_line=line, end_line=last, content=content)


def _add(draft: Draft, line: str, today: dt.date) -> tuple[Fact, str]:
    """The day's note is checked again here, under the lock, for a writer that got in first."""

    def present() -> Fact | None:
        for block in facts.current(parse_note(draft.path, redact(draft.text).text), today):
            if facts.repeats(line, block.text):
                return _fact(draft.path, block.start_line, block.text)
        return None

    if fact := present():
        return fact, "known"
    opening = "" if draft.text.strip() else f"# {today}\n\n"
    draft.change(body_splices(draft.path, draft.view, Edit("append", opening + line)))
    if not (fact := present()):
        raise RefusedError(
            f"The fact could not be found again in {draft.path}.",
            "Close the code block or `<private>` span at its end, and give no range that is over.",
        )
    draft.save()
    return fact, "added"


def _supersede(plan: Plan, guard: Guard, address: Address, new: str, today: dt.date) -> list[Fact]:
    draft = Draft(plan, guard, address.note)
    span = locate(draft, address)
    note, starts = parse_note(draft.path, draft.text), line_starts(draft.text)
    last = span.line + span.shown.count("\n")
    blocks = [b for b in facts.current(note, today) if span.line <= b.start_line <= last]
    if not blocks:
        raise RefusedError(
            f"Line {span.line} of {draft.path} is not a current list item or paragraph.",
            "Search again for the fact that now holds, or edit the note.",
        )
    blocks = [block for block in blocks if not facts.repeats(new, block.text)]
    draft.splice(facts.end_validity(b, starts[b.start_line - 1], note.date, today) for b in blocks)
    draft.save()
    lines = redact(draft.text).text.replace("\r\n", "\n").split("\n")
    return [
        _fact(draft.path, b.start_line, "\n".join(lines[b.start_line - 1 : b.end_line]))
        for b in blocks
    ]


def _remove(draft: Draft, spans: list[Span]) -> None:
    kept = [h for h in draft.held if not any(s.start <= h.start and h.end <= s.end for s in spans)]
    draft.splice(facts.removals(draft.text, [(span.start, span.end) for span in spans]))
    if len(draft.held) < len(kept):
        raise RefusedError(
            f"Removing those lines of {draft.path} would uncover hidden text.",
            "Edit the file by hand.",
        )
    draft.save()
