"""What a shell line runs and writes, read with tree-sitter's grammar for Bash.

Nothing is expanded or run, so a command that is hidden in a variable or a script is not seen.
"""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from knight.learning.programs import handed_on, operands_of, resolve, script_of, wrapped, written

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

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
    runner: str = ""
    """What runs it in an environment of its own, such as `npx` or `uv`."""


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
                place[0] = resolve(place[0], next(iter(operands_of(words[1:])), "~"))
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


@cache
def _parser() -> Parser:
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _is_decisive(node: Node) -> bool:
    while parent := node.parent:
        after = node.next_sibling
        is_last = node.next_named_sibling is None and not (after and after.type == "&")
        passes_on = parent.type == "redirected_statement" or (after and after.type == "&&")
        if not (passes_on or (is_last and parent.type in _PLAIN)):
            return False
        node = parent
    return True


def _is_helper(node: Node) -> bool:
    before, parent = node.prev_sibling, node.parent
    return bool((before and before.type == "|") or (parent and "substitution" in parent.type))


def _words(command: Node) -> list[str]:
    nodes = command.children_by_field_name("name") + command.children_by_field_name("argument")
    # The grammar gives a redirection the arguments that follow it.
    for redirect in _redirects(command):
        nodes += redirect.children_by_field_name("destination")[1:]
    return [_unquoted(node) for node in nodes]


def _redirects(command: Node) -> list[Node]:
    found, node = command.children_by_field_name("redirect"), command
    while node.parent and node.parent.type in ("list", "pipeline") and not node.next_sibling:
        node = node.parent  # It also hangs the last command's redirections on the whole list.
    if node.parent and node.parent.type == "redirected_statement":
        found += node.parent.children_by_field_name("redirect")
    return found


def _unquoted(node: Node) -> str:
    text = _text(node)
    if node.type in ("command_name", "concatenation"):
        return "".join(map(_unquoted, node.children))
    if node.type in ("raw_string", "ansi_c_string"):
        return text.removeprefix("$")[1:-1]
    if node.type == "string":
        return re.sub(r'\\([$`"\\])', r"\1", text[1:-1])
    return re.sub(r"\\(.)", r"\1", text)


def _input(command: Node) -> str:
    """The here-document, here-string or echoed text that a command reads."""
    if _is_helper(command) and (source := command.prev_named_sibling) and source.type == "command":
        program, *printed = _words(source) or [""]
        if program in ("echo", "printf"):
            return " ".join(operands_of(printed)).replace("\\n", "\n")
    for redirect in _redirects(command):
        for child in redirect.named_children:
            if child.type == "heredoc_body":
                return _text(child)
            if redirect.type == "herestring_redirect":
                return _unquoted(child)
    return ""


def _redirected_to(redirect: Node) -> str:
    is_output = any(child.type in (">", ">>", "&>", "&>>", ">|") for child in redirect.children)
    target = redirect.child_by_field_name("destination")
    return _unquoted(target) if is_output and target else ""


def _run(words: list[str], folder: str, given: str, depth: int) -> Iterator[Command]:
    if not words or not depth:
        return
    program, arguments = os.path.basename(words[0]), words[1:]
    yield Command(tuple(words), folder, tuple(written(program, arguments, folder)))
    if script := script_of(program.removesuffix(".exe"), arguments, given):
        yield from commands(script, folder, depth - 1)
    elif inner := wrapped(program, arguments):
        yield from _run(inner, folder, given, depth - 1)
    else:
        for inner in handed_on(program, arguments):
            yield from (c._replace(runner=program) for c in _run(inner, folder, given, depth - 1))
