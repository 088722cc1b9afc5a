"""`import`."""

from argparse import Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from knight.agents import NAMES
from knight.cli.command import Reply, changed, command, flag, option
from knight.hub import Hub
from knight.workspace.paths import shorten
from knight.workspace.text import plural

if TYPE_CHECKING:
    from knight.agents.skill_import import Offer


@command(
    "import",
    option(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="claude, codex, gemini, opencode, copilot, hermes, or the path of a transcript, "
        "an instruction file, a ChatGPT or Claude data export, or a folder of them "
        "(default: every agent's files)",
    ),
    flag("--no-embed", help="leave embedding to `knight index` or a running server"),
    option(
        "--skills",
        nargs="*",
        metavar="NAME",
        help="copy agents' skills and commands into skills/ instead: these, or all",
    ),
    example="knight import --plan\nknight import codex ~/Downloads/chatgpt-export.zip\n"
    "knight import --skills",
    writes=True,
)
def import_history(hub: Hub, args: Namespace) -> Reply:
    """Bring in past conversations, and agents' instruction and memory files.

    They become searchable notes, with what was done but without tool output or secrets, and never
    rules. The originals are only read, and a second run adds only what is new. It also names the
    skills and commands that agents have and the workspace lacks; `--skills` copies them.
    """
    if args.skills is not None:
        return _import_skills(hub, args.sources, args.skills)
    report = hub.conversations.import_history(args.sources, embed=not args.no_embed)
    if report.notes:
        heading = f"Imported into {plural(report.notes, 'note')}:"
    elif report.agents or report.excluded:
        heading = "Nothing new to import."
    else:
        heading = "Found nothing to import."
    agents = [source for source in args.sources if source in NAMES]
    offered = hub.agents.offered_skills(agents) if agents or not args.sources else []
    text = "\n".join([heading, *report.lines(), *_offer(offered)])
    data = {**asdict(report), "offeredSkills": _records(offered), "applied": True}
    return Reply(text, data, 1 if report.failed else 0)


def _import_skills(hub: Hub, agents: list[str], names: list[str]) -> Reply:
    outcome = hub.agents.import_skills(names, agents)
    heading = f"Imported {plural(len(outcome.value), 'skill')}."
    if outcome.value:
        heading += " Every connected agent gets them."
    return changed(heading, outcome, skills=_records(outcome.value))


def _offer(offered: list[Offer]) -> list[str]:
    if not offered:
        return []
    return [
        "Your agents have skills and commands that the workspace lacks:",
        *(f"  {offer.name:<28} {shorten(offer.path)}" for offer in offered),
        "Give them to every agent with `knight import --skills`, or name some after it.",
    ]


def _records(offers: list[Offer]) -> list[dict[str, str]]:
    return [{"name": offer.name, "agent": offer.agent, "path": str(offer.path)} for offer in offers]
