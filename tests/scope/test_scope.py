import pytest

from knight.conversations.conversation import Conversation
from knight.tools import call_tool
from tests.files import git, put, repository


@pytest.fixture
def ours(home):
    return repository(home / "code/api", "git@example.com:us/api.git")


@pytest.fixture
def theirs(home):
    return repository(home / "clients/acme/api", "git@example.com:acme/api.git")


@pytest.fixture
def call(hub):
    return lambda folder, tool, **given: call_tool(hub.working_in(folder), tool, given)


@pytest.fixture
def work(hub, call, theirs):
    """Every kind of thing that an agent can store, each with the word `zircon`."""
    talk = Conversation("claude", "one", theirs)
    hub.conversations.capture(talk, "Noted.", "We decided to call the merger zircon.")
    for tool, given in {
        "remember": {"text": "The zircon launch is in May"},
        "write_note": {"title": "Zircon plan", "content": "- [ ] Sign zircon\n\n[[Gone]]"},
        "reflect": {"context": "zircon deploy", "what_failed": "zircon timed out"},
    }.items():
        assert not call(theirs, tool, **given).is_error


def found(call, folder, **given):
    return call(folder, "search_notes", query="zircon", **given).data["results"]


def test_what_is_stored_in_a_repository_is_found_there_and_by_the_user(hub, call, work, theirs):
    assert {hit["repository"] for hit in found(call, theirs)} == {"example.com/acme/api"}
    assert len({hit["file_path"] for hit in found(call, theirs)}) == 4
    assert len(hub.search.search("zircon")["results"]) == len(found(call, theirs))


@pytest.mark.parametrize("sealed", [False, True])
def test_no_tool_shows_it_in_another_repository(knight, hub, home, call, work, ours, sealed):
    if sealed:
        knight("seal", home / "clients")
    for folder in (ours, home):
        for tool, given in {
            "search_notes": {"query": "merger launch plan deploy"},
            "recent_activity": {},
            "list_tasks": {},
            "list_links": {"find": "unresolved"},
            "build_context": {"url": "memory://*"},
        }.items():
            answer = call(folder, tool, **given, everywhere=sealed)
            assert not answer.is_error and "zircon" not in f"{answer}".lower()
        assert call(
            folder, "read_note", identifier="memory/Zircon plan.md", everywhere=sealed
        ).is_error
        talk = Conversation("codex", "two", folder)
        given = hub.conversations.brief(talk) + hub.conversations.recall(talk, "What is zircon?")
        assert "zircon" not in given.lower()


def test_everywhere_reaches_other_repositories_until_they_are_sealed(
    knight, home, call, work, ours, theirs
):
    assert (
        "in example.com/acme/api"
        in call(ours, "search_notes", query="zircon", everywhere=True).text
    )
    knight("seal", theirs)
    clone = repository(home / "second", "https://example.com/acme/api")
    assert found(call, ours, everywhere=True) == [] and found(call, clone)
    assert call(clone, "remember", text="Zircon pays well", everywhere=True).is_error
    assert [r["id"] for r in knight("repositories", "--json").json if r["sealed"]] == [
        "example.com/acme/api"
    ]
    knight("unseal", theirs)
    assert found(call, ours, everywhere=True)


def test_a_fact_about_the_person_can_hold_everywhere(call, ours, theirs):
    call(theirs, "remember", text="Sam collects zircon", everywhere=True)
    assert [hit["repository"] for hit in found(call, ours)] == [None]


def test_a_repository_keeps_its_notes_when_it_gets_a_remote(call, home):
    folder = repository(home / "new")
    call(folder, "remember", text="The build uses zircon")
    git(folder, "remote", "add", "origin", "git@example.com:us/new.git")
    assert found(call, folder)


def test_a_tied_project_holds_in_its_repository_and_a_bookmark_everywhere(
    hub, root, call, ours, theirs
):
    put(root, {"memory/projects/deal/main.md": "# Deal\n", "memory/projects/deal/log.md": "zircon"})
    assert found(call, ours) and "deal" in hub.context.text_for().text
    tie = "---\nrepository: https://example.com/acme/api\n---\n"
    put(root, {"memory/projects/deal/main.md": tie})
    assert found(call, theirs) and not found(call, ours)
    assert "deal" not in hub.context.text_for().text
    put(root, {"bookmarks/tool.md": f"{tie}zircon"})
    assert found(call, ours)


def test_a_conversation_of_the_first_release_finds_its_repository_by_name(
    hub, root, call, ours, theirs
):
    path = "memory/conversations/2026-05/2026-05-01-claude-0123456789.md"
    put(root, {path: '---\nagent: claude\nproject: "api"\n---\n- User: zircon\n'})
    hub.conversations.brief(Conversation("claude", "s", ours))
    assert found(call, ours)
    hub.conversations.brief(Conversation("claude", "s", theirs))
    assert not found(call, ours) and not found(call, theirs)
    assert found(call, ours, everywhere=True) and hub.search.search("zircon")["results"]
