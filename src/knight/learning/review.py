"""What the `knight-review` skill works with: unreviewed conversations, and checked proposals."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from knight.errors import RefusedError, UsageError
from knight.learning import guards, proposals, rules
from knight.learning.history import Talk
from knight.learning.proposals import Proposal
from knight.learning.sources import Reader
from knight.workspace import disk
from knight.workspace.notices import Listener
from knight.workspace.paths import private_folder
from knight.workspace.scope import EVERYWHERE, Viewer
from knight.workspace.secrets import has_mark, redact
from knight.workspace.text import json_or_none, read_text

BUDGET = 9_000
"""The characters in one batch."""

_LONGEST_LINE = 500
_SHORTEST_QUOTATION = 12
"""In bytes. A word or two are in every conversation, and prove nothing."""


class Batch(NamedTuple):
    """Turns to read, as lines, and how many notes have more."""

    lines: list[str]
    remaining: int


def next_batch(viewer: Viewer, listener: Listener, *, save: bool) -> Batch:
    """The newest turns of the viewer's repository that no review was given yet."""
    state = viewer.workspace.state
    stored = json_or_none(read_text(state.learning / "reviewed.json") or "")
    reviewed = stored if isinstance(stored, dict) else {}
    lines, room, remaining = list[str](), BUDGET, 0
    for talk in _own_talks(viewer, listener):
        heading = [f"## {talk.path}"]
        for at in range(reviewed.get(talk.path, 0), len(talk.turns)):
            shown = list(_shown(talk, at))
            if lines and shown and (room := room - sum(map(len, shown + heading))) < 0:
                remaining += 1
                break
            if shown:
                lines, heading = [*lines, *heading, *shown], []
            reviewed[talk.path] = at + 1
    if save:
        private_folder(state.folder)
        private_folder(state.learning)
        disk.replace_private(state.learning / "reviewed.json", json.dumps(reviewed).encode())
    return Batch(lines, remaining)


def checked_proposal(
    viewer: Viewer,
    listener: Listener,
    text: str,
    quotation: str,
    *,
    replaces: str = "",
    skill: str = "",
    steps: Sequence[str] = (),
) -> Proposal:
    """A rule, a correction to a source, or a skill, if the user really said the quotation."""
    text = guards.split(rules.one_line(text))[0]  # Only the user makes a guard.
    if not text or bool(skill) != bool(steps) or (skill and replaces):
        raise UsageError(
            "That is no proposal.", "Give text alone, with replaces, or skill and steps."
        )
    source, said = _source_of(viewer, listener, quotation)
    scope = viewer.repository.id if viewer.repository else EVERYWHERE
    proposal = Proposal("", text, "", scope, "", said, source, "rule")
    if skill:
        if not proposals.is_skill_name(skill) or skill.startswith("knight-"):
            raise UsageError(f"{skill[:80]!r} cannot name a skill.", "Use a name like cut-release.")
        listed = "".join(f"{at}. {rules.one_line(step)}\n" for at, step in enumerate(steps, 1))
        return proposal._replace(target=skill, new=listed, why=text, kind="skill")
    if replaces:
        target, line = _line_saying(viewer, replaces)
        new = " ".join(
            [proposals.marker_of(line) + rules.inert(text), *map(str, guards.split(line)[1])]
        )
        return proposal._replace(target=target, old=line, new=new, kind="change")
    return proposal


def _own_talks(viewer: Viewer, listener: Listener) -> Iterator[Talk]:
    own = viewer.repository.ids if viewer.repository else {EVERYWHERE}
    reader = Reader(viewer, listener, lambda text: redact(text).text)
    return (talk for talk in reader.talks() if talk.scope in own)


def _shown(talk: Talk, at: int) -> Iterator[str]:
    """What the user said in a turn and what went wrong, with the end of the reply before."""
    turn = talk.turns[at]
    if not turn.of("user"):
        return
    if at and (reply := talk.turns[at - 1].reply):
        yield f"Agent: {reply[-1].text[: _LONGEST_LINE // 3]}"
    for line in turn.of("user", "refused", "asked", "failed")[:12]:
        yield f"{line.kind.capitalize()}: {line.text[:_LONGEST_LINE]}"


def _plain(text: str) -> str:
    """Text without the differences that copying makes: case, spacing and kinds of quote."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(re.sub("[\"'‘’“”`]", "", text).split())


def _source_of(viewer: Viewer, listener: Listener, quotation: str) -> tuple[str, str]:
    """Where the user said this, and the whole of what they said there, which may qualify it."""
    wanted = _plain(quotation).removeprefix("user: ").strip(" .")
    if len(wanted.encode()) < _SHORTEST_QUOTATION or has_mark(quotation):
        raise RefusedError("That quotation proves nothing.", "Quote a whole phrase of the user's.")
    for talk in _own_talks(viewer, listener):
        for lines in (turn.of("user") for turn in talk.turns):
            whole = " ".join(line.text for line in lines)
            if wanted in _plain(whole):
                one = next((line for line in lines if wanted in _plain(line.text)), None)
                said = one.text if one else whole
                fits = len(said) <= _LONGEST_LINE
                return f"{talk.path}:{(one or lines[0]).start}", said if fits else quotation
    raise RefusedError(
        "The user did not say that in this repository's conversations, so nothing was proposed.",
        "Copy the quotation exactly from a line that begins with `User:`.",
    )


def _line_saying(viewer: Viewer, words: str) -> tuple[str, str]:
    """The file and the exact line of a source or rule that holds these words."""
    workspace = viewer.workspace
    own = [rules.file_for(id) for id in viewer.repository.ids] if viewer.repository else []
    found = [
        (name, text.split("\n")[line.start - 1].rstrip("\r"))
        for name in (*own, *proposals.sources(workspace))
        for text in [read_text(workspace.root / name) or ""]
        for line in rules.read_lines(workspace, name)
        if line.start == line.end and not has_mark(line.text) and _plain(words) in _plain(line.text)
    ]
    if len(found) != 1:
        raise UsageError(
            f"{len(found)} lines of the user's context say that.",
            "Give the words of exactly one line as `replaces`.",
        )
    return found[0]
