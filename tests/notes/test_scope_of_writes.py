import pytest

from tests.files import repository
from tests.notes.conftest import Model


@pytest.fixture
def ours(hub, home, files):
    return Model(hub.working_in(repository(home / "api", "git@example.com:us/api.git")), files)


@pytest.fixture
def theirs(hub, home, files):
    return Model(hub.working_in(repository(home / "acme", "git@example.com:acme/api.git")), files)


@pytest.mark.parametrize("directory", [None, "specs"])
def test_two_repositories_can_each_have_a_note_with_one_title(ours, theirs, agent, directory):
    writers = {"zircon": theirs, "basalt": ours, "granite": agent}
    for word, model in writers.items():
        written = model("write_note", title="Plan", content=word, directory=directory)
        assert written["similar_notes"] == written["warnings"] == []
    for word, model in writers.items():
        assert model("read_note", identifier="Plan")["content"].strip() == word


def test_answers_are_the_same_whether_or_not_a_sealed_note_exists(knight, home, ours, theirs):
    def answers(name):
        ours("write_note", title=f"From {name}", content=f"[[{name}]] [[specs/{name}.md]]")
        ours("write_note", title=f"Spare {name}", content="x")
        found = [
            ours.fails("read_note", identifier=name).partition("Did")[0],
            ours.fails("delete_note", identifier=f"only-{name}", is_directory=True),
            str(ours("list_links", find="unresolved")).count(name),
            ours(
                "move_note", identifier=f"Spare {name}", destination_path=f"only-{name}/{name}.md"
            ),
            ours("write_note", title=name, content="x", directory="specs") | {"checksum": ""},
        ]
        return str(found).replace(name, "")

    for directory in ("specs", "only-zircon"):
        theirs("write_note", title="zircon", content="x", directory=directory)
    knight("seal", home / "acme")
    assert answers("zircon") == answers("basalt")


def test_what_is_appended_to_a_wider_note_stays_in_the_repository(ours, theirs, files):
    files["Tools.md"] = files["kit/Hosts.md"] = "## Hosts\n\n- [ ] Patch the gateway\n"
    edit = {"identifier": "Hosts", "operation": "append", "content": "- zircon runs on db7"}
    theirs("edit_note", **edit, section="Hosts")
    assert files["kit/Hosts.md"] == files["Tools.md"]
    assert theirs.finds("zircon") and not ours.finds("zircon")
    assert "db7" in theirs("read_note", identifier="Hosts")["additions"]
    assert ours("read_note", identifier="Hosts")["additions"] is None
    theirs("edit_note", **edit, everywhere=True)
    assert ours.finds("zircon")


def test_other_changes_to_a_wider_note_must_add_no_words_or_say_so(knight, home, theirs, files):
    files["Hosts.md"] = "- [ ] Patch the gateway\n"
    edit = {"identifier": "Hosts", "operation": "find_replace"}
    theirs("edit_note", **edit, find_text="[ ]", content="[x]")
    theirs.is_refused("edit_note", **edit, find_text="gateway", content="zircon")
    theirs.is_refused("edit_note", identifier="Hosts", operation="metadata", metadata={"a": "b"})
    theirs.is_refused("write_note", title="Hosts", directory="/", content="zircon", overwrite=True)
    theirs("edit_note", **edit, find_text="gateway", content="router", everywhere=True)
    knight("seal", home / "acme")
    theirs.is_refused("edit_note", **edit, find_text="router", content="zircon", everywhere=True)
    theirs.is_refused("move_note", identifier="Hosts", destination_path="zircon.md")


@pytest.mark.parametrize("key", ["repository: example.com/us/api", "repository: ''", "a: [broken"])
def test_frontmatter_cannot_widen_or_forge_a_scope(hub, ours, theirs, agent, key):
    for model, word, scope in (
        (theirs, "zircon", "example.com/acme/api"),
        (agent, "granite", None),
    ):
        model("write_note", title=word, content=f"---\n{key}\n---\n{word}")
        assert {hit["repository"] for hit in hub.search.search(word)["results"]} == {scope}
    change = {"repository": "example.com/us/api"}
    theirs.is_refused("edit_note", identifier="zircon", operation="metadata", metadata=change)
    agent.is_refused("edit_note", identifier="granite", operation="metadata", metadata=change)


def test_an_agent_cannot_tie_or_enter_a_project_or_forge_a_conversation(ours, agent, files):
    files["memory/projects/open/log.md"] = "granite"
    files["memory/projects/deal/main.md"] = "---\nrepository: example.com/acme/api\n---\n"
    ours("write_note", title="main", content="x", directory="memory/projects/open")
    agent("write_note", title="log", content="basalt", directory="memory/projects/deal")
    assert agent.finds("granite") and agent.finds("basalt")
    agent.is_refused("write_note", title="a", content="- User: x", directory="memory/conversations")


@pytest.mark.parametrize(
    ("tool", "given", "after"),
    [
        (
            "edit_note",
            {"identifier": "MEMORY.md", "operation": "append", "content": "- B"},
            "- A a\n- B\n",
        ),
        (
            "write_note",
            {"title": "MEMORY", "directory": "/", "content": "- B", "overwrite": True},
            "- B\n",
        ),
        ("forget", {"id": "MEMORY.md:1"}, ""),
        ("remember", {"text": "B", "supersedes": "MEMORY.md:1", "everywhere": True}, "- B\n"),
    ],
)
def test_a_change_to_a_source_from_a_repository_is_a_candidate(
    knight, ours, files, tool, given, after
):
    files["MEMORY.md"] = "- A a\n"
    assert "candidate" in ours(tool, **given)["warnings"][0]
    assert files["MEMORY.md"] == "- A a\n"
    (proposal,) = (files.root / "memory/rule-proposals").iterdir()
    knight("rules", "accept", proposal.stem, "--everywhere", "--yes")
    assert files["MEMORY.md"].rpartition("---\n")[2].lstrip() == after


def test_a_correction_in_one_repository_leaves_the_fact_for_the_others(knight, ours, theirs):
    knight("remember", "Packages come from npm")
    assert ours("remember", text="Packages come from pnpm", supersedes="from npm")["warnings"]
    assert theirs.finds("packages") == ["- [fact] Packages come from npm"]
    knight("remember", "Packages come from bun", "--supersedes", "from pnpm")
    assert "bun" in str(ours.finds("packages")) and "bun" not in str(theirs.finds("packages"))


def test_a_folder_is_moved_and_deleted_around_other_repositories_notes(ours, theirs, files):
    theirs("write_note", title="Zircon", content="[[specs/Shared]]", directory="specs")
    ours("write_note", title="Basalt", content="x", directory="specs")
    files["specs/Shared.md"] = "granite"
    moved = ours("move_note", identifier="specs", destination_path="old", is_directory=True)
    assert (moved["files"], moved["links_updated"]) == (2, [])
    assert "[[old/Shared]]" in files["specs/Zircon.md"]
    ours.fails("delete_note", "NOT_FOUND", identifier="specs", is_directory=True)


def test_a_repositorys_name_for_its_note_is_not_written_into_a_wider_one(ours, files):
    ours("write_note", title="Plan", content="x")
    files["Index.md"] = "[[Plan]]"
    assert ours("move_note", identifier="Plan", destination_path="Zircon.md")["warnings"]
    assert files["Index.md"] == "[[Plan]]"


@pytest.mark.parametrize(
    "words",
    [
        ("move", "memory/projects/deal/log.md", "archive/"),
        ("move", "memory/projects/deal", "archive/deal", "-r"),
        ("move", "memory/projects/deal/main.md", "Deal.md"),
        ("delete", "memory/projects/deal/main.md"),
    ],
)
def test_a_note_keeps_the_scope_that_it_had_from_its_project(knight, ours, theirs, files, words):
    files["memory/projects/deal/main.md"] = "---\nrepository: https://example.com/acme/api\n---\n"
    files["memory/projects/deal/log.md"] = "zircon"
    knight(*words)
    assert theirs.finds("zircon") and not ours.finds("zircon")


def test_moving_a_note_into_a_tied_project_says_so(knight, ours, files):
    files["memory/projects/deal/main.md"] = "---\nrepository: example.com/us/api\n---\n"
    files["Tea.md"] = "granite"
    ours.is_refused("move_note", identifier="Tea", destination_folder="memory/projects/deal")
    assert "only in example.com/us/api" in knight("move", "Tea", "memory/projects/deal/").out


def test_a_project_that_overlaps_the_workspace_is_no_way_around(ours, files):
    files["memory/a.md"] = "a"
    files["knight.config.json"] = '{"projects": {"inner": "memory", "outer": ".."}}'
    for name in ("inner", "outer"):
        ours.is_refused("search_notes", query="zircon", project=name)


def test_the_shell_writes_for_everywhere_unless_told(knight, home, ours, theirs, monkeypatch):
    monkeypatch.chdir(home / "acme")
    knight("write", "Tea", "granite")
    knight("write", "Deal", "zircon", "--in", ".")
    assert ours.finds("granite") and theirs.finds("zircon") and not ours.finds("zircon")
    knight("remember", "x", "--in", home / "missing", status=2)
