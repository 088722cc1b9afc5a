"""Passwords in shapes that no list foresees, known by their looks.

Letters of both cases jumbled with signs are a password anywhere. Without signs they may be an id,
so they count only near a word about logging in.
"""

import re
from collections.abc import Iterator

from knight.workspace.secrets import labels
from knight.workspace.secrets.values import (
    Span,
    could_be_key,
    could_be_password,
    is_jumbled,
    read_value,
)

_BEFORE, _AFTER = 50, 120
"""How many characters around a cue are searched: in its line, and in the next two."""
_CUES = (*labels.words("passwords"), *labels.LOGIN_WORDS)
_SUSPECT = (
    r"(?:(?<![!-~])|(?<=[=:(,])(?=[\"'])|(?<=[a-z]{3}[:=])(?!//))"
    r"(?=[!-~]{6}[!-~]{0,200}+(?!«))(?=[!-~]*?(?:\d|[!-~][A-Z]))"
)
"""The start of a word, an argument or a value that has a digit, or a capital inside it.

What stands before a mark was its label, so it is passed over."""
_CHOSEN = r"(?![a-f\d]+$)[A-Za-z][a-z]{3,}+\d{2,4}+[!@#$%*?]{0,2}"
"""A word, a number and perhaps a sign, which is how people meet a password rule."""
_READABLE = (
    r"://|\$\{?[A-Z_]{4}|[a-z]{4}[_./=:-](?:[a-z]{3}|[A-Z]{3})|[A-Z]{2}_[A-Z]{3}|\w\w\":|\\n\\t"
    r"|\\\(\.|^\W?[A-Z-]{3,}[/-]\d|^<<|(?:Ctrl|Cmd|Alt|Shift)\+|\d\.\d-|a-z|\.js:|%[a-z]+>"
    r"|^\W?[a-z]++\d*+(?:[A-Z][a-z]++|[A-Z]{2,4}+\b)++(?:\W{0,2}$|=)|^\W?[A-Z][a-z]{2,}+[\d.>]"
)
"""Signs of an address, a variable, JSON, a version, a pattern or a name in camel case."""
_SIGN_IN_A_WORD = r"[!@#$%^&*~?+|;](?:(?<=[\dA-Z].)|(?=[\dA-Z]))"
_PATTERN = (
    r"%[A-Za-z]\W{0,2}%[A-Za-z]|%[\dA-F]{2}.*%[\dA-F]{2}|\\[dswbSn].*\\[dswbSn]|&\w+;|[a-z]{6}|^@"
    r"|=="
)
"""Signs of a format string, an encoded address, a regular expression, markup or base64."""
_NAMES_IT = r"(?i)(?:\bid|_id|sha\d*|hash|commit|user(?:name)?|-u|host|db|database)\W{1,4}$"


def find_unlabelled(text: str) -> Iterator[Span]:
    """Words that nothing but a password looks like."""
    done = 0
    for sign in re.finditer(_SIGN_IN_A_WORD, text):
        at = sign.start()
        if at < done:
            continue
        before = re.search(r"[!-~]{0,80}$", text[max(0, at - 80) : at])
        done = at + len(re.split(r"[^!-~]", text[at : at + 200])[0])
        start = at - len(before[0] if before else "")
        for word in re.compile(_SUSPECT).finditer(text, start, done):
            if (value := read_value(text, word.start())) and _is_plainly_one(value.text):
                yield value.span("password")


def _is_plainly_one(word: str) -> bool:
    if not (10 <= len(word) <= 40 and re.search(_SIGN_IN_A_WORD, word) and " " not in word):
        return False
    generated = all(len(re.findall(letters, word)) > 1 for letters in ("[a-z]", "[A-Z]"))
    generated = generated and is_jumbled(word, 0.35) and not re.search(_PATTERN, word)
    return bool(generated or re.fullmatch(_CHOSEN, word)) and _is_password(word)


def find_nearby(text: str, lowered: str) -> Iterator[Span]:
    """Words that look like passwords, around each word about logging in."""
    done = 0
    for cue in sorted(_places(lowered)):
        start = max(done, cue - _BEFORE, text.rfind("\n", max(0, cue - _BEFORE), cue) + 1)
        done = max(done, cue + len("\n".join(text[cue : cue + _AFTER].split("\n")[:3])))
        for word in re.compile(_SUSPECT).finditer(text, start, done + 40):
            value = read_value(text, word.start()) if word.start() < done else None
            before = text[max(0, word.start() - 14) : word.start()]
            if not value or re.search(_NAMES_IT, before):
                continue
            if _is_password(value.text):
                yield value.span("password")
            elif _is_key(value.text, after_option=bool(re.search(r" -[ptk] $|bearer\W+$", before))):
                yield value.span("secret")


def _places(lowered: str) -> Iterator[int]:
    for cue in filter(str.isascii, _CUES) if lowered.isascii() else _CUES:
        at = lowered.find(cue)
        while at >= 0:
            yield at
            at = lowered.find(cue, at + 1)


def _is_password(word: str) -> bool:
    """Stricter than `could_be_password`, since nothing says that this word is the value."""
    if not (6 <= len(word) <= 64 and could_be_password(word)):
        return False
    if re.fullmatch(_CHOSEN, word):
        return True
    mixed = re.search("[A-Z]", word) or len(set(re.findall(r"[!@#$%^&*~?]", word))) > 1
    return bool(mixed) and len(word) >= 8 and not re.search(_READABLE, word) and is_jumbled(word)


def _is_key(word: str, *, after_option: bool) -> bool:
    """A commit's hash and a UUID stand near all sorts of words, so they need more of a sign."""
    if re.fullmatch(r"[\da-f]{40}|[\da-f-]{36}", word):
        return after_option
    shaped = re.fullmatch(r"[\w+/-]{22,}+=*", word)
    return bool(shaped) and could_be_key(word, 22) and is_jumbled(word, 0.35)
