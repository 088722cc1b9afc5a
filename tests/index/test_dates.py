import datetime as dt
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knight.errors import UsageError
from knight.language.dates import find_periods, parse_timeframe, without_dates

AUCKLAND = ZoneInfo("Pacific/Auckland")
NOW = dt.datetime(2026, 5, 14, 0, 30, tzinfo=AUCKLAND)  # A Thursday; still Wednesday in UTC.


def days(question):
    return [f"{first}..{last}" for first, last in find_periods(question, NOW).values()]


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("what happened on 2026-05-08?", "2026-05-08", "2026-05-08"),
        ("the 2026-05-08T10:00 call", "2026-05-08", "2026-05-08"),
        ("spend in 2026-02", "2026-02-01", "2026-02-28"),
        ("on 8th of May, 2023", "2023-05-08", "2023-05-08"),
        ("on Friday, Oct. 13, 2023", "2023-10-13", "2023-10-13"),
        ("on December 3", "2025-12-03", "2025-12-03"),
        ("the last week of August 2023", "2023-08-01", "2023-08-31"),
        ("what did I buy in March?", "2026-03-01", "2026-03-31"),
        ("in June", "2025-06-01", "2025-06-30"),
        ("last May", "2025-05-01", "2025-05-31"),
        ("trips in 2024", "2024-01-01", "2024-12-31"),
        ("today's plan", "2026-05-14", "2026-05-14"),
        ("Yesterday", "2026-05-13", "2026-05-13"),
        ("the day before yesterday", "2026-05-12", "2026-05-12"),
        ("last Tuesday", "2026-05-12", "2026-05-12"),
        ("last Thursday", "2026-05-07", "2026-05-07"),
        ("on Friday", "2026-05-08", "2026-05-08"),
        ("next Thursday", "2026-05-21", "2026-05-21"),
        ("last week", "2026-05-04", "2026-05-10"),
        ("last weekend", "2026-05-09", "2026-05-10"),
        ("last month", "2026-04-01", "2026-04-30"),
        ("three days ago", "2026-05-11", "2026-05-11"),
        ("over the past 10 days", "2026-05-04", "2026-05-14"),
        ("Tuesday last week", "2026-05-05", "2026-05-05"),
        ("Was war gestern Abend?", "2026-05-13", "2026-05-13"),
        ("heute Morgen", "2026-05-14", "2026-05-14"),
        ("am 8. Mai 2023", "2023-05-08", "2023-05-08"),
        ("die Rechnung vom 3.2.2026", "2026-02-03", "2026-02-03"),
        ("Was habe ich im März gekauft?", "2026-03-01", "2026-03-31"),
        ("letzten Dienstag", "2026-05-12", "2026-05-12"),
        ("vorletzte Woche", "2026-04-27", "2026-05-03"),
        ("vor drei Tagen", "2026-05-11", "2026-05-11"),
        ("in den letzten 10 Tagen", "2026-05-04", "2026-05-14"),
        ("我昨天做了什么", "2026-05-13", "2026-05-13"),
        ("2023年5月8日的会议", "2023-05-08", "2023-05-08"),
        ("在2026-05-08开的会", "2026-05-08", "2026-05-08"),
        ("三月买了什么", "2026-03-01", "2026-03-31"),
        ("去年三月", "2025-03-01", "2025-03-31"),
        ("上周二见了谁", "2026-05-05", "2026-05-05"),
        ("上个月的账单", "2026-04-01", "2026-04-30"),
        ("十二天前", "2026-05-02", "2026-05-02"),
        ("最近两周", "2026-04-30", "2026-05-14"),
    ],
)
def test_a_question_names_days_in_the_users_zone(question, first, last):
    assert days(question) == [f"{first}..{last}"]


@pytest.mark.parametrize(
    "question",
    [
        *(
            "may I march on?",
            "port 2024",
            "on 31 February",
            "in marketing",
            "in mart",
            "every Friday",
        ),
        *(
            "done in two weeks",
            "Guten Morgen",
            "jeden Freitag",
            "Version 1.2.3",
            "每周五",
            "每个月",
        ),
    ],
)
def test_words_that_only_resemble_dates_name_none(question):
    assert days(question) == []


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("by Friday", "2026-05-15"),
        ("on Thursday", "2026-05-21"),
        ("on 3 March", "2027-03-03"),
        ("on May 14", "2026-05-14"),
        ("in two weeks", "2026-05-28"),
        ("the day after tomorrow", "2026-05-16"),
        ("übermorgen", "2026-05-16"),
        ("nächste Woche Freitag", "2026-05-22"),
        ("bis zum 3.6.", "2026-06-03"),
        ("in einem Monat", "2026-06-14"),
        ("下周三交报告", "2026-05-20"),
        ("三天后", "2026-05-17"),
        ("下个月5号", "2026-06-05"),
    ],
)
def test_a_due_date_is_the_coming_one(text, day):
    assert [f"{p.first}{p.last}" for p in find_periods(text, NOW, ahead=True).values()] == [day * 2]


def test_dates_can_be_taken_out_of_a_question():
    assert without_dates("Who called on May 8, 2026?", NOW) == "Who called?"
    assert without_dates("Yesterday?", NOW) == "Yesterday?"
    assert without_dates("Wer rief am Montag an?", NOW) == "Wer rief an?"
    assert without_dates("我昨天见了谁", NOW) == "我见了谁"


def test_a_question_can_name_several_periods():
    assert len(days("compare 2026-01-05 with last Monday")) == 2


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("1h", "2026-05-13 23:30"),
        ("24h", "2026-05-13 00:30"),
        ("30 minutes", "2026-05-14 00:00"),
        ("7d", "2026-05-07 00:30"),
        ("last week", "2026-05-07 00:30"),
        ("3 months", "2026-02-14 00:30"),
        (" 2  Years ago", "2024-05-14 00:30"),
        ("an hour ago", "2026-05-13 23:30"),
        ("today", "2026-05-14 00:00"),
        ("yesterday", "2026-05-13 00:00"),
        ("this week", "2026-05-11 00:00"),
        ("vor zwei Wochen", "2026-04-30 00:30"),
        ("seit März", "2026-03-01 00:00"),
        ("最近三天", "2026-05-11 00:30"),
        ("since March", "2026-03-01 00:00"),
        ("2026-05-08", "2026-05-08 00:00"),
        ("2026-05-08T00:00:00Z", "2026-05-08 12:00"),
    ],
)
def test_a_timeframe_starts_when_it_says(text, start):
    assert parse_timeframe(text, NOW) == dt.datetime.fromisoformat(start).replace(tzinfo=AUCKLAND)


def test_hours_are_elapsed_time_across_a_clock_change():
    now = dt.datetime(2026, 4, 5, 12, tzinfo=AUCKLAND)
    assert now.timestamp() - parse_timeframe("24h", now).timestamp() == 24 * 3600


@pytest.mark.parametrize("text", ["tomorrow", "next week", "2027-01-01"])
def test_a_future_timeframe_is_refused(text):
    with pytest.raises(UsageError, match="future"):
        parse_timeframe(text, NOW)


@pytest.mark.parametrize("text", ["", "soon", "-3d", "7", "2026-13-01", "999999999 years"])
def test_an_unreadable_timeframe_is_refused_with_examples(text):
    with pytest.raises(UsageError, match="such as 24h"):
        parse_timeframe(text, NOW)


WORDS = ["last", "in", "may", "29", "feb", "0", "999999999", "years", "days", "ago", "2024", "-"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=5).map(" ".join))
def test_any_text_gives_ordered_periods_and_a_past_start_or_a_refusal(text):
    assert all(first <= last for first, last in find_periods(text, NOW).values())
    try:
        start = parse_timeframe(text, NOW)
    except UsageError:
        return
    assert start <= NOW
