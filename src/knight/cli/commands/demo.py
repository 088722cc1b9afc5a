"""`demo`."""

import os
import re
import shlex
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from knight.cli.command import Reply, lone_command
from knight.cli.progress import TerminalListener
from knight.cli.terminal import paint, say
from knight.hub import Hub
from knight.workspace.notices import Notice
from knight.workspace.paths import expand
from knight.workspace.text import plural

_BY_KEYWORD = {"where is the spare key?": 1}
_BY_MEANING = {"what if my leg is sore?": 2}
"""Each with how many passages to show. The last shares no word with its answer."""
_QUESTION = "What do we send the order emails with?"
_RULE, _BLOCKED, _SLIP = "Run pnpm check, not pnpm test.", "pnpm test", "cd src && CI=1 pnpm test"
_EXCERPT = 4
_USERS_OWN = ("KNIGHT_", "OPENCLAW_", "BASIC_MEMORY_", "CLAUDE_CONFIG", "CODEX_", "XDG_")
_MODEL_CACHES = ("HF_HOME", "HF_HUB_CACHE", "HF_XET_CACHE", "HUGGINGFACE_HUB_CACHE")


class _Narrator(TerminalListener):
    """The usual notice of a download says that it happens once, which is not so here."""

    def warn(self, notice: Notice) -> None:
        if notice.code == "downloading":
            say("  Downloading the search model into the scratch folder.")


@lone_command("demo", example="knight demo")
def demo(args: Namespace) -> Reply:
    """See what Knight does, on a sample workspace in a scratch folder.

    It needs no key and writes nothing in your home folder. The search model is borrowed if you
    have it, and otherwise downloaded into the scratch folder. With --workspace, the sample is
    built in that folder, which must be new or empty.
    """
    from tempfile import mkdtemp

    scratch = Path(mkdtemp(prefix="knight-demo-"))
    root = expand(args.workspace) if args.workspace else scratch / "sample"
    narrator = _Narrator()
    with _away_from_home(scratch / "home"), narrator.showing():
        hub = Hub(root, listener=narrator)
        try:
            hub.upkeep.sample()
            say(f"{paint('A sample workspace', 'bold')}, all of it made up: {hub.workspace.root}")
            _show_sync(hub)
            _show_search(hub)
            _show_work(hub, scratch / "home")
        finally:
            hub.index.close()
    place = shlex.quote(str(hub.workspace.root))
    return Reply(
        f"\n{paint('Next', 'bold')}\n"
        f"  Look around:    knight dashboard --workspace {place}\n"
        f"  Make your own:  knight setup\n"
        f"  Clear up:       rm -r {shlex.quote(str(scratch))}"
    )


def _show_sync(hub: Hub) -> None:
    _prompt("knight sync --agent claude --agent codex")
    plan = hub.context.sync(["claude", "codex"]).plan
    files = [change for change in plan.changes if change.after and change.after.kind == "file"]
    say("  " + "\n  ".join(f"{change.action} {plan.name(change.path)}" for change in files))
    text = hub.context.text_for("claude", without=("SOUL.md", "IDENTITY.md", "REDLINES.md")).text
    facts = [line for line in text.split("\n") if re.match(r"- |\d\. ", line)][:_EXCERPT]
    say("\nWith the red lines and the assistant's character, those agents now start out knowing:")
    _quote("\n".join([*facts, "…"]))


def _show_search(hub: Hub) -> None:
    _prompt("knight index")
    report = hub.search.index()
    by_meaning = report["embedded"] > 0
    how = "by keyword and by meaning" if by_meaning else "by keyword only, with no model at hand"
    say(f"  {plural(report['notes'], 'note')}, {plural(report['relations'], 'link')}; {how}.")
    for question, limit in (_BY_KEYWORD | (_BY_MEANING if by_meaning else {})).items():
        _prompt(f'knight search "{question}" --limit {limit}')
        for result in hub.search.search(question, page_size=limit, download=False)["results"]:
            say(f"  {paint(result['file_path'], 'dim')}:{result['start_line']}")
            say("    " + result["content"].replace("\n", "\n    "))


def _show_work(hub: Hub, home: Path) -> None:
    from knight.conversations.conversation import Conversation
    from knight.upkeep.sample.work import BAKERY, FLORIST

    for repository in (BAKERY, FLORIST):
        (git := home / repository.folder / ".git").mkdir(parents=True)
        (git / "config").write_text(f'[remote "origin"]\nurl = https://{repository.id}.git\n')
    bakery, florist = home / BAKERY.folder, home / FLORIST.folder

    _step("Handoff", f"Yesterday you stopped halfway in Claude Code. Open Codex in {BAKERY.name}:")
    _quote(hub.conversations.brief(Conversation("codex", "demo", bakery)))
    for title, folder in (("The latest word", bakery), ("Scope", florist)):
        _step(title, f'In {folder.name}, ask "{_QUESTION}"')
        conversation = Conversation("claude", title, folder)
        _quote(hub.conversations.recall(conversation, _QUESTION, keep=False))
    _step("Guards", "A rule can stop a command before it runs.")
    _prompt(f'knight rules add "{_RULE}" --in {BAKERY.name} --block "{_BLOCKED}"')
    hub.learning.add(_RULE, bakery, block=[_BLOCKED])
    say(f"An agent there that tries `{_SLIP}` is told:")
    _quote(hub.learning.check_call(bakery, _SLIP))


def _step(title: str, text: str) -> None:
    say(f"\n{paint(title + '.', 'bold')} {text}")


def _quote(text: str) -> None:
    say("\n".join(f"  {paint('│', 'dim')} {line}" for line in text.strip().split("\n")))


def _prompt(line: str) -> None:
    say(f"\n{paint('$', 'green')} {paint(line, 'bold')}")


@contextmanager
def _away_from_home(home: Path) -> Iterator[None]:
    """Give this process a scratch home, so that no setting is read and no file is left there."""
    from knight.index.embedding.model import cached_folder
    from knight.workspace import settings

    saved = dict(os.environ)
    chosen = os.path.expanduser(saved.get(settings.MODEL.variable, ""))
    model = chosen or cached_folder(settings.MODEL.default)
    for name in saved:
        if name.startswith(_USERS_OWN) or name in _MODEL_CACHES:
            del os.environ[name]
    home.mkdir()
    os.environ.update(HOME=str(home), USERPROFILE=str(home))
    if model:
        os.environ[settings.MODEL.variable] = str(model)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(saved)
