"""Time as people word it: the days a question names, and how far back a timeframe reaches."""

from __future__ import annotations

import calendar
import datetime as dt
import re
from collections.abc import Callable
from typing import NamedTuple

from knight.errors import UsageError

# Not from `calendar`, whose names follow the locale.
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_DAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
_COUNT_NAMES = "one two three four five six seven eight nine ten eleven twelve"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}
_WEEKDAYS = {name: number for number, name in enumerate(_DAY_NAMES.split())}
_COUNTS = {name: number for number, name in enumerate(_COUNT_NAMES.split(), 1)} | {"a": 1, "an": 1}
_UNITS = {
    spelling: unit
    for unit, short in {
        "second": ("s", "sec", "secs"),
        "minute": ("m", "min", "mins"),
        "hour": ("h", "hr", "hrs"),
        "day": ("d",),
        "week": ("w", "wk", "wks"),
        "month": ("mo",),
        "year": ("y", "yr", "yrs"),
    }.items()
    for spelling in (unit, f"{unit}s", *short)
}
_OFFSETS = {"last": -1, "previous": -1, "this": 0, "next": 1}
_NAMED_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
}

_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_COUNT = rf"(?P<count>\d{{1,9}}|(?:{'|'.join(_COUNTS)})\b)"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_WHICH = rf"(?P<which>{'|'.join(_OFFSETS)})"
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)})"
_DURING = r"(?:in|during|of|from|since|early|late|mid)[ -]"
_DURATION = rf"(?:(?:in )?(?:the )?(?:last|past) )?(?:{_COUNT} ?)?(?P<unit>[a-z]+)(?: ago)?"


class Period(NamedTuple):
    """A run of days, with both ends included."""

    first: dt.date
    last: dt.date


def find_periods(question: str, now: dt.datetime) -> dict[str, Period]:
    """The days a question names, in the time zone of `now`, by the words that name them.

    A month or day with no year means the latest one that has begun.
    """
    text = " ".join(question.casefold().split())
    periods = {}
    for pattern, read in _FORMS:
        for match in re.finditer(rf"\b(?:{pattern})(?![^\W_t]|t\D|t$)", text):
            # A more exact form keeps its words from the looser ones after it.
            text = text[: match.start()] + "|" * len(match[0]) + text[match.end() :]
            try:
                periods[match[0]] = read(match.groupdict(), now.date())
            except (ValueError, OverflowError):
                continue  # "31 February" names no day, and is searched for as words.
    return periods


def without_dates(question: str, now: dt.datetime) -> str:
    """What a question is about, leaving out when. All of it, if it is nothing but a date."""
    rest = " ".join(question.split())
    for phrase in find_periods(question, now):
        rest = re.sub(rf"\s?\b(?:on |in )?{re.escape(phrase)}(?:['’]s)?", "", rest, flags=re.I)
    return rest.strip() if re.search(r"\w", rest) else question


def parse_timeframe(text: str, now: dt.datetime) -> dt.datetime:
    """The moment a timeframe such as `24h`, `last week` or `2026-05-08` starts.

    A length of time counts back from `now`. A named day starts at its midnight in `now`'s zone.
    """
    try:
        start = _start_of(" ".join(text.split()), now)
    except (ValueError, OverflowError):
        raise UsageError(
            f"Cannot read the timeframe {text!r}.",
            "Use a form such as 24h, 7d, 2 weeks ago, yesterday or 2026-05-08.",
        ) from None
    if start.timestamp() > now.timestamp():
        raise UsageError(
            f"The timeframe {text!r} is in the future.", "Name a time in the past, such as 7d."
        )
    return start


def _start_of(text: str, now: dt.datetime) -> dt.datetime:
    words = text.casefold().removeprefix("since ")
    duration = re.fullmatch(_DURATION, words)
    if duration and duration["unit"] in _UNITS:
        return _go_back(now, _count(duration["count"] or "1"), _UNITS[duration["unit"]])
    if re.match(r"\d{4}-\d\d-\d\d", words):
        moment = dt.datetime.fromisoformat(words.upper())
        return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
    for pattern, read in _FORMS:
        if match := re.fullmatch(pattern, words) or re.fullmatch(pattern, f"in {words}"):
            first = read(match.groupdict(), now.date()).first
            return dt.datetime.combine(first, dt.time.min, now.tzinfo)
    raise ValueError(text)


def _go_back(now: dt.datetime, count: int, unit: str) -> dt.datetime:
    if unit in ("second", "minute", "hour"):
        # Elapsed time, which differs from the wall clock when daylight saving changes.
        return (now.astimezone(dt.UTC) - dt.timedelta(**{f"{unit}s": count})).astimezone(now.tzinfo)
    return dt.datetime.combine(_shift(now.date(), -count, unit), now.timetz())


def _count(text: str) -> int:
    return _COUNTS.get(text) or int(text)


def _shift(day: dt.date, count: int, unit: str) -> dt.date:
    if unit in ("day", "week"):
        return day + dt.timedelta(**{f"{unit}s": count})
    year, month = divmod(day.year * 12 + day.month - 1 + count * (12 if unit == "year" else 1), 12)
    return dt.date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _around(day: dt.date, unit: str) -> Period:
    """The calendar day, week, month or year that holds a day. Weeks start on Monday."""
    first = {
        "day": day,
        "week": day - dt.timedelta(day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[unit]
    return Period(first, _shift(first, 1, unit) - dt.timedelta(1))


def _calendar_date(parts: dict[str, str], today: dt.date) -> Period:
    month = _MONTHS.get(parts.get("month", "")) or int(parts.get("month", 1))
    day = int(parts.get("day") or 1)
    if parts.get("year"):
        year = int(parts["year"])
    elif parts.get("which") == "last":
        year = today.year - (month >= today.month)
    elif parts.get("which") == "next":
        year = today.year + (month <= today.month)
    else:
        year = today.year - (not parts.get("which") and (month, day) > (today.month, today.day))
    unit = "day" if parts.get("day") else "month" if "month" in parts else "year"
    return _around(dt.date(year, month, day), unit)


def _named_day(parts: dict[str, str], today: dt.date) -> Period:
    return _around(_shift(today, _NAMED_DAYS[parts["name"]], "day"), "day")


def _ago(parts: dict[str, str], today: dt.date) -> Period:
    return _around(_shift(today, -_count(parts["count"]), parts["unit"]), parts["unit"])


def _up_to_today(parts: dict[str, str], today: dt.date) -> Period:
    return Period(_shift(today, -_count(parts.get("count") or "1"), parts["unit"]), today)


def _calendar_unit(parts: dict[str, str], today: dt.date) -> Period:
    return _around(_shift(today, _OFFSETS[parts["which"]], parts["unit"]), parts["unit"])


def _weekend(parts: dict[str, str], today: dt.date) -> Period:
    sunday = _around(_shift(today, _OFFSETS[parts["which"]], "week"), "week").last
    return Period(sunday - dt.timedelta(1), sunday)


def _weekday(parts: dict[str, str], today: dt.date) -> Period:
    ahead = _WEEKDAYS[parts["weekday"]] - today.weekday()
    if parts["which"] == "next":
        ahead = ahead % 7 or 7
    elif parts["which"] != "this":
        ahead = -(-ahead % 7 or (7 if parts["which"] else 0))
    return _around(_shift(today, ahead, "day"), "day")


# Most exact first. "May" and "march" are also verbs, so a month alone needs a word before it.
_FORMS: tuple[tuple[str, Callable[[dict[str, str], dt.date], Period]], ...] = (
    (rf"{_YEAR}[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?", _calendar_date),
    (rf"(?:{_WEEKDAY},? )?{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar_date),
    (rf"(?:{_WEEKDAY},? )?{_MONTH} {_DAY}(?:(?:, ?| ){_YEAR})?", _calendar_date),
    (rf"{_MONTH},? (?:of )?{_YEAR}", _calendar_date),
    (rf"(?:{_DURING}|(?P<which>last|next) ){_MONTH}", _calendar_date),
    (rf"(?:the )?(?P<name>{'|'.join(_NAMED_DAYS)})", _named_day),
    (rf"{_COUNT} {_UNIT} ago", _ago),
    (rf"(?:last|past) {_COUNT} {_UNIT}", _up_to_today),
    (rf"(?:in the last|past) {_UNIT}", _up_to_today),
    (rf"(?<!the ){_WHICH} weekend", _weekend),
    (rf"(?<!the ){_WHICH} {_UNIT}", _calendar_unit),
    (rf"(?<!every )(?<!each )(?:{_WHICH} )?{_WEEKDAY}", _weekday),
    (rf"{_DURING}{_YEAR}", _calendar_date),
)
