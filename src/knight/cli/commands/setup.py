"""`setup` and `init`."""

from argparse import Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from knight.cli.command import Reply, changed, command, flag, option
from knight.cli.terminal import paint
from knight.cli.wizard import Wizard
from knight.errors import RefusedError, UsageError
from knight.hub import Hub
from knight.workspace import settings
from knight.workspace.notices import Notice, has_code
from knight.workspace.paths import shorten
from knight.workspace.text import plural

if TYPE_CHECKING:
    from knight.upkeep.answers import Answers
    from knight.upkeep.setup import Setup
    from knight.workspace.plan import Outcome

_IDENTITY = (
    option("--ai-name", metavar="NAME", help="what to call the assistant"),
    option("--user-name", metavar="NAME", help="what it should call you"),
    option("--timezone", metavar="ZONE", help="such as Europe/Lisbon (the system's)"),
    option("--language", metavar="LANGUAGE", help="the language you want answers in (en)"),
    option("--api-key", metavar="KEY", help="an Anthropic key for `knight chat`, kept in .env"),
    option("--model", metavar="NAME", help="the model of `knight chat`"),
)


@command(
    "setup",
    *_IDENTITY,
    option("--telegram-token", metavar="TOKEN", help="a bot token for notifications, kept in .env"),
    option("--telegram-chat", metavar="ID", help="the chat that the bot writes to"),
    flag("--no-heartbeat", help="do not schedule the heartbeat, and remove its schedule"),
    option("--heartbeat-hours", dest="hours", metavar="N", help="schedule it every N hours (6)"),
    flag("--connect", help="also connect every installed agent"),
    example="knight setup\n"
    "knight setup --yes --workspace ~/knight --user-name NAME --timezone UTC --no-heartbeat",
    writes=True,
    creates_workspace=True,
)
def setup(hub: Hub, args: Namespace) -> Reply:
    """Create a workspace, or take on the one you have.

    It asks whatever the flags leave open; --yes takes the defaults, which on a second run are
    your earlier answers. No existing file is replaced, and existing memory is backed up first.
    """
    if args.no_heartbeat and args.hours:
        raise UsageError("--no-heartbeat and --heartbeat-hours contradict.", "Give one of them.")
    wizard = Wizard(args)
    wizard.explain("Knight setup. Enter takes the default; nothing is written before the end.")
    hub = wizard.workspace(hub)
    answers = wizard.identity(hub.upkeep.answers())
    answers = replace(answers, language=wizard.answer("language", "Language", answers.language))
    wizard.explain("Optional, and kept in .env. Enter skips one, or keeps what is there.")
    answers = replace(answers, api_key=wizard.api_key(), model=args.model or "")
    answers = _ask_heartbeat(wizard, _ask_telegram(wizard, hub, answers))
    agents = _ask_agents(wizard, hub)
    wizard.explain("")
    return _finish(hub, hub.upkeep.setup(answers), agents)


@command(
    "init",
    *_IDENTITY,
    example="knight init\nknight init --yes --workspace ~/knight --user-name NAME",
    writes=True,
    creates_workspace=True,
)
def init(hub: Hub, args: Namespace) -> Reply:
    """Create a workspace, with no heartbeat, notifications or agents.

    The short form of setup. It too replaces no existing file.
    """
    wizard = Wizard(args)
    answers = wizard.identity(hub.upkeep.answers())
    hub = wizard.workspace(hub)
    key = wizard.api_key()
    model = wizard.answer("model", "Chat model", hub.workspace.config[settings.CHAT_MODEL])
    language = args.language or hub.upkeep.answers().language
    answers = replace(answers, language=language, api_key=key, model=model, heartbeat=None)
    if not (args.plan or wizard.agree(f"Set up {shorten(hub.workspace.root)}?", default=True)):
        raise RefusedError("Cancelled.", "Nothing was changed.")
    return _finish(hub, hub.upkeep.setup(answers), [])


def _ask_telegram(wizard: Wizard, hub: Hub, answers: "Answers") -> "Answers":
    token = wizard.answer("telegram_token", "Telegram bot token, for notifications", hidden=True)
    chat = wizard.args.telegram_chat or ""
    if token:
        known = hub.workspace.secret(settings.TELEGRAM_CHAT.variable)
        known = known or hub.workspace.config[settings.TELEGRAM_CHAT]
        chat = wizard.answer("telegram_chat", "Telegram chat id", known, required=True)
    return replace(answers, telegram_token=token, telegram_chat=chat)


def _ask_heartbeat(wizard: Wizard, answers: "Answers") -> "Answers":
    wanted = bool(wizard.args.hours)
    if not (wanted or wizard.args.no_heartbeat):
        wizard.explain("The heartbeat keeps the index fresh and looks for repeated mistakes.")
        wanted = wizard.agree("Schedule the heartbeat?", default=bool(answers.heartbeat))
    if not wanted:
        return replace(answers, heartbeat=False)
    hours = wizard.answer("hours", "Hours between heartbeats", str(answers.hours))
    return replace(answers, heartbeat=True, hours=int(hours))


def _ask_agents(wizard: Wizard, hub: Hub) -> list[str]:
    """The agents to connect. Their settings are changed only on a flag or a spoken yes."""
    installed = hub.agents.installed()
    if wizard.args.connect:
        if not installed:
            hub.listener.warn(
                Notice("agents", "No agent was found on this machine, so none is connected.")
            )
        return installed
    names = [name for name in installed if name not in hub.agents.connected()]
    if wizard.args.yes or not names:
        return []
    wizard.explain("A connected agent knows you in every folder, and its turns are kept as notes.")
    try:
        return names if wizard.agree(f"Connect {', '.join(names)}?", default=wizard.live) else []
    except UsageError:  # piped answers cannot know that this question would come
        return []


def _finish(hub: Hub, outcome: "Outcome[Setup]", agents: list[str]) -> Reply:
    data = {"workspace": str(hub.workspace.root), **outcome.value._asdict()}
    if not outcome.applied:
        outcome.plan.remarks += [f"Then: knight connect {' '.join(agents)}"] if agents else []
        return changed("", outcome, **data)
    lines, failed = _summary(hub, outcome), dict[str, str]()
    if agents:
        connection = hub.agents.connect(agents)
        agents, failed = connection.value
        lines += [f"{paint('✓', 'green')} Connected {', '.join(agents)}."] if agents else []
        lines += [f"  {remark}" for remark in connection.plan.remarks]
        lines += [f"{paint('!', 'yellow')} {name}: {why}" for name, why in failed.items()]
    lines += ["", *_next_steps(hub, connected=bool(hub.agents.connected()))]
    reply = changed("", outcome, **data, connected=agents, failed=failed)
    return Reply("\n".join(lines), reply.data, 1 if failed else 0)


def _summary(hub: Hub, outcome: "Outcome[Setup]") -> list[str]:
    plan, done = outcome.plan, outcome.value
    files = [change for change in plan.changes if change.after and change.after.kind == "file"]
    added = [c for c in files if c.action == "create" and plan.root in c.path.parents]
    edited = [plan.name(change.path) for change in files if change.action == "update"]
    edited = [name for name in edited if not name.startswith(".knight/")]
    lines = [f"{paint('✓', 'green')} {paint(shorten(hub.workspace.root), 'bold')} is ready."]
    if done.backup:
        lines.append(f"  Backed up first, as {done.backup}; `knight rollback` takes this back.")
    if done.adopted:
        lines.append("  Your files are as they were: see .knight/adoption-report.md.")
    lines.append(f"  Added {plural(len(added), 'file')}." if added else "  No file was missing.")
    if edited:
        lines.append(f"  Updated {', '.join(edited)}.")
    if done.scheduled:
        every = plural(hub.workspace.config[settings.HEARTBEAT_HOURS], "hour")
        lines.append(f"  The heartbeat runs every {every}.")
    notes = [remark.strip() for remark in plan.remarks if not has_code(remark, "preserve")]
    return lines + [f"  {paint('!', 'yellow')} {note}" for note in notes]


def _next_steps(hub: Hub, *, connected: bool) -> list[str]:
    steps = {
        "knight connect --all": "give your agents this context, in any folder",
        'knight remember "…"': "keep a fact; `knight search` finds it again",
        "knight doctor": "check that everything is in place",
    }
    if connected:
        del steps["knight connect --all"]
    return [
        paint("Next", "bold"),
        f"  Say who you are in {shorten(hub.workspace.root / 'USER.md')}, then:",
        *(f"  {words:<23}{paint(purpose, 'dim')}" for words, purpose in steps.items()),
    ]
