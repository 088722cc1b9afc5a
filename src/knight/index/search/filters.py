"""Narrowing a search by what is known about notes and their observations."""

import json
import operator
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple

from knight.errors import UsageError
from knight.index.graph.resolver import facet
from knight.index.store.database import EACH, FOREVER, each, hash64
from knight.index.store.view import View
from knight.language.dates import find_periods, parse_timeframe
from knight.language.terms import fold
from knight.notes.frontmatter import as_list
from knight.notes.validity import TIME_KINDS, split_validity
from knight.workspace.text import dig

ENTITY_TYPES = ("entity", "observation", "relation")
_ORDER = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_TESTS = (*_ORDER, "in", "between", "contains", "exists")


class Filters(NamedTuple):
    """All must hold. A note needs every one of `tags`, and any one of the other lists."""

    tags: Sequence[str] = ()
    note_types: Sequence[str] = ()
    status: str | None = None
    folder: str | None = None
    after_date: str | None = None
    """A date or timeframe. A note counts by its own date, else by when it last changed."""
    before_date: str | None = None
    metadata_filters: Mapping[str, object] | None = None
    categories: Sequence[str] = ()
    entity_types: Sequence[str] = ()
    valid_at: str | None = None
    valid_overlaps: str | None = None
    time_kind: str | None = None
    history: bool = False
    """Whether superseded observations are included."""
    exclude_paths: Sequence[str] = ()
    exclude_types: Sequence[str] = ()

    @property
    def sees_history(self) -> bool:
        """Whether what has been superseded can be an answer."""
        return bool(self.history or self.valid_at or self.valid_overlaps)


def notes_with(view: View, kind: str, values: Sequence[str]) -> list[int]:
    """The ids of the notes that have any of these tags, types or statuses."""
    names = each(hash64(facet(kind, value)) for value in values)
    return view.db.column(f"SELECT note FROM names WHERE name IN {EACH}", names)


def note_sets(view: View, filters: Filters) -> Iterator[list[int]]:
    """For each filter that chooses notes, the ids that pass it."""
    for tag in filters.tags:
        yield notes_with(view, "tag", [tag])
    if filters.note_types:
        yield notes_with(view, "type", filters.note_types)
    if filters.status:
        yield notes_with(view, "status", [filters.status])
    if folder := posixpath.normpath(f"./{filters.folder or ''}").removeprefix(".").strip("/"):
        start = unicodedata.normalize("NFC", folder).casefold() + "/"
        every = view.db.column("SELECT DISTINCT folder FROM files")
        inside = (
            it for it in every if unicodedata.normalize("NFC", it).casefold().startswith(start)
        )
        sql = f"SELECT id FROM files JOIN notes USING (path) WHERE folder IN {EACH}"
        yield view.db.column(sql, each(inside))
    for text, sign in ((filters.after_date, ">="), (filters.before_date, "<")):
        if text:
            moment = parse_timeframe(text, view.now)
            sql = f"SELECT id FROM notes WHERE coalesce(date {sign} ?, modified {sign} ?)"
            yield view.db.column(sql, moment.date().isoformat(), moment.timestamp())
    if filters.metadata_filters:
        yield _with_metadata(view, filters.metadata_filters)


def excluded_notes(view: View, filters: Filters) -> list[int]:
    """The ids of the notes that are left out, by their path or their type."""
    sql = f"SELECT id FROM notes WHERE path IN {EACH}"
    named = view.db.column(sql, each(filters.exclude_paths))
    return named + notes_with(view, "type", filters.exclude_types)


def statement_rows(view: View, filters: Filters) -> list[int] | None:
    """The rows of the observations or relations asked for; None if any passage will do."""
    _require_among("entity_types", filters.entity_types, ENTITY_TYPES)
    _require_among("time_kind", [filters.time_kind] if filters.time_kind else [], TIME_KINDS)
    timed = filters.valid_at or filters.valid_overlaps or filters.time_kind
    kinds = ["observation"] if timed or filters.categories else filters.entity_types
    if not kinds or "entity" in kinds:
        return None
    rows = list(_observation_rows(view, filters)) if "observation" in kinds else []
    if "relation" in kinds:
        rows += view.db.column(
            "SELECT p.row FROM links x JOIN notes n ON n.id = x.note JOIN passages p "
            "ON p.row >= n.first_row AND p.row < n.first_row + n.rows "
            "AND x.line BETWEEN start_line AND end_line"
        )
    return rows


def _observation_rows(view: View, filters: Filters) -> Iterator[int]:
    first, after = _days(filters, view.now)
    categories = set(map(fold, filters.categories))
    sql = """SELECT n.first_row + passage, category, kind, starts, ends, n.date, n.modified
        FROM observations JOIN notes n ON n.id = note WHERE starts < ? AND ends > ?"""
    for row, category, kind, starts, ends, day, saved in view.db.execute(sql, after, first):
        # A fact that names no first day is known to hold only from when it was written.
        written = date.fromisoformat(day) if day else datetime.fromtimestamp(saved, view.now.tzinfo)
        # One in a dated note may also have been superseded on that very day.
        if not starts and after <= written.toordinal() < ends + bool(day):
            continue
        if (not categories or fold(category) in categories) and filters.time_kind in (None, kind):
            yield row


def last_valid_day(filters: Filters, now: datetime) -> date | None:
    """The last day that `valid_at` or `valid_overlaps` asks about."""
    first, after = _days(filters, now)
    return date.fromordinal(max(after - 1, 1)) if first else None


def _days(filters: Filters, now: datetime) -> tuple[int, int]:
    """The first day asked about, and the first one after."""
    text = filters.valid_at or filters.valid_overlaps
    if not text:
        return 0, FOREVER
    validity, rest = split_validity(f"@{text}")
    if text[0] in "[(" and validity and not rest:
        return (validity.start or date.min).toordinal(), (validity.end or date.max).toordinal()
    if text[0] not in "[(" and (periods := list(find_periods(text, now).values())):
        return periods[0].first.toordinal(), periods[-1].last.toordinal() + 1
    raise UsageError(f"{text!r} is not a date.", "Write 2026-05-08, or [2026-05-01,2026-06-01).")


def _require_among(name: str, given: Sequence[str], known: Sequence[str]) -> None:
    if wrong := [value for value in given if value not in known]:
        raise UsageError(f"{name} cannot be {wrong[0]!r}.", f"Use {', '.join(known)}.")


def _with_metadata(view: View, wanted: Mapping[str, object]) -> list[int]:
    tests = [(key, _test(key, value)) for key, value in wanted.items()]
    passed = []
    for note, title, kind, status, text in view.db.execute(
        "SELECT id, title, type, status, metadata FROM notes"
    ):
        values = {"title": title, "type": kind, "note_type": kind, "status": status}
        values |= json.loads(text)
        if "tags" in values:
            values["tags"] = [tag.lstrip("#") for tag in as_list(values["tags"])]
        if all(test(values.get(key, dig(values, *key.split(".")))) for key, test in tests):
            passed.append(note)
    return passed


def _test(key: str, wanted: object) -> Callable[[object], bool]:
    if wanted is None:
        return lambda value: value is None
    if not isinstance(wanted, dict):
        return _operator(key, "contains", wanted)
    tests = [_operator(key, str(name).lstrip("$"), operand) for name, operand in wanted.items()]
    return lambda value: all(test(value) for test in tests)


def _operator(key: str, name: str, operand: object) -> Callable[[object], bool]:
    items = _items(operand)
    if name == "exists":
        return lambda value: (value is not None) == (_comparable(operand) not in ("false", 0))
    if name == "contains":
        return lambda value: all(item in _items(value) for item in items)
    if name == "in":
        return lambda value: any(item in items for item in _items(value))
    if name == "between" and len(items) == 2:
        return lambda value: _holds("gte", value, items[0]) and _holds("lte", value, items[1])
    if name in _ORDER and len(items) == 1:
        return lambda value: _holds(name, value, items[0])
    raise UsageError(
        f"The filter on {key!r} has an unknown test, or the wrong number of values: ${name}.",
        f"Use {', '.join('$' + test for test in _TESTS)}; $between takes two values.",
    )


def _holds(name: str, value: object, bound: float | str) -> bool:
    """A date as a bound stands for its whole day."""
    is_day = isinstance(bound, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", bound)
    items = [item[:10] if is_day and isinstance(item, str) else item for item in _items(value)]
    return any(type(item) is type(bound) and _ORDER[name](item, bound) for item in items)


def _items(value: object) -> list[float | str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [_comparable(item) for item in values if item is not None]


def _comparable(value: object) -> float | str:
    """A number, in quotes or not, as a number; anything else as folded text."""
    text = fold(str(value))
    return float(text) if re.fullmatch(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?", text) else text
