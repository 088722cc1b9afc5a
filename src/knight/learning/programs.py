"""What well-known programs do with their arguments: which run another, and which write a file."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

_SHELLS = frozenset(("sh", "bash", "zsh", "dash", "ksh", "fish"))
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "time": "-f -o",
    "nice": "-n",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-I -n -P -L -s -d -E -a",
    "stdbuf": "-i -o -e",
    "watch": "-n",
    "ionice": "-c -n",
    "exec": "-a",
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "caffeinate", "corepack"), ""),
    **dict.fromkeys(("cross-env", "parallel", "unbuffer"), ""),
}
"""Programs that run the rest of their line as it is, and their options that take a value."""
_RUNNERS = {
    **dict.fromkeys(("npx", "bunx", "pnpx", "uvx", "dotenv", "rtk"), ""),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bundle", "asdf", "direnv", "nvm", "fnm"), "exec dlx"),
    **dict.fromkeys(("uv", "pipx", "poetry", "pipenv", "pdm", "hatch", "conda"), "run"),
    **dict.fromkeys(("op", "doppler"), "run"),
    **dict.fromkeys(("python", "python3"), "-m"),
    "mise": "exec x",
    "nix": "develop",
}
"""Programs that run another in an environment of their own, after one of these words if any."""
_OUTPUT_OPTIONS = {"curl": "-o --output", "wget": "-O --output-document", "sort": "-o"}
_NOT_PATHS = ("--exclude", "--include", "--exclude-from", "--reference")
"""Options of `rsync`, `touch` and the like, whose value is not written to."""
_WRITES_ALL = frozenset(("rm", "rmdir", "unlink", "mv", "touch", "tee", "truncate", "mkdir"))
_WRITES_LAST = frozenset(("cp", "ln", "install", "rsync"))


def resolve(folder: str, path: str) -> str:
    """A path as a shell in that folder would read it."""
    path = re.sub(r"^\$(?:HOME\b|\{HOME\})", "~", re.sub(r"^\$(?:PWD\b|\{PWD\})", ".", path))
    return os.path.normpath(os.path.join(folder, os.path.expanduser(path.replace("\0", ""))))


def script_of(program: str, arguments: list[str], given: str) -> str:
    """The shell line that a command is given to run, if it is."""
    if program in _SHELLS or program in ("su", "pwsh", "powershell"):
        for at, word in enumerate(arguments):
            if re.fullmatch(r"-[a-z]*c[a-z]*|-Command", word):
                return next(iter(operands_of(arguments[at:])), "")
            if "." in word and not word.startswith("-"):
                return ""  # The rest belongs to a script's file.
        return given
    if program == "eval" or (program == "cmd" and arguments[:1] in (["/c"], ["/C"])):
        return " ".join(arguments[program == "cmd" :])
    if program in ("watch", "env", "parallel") and " " in "".join(wrapped(program, arguments)[:1]):
        return " ".join(wrapped(program, arguments))
    return arguments[0] if program == "trap" and arguments else ""


def handed_on(program: str, arguments: list[str]) -> Iterator[list[str]]:
    """What a runner may be running: the words after its options, or those after `--`."""
    if program not in _RUNNERS:
        return
    if subcommands := _RUNNERS[program].split():
        arguments = arguments[1:] if set(arguments[:1]) & set(subcommands) else []
    if rest := _after_options(arguments, "-p --package --with --python --project -e -n"):
        yield [re.sub(r"(?<=\w)@.*", "", rest[0]), *rest[1:]]
    if "--" in rest:
        yield rest[rest.index("--") + 1 :]


def wrapped(program: str, arguments: list[str]) -> list[str]:
    """The command that this one runs, if that is what it is for."""
    if program == "find":
        starts = (at + 1 for at, word in enumerate(arguments) if word in ("-exec", "-execdir"))
        return arguments[next(starts, len(arguments)) :]
    if program.startswith("python") and operands_of(arguments)[:1] == ["pip"] and "-m" in arguments:
        return arguments[arguments.index("pip") :]
    if program == "flock":
        return _after_options(arguments, "-w")[1:]
    if program not in _WRAPPERS or (program == "command" and {"-v", "-V"} & set(arguments[:1])):
        return []
    return _after_options(arguments, _WRAPPERS[program])


def _after_options(arguments: list[str], with_value: str) -> list[str]:
    at = 0
    while at < len(arguments) and re.match(r"-|\w+=|[\d.]+[smhd]?$", arguments[at]):
        at += 2 if arguments[at] in with_value.split() else 1
    return arguments[at:]


def operands_of(arguments: Sequence[str]) -> list[str]:
    """The arguments that are not options."""
    return [word for word in arguments if not word.startswith("-")]


def written(program: str, arguments: list[str], folder: str) -> list[str]:
    """The paths that a command changes."""
    after = list(pairwise(["", *arguments]))
    skipped = ("-r",) if program == "touch" else _NOT_PATHS
    operands = operands_of([word for before, word in after if before not in skipped])
    if program == "git" and operands[:1] in (["rm"], ["mv"], ["restore"]):
        return [] if {"--cached", "--staged"} & set(arguments) else operands[1:]
    if program == "git" and operands[:1] == ["checkout"] and "--" in arguments:
        return arguments[arguments.index("--") + 1 :]
    if program in _OUTPUT_OPTIONS:
        return [word for before, word in after if before in _OUTPUT_OPTIONS[program].split()]
    if (program in _WRITES_LAST or program == "mv") and operands:
        target = next((word for before, word in after if before == "-t"), operands[-1])
        sources = [word for word in operands if word != target]
        is_folder = target.endswith("/") or os.path.isdir(resolve(folder, target))
        into = [f"{target}/{os.path.basename(source)}" for source in sources if is_folder]
        return [target, *into, *(sources if program == "mv" else ())]
    if program in ("sed", "perl") and any(
        re.match(r"-[a-zA-Z]{0,3}i|--in-p", a) for a in arguments
    ):
        return list(filter(None, operands))[1:]
    if program == "dd":
        return [word[3:] for word in operands if word.startswith("of=")]
    return operands if program in _WRITES_ALL else []
