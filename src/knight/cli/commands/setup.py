"""`setup` and `init`."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from knight.cli.command import Reply, changed, command, flag, option
from knight.cli.terminal import paint
from knight.cli.wizard import Wizard, existing_folder
from knight.errors import RefusedError, UsageError
from knight.hub import Hub
from knight.workspace import settings
from knight.workspace.notices import Notice, has_code
from knight.workspace.paths import shorten
from knight.workspace.translation import _, ngettext

if TYPE_CHECKING:
    from knight.upkeep.answers import Answers
    from knight.upkeep.setup import Setup
    from knight.workspace.plan import Outcome


class _Extras(NamedTuple):
    """What follows once the workspace is there."""

    agents: Sequence[str] = ()
    sealed: Sequence[Path] = ()
    history: bool = False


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
    option(
        "--seal",
        action="append",
        default=[],
        metavar="FOLDER",
        help="a confidential folder, of which no agent elsewhere may learn (repeatable)",
    ),
    flag("--import", help="also import the agents' past conversations"),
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
        raise UsageError("--no-heartbeat and --heartbeat-hours contradict.", _("Give one of them."))
    with Wizard(args, hub) as wizard:
        return _set_up(wizard, hub)


def _set_up(wizard: Wizard, hub: Hub) -> Reply:
    sealed = list(map(existing_folder, wizard.args.seal))
    wizard.explain(_("Knight setup. Enter takes the default; nothing is written before the end."))
    hub = wizard.workspace(hub)
    answers = wizard.identity(hub.upkeep.answers())
    answers = replace(answers, language=wizard.answer("language", _("Language"), answers.language))
    wizard.speak(answers.language)
    wizard.explain(_("Optional, and kept in .env. Enter skips one, or keeps what is there."))
    answers = replace(answers, api_key=wizard.api_key(), model=wizard.args.model or "")
    answers = _ask_heartbeat(wizard, _ask_telegram(wizard, hub, answers))
    agents = list(dict.fromkeys([*hub.upkeep.agents_left_behind(), *_ask_agents(wizard, hub)]))
    extras = _Extras(agents, sealed or _ask_confidential(wizard), _ask_import(wizard, hub))
    wizard.explain("")
    return _finish(hub, hub.upkeep.setup(answers), extras)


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
    with Wizard(args, hub) as wizard:
        return _initialise(wizard, hub)


def _initialise(wizard: Wizard, hub: Hub) -> Reply:
    args = wizard.args
    answers = wizard.identity(hub.upkeep.answers())
    hub = wizard.workspace(hub)
    key = wizard.api_key()
    model = wizard.answer("model", _("Chat model"), hub.workspace.config[settings.CHAT_MODEL])
    language = args.language or hub.upkeep.answers().language
    answers = replace(answers, language=language, api_key=key, model=model, heartbeat=None)
    if not (
        args.plan
        or wizard.agree(_("Set up {root}?").format(root=shorten(hub.workspace.root)), default=True)
    ):
        raise RefusedError("Cancelled.", _("Nothing was changed."))
    return _finish(hub, hub.upkeep.setup(answers), _Extras())


def _ask_telegram(wizard: Wizard, hub: Hub, answers: Answers) -> Answers:
    token = wizard.answer("telegram_token", _("Telegram bot token, for notifications"), hidden=True)
    chat = wizard.args.telegram_chat or ""
    if token:
        known = hub.workspace.secret(settings.TELEGRAM_CHAT.variable)
        known = known or hub.workspace.config[settings.TELEGRAM_CHAT]
        chat = wizard.answer("telegram_chat", _("Telegram chat id"), known, required=True)
    return replace(answers, telegram_token=token, telegram_chat=chat)


def _ask_heartbeat(wizard: Wizard, answers: Answers) -> Answers:
    wanted = bool(wizard.args.hours)
    if not (wanted or wizard.args.no_heartbeat):
        wizard.explain(_("The heartbeat keeps the index fresh and looks for repeated mistakes."))
        wanted = wizard.agree(_("Schedule the heartbeat?"), default=bool(answers.heartbeat))
    if not wanted:
        return replace(answers, heartbeat=False)
    hours = wizard.answer("hours", _("Hours between heartbeats"), str(answers.hours))
    return replace(answers, heartbeat=True, hours=int(hours))


def _ask_agents(wizard: Wizard, hub: Hub) -> list[str]:
    """The agents to connect. Their settings are changed only on a flag or a spoken yes."""
    installed = hub.agents.installed()
    if wizard.args.connect:
        if not installed:
            hub.listener.warn(
                Notice("agents", _("No agent was found on this machine, so none is connected."))
            )
        return installed
    known = [*hub.agents.connected(), *hub.upkeep.agents_left_behind()]
    names = [name for name in installed if name not in known]
    if wizard.args.yes or not names:
        return []
    wizard.explain(
        _("A connected agent knows you in every folder, and its turns are kept as notes.")
    )
    try:
        return (
            names
            if wizard.agree(
                _("Connect {names}?").format(names=", ".join(names)), default=wizard.live
            )
            else []
        )
    except UsageError:  # piped answers cannot know that this question would come
        return []


def _ask_confidential(wizard: Wizard) -> list[Path]:
    wizard.explain(
        _(
            "What is said in a repository stays there, unless an agent is asked to look "
            "further.\nA confidential folder, such as client work, is sealed: no agent "
            "outside learns of it."
        )
    )
    return wizard.folders(_("A confidential folder (Enter for none)"))


def _ask_import(wizard: Wizard, hub: Hub) -> bool:
    flagged: bool = getattr(wizard.args, "import")
    if flagged or not (wizard.live and hub.agents.installed()):
        return flagged
    wizard.explain(
        _("Your agents' past conversations can become searchable notes, without secrets.")
    )
    return wizard.agree(_("Import them now?"), default=not hub.workspace.data_version())


def _finish(hub: Hub, outcome: Outcome[Setup], extras: _Extras) -> Reply:
    """Seals come first, so that nothing confidential is ever open to a connected agent."""
    agents = list(extras.agents)
    data = {"workspace": str(hub.workspace.root), **outcome.value._asdict()}
    if not outcome.applied:
        later = [f"seal {shorten(folder)}" for folder in extras.sealed]
        later += [f"connect {' '.join(agents)}"] * bool(agents) + ["import"] * extras.history
        outcome.plan.remarks += [f"Then: knight {words}" for words in later]
        return changed("", outcome, **data)
    lines, failed = _summary(hub, outcome), dict[str, str]()
    for folder in extras.sealed:
        hub.repositories.seal(folder)
        lines.append(_done(_("Sealed {folder}.").format(folder=shorten(folder))))
    if agents:
        connection = hub.agents.connect(agents)
        agents, failed = connection.value
        lines += (
            [_done(_("Connected {agents}.").format(agents=", ".join(agents)))] if agents else []
        )
        lines += [f"  {remark}" for remark in connection.plan.remarks]
        lines += [f"{paint('!', 'yellow')} {name}: {why}" for name, why in failed.items()]
    if extras.history:
        report = hub.conversations.import_history([])
        done = (
            ngettext(
                "Imported into {count:,} note.", "Imported into {count:,} notes.", report.notes
            ).format(count=report.notes)
            if report.notes
            else _("Nothing to import.")
        )
        lines += [_done(done), *report.lines()]
    lines += ["", *_next_steps(hub, extras)]
    reply = changed("", outcome, **data, connected=agents, failed=failed)
    return Reply("\n".join(lines), reply.data, 1 if failed else 0)


def _summary(hub: Hub, outcome: Outcome[Setup]) -> list[str]:
    plan, done = outcome.plan, outcome.value
    files = [change for change in plan.changes if change.after and change.after.kind == "file"]
    added = [c for c in files if c.action == "create" and plan.root in c.path.parents]
    edited = [plan.name(change.path) for change in files if change.action == "update"]
    edited = [name for name in edited if not name.startswith(".knight/")]
    lines = []
    if done.backup:
        lines.append(
            _("Backed up first, as {backup}; `knight rollback` takes this back.").format(
                backup=done.backup
            )
        )
    if done.adopted:
        lines.append(_("Your files are as they were: see .knight/adoption-report.md."))
    count = ngettext("Added {count:,} file.", "Added {count:,} files.", len(added))
    lines.append(count.format(count=len(added)) if added else _("No file was missing."))
    if edited:
        lines.append(_("Updated {edited}.").format(edited=", ".join(edited)))
    if done.scheduled:
        hours = hub.workspace.config[settings.HEARTBEAT_HOURS]
        every = ngettext(
            "The heartbeat runs every {hours} hour.",
            "The heartbeat runs every {hours} hours.",
            hours,
        )
        lines.append(every.format(hours=hours))
    notes = [remark.strip() for remark in plan.remarks if not has_code(remark, "preserve")]
    lines += [f"{paint('!', 'yellow')} {note}" for note in notes]
    folder = paint(shorten(hub.workspace.root), "bold")
    return [_done(_("{folder} is ready.").format(folder=folder)), *(f"  {line}" for line in lines)]


def _done(text: str) -> str:
    return f"{paint('✓', 'green')} {text}"


def _next_steps(hub: Hub, extras: _Extras) -> list[str]:
    steps = {
        "knight connect --all": _("give your agents this context, in any folder"),
        "knight seal FOLDER": _("keep confidential work from agents that work elsewhere"),
        "knight import": _("make your agents' past conversations searchable"),
        'knight remember "…"': _("keep a fact; `knight search` finds it again"),
        "knight doctor": _("check that everything is in place"),
    }
    if hub.agents.connected():
        del steps["knight connect --all"]
    if extras.sealed:
        del steps["knight seal FOLDER"]
    if extras.history:
        del steps["knight import"]
    return [
        paint(_("Next"), "bold"),
        "  "
        + _("Say who you are in {file}, then:").format(
            file=shorten(hub.workspace.root / "USER.md")
        ),
        *(f"  {words:<23}{paint(purpose, 'dim')}" for words, purpose in steps.items()),
    ]
