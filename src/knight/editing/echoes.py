"""A fact's echoes: the lines of stored conversations and imported files that say it too."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from knight.editing import facts
from knight.editing.draft import Draft
from knight.editing.editor import Editor
from knight.editing.gist import Gist, assertions, is_prose, is_users, sentences, spoken
from knight.editing.passages import Span, line_spans
from knight.editing.retractions import Retraction
from knight.errors import RefusedError
from knight.index.search.results import Result
from knight.language.claims import read_claim
from knight.notes.facts import claim
from knight.notes.frontmatter import as_text, read_frontmatter
from knight.notes.metadata import metadata_splices
from knight.notes.validity import date_in_name
from knight.workspace import settings
from knight.workspace.conventions import CONVERSATIONS_DIR, IMPORTED_DIR, is_daily_note, is_quoted
from knight.workspace.plan import Plan
from knight.workspace.scope import EVERYWHERE

# Cosines between a fact and one sentence.
PARAPHRASE = 0.78
CLOSE = 0.7
"""Enough where the sentence has half of the fact's words, or is the user's closest."""
LIKELY = 0.62
"""Enough where the user said it on the day that the fact was remembered."""
RELATED = 0.5
"""Enough beside a line that says the fact, or for the user's closest line on that day."""
_OFTEN = 15
_NEAREST = 20
"""How many passages are read sentence by sentence, of those found in each way."""


def statement(path: str, lines: str) -> str:
    """What a passage says, without the markup of a fact or the name of whoever said it."""
    return spoken(lines) if is_quoted(path) else claim(lines)


class _Near(NamedTuple):
    """A passage, with its sentence that is closest to the fact in meaning."""

    cosine: float
    path: str
    passage: str
    sentence: str

    @property
    def is_statement(self) -> bool:
        return not self.sentence.endswith(("?", "？"))


class Echoes:
    """Where the fact in a passage of the note at `path` may have been said.

    They are sought by its words and by its meaning. With a `successor`, it is being superseded.
    """

    def __init__(
        self, editor: Editor, path: str, passage: str, scope: str, successor: str = ""
    ) -> None:
        workspace, self._fact = editor.workspace, statement(path, passage)
        self._user = workspace.config[settings.USER_NAME]
        self.gist = Gist.of_fact(self._fact, successor, self._user)
        self.retraction: Retraction | None = None
        self.notes: set[str] = set()
        """The notes that have some of its words or meaning."""
        self._said: list[_Near] = []
        self._related: list[_Near] = []
        if not self.gist or (is_quoted(path) and not self._asserts(path, passage)):
            return
        # A fact that holds everywhere may have been said in any repository.
        editor = editor.across_repositories() if scope == EVERYWHERE else editor
        nearest: list[Result] = []
        worded: list[Result] = []
        for folder in (CONVERSATIONS_DIR, IMPORTED_DIR):
            for by in ("text", "hybrid") if (workspace.root / folder).is_dir() else ():
                found = facts.search(
                    editor, self._fact, scope, history=not successor, folder=folder, by=by
                )
                worded += found if by == "text" else []
                nearest += found[:_NEAREST]
        self.notes.update(result["file_path"] for result in worded)
        self.gist = self.gist._replace(common=_is_common(self.gist, worded))
        now = workspace.now()
        self.retraction = Retraction.of(self.gist, scope, now, superseded=bool(successor))
        # A name weighs heavily in a vector, and the user did not say their own.
        own = "|".join(map(re.escape, self._user.split())) or "(?!)"
        unnamed = re.sub(rf"\b(?:{own})\b(?:['’]s)? ?", "", self._fact) or self._fact
        self._judge(self.gist, _by_meaning(editor, unnamed, nearest), path)
        self.notes.update(near.path for near in self._said)

    def spans_in(self, draft: Draft) -> list[Span]:
        """The echoes in one of the notes. Lines with hidden text are left to the user."""
        if not self.gist or draft.path not in self.notes:
            return []
        found = []
        for turn in _turns(draft):
            lines = [span.shown for span in turn]
            known, related = (_among(lines, it, draft.path) for it in (self._said, self._related))
            found += [turn[at] for at in self.gist.said_in(lines, known, related)]
        hidden = draft.held if found else []
        return [s for s in found if not any(h.start < s.end and s.start < h.end for h in hidden)]

    def retitle(self, draft: Draft) -> list[str]:
        """Drop a conversation's title if it says the fact, and return any that was dropped."""
        title = as_text(read_frontmatter(draft.text).values.get("title"))
        if not (self.gist and draft.path in self.notes and self.gist.is_said_by(title)):
            return []
        draft.splice(metadata_splices(draft.path, draft.text, {"title": None}))
        return [title]

    def _asserts(self, path: str, line: str) -> bool:
        """A line of a conversation that is only a request or a report has no echoes."""
        lasting = path.startswith(IMPORTED_DIR) or line.endswith(" (User)")
        return lasting or any(
            said.values or (is_users(line) and len(said.words) > 1)
            for said in assertions(self._fact)
        )

    def _judge(self, gist: Gist, nearest: list[_Near], path: str) -> None:
        fact = read_claim(self._fact, self._user)
        for near in nearest:
            said = read_claim(near.sentence)
            takes_back = said.changes and said.left & fact.values and not fact.left
            other = gist.is_about_another(near.sentence) or gist.is_ended_by(near.passage)
            if near.cosine >= RELATED and not (other or takes_back):
                self._related.append(near)
        named = [near for near in self._related if gist.is_named_in(near.passage)]
        told = [near for near in named if assertions(near.sentence)]
        self._said = [
            near
            for near in told
            if near.cosine >= (CLOSE if gist.share(near.sentence) >= 0.5 else PARAPHRASE)
            and (is_users(near.passage) or not gist.common)
        ]
        # An agent remembers what it has just been told, often in words of its own.
        day = date_in_name(path) if is_daily_note(path) else None
        own = [near for near in named if is_users(near.passage)]
        that_day = [near for near in own if day and date_in_name(near.path) == day]
        self._said += [near for near in that_day if near.cosine >= LIKELY and near.is_statement]
        if not any(near in self._said or gist.is_said_on(near.passage) for near in own):
            floor = LIKELY if gist.required else CLOSE
            likely = [*that_day, *(near for near in own if near.cosine >= floor)]
            self._said += [near for near in likely if near in told][:1]


def change_notes(
    plan: Plan,
    editor: Editor,
    named: Collection[str],
    echoes: Collection[Echoes],
    change: Callable[[Draft, bool], None],
) -> list[str]:
    """Have `change` work on the `named` notes and on those that may have echoes; return warnings.

    It is told whether the caller may know of the note. A note that cannot be changed stops the
    plan only if it was named.
    """
    warnings, wide = [], editor.across_repositories().access
    for path in sorted({*named, *(path for each in echoes for path in each.notes)}):
        told = path in named or not editor.access.is_out_of_scope(path)
        try:
            draft = Draft(plan, editor.access if told else wide, path)
            change(draft, told)
            if draft.changed:
                draft.save(own_words=path in named)
            warnings += draft.notices
        except RefusedError as error:
            if path in named:
                raise
            warnings += [f"{path} may say it too, and was left as it is. {error}"] * told
    return warnings


def _is_common(gist: Gist, passages: list[Result]) -> bool:
    """Whether many passages have a fact's names or, if it has none, half of its words."""
    texts = (result["content"] for result in passages)
    having = (gist.is_named_in(t) if gist.required else gist.share(t) >= 0.5 for t in texts)
    return sum(having) > _OFTEN


def _by_meaning(editor: Editor, fact: str, results: list[Result]) -> list[_Near]:
    """The passages, closest first; none without a model."""
    passages = dict.fromkeys((r["file_path"], r["content"].partition("\n")[0]) for r in results)
    parts = [
        (path, passage, part)
        for path, passage in passages
        if is_prose(passage)
        for part in dict.fromkeys([*sentences(spoken(passage)), spoken(passage)])
    ]
    vectors = editor.index.embed([fact, *(part for *_, part in parts)]) if parts else None
    if vectors is None:
        return []
    cosines = (vectors[1:] @ vectors[0]).tolist()
    return sorted((_Near(c, *part) for c, part in zip(cosines, parts, strict=True)), reverse=True)


def _among(lines: list[str], passages: list[_Near], path: str) -> list[int]:
    texts = {near.passage for near in passages if near.path == path}
    return [at for at, line in enumerate(lines) if any(text in line for text in texts)]


def _turns(draft: Draft) -> Iterator[list[Span]]:
    """The lines of each turn of a conversation. In an imported file, each line stands alone."""
    lines = line_spans(draft)
    if not draft.path.startswith(CONVERSATIONS_DIR):
        yield from ([span] for span in lines if not span.shown.startswith("## "))
        return
    headings = [at for at, span in enumerate(lines) if span.shown.startswith("## ")]
    for heading, end in pairwise([-1, *headings, len(lines)]):
        yield lines[heading + 1 : end]
