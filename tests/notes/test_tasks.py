import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.conversations.conversation import Conversation
from knight.language.schedules import (
    Recurrence,
    asked_until,
    read_schedule,
    says_done,
    subject_terms,
)
from tests.files import put, repository
from tests.notes.conftest import Model

MONDAY = dt.date(2027, 1, 4)


@pytest.mark.parametrize(
    ("text", "due", "repeats"),
    [
        ("Pay rent 🔁 every month 🛫 2027-01-20 📅 2027-02-01", "2027-02-01", (1, "month", ())),
        ("Draft ➕ 2027-01-09 ⏳ 2027-01-12", "2027-01-12", None),
        ("File taxes [due:: 2027-04-15]", "2027-04-15", None),
        ("Remind me to renew my passport by 3 June", "2027-06-03", None),
        ("Remind me on Friday to call Ana", "2027-01-08", None),
        ("Book the dentist in three weeks", "2027-01-25", None),
        ("Send the report by the end of the month", "2027-01-31", None),
        ("Renew the lease before March", "2027-03-01", None),
        ("Pay the card every month on the 15th", "2027-01-15", (1, "month", ())),
        ("Bins out every other Tuesday", "2027-01-05", (2, "week", (1,))),
        ("Stretch every weekday", "2027-01-04", (1, "week", (0, 1, 2, 3, 4))),
        ("Erinnere mich, bis Ende Februar den Pass zu verlängern", "2027-02-28", None),
        ("Jeden Freitag die Pflanzen gießen", "2027-01-08", (1, "week", (4,))),
        ("提醒我下周三交报告", "2027-01-13", None),
        ("提醒我每月5号交房租", "2027-01-05", (1, "month", ())),
        ("Read the notes from 3 March and [[2027-05-01]]", None, None),
        ("Check each link in the weekly report", None, None),
    ],
)
def test_due_dates_and_recurrence_are_read_from_words_and_from_task_syntax(text, due, repeats):
    schedule = read_schedule(text, MONDAY)
    assert (schedule.due and str(schedule.due)) == due
    assert (schedule.recurrence and tuple(schedule.recurrence[1:])) == repeats


def test_a_note_without_a_date_gives_no_day_to_friday():
    assert read_schedule("Call Ana by Friday", MONDAY, is_exact=False).due is None
    assert str(read_schedule("Pay by 20 December", MONDAY, is_exact=False).due) == "2026-12-20"


@given(
    st.dates(dt.date(2020, 1, 1), dt.date(2030, 1, 1)),
    st.integers(-40, 400),
    st.integers(1, 4),
    st.sampled_from([("day",), ("week",), ("month",), ("year",), ("week", (0, 3))]),
)
def test_the_next_occurrence_is_the_first_after_a_day(due, days, every, kind):
    recurrence, day = Recurrence("", every, *kind), due + dt.timedelta(days)
    found = recurrence.next_after(due, day)
    assert found > day and found >= due
    assert recurrence.next_after(due, found - dt.timedelta(1)) == found


@pytest.mark.parametrize(
    ("task", "sentence", "done"),
    [
        ("Remind me to renew my passport by 3 June", "I renewed my passport yesterday.", True),
        ("Remind me to renew my passport", "The passport is done", True),
        ("Pay the water bill 📅 2027-02-01", "Just paid the water bill", True),
        ("Erinnere mich daran, die Miete zu zahlen", "Ich habe die Miete gezahlt.", True),
        ("提醒我交房租", "我已经交房租了", True),
        ("Remind me to renew my passport", "I haven't renewed my passport", False),
        ("Remind me to renew my passport", "Have I renewed my passport?", False),
        ("Remind me to renew my passport", "I tried to renew my passport", False),
        ("Remind me to renew my passport", "I lost my passport", False),
        ("Pay the water bill", "I paid the gas bill", False),
    ],
)
def test_only_a_report_of_the_task_itself_closes_it(task, sentence, done):
    assert says_done(sentence, subject_terms(task)) == done


def test_a_question_about_what_is_due_names_its_last_day():
    now = dt.datetime.combine(MONDAY, dt.time())
    assert str(asked_until("What is due this week?", now)) == "2027-01-10"
    assert asked_until("Which tests fail due to the change?", now) is None


@pytest.fixture
def today(hub):
    return hub.workspace.now().date()


@pytest.fixture
def said(root, today):
    def say(days_ago, line):
        day = today - dt.timedelta(days_ago)
        put(root, {f"memory/conversations/{day:%Y-%m}/{day}-claude-0123456789.md": f"{line}\n"})

    return say


def test_a_reminder_waits_until_it_is_due_and_ends_when_the_user_says_so(hub, knight, said, today):
    said(60, "- [task] Remind me to renew my passport in 9 weeks. (User)")
    said(70, "- User: I renewed my passport.")
    said(20, "- Claude: I renewed my passport.")
    (task,) = knight("tasks", "--due", "--json").json["tasks"]
    assert task["due"] == str(today + dt.timedelta(3))
    assert knight("tasks", "--due", "today").out == "Nothing is due.\n"
    hub.conversations.capture(
        Conversation("codex", "s"), "Good.", "I finally renewed the passport!"
    )
    assert hub.graph.tasks() == [] and hub.graph.tasks(closed=True)[0]["status"] == "done"


def test_done_ticks_a_box_and_repeats_it_as_obsidian_tasks_does(knight, files, today):
    before = "- [ ] Pay rent 🔁 every month ⏳ 2031-01-28 📅 2031-01-31 ^rent\r\n- [ ] Call Ana\r\n"
    files["todo.md"] = before
    assert "due again on 2031-02-28" in knight("tasks", "done", "rent").out
    knight("tasks", "done", knight("tasks", "--json").json["tasks"][-1]["id"])
    assert files["todo.md"].split("\r\n") == [
        "- [ ] Pay rent 🔁 every month ⏳ 2031-02-25 📅 2031-02-28",
        f"- [x] Pay rent 🔁 every month ⏳ 2031-01-28 📅 2031-01-31 ✅ {today} ^rent",
        "- [x] Call Ana",
        "",
    ]
    knight("undo")
    knight("undo")
    assert files["todo.md"] == before


def test_a_tool_closes_stated_tasks_and_task_notes(agent, hub, files, said, today):
    said(
        1, "- [task] Remind me to water the ferns every day. (User)\n- [task] Sell the boat (User)"
    )
    files["move.md"] = "---\ntype: task\ntitle: Move the boat\ndue: 2031-05-01\n---\n"
    assert "2 open tasks" in agent.fails("close_task", task="boat")
    assert agent("close_task", task="ferns")["next_due"] == str(today + dt.timedelta(1))
    agent("close_task", task="sell boat")
    assert agent("close_task", task="boat")["task"]["due"] == "2031-05-01"
    assert [task["due"] for task in hub.graph.tasks()] == [str(today + dt.timedelta(1))]
    assert len(hub.graph.tasks(closed=True)) == 3


def test_another_repositorys_task_cannot_be_closed(agent, hub, home):
    talk = Conversation("claude", "s", repository(home / "api"))
    hub.conversations.capture(talk, "Noted.", "Remind me to rotate the logs.")
    assert "No open task" in agent.fails("close_task", task="rotate logs")
    assert hub.graph.tasks()[0]["repository"] == "~/api"


@pytest.mark.parametrize("sealed", [False, True])
def test_an_agent_in_a_repository_closes_tasks_that_hold_everywhere(
    knight, hub, home, files, said, sealed
):
    inside = Model(hub.working_in(repository(home / "api")), files)
    if sealed:
        knight("seal", home / "api")
    files["todo.md"] = "- [ ] Pay rent 🔁 every month 📅 2031-01-31\n"
    files["move.md"] = "---\ntype: task\ntitle: Move house\n---\n"
    said(1, "- [task] Sell the boat (User)")
    for task in ("rent", "house", "boat"):
        assert not inside("close_task", task=task)["awaits_user"]
    assert [task["due"] for task in hub.graph.tasks()] == ["2031-02-28"]


def test_closing_a_task_in_a_source_from_a_repository_is_a_candidate(knight, hub, home, files):
    files["MEMORY.md"] = "- [ ] Book the ferry\n"
    inside = Model(hub.working_in(repository(home / "api")), files)
    assert inside("close_task", task="ferry")["awaits_user"] and hub.graph.tasks()
    (candidate,) = knight("rules", "list", "--json").json["candidates"]
    knight("rules", "accept", candidate["id"], "--everywhere", "--yes")
    assert files["MEMORY.md"] == "- [x] Book the ferry\n"
