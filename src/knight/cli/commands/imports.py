"""`import`."""

from argparse import Namespace
from dataclasses import asdict

from knight.cli.command import Reply, command, flag, option
from knight.hub import Hub
from knight.workspace.text import plural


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
    example="knight import --plan\nknight import codex ~/Downloads/chatgpt-export.zip",
    writes=True,
)
def import_history(hub: Hub, args: Namespace) -> Reply:
    """Bring in past conversations, and agents' instruction and memory files.

    They become searchable notes, with what was done but without tool output or secrets,
    and never rules. The originals
    are only read, and a second run adds only what is new.
    """
    report = hub.conversations.import_history(args.sources, embed=not args.no_embed)
    if report.notes:
        heading = f"Imported into {plural(report.notes, 'note')}:"
    elif report.agents or report.excluded:
        heading = "Nothing new to import."
    else:
        heading = "Found nothing to import."
    text = "\n".join([heading, *report.lines()])
    return Reply(text, {**asdict(report), "applied": True}, 1 if report.failed else 0)
