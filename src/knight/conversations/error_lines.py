"""Picking the one line of a failed call's output that says what went wrong."""

import re

from knight.workspace.patterns import regex

MAX_ERROR = 240

_READ = 6000
"""Characters read from each end of an output. Programs give their reason first or last."""

_MISUSE = (
    r"command not found|: not found$|is not recognized as|no such (?:command|option|task|module)"
    r"|(?:unrecogni[sz]ed|unknown|illegal|invalid|unexpected) (?:sub)?(?:command|option|argument"
    r"|flag|switch|choice|shorthand|skill)|(?:script|command|task)(?: \S+)? not found"
    r"|missing script|no task \S+ found|no rule to make target|is not a \w+ command"
)
# From the most telling to the least.
_SIGNS = (
    _MISUSE,
    r"^(?:E +)?[\w.]*(?:Error|Exception)(?: \[\w+\])?: \S|^(?:panic|fatal(?: error)?): |^CONFLICT ",
    r"^\S+\.\w+(?::\d+:\d+|\(\d+,\d+\)):? (?!warning|note)\S|^(?:--- FAIL:|FAILED|\(fail\)) \S",
    r"\berror(?:\[\w+\]| TS\d+)?: \S|^[×✖✗] \S",
    r"no such file|permission denied|not found|cannot|can't|could not|unable to|refused|denied"
    r"|timed out|does not exist|already (?:exists|in use)|rejected|undefined|needed|required",
    r"\b(?:error|err!|fail(?:ed|ure|s)?|invalid|fatal)\b",
)
_EXIT = (
    r"(?:Error: )?Exit code:? -?\d+|<shellId: .*|Process (?:exited|Group) .*|Wall time.*|Output:"
    r"|</?untrusted_context>|Chunk ID: .*|Original token count.*|…"
)
_SUMMARY = (
    r"^(?:\[\S+\] )?(?:\$ |ERROR task failed|ok\s|\(pass\)|✓|(?:--- )?PASS|=== |hint:|warning\b)"
    r"|exited with code|\b0 (?:fail|error)|Command failed with exit code|^Traceback \("
)
_MARKUP = regex(r"\x1b\[[0-9;?]*[A-Za-z]|</?tool_use_error>|^Output: ", re.M)


def error_line(output: str) -> str:
    """The most telling line of an output, as it was printed. It may hold secrets."""
    if len(output) > 2 * _READ:
        head, tail = output[:_READ], output[-_READ:]
        output = (head.rpartition("\n")[0] or head) + "\n" + tail.partition("\n")[2]
    printed = [line.strip() for line in _MARKUP.sub("", output).splitlines() if line.strip()]
    lines = [line for line in printed if not re.fullmatch(_EXIT, line)]
    reasons = [line for line in lines if not re.search(_SUMMARY, line, re.I)]
    for sign in _SIGNS:
        pattern = re.compile(sign, re.I)
        for line in reasons:
            if pattern.search(re.sub(r"^\[\S+\] +", "", line[:500])):
                return line
    return (reasons or lines or printed or ["no output"])[-1]


def is_misuse(error: str) -> bool:
    """Whether an error line says that the command itself was wrong, and not the code it ran on."""
    return re.search(_MISUSE, error, re.I) is not None
