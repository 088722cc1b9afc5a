import json
import re
import shutil
import subprocess

import pytest

from tests.files import put, snapshot

KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
MARKUP = "</script><img src=x onerror=\"document.title='ran'\">"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)

PROJECTS = """# Projects
## Active Projects
| Name | Status | Priority | One-liner |
|---|---|---|---|
| [Kiln](memory/kiln.md) | 🟢 | high | Fire by spring |
| Loom | inactive | low | |
## Archived Projects
| Name | Status |
|---|---|
| Boat | active |
"""
RULES = """# Patterns
1. Give prices in euros.
## Self-check triggers
| Pattern | Trigger |
|---|---|
| Guessing | No source was opened |
| Padding | A reply runs long |
"""


@pytest.fixture
def page(root, knight):
    knight("setup", "--yes", "--user-name", "the tester", "--no-heartbeat")
    put(
        root,
        {
            "PROJECTS.md": PROJECTS,
            "memory/ai-patterns.md": RULES,
            "memory/kiln.md": f"---\ntitle: Kiln\n---\nUses [[Glaze]]. Key {KEY}\n- [ ] Buy clay\n",
            "memory/glaze.md": "---\ntitle: Glaze\n---\nCeladon <private>diary</private>\n",
            "memory/odd.md": f"---\ntitle: >-\n  Odd {MARKUP}\n---\n- [ ] `{MARKUP}`\n",
            "memory/affair.md": "---\nprivate: true\n---\nConfidential [[Kiln]]\n",
        },
    )
    for context in ("Firing", "Glazing"):
        knight("reflect", "--context", context, "--what_failed", "Opened the kiln too early")
    knight("dashboard", "--no-open")
    return root / "dashboard.html"


def data_of(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page.read_text())[1])


def test_the_counts_are_right(page):
    data = data_of(page)
    wanted = {"links": 2, "active_projects": 1, "open_tasks": 2, "reflections": 2, "rules": 3}
    assert data["counts"].items() >= wanted.items()
    assert [project["name"] for project in data["projects"]] == ["Kiln", "Loom"]
    assert [candidate["count"] for candidate in data["candidates"]] == [2]
    assert data["activity"][-1]["reflections"] == 2


def test_secrets_stay_out(page):
    assert not re.search(f"{KEY}|diary|Confidential|affair", page.read_text())


def test_the_page_is_owner_only_and_ignored_by_git(page, root, knight):
    knight("dashboard", "--no-open", "--output", root / "pages/my [1].html")
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    for path in (page, root / "pages/my [1].html"):
        assert path.stat().st_mode & 0o777 == 0o600
        subprocess.run(["git", "check-ignore", "-q", path], cwd=root, check=True)


def test_a_page_that_knight_did_not_write_is_kept(page, root, knight):
    page.write_text("<h1>Made by hand</h1>")
    said = knight("dashboard", "--no-open").out
    [copy] = root.glob(".knight-backups/*.html")
    assert copy.read_text() == "<h1>Made by hand</h1>" and copy.name in said
    assert data_of(page)["counts"]["links"] == 2


def test_another_file_is_not_overwritten(page, root, knight):
    before = snapshot(root)
    result = knight("dashboard", "--no-open", "--output", root / "MEMORY.md", status=1)
    assert "not a dashboard" in result.err
    assert snapshot(root) == before


@pytest.fixture
def tab():
    from playwright.sync_api import sync_playwright

    assert CHROMIUM, "install Chromium to run the browser tests"
    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet).new_page()
        tab.seen = []
        tab.on("request", lambda request: tab.seen.append(request.url))
        tab.on("pageerror", lambda error: tab.seen.append(error))
        tab.on("console", lambda message: tab.seen.append(message.text))
        yield tab


@pytest.mark.browser
def test_notes_are_explored_by_keyboard_and_stay_text(page, tab):
    tab.goto(page.as_uri())
    tab.wait_for_selector("#map[data-settled]")
    tab.fill("#filter", "celadon")
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    assert "memory/glaze.md" in tab.inner_text("#preview")
    for key in ("Tab", "Tab", "Enter"):
        tab.keyboard.press(key)
    assert tab.inner_text("#preview h3") == "Kiln"
    tab.keyboard.press("Escape")
    tab.keyboard.press("Control+A")
    tab.keyboard.type("odd")

    assert MARKUP in tab.inner_text("#matches") and MARKUP in tab.inner_text("#tasks")
    assert (tab.title(), tab.locator("img").count()) == ("Context for the tester", 0)
    assert tab.seen == [page.as_uri()]


@pytest.mark.browser
def test_it_fits_a_phone_follows_the_theme_and_speaks_chinese(page, root, knight, tab):
    put(root, {"knight.config.json": '{"language": "zh-CN"}'})
    knight("dashboard", "--no-open")
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.emulate_media(color_scheme="dark")
    tab.goto(page.as_uri())

    def brightness():
        return int(re.search(r"\d+", tab.evaluate("getComputedStyle(document.body).background"))[0])

    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert tab.inner_text("#health h2") == "健康状况"
    assert brightness() < 50
    tab.click("#theme")
    assert brightness() > 200
