"""What credentials look like, and what only resembles one.

Each search runs only where a cheap substring test finds its cue, so that ordinary text costs
almost nothing. Every repetition is bounded or cannot restart inside itself, to stay linear.
"""

import re
from collections.abc import Iterator

Span = tuple[int, int, str]
"""Start, end and kind of a stretch of text to hold back."""

_START = r"(?<![A-Za-z0-9_-])"
_BODY = r"[A-Za-z0-9_-]"

# Kind, cues, pattern. Group `v`, where there is one, is the secret part.
_SHAPES: tuple[tuple[str, tuple[str, ...], str], ...] = (
    (
        "private key",
        ("PRIVATE KEY",),
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:(?!-----)[\s\S])*+-----END [A-Z0-9 ]{0,40}-----|(?:[\s>]++[A-Za-z0-9+/=]{16,}+)++)",
    ),
    ("private key", ("AGE-SECRET-KEY-",), r"AGE-SECRET-KEY-1[A-Z0-9]{40,}"),
    (
        "AWS key",
        ("AKIA", "ASIA"),
        r"(?<![A-Za-z0-9])(?:AKIA|ASIA)[A-Z0-9]{16,}(?:[ \t,:/|`'\"]{1,8}[A-Za-z0-9/+]{40}\b)?",
    ),
    ("API key", ("sk-",), rf"{_START}sk-(?:ant-|proj-|or-v|svcacct-){_BODY}{{8,}}"),
    ("API key", ("sk-",), rf"{_START}sk-(?={_BODY}*?[0-9A-Z]){_BODY}{{20,}}"),
    ("API key", ("k_live_", "k_test_"), rf"{_START}[sr]k_(?:live|test)_[A-Za-z0-9]{{10,}}"),
    ("API key", ("AIza",), rf"{_START}AIza{_BODY}{{30,}}"),
    ("API key", ("SG.",), rf"{_START}SG\.{_BODY}{{16,}}\.{_BODY}{{16,}}"),
    ("token", ("ya29.",), rf"{_START}ya29\.[A-Za-z0-9_.-]{{20,}}"),
    ("token", ("xox", "xapp-"), rf"{_START}(?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{{9,}}"),
    ("token", ("eyJ",), rf"{_START}eyJ{_BODY}{{8,}}+\.{_BODY}{{8,}}+\.{_BODY}*"),
    ("token", (":AA",), rf"(?<![0-9])[0-9]{{6,12}}:AA{_BODY}{{28,}}"),
    ("token", ("elegram", "TELEGRAM", "bot"), rf"(?<![0-9])[0-9]{{8,10}}:{_BODY}{{35}}(?![\w-])"),
    (
        "webhook",
        ("hooks.slack.com", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/[a-z]{1,12}|discord(?:app)?\.com/api/webhooks)/(?P<v>[\w/-]{20,})",
    ),
    ("password", ("://",), r"://[^\s/:@]{0,200}:(?P<v>[^\s/]{1,200})@(?=[\w\[])"),
    (
        "password",
        (" -u ", " --user "),
        r"curl [^\n]{0,300}?(?<= )(?:-u|--user) \S{1,99}?:(?P<v>\S+)",
    ),
    ("password", ("PIN",), r"\bPIN(?: code)?(?: is|[ *]{0,3}[:=])[ *]{0,4}(?P<v>[0-9]{4,8})\b"),
    (
        "token",
        ("earer ", "Basic "),
        r"(?:\b[Bb]earer|(?i:authorization)\W{1,4}Basic) (?=[\w.~+/-]*?(?:[0-9=]|[a-z][A-Z]))"
        r"(?P<v>[\w.~+/-]{12,}=*)",
    ),
)

_VENDOR_PREFIXES = (
    *("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "pypi-Ag", "hf_"),
    *("whsec_", "GOCSPX-", "dop_v1_", "gsk_", "xai-", "pplx-", "r8_", "sbp_", "sb_secret_"),
    *("shpat_", "shpss_", "lin_api_", "ntn_", "secret_", "tskey-", "hvs.", "dckr_pat_", "ATATT"),
)

_PASSWORD_WORDS = ("password", "passwd", "passphrase", "passcode", "pwd", "_pass", "密码")
_KEY_WORDS = ("secret", "token", "key", "credential")

_SIGN = (
    r"(?: (?:for|to|of|on|at) [^\n:=|.,]{1,50}?| \([^\n()]{1,40}\))??"
    r"(?P<sign>[\"'`*\]]{0,3}[ \t]{0,20}(?:=>|:=|[:=：|]|是|为)| (?:is|was)(?: now)?:?(?= ))"
)
_NO_SIGN = r"(?P<sign> )"
_VALUE = (
    r"(?:\*\*)?[ \t]{0,20}"
    r"(?:(?P<quote>[\"'`])(?P<quoted>[^\n]{0,400}?)(?P=quote)|(?P<bare>[^\s\"'`|，。]{1,4000}))"
)
_NAMED_KEY = (
    r"(?i)(?:api|access|secret|private|service|auth|license|licence|encryption|signing|master"
    r"|account|client|app|admin|role|recovery|openai|anthropic|stripe|aws)[ _.-]?$"
)
_NOT_A_VALUE = (
    r"[«<{\[(…]|\$[{(]|\$[A-Z_][A-Z0-9_]*(?:$|&[\w.-]+=)|%\w+%"
    r"|(?:~|\.\.?)?/[\w.-]+(?:/[\w.-]*)+$|[\W_]+$"
    r"|[A-Z]+(?:_[A-Z]+)+$|.*(?:\.\.\.$|…$|\]\()|[a-z]+(?:\.[a-z]+){2,}$"
    r"|[\w.]+[(\[](?:\W|$|[a-z_]+[,)\]]?$)|(?i:https?://"
    r"|op://|env[:.]|secretref|x{3,}$|(?:your|replace)[_-]|(?:process|os|self|this|config|env)\."
    r"|(?:1password|bitwarden|lastpass|keepass\w*|dashlane|keychain|vault|required|optional|none"
    r"|null|true|false|yes|no|n/a|tbd|todo|str|string|unknown|unset|empty|hidden|redacted|changed"
    r"|reset|rotated|expired|password|pass|secret|token|same|ask|never|mandatory)$)"
)
_PROSE_WORDS = (
    r"(?i)\b(?:a|an|the|is|are|in|on|at|of|to|for|from|with|and|or|not|no|my|your|it|see|use|ask"
    r"|same|stored|saved|must|should|every|never|always|when|if|only|manager)\b"
)


def find_credentials(text: str) -> Iterator[Span]:
    """Every credential in a text. Spans come in no order and may overlap."""
    for kind, cues, pattern in _SHAPES:
        if any(cue in text for cue in cues):
            for match in re.finditer(pattern, text):
                if "v" not in match.re.groupindex:
                    yield (*match.span(), kind)
                elif not re.match(_NOT_A_VALUE, match["v"]):
                    yield (*match.span("v"), kind)
    for prefix in _VENDOR_PREFIXES:
        if prefix in text:
            for match in re.finditer(rf"{_START}{re.escape(prefix)}({_BODY}{{16,}})", text):
                if re.search(r"[0-9]|[a-z][A-Z]|[A-Za-z]{24}", match[1]):
                    yield (*match.span(), "token")
    yield from _labelled_values(text)
    yield from _table_columns(text)


def _table_columns(text: str) -> Iterator[Span]:
    """The cells under a heading such as Password in a Markdown table."""
    if "|" not in text:
        return
    heading = r"(?i)[ *]*(?:(?:[\w-]+ )?(pass(?:word|phrase|code)|pin)|api key|token|secret)[ *]*"
    for table in re.finditer(r"(?m)^(\|.*)\n\|[ :|-]*+\r?\n((?:\|.*\n?)++)", text):
        titles = [re.fullmatch(heading, title) for title in table[1].split("|")[1:]]
        if not any(titles):
            continue
        for row in re.compile(r".+").finditer(text, *table.span(2)):
            cells = re.compile(r"\|[ `]*+((?:\\\||[^|`\r])*+)[^|]*").finditer(text, *row.span())
            for title, cell in zip(titles, cells, strict=False):
                value = cell[1].rstrip()
                if not (title and value) or re.match(_NOT_A_VALUE, value):
                    continue
                if _looks_random(value, 12) or (title[1] and not re.search(_PROSE_WORDS, value)):
                    kind = "password" if title[1] else "secret"
                    yield cell.start(1), cell.start(1) + len(value), kind


def _labelled_values(text: str) -> Iterator[Span]:
    """Values that only their label gives away, as in `DB_PASSWORD=…` or `the token is …`."""
    lowered = text.replace("\u0130", "i").lower()  # the one letter whose lower case is longer
    for word in (*_PASSWORD_WORDS, *_KEY_WORDS):
        at = lowered.find(word)
        while at >= 0:
            end = at + len(word)
            if span := _value_after(text, at, end, word):
                yield span
                end = span[1]
            at = lowered.find(word, end)


def _value_after(text: str, start: int, end: int, word: str) -> Span | None:
    label = text[max(0, start - 24) : start]
    is_variable = text[start:end].isupper() and not re.search(r"(?:PUBLIC|PRIMARY|SORT)_$", label)
    if label.endswith("1"):  # the password manager
        return None
    if word == "key" and not (
        (is_variable and label.endswith("_")) or re.search(_NAMED_KEY, label)
    ):
        return None
    for sign in (_SIGN, _NO_SIGN):
        if match := re.compile(sign + _VALUE).match(text, end):
            group = "quoted" if match["quote"] else "bare"
            value = match[group] if match["quote"] else match[group].rstrip(".,;:)*")
            if not value or re.match(_NOT_A_VALUE, match[group]) or re.match(_NOT_A_VALUE, value):
                return None
            at = match.start(group)
            if word in _PASSWORD_WORDS:
                length = _password_length(match, value)
                return (at, at + length, "password") if length else None
            return (at, at + len(value), "secret") if _is_key(match, value, is_variable) else None
    return None


def _password_length(match: re.Match[str], value: str) -> int:
    """People choose passwords that look like words, so the way one is stated has to decide."""
    sign = match["sign"].strip()
    if sign.endswith("=") or (match["quote"] and sign and not sign.endswith("|")):
        return len(value) if len(value) >= 4 else 0
    if _looks_random(value, 6) or (sign and re.fullmatch(r"\d{4,}|\w+(?:[-_.]\w+){2,}", value)):
        return len(value)
    if sign.endswith((":", "：")):  # a word or a few that fill the line, unless they are a sentence
        start = match.start("bare")
        rest = match.string[start : start + 100].partition("\n")[0].rstrip()
        if re.fullmatch(r"[\w!?-]{3,}(?: [\w!?-]+){0,6}", rest) and not re.search(
            _PROSE_WORDS, rest
        ):
            return len(rest)
    return 0


def _is_key(match: re.Match[str], value: str, is_variable: bool) -> bool:
    sign = match["sign"].strip()
    if " " in value or (sign.endswith("|") and "/" in value):
        return False
    if is_variable and sign.endswith("="):
        return len(value) >= 8
    return _looks_random(value, 10 if sign.endswith((":", "=")) else 16)


def _looks_random(value: str, least: int) -> bool:
    """Whether a word is unlike prose: letters mixed with digits or symbols, or cases jumbled."""
    if len(value) < least or re.fullmatch(r"\d{4}-\d\d-\d\d\S*|\d+-[a-z-]+|\S+\.[a-z]{2,4}", value):
        return False
    mixed = re.search(r"[A-Za-z]", value) and re.search(r"[0-9]|[!@#$%^&*+]\w", value)
    return bool(mixed) or len(re.findall(r"[a-z][A-Z]", value)) > max(3, len(value) // 6)
