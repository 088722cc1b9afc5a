"""Bringing the index in line with files, a batch at a time.

A note's passages take consecutive rows, and a changed note takes new ones. Its old rows are only
marked dead, so an edit appends to the postings and never has to search them.
"""

import json
import struct
import time
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict

from knight.errors import explain
from knight.index.graph import mentionable
from knight.index.graph.resolver import facet, link_stem, stem_of, tail_of
from knight.index.store.database import (
    APPEND_POSTINGS,
    BUCKET_ROWS,
    CHUNK_ROWS,
    FOREVER,
    Database,
    hash64,
)
from knight.index.store.documents import Document, read_document
from knight.index.store.passages import prose
from knight.language.schedules import names_a_time
from knight.notes.model import Observation
from knight.workspace.conventions import is_note_path
from knight.workspace.listing import UNSETTLED, Scanner, folder_of
from knight.workspace.location import Workspace
from knight.workspace.notices import Notice
from knight.workspace.scope import project_main
from knight.workspace.text import well_formed

MAX_FILE_BYTES = 32 * 2**20
MAX_HEADINGS = 400

RECORD = struct.Struct("<qiiIiHH2s?")
"""A row, with the fields of `rows.Rows`."""


class Batch:
    """Changes to make inside one write transaction, which `finish` completes.

    Files are read under that lock, so an older reading can never replace a newer one.
    """

    def __init__(self, db: Database, workspace: Workspace, scanner: Scanner) -> None:
        self._db, self._workspace, self._scanner = db, workspace, scanner
        self._zone = workspace.now().tzinfo
        self._row: int = db.value("SELECT next_row FROM state")
        self._postings: defaultdict[int, defaultdict[str, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._chunks: dict[int, bytearray] = {}
        self._languages = Counter[bytes]()
        self.changed = 0

    def check(self, path: str) -> None:
        """Make the index agree with whatever is at a path now."""
        if path != project_main(path):
            self._check(path)
            return
        sql = "SELECT scope FROM notes WHERE path = ?"
        before = self._db.value(sql, path)
        self._check(path)
        if (before or "") != (self._db.value(sql, path) or ""):  # Its project's notes follow it.
            folder = path.rpartition("/")[0]
            sql = "DELETE FROM files WHERE path > ? AND path < ? AND path != ? RETURNING path"
            for other in self._db.column(sql, f"{folder}/", f"{folder}0", path):
                self._check(other)

    def _check(self, path: str) -> None:
        db, seen = self._db, self._scanner.look(path)
        known = db.execute("SELECT signature, digest FROM files WHERE path = ?", path).fetchone()
        if seen is None:
            self.changed += self._remove(path)
            db.execute("DELETE FROM files WHERE path = ?", path)
            return
        signature, touched = seen
        if known and known[0] == signature != UNSETTLED:
            return
        try:
            data, notices = self._read(path)
        except OSError as error:  # It may pass, as with a cloud drive that is offline.
            data, signature = None, UNSETTLED
            notices = [Notice("notes", f"{error.strerror}; not indexed.", file=path)]
        digest = hash64(b"%f %b" % (touched, data)) if data is not None else 0
        if known and known[1] == digest != 0:
            db.execute("UPDATE files SET signature = ? WHERE path = ?", signature, path)
            return
        removed, document = self._remove(path), None
        if data is not None:
            reflections = path.startswith(self._scanner.reflections)
            try:
                document = read_document(self._workspace, path, data, reflections)
            except (MemoryError, RecursionError, ValueError, ArithmeticError) as error:
                notices = [Notice("notes", f"{path} is not indexed. {explain(error)}", file=path)]
                signature, digest = UNSETTLED, 0  # Tried again, as memory may have been short.
        if document:
            self._add(document, touched)
            notices = document.note.warnings
        self.changed += bool(removed or document)
        stored = json.dumps([notice.fields for notice in notices]) if notices else None
        values = path, folder_of(path), signature, digest, stored
        db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", *values)

    def finish(self) -> None:
        """Write what was gathered for all the batch's notes together."""
        for bucket, postings in self._postings.items():
            self._db.many(
                APPEND_POSTINGS,
                ((term, bucket, array("i", postings[term]).tobytes()) for term in sorted(postings)),
            )
        for number, data in self._chunks.items():
            self._db.put_chunk("rows", number, data)
        self._db.many(
            "INSERT INTO languages VALUES (?, ?)"
            " ON CONFLICT DO UPDATE SET passages = passages + excluded.passages",
            ((code.decode(), change) for code, change in self._languages.items() if change),
        )
        self._db.execute("UPDATE state SET next_row = ?", self._row)

    def _read(self, path: str) -> tuple[bytes | None, list[Notice]]:
        if self._scanner.is_ignored(path):
            return None, []
        with open(self._scanner.file_of(path), "rb") as file:
            if file.seek(0, 2) > MAX_FILE_BYTES:
                cause = f"{path} is over {MAX_FILE_BYTES >> 20} MB; split it to index it."
                return None, [Notice("notes", cause, file=path)]
            file.seek(0)
            return file.read(), []

    def _remove(self, path: str) -> bool:
        db = self._db
        found = db.execute("SELECT id, first_row, rows FROM notes WHERE path = ?", path).fetchone()
        if not found:
            return False
        note, first, count = found
        db.execute("DELETE FROM notes WHERE id = ?", note)
        db.execute("DELETE FROM passages WHERE row >= ? AND row < ?", first, first + count)
        for table in ("names", "links", "observations", "checkboxes"):
            db.execute(f"DELETE FROM {table} WHERE note = ?", note)
        for row in range(first, first + count):
            self._record(row, 0, 0, 0, 0, 0, 0, 0, b"", False)
        return True

    def _add(self, document: Document, touched: float) -> None:
        db, note = self._db, document.note
        modified = touched
        if note.modified and 1970 < note.modified.year < 3000:
            modified = note.modified.replace(tzinfo=note.modified.tzinfo or self._zone).timestamp()
        number = db.execute(
            "INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(
                note.path,
                well_formed(note.title[:MAX_HEADINGS]),
                well_formed(note.permalink),
                well_formed(note.type),
            ),
            *(note.status and well_formed(note.status), note.date and note.date.isoformat()),
            *(modified, touched, document.audience, is_note_path(note.path), document.withholds),
            *(
                self._row,
                len(document.passages),
                json.dumps(note.aliases),
                json.dumps(note.metadata),
            ),
            *(document.scope, stem_of(note.path)),
        ).lastrowid
        assert number
        names = {facet("type", note.type), facet("status", note.status or ""), *document.names}
        names |= mentionable.keys_of(note.path, note.title, note.aliases)
        for tag in note.tags:
            parts = tag.split("/", 8)  # `#work/acme` is also `#work`.
            names.update(facet("tag", "/".join(parts[: at + 1])) for at in range(len(parts)))
        db.many("REPLACE INTO names VALUES (?, ?)", ((hash64(name), number) for name in names))
        db.many(
            "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    *(number, r.line, well_formed(r.type), r.target, r.markdown, r.context),
                    *(tail_of(r.target), link_stem(r)),
                )
                for r in note.relations
            ),
        )
        db.many(
            "INSERT INTO checkboxes VALUES (?, ?, ?, ?, ?, ?)",
            (
                (number, box.line, box.text, box.mark, box.done, names_a_time(box.text))
                for box in note.checkboxes
            ),
        )
        self._add_passages(document, number, touched, self._add_observations(document, number))

    def _add_observations(self, document: Document, number: int) -> dict[int, int]:
        """Returns the day on which each superseded line stopped being true."""
        ends = [passage.end_line for passage in document.passages]
        blocks = {block.start_line: block.end_line for block in document.note.blocks}
        rows, ended = [], dict[int, int]()
        for found in document.note.observations:
            kind, first, last = found.validity or (None, None, None)
            until = _until(found)
            if until < FOREVER:
                ended |= dict.fromkeys(range(found.line, blocks[found.line] + 1), until)
            text = (found.category, found.text, json.dumps(found.tags), found.context)
            days = (first.toordinal() if first else 0, last.toordinal() if last else FOREVER, until)
            rows.append((number, found.line, *text, kind, *days, bisect_left(ends, found.line)))
        self._db.many("INSERT INTO observations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        return ended

    def _add_passages(
        self, document: Document, note: int, touched: float, ended: dict[int, int]
    ) -> None:
        day = document.note.date.toordinal() if document.note.date else 0
        saved = int(min(max(touched, 0), time.time()))
        blocks, rows = document.note.blocks, []
        starts = [block.start_line for block in blocks]
        for row, passage in enumerate(document.passages, self._row):
            postings = self._postings[row // BUCKET_ROWS]
            for term in passage.terms:
                postings[term].append(row)
            key = hash64(passage.text or prose(passage.content))
            until = ended.get(passage.start_line, FOREVER)
            length = min(passage.length, 0xFFFF)
            record = key, note, day, saved, until, length, document.audience
            self._record(row, *record, passage.language.encode(), passage.embed)
            at = bisect_right(starts, passage.start_line)
            headings = "\n".join(blocks[at - 1].headings)[-MAX_HEADINGS:] if at else ""
            rows.append(
                (row, passage.start_line, passage.end_line, passage.content, headings, passage.text)
            )
        self._db.many("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", rows)
        self._row += len(rows)

    def _record(self, row: int, *values: int | bytes) -> None:
        number, at = divmod(row, CHUNK_ROWS)
        if number not in self._chunks:
            self._chunks[number] = self._db.chunk("rows", number, CHUNK_ROWS * RECORD.size)
        chunk, start = self._chunks[number], at * RECORD.size
        *_, language, embed = RECORD.unpack_from(chunk, start)
        self._languages[language] -= embed
        RECORD.pack_into(chunk, start, *values)
        *_, language, embed = RECORD.unpack_from(chunk, start)
        self._languages[language] += embed


def _until(observation: Observation) -> int:
    validity = observation.validity
    if validity and validity.end and validity.has_ended(validity.end):
        return validity.end.toordinal()
    return FOREVER
