"""A note being changed by a caller who may not see all of it.

An agent's edit is worked out on the text that it can read, with each hidden span as a mark, and
then carried over to the real text. So no count, match or error depends on what is hidden.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path

from knight.editing.access import Access
from knight.errors import ChangedSinceReadError, RefusedError
from knight.index.store.update import MAX_FILE_BYTES
from knight.notes.frontmatter import read_frontmatter
from knight.notes.splice import Splice, apply_splices
from knight.workspace.conventions import is_generated
from knight.workspace.plan import Plan
from knight.workspace.secrets import Held, Redacted, has_mark, is_private, mark_for, redact
from knight.workspace.text import decode, digest

_FLAGS = ("private", "shareable")
_ASK = "Change the text around it with find_replace or append, or ask the user to edit the file."


def checksum(data: bytes, shown: Redacted | None = None) -> str:
    """The SHA-256 of a file or, where text is hidden, of what is shown.

    A hash of the whole would let a short hidden text be found by guessing.
    """
    shown = shown or redact(decode(data))
    return digest(shown.text.encode() if shown.held else data)


def filter_incoming(text: str) -> Redacted:
    """An agent's own words less their secrets. Being a piece, they are never a private note."""
    filtered = redact(f".\n{text}")
    return Redacted(filtered.text[2:], filtered.held)


def require_note_size(file: Path, path: str) -> None:
    """Refuse a note that is past the limit, before it is read into memory."""
    if file.is_file() and file.stat().st_size > MAX_FILE_BYTES:
        raise RefusedError(f"{path} is over {MAX_FILE_BYTES >> 20} MB.", "Split it in an editor.")


def not_stored(held: list[Held]) -> list[str]:
    """The notice that the filter took these out of incoming text; none if it took nothing."""
    kinds = ", ".join(dict.fromkeys(item.kind for item in held))
    return [f"Not stored, because it is secret: {kinds}."] if kinds else []


class Draft:
    """One note in a plan. `text` is the real text, and `view` is what the caller edits."""

    def __init__(self, plan: Plan, access: Access, path: str) -> None:
        self.path = path
        self._plan, self._access = plan, access
        self._file = access.writable(path)
        require_note_size(plan.root / self._file, path)
        stored = plan.read_text(self._file)
        self.exists = stored is not None
        self.text = self._stored = stored or ""
        self._filtered: list[Held] = []
        self._last_shown: tuple[str, Redacted] | None = None
        if not access.may_read(path, self.text):
            raise RefusedError(f"{path} is not open to agents.", "Use another note.")
        self.scope = access.scope_of(path, self.text)
        self.needs_approval = access.confined and access.is_source(path)
        """Whether saving files a candidate for the user instead of changing the note."""

    @property
    def held(self) -> list[Held]:
        """What the filter hides. Most of the user's edits never ask, which saves a long scan."""
        return self._shown.held

    @property
    def view(self) -> str:
        """The text that splices given to `change` refer to."""
        return self.text if self._access.trusted else apply_splices(self.text, self._marks())

    @property
    def notices(self) -> list[str]:
        """What was left out of the caller's text, and whether the change awaits the user."""
        waiting = (
            f"Every agent loads {self.path}, so it is unchanged until the user accepts this "
            "candidate. `knight rules list` shows it."
        )
        return not_stored(self._filtered) + [waiting] * (self.needs_approval and self.changed)

    @property
    def changed(self) -> bool:
        """Whether the text differs from what is stored."""
        return self.text != self._stored

    def expect(self, expected: str | None) -> None:
        """Fail if the note is no longer the one that the caller read."""
        if not expected:
            return
        data, given = self._plan.read(self._file), expected.strip().lower()
        whole = data is not None and self._access.trusted and given == digest(data)
        if not whole and (data is None or given != checksum(data)):
            raise ChangedSinceReadError(
                f"{self.path} does not have the expected checksum; it changed since it was read.",
                "Read it again, then repeat the change.",
            )

    def change(self, splices: Iterable[Splice]) -> None:
        """Apply splices that were worked out on `view`."""
        self.splice(splices if self._access.trusted else self._carried_over(splices))

    def splice(self, splices: Iterable[Splice]) -> None:
        """Apply splices to the real text, unless they touch what is hidden from the caller."""
        ordered = sorted(splices, key=lambda splice: splice[:2])
        for start, end, new in ordered:
            self._require_images_kept(self.text[start:end], new)
        if self._access.trusted and not any(has_mark(splice.text) for splice in ordered):
            self.text = apply_splices(self.text, ordered)
            return
        spans = self.held
        ends = [held.end for held in spans]
        for start, end, new in ordered:
            at = bisect_right(ends, start)
            touches = at < len(ends) and spans[at].start < end
            if touches and (has_mark(new) or not self._access.trusted):
                raise self._in_the_way(spans[at])
        if not self._access.trusted:
            ordered = [splice._replace(text=self._admit(splice.text)) for splice in ordered]
        before = _shifted(spans, ordered)
        self.text = apply_splices(self.text, ordered)
        if not self._access.trusted and before != [(held.start, held.end) for held in self.held]:
            raise RefusedError(
                f"That would change what the secret filter hides in {self.path}.",
                "Leave out secrets, `<private>` tags, the private flag and the labels of hidden "
                "values, or ask the user to edit the file.",
            )

    def replace(self, text: str) -> None:
        """Give the note a whole new text."""
        if (has_mark(text) or not self._access.trusted) and self.held:
            raise self._in_the_way(self.held[0])
        self._require_images_kept(self.text, text)
        self.text = text if self._access.trusted else self._admit(text)

    def save(self, *, own_words: bool = True) -> str:
        """Put the note in the plan, and return its new checksum.

        A change without `own_words` adds only Knight's marks and dates, which may go anywhere.
        """
        if not self._access.trusted:
            self._require_same_standing()
            if own_words and not self.needs_approval:
                self._require_words_to_stay()
        if not self.exists:
            self._access.require_listed(self.path)
        if not self.needs_approval:
            self._plan.write_text(self._file, self.text)
        elif self.changed:
            before, after = (redact(text).text for text in (self._stored, self.text))
            self._access.proposed.append((self.path, before, after))
        data = self._plan.read(self._file) or b""
        return digest(data) if self._access.trusted else checksum(data)

    @property
    def _shown(self) -> Redacted:
        if not self._last_shown or self._last_shown[0] is not self.text:
            self._last_shown = self.text, redact(self.text)
        return self._last_shown[1]

    def _admit(self, text: str) -> str:
        filtered = filter_incoming(text)
        self._filtered += filtered.held
        return filtered.text

    def _require_images_kept(self, old: str, new: str) -> None:
        """A reader is shown a mark in place of an image's data, and may write that mark back."""
        if has_mark(new) and not has_mark(old) and ";base64," in old:
            raise RefusedError(f"That would lose the inline images of {self.path}.", _ASK)

    def _marks(self) -> list[Splice]:
        return [Splice(held.start, held.end, mark_for(held.kind)) for held in self.held]

    def _carried_over(self, splices: Iterable[Splice]) -> list[Splice]:
        """Splices on the view as splices on the text."""
        starts, shifts = [], [0]
        for mark in (marks := self._marks()):
            starts.append(mark.start - shifts[-1])
            shifts.append(shifts[-1] + mark.end - mark.start - len(mark.text))

        def real(offset: int) -> int:
            passed = bisect_right(starts, offset - 1)
            if passed and offset < starts[passed - 1] + len(marks[passed - 1].text):
                raise self._in_the_way(self.held[passed - 1])
            return offset + shifts[passed]

        return [Splice(real(start), real(end), text) for start, end, text in splices]

    def _require_same_standing(self) -> None:
        """Who may see a note is the user's decision, though a new note may begin as private."""
        old, new = (read_frontmatter(text).values for text in (self._stored, self.text))
        changed = [flag for flag in _FLAGS if old.get(flag) or new.get(flag)]
        changed = [flag for flag in changed if old.get(flag) != new.get(flag)]
        if is_private(self.text):
            changed.append("private")
        if flag := next((f for f in changed if self.exists or f != "private"), None):
            raise RefusedError(
                f"Only the user can change the `{flag}` flag of {self.path}.",
                "Leave the flag as it is.",
            )
        if not self.needs_approval:
            self._require_same_scope()
        if is_generated(self.text):
            raise RefusedError(
                f"That would mark {self.path} as a file that Knight generates.",
                "Leave out the Knight-managed comment.",
            )

    def _require_same_scope(self) -> None:
        intended = self.scope if self.exists else self._access.viewer.writing_scope()
        if self._access.scope_of(self.path, self.text) != intended:
            raise RefusedError(
                f"Only the user can change the repository of {self.path}.",
                "Leave its `repository` and `type` keys as they are.",
            )

    def _require_words_to_stay(self) -> None:
        access = self._access
        outside = self.exists and access.confined and not access.owns(self.scope)
        if outside and _adds_words(self._stored, self.text) and access.would_spread(self.scope):
            raise RefusedError(
                f"{self.path} holds outside this repository, and what is written here stays here.",
                "Append to it, which keeps the text for this repository. If the change is meant "
                "for every repository, repeat it with everywhere: true.",
            )

    def _in_the_way(self, held: Held) -> RefusedError:
        return RefusedError(
            f"Line {held.line} of {self.path} holds hidden text ({held.kind}) "
            "that this would overwrite or remove.",
            _ASK,
        )


def _adds_words(old: str, new: str) -> bool:
    """Ticking a box, taking text out and putting it in another order all add none."""
    before, after = (set(re.findall(r"\w+", text)) for text in (old, new))
    return bool(after - before - {"x", "X"})


def _shifted(spans: list[Held], splices: list[Splice]) -> list[tuple[int, int]]:
    """Where spans will be after ordered splices that touch none of them."""
    moved, shift, done = [], 0, 0
    for span in spans:
        while done < len(splices) and splices[done].end <= span.start:
            shift += len(splices[done].text) - (splices[done].end - splices[done].start)
            done += 1
        moved.append((span.start + shift, span.end + shift))
    return moved
