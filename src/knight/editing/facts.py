"""From an id or some words to the facts that they name, and to the copies of those facts."""

from collections.abc import Iterable
from typing import TypedDict

from knight.editing import reading
from knight.editing.editor import Editor
from knight.editing.gist import Gist, says_no_more
from knight.editing.lookup import NoSuchNoteError, find_note
from knight.errors import KnightError, NotFoundError
from knight.index.search.filters import Filters
from knight.index.search.results import MAX_QUERY_CHARS, Request, Result
from knight.notes import facts
from knight.notes.address import Address, digest, parse_address, passage_id
from knight.notes.parse import parse_note
from knight.workspace import settings
from knight.workspace.conventions import is_daily_note, is_quoted
from knight.workspace.scope import EVERYWHERE, Known
from knight.workspace.secrets import redact
from knight.workspace.text import well_formed

_MOST_FOUND = 200


class Fact(TypedDict):
    """Lines of a note, under the names that a search result gives them."""

    id: str
    file_path: str
    start_line: int
    end_line: int
    content: str


class NoSuchFactError(NotFoundError):
    """No passage has exactly the words that were given."""


def fact_at(path: str, line: int, content: str) -> Fact:
    """The fact whose lines start at `line`."""
    last = line + content.count("\n")
    identity = passage_id(path, line, last, content)
    return Fact(id=identity, file_path=path, start_line=line, end_line=last, content=content)


def address_of(result: Result) -> Address:
    """Where a search found a passage."""
    path, content = result["file_path"], result["content"]
    return Address(path, result["start_line"], result["end_line"], digest(content))


def by_note(addresses: Iterable[Address]) -> dict[str, list[Address]]:
    """The addresses in each note."""
    grouped: dict[str, list[Address]] = {}
    for address in addresses:
        grouped.setdefault(address.note, []).append(address)
    return grouped


def is_long_term(editor: Editor, path: str) -> bool:
    """Whether a note holds facts about the user that every conversation is given."""
    return path in (editor.workspace.config[settings.MEMORY_FILE], "USER.md")


def search(
    editor: Editor,
    words: str,
    scope: str,
    *,
    history: bool = False,
    folder: str | None = None,
    by: str = "text",
) -> list[Result]:
    """The passages with these words that a fact of a scope bears on."""
    if not words.strip():
        return []
    request = Request(
        well_formed(words[:MAX_QUERY_CHARS]),
        Filters(history=history, folder=folder),
        by,
        page_size=_MOST_FOUND,
        syntax=False,
    )
    return _within(
        editor, scope, editor.index.search(request, editor.viewer, download=False)["results"]
    )


def _within(editor: Editor, scope: str, results: list[Result]) -> list[Result]:
    """The results in one repository or, for everywhere, all of them."""
    if scope == EVERYWHERE:
        return results
    resolve = Known(editor.workspace, editor.viewer.repository).resolve
    return [r for r in results if resolve(r["repository"] or EVERYWHERE) == resolve(scope)]


def copies(editor: Editor, fact: str, scope: str, *, history: bool = False) -> list[Result]:
    """Where daily notes and long-term memory say just what a fact says."""
    return [
        result
        for result in search(editor, facts.wording(fact), scope, history=history)
        if _is_home(editor, result["file_path"]) and facts.repeats(fact, result["content"])
    ]


def restatements(
    editor: Editor, fact: str, scope: str, successor: str = ""
) -> tuple[list[Result], list[Result]]:
    """Where daily notes and long-term memory say a fact, in its own words or in others.

    First come those that go with it. The others say more besides, or are not the caller's to
    change. Without a `successor` the fact is being forgotten, so history counts too.
    """
    user, said = editor.workspace.config[settings.USER_NAME], facts.claim(fact)
    gist, same, others = Gist.of_fact(said, successor, user), [], []
    for result in search(editor, facts.wording(fact), scope, history=not successor):
        path, theirs = result["file_path"], facts.claim(result["content"])
        if not _is_home(editor, path):
            continue
        if facts.wording(fact) == facts.wording(theirs):
            is_same = says = facts.repeats(fact, result["content"])
        else:
            says = gist is not None and gist.is_said_by(theirs)
            is_same = says and says_no_more(theirs, said, user)
        if is_same and not editor.access.objection(path):
            same.append(result)
        elif says:
            others.append(result)
    return same, others


def left_alone(others: Iterable[Result], taken: Iterable[Fact]) -> list[str]:
    """The warnings about the other restatements of facts, unless those were taken as well."""
    places = {(fact["file_path"], fact["start_line"]) for fact in taken}
    left = {r["id"]: r for r in others if (r["file_path"], r["start_line"]) not in places}
    return [f"This may say it too, and was left as it is: {_listed(r)}" for r in left.values()][:5]


def find(editor: Editor, target: str, *, to_forget: bool) -> list[Address]:
    """The passages that an id, a note of one passage, or words name.

    To forget takes all of a passage's words. To supersede, words that only one has are enough.
    """
    if address := parse_address(target):
        try:
            return [address._replace(note=_path(editor, address.note))]
        except NoSuchNoteError:
            if address.digest:  # Otherwise it may be words that end in a time of day.
                raise
    wanted = facts.wording(target)
    results = search(editor, wanted, EVERYWHERE, history=to_forget)
    if (repository := editor.viewer.repository) and editor.access.trusted:
        results = [r for r in results if r["repository"] in (None, *repository.ids)]
    found = [result for result in results if facts.wording(result["content"]) == wanted]
    if not found and not to_forget:
        found = [result for result in results if wanted in facts.wording(result["content"])]
        found = [result for result in found if not is_quoted(result["file_path"])] or found
        found = found if len({facts.wording(result["content"]) for result in found}) == 1 else []
    at_home = [result for result in found if _is_home(editor, result["file_path"])]
    if len(found) > 1 and not at_home:
        raise KnightError("Several notes say that.", offer(found))
    return list(map(address_of, at_home or found)) or [_only_fact_in(editor, target, results)]


def offer(results: Iterable[Fact]) -> str:
    """The next step after words that named no one passage."""
    lines = list(map(_listed, results))[:5]
    return "\n".join(["Give the id of the one you mean:", *lines]) if lines else "Search for it."


def _listed(fact: Fact) -> str:
    return f"{fact['id']}  {' '.join(fact['content'].split())[:120]}"


def _is_home(editor: Editor, path: str) -> bool:
    """Whether a note holds facts about the user. Elsewhere the same words may be another's."""
    return is_long_term(editor, path) or is_daily_note(path)


def _only_fact_in(editor: Editor, target: str, results: list[Result]) -> Address:
    try:
        whole = reading.read(editor, find_note(editor, target, to_change=True))
    except NoSuchNoteError:
        problem = f"No passage says exactly {redact(target[:200]).text!r}."
        raise NoSuchFactError(problem, offer(results)) from None
    path = whole["file_path"]
    blocks = [b for b in parse_note(path, whole["content"]).blocks if b.kind != "heading"]
    if len(blocks) != 1:
        raise KnightError(
            f"{path} is a note with {len(blocks)} passages, not one fact.",
            "Give the id of a search result, or delete the note.",
        )
    return Address(path, blocks[0].start_line, blocks[0].end_line, digest(blocks[0].text))


def _path(editor: Editor, name: str) -> str:
    """Search also returns lines of logs and reflections, which go by their path alone."""
    if editor.ask(lambda view: view.note_at(name)):
        return name
    return find_note(editor, name, to_change=True)
