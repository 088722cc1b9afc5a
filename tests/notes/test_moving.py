import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knight.errors import KnightError


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[Old]] ![[old#Part|label]]", "[[New One]] ![[New One#Part|label]]"),
        ("- needs [[a/Old]] (why)", "- needs [[b/New One]] (why)"),
        ('[x](../a/Old.md#h "t")', '[x](../b/New%20One.md#h "t")'),
        ("[x](</a/Old.md>) [y](../a/Old)", "[x](</b/New One.md>) [y](../b/New%20One)"),
        ("[x][r]\r\n\r\n[r]: ../a/Old.md", "[x][r]\r\n\r\n[r]: ../b/New%20One.md"),
        ("|a|\n|-|\n|[[Old\\|x]]|", "|a|\n|-|\n|[[New One\\|x]]|"),
        ('---\nup: "[[Old]]"\n---\n', '---\nup: "[[New One]]"\n---\n'),
        ("[[Nick]] `[[Old]]` Old [[Older]]", "[[Nick]] `[[Old]]` Old [[Older]]"),
    ],
)
def test_links_follow_a_move_in_their_own_style(agent, files, before, after):
    files["a/Old.md"], files["c/from.md"] = "---\naliases: [Nick]\n---\n", before
    agent("move_note", identifier="Old", destination_path="b/New One.md")
    assert files["c/from.md"] == after
    assert "a/Old.md" not in files


def test_a_moved_notes_own_links_keep_working(agent, files):
    files["a/b.md"], files["a/pic.png"] = "x", b"\x89PNG"
    files["a/n.md"] = "[b](b.md) ![p](pic.png) [f](later.md) [o](../../out.md) [[b]]"
    agent("move_note", identifier="n", destination_folder="x/y")
    assert files["x/y/n.md"] == (
        "[b](../../a/b.md) ![p](../../a/pic.png) [f](../../a/later.md) [o](../../../out.md) [[b]]"
    )


def test_a_move_does_not_steal_another_notes_links(agent, files):
    files["a/Plan.md"], files["Draft.md"], files["from.md"] = "a", "d", "[[Plan]] [[Draft]]"
    agent("move_note", identifier="Draft", destination_path="b/Plan")
    assert files["from.md"] == "[[a/Plan]] [[b/Plan]]"


def test_a_moved_note_keeps_its_permalink_and_joins_its_new_folder(agent):
    permalink = agent("write_note", title="Kiln", content="x")["permalink"]
    assert agent("move_note", identifier="Kiln", to="archive/")["permalink"] == permalink
    (found,) = agent("build_context", url="memory://archive/*")["results"]
    assert found["primary_result"]["file_path"] == "archive/Kiln.md"


def test_an_occupied_path_is_refused(agent, files):
    files["a.md"], files["b.md"] = "a", "b"
    assert "exists" in agent.fails("move_note", identifier="a", destination_path="b.md")


def test_a_name_that_would_break_links_is_refused(agent, files):
    files["a.md"], files["b.md"] = "a", "[[a]]"
    assert "wikilink" in agent.fails("move_note", identifier="a", destination_path="x[1].md")


def test_a_folder_moves_with_its_attachments_and_comes_back(knight, files):
    files["p/a.md"], files["p/sub/b.md"], files["p/i.png"] = "[b](sub/b.md)", "[t](../../t.md)", "i"
    files["t.md"] = "[[p/a]] ![](p/i.png) ![[p/i.png]]"
    before = files.snapshot()
    knight("move", "p", "old/q", "--is-directory")
    assert "p" not in files
    assert (files["old/q/a.md"], files["old/q/sub/b.md"]) == ("[b](sub/b.md)", "[t](../../../t.md)")
    assert files["t.md"] == "[[old/q/a]] ![](old/q/i.png) ![[old/q/i.png]]"
    knight("undo")
    assert files.snapshot() == before


def test_a_deleted_folder_comes_back(agent, knight, files):
    files["p/a.md"], files["p/sub/b.md"] = "a", "b"
    before = files.snapshot()
    assert agent("delete_note", identifier="p", is_directory=True)["files"] == 2
    assert files.snapshot() == {}
    knight("undo")
    assert files.snapshot() == before


paths = st.sampled_from([f"{d}{n}.md" for d in ("", "a/", "a/b/") for n in ("x", "y z", "é")])


@settings(max_examples=25)
@given(st.lists(paths, min_size=3, max_size=5, unique=True), paths)
def test_every_link_leads_to_the_same_note_after_any_move(hub, root, files, names, destination):
    shutil.rmtree(root)
    for name in names:
        up = "../" * name.count("/")
        files[name] = "\n".join(
            f"- [[{o[:-3]}]]\n- [[{o[:-3].rpartition('/')[2]}]]\n- [m](<{up}{o}>)" for o in names
        )

    def edges(moved):
        return {
            (names[at], link["line"]): link["to_path"]
            for at, name in enumerate([moved, *names[1:]])
            for link in hub.graph.links(f"/{name}")["outgoing"]
        }

    before = edges(names[0])
    try:
        hub.notes.move(names[0], destination)
    except KnightError:
        assert destination in names
        return
    after = edges(destination)
    for key, target in before.items():
        assert not target or after[key] == (destination if target == names[0] else target)


def test_a_link_leads_to_its_own_folders_file_before_any_title(hub, agent, files):
    files["x/Log.md"] = files["y/Log.md"] = "log"
    files["z/Budget.md"] = "---\ntitle: Money\n---\n"
    files["y/Decoy.md"] = "---\ntitle: Budget\n---\n"
    files["x/Home.md"] = "[[Log]] [[Budget]]"
    agent("move_note", identifier="x/Log.md", destination_folder="old")
    assert files["x/Home.md"] == "[[old/Log]] [[Budget]]"
    files["z/Other.md"] = "x"
    assert agent("move_note", identifier="z/Budget.md", destination_path="z/Costs.md")
    assert files["x/Home.md"] == "[[old/Log]] [[Costs]]"


def test_html_links_and_memory_urls_follow_a_move(agent, files):
    files["a/Kiln Log.md"] = '<img alt="x" src="pot.png">\n'
    files["a/pot.png"] = "png"
    files["Home.md"] = (
        "See <a href='a/Kiln%20Log.md#top'>it</a>, [it](memory://a/kiln-log) and "
        'memory://a/kiln-log.\n\n`memory://a/kiln-log` <a href="https://example.com/a">\n'
    )
    agent("move_note", identifier="Kiln Log", destination_folder="b")
    assert files["Home.md"] == (
        "See <a href='b/Kiln%20Log.md#top'>it</a>, [it](memory://b/kiln-log) and "
        'memory://b/kiln-log.\n\n`memory://a/kiln-log` <a href="https://example.com/a">\n'
    )
    assert files["b/Kiln Log.md"] == '<img alt="x" src="../a/pot.png">\n'


def test_a_link_in_hidden_text_is_mended_though_it_is_not_indexed(hub, root):
    hiding = {
        "span.md": "Open. <private>See [[plan]].</private>\n",
        "whole.md": "---\nprivate: true\n---\nSee [[plan]].\n",
        "html.md": '<private><a href="plan.md">it</a></private>\n',
    }
    (root / "plan.md").write_text("A plan.\n")
    for name, text in hiding.items():
        (root / name).write_text(text)
    hub.notes.move("plan.md", "scheme.md")
    for name, text in hiding.items():
        assert (root / name).read_text() == text.replace("plan", "scheme")
