"""The dashboard's flows, in Chromium."""

import re
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from knight.conversations.conversation import Conversation
from knight.dashboard import snapshot as file
from tests.dashboard.workspace import MARKUP, SCREENS
from tests.files import put

pytestmark = pytest.mark.browser

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, PROGRAMS)), None)


@pytest.fixture(scope="module")
def browser():
    assert CHROMIUM, "install Chromium to run the browser tests"
    expect.set_options(timeout=20_000)
    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def tab(browser):
    """A page. `requests` has every address that it fetched, and a script's error fails the test."""
    tab, errors = browser.new_page(), []
    tab.requests = []
    tab.on("request", lambda request: tab.requests.append(request.url))
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    tab.close()
    assert not errors


def visit(tab, address, screen=""):
    tab.goto("about:blank")
    tab.goto(f"{address}#/{screen}")
    settle(tab)


def settle(tab):
    tab.wait_for_selector("main:not([aria-busy]) h1")


def row(tab, words, within="main"):
    return tab.locator(f"{within} .rows > li").filter(has_text=words).first


def press(place, name):
    place.get_by_role("button", name=name, exact=True).first.click()


def told(tab, words):
    expect(tab.locator("#toast")).to_contain_text(words)
    settle(tab)


def test_a_candidate_is_accepted_rejected_or_made_a_guard(live, tab, hub, home, sample):
    rules = sample / "memory/ai-patterns.md"
    visit(tab, live.address)
    expect(row(tab, "Run the tests first")).to_contain_text("Forgot to run the tests")
    press(row(tab, "Run the tests first"), "Edit")
    tab.fill("textarea", "Test before pushing")
    tab.keyboard.press("Enter")
    told(tab, "Accepted")
    assert "Test before pushing" in rules.read_text()
    press(tab.locator("#toast"), "Undo")
    told(tab, "Undone")
    assert "Test before pushing" not in rules.read_text()

    press(row(tab, "Run the tests first"), "Reject")
    told(tab, "Rejected")
    expect(tab.locator("#candidates")).not_to_contain_text("Run the tests first")

    expect(row(tab, "not npm")).to_contain_text("bakery-site")
    press(row(tab, "not npm"), "Make a guard")
    press(tab, "Accept as a guard")
    told(tab, "now blocked")
    assert "pnpm" in hub.learning.check_call(home / "bakery-site", "npm install left-pad")


def test_a_refused_change_says_why_and_keeps_what_was_typed(live, tab):
    visit(tab, live.address)
    press(row(tab, "Run the tests first"), "Edit")
    tab.fill("textarea", "word " * 300)
    tab.keyboard.press("Enter")
    expect(tab.locator("#toast .bad")).to_be_visible()
    expect(tab.locator("textarea")).to_have_value("word " * 300)


def test_a_fact_is_corrected_and_then_forgotten(live, tab, hub):
    visit(tab, live.address)
    press(row(tab, "spare key", "#remembered"), "Correct")
    tab.fill("textarea", "The spare key is with the neighbour")
    press(tab, "Save")
    told(tab, "Corrected")
    expect(tab.locator("#remembered")).not_to_contain_text("flowerpot")
    press(row(tab, "neighbour", "#remembered"), "Forget")
    told(tab, "Forgotten")
    assert "neighbour" not in str(hub.search.search("spare key neighbour", history=True))


def test_contradicted_facts_are_settled(live, tab, sample):
    days = [datetime.now(UTC).date() - timedelta(ago) for ago in (300, 200)]
    put(
        sample,
        {"USER.md": "- Lives in Berlin\n", f"memory/{days[0]}.md": "- [fact] I work at Acme"},
    )
    put(
        sample,
        {f"memory/{days[1]}.md": "- [fact] I moved to Munich\n- [fact] I work at Initech now"},
    )
    visit(tab, live.address)
    press(row(tab, "Lives in Berlin", "#contradictions"), "Accept")
    told(tab, "Accepted")
    assert "Munich" in (sample / "USER.md").read_text()
    press(row(tab, "Acme", "#contradictions"), "Both still hold")
    told(tab, "Both are kept")
    assert "Acme" not in str(live.ask("contradictions"))
    press(tab.locator("#toast"), "Undo")
    press(row(tab, "Acme", "#contradictions"), "Keep the later one")
    told(tab, "Corrected")
    assert "@effective" in (sample / f"memory/{days[0]}.md").read_text()


def test_by_keyboard_a_search_opens_a_whole_note_and_back_returns(live, tab):
    visit(tab, live.address)
    tab.keyboard.press("/")
    tab.keyboard.type("cone ten")
    expect(tab.locator(".rows > li").first).to_contain_text("Fires at cone ten")
    settle(tab)
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(tab.locator(".note .target")).to_contain_text("cone ten")
    expect(tab.locator(".note .target")).to_be_in_viewport()
    expect(tab.locator(".note del")).to_contain_text("cone six")
    expect(tab.locator(".note a:not([href])")).to_have_text("Nowhere")

    tab.locator(".note a[href]").press("Enter")
    expect(tab.locator(".note .target")).to_have_text("Recipe")
    expect(tab.locator("#backlinks .rows > li")).to_have_count(1)
    tab.reload()
    expect(tab.locator("main h1")).to_have_text("Glaze")
    for heading in ("Kiln", "Search", "Review"):
        tab.evaluate("history.back()")
        expect(tab.locator("main h1")).to_have_text(heading)


def test_by_keyboard_a_task_is_ticked_off_and_brought_back(live, tab, sample):
    visit(tab, live.address, "tasks")
    for key in ("Tab", "Enter", "Tab"):  # Skip to the content, and go to its first control.
        tab.keyboard.press(key)
    expect(tab.locator(":focus")).to_have_attribute("aria-label", re.compile("library books"))
    tab.keyboard.press("Space")
    told(tab, "Done")
    assert "[x] Return the library books" in (sample / "memory/errands.md").read_text()
    expect(tab.locator("li:focus")).to_contain_text("allotment rent")
    tab.keyboard.press("u")
    told(tab, "Undone")
    row(tab, "library books").get_by_role("link").click()
    expect(tab.locator(".note .target")).to_contain_text("library books")


def test_a_repository_shows_what_prompts_were_given_and_can_be_sealed(live, tab, hub, home):
    hub.learning.add("Use pnpm.", home / "bakery-site", block=["yarn"])
    talk = Conversation("claude", "1", home / "bakery-site")
    hub.conversations.brief(talk)
    hub.conversations.recall(talk, "Where is the spare key to the shed?")
    visit(tab, live.address, "repositories")
    tab.get_by_role("link", name="bakery-site").click()
    expect(tab.locator("#standing")).to_contain_text("Send the refund")
    expect(tab.locator("#pitfalls")).to_contain_text("pnpm check")
    expect(tab.locator("#rules")).to_contain_text("blocks yarn")
    row(tab, "Where is the spare key", "#given").locator("summary").click()
    expect(tab.locator("#given [open]")).to_contain_text(
        re.compile("matches the prompt.*flowerpot")
    )
    press(tab, "Seal")
    told(tab, "Sealed")
    expect(tab.locator(".heading .tag")).to_have_text("Sealed")

    tab.click("nav >> text=Timeline")
    press(row(tab, "seal bakery-site", "#changes"), "Undo")
    press(tab, "Undo this change")
    told(tab, "Undone")
    assert not any(it["sealed"] for it in live.ask("repositories"))


def test_the_page_follows_a_file_that_is_saved_elsewhere(live, tab, sample):
    visit(tab, live.address, "timeline")
    put(sample, {"memory/2020-03-01.md": "- An afterthought\n"})
    expect(row(tab, "Today", "#days")).to_contain_text("2020-03-01")


def test_a_long_list_says_what_it_leaves_out(live, tab, sample):
    put(sample, {"memory/chores.md": "".join(f"- [ ] Chore {n}\n" for n in range(110))})
    visit(tab, live.address, "tasks")
    total = live.ask("tasks")["total"]
    for shown in (25, 75):
        expect(tab.locator(".more").first).to_contain_text(f"{shown} of {total}")
        press(tab, "Show more")
    expect(tab.locator(".task")).to_have_count(total)
    row(tab, "Chore 109").get_by_role("link").click()
    expect(tab.locator("main h1")).to_have_text("chores")
    tab.evaluate("history.back()")
    expect(row(tab, "Chore 109")).to_be_in_viewport()


def test_problems_and_cuts_are_on_the_first_screen_and_sizes_add_up(live, tab, sample):
    put(sample, {"MEMORY.md": "".join(f"- {n}: {'tea ' * 250}\n" for n in range(30))})
    visit(tab, live.address)
    expect(tab.locator(".attention")).to_contain_text(re.compile(r"problem.*part of MEMORY\.md"))
    tab.click("text=See health")
    agent = row(tab, "cut to fit", "#agents")
    agent.locator("summary").click()
    sizes = agent.locator("td:last-child").all_inner_texts()
    *parts, total = (int(size.removesuffix(" characters").replace(",", "")) for size in sizes)
    assert sum(parts) == total and len(parts) > 2
    row(tab, "Nowhere", "#findings").get_by_role("link").click()
    expect(tab.locator(".note .target")).to_contain_text("Nowhere")


def test_a_new_workspace_says_what_to_do_next(knight, serve, tab):
    knight("setup", "--yes", "--no-heartbeat")
    visit(tab, serve().address)
    expect(tab.locator("#steps li")).to_have_count(3)
    expect(tab.locator("#steps li").first).to_contain_text("knight connect --all")


def test_the_map_moves_to_a_note_zooms_and_colours_subfolders(live, tab):
    def picture():
        tab.wait_for_selector("#map[data-settled]")
        return tab.evaluate("document.getElementById('map').toDataURL()")

    visit(tab, live.address, "map")
    expect(tab.locator(".legend")).to_contain_text(re.compile("memory/projects.*memory/references"))
    whole = picture()
    press(tab, "Zoom in")
    assert picture() != whole
    press(tab, "Show the whole map")
    assert picture() == whole

    tab.fill(".finder input", "glaze")
    press(tab, "Glaze")
    press(tab, "All notes")
    picture()
    tab.click("#map")  # Its centre, where the note that was picked now is.
    expect(tab.locator(".picks h2")).to_have_text("Glaze")


@pytest.mark.parametrize("form", ["live", "file"])
def test_notes_stay_text_and_nothing_is_fetched(live, tab, knight, sample, form):
    knight("dashboard", "--no-open")
    address = live.address if form == "live" else (sample / "dashboard.html").as_uri()
    for screen in ("search?q=quince", "map", "tasks"):
        visit(tab, address, screen)
        if screen == "map":
            tab.fill(".finder input", "odd")
        expect(tab.locator("main")).to_contain_text(MARKUP)
    row(tab, "Quince").get_by_role("link").click()
    expect(tab.locator(".note")).to_contain_text("<script>ran()</script>")
    expect(tab.locator("img, main script, a[href^=javascript]")).to_have_count(0)
    expect(tab).to_have_title(f"Odd {MARKUP} · Knight")
    own = (address.partition("?")[0], "data:", "about:")
    assert [url for url in tab.requests if not url.startswith(own)] == []


def test_without_the_token_a_browser_sees_nothing(live, tab):
    tab.goto(f"http://{live.host}/#/search")
    expect(tab.locator("body")).to_contain_text("Open the whole address")
    tab.goto(f"{live.first_address}")
    settle(tab)
    assert tab.url == live.address


def test_the_file_is_read_only_and_says_where_it_is_abridged(sample, knight, tab, monkeypatch):
    monkeypatch.setattr(file, "MOST_WHOLE", 0)
    put(sample, {"memory/chores.md": "".join(f"- [ ] Chore {n}\n" for n in range(520))})
    knight("dashboard", "--no-open")
    address = (sample / "dashboard.html").as_uri()
    for screen in SCREENS:
        visit(tab, address, screen)
        expect(tab.locator(".notice.bad:not(.attention *), .tick")).to_have_count(0)
    visit(tab, address)
    expect(tab.locator("#candidates")).to_contain_text("knight rules accept")
    expect(tab.get_by_role("button", name=re.compile("Accept|Forget"))).to_have_count(0)
    tab.fill("#search", "celadon")
    expect(tab.locator("main")).to_contain_text("openings")
    row(tab, "Glaze").get_by_role("link").click()
    expect(tab.locator(".notice")).to_contain_text("only the opening")
    visit(tab, address, "tasks")
    tab.evaluate("history.replaceState({tasks: 1000}, ''); dispatchEvent(new Event('hashchange'))")
    expect(tab.locator(".more").first).to_contain_text(re.compile("500 of 5.*abridged"))


def test_every_screen_fits_a_phone_and_speaks_chinese(live, tab, sample):
    put(sample, {"knight.config.json": '{"language": "zh-CN"}'})
    tab.set_viewport_size({"width": 340, "height": 640})
    for screen in SCREENS:
        visit(tab, live.address, screen)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 340, screen
        own = tab.locator("nav .label, section > h2, .empty, button:not(.bare)").all_inner_texts()
        assert all(re.search("[一-鿿]", text) for text in own if text), screen
    expect(tab.locator("#findings .rows p").first).to_contain_text(re.compile("[一-鿿]"))


def test_the_theme_is_remembered_by_the_next_dashboard(live, serve, tab, knight, sample):
    def is_dark():
        colour = tab.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", colour)[0]) < 50

    tab.emulate_media(color_scheme="dark")
    knight("dashboard", "--no-open")
    page = (sample / "dashboard.html").as_uri()
    for first, second in ((live.address, serve().address), (page, page)):
        visit(tab, first)
        assert is_dark()
        tab.click("#theme")
        visit(tab, second)
        assert not is_dark()
