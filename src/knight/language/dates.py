"""Time as people word it: the days a text names, and how far back a timeframe reaches.

A language's `dates` module has these constants, all in lower case:

- `MONTHS`, `WEEKDAYS`, `COUNTS`, `UNITS`, `OFFSETS` and `NAMED_DAYS` give the meaning of each word.
- `FORMS` are its phrases, the most exact first, each with the name of its reader in `_READERS`.
  `BOUNDS` are what may not stand before and after one.
- `HINT` matches every text that has such a phrase, so that other texts never compile the forms.
- `DURATION` is a length of time, `SINCE` may open a timeframe, and `PREPOSITION` leads to a date.
- `ASKS_WHEN` and `TELLS_WHEN` match a question about time and an answer to one.
"""

import calendar
import datetime as dt
import re
from collections.abc import Callable
from typing import NamedTuple

from knight.errors import UsageError
from knight.language.cues import cues, pattern


class Period(NamedTuple):
    """A run of days, with both ends included."""

    first: dt.date
    last: dt.date


class _Phrase(NamedTuple):
    """What the words of a date phrase mean, in any language. None is what it does not say."""

    today: dt.date
    ahead: bool
    year: int | None
    month: int | None
    day: int | None
    weekday: int | None
    which: int | None
    """-1 for "last", 0 for "this" and 1 for "next"."""
    name: int | None
    """How many days ahead a named day is."""
    many: int
    unit: str


def find_periods(text: str, now: dt.datetime, *, ahead: bool = False) -> dict[str, Period]:
    """The days a text names, in the time zone of `now`, by the words that name them.

    A month, day or weekday with no year means the latest one that has begun. With `ahead`, as for
    a due date, it means the first one that is not over, and "in two weeks" is read too.
    """
    text = " ".join(text.casefold().split())
    periods = {}
    for code, hint in cues("dates.HINT").items():
        before, after = cues("dates.BOUNDS")[code]
        for kind, form in cues("dates.FORMS")[code] if re.search(hint, text) else ():
            if kind in _ONLY_AHEAD and not ahead:
                continue  # "Done in two weeks" tells how long it took.
            for match in re.finditer(f"{before}(?:{form}){after}", text):
                # A more exact form keeps its words from the looser ones after it.
                text = text[: match.start()] + "|" * len(match[0]) + text[match.end() :]
                try:
                    periods[match[0]] = _READERS[kind](_read(match, code, now, ahead))
                except ValueError, OverflowError:
                    continue  # "31 February" names no day, and is searched for as words.
    return periods


def without_dates(text: str, now: dt.datetime, *, ahead: bool = False) -> str:
    """What a text is about, leaving out when. All of it, if it is nothing but a date."""
    rest = " ".join(text.split())
    for phrase in find_periods(text, now, ahead=ahead):
        lead = pattern("dates.PREPOSITION").pattern
        words = rf"\s?(?:{lead})?(?<![a-z0-9]){re.escape(phrase)}(?:['’]s)?"
        rest = re.sub(words, "", rest, flags=re.I)
    return rest.strip() if re.search(r"\w", rest) else text


def parse_timeframe(text: str, now: dt.datetime) -> dt.datetime:
    """The moment a timeframe such as `24h`, `last week` or `2026-05-08` starts.

    A length of time counts back from `now`. A named day starts at its midnight in `now`'s zone.
    """
    try:
        start = _start_of(" ".join(text.split()), now)
    except ValueError, OverflowError:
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
    for code, since in cues("dates.SINCE").items():
        words = text.casefold().removeprefix(since)
        duration = re.fullmatch(cues("dates.DURATION")[code], words)
        if duration and duration["unit"] in cues("dates.UNITS")[code]:
            phrase = _read(duration, code, now)
            return _go_back(now, phrase.many, phrase.unit)
        if re.match(r"\d{4}-\d\d-\d\d", words):
            moment = dt.datetime.fromisoformat(words.upper())
            return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)
        for kind, form in cues("dates.FORMS")[code]:
            if match := re.fullmatch(form, words) or re.fullmatch(form, since + words):
                first = _READERS[kind](_read(match, code, now)).first
                return dt.datetime.combine(first, dt.time.min, now.tzinfo)
    raise ValueError(text)


def _read(match: re.Match[str], code: str, now: dt.datetime, ahead: bool = False) -> _Phrase:
    words = match.groupdict()

    def number(group: str, table: str) -> int | None:
        word = words.get(group)
        return int(cues(f"dates.{table}")[code].get(word, word)) if word else None

    count = number("count", "COUNTS")
    return _Phrase(
        today=now.date(),
        ahead=ahead,
        year=number("year", "COUNTS"),
        month=number("month", "MONTHS"),
        day=number("day", "COUNTS"),
        weekday=number("weekday", "WEEKDAYS"),
        which=number("which", "OFFSETS"),
        name=number("name", "NAMED_DAYS"),
        many=1 if count is None else count,
        unit=cues("dates.UNITS")[code].get(words.get("unit"), ""),
    )


def _go_back(now: dt.datetime, count: int, unit: str) -> dt.datetime:
    if unit in ("second", "minute", "hour"):
        # Elapsed time, which differs from the wall clock when daylight saving changes.
        return (now.astimezone(dt.UTC) - dt.timedelta(**{f"{unit}s": count})).astimezone(now.tzinfo)
    return dt.datetime.combine(shift(now.date(), -count, unit), now.timetz())


def shift(day: dt.date, count: int, unit: str) -> dt.date:
    """A day so many days, weeks, months or years later. A short month ends it early."""
    if unit in ("day", "week"):
        return day + dt.timedelta(**{f"{unit}s": count})
    year, month = divmod(day.year * 12 + day.month - 1 + count * (12 if unit == "year" else 1), 12)
    return dt.date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _around(day: dt.date, unit: str = "day") -> Period:
    """The calendar day, week, month or year that holds a day. Weeks start on Monday."""
    first = {
        "day": day,
        "week": day - dt.timedelta(day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[unit]
    return Period(first, shift(first, 1, unit) - dt.timedelta(1))


def _calendar_date(phrase: _Phrase) -> Period:
    today = phrase.today
    month, day = (1 if number is None else number for number in (phrase.month, phrase.day))
    if phrase.year:
        year = phrase.year
    elif phrase.which is not None:
        # "Last March" may be this year's; "March of last year" is not.
        is_this_year = not phrase.unit and (month - today.month) * phrase.which > 0
        year = today.year + (0 if is_this_year else phrase.which)
    elif phrase.ahead:
        year = today.year + ((month, phrase.day or 31) < (today.month, today.day))
    else:
        year = today.year - ((month, day) > (today.month, today.day))
    unit = "day" if phrase.day else "month" if phrase.month else "year"
    return _around(dt.date(year, month, day), unit)


def _calendar_unit(phrase: _Phrase) -> Period:
    period = _around(shift(phrase.today, phrase.which or 0, phrase.unit), phrase.unit)
    return _around(period.first.replace(day=phrase.day)) if phrase.day else period


def _day_of_week(phrase: _Phrase, weekday: int) -> dt.date:
    return shift(phrase.today, 7 * (phrase.which or 0) + weekday - phrase.today.weekday(), "day")


def _weekday(phrase: _Phrase) -> Period:
    days = (phrase.weekday or 0) - phrase.today.weekday()
    if phrase.which:
        sign = 1 if phrase.which > 0 else -1
        days = sign * (sign * days % 7 or 7) + 7 * (phrase.which - sign)
    elif phrase.ahead:
        days = days % 7 or (7 if phrase.which is None else 0)
    elif phrase.which is None:
        days = -(-days % 7)
    return _around(shift(phrase.today, days, "day"))


def _day_of_month(phrase: _Phrase) -> Period:
    month = shift(phrase.today.replace(day=1), (phrase.day or 1) < phrase.today.day, "month")
    return _around(month.replace(day=min(phrase.day or 1, _around(month, "month").last.day)))


_ONLY_AHEAD = ("hence", "deadline", "end of", "day of month")
_READERS: dict[str, Callable[[_Phrase], Period]] = {
    "date": _calendar_date,
    "named": lambda p: _around(shift(p.today, p.name or 0, "day")),
    "ago": lambda p: _around(shift(p.today, -p.many, p.unit), p.unit),
    "hence": lambda p: _around(shift(p.today, p.many, p.unit)),
    "up to today": lambda p: Period(shift(p.today, -p.many, p.unit), p.today),
    "weekend": lambda p: Period(_day_of_week(p, 5), _day_of_week(p, 6)),
    "day of week": lambda p: _around(_day_of_week(p, p.weekday or 0)),
    "unit": _calendar_unit,
    "deadline": _calendar_date,
    "end of": lambda p: _around((_calendar_date(p) if p.month else _calendar_unit(p)).last),
    "day of month": _day_of_month,
    "weekday": _weekday,
}
