"""The dashboard's main flows, in Firefox."""

import pytest

from tests.dashboard.marionette import DOWN, ENTER, firefox
from tests.dashboard.workspace import MARKUP, SCREENS

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def fox(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as driven:
        yield driven


def visit(fox, address, screen=""):
    fox.send("Navigate", url="about:blank")
    fox.send("Navigate", url=f"{address}#/{screen}")
    fox.find("main:not([aria-busy]) h1")


def test_every_screen_is_drawn_live_and_from_the_file(live, fox, knight, sample):
    knight("dashboard", "--no-open")
    for address in (live.address, (sample / "dashboard.html").as_uri()):
        for screen in SCREENS:
            visit(fox, address, screen)
            assert not fox.run("document.querySelector('.notice.bad')?.textContent"), screen
        visit(fox, address, "map?note=memory/kiln.md")
        fox.find("#map[data-settled]")
        fox.click(".picks a.primary")
        fox.shows(".note del", "cone six")
        visit(fox, address, "tasks")
        fox.shows("main", MARKUP)
        assert fox.run("document.images.length") == 0


def test_changes_are_made_and_undone(live, fox, sample):
    rules = sample / "memory/ai-patterns.md"
    candidate = next(it for it in live.ask("candidates")["items"] if "tests" in it["text"])
    visit(fox, live.address)
    fox.click(f"[data-key='{candidate['id']}'] > .actions button:nth-child(2)")
    fox.type("textarea", f", always{ENTER}")
    fox.shows("#toast", "Accepted")
    assert ", always" in rules.read_text()
    fox.click("#toast .undo")
    fox.shows("#toast", "Undone")
    assert ", always" not in rules.read_text()

    visit(fox, live.address, "tasks")
    fox.click(".tick")
    fox.shows("#toast", "Done")
    assert "[x] Return the library books" in (sample / "memory/errands.md").read_text()


def test_a_search_opens_a_note_and_back_returns(live, fox):
    visit(fox, live.address)
    fox.type("#search", "cone ten")
    fox.shows(".rows > li", "cone ten")
    fox.type("#search", DOWN)
    fox.type(":focus", ENTER)
    fox.shows(".note .target", "cone ten")
    fox.send("Back")
    fox.shows("main h1", "Search")


def test_the_token_is_needed_and_the_theme_is_remembered(live, serve, fox):
    fox.send("Navigate", url=f"http://{live.host}/")
    fox.shows("body", "Open the whole address")
    visit(fox, live.address)
    fox.click("#theme")
    visit(fox, serve().address)
    assert fox.run("getComputedStyle(document.body).backgroundColor") == "rgb(21, 23, 22)"
