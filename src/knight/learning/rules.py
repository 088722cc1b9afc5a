"""Rules and lasting facts as lines of the user's files: reading, adding and removing them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from knight.conversations import quoting
from knight.errors import NotFoundError, RefusedError, UsageError
from knight.index.store.scopes import scope_of_text
from knight.learning import guards
from knight.learning.evidence import said_in, wording_key
from knight.learning.guards import Guard
from knight.notes.edit import Edit, body_splices
from knight.notes.parse import parse_note
from knight.notes.scopes import scope_frontmatter
from knight.notes.splice import apply_splices, line_starts
from knight.workspace import conventions, templates
from knight.workspace.location import Workspace
from knight.workspace.plan import Plan
from knight.workspace.repositories import known_folders
from knight.workspace.scope import EVERYWHERE, folder_for
from knight.workspace.secrets import has_mark, redact
from knight.workspace.text import read_text

LONGEST = 1_000
"""The most characters in a rule. Every conversation pays for them."""

_SECTIONS = {
    guards.RULES_NAME: "Learned Rules",
    guards.RED_LINES: "Red Lines",
    "user-patterns.md": "User Patterns",
}
_MEMORY_SECTION = "Lasting Facts"


class Line(NamedTuple):
    """A list item, paragraph or table row that says something."""

    key: str
    text: str
    start: int
    end: int
    guards: tuple[Guard, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.text, *map(str, self.guards)]).strip()


class RuleFile(NamedTuple):
    """A file of rules, and where they hold."""

    name: str
    scope: str


def file_for(scope: str) -> str:
    """The file of the rules that hold in a scope."""
    return f"{folder_for(scope)}/{guards.RULES_NAME}"


def holds_rules(name: str) -> bool:
    """Whether guards count in a file."""
    return name.rpartition("/")[2] in (guards.RULES_NAME, guards.RED_LINES)


def rule_files(workspace: Workspace) -> list[RuleFile]:
    """The red lines, the rules for everywhere, and each repository's rules."""
    found = [RuleFile(guards.RED_LINES, EVERYWHERE), RuleFile(conventions.RULES, EVERYWHERE)]
    for name in guards.repository_files(str(workspace.root)):
        scope = scope_of_text(workspace, name, read_text(workspace.root / name) or "")
        # A file that has lost its frontmatter still holds only where its folder says.
        known = (id for id in known_folders(workspace).values() if file_for(id) == name)
        found.append(RuleFile(name, scope or next(known, name)))
    return found


def read_lines(workspace: Workspace, name: str) -> list[Line]:
    """What a file says, with its secrets held back."""
    return _lines(read_text(workspace.root / name) or "")


def _lines(text: str) -> list[Line]:
    text = redact(text).text
    source, found = text.split("\n"), []
    for block in parse_note("rules.md", text).blocks:
        if block.kind not in ("item", "paragraph", "row") or block.quoted:
            continue
        following = "".join(source[block.end_line : block.end_line + 1])
        if block.kind == "row" and re.fullmatch(r"[\s|:-]*+", following) and "-" in following:
            continue  # a table's header
        if any(map(str.isalpha, said := said_in(block))):
            words, its_guards = guards.split(said)
            key = wording_key(words or said)
            found.append(Line(key, words, block.start_line, block.end_line, its_guards))
    return found


def one_line(text: str) -> str:
    """Text that may become a rule, on one line."""
    text = " ".join(quoting.safe(text, len(text) + LONGEST).split())
    if not any(map(str.isalpha, text)):
        raise UsageError("A rule needs words.", "Give them with --text.")
    if has_mark(text):
        raise RefusedError("That text holds a secret.", "Word it without one, using --text.")
    if len(text) > LONGEST:
        raise UsageError(
            f"A rule holds at most {LONGEST:,} characters.", "Give a shorter one with --text."
        )
    return text


def plan_addition(
    plan: Plan, name: str, text: str, its_guards: Sequence[Guard] = (), scope: str = EVERYWHERE
) -> None:
    """Have a plan add a list item to the file's section for it. Where the file says it already,
    that line gets the guards that it lacks."""
    path = (plan.root / name).resolve()  # the user asked for this file, wherever they keep it
    before = plan.read_text(path) or ""
    if line := next((x for x in _lines(before) if x.key == wording_key(text)), None):
        clauses = "".join(f" {g}" for g in dict.fromkeys(its_guards) if g not in line.guards)
        end = len(before[: line_starts(before)[line.end]].rstrip().removesuffix("|").rstrip())
        plan.write_text(path, before[:end] + clauses + before[end:])
        return
    item = " ".join(["-", inert(text), *map(str, dict.fromkeys(its_guards))]) + "\n"
    section = templates.heading_in(before, _SECTIONS.get(name.rpartition("/")[2], _MEMORY_SECTION))
    try:
        edit = Edit("append", item, section, replace_subsections=False)
        splices = body_splices(name, before, edit)
    except NotFoundError:
        heading = f"\n## {section}" if before.strip() else f"# {section}"
        plan.append(path, f"{heading}\n\n{item}", opening=scope_frontmatter(scope))
    else:
        plan.write_text(path, apply_splices(before, splices))
    if not _says(plan.read_text(path) or "", text):
        raise RefusedError(
            f"A line added to {name} would not reach any agent.",
            "Close any open code fence, comment or `<private>` in it, or remove `private: true`.",
        )


def plan_removal(plan: Plan, name: str, text: str) -> None:
    """Have a plan take out every line of the file that says this."""
    if has_mark(text):  # its line may open a private span, which would be laid bare
        raise RefusedError(f"That line of {name} holds private text.", "Remove it by hand.")
    path = (plan.root / name).resolve()
    before = after = plan.read_text(path) or ""
    starts = line_starts(before)
    for line in reversed(_lines(before)):
        if line.key == wording_key(text):
            after = after[: starts[line.start - 1]] + after[starts[line.end] :]
    if after != before:
        plan.write_text(path, after)


def _says(file_text: str, text: str) -> bool:
    return wording_key(text) in {line.key for line in _lines(file_text)}


def inert(text: str) -> str:
    """Text that starts no block of its own, and no link, markup or agent's `@file` import."""
    text = re.sub(r"(?<=\s)@", r"\\@", quoting.escape(text))
    return re.sub(r"^(?=[>\[+=~-]|[#*_]++(?:\s|$))|^\d++(?=[.)]\s)", r"\g<0>\\", text)
