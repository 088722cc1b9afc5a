"""Remembering a fact, and superseding the one that it corrects."""

import datetime as dt
from collections.abc import Sequence

from knight.editing import facts as lookup
from knight.editing.draft import Draft, filter_incoming, not_stored
from knight.editing.echoes import Echoes, change_notes, statement
from knight.editing.editor import Editor
from knight.editing.facts import Fact, fact_at
from knight.editing.passages import Span, locate
from knight.editing.retractions import plan_retractions
from knight.errors import RefusedError, UsageError
from knight.index.search.results import Result
from knight.index.time import lookups
from knight.notes import facts
from knight.notes.address import Address
from knight.notes.edit import Edit, body_splices
from knight.notes.frontmatter import read_frontmatter
from knight.notes.model import Block
from knight.notes.parse import parse_head, parse_note
from knight.notes.scopes import scope_frontmatter
from knight.notes.splice import Splice, line_starts
from knight.workspace import settings
from knight.workspace.conventions import daily_note, is_daily_note, is_quoted
from knight.workspace.plan import Outcome, Plan
from knight.workspace.scope import EVERYWHERE, folder_for
from knight.workspace.secrets import redact
from knight.workspace.text import well_formed

MAX_FACT = 20_000


class Remembered(Fact):
    """Where the fact stands. `action` is added, or known where it had been remembered before."""

    action: str
    repository: str | None
    """Where it holds; None is everywhere."""
    superseded: list[Fact]
    echoes: list[Fact]
    """The lines of conversations that said the superseded fact, which are history now too."""
    may_replace: list[Fact]
    """Facts that still hold, and that this one may have been meant to supersede."""
    warnings: list[str]


def remember(
    editor: Editor,
    text: str,
    *,
    category: str | None = None,
    tags: Sequence[str] = (),
    supersedes: str | None = None,
    long_term: bool = False,
) -> Outcome[Remembered]:
    """Store a fact: in today's note, in long-term memory, or in place of a line of that."""
    editor.access.require_writer()
    if len(text) > MAX_FACT:
        raise UsageError(f"A fact has at most {MAX_FACT:,} characters.", "Write a note.")
    # A secret can be known by the lines around it, or by the category and tags that it is given.
    said = filter_incoming(well_formed(text))
    line, held = filter_incoming(facts.fact_line(said.text, category, list(tags)))
    scope, today = editor.viewer.writing_scope(), editor.workspace.now().date()
    if long_term and (scope or not editor.access.trusted):
        raise RefusedError(
            "Long-term memory is the user's to add to, and holds everywhere.",
            "Remember the fact without asking for that, or outside any repository.",
        )
    with editor.index.still():
        old = _Correction(editor, supersedes, line, scope) if supersedes else None
        scope = old.scope if old and not long_term else scope
        known = [
            r for r in lookup.copies(editor, line, EVERYWHERE) if r["repository"] in (None, scope)
        ]
        rivals = [] if old else lookups.replaceable(editor.index, editor.viewer, facts.claim(line))
    memory = editor.workspace.config[settings.MEMORY_FILE]
    home = memory if long_term else daily_note(today, folder_for(scope))

    def build(plan: Plan) -> Remembered:
        ended, echoes, placed, warnings = old.plan(plan) if old else ([], [], None, [])
        standing = None if long_term else _standing(editor, known, scope)
        fact, added = (placed or standing), bool(placed)
        if not fact:
            if not long_term:
                editor.access.require_listed(home)
            fact, added = _add(Draft(plan, editor.access, home), line, today, scope)
        return Remembered(
            **fact,
            action="added" if placed or (added and (long_term or not known)) else "known",
            repository=None if placed or standing else scope or None,
            superseded=ended,
            echoes=echoes,
            may_replace=[_as_fact(r) for r in rivals if r["repository"] in (None, scope)],
            warnings=[*not_stored(said.held + held), *warnings],
        )

    return editor.commit("remember", build)


class _Correction:
    """The facts that a new one supersedes, with their copies and echoes."""

    def __init__(self, editor: Editor, target: str, line: str, scope: str) -> None:
        self._editor, self._line = editor, line
        self._today = editor.workspace.now().date()
        self._warnings: list[str] = []
        self._echoes: list[Echoes] = []
        self._others: list[Result] = []
        access, scratch = editor.access, Plan(editor.workspace.root, "")
        addresses: list[Address] = []
        old: dict[tuple[str, str], str] = {}
        for address in lookup.find(editor, target, to_forget=False):
            draft = Draft(scratch, access, address.note)
            blocks = self._blocks(draft, locate(draft, address))
            wider = bool(scope) and not access.owns(draft.scope)
            if draft.needs_approval or not wider:
                addresses.append(address)
            else:
                self._warnings.append(
                    f"The fact in {draft.path} holds outside this repository too, so it stands. "
                    "To supersede it everywhere, repeat this with everywhere: true."
                )
            if not (draft.needs_approval or wider):
                old |= {(block.text, draft.scope): draft.path for block in blocks}
        for (text, holds_in), path in old.items():
            fact = statement(path, text) if is_quoted(path) else text
            same, others = lookup.restatements(editor, fact, holds_in, facts.claim(line))
            addresses += map(lookup.address_of, same)
            self._others += others
            self._echoes.append(Echoes(editor, path, text, holds_in, facts.claim(line)))
        self._notes = lookup.by_note(addresses)
        scopes = {holds_in for _, holds_in in old}
        self.scope = scopes.pop() if access.trusted and len(scopes) == 1 and not scope else scope
        """Where the new fact holds. The user's correction of a repository's fact stays in it."""

    def plan(self, plan: Plan) -> tuple[list[Fact], list[Fact], Fact | None, list[str]]:
        """What was superseded, its echoes, the new fact if it took a place, and any warnings."""
        ended: list[Fact] = []
        echoes: list[Fact] = []
        placed: list[Fact] = []
        displaced: list[str] = []

        def change(draft: Draft, told: bool) -> None:
            spans = [locate(draft, address) for address in self._notes.get(draft.path, [])]
            blocks = sorted({block for span in spans for block in self._blocks(draft, span)})
            if blocks and lookup.is_long_term(self._editor, draft.path):
                fact = self._replace(draft, blocks)
                if not draft.needs_approval:
                    placed.append(fact)
                    displaced.extend(block.text for block in blocks)
                return
            heard = {span.line for each in self._echoes for span in each.spans_in(draft)}
            others = [b for b in self._current(draft) if b.start_line in heard] if heard else []
            marked = self._mark(draft, {*blocks, *others}) if blocks or others else {}
            ended.extend(marked[block] for block in blocks if not draft.needs_approval)
            echoes.extend(marked[block] for block in others if told and block not in blocks)
            for each in self._echoes:
                each.retitle(draft)

        warnings = change_notes(plan, self._editor, self._notes, self._echoes, change)
        warnings += self._warnings + lookup.left_alone(self._others, [*ended, *placed])
        ended += [self._keep_as_history(plan, lines) for lines in displaced]
        plan_retractions(plan, (each.retraction for each in self._echoes))
        first = placed[0] if placed else None
        return sorted(ended, key=_place), sorted(echoes, key=_place), first, warnings

    def _current(self, draft: Draft) -> list[Block]:
        return facts.current(parse_note(draft.path, redact(draft.text).text), self._today)

    def _blocks(self, draft: Draft, span: Span) -> list[Block]:
        last = span.line + span.shown.count("\n")
        blocks = [block for block in self._current(draft) if span.line <= block.start_line <= last]
        if not blocks:
            raise RefusedError(
                f"Line {span.line} of {draft.path} is not a current list item or paragraph.",
                "Search again for the fact that now holds, or edit the note.",
            )
        return [block for block in blocks if not facts.repeats(self._line, block.text)]

    def _mark(self, draft: Draft, blocks: set[Block]) -> dict[Block, Fact]:
        starts, since = line_starts(draft.text), parse_head(draft.path, draft.text).date
        draft.splice(
            facts.end_validity(block.text, starts[block.start_line - 1], since, self._today)
            for block in blocks
        )
        lines = redact(draft.text).text.replace("\r\n", "\n").split("\n")
        return {
            b: fact_at(draft.path, b.start_line, "\n".join(lines[b.start_line - 1 : b.end_line]))
            for b in blocks
        }

    def _replace(self, draft: Draft, blocks: list[Block]) -> Fact:
        """Put the new fact where the first of the blocks is, and take the others out."""
        starts = line_starts(draft.text)
        first, *others = sorted(blocks, key=lambda block: block.start_line)
        new = facts.in_place_of(first.text, self._line)
        start = starts[first.start_line - 1]
        end = len(draft.text[: starts[first.end_line]].rstrip("\r\n"))
        if any(start < held.end and held.start < end for held in draft.held):
            raise RefusedError(
                f"Line {first.start_line} of {draft.path} holds hidden text, which would be lost.",
                "Edit the file by hand.",
            )
        gone = [Splice(starts[b.start_line - 1], starts[b.end_line], "") for b in others]
        draft.splice([Splice(start, end, new), *gone])
        return fact_at(draft.path, first.start_line, new)

    def _keep_as_history(self, plan: Plan, lines: str) -> Fact:
        draft = Draft(plan, self._editor.access, daily_note(self._today))
        line = facts.ended(
            facts.fact_line(facts.without_markers(lines), None, []), None, self._today
        )
        _append(draft, line, self._today, EVERYWHERE)
        draft.save()
        return fact_at(draft.path, draft.text.rstrip("\r\n").count("\n") + 1, line)


def _standing(editor: Editor, known: list[Result], scope: str) -> Fact | None:
    """A copy that makes another needless.

    One in an earlier day's note does not: saying a thing again makes it the latest word, and
    counts towards the days after which it is proposed for long-term memory.
    """
    return next(
        (
            _as_fact(result)
            for result in known
            if lookup.is_long_term(editor, result["file_path"])
            or (result["repository"] or EVERYWHERE) != scope
        ),
        None,
    )


def _add(draft: Draft, line: str, today: dt.date, scope: str) -> tuple[Fact, bool]:
    """The fact in the note, and whether it is new there. This check is made under the lock."""

    def present() -> Fact | None:
        for block in facts.current(parse_note(draft.path, redact(draft.text).text), today):
            if facts.repeats(line, block.text):
                return fact_at(draft.path, block.start_line, block.text)
        return None

    if fact := present():
        return fact, False
    _append(draft, line, today, scope)
    if not (fact := present()):
        raise RefusedError(
            f"The fact could not be found again in {draft.path}.",
            "Close the code block or `<private>` span at its end, and give no range that is over.",
        )
    draft.save()
    return fact, True


def _append(draft: Draft, line: str, today: dt.date, scope: str) -> None:
    if not draft.exists:
        draft.replace(scope_frontmatter(scope))
    blank = not draft.text[read_frontmatter(draft.text).body :].strip()
    opening = f"# {today}\n\n" if blank and is_daily_note(draft.path) else ""
    draft.change(body_splices(draft.path, draft.view, Edit("append", opening + line)))


def _as_fact(result: Result) -> Fact:
    return fact_at(result["file_path"], result["start_line"], result["content"])


def _place(fact: Fact) -> tuple[str, int]:
    return fact["file_path"], fact["start_line"]
