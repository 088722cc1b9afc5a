"""What a shell line runs and writes, read with tree-sitter's grammar for Bash.

Nothing is expanded or run, so a command that is hidden in a variable or a script is not seen.
"""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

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
    "exec": "-a",
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "caffeinate", "corepack"), ""),
}
"""Programs that run the rest of their line as it is, and their options that take a value."""
_WRITES_ALL = frozenset(("rm", "rmdir", "unlink", "mv", "touch", "tee", "truncate", "mkdir"))
_WRITES_LAST = frozenset(("cp", "ln", "install", "rsync"))
_OWN_FOLDER = frozenset(("subshell", "command_substitution", "process_substitution"))
_PLAIN = frozenset(("program", "list", "pipeline", "subshell", "compound_statement"))
_DEEPEST = 8


class Command(NamedTuple):
    """One program with its arguments, unquoted. A redirection is a command with no words."""

    words: tuple[str, ...]
    folder: str
    """Where it runs, after any `cd` before it."""
    writes: tuple[str, ...] = ()
    is_decisive: bool = True
    """Whether the line fails if this does. It need not before `|`, `||` or `;`."""
    is_helper: bool = False
    """Whether it only reads a pipe, or fills in another command's argument."""


def commands(line: str, folder: str = "", depth: int = _DEEPEST) -> list[Command]:
    """Every command in a line, in order. One behind `sudo` or the like comes with and without."""
    found: list[Command] = []
    stack = [(_parser().parse(line.encode(errors="replace")).root_node, [folder])]
    while stack:
        node, place = stack.pop()
        if node.type in _OWN_FOLDER:
            place = list(place)
        elif node.type == "command":
            words = _words(node)
            run = _run(words, place[0], _input(node), depth)
            decides, helps = _is_decisive(node), _is_helper(node)
            found += (
                c._replace(is_decisive=c.is_decisive and decides, is_helper=helps) for c in run
            )
            if words[:1] in (["cd"], ["pushd"]):
                place[0] = resolve(place[0], next(iter(_operands(words[1:])), "~"))
        elif node.type == "file_redirect" and (target := _redirected_to(node)):
            found.append(Command((), place[0], (target,)))
        stack += [(child, place) for child in reversed(node.named_children)]
    return found


def is_one_command(text: str) -> bool:
    """Whether text is a program and its arguments, and nothing else."""
    root = _parser().parse(text.encode(errors="replace")).root_node
    parts = root.children
    if root.has_error or [node.type for node in parts] != ["command"]:
        return False
    return parts[0].children[0].type == "command_name"


def join(words: Sequence[str]) -> str:
    """Words as a shell line, quoted only where they would otherwise split or act."""
    return " ".join(shlex.quote(w) if re.search(r"^$|[\s'\"`;&|<>()#\\]", w) else w for w in words)


def resolve(folder: str, path: str) -> str:
    """A path as a shell in that folder would read it."""
    path = re.sub(r"^\$(?:HOME\b|\{HOME\})", "~", re.sub(r"^\$(?:PWD\b|\{PWD\})", ".", path))
    return os.path.normpath(os.path.join(folder, os.path.expanduser(path.replace("\0", ""))))


@cache
def _parser() -> "Parser":
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")


def _is_decisive(node: "Node") -> bool:
    while parent := node.parent:
        after = node.next_sibling
        is_last = node.next_named_sibling is None and not (after and after.type == "&")
        passes_on = parent.type == "redirected_statement" or (after and after.type == "&&")
        if not (passes_on or (is_last and parent.type in _PLAIN)):
            return False
        node = parent
    return True


def _is_helper(node: "Node") -> bool:
    before, parent = node.prev_sibling, node.parent
    return bool((before and before.type == "|") or (parent and "substitution" in parent.type))


def _words(command: "Node") -> list[str]:
    nodes = command.children_by_field_name("name") + command.children_by_field_name("argument")
    # The grammar gives a redirection the arguments that follow it.
    for redirect in _redirects(command):
        nodes += redirect.children_by_field_name("destination")[1:]
    return [_unquoted(node) for node in nodes]


def _redirects(command: "Node") -> list["Node"]:
    found, node = command.children_by_field_name("redirect"), command
    while node.parent and node.parent.type in ("list", "pipeline") and not node.next_sibling:
        node = node.parent  # It also hangs the last command's redirections on the whole list.
    if node.parent and node.parent.type == "redirected_statement":
        found += node.parent.children_by_field_name("redirect")
    return found


def _unquoted(node: "Node") -> str:
    text = _text(node)
    if node.type in ("command_name", "concatenation"):
        return "".join(map(_unquoted, node.children))
    if node.type in ("raw_string", "ansi_c_string"):
        return text.removeprefix("$")[1:-1]
    if node.type == "string":
        return re.sub(r'\\([$`"\\])', r"\1", text[1:-1])
    return re.sub(r"\\(.)", r"\1", text)


def _input(command: "Node") -> str:
    """The here-document or here-string that a command reads."""
    for redirect in _redirects(command):
        for child in redirect.named_children:
            if child.type == "heredoc_body":
                return _text(child)
            if redirect.type == "herestring_redirect":
                return _unquoted(child)
    return ""


def _redirected_to(redirect: "Node") -> str:
    is_output = any(child.type in (">", ">>", "&>", "&>>", ">|") for child in redirect.children)
    target = redirect.child_by_field_name("destination")
    return _unquoted(target) if is_output and target else ""


def _run(words: list[str], folder: str, given: str, depth: int) -> Iterator[Command]:
    if not words or not depth:
        return
    program, arguments = os.path.basename(words[0]), words[1:]
    yield Command(tuple(words), folder, tuple(_written(program, arguments)))
    if program in _SHELLS:
        flag = next(
            (at for at, a in enumerate(arguments) if re.fullmatch(r"-[a-z]*c[a-z]*", a)), -1
        )
        script = given if flag < 0 else next(iter(_operands(arguments[flag:])), "")
        yield from commands(script, folder, depth - 1)
    elif program == "eval":
        yield from commands(" ".join(arguments), folder, depth - 1)
    else:
        yield from _run(_wrapped(program, arguments), folder, given, depth - 1)


def _wrapped(program: str, arguments: list[str]) -> list[str]:
    """The command that this one runs, if that is what it is for."""
    if program == "find":
        starts = (at + 1 for at, word in enumerate(arguments) if word in ("-exec", "-execdir"))
        return arguments[next(starts, len(arguments)) :]
    if program.startswith("python") and arguments[:2] == ["-m", "pip"]:
        return arguments[1:]
    if program not in _WRAPPERS or (program == "command" and {"-v", "-V"} & set(arguments[:1])):
        return []
    at, with_value = 0, _WRAPPERS[program].split()
    while at < len(arguments) and re.match(r"-|\w+=|[\d.]+[smhd]?$", arguments[at]):
        at += 2 if arguments[at] in with_value else 1
    return arguments[at:]


def _operands(arguments: Sequence[str]) -> list[str]:
    return [word for word in arguments if not word.startswith("-")]


def _written(program: str, arguments: list[str]) -> list[str]:
    operands = _operands(arguments)
    if program == "git" and operands[:1] in (["rm"], ["mv"]) and "--cached" not in arguments:
        return operands[1:]
    if program in _WRITES_LAST or program == "mv":
        into = [f"{operands[-1]}/{os.path.basename(source)}" for source in operands[:-1]]
        return [*(operands if program == "mv" else operands[-1:]), *into]
    if program in ("sed", "perl") and any(
        re.match(r"-[a-zA-Z]{0,3}i|--in-p", a) for a in arguments
    ):
        return list(filter(None, operands))[1:]
    if program == "dd":
        return [word[3:] for word in operands if word.startswith("of=")]
    return operands if program in _WRITES_ALL else []
