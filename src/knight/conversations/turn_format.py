"""A turn as Markdown. `turn_reader` reads it back.

    ## 10:42 on `main` · [[Billing]]
    <!-- knight:turn 5d41a2 7d79 0cc175b9c0 -->

    - User: Add the package.
    - Refused: `npm install left-pad`
    - [correction] No, we use pnpm here. (User)
    - Claude: Added.
    - Changed: `package.json`, `pnpm-lock.yaml`
    - Failed: `pnpm tst` → `Command "tst" not found` → worked: `pnpm test`

    <!-- knight:ran pnpm test -->

Each line opens with whose words it holds or what it records, and makes sense without the others,
so any one of them can be forgotten. Comments are not indexed.
"""

import re
from collections.abc import Iterator

from knight.conversations import quoting
from knight.conversations.conversation import USER, Author, Turn
from knight.conversations.pastes import split_prompt
from knight.conversations.work import Call, Work
from knight.language.statements import split_statements
from knight.workspace.conventions import RECORD_MARK

RAN = f"{RECORD_MARK}ran "

_PROGRAM_LINES = 5
_UNQUOTED = {
    Author.REPORT: "(work in the background ended)",
    Author.UNATTENDED: "(a schedule, a channel or another agent began this turn)",
}
_LABELS = (USER, "Pasted", "Plan", "Program", "Refused", "Asked", "Changed", "Failed", "Left")


def heading(turn: Turn, links: list[str]) -> str:
    """The line that opens a turn."""
    branch = f" on {_code(turn.work.branch)}" if turn.work.branch else ""
    return f"## {turn.time:%H:%M}{branch}" + (f" · {', '.join(links)}" if links else "")


def body(turn: Turn, speaker: str) -> str:
    """The lines of a clean turn. `speaker` is the agent's name."""
    lines = list(_prompt(turn.prompt, turn.author))
    for kind, call, words in turn.interjections:
        subject = _call(call) if kind == "refused" else quoting.escape(call.text)
        lines += [f"- {kind.capitalize()}: {subject}", *_prompt(words, Author.USER)]
    lines += quoting.quote_all("Agent" if speaker in _LABELS else speaker, turn.reply)
    lines += _work(turn.work)
    if turn.work.ran:
        lines += ["", *(f"{RAN}{_in_comment(command)} -->" for command in turn.work.ran)]
    return "\n".join(lines)


def _prompt(text: str, author: Author) -> Iterator[str]:
    if author is Author.PLAN:
        yield from quoting.quote_all("Plan", text)
    elif author is not Author.USER:
        yield from quoting.quote_all("Program", _UNQUOTED.get(author, text))[:_PROGRAM_LINES]
    else:
        yield from _typed_and_pasted(text)


def _typed_and_pasted(text: str) -> Iterator[str]:
    for piece, typed in split_prompt(text):
        if not typed or piece.language is not None:
            yield quoting.quote("Pasted", piece)
            continue
        # A statement is written once, in its place, so that search finds it once.
        for category, words in split_statements(piece.text):
            if category:
                yield f"- [{category}] {quoting.escape(words)} ({USER})"
            else:
                yield quoting.quote(USER, quoting.Piece(words))


def _work(work: Work) -> Iterator[str]:
    if work.changed:
        yield f"- Changed: {', '.join(map(_code, work.changed))}"
    for call, error, worked in work.failures:
        outcome = "" if worked is None else f" → worked: {_call(worked)}"
        outcome = " → passed later" if worked == call else outcome
        yield f"- Failed: {_call(call)} → {_code(error)}{outcome}"
    for item in work.left:
        yield f"- Left: {quoting.escape(item)}"


def _call(call: Call) -> str:
    return f"{call.tool} {_code(call.text)}".lstrip()


def _code(text: str) -> str:
    """One line as a code span that it cannot close."""
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"`{text or ' '}`" if ticks == "`" else f"{ticks} {text} {ticks}"


def _in_comment(text: str) -> str:
    return re.sub(r"(--!?)>", r"\1›", text).replace("<!--", "‹!--")
