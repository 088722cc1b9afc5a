import time

import pytest

from knight.conversations.calls import ToolCall
from knight.learning import briefing
from tests.learning.history import candidates, only, say, texts

NO_PYTHON = [("python build.py", "zsh: command not found: python"), "python3 build.py"]
EDIT = ToolCall("Edit", {"file_path": "a.py"}, "worked")
HEADING = "kept failing"


def twice(hub, folder, calls):
    for day in (1, 2):
        say(hub, "Carry on", day, folder=folder, calls=calls)


@pytest.mark.parametrize(
    ("failed", "error", "then", "rule", "guard"),
    [
        (
            "python x.py",
            "bash: python: command not found",
            ["python3 x.py"],
            "Use `python3`, not `python`, which",
            "python",
        ),
        (
            "pytest -q tests/a.py",
            "(eval):1: command not found: pytest",
            ["uv run pytest -q tests/a.py"],
            "Use `uv run pytest`, not `pytest`, which",
            "pytest",
        ),
        (
            "cd web && tsc --noEmit",
            "bash: line 1: tsc: command not found",
            ["cd web && npx tsc --noEmit"],
            "Use `npx tsc`, not `tsc`, which",
            "tsc",
        ),
        (
            "ruff check .",
            "sh: 1: ruff: not found",
            ["which ruff", ".venv/bin/ruff check ."],
            "Use `.venv/bin/ruff`, not `ruff`, which",
            "ruff",
        ),
        (
            "docker-compose up -d",
            "zsh: command not found: docker-compose",
            ["docker compose up -d"],
            "Use `docker compose`, not `docker-compose`, which",
            "docker-compose",
        ),
        (
            "npm run typecheck",
            'npm error Missing script: "typecheck"',
            ["npm run type-check"],
            "Use `npm run type-check`, not `npm run typecheck`, which",
            "npm run typecheck",
        ),
        (
            "make tests",
            "make: *** No rule to make target 'tests'.  Stop.",
            ["make check"],
            "Use `make check`, not `make tests`, which",
            "make tests",
        ),
        (
            "grep -P 'a+' x.txt",
            "grep: invalid option -- P",
            ["grep -E 'a+' x.txt"],
            "Use `grep -E`, not `grep -P`, which",
            "grep -P",
        ),
        (
            "timeout 30 cargo test",
            "zsh: command not found: timeout",
            ["cargo test"],
            "Do not run `timeout`: it",
            "timeout",
        ),
        (
            "pip install httpx",
            "error: externally-managed-environment",
            ["uv pip install httpx"],
            "Use `uv pip install`, not `pip install`, which",
            "pip install",
        ),
        (
            "pytest",
            "bash: pytest: command not found",
            ["source .venv/bin/activate && pytest"],
            "Precede `pytest` with `source .venv/bin/activate`, or it",
            None,
        ),
        (
            "cargo test",
            "error: could not find `Cargo.toml` in `/shop`",
            ["cd core && cargo test"],
            "Precede `cargo test` with `cd core`, or it",
            None,
        ),
    ],
)
def test_a_command_that_fails_twice_is_a_pitfall_and_a_candidate(
    hub, shop, brief, failed, error, then, rule, guard
):
    twice(hub, shop, [(failed, error), *then])
    candidate = only(candidates(hub))
    assert candidate["text"].startswith(rule)
    assert (candidate["repository"], candidate["count"]) == ("example.com/me/shop", 2)
    assert candidate["guard"] == (guard and {"command": guard, "would_have_stopped": 2})
    assert error.replace("  ", " ") in brief(shop).replace("\\", "").partition(HEADING)[2]


@pytest.mark.parametrize(
    "calls",
    [
        [("pytest", "FAILED tests/a.py::test_b - assert 1 == 2"), EDIT, "pytest"],
        [("npm test", "AssertionError: expected 'unknown option' to be empty"), "npm test -- a"],
        [("go build ./...", "main.go:3:2: undefined: x"), "go vet ./..."],
        [("git merge main", "CONFLICT (content): Merge conflict in a.py"), "git merge --abort"],
        [("git push", "error: failed to push some refs"), "git push --force"],
        [("git commit -m a", "husky - pre-commit script failed"), "git commit -m a --no-verify"],
        [("jq . a.json", "bash: jq: command not found"), "jq . a.json"],
    ],
)
def test_failures_of_the_code_or_of_the_moment_teach_nothing(hub, shop, brief, calls):
    twice(hub, shop, calls)
    assert not candidates(hub) and HEADING not in brief(shop)


@pytest.mark.parametrize(
    ("failed", "error", "fix", "worked"),
    [
        (
            "npm install",
            "npm error code ERESOLVE",
            "npm install --legacy-peer-deps",
            "npm install --legacy-peer-deps",
        ),
        (
            "sed -i 's/a/b/' x.css",
            'sed: 1: "x.css": invalid command code x',
            "sed -i ''",
            "sed -i '' 's/a/b/' x.css",
        ),
    ],
)
def test_a_command_that_works_with_one_more_word_has_not_lapsed(
    hub, shop, failed, error, fix, worked
):
    twice(hub, shop, [(failed, error), worked])
    for day in (3, 4):
        say(hub, "Go on", day, folder=shop, calls=[worked])
    candidate = only(candidates(hub))
    assert candidate["text"].startswith(f"Use `{fix}`, since") and not candidate["guard"]


def test_a_script_that_lacks_something_else_is_not_forbidden(hub, shop, brief):
    twice(hub, shop, [("npm run build", "sh: vite: command not found")])
    assert not candidates(hub) and "vite: command not found" in brief(shop).partition(HEADING)[2]


def test_a_pitfall_needs_two_conversations_and_stays_in_its_repository(hub, shop, blog, brief):
    say(hub, "Build it", folder=shop, calls=NO_PYTHON * 3)
    assert HEADING not in brief(shop)
    say(hub, "Build it", 2, folder=shop, calls=NO_PYTHON)
    assert HEADING in brief(shop) and "python" not in brief(blog)
    listed = only(hub.learning.pitfalls("example.com/me/shop"))
    assert (listed["command"], listed["fix"], listed["conversations"]) == ("python", "python3", 2)
    assert not hub.learning.pitfalls("example.com/me/blog")


def test_a_pitfall_lapses_when_its_command_works_and_returns_with_the_failure(hub, shop, brief):
    twice(hub, shop, NO_PYTHON)
    no_proof = ["python a.py | tail", "uv run python a.py", ". env/bin/activate && python a.py"]
    say(hub, "Go on", 3, folder=shop, calls=no_proof)
    assert HEADING in brief(shop)
    say(hub, "I installed it", 4, folder=shop, calls=["python other.py"])
    assert HEADING not in brief(shop) and not candidates(hub)
    say(hub, "Another machine", 5, folder=shop, calls=NO_PYTHON)
    assert HEADING in brief(shop)


def test_a_start_reads_only_so_much_of_the_history_and_the_next_goes_on(
    hub, shop, brief, monkeypatch
):
    monkeypatch.setattr(briefing, "_HOOK_BUDGET", 1)
    twice(hub, shop, NO_PYTHON)
    time.sleep(0.03)  # A note that was only just saved is not cached.
    assert HEADING not in brief(shop)
    assert HEADING in brief(shop)


def test_a_known_failure_is_answered_with_its_fix(hub, shop, blog, hook):
    def fail(folder, error="zsh: command not found: python"):
        call = {"tool_name": "Bash", "tool_input": {"command": "python other.py"}}
        return hook("PostToolUseFailure", folder, **call, error=f"Exit code 127\n{error}")

    assert not fail(shop)
    say(hub, "Build it", folder=shop, calls=NO_PYTHON)
    assert "`python3`" in fail(shop)
    assert not fail(blog) and not fail(shop, "SyntaxError: invalid syntax")


def test_a_failure_in_several_repositories_is_proposed_once_for_everywhere(hub, shop, blog):
    twice(hub, shop, NO_PYTHON)
    twice(hub, blog, NO_PYTHON)
    candidate = only(candidates(hub))
    assert (candidate["repository"], candidate["count"]) == (None, 4)


def test_a_file_that_agents_keep_looking_for_in_the_wrong_place(hub, shop):
    missing = ToolCall("Read", {"file_path": "app.yml"}, "failed", "File does not exist.")
    twice(hub, shop, [missing, ToolCall("Read", {"file_path": "app.yaml"}, "worked")])
    assert texts(hub) == ["Use `app.yaml`, since `app.yml` does not exist."]


def test_a_rule_shows_failures_before_and_since_and_calls_stopped(knight, hub, shop, hook):
    twice(hub, shop, NO_PYTHON)
    knight("rules", "accept", only(candidates(hub))["id"], "--guard")
    call = {"tool_name": "Bash", "tool_input": {"command": "cd a && python b.py"}}
    assert "python3" in hook("PreToolUse", shop, **call)
    say(hub, "Once more", folder=shop, calls=NO_PYTHON, day=None)
    listed = knight("rules", "list", "--json").json
    rule = only(listed["rules"])
    assert (rule["before"], rule["after"], rule["stopped"]) == (2, 1, 1)
    assert rule["blocks"] == ["python"] and not listed["candidates"]


def test_a_rule_that_the_user_adds_takes_over_the_failures_that_it_is_about(knight, hub, shop):
    twice(hub, shop, NO_PYTHON)
    knight("rules", "add", "Say python3", "--in", shop, "--block", "python")
    listed = hub.learning.rules()
    assert only(listed["rules"])["before"] == 2 and not listed["candidates"]
