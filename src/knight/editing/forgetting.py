"""Forgetting facts with their copies and echoes, and the steps that all forgetting shares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from knight.editing import facts, purging
from knight.editing.draft import Draft
from knight.editing.echoes import Echoes, change_notes, statement
from knight.editing.editor import Editor
from knight.editing.facts import Fact, NoSuchFactError, fact_at
from knight.editing.gist import Gist, is_bookkeeping
from knight.editing.passages import Span, blocks_in, locate, remove
from knight.editing.retractions import Retraction, plan_retractions
from knight.errors import RefusedError, UsageError
from knight.index.search.results import Result
from knight.notes.address import Address
from knight.workspace.conventions import is_daily_note, is_quoted
from knight.workspace.plan import Outcome, Plan
from knight.workspace.scope import EVERYWHERE
from knight.workspace.secrets import redact


class Forgotten(TypedDict):
    """What was removed and, after a purge, the other files that still hold it."""

    forgotten: list[Fact]
    echoes: list[Fact]
    """The lines of conversations and imports that went with the facts, since they said them."""
    deleted: list[str]
    """Files that went whole."""
    purged: bool
    still_in: list[str]
    warnings: list[str]


@dataclass
class Removal:
    """What one plan takes out."""

    forgotten: list[Fact] = field(default_factory=list)
    echoes: list[Fact] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    """The real words, hidden ones too, for a purge to seek. They are never shown."""
    folders: list[str] = field(default_factory=list)
    """The working folders whose conversations are all forgotten."""
    retractions: list[Retraction | None] = field(default_factory=list)

    def take(self, draft: Draft, before: str, spans: list[Span], listing: list[Fact]) -> None:
        """Note that passages were removed from a draft, whose text was `before`."""
        if not draft.needs_approval:
            listing += [fact_at(draft.path, span.line, span.shown) for span in spans]
            real = (before[span.start : span.end] for span in spans)
            self.texts += purging.needles(draft.path, real)


class Forgetting(NamedTuple):
    """One request to forget. The layers above supply the steps that are theirs."""

    editor: Editor
    purge: bool
    record: Callable[[Plan, list[str]], None]
    """Adds to the plan what follows from the loss of some texts and of the notes it deletes."""
    sync: Callable[[Plan | None], None]
    """Refreshes the files that agents load: all of them, or those that a plan outdates."""

    def commit(
        self, title: str, build: Callable[[Plan, Removal], None], *, ask: bool = False
    ) -> Outcome[Forgotten]:
        """Apply a plan as one change that can be undone, and then purge if that was asked."""
        removals: list[Removal] = []

        def planned(plan: Plan) -> Forgotten:
            removals.append(gone := Removal())
            build(plan, gone)
            plan_retractions(plan, gone.retractions)
            self.record(plan, list(filter(purging.is_specific, gone.texts)))
            if self.purge:
                plan.remarks.append("The index and the journal are cleared too; there is no undo.")
                purging.plan_dropping_dashboard(plan)
            return Forgotten(
                forgotten=gone.forgotten,
                echoes=gone.echoes,
                deleted=gone.deleted,
                purged=False,
                still_in=[],
                warnings=gone.warnings,
            )

        outcome = self.editor.commit(title, planned, ask=ask)
        if outcome.applied:
            self.sync(None if self.purge else outcome.plan)  # The journal records this too.
        if outcome.applied and self.purge:
            gone = removals[-1]
            gists = [each.gist for each in gone.retractions if each and each.gist]
            gone.texts += purging.purge_waiting(self.editor.workspace, gists)
            outcome.value["still_in"] = purging.purge(
                self.editor, outcome, gone.texts, gone.folders
            )
            outcome.value["purged"] = True
        return outcome


def forget(request: Forgetting, targets: tuple[str, ...]) -> Outcome[Forgotten]:
    """Remove the passages that the targets name, their copies and their echoes."""
    editor, access = request.editor, request.editor.access
    access.require_writer()
    if request.purge and not access.trusted:
        raise RefusedError(
            "Only the user can purge, since it cannot be undone.",
            "Forget it without purge. The user can then run `knight forget WORDS --purge`.",
        )
    if not targets:
        raise UsageError("Nothing was named to forget.", "Give the id of a search result.")
    named: list[Address] = []
    earlier: list[str] = []
    with editor.index.still():
        for target in targets:
            try:
                named += facts.find(editor, target, to_forget=True)
            except NoSuchFactError:
                if not (request.purge and purging.is_specific(target)):
                    raise
                _require_gone(editor, target)
                earlier.append(target)
        copies, others, echoes = _with_copies(editor, named)
    notes = facts.by_note([*named, *map(facts.address_of, copies)])

    def build(plan: Plan, gone: Removal) -> None:
        def change(draft: Draft, told: bool) -> None:
            spans = sorted({locate(draft, address) for address in notes.get(draft.path, [])})
            if is_quoted(draft.path) and any(map(is_bookkeeping, _lines(spans))):
                raise RefusedError(
                    f"Those lines of {draft.path} include a mark that imports rely on.",
                    "Name the lines below it, or delete the note.",
                )
            heard = sorted({span for each in echoes for span in each.spans_in(draft)})
            heard = [h for h in heard if not any(s.start <= h.start < s.end for s in spans)]
            before = draft.text
            remove(draft, spans + heard)
            gone.take(draft, before, spans, gone.forgotten)
            gone.take(draft, before, heard, gone.echoes if told else [])
            for each in echoes:
                gone.texts += each.retitle(draft)

        gone.warnings += change_notes(plan, editor, notes, echoes, change)
        gone.warnings += facts.left_alone(others, gone.forgotten)
        gone.texts += earlier
        gone.retractions += [each.retraction for each in echoes]
        now = editor.workspace.now()
        gone.retractions += [Retraction.of(Gist.of_fact(it), EVERYWHERE, now) for it in earlier]

    return request.commit("forget", build)


def _with_copies(
    editor: Editor, named: list[Address]
) -> tuple[list[Result], list[Result], list[Echoes]]:
    """Where else the named passages are stored: their `restatements`, and their echoes."""
    access, scratch = editor.access, Plan(editor.workspace.root, "")
    copies: list[Result] = []
    others: list[Result] = []
    echoes: list[Echoes] = []
    for path, addresses in facts.by_note(named).items():
        draft = Draft(scratch, access, path)
        spans = [locate(draft, address) for address in addresses]
        for text in [] if draft.needs_approval else blocks_in(draft, spans):
            echoes.append(found := Echoes(editor, path, text, draft.scope))
            if is_quoted(path) and not found.retraction:
                continue
            fact = statement(path, text) if is_quoted(path) else text
            same, more = facts.restatements(editor, fact, draft.scope)
            # The same words in another of the user's notes may be about someone else.
            is_theirs = is_quoted(path) or is_daily_note(path) or facts.is_long_term(editor, path)
            copies += same if is_theirs else []
            others += more if is_theirs else same
    return copies, others, echoes


def _require_gone(editor: Editor, words: str) -> None:
    """Words that are no passage can be purged only once no note has them."""
    if holders := purging.notes_holding(editor, words):
        shown = redact(words[:200]).text
        raise RefusedError(
            f"{shown!r} is only part of a line, in {', '.join(holders[:5])}. Nothing was changed.",
            "To remove every line that has it, use `knight forget --about`. To remove one, give "
            "its id from `knight search`.",
        )


def _lines(spans: list[Span]) -> list[str]:
    return [line for span in spans for line in span.shown.split("\n")]
