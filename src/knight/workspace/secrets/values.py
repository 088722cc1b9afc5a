"""Where a value ends, and whether it could be a credential or only stands for one."""

import re
from typing import NamedTuple

Span = tuple[int, int, str]
"""Start, end and kind of a stretch of text to hold back."""

_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "„": "“", "‘": "’", "「": "」"}
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}
WORD = r"[!-~\xa1-\xaa\xac-\u052f€]{1,4000}+"
"""It ends at a space, or at a script that is written without spaces."""

_NAME = r"[A-Za-z_][\w-]*+"
_TEMPLATE = (
    r"\$\{?\{ ?[\w.]++(?:[ }:].*)?|\$\([a-z]{2,}+(?:[ )_-].*)?|\{\{[\w .|}-]*+"
    r"|\$(?:[A-Z_][A-Z\d_]*+|[a-z_]++|\d|env:\w++)|%\w++%|%(?:\(\w++\))?[sdvq](?:\\n)?"
    r"|(?:[<\[{(]|#\{)(?:[a-z_ -]++|[A-Z_ -]++|[A-Z][a-z]++)[>\]})]?"
    r"|[\W_]{0,5}|(.)\1++|[\w:-]*?(?:\.\.\.|…|\*{3}|(?i:x{4}))[\w*-]{0,4}+|(?:~|\.\.?)/[\w./-]*+"
    r"|(?i:(?:https?|op|vault|file)://|env[:.]|secretref|arn:|(?:your|replace|insert)[_-]|«).*"
)
_SETTING = (
    r"(?=.*(?i:passw|token|secret|key|auth|cred))[a-z][A-Za-z-]++(?:\.(?:[A-Za-z-]{3,}+|\*)){2,}"
)
"""The dotted name of a setting that holds one, as `gateway.auth.password`."""
_NO_SECRETS = frozenset(
    """1password bitwarden lastpass keepass keepassxc dashlane keychain vault required optional none
    null nil undefined true false yes no n/a tbd todo str string text bytes bool boolean int number
    any unknown unset empty hidden redacted changed reset rotated expired password pass passwd pwd
    secret token same ask never mandatory await new lambda function value example description
    secretstr varchar incorrect invalid wrong correct forgotten missing""".split()  # noqa: SIM905
)
_TECHNICAL = (
    r"(?i)\d{4}-\d\d-\d\d\S*|v?\d+(?:\.\d+)+\S*|(?-i:\d[\d,]*(?:-?[a-z]{1,5}|-[a-z-]+))"
    r"|\d>\S*/null\S*|#\d+|.*\]\(.*"
    r"|(?-i:[a-z]{3,}/[a-z]{3,}-[a-z\d.-]+)|\?[a-z]{3,}=[a-z]+"
    r"|(?-i:[a-z]{3,}\d{1,3}(?:[A-Z][a-z]{2,}){2,}[A-Z]*)|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}"
    r"|(?-i:[\w./@~-]+\.[a-z]{2,4}(?::[\d:-]+)?)"
    r"|(?:sha|md|aes|rsa|argon|pbkdf|base|utf|oauth|pkcs|rfc|cve|wpa|tls|ed|[hre]s|iso|fido|u?int"
    r"|python|win|ipv|http|ecdsa|scram-sha|hmac-sha)[#_-]?\d++[a-z]{0,3}(?:[_/-][\w/-]{1,20})?"
)


class Value(NamedTuple):
    """A word, or what stands between quotes."""

    text: str
    start: int
    quoted: bool

    def span(self, kind: str) -> Span:
        """The place of the value, to hold it back."""
        return self.start, self.start + len(self.text), kind


def read_value(text: str, at: int) -> Value | None:
    """The value that starts here. A password may hold any sign, so only a space surely ends it."""
    opening = re.compile(r"(?:[bfr@$]|\\)?(\"\"\"|'''|[\"'`“„‘「])").match(text, at)
    if opening:
        quote = _QUOTES.get(opening[1], opening[1])
        escape = r"\\" if text[at] == "\\" else ""
        after = r"(?=[,;.:!?)\]}>*/`\"'\\]{0,6}(?:\s|$|[^\0-\u052f])|[,;]\\?[\"']|\\n|></)"
        closed = re.compile(rf"([^\n]{{0,300}}?){escape}{quote}(?!{quote}){after}")
        if inside := closed.match(text, opening.end()):
            return Value(inside[1], opening.end(), True)
    word = re.compile(WORD).match(text, at)
    if not word:
        return None
    line = text[max(0, at - 200) : at].rpartition("\n")[2]
    return Value(_without_surroundings(word[0], line), at, False)


def _without_surroundings(word: str, line: str) -> str:
    """A bare word less what belongs to its line: the next parameter, a closing quote, a stop."""
    if re.search(r"[?&][\w.-]{1,40}=$", line):
        word = re.split(r"&[a-z_]{2,}=", word)[0]
    word = re.split(r";(?:[A-Z]?[a-z]{3,}+)++=|</[A-Za-z][\w:-]{2,}+>|\"></?[a-z]", word)[0]
    word = word[:-1] if word.endswith((".", ",", ";")) and not word.endswith("..") else word
    for _ in range(3):
        last = word[-1:]
        if last in _BRACKETS and line.count(_BRACKETS[last]) > line.count(last):
            word = word[:-1]
        elif last and last in "\"'`" and line.count(last) % 2:
            word = word[:-1].removesuffix("\\")
        elif word.endswith("**") and line.count("**") % 2:
            word = word[:-2]
    return word


def is_placeholder(value: str) -> bool:
    """Whether a value only stands for a credential: a variable, a template, a path or a type."""
    if value.lower().rstrip(".,;:)") in _NO_SECRETS or re.fullmatch(_TEMPLATE, value):
        return True
    if re.fullmatch(_SETTING, value) or re.fullmatch(r"[*_]{0,2}(?:[A-Z]{3,}+_){2,}\d", value):
        return True
    named = r"[A-Z]++(?:_[A-Z]++)++|(?:/[\w.-]++){2,}/?|[<\[{$]\{?[A-Za-z_ .-]++[>\]}]?"
    return bool(re.fullmatch(named, value)) and (not is_jumbled(value) or value.islower())


def is_code(value: str) -> bool:
    """Whether a bare value reads as an expression, as `os.environ[…]` or `get_token(user)` do."""
    head = re.match(
        rf"[&*!$@]?({_NAME}(?:(?:\??\.|::|->){_NAME})*+)([(\[<{{]|[!?]?\W{{0,3}}$)", value
    )
    if not head:
        return False
    if not head[2].startswith(("(", "[", "<", "{")):
        named = re.search(r"(?i)\.|::|->|pass|pw|secret|token|key|cred", head[1])
        return bool(named) and not re.search(r"\d", head[1]) and not is_jumbled(head[1])
    plain = re.fullmatch(r"[\w.,:=()\[\]<>{}\"'`/$*&|?!-]*+", value)
    return bool(plain) and len(head[1]) > 2 and _in_words(head[1]) > 0.6 and not is_jumbled(value)


def is_jumbled(value: str, most_in_words: float = 0.6) -> bool:
    """Whether letters and digits follow each other as chance would have them, not as in names."""
    return _in_words(value) < most_in_words


def _in_words(value: str) -> float:
    """The share of the letters and digits that lie in pieces which could be words."""
    pieces = re.findall(r"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|\d++", value[:200])
    words = [
        piece
        for piece in pieces
        if (len(piece) > 3 or (len(piece) == 3 and not piece.isupper()) or len(pieces) < 3)
        and re.search("(?i)[aeiouy]", piece)
        and not re.search("(?i)[^aeiouy]{5}|q[^ul]|[jvx][^aeiouypct]", piece)
    ]
    return sum(map(len, words)) / (sum(map(len, pieces)) or 1)


def could_be_password(value: str) -> bool:
    """Whether a word is unlike prose and code: it mixes letters with digits or signs, or cases."""
    if len(value) < 6 or " " in value or not re.search(r"[^\W\d_]", value):
        return False
    if is_placeholder(value) or is_code(value) or re.fullmatch(_TECHNICAL, value):
        return False
    if _has_signs(value) and is_jumbled(value):
        return True
    if re.search(r"\d|[^\W_][!@#$%^&+=~?|;\\]++[^\W_]", value):
        return is_jumbled(value) or not re.fullmatch(r"[\w.-]*+(?:/[\w.-]*+)++", value)
    changes = re.findall(r"[a-z][A-Z]|[A-Z]{2}[a-z]|\w[^\w\s'./-]++\w", value)
    return len(value) >= 8 and len(changes) > 1 and _in_words(value) < 0.75


def could_be_key(value: str, least: int) -> bool:
    """Whether a word is long and random enough for a machine to have made it."""
    if len(value) < least or " " in value or is_placeholder(value) or is_code(value):
        return False
    if re.fullmatch(_TECHNICAL, value) and not re.fullmatch(r"\d{9,}[a-f]+", value):
        return False
    mixed = re.search(r"[A-Za-z]", value) and re.search(r"\d", value)
    longest = max(map(len, re.split(r"[\W_]", value)))
    if mixed:
        return _in_words(value) < (0.85 if longest >= 12 else 0.7)
    return is_jumbled(value) and (longest >= 12 or _has_signs(value))


def _has_signs(value: str) -> bool:
    return len(set(re.findall(r"[!@#$%^&*+=~?|;<>{}\\]", value))) > 1
