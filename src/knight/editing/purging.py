"""Clearing forgotten text from Knight's own records, and finding where else it remains."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

from knight.editing.echoes import statement
from knight.editing.editor import Editor
from knight.editing.gist import Gist
from knight.editing.retractions import PURGED
from knight.index.store.update import MAX_FILE_BYTES
from knight.workspace import disk
from knight.workspace.conventions import DASHBOARD, DASHBOARD_MARK, is_generated, is_quoted
from knight.workspace.erasing import Eraser
from knight.workspace.listing import every_file
from knight.workspace.location import Workspace
from knight.workspace.plan import Outcome, Plan
from knight.workspace.text import decode, json_or_none, read_text

_SPECIFIC = 8
"""Fewer characters than this would match records that have nothing to do with the fact."""
_SAID = ("prompt", "reply")


def is_specific(text: str) -> bool:
    """Whether text is long enough to be sought on its own."""
    return len(text.strip()) >= _SPECIFIC


def needles(path: str, passages: Iterable[str]) -> Iterator[str]:
    """The words by which copies of a file's passages are found.

    The bare statement also finds a line as it was before it was superseded, tagged or quoted.
    """
    for line in (line.strip() for text in passages for line in text.split("\n")):
        row = json_or_none(line) if path.endswith(".jsonl") else None
        if isinstance(row, dict):
            yield from (v for v in row.values() if isinstance(v, str) and " " in v.strip())
        elif is_specific(bare := statement(path, line)):
            yield bare.replace("\\", "") if is_quoted(path) else bare
        elif is_specific(line) or (bare and line != bare):
            yield line


def plan_dropping_dashboard(plan: Plan) -> None:
    """The page quotes notes, and can be made again. As a step, it stays out of the journal."""
    path = plan.root / DASHBOARD
    page = disk.look(path)
    if page and page.kind == "file" and DASHBOARD_MARK.encode() in page.data:
        plan.then(f"delete {DASHBOARD}", lambda: disk.swap(path, page, None))


def stored_texts(editor: Editor) -> Iterator[tuple[str, str]]:
    """The path and real text of each note, log and file of reflections, private ones too."""
    scanner = editor.access.scanner
    paths = sorted(path for path in scanner.sweep() if not scanner.is_ignored(path))
    for done, path in enumerate(paths, 1):
        editor.writer.listener.progress("Reading notes", done, len(paths))
        if not is_generated(text := _text_of(scanner.file_of(path))):
            yield path, text


def notes_holding(editor: Editor, words: str) -> list[str]:
    """The workspace's own notes that have these words, in any case."""
    holds, access = Eraser([words]).holds, editor.access
    return [
        path for path, text in stored_texts(editor) if holds(text) and not access.is_extra(path)
    ]


def purge(editor: Editor, outcome: Outcome[Any], texts: list[str], folders: list[str]) -> list[str]:
    """Clear the journal, the state and the index of what a plan removed.

    Returns the backups and other files that still hold the texts, or have a deleted file's name.
    """
    root, plan = editor.workspace.root, outcome.plan
    deleted = [c.path for c in plan.changes if c.before and c.before.kind == "file" and not c.after]
    names = [plan.name(path) for path in deleted]
    _drop_records(editor.workspace, names, folders)
    editor.writer.scrub(texts, entry=outcome.entry, files=deleted)
    editor.index.purge()
    holds, endings = Eraser(texts).holds, tuple(f"/{name}" for name in names)
    holders = [
        path
        for path, file in every_file(root, hidden=True)
        if file.is_file(follow_symlinks=False)
        and (path.removesuffix(".gz").endswith(endings) or (texts and holds(_text_of(root / path))))
    ]
    history = ["Git history, if it was committed"] if (root / ".git").exists() else []
    return sorted(holders) + history


def waiting_texts(workspace: Workspace) -> list[str]:
    """What was said in the turns that are in no note yet."""
    return [
        str(turn.get(key) or "")
        for _, record in _waiting(workspace)
        for turn in record["waiting"]
        for key in _SAID
    ]


def purge_waiting(workspace: Workspace, gists: list[Gist]) -> list[str]:
    """Take the lines that say these facts out of the turns that are in no note yet; return them."""
    found: list[str] = []
    for file, record in _waiting(workspace):
        count = len(found)
        for turn, key in product(record["waiting"], _SAID):
            lines = str(turn.get(key) or "").split("\n")
            if said := {at for gist in gists for at in gist.said_in(lines)}:
                found += [lines[at] for at in said]
                turn[key] = "\n".join(PURGED if at in said else it for at, it in enumerate(lines))
        if len(found) > count:
            disk.replace_private(file, json.dumps(record).encode())
    return list(filter(is_specific, found))


def records_in(workspace: Workspace, folders: list[str]) -> list[Path]:
    """The records of the waiting turns of conversations in these working folders."""
    return [
        file
        for file, record in _waiting(workspace)
        for place in (record["conversation"][-1], *(it.get("folder") for it in record["waiting"]))
        if place and any(Path(place).is_relative_to(f) for f in folders)
    ]


def _waiting(workspace: Workspace) -> Iterator[tuple[Path, dict[str, Any]]]:
    for folder in (workspace.state.conversations, workspace.state.postponed_turns):
        for file in sorted(folder.glob("*.json")):
            record = json_or_none(read_text(file) or "")
            if isinstance(record, dict) and record.get("conversation") and record.get("waiting"):
                yield file, record


def _drop_records(workspace: Workspace, paths: list[str], folders: list[str]) -> None:
    """Delete the records of conversations that ran in these folders or were given these files."""
    state = workspace.state
    named = [json.dumps(path)[1:-1] for path in paths]
    places = [json.dumps(it, ensure_ascii=False)[:-1] + end for it in folders for end in '"/']
    for at, marks in ((state.given, named), (state.conversations, places)):
        for file in at.glob("*.json") if marks else ():
            if any(map((read_text(file) or "").__contains__, marks)):
                file.unlink(missing_ok=True)
                (state.given / file.name).unlink(missing_ok=True)
    for file in records_in(workspace, folders):
        file.unlink(missing_ok=True)


def _text_of(file: Path) -> str:
    try:
        if file.suffix != ".gz" and file.stat().st_size <= MAX_FILE_BYTES:
            return decode(file.read_bytes())  # Reading with a limit would set aside that much.
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            return decode(stream.read(MAX_FILE_BYTES))
    except OSError, EOFError, zlib.error:
        return ""
