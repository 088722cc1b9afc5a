import re
from datetime import date
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from knight.dashboard.markdown import render

TARGETS = {"Glaze": "memory/a glaze.md", "../x y.md": "x y.md", "Plan: B": "b.md"}


def html_of(text, path="memory/note.md"):
    return render(path, text, TARGETS, date(2026, 1, 1)).html


def test_each_block_bears_its_line():
    text = (
        "---\ntitle: é\n---\n# One\n<!-- hidden\nstill -->\n- 二\n  - three\n\n<div>\nfour</div>"
        "\n\n| five |\n|---|\n| six |\n\n```\n<p>seven\n```\n> eight\n"
    )
    lines = re.findall(r'data-line="(\d+)"', html_of(text))
    assert lines == ["4", "7", "8", "10", "13", "15", "17", "20"]


def test_links_lead_to_notes_or_websites_or_nowhere():
    text = (
        "[[Glaze#Top|a]] [b](../x%20y.md) [[Plan: B]] [c](#Here) [[Lost]] [d](javascript:x) "
        "[e](/api/undo) <https://example.com/?a=1&b=2>"
    )
    assert re.findall(r'href="([^"]*)"', html_of(text)) == [
        "#/note/memory/a%20glaze.md?heading=Top",
        "#/note/x%20y.md",
        "#/note/b.md",
        "#/note/memory/note.md?heading=Here",
        "https://example.com/?a=1&amp;b=2",
    ]


def test_only_a_fact_whose_time_is_over_is_marked():
    page = html_of("- [a1] @effective[,2025-06-01) Old\n- [a1] @effective[,2030-01-01) Still\n")
    assert re.findall(r'data-until="(.*?)"', page) == ["2025-06-01"] and "2030-01-01" in page


def test_html_in_a_note_is_shown_as_text():
    page = html_of("Vec<String> a<br>b `<b>`\n\n<script>\nran()\n</script>\n")
    for shown in ("Vec&lt;String&gt; a<br>b", "<code>&lt;b&gt;</code>", "&lt;script&gt;\nran()"):
        assert shown in page


PIECES = [
    *("<", ">", "</", '"', "'", "\n", "\n\n", "\r", "- ", "> ", "    ", "`", "```", "[", "](", ")"),
    *("![", "[[", "]]", "|", "<!--", "-->", "script", "<img src=x onerror=y>", "javascript:x"),
    *("<a href='//example.com'>", "<style>", "<svg onload=y>", "&lt;", "\\", "é", "\0", "---"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["a.md", "a.jsonl"]))
def test_no_note_can_run_or_fetch_anything(pieces, path):
    class Check(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "style", "img", "svg")
            for name, value in attributes:
                assert not name.startswith("on") and name not in ("src", "style")
                assert name != "href" or value.startswith("#/note/")

    Check().feed(html_of("".join(pieces), path))
