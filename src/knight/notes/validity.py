"""Dates in notes: the validity of an observation, and dates in frontmatter and file names."""

import datetime as dt
import re

from knight.notes.model import Validity
from knight.workspace.patterns import regex

TIME_KINDS = ("effective", "valid", "occurred", "due", "mentioned")
_KINDS = "|".join(TIME_KINDS)
_QUALIFIER = regex(
    rf"@(?:(?P<ranged>{_KINDS})?:?(?P<open>[\[(])(?P<start>[^,\n]{{0,40}}),"
    r"(?P<end>[^\])\n]{0,40})(?P<close>[\])])"
    rf'|(?:(?P<kind>{_KINDS}):)?(?:"(?P<quoted>[^"\n]{{1,40}})"|(?P<point>\d\S{{3,40}})))(?:\s+|\Z)'
)
_IN_NAME = regex(r"(?<!\d)((?:19|20)\d\d)([-_./]?)(\d\d)\2(\d\d)(?!\d)")
_PERIODS = {
    "day": ("%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y", "%Y/%m/%d"),
    "month": ("%Y-%m", "%B %Y", "%b %Y"),
    "year": ("%Y",),
}


def split_validity(text: str) -> tuple[Validity | None, str]:
    """Take a leading `@…` qualifier off the text. One that is no date stays, as text."""
    match = _QUALIFIER.match(text)
    try:
        return (_validity(match), text[match.end() :]) if match else (None, text)
    except ValueError, OverflowError:
        return None, text


def format_range(start: dt.date | None, end: dt.date | None) -> str:
    """The qualifier of a fact that held from `start` until `end`."""
    return f"@effective[{start or ''},{end or ''})"


def parse_moment(text: str) -> dt.datetime | None:
    """An ISO date or time, or a date in English; None for anything else."""
    if not text:
        return None
    try:
        return dt.datetime.fromisoformat(text)
    except ValueError:
        pass
    try:
        return dt.datetime.combine(_period(text)[0], dt.time())
    except ValueError, OverflowError:
        return None


def date_in_name(path: str) -> dt.date | None:
    """The last date in a path such as `2026-03-01-trip.md` or `journal/2026/03/01.md`."""
    name_start = path.rfind("/") + 1
    for match in reversed(list(_IN_NAME.finditer(path))):
        if match.end() > name_start:
            try:
                return dt.date(int(match[1]), int(match[3]), int(match[4]))
            except ValueError:
                continue
    return None


def _validity(match: re.Match[str]) -> Validity:
    if match["open"]:
        start, end = match["start"].strip(' "'), match["end"].strip(' "')
        return Validity(
            match["ranged"] or "effective",
            _period(start)[match["open"] == "("] if start else None,
            _period(end)[match["close"] == "]"] if end else None,
        )
    kind = match["kind"] or "effective"
    first, after = _period(match["quoted"] or match["point"])
    # A fact that took effect on a day goes on holding; an event fills only its own period.
    return Validity(kind, first, None if kind in ("effective", "valid") else after)


def _period(text: str) -> tuple[dt.date, dt.date]:
    """The first day of the day, month or year named, and the first day after it."""
    unit, first = _first_day(text)
    if unit == "year":
        return first, first.replace(year=first.year + 1)
    if unit == "month":
        return first, (first + dt.timedelta(days=31)).replace(day=1)
    return first, first + dt.timedelta(days=1)


def _first_day(text: str) -> tuple[str, dt.date]:
    try:
        return "day", dt.datetime.fromisoformat(text).date()
    except ValueError:
        for unit, formats in _PERIODS.items():
            for pattern in formats:
                try:
                    return unit, dt.datetime.strptime(text, pattern).date()
                except ValueError:
                    continue
        raise
