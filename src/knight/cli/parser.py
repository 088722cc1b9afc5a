"""From the declared commands to a parsed command line."""

from argparse import (
    SUPPRESS,
    ArgumentParser,
    Namespace,
    RawDescriptionHelpFormatter,
    _SubParsersAction,
)
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any, NoReturn

from knight.cli.command import DECLARED, Command
from knight.cli.commands import MODULE_OF, SECTIONS
from knight.errors import UsageError


class _Parser(ArgumentParser):
    """Never guesses at a shortened flag, and reports misuse like any other error."""

    def __init__(self, **details: Any) -> None:
        super().__init__(**details, allow_abbrev=False, formatter_class=RawDescriptionHelpFormatter)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`.")


def commands_named(name: str) -> list[Command]:
    """A command, or the subcommands of a group with its default one first."""
    import_module(f"knight.cli.commands.{MODULE_OF[name]}")
    return [command for key, command in DECLARED.items() if key.split()[0] == name]


def summary(command: Command) -> str:
    """The first line of a command's help."""
    return command.help.partition("\n")[0]


def build(names: Iterable[str]) -> ArgumentParser:
    """A parser that knows these commands."""
    parser = _Parser(prog="knight")
    choices = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in names:
        commands = commands_named(name)
        if commands[0].name == name:
            _add(choices, commands[0])
            continue
        group = choices.add_parser(name, help=summary(commands[0]).replace("%", "%%"))
        group.epilog = _example(commands[0])
        subchoices = group.add_subparsers(metavar="SUBCOMMAND", required=True)
        for command in commands:
            _add(subchoices, command)
    return parser


def _example(command: Command) -> str:
    return "example:\n  " + command.example.replace("\n", "\n  ")


def _add(choices: _SubParsersAction[_Parser], command: Command) -> None:
    parser = choices.add_parser(
        command.name.split()[-1],
        help=summary(command).replace("%", "%%"),
        description=command.help.replace("\n    ", "\n").strip(),
        epilog=_example(command),
    )
    for names, details in command.options:
        parser.add_argument(*names, **details)
    parser.add_argument("--workspace", metavar="PATH", help="the workspace to use")
    if MODULE_OF[command.name.split()[0]] in SECTIONS["Notes"]:
        parser.add_argument("--project", metavar="NAME", help="a named project to use instead")
    if command.reports:
        parser.add_argument("--json", action="store_true", help="print JSON")
    if command.writes:
        parser.add_argument(
            "--plan", "--dry-run", action="store_true", help="show the changes and write nothing"
        )
        parser.add_argument("--yes", "-y", action="store_true", help="ask nothing")
    parser.set_defaults(command=command, parser=parser)


def parse(argv: Sequence[str]) -> tuple[Command, Namespace]:
    """The command that a line names, and its arguments. Help is printed here, and exits."""
    name, *rest = argv or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], [*rest[1:], "--help"]
    if name in ("help", "-h", "--help"):
        _overview().parse_args(["--help"])
    if name in ("-v", "--version"):
        name = "version"
    if name not in MODULE_OF:
        raise UsageError(f"{name!r} is not a command.{_suggestion(name)}", "See `knight --help`.")
    args, unknown = build([name]).parse_known_args([name, *_subcommand_first(name, rest)])
    if unknown:
        # A positional word that follows a flag is only placed by this slower parse.
        words = _subcommand_first(name, rest)[args.command.name.count(" ") :]
        args = args.parser.parse_intermixed_args(words)
    return args.command, args


def _subcommand_first(name: str, words: list[str]) -> list[str]:
    """Let flags stand before a group's subcommand, and supply the default one."""
    subcommands = [command.name.partition(" ")[2] for command in commands_named(name)]
    if subcommands == [""] or words[:1] in (["-h"], ["--help"]):
        return words
    for at, word in enumerate(words):
        if word in subcommands and words[at - 1 : at] != ["--workspace"]:
            return [word, *words[:at], *words[at + 1 :]]
    return words if words and not words[0].startswith("-") else [subcommands[0], *words]


def _suggestion(name: str) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, MODULE_OF, 1)
    return f" Did you mean `knight {close[0]}`?" if close else ""


def _overview() -> ArgumentParser:
    lines = ["Your identity, rules, memory and projects, in every agent you use."]
    for section, modules in SECTIONS.items():
        lines.append(f"\n{section}:")
        for name in (name for names in modules.values() for name in names):
            lines.append(f"  {name:<14}{summary(commands_named(name)[0])}")
    lines.append("\nNew here? Try `knight demo`. `knight COMMAND --help` explains a command.")
    parser = _Parser(usage="knight COMMAND [options]", description="\n".join(lines), add_help=False)
    parser.add_argument("--help", action="help", help=SUPPRESS)
    return parser
