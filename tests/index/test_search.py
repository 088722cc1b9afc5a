import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.errors import UsageError
from knight.hub import Caller, Hub
from knight.index.graph.links import Edges
from knight.index.store.database import BUCKET_ROWS
from tests.files import put, snapshot


def paths(hub, query="", **options):
    results = hub.search.search(query, **options)["results"]
    return list(dict.fromkeys(result["file_path"] for result in results))


def contents(hub, query="", **options):
    return [result["content"] for result in hub.search.search(query, **options)["results"]]


def test_a_result_is_the_lines_as_written(root, knight):
    filler = "".join(f"Paragraph {n} is about nothing much.\n\n" for n in range(800))
    put(root, {"log/2026-03-01.md": f"# Day\n\n{filler}- The **kiln** cracked\n  on Sunday\n"})
    before = snapshot(root)
    (hit,) = knight("search", "kiln", "--json").json["results"]
    assert hit["content"] == "- The **kiln** cracked\n  on Sunday"
    assert (hit["start_line"], hit["end_line"], hit["date"]) == (1603, 1604, "2026-03-01")
    assert (hit["title"], hit["permalink"]) == ("2026-03-01", "log/2026-03-01")
    assert hit["score"] > 0
    assert snapshot(root) == before


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("deployed", "ops.md"),
        ("kuber", "ops.md"),
        ("图书馆", "zh.md"),
        ("还书", "zh.md"),
        ("书", "zh.md"),
        ("Git备份", "zh.md"),
        ("C++", "cpp.md"),
        ("c#", "sharp.md"),
        ("MAX_RETRY_COUNT", "id.md"),
        ("v1.2.3", "id.md"),
        ("user name", "id.md"),
        ("creme brulee", "fr.md"),
        (unicodedata.normalize("NFD", "CRÈME"), "fr.md"),
        ("can't sleep", "night.md"),
        ("in/out", "night.md"),
        ("to be or not to be", "stop.md"),
        ("sleep OR", "night.md"),
        ('"sleep', "night.md"),
        ("ada@example.org", "ada.md"),
        ("Countess", "ada.md"),
        ("empty", "empty.md"),
    ],
)
def test_the_right_note_comes_first(root, hub, query, expected):
    notes = {
        "ops.md": "Kubernetes deployments happen on Fridays",
        "zh.md": "周末去图书馆还书，用Git备份",
        "cpp.md": "Templates in C++ are slow to compile",
        "sharp.md": "Generics in C# are reified",
        "c.md": "Plain C has comments and count and max and retry, 1 2 3",
        "id.md": "Set MAX_RETRY_COUNT since v1.2.3, then call getUserName()",
        "fr.md": "Crème brûlée",
        "night.md": "I can't sleep; the in/out tray is full",
        "stop.md": "To be, or not to be",
        "ada.md": "---\naliases: [Countess]\nemail: ada@example.org\n---\nA mathematician.",
        "empty.md": "",
    }
    put(root, notes)
    assert paths(hub, query)[0] == expected


def test_any_query_text_is_answered(root, hub):
    put(root, {"a.md": "tea and milk #drink", "b.md": "茶"})
    pieces = ["tea", "AND", "OR", "NOT", "(", ")", '"', "*", "tag:", "tag:drink", " ", " ", "茶"]

    @given(
        st.lists(st.sampled_from(pieces) | st.text(st.characters(), max_size=4)).map("".join),
        st.sampled_from(["hybrid", "title"]),
    )
    def check(query, search_type):
        if query.strip():
            assert set(paths(hub, query, search_type=search_type)) <= {"a.md", "b.md"}

    check()
    assert paths(hub, "(" * 1500 + "tea OR milk" + ")" * 1500) == ["a.md"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("tea AND milk", "ab"),
        ("tea NOT milk", "c"),
        ("tea AND NOT milk", "c"),
        ("NOT tea", "d"),
        ("lemon OR coffee", "cd"),
        ("(lemon OR coffee) AND milk", "d"),
        ('"green tea"', "a"),
        ('"green tea" lemon', "a"),
        ('"tea green"', ""),
        ('milk NOT "green tea"', "bd"),
        ('"morning drinks"', "b"),
        ("cof*", "d"),
        ("tag:hot", "cd"),
        ("tea tag:hot", "c"),
        ("tag:hot NOT tea", "d"),
        ("tag:hot OR green", "abcd"),
    ],
)
def test_operators_are_decided_for_a_whole_note(root, hub, query, expected):
    notes = {
        "a.md": "Green  tea with milk",
        "b.md": "# Morning drinks\n\n- tea that is green\n- milk",
        "c.md": "- [fact] tea with lemon #hot",
        "d.md": "---\ntags: [Hot/very]\n---\ncoffee with milk",
    }
    put(root, notes)
    assert "".join(sorted(path[0] for path in paths(hub, query))) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"tags": ["work", "#urgent"]}, "a"),
        ({"note_types": ["task"]}, "ab"),
        ({"status": "Active"}, "ab"),
        ({"folder": "deep/"}, "c"),
        ({"folder": "dee"}, ""),
        ({"after_date": "2024-02-01", "before_date": "2025-01-01"}, "b"),
        ({"after_date": "1h"}, "c"),
        ({"categories": ["Decision"]}, "c"),
        ({"entity_types": ["relation"]}, "c"),
        ({"metadata_filters": {"priority": 2}}, "a"),
        ({"metadata_filters": {"priority": {"$gt": "2"}}}, "b"),
        ({"metadata_filters": {"priority": {"between": [1, 10]}}}, "ab"),
        ({"metadata_filters": {"priority": None}}, "c"),
        ({"metadata_filters": {"owner.name": {"$in": ["ann", "Bo"]}}}, "a"),
        ({"metadata_filters": {"tags": ["work", "urgent"]}}, "a"),
        ({"metadata_filters": {"owner": {"$exists": False}, "status": "active"}}, "b"),
        ({"metadata_filters": {"date": {"$lte": "2024-01-05"}}}, "a"),
    ],
)
def test_filters_narrow_a_search_or_stand_alone(root, hub, options, expected):
    notes = {
        "a.md": "---\ntype: Task\nstatus: active\ntags: work, urgent\npriority: 2\n"
        "date: 2024-01-05\nowner: {name: Ann}\n---\nplan",
        "b.md": "---\ntype: task\ntags: [work]\npriority: 10\ndate: 2024-03-01\n---\n"
        "- [status] active\n\nplan",
        "deep/c.md": "- [decision] plan ahead\n- needs [[plan]]",
    }
    put(root, notes)
    for query in ("plan", ""):
        assert "".join(sorted(path[-4] for path in paths(hub, query, **options))) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"query": " "},
        {"page": 0},
        {"search_type": "fuzzy"},
        {"after_date": "whenever"},
        {"valid_at": "whenever"},
        {"entity_types": ["thing"]},
        {"metadata_filters": {"a": {"$near": 1}}},
    ],
)
def test_a_senseless_request_is_refused(hub, options):
    with pytest.raises(UsageError):
        hub.search.search(**{"query": "tea", **options})


def test_titles_and_permalinks_can_be_searched_alone(root, hub):
    put(root, {"specs/Token Store.md": "x", "specs/Store.md": "y", "other.md": "token store"})
    assert paths(hub, "store", search_type="title") == ["specs/Store.md", "specs/Token Store.md"]
    assert paths(hub, "specs/tok*", search_type="permalink") == ["specs/Token Store.md"]


def test_pages_cover_every_match_once(root, hub):
    put(root, {f"n{n}.md": f"tea {'leaf ' * (n % 7)}" for n in range(150)})
    pages = [hub.search.search("tea", page=page, page_size=25) for page in range(1, 7)]
    assert len({hit["file_path"] for page in pages for hit in page["results"]}) == 150
    assert [(page["total"], page["has_more"]) for page in pages[-2:]] == [(150, True), (150, False)]


def test_a_superseded_fact_is_history(root, hub):
    old = "- [fact] @effective[2024-01-01,2024-06-01) the printer is in room 2"
    new = "- [fact] @2024-06-01 the printer is in room 5"
    put(root, {"office.md": f"{old}\n{new}\n"})
    assert contents(hub, "printer") == [new]
    assert sorted(contents(hub, "printer", history=True)) == sorted([old, new])
    assert contents(hub, "printer", valid_at="2024-05-31") == [old]
    assert contents(hub, "printer", valid_overlaps="[2024-06-01,2024-07-01)") == [new]
    assert "room 2" not in json.dumps([hub.graph.context("office"), hub.graph.observations()])


def test_reflections_and_logs_are_searched(root, hub, knight):
    row = json.dumps({"context": "Geocoding", "next_time": "Slow down", "confidence": 3})
    files = {
        "memory/reflections/2026-01-02.jsonl": f"not json\n{row}\n",
        "memory/logs/archive/old.log": "first\n\nslow disk\n",
        "memory/logs/heartbeat.log": "slow",
        "data.txt": "slow",
    }
    put(root, files)
    assert sorted(contents(hub, "slow")) == ["slow disk", row]
    assert "next_time: Slow down" in knight("search", "geocoding").out
    assert paths(hub, "confidence") == []


def test_hidden_text_is_neither_served_nor_stored(root, hub):
    key = "ghp_" + "a1B2" * 9
    notes = {
        "diary.md": "---\ntitle: Zebrafish\nprivate: true\n---\nquokka tea [[open]] [[Wombat]]",
        "open.md": f"tea {key} [[Zebra diary|x]] [[diary]]\n\n<private>\n\nnarwhal\n</private>",
    }
    put(root, notes)
    assert paths(hub, "tea") == ["open.md"]
    assert paths(hub, "quokka narwhal zebrafish") == []
    assert hub.search.statistics()["notes"] == 1
    assert hub.graph.similar("diary") == hub.graph.find("Zebrafish") == []
    assert hub.graph.links("open")["backlinks"] == []
    assert [link["target"] for link in hub.graph.unresolved()] == ["Zebra diary"]
    assert hub.graph.resolve("Zebrafish", private=True).path == "diary.md"
    assert hub.acting_as(Caller.AGENT).graph.find("diary", private=True) == []
    assert "diary.md" in hub.index.ask(lambda view: Edges(view).possible_sources(["open.md"], []))
    stored = b"".join(file.read_bytes() for file in hub.workspace.cache_dir.iterdir()).lower()
    assert not [
        w for w in (key, "quokka", "narwhal", "zebrafish", "wombat") if w.lower().encode() in stored
    ]


def test_a_shared_conversation_sees_only_shareable_notes(root):
    notes = {
        "menu.md": "---\nshareable: true\n---\n- [ ] buy tea\n- see [[salary]]",
        "salary.md": "- [ ] tea money\n- [fact] tea [[menu]] [[nowhere]]",
    }
    put(root, notes)
    hub = Hub(root, caller=Caller.SHARED)
    graph = hub.graph
    assert paths(hub, "tea") == paths(hub, "NOT coffee") == ["menu.md"]
    answers = [
        *(graph.recent(), graph.tasks(), graph.observations(), graph.names(), graph.orphans()),
        *(graph.unresolved(), graph.links("menu"), graph.context("*"), graph.similar("salary")),
        *(graph.find("salary"), graph.notes(), hub.search.search("salary", search_type="title")),
    ]
    assert "salary.md" not in json.dumps(answers)
    assert hub.search.statistics()["notes"] == 1


def test_a_large_index_gives_the_same_answers_after_a_purge(root, hub):
    for name in "abc":
        put(
            root, {f"{name}.md": "".join(f"- tea {name}{n}\n" for n in range(BUCKET_ROWS // 2 + 9))}
        )
        hub.index.refresh()
    (root / "a.md").unlink()
    queries = ["b7", "b16390", "c0", "c16390", "a7", "tea"]
    before = [hub.search.search(query) for query in queries]
    hub.index.purge()
    assert [hub.search.search(query) for query in queries] == before
    assert [len(found["results"]) for found in before] == [1, 1, 1, 1, 0, 10]


def test_purge_leaves_no_trace_of_deleted_text(root, hub):
    put(root, {"a.md": "- keep tea\n- quokka sighting", "b.md": "milk"})
    assert paths(hub, "quokka") == ["a.md"]
    put(root, {"a.md": "- keep tea"})
    Hub(root).index.purge()
    assert b"quokka" not in b"".join(f.read_bytes() for f in hub.workspace.cache_dir.iterdir())
    assert sorted(paths(hub, "tea milk quokka")) == ["a.md", "b.md"]
