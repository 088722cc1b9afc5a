"""The `knight` command: parse, call the Hub, print."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from knight.cli import terminal
from knight.cli.command import Command, Reply
from knight.cli.parser import parse
from knight.cli.progress import TerminalListener
from knight.errors import KnightError, UsageError, explain
from knight.hub import Hub
from knight.workspace.text import to_json

if TYPE_CHECKING:
    from knight.workspace.plan import Plan

_SILENT_ON_SETTINGS = ("doctor",)
"""It reports them as findings."""


def main(argv: Sequence[str]) -> int:
    """Run one command line and return its exit status: 0 done, 1 failed, 2 wrong usage."""
    try:
        command, args = parse(argv)
        reply = _execute(command, args)
        if getattr(args, "json", False):
            terminal.write_verbatim(to_json(reply.data))
        elif reply.text:
            terminal.say(reply.text)
        return reply.status
    except BrokenPipeError:  # the reader has what it wanted, as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as failure:
        error = explain(failure)
        with suppress(OSError):  # standard error may be closed, or on the disk that is full
            if "--json" in argv:
                terminal.write_verbatim(to_json(error.as_data()))
            terminal.complain(error.problem, error.next_step)
        if "hook" in argv[:1]:  # to an agent, status 2 means "refuse the user's prompt"
            return 0
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        terminal.complain("Interrupted.")
        return 130


def _execute(command: Command, args: Namespace) -> Reply:
    if command.run_alone:
        return command.run_alone(args)
    assert command.run is not None
    plans: list[Plan] = []
    planning = getattr(args, "plan", False)
    listener = TerminalListener()
    hub = Hub(
        args.workspace,
        listener=listener,
        catch_up_elsewhere=_ask_server,
        preview=plans.append if planning else None,
        confirm=None if getattr(args, "yes", False) else terminal.confirm_plan,
    )
    if project := getattr(args, "project", None):
        hub = hub.in_project(project)
    if not command.creates_workspace:
        hub.workspace.require_folder()
    if command.name not in _SILENT_ON_SETTINGS:
        with suppress(KnightError):  # A command that needs the broken file says so itself.
            for notice in hub.workspace.config.notices():
                hub.listener.warn(notice)
    with listener.showing():
        reply = command.run(hub, args)
    return _preview(plans, reply) if plans else reply


def _ask_server(root: str, setting: str) -> bool:
    from knight.hooks.relay import catch_up

    return catch_up(root, setting)


def _preview(plans: list[Plan], reply: Reply) -> Reply:
    from knight.workspace import preview

    parts = [f"Plan: {plan.title}\n{preview.describe(plan, diffs=True)}" for plan in plans]
    data = reply.data if isinstance(reply.data, dict) else {}
    return Reply(
        "\n".join([*parts, "Nothing was written."]),
        {**data, "applied": False, "plans": [preview.as_data(plan) for plan in plans]},
        reply.status,
    )
