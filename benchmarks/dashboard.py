"""Time the dashboard in Chromium: the first screen, a search, the other screens, and the file.

    python benchmarks/dashboard.py DOCS [--notes 10000]

The workspace is that of `interfaces.py`. A screen's time runs from the start of its navigation
until every part of it is drawn. The first screen is opened as soon as the address is printed, on a
server that has answered nothing. A search runs from Enter until its results are drawn.
"""

import argparse
import re
import shutil
import signal
import socket
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from interfaces import linked, prepare
from playwright.sync_api import Page, sync_playwright
from speed import make_notes, make_questions, seconds
from systems import Knight

SEARCHES = 20
DRAWN = """async ([selector, start]) => {
  do await new Promise((resolve) => setTimeout(resolve, 2));
  while (!document.querySelector(selector));
  return performance.now() - start;
}"""
WHOLE = "main:not([aria-busy]) h1"
SEARCH = f"""(query) => {{
  const [field, start] = [document.getElementById("search"), performance.now()];
  field.value = query;
  field.form.requestSubmit();
  return ({DRAWN})(["main:not([aria-busy]) .rows", start]);
}}"""
OPEN = f"""async ([hash, selector]) => {{
  const start = performance.now();
  location.hash = hash;
  await new Promise((resolve) => addEventListener("hashchange", resolve, {{ once: true }}));
  return ({DRAWN})([selector, start]);
}}"""


@contextmanager
def served(knight: Knight) -> Iterator[str]:
    """The address of a new live dashboard."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [knight.program, "dashboard", "--port", str(port), "--no-open"]
    with subprocess.Popen(command, env=knight.env, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)


def first_screen(tab: Page, address: str, label: str) -> Iterator[tuple[str, float]]:
    tab.goto("about:blank")
    tab.goto(address, wait_until="commit")
    yield f"{label}: candidates", tab.evaluate(DRAWN, ["#candidates :is(.rows, .empty)", 0])
    yield f"{label}: whole", tab.evaluate(DRAWN, [WHOLE, 0])


def one_run(
    knight: Knight, tab: Page, questions: list[str], note: str
) -> Iterator[tuple[str, float]]:
    """Each step's label and milliseconds."""
    with served(knight) as address:
        yield from first_screen(tab, address, "First screen, new server")
        yield from first_screen(tab, address, "First screen, reloaded")
        for question in questions:
            yield "Search", tab.evaluate(SEARCH, question)
        for screen in (f"note/{note}", "search", "repositories", "timeline", "tasks", "health"):
            yield f"Open {screen.partition('/')[0]}", tab.evaluate(OPEN, [f"/{screen}", WHOLE])
        yield "Open map, until it is laid out", tab.evaluate(OPEN, ["/map", "#map[data-settled]"])
    file = knight.home / "dashboard.html"
    yield (
        "Write the file",
        1000 * seconds(knight.run, "dashboard", "--no-open", "--output", str(file)),
    )
    yield from first_screen(tab, file.as_uri(), "First screen of the file")


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("source", type=Path, help="a folder with over 2 MB of Markdown")
    parser.add_argument("--notes", type=int, default=10_000, help="how many notes (10000)")
    parser.add_argument("--runs", type=int, default=5, help="runs for each median (5)")
    parser.add_argument("--no-model", action="store_true", help="search by keyword alone")
    parser.add_argument("--home", type=Path, help="keep the workspace here, for the next run")
    args = parser.parse_args()
    notes = linked(make_notes(args.source, args.notes))
    questions = make_questions(make_notes(args.source, 1000))
    times = defaultdict(list)
    with Knight({}, home=args.home) as knight, sync_playwright() as playwright:
        knight.env |= {"KNIGHT_MODEL": "none"} if args.no_model else {}
        prepare(knight, notes)
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for run in range(args.runs):
            asked = [questions[(run * SEARCHES + n) % len(questions)] for n in range(SEARCHES)]
            for label, milliseconds in one_run(knight, tab, asked, list(notes)[run]):
                times[label].append(milliseconds)
    print("| | Median (ms) | Slowest (ms) |\n|---|---|---|")
    for label, runs in times.items():
        print(f"| {label} | {statistics.median(runs):,.0f} | {max(runs):,.0f} |")


if __name__ == "__main__":
    main()
