"""Finding again, in a note as it is now, the passage that a search returned."""

from textwrap import dedent
from typing import NamedTuple

from knight.editing.draft import Draft
from knight.errors import ChangedSinceReadError, NotFoundError, RefusedError, UsageError
from knight.index.store.passages import MAX_LINE, split_lines
from knight.notes.address import Address, digest
from knight.notes.facts import earlier_forms, removals
from knight.notes.frontmatter import read_frontmatter
from knight.notes.parse import parse_note
from knight.notes.splice import line_starts
from knight.workspace.secrets import redact

_MAX_SHIFT = 2000
"""How many lines a passage is sought from where it was."""


class Span(NamedTuple):
    """Where a passage is in the real text, its first line, and its text as it may be shown."""

    start: int
    end: int
    line: int
    shown: str


def locate(draft: Draft, address: Address) -> Span:
    """The addressed lines. A digest finds them if they moved, and refuses them if changed."""
    if not draft.exists:
        raise NotFoundError(f"{draft.path} is no longer there.", "Search again.")
    lines = redact(draft.text).text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    starts, height = line_starts(draft.text), address.end_line - address.start_line + 1
    firsts = range(1, len(lines) - height + 2)

    def window(first: int) -> Span:
        shown = "\n".join(lines[first - 1 : first + height - 1])
        return Span(starts[first - 1], starts[first + height - 1], first, shown)

    if height < 1 or (not address.digest and address.start_line not in firsts):
        raise UsageError(
            f"{draft.path} has no lines {address.start_line} to {address.end_line}.",
            f"Its lines run from 1 to {len(lines)}.",
        )
    found = [window(address.start_line)] if address.start_line in firsts else []
    if address.digest and not (found and _answers_to(found[0], address)):
        near = (window(n) for n in firsts if abs(n - address.start_line) <= _MAX_SHIFT)
        parts = [p for span in near for p in _parts(draft, span) if _answers_to(p, address)]
        found = [p for p in parts if digest(p.shown) == address.digest] or parts
    if len(found) != 1:
        raise ChangedSinceReadError(
            f"{draft.path} no longer holds that passage where the search found it.",
            "Search again, and use the new id.",
        )
    if found[0].start < read_frontmatter(draft.text).body:
        raise RefusedError(
            f"Those lines are the frontmatter of {draft.path}.",
            "Remove a key by setting it to null in an edit's metadata.",
        )
    return found[0]


def line_spans(draft: Draft) -> list[Span]:
    """Each line below the frontmatter."""
    starts, body = line_starts(draft.text), read_frontmatter(draft.text).body
    lines = enumerate(redact(draft.text).text.replace("\r\n", "\n").split("\n"), 1)
    return [Span(starts[n - 1], starts[n], n, line) for n, line in lines if starts[n - 1] >= body]


def blocks_in(draft: Draft, spans: list[Span]) -> list[str]:
    """The list items and paragraphs of some passages, each of which may be a fact."""
    blocks = (
        block
        for span in spans
        for block in parse_note(draft.path, f"\n{dedent(span.shown)}").blocks
    )
    return list(dict.fromkeys(b.text for b in blocks if b.kind in ("item", "paragraph", "row")))


def remove(draft: Draft, spans: list[Span]) -> None:
    """Take passages out of a draft, unless that would uncover hidden text."""
    if not spans:
        return
    kept = [h for h in draft.held if not any(s.start <= h.start and h.end <= s.end for s in spans)]
    draft.splice(removals(draft.text, sorted((span.start, span.end) for span in spans)))
    if len(draft.held) < len(kept):
        raise RefusedError(
            f"Removing those lines of {draft.path} would uncover hidden text.",
            "Edit the file by hand.",
        )


def _answers_to(span: Span, address: Address) -> bool:
    """A fact keeps its id when it is superseded."""
    return any(digest(form) == address.digest for form in (span.shown, *earlier_forms(span.shown)))


def _parts(draft: Draft, span: Span) -> list[Span]:
    """The lines themselves and, for one too long to quote, the pieces that search cuts it into."""
    parts = [span]
    if len(span.shown) > MAX_LINE and "\n" not in span.shown:
        for piece in split_lines(span.line, span.shown):
            if (at := draft.text.find(piece.content, span.start, span.end)) >= 0:
                parts.append(Span(at, at + len(piece.content), span.line, piece.content))
    return parts
