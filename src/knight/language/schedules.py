"""When a task is due, how it repeats, and whether a sentence says that it is done.

Besides plain words it reads the Obsidian Tasks syntax (`📅 2026-05-08 🔁 every week`) and
Dataview's (`[due:: 2026-05-08]`). A language's `due` module has these constants:

- `REPEATS` are the phrases of a recurrence, with the groups `count`, `unit` and `days`. The words
  in them are those of `dates`, of `REPEAT_COUNTS` and `REPEAT_UNITS`, and `WORKDAYS`.
- `NOT_DUE` leads to a date that is no deadline, and `OPENING` is how a reminder begins.
- `DONE` matches a sentence that reports something as done, unless `NOT_DONE` matches too.
  `FINISHED` says so without the task's own verb. `PAST_FORMS` are irregular verbs.
- `ASKS_DUE` matches a question about what is due.
"""

import datetime as dt
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from knight.language.cues import cues, pattern
from knight.language.dates import find_periods, shift, without_dates
from knight.language.terms import content_terms, terms

_DAY = r"\ufe0f?\s*(\d{4}-\d\d-\d\d)"
_DUE = rf"(?:📅|📆|🗓|\bdue::?|@due\(){_DAY}"
_SCHEDULED = rf"(?:⏳|⌛|\bscheduled::){_DAY}"
_STAMPS = (
    rf"(?:📅|📆|🗓|⏳|⌛|🛫|➕|✅|❌|\b(?:due|scheduled|start|created|completion)::?|@due\(){_DAY}"
)
_RULE = r"🔁|\brepeat::"
_LEAP_YEAR = dt.datetime(2024, 1, 1)
_RECENT = dt.timedelta(90)


class Recurrence(NamedTuple):
    """Every so many days, weeks, months or years; weekly ones may name their days."""

    words: str
    every: int
    unit: str
    weekdays: tuple[int, ...] = ()

    def next_after(self, due: dt.date, day: dt.date) -> dt.date:
        """The first occurrence after `day`, in the series that has one on `due`."""
        steps, found = 0, due
        while found <= day or (self.weekdays and not self._is_named(due, found)):
            steps += 1
            # Counted from the first, so that the 31st is not pulled forward by February.
            found = shift(
                due, *((steps, "day") if self.weekdays else (steps * self.every, self.unit))
            )
        return found

    def _is_named(self, due: dt.date, day: dt.date) -> bool:
        weeks = ((day - due).days + due.weekday()) // 7
        return day.weekday() in self.weekdays and weeks % self.every == 0


class Schedule(NamedTuple):
    """What a task's text says of time. `until` ends the period that its due date opens."""

    due: dt.date | None = None
    until: dt.date | None = None
    recurrence: Recurrence | None = None
    stamped: bool = False
    """Whether the date is written in a task syntax, rather than in plain words."""


@lru_cache(maxsize=1 << 13)
def read_schedule(text: str, day: dt.date, *, is_exact: bool = True) -> Schedule:
    """The schedule of a task that was written on a day.

    Where that day is only when the file last changed, "by Friday" names no day that can be known.
    """
    recurrence = _recurrence(text)
    for stamp in (_DUE, _SCHEDULED):
        with suppress(ValueError):
            if found := re.search(stamp, text):
                due = dt.date.fromisoformat(found[1])
                return Schedule(due, due, recurrence, True)
    plain = re.sub(rf"{_STAMPS}|\[\[.*?\]\]|`[^`]*`|\S+/\S+", " ", text).casefold()
    plain = plain.replace(recurrence.words, " ") if recurrence else plain
    if recurrence and recurrence.weekdays:
        due = recurrence._replace(every=1).next_after(day, day - dt.timedelta(1))
        return Schedule(due, due, recurrence)
    since = day if is_exact or recurrence else day - _RECENT
    periods = _periods(plain, since)
    if not (is_exact or recurrence):
        periods = [
            period for period in periods if period in _periods(plain, since + dt.timedelta(32))
        ]
    if periods:
        first, last = min(periods)
        return Schedule(first if first > since else last, last, recurrence)
    return Schedule(day, day, recurrence) if recurrence else Schedule()


def names_a_time(text: str) -> bool:
    """Whether a task has a schedule when it is read on some day. Most have none on any."""
    if has_task_syntax(text) or re.search(_STAMPS, text) or _recurrence(text):
        return True
    return bool(find_periods(text, _LEAP_YEAR, ahead=True))


def with_next_dates(text: str, due: dt.date, following: dt.date) -> str:
    """A recurring task's text for its next occurrence. All its stamped dates move together."""

    def moved(found: re.Match[str]) -> str:
        with suppress(ValueError):
            return found[0].replace(
                found[1], str(dt.date.fromisoformat(found[1]) + (following - due))
            )
        return found[0]

    if re.search(f"{_DUE}|{_SCHEDULED}", text):
        return re.sub(_STAMPS, moved, text)
    return f"{text} 📅 {following}"


def without_due_date(text: str) -> str:
    """A task's words without the stamp that gives its due date."""
    return re.sub(rf"{_DUE}\)?", "", text)


def has_task_syntax(text: str) -> bool:
    """Whether a task is written in the syntax of Obsidian Tasks."""
    return re.search("[📅📆🗓⏳⌛🛫🔁]", text) is not None


@lru_cache(maxsize=1 << 13)
def subject_terms(text: str) -> tuple[str, ...]:
    """The terms that say what a task is, without how it was asked for or when it is due."""
    plain = re.sub(rf"{_STAMPS}|#\S+|{_RULE}", " ", " ".join(text.split())).casefold()
    if recurrence := _recurrence(plain):
        plain = plain.replace(recurrence.words, " ")
    # A later clause gives a reason or a detail: "renew the passport, it expires in May".
    plain = re.split(r"[,;，(—]| - | before | because ", pattern("due.OPENING").sub("", plain))[0]
    return tuple(content_terms(without_dates(plain, dt.datetime(2000, 1, 1), ahead=True)))


def says_done(sentence: str, subject: tuple[str, ...]) -> bool:
    """Whether a sentence reports the task with these terms as done."""
    text = sentence.casefold().replace("’", "'").strip()
    if text.endswith(("?", "？")) or pattern("due.NOT_DONE").search(text):
        return False
    if not pattern("due.DONE").search(text):
        return False
    forms = {
        past: verb for table in cues("due.PAST_FORMS").values() for past, verb in table.items()
    }
    said = terms(re.sub(r"\w+", lambda word: forms.get(word[0], word[0]), text))
    # German puts "ge" into a participle, and the stemmer leaves its "t".
    said += [re.sub("^ge|(?<=..)ge(?=...)|t$", "", term) for term in said if term.endswith("t")]
    missing = [term for term in subject if {term, term.removesuffix("en")}.isdisjoint(said)]
    if pattern("due.FINISHED").search(text) and len(subject) > 1:
        missing = [term for term in missing if term != subject[0]]  # "The passport is done."
    return bool(subject) and 4 * len(missing) < len(subject)


def asked_until(prompt: str, now: dt.datetime) -> dt.date | None:
    """The last day that a question about what is due covers; None for any other prompt."""
    if len(prompt) > 200 or not pattern("due.ASKS_DUE").search(prompt):
        return None
    periods = find_periods(prompt, now, ahead=True).values()
    return max((period.last for period in periods), default=shift(now.date(), 1, "week"))


def _periods(text: str, day: dt.date) -> list[tuple[dt.date, dt.date]]:
    periods = find_periods(text, dt.datetime.combine(day, dt.time()), ahead=True)
    lead = pattern("due.NOT_DUE").pattern
    return [
        period
        for phrase, period in periods.items()
        if period.last >= day
        and not re.match(lead, phrase)
        and not re.search(
            rf"(?:{lead}) (?:the )?{re.escape(phrase)}|{re.escape(phrase)}['’]s", text
        )
    ]


def _recurrence(text: str) -> Recurrence | None:
    for code, forms in cues("due.REPEATS").items():
        for form in forms:
            if (found := re.search(form, text.casefold())) and (read := _read(found, code)):
                return read
    return None


def _read(found: re.Match[str], code: str) -> Recurrence | None:
    def table(name: str) -> dict[str, int | str]:
        return {**cues(f"dates.{name}")[code], **cues(f"due.REPEAT_{name}").get(code, {})}

    count, unit, days = (found.groupdict().get(name) or "" for name in ("count", "unit", "days"))
    weekdays = {number for name, number in cues("dates.WEEKDAYS")[code].items() if name in days}
    if days == cues("due.WORKDAYS")[code]:
        weekdays = set(range(5))
    every = int(table("COUNTS").get(count, count or 1))
    if not (every and (unit or weekdays)):
        return None
    period = "week" if weekdays else str(table("UNITS")[unit])
    return Recurrence(found[0], every, period, tuple(sorted(weekdays)))
