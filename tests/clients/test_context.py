"""The context, in the model request of each real client."""

import shutil

import pytest

from tests.clients.harness import CLIENTS, converse
from tests.context.sample import KEY, SOURCES, counts
from tests.files import put

pytestmark = pytest.mark.clients
each_client = pytest.mark.parametrize("client", CLIENTS)

USER_FILE = {
    "claude": ".claude/CLAUDE.md",
    "codex": ".codex/AGENTS.md",
    "gemini": ".gemini/GEMINI.md",
    "opencode": ".config/opencode/AGENTS.md",
    "copilot": ".copilot/copilot-instructions.md",
    "hermes": ".hermes/SOUL.md",
}
PROJECT_FILE = dict.fromkeys(CLIENTS, "AGENTS.md") | {"gemini": "GEMINI.md"}


@pytest.fixture(autouse=True)
def sources(root):
    put(root, SOURCES)


@each_client
def test_a_connected_agent_has_the_context_anywhere_beside_the_users_own(
    client, knight, home, elsewhere
):
    put(home, {USER_FILE[client]: "own-global"})
    put(elsewhere, {PROJECT_FILE[client]: "own-project"})
    knight("connect", client)
    [request] = converse(client, elsewhere)
    assert counts(request, "own-global", "own-project") == {1}
    assert KEY not in request


@each_client
def test_a_synced_workspace_has_the_context_beside_the_users_own(client, knight, root):
    put(root, {"AGENTS.md": "Hello.", PROJECT_FILE[client]: "own-project"})
    knight("sync", "--all")
    [request] = converse(client, root)
    assert counts(request, "own-project") == {1}
    assert KEY not in request


@each_client
@pytest.mark.parametrize("connected", [False, True])
def test_nothing_comes_twice_when_another_agents_adapter_is_agents_md(
    client, connected, knight, root
):
    knight("sync", "--all")
    if connected:
        knight("connect", client)
    [request] = converse(client, root)
    if client == "copilot" and connected:  # it cannot be told to skip the red lines in AGENTS.md
        request = request.replace("redline-ibis", "", 1)
    assert counts(request) == {1}


def test_claude_keeps_the_users_own_file_in_a_synced_workspace(knight, root):
    put(root, {"CLAUDE.md": "own-project"})
    knight("sync", "--agent", "claude")
    assert counts(converse("claude", root)[0], "own-project") == {1}


@each_client
def test_an_export_has_the_context(client, knight, elsewhere):
    knight("export", client, "--output", elsewhere)
    [request] = converse(client, elsewhere)
    assert counts(request) == {1}
    assert KEY not in request


@each_client
@pytest.mark.parametrize("inside", [False, True], ids=["elsewhere", "in the synced workspace"])
def test_the_next_conversation_has_an_edit_once_and_not_the_old_text(
    client, inside, knight, root, elsewhere
):
    put(root, {"AGENTS.md": "Hello.", "memory/user-patterns.md": "- drinks-coffee\n"})
    knight("connect", client)
    if inside:
        knight("sync", "--all")
    put(root, {"memory/user-patterns.md": "- drinks-tea\n"})
    [request] = converse(client, root if inside else elsewhere)
    assert counts(request, "drinks-tea") == {1}
    # Copilot reads its file before Knight can run, so it is told that the old text is replaced.
    assert (
        "Each section below replaces" in request
        if client == "copilot"
        else "drinks-coffee" not in request
    )


def test_codex_has_an_edit_when_the_override_is_the_users(knight, home, root, elsewhere):
    put(home, {".codex/AGENTS.override.md": "own-override"})
    knight("connect", "codex")
    put(root, {"memory/user-patterns.md": "- drinks-tea\n"})
    for _ in range(2):
        assert counts(converse("codex", elsewhere, hooks=True)[0], "drinks-tea") == {1}


@pytest.mark.parametrize("connected", [False, True])
def test_hermes_keeps_the_context_despite_a_line_that_it_refuses(
    connected, knight, root, elsewhere
):
    lines = "- redline-ibis\n- Check in with me before you pay.\n- Our 👨\u200d👧 comes first.\n"
    put(root, {"REDLINES.md": lines})
    told = knight(*(["connect"] if connected else ["sync", "--agent"]), "hermes").out
    [request] = converse("hermes", elsewhere if connected else root)
    assert counts(request, "comes first.") == {1}
    assert ("before you pay" in request) == connected
    assert ("REDLINES.md:2" in told) != connected


def test_hermes_has_a_long_context_once_in_a_later_turn(knight, root, elsewhere):
    filler = "".join(f"- Fact {n} about the café.\n" for n in range(8000))
    put(root, {"memory/user-patterns.md": f"{filler}- Never wake-the-cat.\n"})
    knight("connect", "hermes")
    assert counts(converse("hermes", elsewhere)[0], "wake-the-cat") == {1}
    assert counts(converse("hermes", elsewhere, words=["--continue"])[0], "wake-the-cat") == {1}


@each_client
def test_imports_and_comments_in_a_source_stay_text(client, knight, root, elsewhere):
    put(elsewhere, {"diary.md": "imported-diary"})
    lines = f"@{elsewhere}/diary.md\n\n<!-- a-comment -->\n\nAsk @samwise about `@scope/pkg`.\n"
    put(root, {"memory/user-patterns.md": lines})
    knight("connect", client)
    [request] = converse(client, elsewhere)
    assert "imported-diary" not in request
    assert counts(request, f"@{elsewhere}/diary.md", "a-comment", "@samwise", "`@scope/pkg`") == {1}


@each_client
def test_a_long_memory_arrives_uncut_with_its_last_rule(client, knight, root):
    filler = "".join(f"- Fact {n} about the café.\n" for n in range(8000))
    put(
        root, {"AGENTS.md": "Hello.", "memory/user-patterns.md": f"{filler}- Never wake-the-cat.\n"}
    )
    knight("sync", "--agent", client)
    assert counts(converse(client, root)[0], "wake-the-cat", "Left out for length") == {1}


def test_codex_follows_the_users_own_files_as_they_change(knight, home, elsewhere):
    put(home, {".codex/config.toml": 'developer_instructions = "own-developer"\n'})
    knight("connect", "codex")
    put(home, {".codex/AGENTS.md": "written-later"})
    assert counts(converse("codex", elsewhere)[0], "own-developer", "written-later") == {1}


def test_codex_has_the_context_when_the_override_is_the_users(knight, home, root, elsewhere):
    trust = f'[projects."{root}"]\ntrust_level = "trusted"\n'
    put(home, {".codex/config.toml": f"developer_instructions = 'own-developer'\n{trust}"})
    put(home, {".codex/AGENTS.override.md": "own-override"})
    put(root, {"AGENTS.override.md": "Hello."})
    knight("sync", "--agent", "codex")
    assert counts(converse("codex", root)[0], "own-developer", "own-override") == {1}
    knight("connect", "codex")
    assert counts(converse("codex", elsewhere)[0], "own-developer", "own-override") == {1}


@each_client
def test_an_agent_still_starts_when_knight_is_gone(client, knight, home, root, elsewhere):
    knight("connect", client)
    shutil.rmtree(home / ".knight")
    shutil.rmtree(root)
    # Hermes alone has no file of the context.
    assert counts(converse(client, elsewhere)[0]) == {0 if client == "hermes" else 1}


@pytest.mark.parametrize(
    ("client", "variable"),
    [
        ("claude", "CLAUDE_CONFIG_DIR"),
        ("codex", "CODEX_HOME"),
        ("gemini", "GEMINI_CLI_HOME"),
        ("opencode", "XDG_CONFIG_HOME"),
        ("copilot", "COPILOT_HOME"),
        ("hermes", "HERMES_HOME"),
    ],
)
def test_settings_that_a_variable_has_moved(client, variable, knight, home, elsewhere, monkeypatch):
    moved = {variable: str(home / "it's moved")}
    monkeypatch.setenv(variable, moved[variable])
    knight("connect", client)
    assert counts(converse(client, elsewhere, env=moved)[0]) == {1}
