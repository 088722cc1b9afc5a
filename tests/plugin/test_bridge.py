"""The bridge's answers, on real files."""

import io
import json
import time
from pathlib import Path

import pytest

import knight.openclaw
from knight.openclaw.bridge import Bridge, serve
from knight.tools import TOOLS
from tests.files import captured, put, repository, snapshot
from tests.plugin.sample import ALL_ONCE, NOTES, SOURCES, markers

PRIVATE = {"key": "agent:main:main", "session": "s1", "owner": True}
GROUP = {"key": "agent:main:telegram:group:-5", "session": "s2", "owner": True}
HOST_LOADS = ("AGENTS.md", "SOUL.md", "USER.md", "MEMORY.md")


@pytest.fixture
def ask(root, monkeypatch):
    put(root, SOURCES | NOTES)
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", str(root))
    answers = []
    bridge = Bridge(answers.append)

    def ask(method, facts=PRIVATE, settings=None, host=None, **params):
        request = {"method": method, "facts": facts, "params": params}
        bridge.answer(request | {"settings": settings, "host": host})
        assert "error" not in answers[-1], answers[-1]
        return answers[-1]["result"]

    return ask


def prompt(ask, folder, facts=PRIVATE, names=HOST_LOADS, **options):
    """The system prompt's files, then Knight's addition."""
    files = [
        {
            "name": Path(name).name,
            "path": str(folder / name),
            "content": (folder / name).read_text(),
        }
        for name in names
    ]
    kept = filter(None, ask("bootstrap", facts, files=files, **options))
    return "\n".join(kept), ask("context", facts, **options)


def turn(words, reply="Done.", at=1):
    asked = {"role": "user", "content": [{"type": "text", "text": words}], "timestamp": at}
    answered = {"role": "assistant", "content": reply, "timestamp": at + 100}
    return {"messages": [asked, answered], "success": True}


def test_context_adds_only_what_the_host_did_not_load(ask, root):
    assert markers("".join(prompt(ask, root))) == ALL_ONCE


def test_a_copy_of_a_source_in_another_workspace_is_not_repeated(ask, home):
    put(home, {"SOUL.md": SOURCES["SOUL.md"].replace("\n", "\r\n"), "USER.md": "MARK_THEIRS."})
    whole = "".join(prompt(ask, home, names=("SOUL.md", "USER.md")))
    assert markers(whole) == sorted([*ALL_ONCE, "THEIRS"])


def test_without_the_bootstrap_hook_the_usual_files_count_as_loaded(ask, root):
    added = ask("context", PRIVATE | {"folder": str(root)})
    assert markers(added) == ["PROJECTS", "REDLINES", "RULES"]


def test_a_synced_adapter_gives_way_to_the_fresh_sources(ask, root, knight):
    knight("sync", "--agent", "openclaw")
    names = (*HOST_LOADS, ".knight/openclaw/AGENTS.md")
    assert markers("".join(prompt(ask, root, names=names))) == ALL_ONCE
    assert markers("".join(prompt(ask, root, GROUP, names))) == ["REDLINES", "SOUL"]


def test_context_fits_what_the_hosts_caps_leave_and_keeps_the_rules(ask, root):
    put(root, {"PROJECTS.md": "".join(f"- Project {n} goes on.\n" for n in range(3000))})
    own, added = prompt(ask, root, host={"totalCap": 3000})
    assert len(own) + len(added) <= 3003 and "Left out for length" in added
    assert markers(added) == ["REDLINES", "RULES"]


def test_a_group_loses_the_hosts_personal_files_and_private_spans(ask, root):
    put(root, {"SOUL.md": "MARK_SOUL <private>MARK_HIDDEN</private>\n"})
    assert markers("".join(prompt(ask, root, GROUP))) == ["REDLINES", "SOUL"]


def test_an_unknown_audience_keeps_the_hosts_files_and_gets_only_red_lines(ask, root):
    own, added = prompt(ask, root, {"key": "agent:main:party:1"})
    assert markers(own) == ["MEMORY", "SOUL", "USER"] and markers(added) == ["REDLINES"]


@pytest.mark.parametrize("facts", [GROUP, {"key": "agent:main:party:1"}, {}])
def test_nothing_private_reaches_a_shared_conversation_and_nothing_is_written(ask, root, facts):
    before = snapshot(root)
    calls = {
        "bm_search": {"query": "kiln boiler"},
        "bm_read": {"identifier": "Kilm"},
        "bm_context": {"url": "memory://*", "depth": 3},
        "bm_write": {"title": "Kiln", "content": "x"},
        "bm_edit": {"identifier": "Club", "operation": "append", "content": "x"},
        "bm_move": {"identifier": "Club", "newFolder": "x"},
        "bm_delete": {"identifier": "Club"},
        "reflect": {"context": "x"},
        "memory_search": {"query": "boiler"},
        "memory_get": {"path": "MEMORY.md"},
    }
    answers = [ask("tool", facts, name=name, input=given) for name, given in calls.items()]
    answers += [ask("command", facts, name=name, text="kiln") for name in ("recall", "remember")]
    answers.append(ask("recall", facts, prompt="What opens the pottery kiln lock?"))
    answers.append(ask("capture", facts, **turn("We decided to paint it")))
    seen = json.dumps(answers)
    assert "OPEN_FRIDAY" in seen and snapshot(root) == before
    assert not any(word in seen for word in ("PLUM", "serviced", "MARK_", "Kiln.md", str(root)))


def test_the_hosts_memory_tools_and_flush_are_closed_to_a_group(ask):
    assert ask("guard", GROUP, name="memory_search") and not ask("guard", name="memory_search")
    assert not ask("guard", GROUP, name="memory_search", host={"slot": "knight"})
    ask("capture", GROUP, **turn("hi", at=7))
    flush = {"key": "agent:main:internal-session-effects:1", "trigger": "memory"}
    for last, closed in ((107, True), (7, False)):
        ask("context", flush, last=last)
        assert bool(ask("guard", flush, name="write")) is closed


def test_memory_get_gives_exactly_the_lines_asked_for(ask):
    def get(**given):
        return ask("tool", name="memory_get", input={"path": "MEMORY.md", **given})

    assert get(**{"from": 2, "lines": 1})["text"] == "- The boiler was serviced in May.\n"
    assert get(lines=1)["text"] == "- MARK_MEMORY\n"
    assert get(**{"from": 3, "lines": 50})["text"] == "- The spare key is at Ana's.\n"
    assert get()["text"] == SOURCES["MEMORY.md"]
    assert get(**{"from": 9})["failed"] and get(lines=0)["failed"]


def test_memory_search_ranks_a_sentence_and_ignores_its_small_words(ask):
    given = {"query": "is there a spare key?", "maxResults": 3}
    found = ask("tool", name="memory_search", input=given)
    assert found["data"]["results"][0]["start_line"] == 3 and "kiln" not in found["text"]
    assert not ask("tool", name="memory_search", input=given | {"minScore": 2})["data"]["results"]


def test_a_failure_names_tools_as_the_model_knows_them(ask):
    failed = ask("tool", name="bm_edit", input={"identifier": "Kiln"})
    assert failed["failed"] and "bm_edit" in failed["text"] and "edit_note" not in failed["text"]


def test_recall_comes_again_since_the_host_does_not_keep_it(ask):
    for _ in range(2):
        assert "PLUM" in ask("recall", prompt="What opens the pottery kiln lock?")["passages"]
    assert ask("recall", settings={"autoRecall": False}, prompt="pottery kiln lock") == {}


def test_a_turn_is_captured_once_under_its_project(ask, root):
    for _ in range(2):
        ask("capture", settings={"project": "pottery"}, **turn("I prefer tea", "Tea it is."))
    assert captured(root).count("Tea it is.") == 1 and "pottery" in captured(root)


@pytest.mark.parametrize(
    ("said", "settings"),
    [
        ({"trigger": "heartbeat"}, {}),
        ({"trigger": "memory"}, {}),
        ({"origin": "internal_system"}, {}),
        ({"key": "agent:main:subagent:1"}, {}),
        ({"key": "agent:main:cron:1"}, {}),
        ({}, {"autoCapture": False}),
        ({}, {"mode": "agent-memory"}),
    ],
)
def test_some_turns_are_never_captured(ask, root, said, settings):
    ask("spawned", child="agent:main:subagent:1")
    ask("recall", PRIVATE | said, settings, prompt="Unwanted words here")
    ask("capture", PRIVATE | said, settings, **turn("Unwanted words here"))
    ask("capture", **turn("Wanted words", at=2))
    assert "Wanted" in captured(root) and "Unwanted" not in captured(root)


def test_watched_paths_outside_the_workspace_are_followed(ask, root, home, monkeypatch):
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", str(home))
    monkeypatch.setattr("knight.openclaw.watching._REST", 0)
    settings, copies = {"watchPaths": ["docs/", "MEMORY.md"]}, root / "memory/openclaw"

    def found():
        return ask("tool", settings=settings, name="bm_search", input={"query": "otter"})["text"]

    put(home, {"docs/a.md": "otter one", "docs/b.md": "otter two", "other/c.md": "otter three"})
    put(home, {"MEMORY.md": "otter four"})
    assert "one" in found() and "four" in found() and "three" not in found()
    get = ask("tool", settings=settings, name="memory_get", input={"path": "docs/b.md"})
    assert get["text"] == "otter two"
    put(copies, {"docs/b.md": "otter, edited here"})
    put(home, {"docs/a.md": "otter five", "docs/b.md": "otter six"})
    (home / "MEMORY.md").unlink()
    assert "five" in found() and "edited here" in found() and "four" not in found()


def test_a_gateway_sweeps_at_the_interval_with_nobody_asking(root, home, monkeypatch):
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", str(home / "theirs"))
    bridge = Bridge(print)
    bridge.answer({"method": "watch", "serving": True, "settings": {"indexInterval": 0.05}})
    put(home, {"theirs/memory/late.md": "late"})
    deadline = time.monotonic() + 20
    while not (root / "memory/openclaw/memory/late.md").exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    bridge.close()


def test_project_names_a_folder_when_no_path_does(ask, home):
    put(home, {"p/Otter.md": "An otter."})
    put(home, {".basic-memory/config.json": json.dumps({"projects": {"zoo": str(home / "p")}})})
    assert ask("cli", settings={"project": "zoo"}, name="read", text="Otter", input={})["data"]
    state = ask("cli", settings={"project": "zoo"}, name="status")["data"]
    assert state["workspace"] == str(home / "p")


def test_bad_requests_fail_alone_and_leave_a_record_for_doctor(hub, root):
    gone = {"id": 2, "method": "context", "settings": {"projectPath": str(root / "gone")}}
    requests = [[1], {"id": 1, "method": "nonsense"}, gone, {"id": 3, "method": "context"}]
    out = io.BytesIO()
    serve([b"\xff{\n", *(json.dumps(request).encode() for request in requests)], out)
    answers = {a["id"]: a for a in map(json.loads, out.getvalue().splitlines())}
    assert "nonsense" in answers[1]["error"] and "does not exist" in answers[2]["error"]
    assert "result" in answers[3] and hub.agents.hook_failures()


def test_the_manifest_and_the_tool_table_agree_with_the_surface():
    folder = Path(knight.openclaw.__file__).parent / "js"
    surface, manifest = (
        json.loads((folder / name).read_text()) for name in ("surface.json", "openclaw.plugin.json")
    )
    tools = {
        tool["name"]: tool
        for tool in (*surface["tools"], *surface["privateTools"], *surface["memoryTools"])
    }
    assert list(tools) == manifest["contracts"]["tools"] == list(manifest["toolMetadata"])
    assert tools["reflect"]["parameters"] == TOOLS["reflect"].input_schema


def test_a_broken_workspace_keeps_the_synced_red_lines_and_still_seals_a_group(ask, root, knight):
    knight("sync", "--agent", "openclaw")
    put(root, {"knight.config.json": "{"})
    names = ("USER.md", ".knight/openclaw/AGENTS.md")
    files = [{"name": Path(n).name, "path": n, "content": (root / n).read_text()} for n in names]
    personal, rules = ask("bootstrap", GROUP, files=files)
    assert personal is None and "MARK_REDLINES" in rules


def test_only_the_owners_chat_remembers_forgets_and_sees_tasks(ask, root):
    put(root, {"todo.md": "---\nshareable: true\n---\n- [ ] Fire the kiln\n"})
    fact = ask("tool", name="remember", input={"text": "I live in Porto"})["data"]
    moved = {"text": "I live in Munich", "supersedes": fact["id"]}
    calls = {
        "remember": moved,
        "forget": {"id": "I live in Munich"},
        "list_tasks": {},
        "close_task": {"task": "kiln"},
    }
    for name, given in calls.items():
        assert ask("tool", GROUP, name=name, input=given)["failed"]
        assert not ask("tool", name=name, input=given)["failed"]
    assert ask("begin", GROUP)["sharedWithOwner"] and not ask("begin")["sharedWithOwner"]


def test_a_guard_stops_a_command_or_a_write(ask, hub):
    assert not ask("begin")["guarded"]
    hub.learning.add("Use pnpm here.", block=["npm install"], block_writes=["dist/"])
    assert ask("begin")["guarded"]
    patch = "*** Begin Patch\n*** Add File: dist/a.js\n+1\n*** End Patch"
    for name, given in {
        "exec": {"command": "cd web && npm install"},
        "write": {"path": "dist/a.js"},
        "apply_patch": {"input": patch},
    }.items():
        assert "Use pnpm here." in ask("guard", name=name, input=given)
    assert ask("guard", name="exec", input={"command": "pnpm install"}) == ""


def test_the_hosts_own_memory_tools_do_not_reach_a_repositorys_notes(ask, hub, home):
    assert ask("guard", name="memory_search") == ""
    there = hub.working_in(repository(home / "api"))
    path = there.facts.remember("The merger is called zircon").value["file_path"]
    assert "bm_search" in ask("guard", name="memory_search")
    assert ask("guard", name="memory_get", input={"path": path})
    assert ask("guard", name="memory_get", input={"path": "MEMORY.md"}) == ""
    asked = {"query": "merger"}
    assert "zircon" not in ask("tool", name="bm_search", input=asked)["text"]
    assert "zircon" in ask("tool", name="bm_search", input=asked | {"everywhere": True})["text"]


def test_the_paths_that_openclaws_own_search_covers_are_searched(ask, home):
    paths = [{"path": "~/team", "pattern": "runbooks/**/*.md"}]
    put(
        home, {".openclaw/openclaw.json": json.dumps({"memory": {"search": {"extraPaths": paths}}})}
    )
    put(home, {"team/runbooks/pager.md": "Quokka is on call.", "team/pay.md": "Quokka earns well."})
    found = ask("tool", name="bm_search", input={"query": "quokka"})["text"]
    assert "on call" in found and "earns" not in found
