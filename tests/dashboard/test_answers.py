"""What the live dashboard says, and what its actions do."""

import json
import os
import re
from datetime import UTC, datetime, timedelta

import pytest

from knight.context.project_list import read_projects
from tests.dashboard.workspace import BAKERY, FLORIST, KEY
from tests.files import put, snapshot

TODAY = datetime.now(UTC).date()


def first(items, words):
    return next(item for item in items if words in json.dumps(item))


def files(root):
    return {name: data for name, data in snapshot(root).items() if data and name[0] != "."}


@pytest.mark.parametrize(
    ("action", "question", "words", "values"),
    [
        ("accept", "candidates", "pnpm", {"text": "Use pnpm.", "block": "npm install"}),
        ("reject", "candidates", "pnpm", {}),
        ("correct", "remembered", "spare key", {"text": "The spare key is with Sam"}),
        ("forget", "remembered", "spare key", {}),
        ("close_task", "tasks", "library books", {}),
    ],
)
def test_a_change_shows_at_once_and_can_be_undone(live, sample, action, question, words, values):
    before, item = files(sample), first(live.ask(question)["items"], words)
    done = live.act(action, id=item["id"], **values)
    assert item["id"] not in [it["id"] for it in live.ask(question)["items"]]
    assert live.ask("changes")["items"][0]["id"] == done["entry"]
    live.act("undo", entry=done["entry"])
    assert files(sample) == before
    assert item in live.ask(question)["items"]


def test_a_rule_is_added_to_its_repository_and_retired(live, home):
    live.act("add_rule", text="Lint first.", folder="~/florist-shop", block="git push")
    [rule] = live.ask("rules", scope=FLORIST)["items"]
    assert (rule["text"], rule["blocks"]) == ("Lint first.", ["git push"])
    assert "Lint first" not in json.dumps(live.ask("rules", scope=""))
    live.act("retire", id=rule["id"])
    assert live.ask("rules", scope=FLORIST)["total"] == 0


def test_a_repository_shows_where_it_stands_and_its_pitfalls(live):
    last = live.ask("standing", scope=BAKERY)[0]
    assert (last["branch"], last["left"][0]) == ("cancel-orders", "Send the refund")
    assert "cancel an order" in last["asked"] and "src/cancel.js" in last["changed"]
    assert live.ask("pitfalls", scope=BAKERY)["items"][0]["fix"] == "pnpm check"
    assert live.ask("standing", scope="") == []


def test_an_edit_to_an_old_daily_note_counts_on_the_day_of_the_edit(live, sample):
    put(sample, {"memory/2020-03-01.md": "- Added later\n"})
    edited = datetime.now(UTC) - timedelta(400)
    os.utime(sample / "memory/2020-03-01.md", (edited.timestamp(),) * 2)
    last = live.ask("days", offset=live.ask("days")["total"] - 1)["items"][0]
    assert (last["day"], last["notes"]) == (str(edited.date()), 1)
    assert [it["file_path"] for it in last["items"]] == ["memory/2020-03-01.md"]


def test_a_conversation_counts_on_the_day_it_was_had(live):
    yesterday = live.ask("day", day=TODAY - timedelta(1))["items"]
    assert "cancel an order" in yesterday[-1]["opening"]


def test_every_item_of_a_long_list_can_be_reached(live, sample):
    put(sample, {f"memory/many/{n}.md": f"- [ ] Chore {n} [[Lost {n}]]\n" for n in range(230)})
    for question, wanted in (("tasks", "Chore"), ("latest", "many/"), ("findings", "Lost")):
        items, total = [], live.ask(question)["total"]
        while len(items) < total:
            items += live.ask(question, offset=len(items))["items"]
        assert len({json.dumps(it) for it in items if wanted in json.dumps(it)}) == 230


def test_a_large_map_keeps_the_picked_note_and_its_neighbours(hub, sample):
    drawn = hub.overview.note_map(5, around="memory/glaze.md")
    assert {"Glaze", "Kiln"} < {title for _, title in drawn["notes"]}
    assert len(drawn["notes"]) == 5 < drawn["total"]


def test_no_answer_holds_a_secret_or_private_text(live):
    said = [live.ask(name) for name in ("latest", "note_map", "days", "remembered", "findings")]
    said += [live.ask("note", name=name) for name in ("Kiln", "memory/glaze.md")]
    said += [live.ask("search", query=words) for words in ("confidential kiln", "celadon diary")]
    assert not re.search(f"{KEY}|diary-entry|Confidential", json.dumps(said))


@pytest.mark.parametrize(
    ("status", "is_active"),
    [
        *((s, True) for s in ("active", "🟢", "In progress", "active, phase one done", "进行中")),
        *((s, True) for s in ("active (was paused)", "not started, now active")),
        *((s, False) for s in ("no longer active", "paused, not in progress", "inactive")),
        *((s, False) for s in ("not currently active", "🟢 paused", "nicht aktiv", "不再活跃")),
        *((s, False) for s in ("was active until May", "proactive outreach", "")),
    ],
)
def test_a_project_is_active_only_if_its_status_says_so(status, is_active):
    [project] = read_projects(f"| Name | Status |\n|---|---|\n| [[Kiln]] | {status} |\n")
    assert (project["active"], project["link"]) == (is_active, "Kiln")


def test_a_listed_project_can_say_that_it_has_stopped():
    text = "## Active\n- Kiln: get the roof done\n- Loom: no longer active\n## Archive\n- Boat\n"
    assert [(it["name"], it["active"]) for it in read_projects(text)] == [
        ("Kiln", True),
        ("Loom", False),
    ]
