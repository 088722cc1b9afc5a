"""Forgetting all that is stored about a person or subject, or all of one repository."""

import io
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from knight.editing import purging
from knight.editing.draft import Draft
from knight.editing.editor import Editor
from knight.editing.facts import Fact, fact_at
from knight.editing.forgetting import Forgetting, Forgotten, Removal
from knight.editing.gist import Gist, is_bookkeeping
from knight.editing.passages import line_spans, remove
from knight.editing.retractions import Retraction
from knight.editing.scoping import keeping_scopes
from knight.errors import NotFoundError, UsageError
from knight.index.graph.resolver import bare
from knight.index.store.scopes import scope_of
from knight.notes.frontmatter import read_frontmatter
from knight.notes.mentions import Names
from knight.notes.metadata import metadata_splices
from knight.notes.names import stem
from knight.notes.parse import parse_head
from knight.workspace import conventions, paths
from knight.workspace.conventions import is_note_path, is_quoted
from knight.workspace.listing import every_file
from knight.workspace.plan import Outcome, Plan
from knight.workspace.scope import EVERYWHERE, KEY, Known, folder_for
from knight.workspace.secrets import redact
from knight.workspace.text import dig, json_lines, json_or_none, plural, read_text, well_formed


def forget_about(request: Forgetting, subject: str) -> Outcome[Forgotten]:
    """Remove the notes named after a subject and the lines that name it, once the user agrees."""
    editor, access = request.editor, request.editor.access
    typed = bare(well_formed(subject))
    if not re.search(r"\w", typed):
        raise UsageError("No person or subject was named.", "Give a name after --about.")
    stored = dict(purging.stored_texts(editor))
    names = _with_aliases(editor, typed, stored)
    found = [path for path, text in stored.items() if names.occur_in(f"{stem(path)}\n{text}")]

    def build(plan: Plan, gone: Removal) -> None:
        whole = [path for path in found if _is_about(editor, names, path, stored[path])]
        for path in found:
            if access.is_extra(path):
                gone.warnings.append(f"{path} names it too, but Knight only reads extra folders.")
            elif path not in whole:
                _remove_mentions(Draft(plan, access, path), names, gone)
        whole += [path for path, record in _records(plan.root) if names.occur_in(str(record))]
        with keeping_scopes(access, plan, dict.fromkeys(whole)):
            _delete(plan, whole, gone)
        waits = any(map(names.occur_in, purging.waiting_texts(editor.workspace)))
        if not (gone.forgotten or gone.deleted or waits or request.purge):
            raise NotFoundError(
                f"No line names {redact(typed[:200]).text!r}.", "Try `knight search` for its name."
            )
        gone.texts += names.all
        now = editor.workspace.now()
        gone.retractions += [Retraction.of(Gist.of_name(n), EVERYWHERE, now) for n in names.all]
        if len(names.all) > 1:
            plan.remarks.append(f"Names: {redact(', '.join(names.all)).text}")
        plan.remarks += [*map(_listed, gone.forgotten), *gone.warnings]

    return request.commit("forget a subject", build, ask=True)


def forget_in(request: Forgetting, folder: Path, ids: Collection[str]) -> Outcome[Forgotten]:
    """Delete every file that holds in one of some repositories, once the user agrees."""
    editor, workspace = request.editor, request.editor.workspace
    known = Known(workspace)
    wanted = {*ids, *map(known.resolve, ids)}

    def is_theirs(scope: object) -> bool:
        return isinstance(scope, str) and bool(scope) and known.resolve(scope) in wanted

    def build(plan: Plan, gone: Removal) -> None:
        files = [
            path
            for path, text in purging.stored_texts(editor)
            if is_theirs(_scope(editor, path, text)) and not editor.access.is_extra(path)
        ]
        files += [path for path, record in _records(plan.root) if is_theirs(dig(record, KEY))]
        homes = [home for home in map(folder_for, wanted) if (plan.root / home).is_dir()]
        files += [
            f"{home}/{name}"
            for home in homes
            for name, _ in every_file(plan.root / home, hidden=True)
            if not is_note_path(name)
        ]
        places = {*ids, *(place for place, its in known.folders.items() if its in wanted)}
        gone.folders += [str(paths.expand(place)) for place in places if place[0] in "~/"]
        if not (files or request.purge or purging.records_in(workspace, gone.folders)):
            raise NotFoundError(
                f"Nothing is stored for {paths.shorten(folder)}.", "See `knight repositories`."
            )
        _delete(plan, files, gone)
        for home in homes:
            for inner, _, _ in os.walk(plan.root / home, topdown=False):
                plan.delete(inner)
        gone.retractions += [Retraction.of_scope(scope, workspace.now()) for scope in wanted]
        plan.remarks.append(f"This forgets {plural(len(gone.deleted), 'file')}.")

    return request.commit("forget a repository", build, ask=True)


def _with_aliases(editor: Editor, typed: str, stored: dict[str, str]) -> Names:
    """What was typed, and the other names of each note that answers to it."""
    given, names = Names([typed]), [typed]
    for path, text in stored.items():
        head = text[: read_frontmatter(text).body] if text.startswith(("-", "\ufeff")) else ""
        if given.occur_in(f"{path}\n{head}") and _may_go_whole(editor, path):
            note = parse_head(path, head)
            own = [note.title, stem(path), *note.aliases]
            if any(map(given.include, (*own, path))):
                generic = stem(path).lower() in ("main", "index", "readme")
                names += [name for name in own if not (generic and name == stem(path))]
    return Names(names)


def _may_go_whole(editor: Editor, path: str) -> bool:
    """Sources, daily notes and conversations are about many things, whatever they are called."""
    access = editor.access
    standing = path in conventions.STANDING_FILES or access.is_source(path)
    mixed = standing or is_quoted(path) or conventions.is_daily_note(path)
    return is_note_path(path) and not mixed and not access.is_extra(path)


def _is_about(editor: Editor, names: Names, path: str, text: str) -> bool:
    note = parse_head(path, text)
    called = (note.title, stem(path), *note.aliases)
    return _may_go_whole(editor, path) and any(map(names.occur_in, called))


def _remove_mentions(draft: Draft, names: Names, gone: Removal) -> None:
    numbers = names.lines_in(draft.path, draft.text)
    spans = [s for s in line_spans(draft) if s.line in numbers and not is_bookkeeping(s.shown)]
    headings = [s for s in spans if is_quoted(draft.path) and s.shown.startswith("## ")]
    worded = [span for span in spans if span.shown.strip() and span not in headings]
    gone.take(draft, draft.text, worded, gone.forgotten)
    remove(draft, [span for span in spans if span not in headings])
    # A turn's heading must stay, less its link to the subject.
    draft.splice(names.unlinking(draft.text) if headings else [])
    if changes := names.metadata_without(read_frontmatter(draft.text).values):
        front = read_frontmatter(draft.text)
        for number, line in enumerate(redact(draft.text).text[: front.body].split("\n"), 1):
            if names.occur_in(line):
                gone.forgotten.append(fact_at(draft.path, number, line.rstrip("\r")))
        draft.splice(metadata_splices(draft.path, draft.text, changes))
    draft.save()


def _delete(plan: Plan, files: list[str], gone: Removal) -> None:
    for path in sorted(set(files)):
        plan.delete(path)
        gone.deleted.append(path)


def _scope(editor: Editor, path: str, text: str) -> str:
    if is_note_path(path):
        return editor.access.scope_of(path, text)
    rows = json_lines(io.StringIO(text), path, lambda _: None)
    return scope_of(editor.workspace, path, next((row for _, row in rows), {}))


def _records(root: Path) -> Iterator[tuple[str, object]]:
    """The proposals and decisions about rules, which are a JSON file each and are not indexed."""
    for file in sorted(root.glob("memory/rule-*/*.json")):
        yield file.relative_to(root).as_posix(), json_or_none(read_text(file) or "")


def _listed(fact: Fact) -> str:
    return f"  {fact['file_path']}:{fact['start_line']}  {fact['content'].strip()[:200]}"
