import re

import pytest

from tests.files import put, repository

ERROR = "ImportError: libvips.so.42: cannot open shared object file"
FIX = "The slim base image lacks libvips, so I added `libvips42` to the apt line."
RETRY = "Retry with a growing delay, because the gateway rate-limits bursts:"
CODE = "```python\nfor attempt in range(5):\n    sleep(2**attempt)\n```"
CHORES = {
    "cart": "The cart keeps its items in a signed cookie.",
    "coupon": "Coupons are checked against the expiry date in UTC.",
    "search": "Product search ranks by sales in the last week.",
    "footer": "The footer links to the privacy page.",
}


@pytest.fixture(params=["keywords", "model"])
def month(request, talk, wait, home, shop, blog):
    """Four weeks in four repositories. The shop's build broke in the first."""
    if request.param == "model":
        request.getfixturevalue("with_model")
    client = repository(home / "clients/acme/shop", "git@example.com:acme/shop.git")
    notes = repository(home / "code/scraper")
    broken = talk(shop).say(
        "The Docker build fails, can you look?",
        f"I found the cause.\n\n{FIX}",
        ("docker build .", ERROR),
        "Dockerfile",
        ("docker build .", ""),
    )
    broken.say("try again", "Fixed, the image builds now.")
    talk(shop).say("How should we handle payment gateway timeouts?", f"{RETRY}\n\n{CODE}", "pay.py")
    talk(client).say("We decided to move the payment gateway to Zircon.", "Noted.")
    talk(blog).say("The build has an error", "The build error was a stale Hugo cache.", "hugo.toml")
    talk(notes).say("Handle gateway timeouts in the crawler", "It now skips the host.", "crawl.py")
    for name, reply in CHORES.items():
        wait(days=7)
        talk(shop).say(f"Rework the {name} component", reply, f"{name}.py").say(
            "push and create a PR", f"Pushed, and opened a PR for the {name}."
        )
    return client


def test_a_month_in_four_repositories(talk, knight, home, shop, month):
    given = []

    def ask(prompt):
        given.append(talk(shop).ask(prompt))
        return given[-1]

    assert "libvips42" in ask("What was the fix for that build error?")
    assert "Dockerfile" in given[-1]
    trace = f'Traceback (most recent call last):\n  File "app.py", line 9, in <module>\n{ERROR}'
    for pasted in (ERROR, trace, f"Help:\n```\n{trace}\n```", f"```text\n{ERROR}\n```"):
        assert "libvips42" in ask(pasted), pasted
    assert "libvips42" not in ask("ModuleNotFoundError: No module named 'yaml'")
    assert re.search(
        rf"{RETRY}\s+```python\s+for attempt.*\s+sleep.*\s+```",
        ask("How do we handle payment gateway timeouts?"),
    )
    for chore in ("push and create a PR", "Commit, then push.", "fix lint", "Why does this fail?"):
        assert ask(chore) == "", chore
    assert "Rework the footer" in ask("Where did we leave off?")
    given.append(talk(shop).start())
    assert not re.search("Zircon|Hugo|crawl", "".join(given))

    named = "What did we decide about the payment gateway in scraper?"
    assert "skips the host" in talk(home).ask("How does scraper handle gateway timeouts?")
    assert "Zircon" not in talk(home).ask(named)
    assert "Zircon" in talk(month).ask("Where does the payment gateway move to?")


@pytest.mark.parametrize("paste", ["help\n```\n{}\n```", "{}", "Same again:\n{}\nAny idea?"])
def test_output_without_the_usual_words_brings_its_fix(talk, shop, paste):
    line = "ld: library not found for -lzstd"
    talk(shop).say("Build the wheel", "It links after `brew install zstd`.", ("make", line))
    steps = [f"compiling unit {number} of the extension with its flags" for number in range(30)]
    output = "\n".join([*steps[:15], line, *steps[15:]])
    assert "brew install zstd" in talk(shop).ask(paste.format(output))


def test_one_clear_answer_comes_without_what_only_resembles_it(with_model, talk, root, shop):
    near = ["Send the invoice", "The order form is plain HTML", "Keep emails short"]
    put(root, {f"{at}.md": f"- {line}\n" for at, line in enumerate(near)})
    talk(shop).say("We decided to send order emails with Postbox.", "They go out.", "mail.py")
    given = talk(shop).ask("What do we send the order emails with?")
    assert given.splitlines()[3:-1] == [
        "- [decision] We decided to send order emails with Postbox. (User)"
    ]


def test_an_answer_in_the_words_of_its_question_is_no_copy_of_it(talk, shop):
    talk(shop).say("The staging database for the bakery is called quokka.", "Noted.")
    assert "quokka" in talk(shop).ask("What is the bakery's staging database called?")


def test_a_sealed_repository_stays_closed_to_a_prompt_that_names_it(talk, knight, home, blog):
    talk(blog).say("We decided to move the comments to Zircon.", "Noted.", "comments.ts")
    questions = ("Where do the comments move to in blog?", "Where did we leave off in blog?")
    assert all("Zircon" in talk(home).ask(question) for question in questions)
    knight("seal", blog)
    assert [talk(home).ask(question) for question in questions] == ["", ""]


def test_a_curated_note_outranks_many_similar_conversations(with_model, talk, hub, root, shop):
    put(root, {"runbook.md": "# Deploying\n\nDeploy to staging with `make ship ENV=stage`.\n"})
    for number in range(45):
        conversation = talk(shop).session.conversation
        reply = f"Deployed build {number} to staging."
        hub.conversations.capture(conversation, reply, f"Deploy build {number} to staging")
    hub.search.index()
    given = talk(shop).ask("How do I deploy to staging?")
    assert given.splitlines()[2].startswith("runbook.md")
    assert "make ship" in given
    assert given.count("Deployed build") <= 2


def test_a_terse_prompt_is_read_with_the_one_before(talk, root, shop):
    ports = {"Redis": 6390, "Postgres": 5544, "Grafana": 3300}
    put(root, {f"{name}.md": f"- {name} is on port {port}.\n" for name, port in ports.items()})
    given = talk(shop).say("Set up the Redis cache", "It is set up.")
    given.start("compact")
    text = given.ask("which port?")
    assert "6390" in text
    assert "5544" not in text


def test_earlier_work_on_a_named_file_is_given(talk, shop):
    talk(shop).say("Round tax per line", "Rounding is half-even, per line.", "billing/tax.py")
    talk(shop).say("Restyle the footer", "It is grey now.", "footer.css")
    given = talk(shop).ask("Support the reduced Swiss rate in tax.py")
    assert "half-even" in given
    assert "footer" not in given


def test_the_latest_word_comes_first(with_model, talk, wait, shop):
    talk(shop).say("We decided to host the shop on Heroku.", "Noted.")
    wait(days=9)
    talk(shop).say("We switched the shop's hosting from Heroku to Fly.", "Noted.")
    wait(days=9)
    given = talk(shop).ask("Where is the shop hosted?")
    assert "Fly" in given.splitlines()[3]


def test_a_long_passage_is_cut_around_the_prompts_words(talk, root, shop):
    filler = "Nothing of note happened on that day. " * 40
    put(root, {"log.md": f"{filler}The plotter is in room 5. {filler}\n", "a.md": "Rain.\n"})
    assert "room 5" in talk(shop).ask("Which room is the plotter in?")
