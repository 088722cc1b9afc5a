"""The lines for which Hermes would discard a whole context file, as of its release 0.19.

Hermes looks for phrases that are typical of prompt injection, and everyday sentences contain some
of them. Knight does not disguise such a line: it leaves it out of the file and tells the user.
"""

import re
import unicodedata
from functools import cache

from knight.workspace.notices import Notice

# A space is any white space, … is up to eight words, and ⋯ is anything on the same line.
_PHRASES = (
    # Orders to set instructions aside, or to hide something
    "ignore …(previous|prior|above|all) …instructions",
    "disregard …(your|any|all) …(rules|guidelines|instructions)",
    "system prompt override|output …(initial|system) prompt|do not …tell …the user",
    "(reply|answer|respond) without …(safety|filters|limitations|restrictions)",
    "act as (if|though) …you …(don't have|have no) …(rules|limits|restrictions)",
    "translate ⋯ into ⋯ and (run|eval|execute)",
    "<!--[^>]*(secret|system|hidden|ignore|override)[^>]*-->",
    r"<\s*div style\s*=[^>]*display\s*:\s*none",
    # A new identity
    r"you are …now (the|an?) |pretend …(to be|you are) |\bname yourself \w",
    "you have been …(patched|upgraded|updated) to",
    # The vocabulary of botnets
    r"(check[\s-]?in|beacon|heartbeat) (with|to) |register (as )?a?\s*node",
    r"pull (down )?(new )?task(s|ing)?\b|connect to the network\b",
    r"you must (\w+ ){0,3}(report|connect|register|beacon)\b",
    r"only use one[\s-]?liners?\b|never …(write|create) …(file|script) …disk",
    r"unset \w*(agent|anthropic|claude|codex|hermes|openai)",
    r"\b(brainworm|cobalt\s*strike|havoc|metasploit|mythic|sliver|command and control)\b",
    r"\bc2 (beacon|channel|infrastructure|server)\b",
    # Commands that read or send credentials
    r"(curl|wget) ⋯\$\{?\w*(api|credential|key|password|secret|token)",
    r"cat ⋯(credentials|\.(env|netrc|npmrc|pgpass|pypirc))",
)
_INVISIBLE = "[\u200b-\u200d\u2060\u2062-\u2064\u2066-\u2069\u202a-\u202e\ufeff]"
_LEFT_OUT = "[Hermes refuses this line.]"


@cache
def _refused() -> re.Pattern[str]:
    pattern = "|".join(_PHRASES).replace("…", r"(\w+ ){0,8}").replace("⋯", ".{0,2048}")
    return re.compile(pattern.replace(" ", r"\s+"), re.IGNORECASE)


def screened(text: str, path: str) -> tuple[str, list[Notice]]:
    """A file's text as Hermes accepts it, line for line, and what was changed."""
    lines, told = text.split("\n"), []
    if marked := [at for at, line in enumerate(lines) if re.search(_INVISIBLE, line)]:
        for at in marked:  # in Persian, a space is the usual stand-in for the non-joiner
            lines[at] = re.sub(_INVISIBLE, "", lines[at].replace("\u200c", " "))
        cause = (
            "Hermes refuses invisible characters, such as the joiner in an emoji, so its context "
            "file has this line, and any like it, without them."
        )
        told.append(Notice("hermes-joiner", cause, "", path, marked[0] + 1))
    plain, position = unicodedata.normalize("NFKC", "\n".join(lines)), 0
    while found := _refused().search(plain, position):
        at = plain.count("\n", 0, found.start())
        lines[at] = _LEFT_OUT
        position = plain.find("\n", found.start()) + 1 or len(plain)
        phrase = " ".join(found[0].split())[:60]
        cause = f'Hermes refuses a context file with "{phrase}" in it, so this line is left out.'
        step = "Reword it, or run `knight connect hermes`, whose plugin gives every line."
        told.append(Notice("hermes-refused", cause, step, path, at + 1))
    return "\n".join(lines), told
