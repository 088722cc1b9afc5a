"""Credentials that their own form gives away, whatever stands around them.

Each search runs only where a cheap substring test finds its cue, so that ordinary text costs
almost nothing. Every repetition is bounded or cannot restart inside itself, to stay linear.
"""

import re
from collections.abc import Iterator

from knight.workspace.secrets.values import Span, could_be_key, is_jumbled, is_placeholder

_START = r"(?<![A-Za-z0-9_-])"
_BODY = r"[A-Za-z0-9_-]"

# Kind, cues, pattern. Group `v`, where there is one, is the secret part.
_SHAPES: tuple[tuple[str, tuple[str, ...], str], ...] = (
    (
        "private key",
        ("PRIVATE KEY",),
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S])*+"
        r"-----END [A-Z0-9 ]{0,40}-----|(?:(?:[\s>]|\\n)++[A-Za-z0-9+/=]{16,}+)++)",
    ),
    ("private key", ("Private-Lines",), r"Private-Lines: \d++\s++(?P<v>(?:[\w+/=]{4,}+\s)++)"),
    (
        "AWS key",
        ("IA",),
        r"(?<![A-Za-z0-9])(?:AKIA|ASIA)[A-Z0-9]{16,}(?:[\s,:/|`'\"]{1,8}[A-Za-z0-9/+]{40})?",
    ),
    ("API key", ("sk-",), rf"{_START}sk-(?:ant-|proj-|or-v|svcacct-){_BODY}{{8,}}"),
    ("API key", ("k_",), rf"{_START}[sr]k_(?:live|test)_[A-Za-z0-9]{{10,}}"),
    ("token", ("eyJ",), rf"{_START}eyJ{_BODY}{{8,}}+(?:\.{_BODY}*+){{1,3}}\.{_BODY}++"),
    ("token", (":AA",), rf"(?<![0-9])[0-9]{{6,12}}:AA{_BODY}{{28,}}"),
    ("token", ("elegram", "TELEGRAM", "bot"), rf"(?<![0-9])[0-9]{{8,10}}:{_BODY}{{35}}(?![\w-])"),
    ("token", ("Q~",), r"(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{31,34}"),
    (
        "webhook",
        ("hooks.", "/webhook"),
        r"(?:hooks\.(?:slack|zapier)\.com/[a-z]{1,12}|discord(?:app)?\.com/api/webhooks"
        r"|\.office\.com/webhook\w{0,2})/(?P<v>[\w/@-]{20,})",
    ),
    ("password", ("://",), r"://[^\s/:@]{0,200}+:(?!\d{2,5}[/?#])(?P<v>\S{1,200})@(?=[\w\[${<])"),
    ("token", ("://",), r"://(?P<v>[\w+=/-]{20,200}+)(?::[\w-]{0,20})?@"),
    ("password", ("@tcp(",), r"(?<![\w-])[\w-]{1,64}+:(?P<v>\S{1,200})@tcp\("),
    ("password", (":5432:",), r":5432:[\w*-]{1,64}:[\w*-]{1,64}:(?P<v>\S++)"),
    (
        "password hash",
        ("$",),
        r"\$(?:2[abxy]|[56y]|argon2id?|apr1)\$[\w$=,./+]{20,}",
    ),
)

_PREFIXES = {
    "API key": "sk- AIza SG. key- sk_ rk_ re_ ABSK AKCp LTAI xkeysib- NRAK- PMAK- nvapi- tvly- "
    "pcsk_ lsv2_ fc- pplx- xai- gsk_ EZAK FLWSECK sq0atp- sq0csp- waka_ phx_",
    "token": "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glptt- glrt- gldt- glsa_ glc_ npm_ "
    "pypi-Ag hf_ whsec_ GOCSPX- dop_v1_ doo_v1_ dor_v1_ r8_ sbp_ sb_secret_ shpat_ shpss_ shpca_ "
    "shppa_ lin_api_ ntn_ secret_ tskey- hvs. hvb. dckr_pat_ ATATT ATBB ya29. 1//0 xoxa- xoxb- "
    "xoxc- xoxe xoxp- xoxr- xoxs- xapp- dapi dp.pt. dp.st. dt0c01. pul- rubygems_ sntrys_ "
    "sntryu_ pscale_ shippo_ sgp_ figd_ nfp_ fo1_ CLOJARS_ pat- pnu_ rdme_ tk-us- EAA bkua_",
    "private key": "AGE-SECRET-KEY-1 xprv",
}
_PUBLIC_BEFORE = (
    r"(?i)(?:(?:sha\d*|md5|h1|hash|digest|checksum|integrity|fingerprint|etag|nonce|commit|base64"
    r"|(?<![a-z])id|(?-i:Id|ID)|pub(?:lic|lishable)?[ _-]?key|address|signature)\W{1,5}"
    r"|(?:://|\]\()\S*|\w/)$"
)
_PUBLIC_START = (
    r"AAAA|pk_|Qm|sha\d|(?:srv)?toolu_|(?:msg|req|call|resp|run|thread|file|chatcmpl|cs|pi|rs|fc"
    r"|session|price|evt|sub)[_-]|/|MII|age1|iVBOR"
)

# Text is searched for long words and numbers in a copy that holds only each character's class.
_TOKEN_BYTES = bytes(
    ord("a") if chr(n).isalnum() or chr(n) in "_-+/=." else ord(" ") for n in range(256)
)
_DIGIT_BYTES = bytes(ord("0") if chr(n) in "0123456789" else ord(" ") for n in range(256))


def find_shapes(text: str) -> Iterator[Span]:
    """Credentials of a known form, long random words, and card numbers."""
    for kind, cues, pattern in _SHAPES:
        if any(map(text.__contains__, cues)):
            for match in re.finditer(pattern, text):
                if "v" not in match.re.groupindex:
                    yield (*match.span(), kind)
                elif not is_placeholder(match["v"]):
                    yield (*match.span("v"), kind)
    plain = text.encode("ascii", "replace")
    for start, end in _runs(plain.translate(_TOKEN_BYTES), b"a" * 19):
        if end - start < 5000:  # longer ones are images and other data
            yield from _token(text, start, start + len(text[start:end].rstrip(".")))
    digits = plain.translate(_DIGIT_BYTES)
    if b"0" * 14 in digits or b"0000 0000 0000" in digits or b"0000 000000 0000" in digits:
        yield from _cards(text)


def _runs(classes: bytes, run: bytes) -> Iterator[tuple[int, int]]:
    end = 0
    while (start := classes.find(run, end)) >= 0:
        end = classes.find(b" ", start)
        end = len(classes) if end < 0 else end
        yield start, end


def _token(text: str, start: int, end: int) -> Iterator[Span]:
    """A vendor's prefix before a random body, or a body so random that it needs no prefix."""
    word = text[start:end]
    if not re.search(r"\d[A-Za-z]|[a-z][A-Z]{2}|[A-Z][a-z][A-Z]|[A-Za-z]{24}|\d{12}", word):
        return
    for part in re.finditer(r"(?:^|[=/])(?=([\w.-]{19}|1//))", word):
        rest = word[part.end() :]
        for kind, prefixes in _SPLIT_PREFIXES.items():
            if rest.startswith(prefixes) and could_be_key(rest[-32:], 16) and _has_long_piece(rest):
                yield start + part.end(), end, kind
                return
    named = re.match(r"[\w.-]{1,40}=(?=[^=])", word)
    start += named.end() if named else 0
    word, before = text[start:end], text[max(0, start - 200) : start]
    if (
        len(word) >= 30
        and len(re.findall(r"[a-z][A-Z]", word)) >= 3
        and _has_long_piece(word)
        and is_jumbled(word)
        and not re.match(_PUBLIC_START, word)
        and not re.search(r"\.[a-z]{2,4}$|[a-z]{4}/[a-z]{4}.*/", word)
        and not re.search(_PUBLIC_BEFORE, before)
        and not re.search(r"[\w+/]{60}\r?\n$|-----\r?\n$", before)  # a line of a certificate
    ):
        yield start, end, "token"


_SPLIT_PREFIXES = {kind: tuple(prefixes.split()) for kind, prefixes in _PREFIXES.items()}


def _has_long_piece(word: str) -> bool:
    return re.search(r"[A-Za-z0-9]{12}", word) is not None


def _cards(text: str) -> Iterator[Span]:
    """Numbers with an issuer's first digits, a card's length and grouping, and a check digit."""
    number = (
        r"(?<![\w./=#-])(?=4|5[1-5]|2[2-7]|3[04-8]|6[0245])"
        r"(?:\d{4}([ -]?)\d{4}\1\d{4}\1\d{4}|(?=3)\d{4}([ -]?)\d{6}\2\d{4,5})(?![\w-]|\.\d)"
    )
    for match in re.finditer(number, text):
        digits = [int(digit) for digit in reversed(match[0]) if digit.isdigit()]
        total = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
        if total % 10 == 0:
            yield (*match.span(), "card number")
