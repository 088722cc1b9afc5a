"""Each turn and imported file goes to its own repository, or nowhere if that is skipped."""

import json
import re
from hashlib import sha256

import pytest

from knight.conversations.conversation import Conversation
from knight.notes.frontmatter import read_frontmatter
from knight.workspace.conventions import Caller
from knight.workspace.repositories import find_repository
from knight.workspace.scope import Viewer, stated_scope
from tests.conversations import histories
from tests.conversations.histories import Session
from tests.files import put


def clone(home, path, remote):
    put(home, {f"{path}/.git/config": f'[remote "origin"]\nurl = git@example.com:{remote}.git\n'})
    return home / path


@pytest.fixture
def twins(home):
    """Two repositories that are both called `api`."""
    return clone(home, "own/api", "me/api"), clone(home, "Clients/acme/api", "acme/api")


@pytest.fixture
def seen_from(hub, root):
    """The text of the conversations and imported files that an agent in a folder may read."""

    def read(folder):
        viewer = Viewer(hub.workspace, Caller.AGENT, find_repository(hub.workspace, folder))
        notes = {str(p.relative_to(root)): p.read_text() for p in root.glob("memory/*/*/*.md")}
        return "".join(
            text
            for path, text in notes.items()
            if viewer.sees(stated_scope(hub.workspace, path, read_frontmatter(text).values))
        )

    return read


@pytest.mark.parametrize("live", [True, False])
def test_a_session_that_moves_leaves_each_turn_where_it_began(
    hub, home, knight, twins, seen_from, live
):
    own, client = twins
    session = Session(home)
    for began, ended, word in [(own, own, "ours"), (client, home, "theirs"), (own, client, "back")]:
        session.folder = began
        if live:
            hub.conversations.recall(session.conversation, word)
        session.prompt(word).folder = ended
        session.reply("Done.")
        if live:
            hub.conversations.capture(session.conversation, "Done.", event=session.event)
    knight("import", "claude")
    found = [[w for w in ("ours", "theirs", "back") if w in seen_from(f)] for f in (*twins, home)]
    assert found == [["ours", "back"], ["theirs"], []]


def test_a_turn_that_goes_on_into_a_sealed_repository_stays_there(hub, knight, twins, seen_from):
    own, client = twins
    knight("seal", client, "--yes")
    hub.conversations.recall(Conversation("claude", "s", own), "Look next door.")
    hub.conversations.capture(Conversation("claude", "s", client), "They sell walruses.")
    assert ("walrus" in seen_from(own), "walrus" in seen_from(client)) == (False, True)


@pytest.mark.parametrize(
    "typed", ["~/Clients", "~/clients/*", "CLIENTS/*/API/", "~/clients/**", "~/**/acme"]
)
def test_skipping_follows_a_repository_wherever_it_is(root, home, say, twins, typed):
    own, client = twins
    put(root, {"knight.config.json": json.dumps({"capture": {"skip_folders": [typed]}})})
    put(home, {"tree/.git": f"gitdir: {client}/.git/worktrees/tree"})
    put(client, {".git/worktrees/tree/commondir": "../.."})
    folders = [client / "src", home / "tree", clone(home, "copy", "acme/api"), own]
    kept = [bool(say(Conversation("claude", str(f), f), "Hello")) for f in folders]
    assert kept == [False, False, False, True]


def test_memory_files_of_two_repositories_with_one_name_stay_apart(home, knight, twins, seen_from):
    for folder, word in zip(twins, ("ours", "theirs"), strict=True):
        session = Session(home, word, folder).prompt("Hello").reply("Hi.")
        put(session.path.parent, {"memory/MEMORY.md": f"- Deploy {word} on Fridays.\n"})
        session.path.unlink()  # as Claude Code does after a month
    knight("import", "claude")
    assert [("ours" in seen_from(f), "theirs" in seen_from(f)) for f in twins] == [
        (True, False),
        (False, True),
    ]


def test_a_turn_links_only_to_notes_seen_from_its_repository(root, home, knight, twins, stored):
    note = '---\ntitle: Walrus Launch\nrepository: "example.com/acme/api"\n---\nSoon.\n'
    put(root, {"memory/projects/walrus/main.md": note})
    for number, folder in enumerate(twins):
        Session(home, f"s{number}", folder).prompt("When is the Walrus Launch?").reply("Soon.")
    knight("import", "claude")
    linked = [p.read_text() for p in root.glob("memory/conversations/*/*") if "[[" in p.read_text()]
    assert ["acme/api" in text for text in linked] == [True]


def older_note(session, words):
    key = Conversation("claude", session).key
    head = '---\ntype: conversation\nagent: claude\nproject: "api"\n---\n'
    return {f"memory/conversations/2026-05/2026-05-01-{key}.md": f"{head}\n- User: {words}\n"}


def test_an_older_note_never_goes_to_a_namesake_that_was_opened_first(
    hub, root, home, twins, seen_from
):
    own, client = twins
    Session(home, "known", client).prompt("Hello")
    put(root, older_note("known", "theirs") | older_note("cleared away", "unknown"))
    hub.conversations.brief(Conversation("codex", "new", own))
    assert seen_from(own) == ""
    assert ("theirs" in seen_from(client), "unknown" in seen_from(client)) == (True, False)


def test_an_import_settles_older_notes_before_a_namesake_appears(
    root, home, knight, say, seen_from
):
    own = clone(home, "own/api", "me/api")
    Session(home, "known", own).prompt("/clear")
    put(root, older_note("known", "ours"))
    knight("import", "claude")
    say(Conversation("codex", "new", clone(home, "other/api", "other/api")), "Hello")
    assert "ours" in seen_from(own)


def test_a_conversation_whose_folder_is_unknown_reaches_no_other(home, knight, twins, seen_from):
    def session(folder, words):
        text = histories.gemini(words, "Noted.").replace('"s1"', json.dumps(words))
        return text.replace('"ab"', json.dumps(sha256(str(folder).encode()).hexdigest()))

    gone = re.sub(r"[^A-Za-z0-9]", "-", f"{twins[0]}-client")
    files = {
        ".gemini/tmp/1/chats/session-1.jsonl": session("/gone/shop", "A walrus"),
        ".gemini/tmp/2/chats/session-2.jsonl": session(home, "A heron"),
        ".gemini/tmp/3/chats/session-3.jsonl": session(twins[0], "An otter"),
        ".gemini/tmp/3/.project_root": str(twins[0]),
        f".claude/projects/{gone}/memory/MEMORY.md": "- A lynx\n",
    }
    put(home, files)
    knight("import")
    animals = ("walrus", "heron", "otter", "lynx")
    assert [name for name in animals if name in seen_from(twins[0])] == ["heron", "otter"]
    assert all(knight("search", name, "--json").json["results"] for name in animals)
