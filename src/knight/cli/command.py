"""How a command is declared."""

import json
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from knight.hub import Hub

if TYPE_CHECKING:
    from knight.workspace.plan import Outcome


class Reply(NamedTuple):
    """A command's answer: `text` for people, `data` for `--json`, and the exit status."""

    text: str = ""
    data: object = None
    status: int = 0


class Option(NamedTuple):
    """The arguments of one `add_argument` call."""

    names: tuple[str, ...]
    details: dict[str, Any]


Handler = Callable[[Hub, Namespace], Reply]
LoneHandler = Callable[[Namespace], Reply]


class Command(NamedTuple):
    """A command. Its handler's docstring is its help."""

    name: str
    help: str
    example: str
    options: tuple[Option, ...]
    run: Handler | None = None
    run_alone: LoneHandler | None = None
    writes: bool = False
    reports: bool = False
    creates_workspace: bool = False


DECLARED: dict[str, Command] = {}


def option(*names: str, **details: Any) -> Option:
    """An argument, in the terms of `argparse`."""
    return Option(names, details)


def flag(*names: str, help: str) -> Option:
    """An option that takes no value."""
    return option(*names, action="store_true", help=help)


def positive(text: str) -> int:
    """The type of an option that counts something."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def key_values(text: str, read: Callable[[str], object] = str) -> list[tuple[str, object]]:
    """The type of an option given as KEY=VALUE or as a JSON object. `read` makes the VALUE."""
    if text.lstrip().startswith("{"):
        try:
            return list(json.loads(text).items())
        except ValueError as error:
            raise ArgumentTypeError(f"{text!r} is not valid JSON ({error})") from None
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise ArgumentTypeError(f"{text!r} is neither KEY=VALUE nor a JSON object")
    return [(key, read(value))]


def command(
    name: str,
    *options: Option,
    example: str,
    writes: bool = False,
    reports: bool = True,
    creates_workspace: bool = False,
) -> Callable[[Handler], Handler]:
    """Declare a command on a workspace; `rules list` declares a subcommand.

    `writes` adds `--plan` and `--yes`; under `--plan` the plans are printed in place of the
    reply's text. `reports` adds `--json`.
    """

    def declare(run: Handler) -> Handler:
        DECLARED[name] = Command(
            name, run.__doc__ or "", example, options, run, None, writes, reports, creates_workspace
        )
        return run

    return declare


def lone_command(
    name: str, *options: Option, example: str, writes: bool = False, reports: bool = False
) -> Callable[[LoneHandler], LoneHandler]:
    """Declare a command that needs no workspace, or opens its own."""

    def declare(run: LoneHandler) -> LoneHandler:
        DECLARED[name] = Command(
            name, run.__doc__ or "", example, options, None, run, writes, reports
        )
        return run

    return declare


def changed(heading: str, outcome: Outcome[Any], **data: object) -> Reply:
    """The usual reply of a command that writes: a heading, then what the plan did."""
    from knight.workspace import preview

    record = {**preview.as_data(outcome.plan, diffs=False), "id": outcome.entry}
    return Reply(
        f"{heading}\n{preview.describe(outcome.plan)}",
        {**record, "applied": outcome.applied, **data},
    )
