"""The manual says what the code does."""

import re
import shlex

import pytest

from knight.cli.commands import MODULE_OF
from knight.cli.parser import commands_named, parse
from tests.manual.reference import FOLDER, ROOT, pages

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def command_lines(page):
    for block in blocks(page, "sh"):
        for line in block.replace("\\\n", " ").split("\n"):
            if line.startswith("knight "):
                words = shlex.split(line, comments=True)
                end = next((at for at, word in enumerate(words) if word in ("|", "<", ">")), None)
                yield words[1:end]


def test_the_reference_is_current():
    stale = [path.name for path, text in pages().items() if path.read_text("utf-8") != text]
    assert not stale, "run `python -m tests.manual.reference`"


@pytest.mark.parametrize("name", MODULE_OF)
def test_every_command_has_help_with_an_example(knight, name):
    assert f"knight {name}" in knight(name, "--help").out.partition("example:")[2]
    assert all(o.details.get("help") for c in commands_named(name) for o in c.options)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_parse(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        linked = page.parent / target if target else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), (target, anchor)
    for words in command_lines(page):
        assert parse(words)[0].name.split()[0] == words[0]


def test_the_tour_runs(knight, home):
    for words in command_lines(ROOT / "docs/tour.md"):
        knight(*words, *["--no-open"] * (words[0] == "dashboard"))
    rules = (home / ".claude/rules/knight.md").read_text()
    assert "Run the tests before merging" in rules and "metric units" in rules


def test_the_python_example_runs(root, capsys):
    exec(blocks(FOLDER / "python.md", "python")[0])
    assert "blue flowerpot" in capsys.readouterr().out
