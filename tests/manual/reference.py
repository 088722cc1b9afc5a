"""Makes docs/reference/ from the code. Run `python -m tests.manual.reference` after a change."""

import inspect
import json
import re
from annotationlib import Format
from argparse import SUPPRESS
from functools import cached_property
from importlib import import_module
from pathlib import Path

from knight.cli.commands import SECTIONS
from knight.cli.parser import commands_named
from knight.hub import Hub
from knight.tools import TOOLS
from knight.workspace.settings import SETTINGS

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "docs" / "reference"
NOTICE = "<!-- Made by `python -m tests.manual.reference`. -->"


def table(titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


def option_row(option):
    details = option.details
    value = details.get("metavar") or "|".join(details.get("choices", ()))
    if not option.names[0].startswith("-"):
        return [f"`{value or option.names[0].upper()}`", details["help"]]
    if "action" not in details or details["action"] == "append":
        value = value or option.names[0].lstrip("-").upper()
    return [f"`{' '.join(filter(None, [', '.join(option.names), value]))}`", details["help"]]


def commands():
    yield """# Commands

Every command takes `--workspace PATH`. Without it, the workspace is the first of:
`KNIGHT_WORKSPACE`, the one that holds the current folder, the one that setup remembered, OpenClaw's
configured one, and `~/.openclaw/workspace`. Commands that report take `--json`. Commands that write
take `--plan` (or `--dry-run`) to show their changes and write nothing, and `--yes` to ask nothing.
Search, note and graph commands take `--project NAME` for [another folder](../search.md).

The exit status is 0 when done, 1 on a failure and 2 on wrong usage. Warnings, errors and progress
go to standard error. Progress is shown once a command has taken a second."""
    for section, modules in SECTIONS.items():
        yield f"## {section}"
        for name in (name for names in modules.values() for name in names):
            for command in commands_named(name):
                yield f"### knight {command.name}"
                yield inspect.cleandoc(command.help)
                shown = [o for o in command.options if o.details["help"] != SUPPRESS]
                if shown:
                    yield table(["Argument", "Meaning"], map(option_row, shown))
                yield f"```sh\n{command.example}\n```"


def tools():
    yield """# MCP tools

`knight mcp` serves these. Each answers with compact text and with `structuredContent`; a failure
sets `isError` and names the next step. An unknown argument is an error. Every tool also takes
`project` and `output_format` (`text` or `json`). Arguments in parentheses are accepted but not
advertised, which keeps the definitions small. [Notes](../notes.md) describes what the tools do."""
    for tool in TOOLS.values():
        yield f"## {tool.name}"
        yield tool.description + " Read-only." * tool.read_only
        rows = [
            [
                f"`{p.name}`" if p.listed else f"(`{p.name}`)",
                (", ".join(p.choices) or p.kind) + "; required" * p.required,
                p.description,
                ", ".join(f"`{alias}`" for alias in p.aliases),
            ]
            for p in tool.parameters
        ]
        yield table(["Argument", "Type", "Meaning", "Also called"], rows)


def config():
    yield """# Configuration

A setting comes from its variable, else `knight.config.json` in the workspace, else
`~/.knight/config.json`, else the default. A dot in a key is a level of nesting:

```json
{"timezone": "Europe/Lisbon", "capture": {"skip_folders": ["~/clients"]}}
```"""
    rows = [
        [
            f"`{s.key}`",
            f"`{json.dumps(s.default)}`",
            s.meaning + (f" Variable: `{s.variable}`." if s.variable else ""),
        ]
        for s in SETTINGS
    ]
    yield table(["Key", "Default", "Meaning"], rows)
    yield "## Other variables"
    yield table(
        ["Variable", "Meaning"],
        [
            ["`KNIGHT_WORKSPACE`", "The workspace."],
            ["`KNIGHT_CACHE_DIR`", "Where indexes are kept."],
            ["`KNIGHT_DEBUG`", "Show the traceback of an unexpected failure."],
            ["`ANTHROPIC_API_KEY`", "For `knight chat`. The workspace's `.env` comes first."],
            ["`KNIGHT_TELEGRAM_URL`", "Another Bot API server."],
            ["`HF_HOME`, `HF_HUB_CACHE`", "Where the search model is kept."],
            ["`NO_COLOR`", "Turns colour off."],
        ],
    )


def signature(name, function):
    parameters = [
        parameter.replace(annotation=inspect.Parameter.empty)
        for parameter in inspect.signature(
            function, annotation_format=Format.STRING
        ).parameters.values()
        if parameter.name != "self"
    ]
    return name + re.sub(r"<(\w+\.\w+): '\w+'>", r"\1", str(inspect.Signature(parameters)))


def python():
    yield """# Python API

`knight.hub.Hub` holds every operation, in groups. It is typed, so an editor shows what each one
returns. Failures that a user can act on are subclasses of `knight.errors.KnightError`. An operation
that writes returns an `Outcome`, with its `plan`, its `value` and its journal `entry`.

```python
from knight.hub import Hub

hub = Hub()
hub.facts.remember("The spare key is under the blue flowerpot")
for passage in hub.search.search("where is the spare key?")["results"]:
    print(passage["file_path"], passage["content"])
```"""
    yield f"## Hub\n\n`{signature('Hub', Hub.__init__)}`\n\n{inspect.getdoc(Hub)}"
    for name, member in vars(Hub).items():
        if not isinstance(member, cached_property) or name in ("writer", "index"):
            continue
        group = getattr(import_module(f"knight.hub.{name}"), name.title())
        yield f"## hub.{name}\n\n{member.__doc__}"
        yield "\n".join(
            f"- `{signature(method, function)}`: {' '.join(inspect.getdoc(function).split())}"
            for part in group.__mro__
            for method, function in vars(part).items()
            if inspect.isfunction(function) and not method.startswith("_")
        )


def pages():
    return {
        FOLDER / f"{page.__name__}.md": "\n\n".join([NOTICE, *page()]) + "\n"
        for page in (commands, tools, config, python)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
