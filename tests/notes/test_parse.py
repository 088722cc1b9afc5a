import datetime as dt
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knight.notes.names import file_stem, permalink_for
from knight.notes.parse import parse_note

PIECES = [
    *("- ", "  ", "1. ", "> ", "# ", "## ", "```", "---", "===", "|", "|-|", "<div>", "\\", "`"),
    *("[[", "]]", "[a] ", "[ ] ", "](", ")", "(", "[x]: ", "#t", "k: ", "word", "é", "图", "🎉"),
    *("\n", "\n", "\n\n", "\r\n", "\r", "\t", "\u2028", "\x0c", "\x00", "@2026-01-01 ", "&a", "*a"),
]
markdown = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def parse(text):
    return parse_note("folder/Some Note.md", text)


def edges(text):
    return [(r.type, r.target) for r in parse(text).relations]


@pytest.mark.parametrize(
    ("path", "permalink"),
    [
        ("Specs/OAuth2 Flow (v2).md", "specs/oauth2-flow-v2"),
        ("people/José O'Neil.md", "people/jose-oneil"),
        ("people/Jose\u0301 O’Neil.md", "people/jose-oneil"),
        ("myHTTPServer_notes.md", "my-httpserver-notes"),
        ("Release 1.2.0.md", "release-1.2.0"),
        ("笔记/API设计.md", "笔记/api-设计"),
        ("Привет мир.md", "privet-mir"),
        ("e/🎉.md", "e/tada"),
        ("e/+++.md", "e/note"),
    ],
)
def test_permalinks_come_from_the_path(path, permalink):
    assert permalink_for(path) == permalink


def test_file_names_are_usable_everywhere():
    assert [file_stem(t) for t in ("C++", "C#", "a/b: c?", "..", "CON")] == [
        *("C++", "C#", "a-b- c", "note", "_CON")
    ]
    assert len(file_stem("图" * 300).encode()) <= 180


def test_frontmatter_values_stay_as_written():
    note = parse("---\nzip: 01234\nver: 1.10\nc: NO\nt: 12:30\nn: 3\nf: 2.5\nok: true\nq: '3'\n---")
    assert note.metadata == {
        "zip": "01234",
        "ver": "1.10",
        "c": "NO",
        "t": "12:30",
        "n": 3,
        "f": 2.5,
        "ok": True,
        "q": "3",
    }


def test_title_defaults_to_the_file_name_not_the_heading():
    note = parse("# Heading\n")
    assert (note.title, note.type, note.permalink) == ("Some Note", "note", "folder/some-note")


@pytest.mark.parametrize("tags", ["[a, '#b']", "a, b", "\n  - a\n  - b", "[#a, #b]", "'#a #b'"])
def test_tags_are_a_list_or_a_string(tags):
    assert parse(f"---\ntags: {tags}\n---\n").tags == ("a", "b")


def test_broken_yaml_keeps_its_title_and_warns():
    note = parse("---\ntitle: Meeting: Q3 plan\ntags: [a]\n---\nbody\n")
    assert (note.title, note.tags) == ("Meeting: Q3 plan", ("a",))
    assert "line 2" in note.warnings[0]


def test_prose_between_opening_rules_is_body():
    note = parse("---\nJust a thought\n---\nmore\n")
    assert [(b.kind, b.text) for b in note.blocks] == [
        ("paragraph", "Just a thought"),
        ("paragraph", "more"),
    ]
    assert note.warnings


def test_an_alias_bomb_is_not_expanded():
    levels = "".join(f"k{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
    note = parse(f"---\nk0: &a0 [x]\n{levels}---\n")
    assert note.warnings
    assert len(json.dumps(note.metadata)) < 2000


def test_the_date_is_the_frontmatters_else_the_names():
    assert parse_note("2026-03-01 x.md", "").date == dt.date(2026, 3, 1)
    assert parse_note("j/2026/03/02.md", "").date == dt.date(2026, 3, 2)
    assert parse_note("2026-03-01.md", "---\ndate: 2025-01-05\n---\n").date == dt.date(2025, 1, 5)
    assert parse_note("2026-13-45.md", "").date is None


def test_blocks_are_leaves_with_their_lines_and_headings():
    note = parse("# A\n\n- one\n  wrapped\n  - two\n\n## B\n```\n# no\n```\n|h|\n|-|\n|c|\n")
    assert [(b.kind, b.start_line, b.end_line, b.headings) for b in note.blocks] == [
        ("heading", 1, 1, ("A",)),
        ("item", 3, 4, ("A",)),
        ("item", 5, 5, ("A",)),
        ("heading", 7, 7, ("A", "B")),
        ("code", 8, 10, ("A", "B")),
        ("row", 11, 11, ("A", "B")),
        ("row", 13, 13, ("A", "B")),
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- [fact] tea #hot (at home)", ("fact", "tea #hot", ("hot",), "at home")),
        ("- [fact] call foo(bar)", ("fact", "call foo(bar)", (), None)),
        ("- [fact] #fff, issue #12.", ("fact", "#fff, issue #12.", ("fff",), None)),
        ("- [t] #a#b #c/d `#e`", ("t", "#a#b #c/d `#e`", ("a", "b", "c/d"), None)),
        ("Prose with a #标签。", ("note", "Prose with a #标签。", ("标签",), None)),
        ("- [who] @alice knows", ("who", "@alice knows", (), None)),
    ],
)
def test_observations(line, expected):
    assert parse(line).observations[0][:4] == expected


@pytest.mark.parametrize(
    "line",
    [
        *("- [X] done #urgent", "- [1] footnote", "- [00:01:02] said", "- [a](b.md) link"),
        *("> - [fact] quoted", "```\n- [fact] code\n```", "- \\[fact] escaped", "- [?] maybe"),
    ],
)
def test_look_alikes_are_not_observations(line):
    assert parse(line).observations == []


def test_checkboxes():
    boxes = parse("- [ ] open\n- [X] done #urgent\n").checkboxes
    assert [(b.text, b.done, b.line) for b in boxes] == [
        ("open", False, 1),
        ("done #urgent", True, 2),
    ]


@pytest.mark.parametrize(
    ("qualifier", "ended"),
    [
        ("@effective[2026-06-10,2026-07-27)", True),
        ("@effective[,2026-07-27)", True),
        ("@effective[2026-06-10,2026-07-27]", False),
        ("@effective[2026-06-10,)", False),
        ("@2026-01-01", False),
        ('@occurred:"June 2026"', False),
    ],
)
def test_only_a_closed_effective_range_ends_a_fact(qualifier, ended):
    (found,) = parse(f"- [fact] {qualifier} text").observations
    assert found.text == "text"
    assert found.validity.has_ended(dt.date(2026, 7, 27)) is ended


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- depends_on [[X]] (why)", [("depends_on", "X")]),
        ('- "works at" [[X|label]]', [("works at", "X")]),
        ("- see: [[X#Heading]]", [("see", "X")]),
        ("- depends_on [[X]]\ntail", [("depends_on", "X")]),
        ("- [fact] [[X]]", [("links_to", "X")]),
        ("- two words [[X]]", [("links_to", "X")]),
        ("- uses [[X]] daily", [("links_to", "X")]),
        ("- uses [[X]] #bm:links_to", [("links_to", "X")]),
        ("![[X]] and ![[photo.png]] [[#Here]] [[C#]]", [("links_to", "X"), ("links_to", "C#")]),
        ("[a](../b%20c.md#h) [w](https://x.org/a.md) ![i](i.png)", [("links_to", "../b c.md")]),
        ("[a][r]\n\n[r]: <b c.md>", [("links_to", "b c.md")]),
        ("`[[X]]` \\[[Y]] <!-- [[Z]] -->\n\n    [[W]]", []),
        ('---\nemployer: "[[Acme]]"\n---\n', [("employer", "Acme")]),
    ],
)
def test_relations(line, expected):
    assert edges(line) == expected


def test_a_bom_and_crlf_change_nothing():
    text = "---\ntitle: T\n---\n# H\n- [a] b #c (d)\n  more\n- rel [[X]]\n- [ ] e\n"
    clean, saved = parse(text), parse("\ufeff" + text.replace("\n", "\r\n"))
    assert (saved.title, saved.blocks) == (clean.title, clean.blocks)
    assert (saved.observations, saved.checkboxes) == (clean.observations, clean.checkboxes)
    assert [r[:5] for r in saved.relations] == [r[:5] for r in clean.relations]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(["", "---\n", "\ufeff"]), markdown)
def test_any_text_parses_into_its_own_lines(opening, text):
    note = parse(opening + text)
    lines = [line.removesuffix("\r") for line in (opening.strip("\ufeff") + text).split("\n")]
    for block in note.blocks:
        assert block.text == "\n".join(lines[block.start_line - 1 : block.end_line])
    for link in note.relations:
        assert link.markdown or (opening + text)[slice(*link.span)] == link.target
    covered = {n for b in note.blocks for n in range(b.start_line, b.end_line + 1)}
    for number, line in enumerate(lines, 1):
        assert number < note.body_line or "word" not in line or number in covered
