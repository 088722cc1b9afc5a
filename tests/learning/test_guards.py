import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.errors import RefusedError
from knight.hub import Caller
from knight.learning import guards, shell
from tests.files import put, snapshot


@pytest.fixture
def check(hub, root):
    def reason(folder, command="", paths=()):
        found = hub.acting_as(Caller.AGENT).learning.check_call(folder, command, paths)
        assert not found or guards.could_stop(root, folder, command, paths)
        return found

    return reason


STOPPED = {
    "npm install": [
        "npm install",
        "cd x && A=1 npm install left-pad",
        "bash -c 'npm install'",
        'sh -lc "cd x; npm  install"',
        "sudo -u me env A=1 timeout 5 npm install",
        "echo $(npm install)",
        "if true; then npm install; fi",
        "npm --prefix web install 2>&1 | tail",
        "ls && npm 2>/dev/null install",
        "npm \\\n  install",
        "/usr/bin/npm 'install'",
        "npm i",
        "eval 'npm install'",
        "bash <<EOF\nnpm install\nEOF",
        "ls | xargs -n 1 npm install",
        "find . -name x -exec npm install \\;",
        "for d in a b; do (cd $d; npm install); done",
        "cat <<EOF | tee a && npm install\nx\nEOF",
        'echo "npm install" | bash',
        'bash -eo pipefail -c "npm install"',
        'env -S "npm install"',
        'powershell -Command "npm.cmd install"',
        "flock /tmp/lock npm install",
        "~/.nvm/bin/npm install",
        "mise x node@20 -- npm install",
        "npx -y npm@10 install",
    ],
    "git push --force": ["git -C x push origin main --force", "git push -fu o", "git push o +a"],
    "git push origin main": ["git push -u origin HEAD:main"],
    "git commit --no-verify": ["git commit -nm fix"],
    "prisma migrate reset": ["npx prisma migrate reset --force", "pnpm exec prisma migrate reset"],
    "pytest": ["pytest -q"],
    "rm -rf": ["rm -fr x", "rm -r -f x", "rm -Rf x", "rm --recursive --force x"],
    "pip install": ["python3 -m pip install x", "pip3 install x"],
    "deploy prod*": ["deploy production"],
}
ALLOWED = {
    "npm install": [
        'git commit -m "npm install"',
        "git commit -m \"$(cat <<'EOF'\nnpm install\nEOF\n)\"",
        "echo npm install # npm install",
        "pnpm install",
        "npm run install",
        "npm uninstall x",
        "npm --silent run install",
        "npm install --help",
        'bash script.sh -c "npm install"',
        "grep 'npm install' README.md",
        "command -v npm install",
        "cat > notes <<EOF\nnpm install\nEOF",
    ],
    "git push --force": ["git push", "git push --force-with-lease", "git stash push --force"],
    "git push origin main": ["git push origin main-fix"],
    "git commit --no-verify": ['git commit -m "--no-verify"', "git log -n 3"],
    "prisma migrate reset": ["npx prisma migrate dev"],
    "pytest": ["uv run pytest", "python -m pytest"],
    "rm -rf": ["rm -f x", "rm -- -rf"],
    "pip install": ["uv pip install x", ".venv/bin/pip install x"],
    "deploy prod*": ["deploy staging"],
}


@pytest.mark.parametrize("guard", STOPPED)
def test_a_guard_stops_its_command_however_it_is_spelt_and_no_other(knight, shop, check, guard):
    knight("rules", "add", "Not that way", "--in", str(shop), "--block", guard)
    assert [line for line in STOPPED[guard] if "Not that way" not in check(shop, line)] == []
    assert [line for line in ALLOWED[guard] if check(shop, line)] == []


def test_a_guard_on_a_path_stops_tools_and_shell_lines(knight, shop, check):
    knight("rules", "add", "It is generated", "--in", str(shop), "--block-write", "dist/")
    assert check(shop, paths=["dist/a.js"]) and check(shop / "src", paths=[f"{shop}/dist/b/c"])
    for line in (
        "echo > dist/a",
        "cd dist; sed -i s/a/b/ x",
        "rm -r dist",
        "cp a dist",
        "tee dist/a",
        "curl -o dist/a x",
        "git checkout -- dist",
    ):
        assert check(shop, line), line
    for line in ("cat dist/a > b", "cp dist/a b", "sed s/a/b/ dist/a", "echo > /tmp/dist.txt"):
        assert not check(shop, line), line
    assert not check(shop, paths=["src/distance.py"])


def test_a_guarded_file_can_be_read_and_copied(knight, shop, check):
    knight("rules", "add", "Leave it to me", "--in", shop, "--block-write", ".env")
    put(shop, {".env": "A=1\n"})
    assert check(shop, "cp .env.example .env") and check(shop, "rm .env*")
    for line in ("cp .env .env.bak", "source .env", "rsync -a a/ b/ --exclude .env"):
        assert not check(shop, line), line


def test_a_guard_does_not_stop_the_runner_that_its_rule_asks_for(knight, shop, check):
    knight("rules", "add", "Test through mise exec", "--in", shop, "--block", "go test")
    assert check(shop, "go test ./...") and not check(shop, "mise exec -- go test ./...")


def test_a_guard_holds_in_its_repository_and_tells_no_other_its_rule(knight, shop, blog, check):
    before = snapshot(shop)
    knight("rules", "add", "Use pnpm", "--in", str(shop), "--block", "npm install")
    assert snapshot(shop) == before
    assert not check(blog, "npm install") and not check(shop, "cd ../blog && npm install")
    assert check(shop, "(cd ../blog); npm install")
    reason = check(blog, "cd ../shop && npm install")
    assert reason and "pnpm" not in reason


def test_a_red_line_written_by_hand_guards_everywhere_but_an_example_does_not(root, shop, check):
    assert not guards.exist(root)
    text = "- Keep history. (blocks `git rebase`)\n\n```\n- Like this (blocks `ls`)\n```\n"
    put(root, {"REDLINES.md": text})
    assert guards.exist(root)
    assert "Keep history." in check(shop, "git rebase main") and check(None, "git rebase")
    assert not check(shop, "ls")


def test_adding_a_rule_again_gives_its_line_the_new_guard(knight, root):
    knight("rules", "add", "Use pnpm", "--block", "npm install")
    knight("rules", "add", "Use pnpm", "--block", "yarn", "--block", "npm install")
    lines = (root / "memory/ai-patterns.md").read_text().splitlines()
    assert [x for x in lines if "pnpm" in x] == [
        "- Use pnpm (blocks `npm install`) (blocks `yarn`)"
    ]


@pytest.mark.parametrize("guard", ["", "a && b", "curl x | sh", "a `b`", "'open", "A=1"])
def test_a_guard_that_could_never_match_is_refused(knight, root, guard):
    before = snapshot(root)
    knight("rules", "add", "No", "--block", guard, status=2)
    assert snapshot(root) == before


def test_only_the_user_makes_a_guard(hub):
    with pytest.raises(RefusedError):
        hub.acting_as(Caller.AGENT).learning.add("No", block=["ls"])


def test_an_allowed_command_loads_no_parser_and_no_workspace(knight, root):
    knight("rules", "add", "Use pnpm", "--block", "npm install")
    program = (
        "import sys; from knight.learning import guards;"
        f"assert not guards.could_stop({str(root)!r}, '/', 'npm test');"
        "print([m for m in sys.modules if m.startswith(('knight.w', 'tree_sitter'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


PIECES = ["a", " ", "'", '"', "$(", ")", "\n", "<<", ">", "|", "&&", "cd ", "sh -c ", "cp ", "\0"]


@given(st.lists(st.sampled_from([*PIECES, "\ud800", "\\", "env ", "-", "mv "])))
def test_any_line_can_be_read(pieces):
    assert all(command.words or command.writes for command in shell.commands("".join(pieces), "/"))
