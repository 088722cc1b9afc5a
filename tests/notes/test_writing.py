import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knight.errors import KnightError
from knight.hub import Hub
from knight.notes.edit import Edit
from knight.tools import call_tool


def test_a_new_note_is_on_disk_under_memory_and_searchable(agent, files):
    note = agent("write_note", title="Kiln", content="- [fact] cone six", tags="a, #b")
    text = files["memory/Kiln.md"]
    assert text == (
        "---\ntitle: Kiln\ntype: note\npermalink: memory/kiln\ntags: [a, b]\n---\n\n"
        "- [fact] cone six\n"
    )
    assert note["checksum"] == hashlib.sha256(text.encode()).hexdigest()
    assert agent.finds("cone") == ["- [fact] cone six"]


@pytest.mark.parametrize("title", ["Log", "log", "LOG"])
def test_writing_a_title_again_is_refused(agent, title):
    agent("write_note", title="Log", content="first")
    assert "Append" in agent.fails("write_note", title=title, content="second")


def test_a_title_is_taken_whatever_its_file_is_called(agent, files):
    files["memory/bom.md"] = "---\ntitle: Bom Note\n---\n"
    assert "memory/bom.md" in agent.fails("write_note", title="Bom Note", content="x")


def test_awkward_titles_make_separate_usable_notes(agent):
    titles = ["C++", "C#", "C", "🎉", "???", "x" * 300, "x" * 301, "a/b", "a:b", "图" * 300, "1.10"]
    notes = [
        agent("write_note", title=t, content=f"n{n}", folder="l") for n, t in enumerate(titles)
    ]
    assert len({note["permalink"] for note in notes}) == len(titles)
    for number, (title, note) in enumerate(zip(titles, notes, strict=True)):
        for name in (title, note["permalink"], note["file_path"]):
            assert agent("read_note", identifier=name)["content"].strip() == f"n{number}"


def test_a_copied_permalink_is_numbered(agent, files):
    agent("write_note", title="A", content="one")
    copy = agent("write_note", title="B", content=files["memory/A.md"])
    assert (copy["title"], copy["permalink"]) == ("B", "memory/a-1")


def test_overwriting_keeps_the_permalink_other_keys_and_line_ends(agent, files):
    files["n/A.md"] = "\ufeff---\r\n# mine\r\npermalink: old/a\r\nzip: 01234\r\n---\r\nold\r\n"
    agent("write_note", title="A", content="new", directory="n", overwrite=True)
    assert files["n/A.md"] == (
        "\ufeff---\r\n# mine\r\npermalink: old/a\r\nzip: 01234\r\ntitle: A\r\n---\r\n\r\nnew\r\n"
    )


def test_an_edit_and_another_programs_append_both_stand(agent, files):
    files["a.md"] = "- one\n"
    agent("edit_note", identifier="a", operation="append", content="- agent")
    files["a.md"] += "- other\n"
    assert agent("read_note", identifier="a")["content"] == "- one\n- agent\n- other\n"


def test_concurrent_appends_all_land(root, files):
    files["a.md"] = ""
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: Hub(root).notes.edit("a.md", Edit("append", f"- {n}")), range(12)))
    assert sorted(files["a.md"].splitlines()) == sorted(f"- {n}" for n in range(12))


def test_a_misspelt_title_suggests_and_creates_only_when_asked(agent, files):
    files["Token Store.md"] = "x\n"
    edit = {"identifier": "Tokn Store", "operation": "append", "content": "y"}
    assert "Token Store.md" in agent.fails("edit_note", **edit)
    assert agent("edit_note", **edit, create=True)["fileCreated"]
    assert "memory/Tokn Store.md" in files


def test_a_shared_title_lists_both_notes(agent, files):
    files["a/Plan.md"] = files["b/Plan.md"] = "x\n"
    for tool in ("read_note", "delete_note"):
        assert "a/Plan.md, b/Plan.md" in agent.fails(tool, identifier="Plan")


def test_naming_a_heading_does_not_delete_its_note(agent, files):
    files["Plan.md"] = "## Old\n"
    assert "heading" in agent.fails("delete_note", identifier="Plan#Old")


def test_a_stale_checksum_stops_the_edit(agent, files):
    files["a.md"] = "one\n"
    edit = {"identifier": "a", "operation": "append", "content": "x"}
    edit["expected_checksum"] = agent("read_note", identifier="a")["checksum"]
    agent("edit_note", **edit)
    assert "Read it again" in agent.fails("edit_note", **edit)


@pytest.mark.parametrize("top", ["---\ntitle: Meeting: Q3\n---\n", "---\nJust prose\n---\n"])
def test_a_note_with_broken_frontmatter_is_edited_with_a_warning(agent, files, top):
    files["m.md"] = top + "body\n"
    assert agent("edit_note", identifier="m", operation="append", content="more")["warnings"]
    assert files["m.md"] == top + "body\nmore\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_edit_keeps_the_encoding(agent, root, files, encoding):
    files["a.md"] = "---\r\nk: 01 # c\r\n---\r\né".encode(encoding)
    agent("edit_note", identifier="a", operation="append", content="ü", metadata={"n": 1})
    expected = "---\r\nk: 01 # c\r\nn: 1\r\n---\r\né\r\nü"
    assert (root / "a.md").read_bytes() == expected.encode(encoding)


def test_a_latin_1_note_is_read_but_not_damaged(agent, files):
    files["a.md"] = "café\n".encode("latin-1")
    assert "UTF-8" in agent("read_note", identifier="a")["warnings"][0]
    assert "UTF-8" in agent.fails("edit_note", identifier="a", operation="append", content="x")


def test_reading_by_lines_and_in_parts(agent, files):
    files["a.md"] = "---\nk: v\n---\n" + "".join(f"line {n:>94}\n" for n in range(1000))
    assert agent("read_note", identifier="a", start_line=2, end_line=3)["content"] == "k: v\n---\n"
    first = agent("read_note", identifier="a", include_frontmatter=True)
    rest = agent("read_note", identifier="a", start_line=first["end_line"] + 1)
    assert first["content"] + rest["content"] == files["a.md"]
    assert "1 to 1003" in agent.fails("read_note", identifier="a", start_line=2000)


def test_a_deleted_note_is_named_and_can_be_restored(agent, files, knight):
    files["n/Kiln.md"] = "cone six\r\n"
    deleted = agent("delete_note", identifier="Kiln")
    assert (deleted["file_path"], agent.finds("cone")) == ("n/Kiln.md", [])
    knight("undo", deleted["undo"])
    assert files["n/Kiln.md"] == "cone six\r\n"


def test_arguments_are_checked_and_aliases_accepted(agent, files):
    files["a.md"] = "x x\n"
    assert "no argument 'sektion'" in agent.fails("edit_note", identifier="a", sektion="x")
    assert "needs title" in agent.fails("write_note", content="x")
    assert "integer" in agent.fails("search_notes", query="x", page_size="many")
    assert "twice" in agent.fails("search_notes", query="x", q="y")
    aliased = {"findText": "x", "replacement": "y", "expected_replacements": "2", "section": None}
    agent("edit_note", identifier="a", operation="find_replace", **aliased)
    assert files["a.md"] == "y y\n"


def test_a_named_project_is_written_and_searched(agent, files, tmp_path):
    (tmp_path / "other").mkdir()
    files["knight.config.json"] = '{"projects": {"work": "../other"}}'
    files["a.md"] = "walrus here\n"
    agent("write_note", title="B", content="walrus there", project="work")
    assert agent.finds("walrus") == ["walrus here"]
    results = agent("search_notes", query="walrus", search_all_projects=True)["results"]
    agent("forget", **next(result for result in results if result.get("project") == "work"))
    assert agent.finds("walrus", project="work") == []
    assert "work" in agent.fails("read_note", identifier="a", project="nope")


def test_the_command_line_writes_edits_and_previews(knight, files):
    knight("write", "Kiln", "--folder", "hobby", "--meta", "zip=01234", stdin="## Plan\nold\n")
    before = files.snapshot()
    assert "+new" in knight("edit", "Kiln", "append", "new", "--plan").out
    assert files.snapshot() == before
    knight("edit", "Kiln", "find_replace", "--find", "old", stdin="new\n")
    knight("edit", "Kiln", "replace_section", "--section", "Plan", status=2)
    knight("edit", "Kiln", "--meta", "status=done")
    note = knight("read", "Kiln", "--json").json
    assert note["content"].endswith("zip: '01234'\nstatus: done\n---\n\n## Plan\nnew\n")


names = st.sampled_from(["A", "B", "C"])
texts = st.sampled_from(["- [a] é [[A]]", "## S\n[b](B.md)", "prose\r\nmore", "[[sub/C]]"])
steps = st.one_of(
    st.tuples(st.just("write"), names, texts),
    st.tuples(st.sampled_from(["append", "prepend", "replace_section", "metadata"]), names, texts),
    st.tuples(st.just("move"), names, st.sampled_from(["sub/", "B.md", "x/y/C.md"])),
    st.tuples(st.sampled_from(["delete", "remember", "forget"]), names, texts),
)


def perform(hub, action, name, text):
    if action == "write":
        return hub.notes.write(name, text, overwrite=True)
    if action == "move":
        return hub.notes.move(name, text)
    if action == "delete":
        return hub.notes.delete(name)
    if action == "remember":
        return hub.facts.remember(text, supersedes="first" if name == "A" else None)
    if action == "forget":
        return hub.facts.forget("first")
    if action == "metadata":
        return hub.notes.edit(name, Edit(action, metadata={"k": text}))
    return hub.notes.edit(name, Edit(action, text, section="S" if "_" in action else None))


@settings(max_examples=20)
@given(st.lists(steps, min_size=1, max_size=6))
def test_undo_restores_every_byte_after_any_operations(hub, root, files, sequence):
    shutil.rmtree(root)
    files["memory/A.md"] = (
        "\ufeff---\r\nk: 01 # c\r\n---\r\n## S\r\n- first\r\n[[B]] [c](../sub/C.md)"
    )
    files["memory/B.md"] = "## S\n[[A]]\n".encode("utf-16")
    files["sub/C.md"] = "[a](../memory/A.md)\n"
    done = []
    for step in sequence:
        before = files.snapshot()
        try:
            done.append((perform(hub, *step).entry, before))
        except KnightError:
            assert files.snapshot() == before
    for entry, before in reversed(done):
        if entry:
            hub.history.undo(entry)
        assert files.snapshot() == before


def test_a_missed_section_does_not_list_private_headings(knight, files):
    files["Plan.md"] = "## Open\n\n<private>\n\n## Divorce\n\n</private>\n"
    error = knight("edit", "Plan", "replace_section", "x", "--section", "Shut", status=1).err
    assert "## Open" in error
    assert "Divorce" not in error


def test_advice_about_private_tags_reaches_the_agent_whole(agent, files):
    files["Door.md"] = "password: hunter2xyz\n"
    edit = {"operation": "find_replace", "find_text": "password:", "content": "word"}
    assert agent.fails("edit_note", identifier="Door", **edit).endswith("edit the file.")


@pytest.mark.parametrize("given", [{}, {"end_line": 3}])
@pytest.mark.parametrize("line", ["![](data:image/png;base64,{})", "{}", "word {}"])
def test_a_read_keeps_to_its_limit_however_long_a_line_is(hub, files, line, given):
    files["Big.md"] = f"top\n{line.format('QUJD' * 100_000)}\nend\n"
    for start in (1, 2):
        answer = call_tool(hub, "read_note", {"identifier": "Big", "start_line": start, **given})
        assert len(str(answer.data)) < 62_000 > len(answer.text)
        assert answer.text.endswith("end\n") or "start_line=" in answer.text


def test_what_could_not_be_found_again_is_not_written(knight, files):
    files[".bmignore"] = "drafts/\nmemory/2*.md\n"
    before = files.snapshot()
    for folder in ("drafts", ".attic"):
        assert "Nothing would find" in knight("write", "A", "a", "--folder", folder, status=1).err
    knight("remember", "Likes tea", status=1)
    assert files.snapshot() == before
    knight("write", "A", "a")
    assert "No search will find it" in knight("move", "A", "drafts/").out


def test_notes_in_a_linked_memory_folder_are_written_moved_and_found(agent, files, tmp_path):
    (tmp_path / "synced").mkdir()
    (files.root / "memory").symlink_to(tmp_path / "synced")
    agent("write_note", title="secrets rotation", content="walrus one", directory="memory/a")
    fact = agent("remember", text="walrus two")
    agent("move_note", identifier="memory/a", destination_path="memory/b", is_directory=True)
    assert len(agent.finds("walrus")) == 2
    agent("forget", id=fact["id"])
    assert agent("read_note", identifier="secrets rotation")["file_path"].startswith("memory/b/")
    assert agent.finds("walrus") == ["walrus one"]


def test_writing_back_what_was_read_loses_no_inline_image(agent, files):
    files["Big.md"] = f"## Plan\n\n![](data:image/png;base64,{'QUJD' * 1000})\n"
    shown = agent("read_note", identifier="Big", start_line=3)["content"]
    edit = {"operation": "replace_section", "section": "Plan", "content": shown}
    agent.is_refused("edit_note", identifier="Big", **edit)
    agent.is_refused("write_note", title="Big", directory="/", content=shown, overwrite=True)
