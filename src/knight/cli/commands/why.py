"""`why`."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from knight.cli.command import Reply, command, option, positive
from knight.hub import Hub
from knight.workspace.repositories import name_in
from knight.workspace.scope import EVERYWHERE
from knight.workspace.text import plural

if TYPE_CHECKING:
    from knight.conversations.why import DeliveryData

_WIDTH = 160


@command(
    "why",
    option("--last", type=positive, default=3, metavar="N", help="how many to show (default: 3)"),
    option("--in", dest="folder", metavar="FOLDER", help="only in this folder's repository"),
    example="knight why --last 1",
)
def why(hub: Hub, args: Namespace) -> Reply:
    """Show what the latest prompts and briefs were given, from where, and for what reason.

    To remove a wrong line from your notes, pass its id to `knight forget`.
    """
    scope = None
    if args.folder:
        repository = hub.working_in(args.folder).viewer.repository
        scope = repository.id if repository else EVERYWHERE
    found = hub.conversations.why(args.last, scope)
    text = "\n\n".join("\n".join(_describe(delivery)) for delivery in found)
    if any(line["id"] for delivery in found for line in delivery["lines"]):
        text += "\n\nTo remove a line: knight forget ID"
    return Reply(text or "No agent has been given anything in the last two weeks.", found)


def _describe(delivery: DeliveryData) -> Iterator[str]:
    place = f" in {name_in(delivery['repository'])}" if delivery["repository"] else ""
    what = "opening brief" if delivery["kind"] == "brief" else "a prompt that is not stored"
    what = f'"{_short(delivery["prompt"])}"' if delivery["prompt"] else what
    yield f"{delivery['time'][:16].replace('T', ' ')}  {delivery['agent']}{place}: {what}"
    if delivery["silence"]:
        yield f"  Given nothing. {delivery['silence']}"
    for explanation, group in groupby(delivery["lines"], key=lambda line: line["explanation"]):
        lines = list(group)
        yield f"  {plural(len(lines), 'line')}, because {explanation}"
        for line in lines:
            if line["text"]:
                score = f"  (score {line['score']:.2f})" if line["score"] else ""
                yield f"    {_short(line['text'])}\n      {line['id']}{score}"
            elif line["file_path"]:
                yield "    (a line that has since been changed or removed)"


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _WIDTH else f"{line[: _WIDTH - 1]}…"
