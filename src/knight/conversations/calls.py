"""From a turn's tool calls, in any agent's terms, to the work that is stored."""

import os
import re
from collections import deque
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from knight.conversations import quoting
from knight.conversations.error_lines import MAX_ERROR, error_line, is_misuse
from knight.conversations.work import SHELL, Call, Failure, Work
from knight.workspace.repositories import checkout_top
from knight.workspace.secrets import redact

MAX_CALL = 300
MAX_CHANGED = 30
MAX_FAILURES = 8
MAX_RAN = 40
MAX_LEFT = 8

_SHELLS = "bash powershell shell shell_command exec_command run_shell_command terminal"
_EDITORS = """edit write multiedit notebookedit apply_patch patch write_file replace create
str_replace str_replace_editor"""
_FILE_READERS = ("read", "view", "read_file")
_READERS = (*_FILE_READERS, "grep", "glob", "search_files", "grep_search", "list_directory")
_MISSING = "does not exist|not found|[Nn]o such file"
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path")
_SUBJECT_KEYS = ("skill", "url", "pattern", *_PATH_KEYS, "query", "title", "name", "description")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$"
_NEVER_RAN = (
    r"Sibling tool call errored|Cancelled: parallel tool call"
    r"|PreToolUse\b|[Bb]locked by .{0,20}hook|Tool execution (?:blocked|aborted)"
    r"|Denied by preToolUse"
)
_LOOKS_AROUND = (
    r"(?:cd \S+ *(?:&&|;) *)?(?:ls|cat|head|tail|grep|rg|find|which|type|echo|pwd|wc|sed -n|sleep"
    r"|git (?:status|diff|log|show|branch))\b|.* --(?:help|version)\b"
)
_STEPS_KEPT = 2000
_STEPS_TO_A_FIX = 4


class ToolCall(NamedTuple):
    """A finished call as a transcript has it. `output` is its result or its error."""

    name: str
    arguments: Mapping[str, object]
    outcome: Literal["worked", "failed", "refused"]
    output: str = ""

    @property
    def call(self) -> Call:
        """What was called, before it is cleaned."""
        if self.name.lower() in _SHELLS.split():
            return Call(_command(self.arguments.get("command") or self.arguments.get("cmd")))
        subjects = (*self.files, *map(self.arguments.get, _SUBJECT_KEYS))
        subject = next((each for each in subjects if isinstance(each, str)), "")
        return Call(subject, re.sub(r"[^\w.-]", "", self.name)[:80] or "tool")

    @property
    def files(self) -> list[str]:
        """The files that it changes, if it is one of the agents' editing tools."""
        if self.name.lower() not in _EDITORS.split() or self.arguments.get("command") == "view":
            return []
        texts = {key: value for key, value in self.arguments.items() if isinstance(value, str)}
        named = [texts[key] for key in _PATH_KEYS if key in texts]
        return named[:1] or re.findall(_PATCHED, "\n".join(texts.values()))


class _Step(NamedTuple):
    call: Call
    error: str | None
    edits: int
    """How many edits the turn had made by then."""


class WorkLog:
    """Give it a turn's calls in order. It keeps no output but a failure's error line."""

    def __init__(self) -> None:
        self._steps: deque[_Step] = deque(maxlen=_STEPS_KEPT)
        self._files: dict[str, None] = {}
        self._edits = 0
        self._open_items: dict[str, str] = {}

    def add(self, tool: ToolCall) -> None:
        """Take in one call."""
        if tool.outcome == "worked":
            self._follow_list(tool)
        if (
            files := tool.files
        ):  # An edit that misses its place is tried again, and teaches nothing.
            if tool.outcome == "worked":
                self._files.update(dict.fromkeys(files))
                self._edits += 1
        elif tool.outcome == "worked":
            self._steps.append(_Step(tool.call, None, self._edits))
        elif tool.outcome == "failed" and not _is_slip(tool):
            # Filtered whole, since a line can be a secret only because of the line before it.
            output = redact(tool.output[:100_000]).text
            self._steps.append(_Step(tool.call, error_line(output), self._edits))

    def work(self, folder: Path | None, branch: str) -> Work:
        """What the calls did, for a turn that began in this folder."""
        steps = list(self._steps)
        failed: dict[tuple[Call, str], int] = {}
        for at, step in enumerate(steps):
            if step.error is not None:
                failed.setdefault((step.call, step.error), at)
        # Of too many, those where the command was at fault will matter again; then the latest.
        kept = sorted(failed, key=lambda each: is_misuse(each[1]))[-MAX_FAILURES:]
        failures = []
        for call, error in sorted(kept, key=failed.__getitem__):
            worked = _what_worked(steps[failed[call, error] :])
            if _is_missing_file(call, error) and worked in (None, call):
                continue
            line = one_line(error, MAX_ERROR)
            failures.append(Failure(clean(call, folder), line, worked and clean(worked, folder)))
        ran = [s.call.text for s in steps if s.error is None and s.call.tool == SHELL]
        changed = dict.fromkeys(_in_checkout(self._files, folder) if folder else ())
        return Work(
            one_line(branch, 100),
            tuple(one_line(path, MAX_CALL) for path in list(changed)[:MAX_CHANGED]),
            tuple(failures),
            tuple(filter(None, map(command_line, ran[-MAX_RAN:]))),
            tuple(one_line(item, 160) for item in list(self._open_items.values())[:MAX_LEFT]),
        )

    def _follow_list(self, tool: ToolCall) -> None:
        """Most agents send their to-do list whole. Claude Code also adds and closes items."""
        arguments = tool.arguments
        if isinstance(items := arguments.get("todos") or arguments.get("plan"), list):
            self._open_items = {
                text: text
                for item in items
                if isinstance(item, dict) and item.get("status") in ("pending", "in_progress")
                if isinstance(text := next(map(item.get, _item_keys(item)), None), str)
            }
        elif tool.name == "TaskCreate" and (number := re.search(r"#(\w+)", tool.output)):
            self._open_items[number[1]] = str(arguments.get("subject", ""))
        elif tool.name == "TaskUpdate" and arguments.get("status") in ("completed", "deleted"):
            self._open_items.pop(str(arguments.get("taskId")), None)


def command_line(command: str) -> str:
    """A shell command as it is stored: on one line, without secrets or a here-document's text."""
    text = quoting.safe(command[:8000], 8000).replace("\\\n", " ")
    text = re.sub(r"(?s)(<<-? *['\"]?\w+[^\n]*)\n.*", r"\1 …", text)
    text = re.sub(r"(?m)^[ \t]*#.*\n", "", text)
    return _cut(re.sub(r"(?<=[^\s&|;])[ \t]*\n", "; ", text), MAX_CALL)


def clean(call: Call, folder: Path | None) -> Call:
    """A call as it is stored."""
    if call.tool == SHELL:
        return Call(command_line(call.text))
    text = call.text.removeprefix(f"{checkout_top(folder) or folder}/") if folder else call.text
    return Call(one_line(text, MAX_CALL), call.tool)


def one_line(text: str, limit: int) -> str:
    """Any text as one printable line without secrets."""
    return _cut(quoting.safe(text[:8000], 8000), limit)


def _cut(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def _item_keys(item: Mapping[str, object]) -> Iterator[str]:
    return (key for key in ("content", "step", "description") if key in item)


def _command(value: object) -> str:
    if not isinstance(value, list):
        return value if isinstance(value, str) else ""
    words = list(map(str, value))
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else " ".join(words)


def _is_slip(tool: ToolCall) -> bool:
    """Whether a call never ran, or only looked for a file in the wrong place."""
    opening = tool.output[:200]
    if tool.name.lower() in _READERS:
        return "spawn" not in opening and not _is_missing_file(tool.call, opening)
    if "[Request interrupted" in opening:
        return True
    return not opening.startswith("Exit code") and re.search(_NEVER_RAN, opening) is not None


def _is_missing_file(call: Call, error: str) -> bool:
    """Such a failure is kept only if the file then turned up under a like name."""
    return call.tool.lower() in _FILE_READERS and re.search(_MISSING, error) is not None


def _what_worked(steps: list[_Step]) -> Call | None:
    """The call that got past the failure with which these steps begin."""
    failed, *later = (step for step in steps if step.call.tool == steps[0].call.tool)
    if _is_missing_file(failed.call, failed.error or ""):
        name = Path(failed.call.text).stem
        return next((s.call for s in later if not s.error and Path(s.call.text).stem == name), None)
    words = _words(failed.call)
    between: list[_Step] = []
    for step in later:
        if step.error is not None:
            continue
        other = _words(step.call)
        if other == words:
            # With no edit in between, a command such as an install made the difference.
            return between[-1].call if between and step.edits == failed.edits else failed.call
        if re.match(_LOOKS_AROUND, step.call.text) and not re.match(
            _LOOKS_AROUND, failed.call.text
        ):
            continue
        alike = words < other or len(words & other) >= 0.4 * max(len(words), len(other))
        if alike and len(between) < _STEPS_TO_A_FIX and not _passes_again(words, later):
            return step.call
        between.append(step)
    if between and between[0].edits == failed.edits and is_misuse(failed.error or ""):
        return between[0].call if failed.call.tool == SHELL else None
    return None


def _passes_again(words: set[str], later: list[_Step]) -> bool:
    return any(step.error is None and _words(step.call) == words for step in later)


def _words(call: Call) -> set[str]:
    """A call's words, without what only trims its output."""
    text = re.sub(r"2>&1|\| *(?:head|tail)\b[^|&;]*|&&", " ", call.text[:1000])
    return set(text.split())


def _in_checkout(files: Mapping[str, None], folder: Path) -> Iterator[str]:
    """The files of the folder's own checkout, relative to its top. The others are no part of it."""
    folder = Path(os.path.realpath(folder))
    top = checkout_top(folder) or folder
    for name in filter(str.isprintable, files):
        path = Path(os.path.realpath(folder / os.path.expanduser(name)))
        inner = checkout_top(path.parent) or top
        if not path.is_relative_to(top) or (inner != top and os.path.isdir(inner / ".git")):
            continue
        relative = path.relative_to(inner if "worktrees" in str(inner) else top).as_posix()
        if not relative.startswith(".claude/plans/"):
            yield relative
