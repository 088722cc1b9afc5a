"""Remembering, superseding and forgetting single facts."""

import datetime as dt
from collections.abc import Callable, Sequence
from typing import TypedDict

from knight.editing import purging, reading
from knight.editing.access import Access
from knight.editing.draft import Draft, filter_incoming, not_stored
from knight.editing.editor import Editor
from knight.editing.lookup import NoSuchNoteError, find_note
from knight.editing.passages import Span, locate
from knight.errors import KnightError, NotFoundError, RefusedError, UsageError
from knight.index.search.filters import Filters
from knight.index.search.results import MAX_QUERY_CHARS, Request, Result
from knight.notes import facts
from knight.notes.address import Address, digest, parse_address, passage_id
from knight.notes.edit import Edit, body_splices
from knight.notes.frontmatter import read_frontmatter
from knight.notes.parse import parse_note
from knight.notes.scopes import scope_frontmatter
from knight.notes.splice import line_starts
from knight.workspace import settings
from knight.workspace.conventions import daily_note, is_daily_note
from knight.workspace.plan import Outcome, Plan
from knight.workspace.scope import folder_for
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


def remember(
    editor: Editor,
    text: str,
    *,
    category: str | None = None,
    tags: Sequence[str] = (),
    supersedes: str | None = None,
) -> Outcome[Remembered]:
    """See `Facts.remember` in the hub."""
    access = editor.access
    access.require_writer()
    if len(text) > MAX_FACT:
        raise UsageError(f"A fact has at most {MAX_FACT:,} characters.", "Write a note.")
    filtered = filter_incoming(well_formed(text))
    line = facts.fact_line(filtered.text, category, list(tags))
    old = _addresses(editor, access, supersedes, to_forget=False) if supersedes else []
    scope = editor.viewer.writing_scope()
    known = [
        result
        for result in _search(editor, facts.wording(line))
        if _is_home(editor, result["file_path"])
        and result["repository"] in (None, scope)
        and facts.repeats(line, result["content"])
    ]
    today = editor.workspace.now().date()
    warnings = not_stored(filtered.held)

    def build(plan: Plan) -> Remembered:
        ended = [fact for at in old for fact in _supersede(plan, access, at, line, today)]
        if known:
            fact = _fact(known[0]["file_path"], known[0]["start_line"], known[0]["content"])
            return Remembered(**fact, action="known", superseded=ended, warnings=warnings)
        fact, action = _add(
            Draft(plan, access, daily_note(today, folder_for(scope))), line, today, scope
        )
        return Remembered(**fact, action=action, superseded=ended, warnings=warnings)

    return editor.commit("remember", build)


def forget(
    editor: Editor, *targets: str, purge: bool, sync: Callable[[], None]
) -> Outcome[Forgotten]:
    """See `Facts.forget` in the hub. `sync` refreshes the files that agents load."""
    access = editor.access
    access.require_writer()
    if not targets:
        raise UsageError("Nothing was named to forget.", "Give the id of a search result.")
    by_note: dict[str, list[Address]] = {}
    erased: list[str] = []
    for target in targets:
        try:
            for address in _addresses(editor, access, target, to_forget=True):
                by_note.setdefault(address.note, []).append(address)
        except _NoSuchFactError:
            if not (purge and access.trusted and purging.is_specific(target)):
                raise
            erased.append(target)
    removed: list[str] = []

    def build(plan: Plan) -> Forgotten:
        removed.clear()
        gone = []
        for path, addresses in by_note.items():
            draft = Draft(plan, access, path)
            spans = sorted({locate(draft, address) for address in addresses})
            removed.extend(draft.text[span.start : span.end] for span in spans)
            gone += [_fact(path, span.line, span.shown) for span in spans]
            _remove(draft, spans)
        if purge:
            plan.remarks.append("The index and the journal are cleared too; there is no undo.")
            purging.plan_dropping_dashboard(plan)
        return Forgotten(forgotten=gone, purged=False, still_in=[])

    outcome = editor.commit("forget", build)
    if purge and outcome.applied:
        sync()  # first, since the journal records this sync too
        outcome.value["still_in"] = purging.purge(editor, removed + erased)
        outcome.value["purged"] = True
    return outcome


def _is_home(editor: Editor, path: str) -> bool:
    """Whether a note holds facts about the user. Elsewhere the same words may be another's."""
    homes = (editor.workspace.config[settings.MEMORY_FILE], "USER.md")
    return path in homes or is_daily_note(path)


def _search(editor: Editor, words: str, *, history: bool = False) -> list[Result]:
    if not words.strip():
        return []
    request = Request(
        well_formed(words[:MAX_QUERY_CHARS]),
        Filters(history=history),
        "text",
        page_size=50,
        syntax=False,
    )
    return editor.index.search(request, editor.viewer)["results"]


def _addresses(editor: Editor, access: Access, target: str, *, to_forget: bool) -> list[Address]:
    if address := parse_address(target):
        try:
            return [address._replace(note=_path(editor, access, address.note))]
        except NoSuchNoteError:
            if address.digest:  # Otherwise it may be words that end in a time of day.
                raise
    wanted = facts.wording(target)
    results = _search(editor, wanted, history=to_forget)
    found = [result for result in results if facts.wording(result["content"]) == wanted]
    if not found and not to_forget:
        found = [result for result in results if wanted in facts.wording(result["content"])]
        found = found if len(found) == 1 else []
    at_home = [result for result in found if _is_home(editor, result["file_path"])]
    if len(found) > 1 and not at_home:
        raise KnightError("Several notes say that.", _offer(found))
    if chosen := at_home or found:
        return [
            Address(r["file_path"], r["start_line"], r["end_line"], digest(r["content"]))
            for r in chosen
        ]
    return [_only_fact_in(editor, access, target, results)]


def _only_fact_in(editor: Editor, access: Access, target: str, results: list[Result]) -> Address:
    try:
        whole = reading.read(editor, find_note(editor, target, to_change=True))
    except NoSuchNoteError:
        problem = f"No passage says exactly {redact(target[:200]).text!r}."
        raise _NoSuchFactError(problem, _offer(results)) from None
    path = whole["file_path"]
    note = parse_note(path, whole["content"])
    blocks = [block for block in note.blocks if block.kind != "heading"]
    if len(blocks) != 1:
        raise KnightError(
            f"{path} is a note with {len(blocks)} passages, not one fact.",
            "Give the id of a search result, or delete the note.",
        )
    return Address(path, blocks[0].start_line, blocks[0].end_line, digest(blocks[0].text))


def _path(editor: Editor, access: Access, name: str) -> str:
    """Search also returns lines of logs and reflections, which go by their path alone."""
    if editor.ask(lambda view: view.note_at(name)):
        return name
    return find_note(editor, name, to_change=True)


class _NoSuchFactError(NotFoundError):
    pass


def _offer(results: list[Result]) -> str:
    lines = [f"{r['id']}  {' '.join(r['content'].split())[:120]}" for r in results[:5]]
    return "\n".join(["Give the id of the one you mean:", *lines]) if lines else "Search for it."


def _fact(path: str, line: int, content: str) -> Fact:
    last = line + content.count("\n")
    identity = passage_id(path, line, last, content)
    return Fact(id=identity, file_path=path, start_line=line, end_line=last, content=content)


def _add(draft: Draft, line: str, today: dt.date, scope: str) -> tuple[Fact, str]:
    """The day's note is checked again here, under the lock, for a writer that got in first."""

    def present() -> Fact | None:
        for block in facts.current(parse_note(draft.path, redact(draft.text).text), today):
            if facts.repeats(line, block.text):
                return _fact(draft.path, block.start_line, block.text)
        return None

    if fact := present():
        return fact, "known"
    if not draft.exists:
        draft.replace(scope_frontmatter(scope))
    opening = "" if draft.text[read_frontmatter(draft.text).body :].strip() else f"# {today}\n\n"
    draft.change(body_splices(draft.path, draft.view, Edit("append", opening + line)))
    if not (fact := present()):
        raise RefusedError(
            f"The fact could not be found again in {draft.path}.",
            "Close the code block or `<private>` span at its end, and give no range that is over.",
        )
    draft.save()
    return fact, "added"


def _supersede(
    plan: Plan, access: Access, address: Address, new: str, today: dt.date
) -> list[Fact]:
    draft = Draft(plan, access, address.note)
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
    draft.splice(
        facts.end_validity(b.text, starts[b.start_line - 1], note.date, today) for b in blocks
    )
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
