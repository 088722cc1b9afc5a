import json
import os
import time
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.errors import KnightError, NotFoundError
from knight.hub import Hub
from knight.index.graph.links import Edges
from knight.index.graph.resolver import Resolver
from knight.notes.parse import parse_note
from knight.tools.graph_text import render_context
from tests.files import put

NOTES = {
    "bom.md": "---\ntitle: Bom Note\naliases: [Nickname]\n---\n# Heading",
    "specs/OAuth2 Flow (v2).md": "",
    "specs/my_file.md": "",
    "specs/sub/deep.md": "",
    "kept.md": "---\npermalink: main/old/place\n---\n",
    "c.md": "",
    "lang/C++.md": "",
    "lang/C#.md": "",
    "one/Dup.md": "",
    "two/Dup.md": "",
    unicodedata.normalize("NFD", "José.md"): "",
}


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("[[bom note]]", "bom.md"),
        ("[[Nickname|label]]", "bom.md"),
        ("![[Bom Note#Heading]]", "bom.md"),
        ("[[bom-note]]", "bom.md"),
        ("[[main::Bom Note]]", "bom.md"),
        ("[[specs/oauth2-flow-v2]]", "specs/OAuth2 Flow (v2).md"),
        ("[[main/specs/oauth2-flow-v2]]", "specs/OAuth2 Flow (v2).md"),
        ("[[Specs/My-File]]", "specs/my_file.md"),
        ("[[sub/deep]]", "specs/sub/deep.md"),
        ("[[old/place]]", "kept.md"),
        ("[[C++]]", "lang/C++.md"),
        ("[[C#]]", "lang/C#.md"),
        ("[[José]]", unicodedata.normalize("NFD", "José.md")),
        ("[[two/Dup]]", "two/Dup.md"),
        ("[x](../bom.md#heading)", "bom.md"),
        ("[x](OAuth2%20Flow%20%28v2%29.md)", "specs/OAuth2 Flow (v2).md"),
        ("[[Dup]]", None),
        ("[[./bom]]", None),
        ("[[elsewhere/bom]]", None),
    ],
)
def test_a_link_and_its_backlink_agree(root, hub, link, expected):
    put(root, {**NOTES, "specs/source.md": link})
    (found,) = hub.graph.links("source")["outgoing"]
    assert found["to_path"] == expected
    assert hub.graph.unresolved() == ([] if expected else [found])
    if expected:
        assert hub.graph.links(expected)["backlinks"] == [found]
        assert hub.index.ask(lambda view: Edges(view).possible_sources([expected], [])) == [
            "specs/source.md"
        ]


def test_a_shared_title_lists_both_and_a_typo_gets_a_suggestion(root, hub):
    put(root, NOTES)
    with pytest.raises(KnightError, match=r"one/Dup\.md, two/Dup\.md"):
        hub.graph.resolve("Dup")
    with pytest.raises(NotFoundError, match=r"Did you mean Bom Note \(bom\.md"):
        hub.graph.resolve("Bom Ntoe")
    assert hub.graph.resolve("memory://Bom Note#Heading").path == "bom.md"


def test_a_forward_link_resolves_when_its_note_appears(root, hub, knight):
    put(root, {"a.md": "- needs [[Later]]\n\n`[[Code]]`"})
    assert knight("links", "--unresolved").out == "a.md:1  Later\n"
    assert knight("links", "--orphans").out == "a.md\n"
    put(root, {"x/Later.md": ""})
    assert hub.graph.unresolved() == hub.graph.orphans() == []
    assert "a.md:1  needs" in knight("links", "Later").out


def test_links_can_be_followed_as_they_would_be_after_a_move(root, hub):
    put(root, {"a.md": "[[b]] [[c]]", "b.md": ""})
    changes = {"b.md": None, "x/c.md": parse_note("x/c.md", "")}
    after = hub.index.ask(lambda view: [Resolver(view, changes).follow("a.md", t) for t in "bc"])
    assert [note and note.path for note in after] == [None, "x/c.md"]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("memory://projects", "ab"),
        ("memory://projects/*", "ab"),
        ("main/proj*", "ab"),
        ("*/b", "b"),
        ("memory://archive/*", "c"),
        ("memory://old/*", "c"),
        ("memory://projects/a/needs/*", "a"),
        ("memory://nothing/*", ""),
    ],
)
def test_a_url_names_notes_folders_and_patterns(root, hub, url, expected):
    notes = {"Projects/a.md": "- needs [[b]]", "Projects/sub/b.md": ""}
    put(root, {**notes, "archive/c.md": "---\npermalink: old/c\n---\n"})
    results = hub.graph.context(url)["results"]
    assert "".join(sorted(result["primary_result"]["title"] for result in results)) == expected


def test_context_goes_both_ways_to_a_depth(root, hub):
    notes = {"a": "- uses [[b]]", "b": "- [fact] x\n- uses [[c]]", "c": "[[d]] [[a]]", "d": "[[e]]"}
    put(root, {f"{name}.md": text for name, text in {**notes, "e": ""}.items()})

    def related(**options):
        (found,) = hub.graph.context("b", **options)["results"]
        assert [o["content"] for o in found["observations"]] == ["x"]
        return "".join(r["title"] for r in found["related_results"] if r["type"] == "entity")

    assert [related(depth=depth) for depth in range(4)] == ["", "ca", "cad", "cade"]
    os.utime(root / "a.md", (1e9, 1e9))
    assert related(timeframe="7d") == "c"


@pytest.mark.parametrize("url", ["hub", "*"])
@pytest.mark.parametrize("budget", [400, 2000, 8000])
def test_context_keeps_to_its_budget(root, hub, url, budget):
    put(root, {f"note {n}.md": "- part_of [[hub]]\n" + "words " * 500 for n in range(60)})
    put(root, {"hub.md": "- [fact] a line of text\n" * 900})
    text = render_context(hub.graph.context(url, max_related=50, budget=budget))
    assert budget / 2 < len(text) <= budget
    assert "left out" in text


def test_recent_honours_the_timeframe(root, knight):
    put(root, {"now.md": "", "hours.md": "", "dated.md": "---\nmodified: 2020-01-01\n---\n"})
    os.utime(root / "hours.md", (time.time() - 7200,) * 2)

    def titles(timeframe):
        return [
            n["title"] for n in knight("recent", "--timeframe", timeframe, "--json").json["results"]
        ]

    assert titles("1h") == ["now"]
    assert titles("2 years ago") == ["now", "hours"]
    knight("recent", "--timeframe", "tomorrow", status=2)


def test_tasks_are_open_task_notes_and_checkboxes(root, knight):
    notes = {
        "a.md": "---\ntype: Task\n---\n- [status] blocked\n- [x] one\n- [ ] two",
        "b.md": "---\ntype: task\nstatus: done\n---\n- [ ] dropped",
        "c.md": "- [ ] call Bo\n- [X] paid",
        "memory/templates/t.md": "- [ ] blank",
    }
    put(root, notes)
    tasks = knight("tasks", "--json").json["tasks"]
    assert sorted((task["text"], task["status"]) for task in tasks) == [
        ("a", "blocked"),
        ("call Bo", "open"),
        ("two", "open"),
    ]
    assert "paid" in json.dumps(knight("tasks", "--all", "--json").json)


def test_a_task_that_was_only_said_lapses(root, hub):
    task = "- [task] Renew the passport\n"
    put(root, {"memory/conversations/2020-01/2020-01-05-a.md": task, "memory/2020-01-05.md": task})
    assert [task["file_path"] for task in hub.graph.tasks()] == ["memory/2020-01-05.md"]
    assert {task["status"] for task in hub.graph.tasks(closed=True)} == {"open", "lapsed"}


NAMES = st.sampled_from(["a", "A", "b_c", "b-c", "é", "e\u0301", "a.md", "d", "x/a", "./d"])
FILE_NAMES = NAMES.filter(lambda name: "/" not in name)


@given(
    st.dictionaries(
        st.tuples(st.sampled_from(["", "x/", "x/y/"]), FILE_NAMES),
        st.tuples(st.sampled_from(["", "private: true", "title: d"]), st.lists(NAMES, max_size=3)),
        max_size=6,
    )
)
def test_the_whole_graph_agrees_with_the_resolver(tmp_path_factory, notes):
    root = tmp_path_factory.mktemp("graph")
    for (folder, name), (head, targets) in notes.items():
        links = " ".join(f"[[{target}]]" for target in targets)
        put(root, {f"{folder}{name}.md": f"---\n{head}\n---\n{links}\n"})

    def compare(view):
        edges = Edges(view)
        own = [edge for note in view.every_note() for edge in edges.outgoing(note)]
        sql = "x.target, x.markdown"
        led = [
            (note, Resolver(view).follow(note.path, *link))
            for note, link in view.parts("links", sql, "1")
        ]
        shown = [(note, to) for note, to in led if not to or view.sees(to)]
        assert Counter((e.source, e.destination) for e in own) == Counter(shown)
        pairs = {(note.id, to.id) for note, to in shown if to and to != note}
        assert Edges(view).pairs() == pairs
        linked = {end for pair in pairs for end in pair}
        assert Edges(view).orphans() == [n for n in view.every_note() if n.id not in linked]
        lost = [
            e
            for e in own
            if not e.destination and not ((root / e.source.path).parent / e.target).exists()
        ]
        assert set(lost) <= set(Edges(view).unresolved()) <= {e for e in own if not e.destination}

    Hub(root).index.ask(compare)
