"""Values that only their label gives away, as in `DB_PASSWORD=…` or `the token is …`.

The plainer the statement, the less a value must look like a credential: anything assigned to a
password is one, while in a sentence about passwords only a word unlike prose is.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from knight.workspace.secrets import labels
from knight.workspace.secrets.values import (
    WORD,
    Span,
    Value,
    could_be_key,
    could_be_password,
    is_code,
    is_placeholder,
    read_value,
)

_PASSWORDS = labels.words("passwords")
_SHORT = (*labels.SHORT_PASSWORD_LABELS, *labels.SHORT_KEY_LABELS, *labels.CODE_LABELS)
_ALL = (*_PASSWORDS, *labels.words("keys"), *_SHORT)
_ASCII = tuple(filter(str.isascii, _ALL))
_OTHERS = tuple((max(word), word) for word in _ALL if not word.isascii())
"""Each with its rarest letter, which is far quicker to look for than the word."""
_LINKS = labels.words("links")
_PROSE = frozenset(labels.words("prose"))

_REST_OF_NAME = r"[A-Za-z0-9_а-я]{0,40}+(?:[.-][A-Za-z0-9_]{1,20}+){0,3}"
_DESCRIBES = (
    r"(?i)file|path|dir|url|uri|name|ids?$|len|size|type|count|limit|min|max|polic|expir|ttl|time"
    r"|field|prompt|input|label|header|prefix|endpoint|reset|enabled|required|usage|used|izer|ref$"
    r"|regex|pattern|error|store$|manager|version|less|board|word|arn$|algo|format|method|mode"
    r"|source|role|email|interval|command|env$|provider|helper|stdin|strength|rule|hint|chang|^ar|^or|^ion|_at$"
)
"""The end of a name such as `PASSWORD_FILE`, whose value is about a credential and is not one."""
_NAMED_KEY = (
    r"(?i)(?:api|access|secret|private|priv|service|auth|license|licence|encryption|signing|master"
    r"|account|client|app|admin|role|recovery|product|subscription|shared|deploy|consumer"
    r"|application|activation|openai|anthropic|stripe|aws|wifi|wi-fi|wpa2?|network)[ _.-]?$"
)
_OPENS = r"(?i)\b(?:door|gate|alarm|safe|lock|unlock|lockbox|garage|entry|access|security)$"
_PUBLIC = (
    r"(?i)(?:public|pub|publishable|primary|foreign|sort|partition|cache|idempotency|page|next"
    r"|continuation|max|storage)[ _.-]?$|1$"
)
_SIGN = (
    r"(?:\\?[\"'`*\])]){0,3}(?:"
    r"(?:\??: ?| )&?[A-Za-z][\w\[\].<>]{1,20}+(?: \| \w++)?\?? (?P<typed>=)(?!=)"
    r"|\\?[\"']?\s{1,20}(?:- )?(?P<paired>value|content)[\"']? ?[:=]"
    r"|(?<=[\"']),\s{0,20}[\"']value[\"']:"
    r"|(?<=[\"'])(?P<listed>,|\]? (?:\|\||\?\?|or))(?= ?[\"'])"
    r"|(?: (?:for|to|of|on|at) [^\n:=|,]{1,50}?(?<!\.)(?=[* ]{0,3}[:=]\**\s)"
    r"| \([^\n()]{1,40}\))??[*`]{0,3}[ \t]{0,20}"
    r"(?P<sign>=>|->|→|(?:[:?]|\|\||\?\?)=|={1,3}|:(?!:|//)-?(?<! :-)"
    r"|[：＝]|\|(?= )|[-–—](?= )|(?<=[\w\"])>|\((?=[\"']))"
    r")(?:\*\*(?= )|</\w++>)?[ \t]{0,20}+"
)
_COLONS = (":", "：")
_DASHES = ("-", "–", "—")
_LOOSE_SIGNS = (",", "(", "|", "->", "→", *_DASHES)
"""These join many things besides a name and its value."""
_NEXT_LINE = r"(?:[|>]-?|\\)?[ \t*]{0,9}\r?\n(?:[ \t>]*+(?:```\w*+)?\r?\n){0,3}[ \t>]{0,40}+(?:- )?"


class _Label(NamedTuple):
    start: int
    end: int
    """After the whole name that the label is part of."""
    kind: str
    sure: bool
    """False for a word that has other meanings, such as `key` or `pass`."""
    variable: bool
    """Written as an environment variable or an option is."""


def find_labelled(text: str, lowered: str) -> Iterator[Span]:
    """Every value that a label announces."""
    for word in (*_ASCII, *(word for letter, word in _OTHERS if letter in lowered)):
        at = lowered.find(word)
        while at >= 0:
            end = at + len(word)
            label = _label(text, at, word)
            if label and (span := _value_after(text, label) or _value_before(text, label)):
                yield span
                end = max(end, span[1])
            at = lowered.find(word, end)


def _value_before(text: str, label: _Label) -> Span | None:
    """As in `use hunter22 as the password`, or a fact tagged `#password`."""
    start = max(0, label.start - 200)
    link = re.compile(r" (?:(?:is|as|ist|als) (?:[\w-]++ ){1,3}|(?:#[\w/-]++ ){0,5}#)$")
    if not label.sure or not (found := link.search(text, max(0, label.start - 60), label.start)):
        return None
    word = text[start : found.start()].replace("\n", " ").rpartition(" ")[2]
    value = read_value(text, found.start() - len(word))
    if not value:
        return None
    likely = could_be_password(value.text) if label.kind == "password" else _is_long_key(value.text)
    return value.span(label.kind) if likely else None


def _is_long_key(word: str) -> bool:
    return re.fullmatch(r"[\w.~+/-]++=*", word) is not None and could_be_key(word, 16)


def _label(text: str, start: int, word: str) -> _Label | None:
    end = start + len(word)
    written, following = text[start:end], text[end : end + 1]
    if word in _SHORT:
        plural = written.isupper() and text[end : end + 2] == "S="
        if following.islower() or (following.isupper() and written.isupper() and not plural):
            return None
        joined = text[start - 1 : start].isalpha() and written.islower() and word.isalpha()
        if joined and word not in ("key", "pass"):
            return None
    before = text[max(0, start - 24) : start]
    name = re.compile(_REST_OF_NAME).match(text, end)
    rest = name[0] if name else ""
    if rest and re.search(_DESCRIBES, rest):
        return None
    if before.endswith(("«redacted ", "user.")) or re.search(_PUBLIC, before):
        return None
    variable = written.isupper() and (before.endswith("_") or word not in _SHORT or "_" in rest)
    sure = word not in _SHORT or (variable and word in ("key", "pass", "pw", "psk", "salt"))
    sure = sure or (word == "key" and re.search(_NAMED_KEY, before) is not None)
    if word in labels.CODE_LABELS:
        if word == " code" and not re.search(_OPENS, before):
            return None
        kind = "code"
    else:
        kind = "password" if word in (*_PASSWORDS, *labels.SHORT_PASSWORD_LABELS) else "secret"
    variable = variable or re.search(r"(?<![\w-])--?[a-z-]*$", before) is not None
    return _Label(start, end + len(rest), kind, sure, variable)


def _value_after(text: str, label: _Label) -> Span | None:
    if label.kind == "code":
        return _code(text, label)
    if sign := re.compile(_SIGN).match(text, label.end):
        at = sign.end()
        if sign[0].rstrip().endswith(":-") and text[label.start - 30 : label.start].count("${") < 1:
            at = label.end + sign[0].rindex("-")  # the dash is the value's own
        if below := re.compile(_NEXT_LINE).match(text, at):
            return _on_its_own_line(text, below.end(), label)
        value = read_value(text, at)
        if value and (span := _assigned(text, label, sign, value)):
            return span
        if sign["sign"] not in (*_COLONS, *_DASHES) or not label.sure or '"' in sign[0]:
            return None
    return _in_sentence(text, label)


def _code(text: str, label: _Label) -> Span | None:
    """A PIN or a card's security code."""
    lead = r"(?i)(?:[ -]?(?:code|number))?(?: (?:for|of|on) [^\n.:]{1,30}?)?"
    link = r"(?: (?:is|was|ist|lautet|to)(?: now)? |[\"' *\]]{0,3}[:=：是][\"' *]{0,4}"
    link += "|\\]? )" if text[label.start].isupper() or text[label.end :][:1] == "]" else ")"
    digits = "{4,8}" if text[label.start] in "pP" else "{3,8}"
    match = re.compile(rf"{lead}{link}(\d{digits})\b(?![.-]\d)").match(text, label.end)
    return (*match.span(1), "password") if match else None


def _assigned(text: str, label: _Label, sign: re.Match[str], value: Value) -> Span | None:
    """The value after a sign such as `=` or `:`, if it is a credential."""
    mark = "," if sign["listed"] else sign["sign"] or "="
    tight = sign[0].endswith("=")
    if label.kind == "password" and label.sure and mark in _COLONS:
        line = _rest_of_line(text, value)
        words = re.fullmatch(r"[\w!?-]{3,}(?: [\w!?-]+){0,6}", line)
        if words and not (_is_prose(line) or is_placeholder(line) or is_code(line)):
            return (
                None
                if _is_credentials(text, label)
                else (value.start, value.start + len(line), "password")
            )
    if is_placeholder(value.text) or (not value.quoted and is_code(value.text)):
        return None
    if label.kind == "secret":
        doubtful = not (label.sure or tight or text[label.start] in "aA")
        if doubtful and re.fullmatch(r"[\da-f-]{36}|\S*[/:]\S*\W\S*", value.text):
            return None  # more often an id or a path
        sure = label.sure and mark not in _LOOSE_SIGNS
        found = _is_assigned_key(value.text, sure=sure, stated=sure and tight and label.variable)
        return value.span("secret") if found else None
    if span := _with_password_after(text, value, alone=could_be_password(value.text)):
        return span
    if not label.sure or mark in _LOOSE_SIGNS or _is_credentials(text, label):
        return None
    found = _is_assigned_word(value, _rest_of_line(text, value), label, mark, tight=tight)
    return value.span("password") if found else None


def _is_credentials(text: str, label: _Label) -> bool:
    """This label is also that of settings, as in `credentials: "include"`."""
    return text[label.start : label.start + 4].lower() == "cred"


def _is_assigned_key(word: str, *, sure: bool, stated: bool) -> bool:
    if re.match(r"\W?\d++(?:,\W|\})", word):
        return False  # a count of tokens, in JSON without spaces
    if len(word) < 8 or " " in word:
        return False
    name = re.fullmatch(r"[a-z\d]++(?:[_./-][a-z\d]++)++", word)
    chosen = sure and not name and could_be_password(word)
    return stated or chosen or could_be_key(word, 10 if sure else 16)


def _is_assigned_word(value: Value, line: str, label: _Label, mark: str, *, tight: bool) -> bool:
    """People choose passwords that look like words, so the way one is stated has to decide."""
    word = value.text
    if len(word) < 4:
        return False
    if value.quoted:
        return not (_is_prose(word) and " " in word)
    if mark in _COLONS:
        return _is_passphrase(word) or (" " not in line and not word.isalpha())
    argument = re.match(r"[A-Za-z_]++[,)]", line) and not label.variable
    return not argument and (tight or " " not in line)


def _rest_of_line(text: str, value: Value) -> str:
    return text[value.start : value.start + 100].partition("\n")[0].rstrip()


def _with_password_after(text: str, value: Value, *, alone: bool = True) -> Span | None:
    """In `login: admin / hunter2` the first word is only the user's name."""
    end = value.start + len(value.text) + value.quoted
    if pair := re.compile(r" / ").match(text, end):
        second = read_value(text, pair.end())
        if second and could_be_password(second.text):
            return (value.start if alone else second.start), second.span("")[1], "password"
    return value.span("password") if alone else None


def _on_its_own_line(text: str, at: int, label: _Label) -> Span | None:
    value = read_value(text, at)
    if not value or not re.compile(r"\S{0,3}[ \t\r]*+(?:\n|$)").match(text, value.span("")[1]):
        return None
    if re.match(r"[A-Z][A-Z_\d]{2,}=|[a-z_]{3,}=|[\w-]++:$", value.text):
        return None  # the next setting, after one that was left empty
    if label.kind == "password" and label.sure:
        found = could_be_password(value.text) or _is_passphrase(value.text)
        return value.span("password") if found else None
    return value.span("secret") if could_be_key(value.text, 16 if label.sure else 32) else None


def _in_sentence(text: str, label: _Label) -> Span | None:
    """The first word after a label, in the same sentence, that could only be a credential."""
    at, previous = label.end, ""
    category = text[label.start - 1 : label.start] == "[" and text[at : at + 2] == "] "
    closing = re.compile(r"[`\"'](?![^\s,.;:)])").match(text, at)  # of the quotes around the label
    at += 2 if category else bool(closing)
    if re.compile(r"[!-~]").match(text, at) and not (category or text[at] in ":,*`\"')?!"):
        return None
    takes_it = label.variable and not closing
    word_after = re.compile(rf"(?:[^\n!-~«。]|[:,*]{{1,3}}+(?= )){{0,24}}+(?={WORD})")
    for count in range(12 if label.sure else 3):
        if not (gap := word_after.match(text, at)) or not (value := read_value(text, gap.end())):
            below = re.compile(r"[:*]{0,3}" + _NEXT_LINE).match(text, at)
            return _on_its_own_line(text, below.end(), label) if below else None
        linked = previous.rstrip(":") in _LINKS or gap[0].strip(" :").endswith(_LINKS)
        linked = linked or previous.endswith(":") or (count == 0 and (category or takes_it))
        if _is_stated(text, label, value, linked=linked, first=count == 0):
            return value.span(label.kind)
        whole = re.compile(WORD).match(text, gap.end())
        at = max(whole.end() if whole else 0, value.span("")[1])
        previous = text[gap.end() : at].lower()
        if previous.endswith((".", ";")) or previous.startswith("<!--"):
            return None
    return None


def _is_stated(text: str, label: _Label, value: Value, *, linked: bool, first: bool) -> bool:
    word = value.text
    if label.kind == "secret":
        if first and linked and label.variable and label.sure:
            return could_be_key(word, 10) or (could_be_password(word) and len(word) >= 8)
        if not (linked or first or label.sure) and re.fullmatch(r"[\da-f-]{36}", word):
            return False  # an id
        if not (linked or first) and re.fullmatch(r"[\da-f]{40}", word):
            return False  # a commit
        if linked and label.sure:
            return could_be_key(word, 16)
        return _is_long_key(word) and (label.sure or len(word) >= 24)
    if not label.sure:
        plain = first and re.fullmatch(r"[\w!@#$%^&*+-]++", word) and could_be_key(word, 6)
        return bool(linked or plain) and could_be_password(word)
    if linked and not is_placeholder(word) and not _is_credentials(text, label):
        if _is_passphrase(word) or (first and label.variable and value.quoted):
            return True
        if value.quoted and len(word) >= 6 and not is_code(word) and not _is_prose(word):
            return not re.fullmatch(r"[a-z]++(?:_[a-z]++)++|--?[a-z-]++", word)
    if not (linked or first) and re.fullmatch(r"[\da-f]{7,}|[\da-f-]{36}|[A-Z]++-\d++", word):
        return False
    return could_be_password(word)


def _is_passphrase(word: str) -> bool:
    """A number that is no year, or three words joined."""
    joined = re.fullmatch(r"[^\W_]{3,}+(?:[-_.][^\W_]{3,}+){2,}", word)
    if joined:
        return not is_placeholder(word) and not _is_prose(re.sub(r"[-_.]", " ", word))
    return re.fullmatch(r"(?!(?:19|20)\d\d$)\d{4,}", word) is not None


def _is_prose(words: str) -> bool:
    return not _PROSE.isdisjoint(words.lower().split())


def find_columns(text: str) -> Iterator[Span]:
    """The cells under a heading such as Password, in a Markdown table or in CSV."""
    if "|" in text:
        for table in re.finditer(r"(?m)^(\|.*+)\n\|[ :|-]*+\r?\n((?:\|.*+\n?)++)", text):
            cell = r"\|[ `]*+((?:\\\||[^|\r\n]|(?<! )\|(?=\S)(?=.*? \|))*+)"
            spaced = " |" in table[1]
            yield from _cells(
                text, table, table[1].split("|")[1:], cell if spaced else r"\|([^|]*)"
            )
    if ",password" in text or ",Password" in text:
        for table in re.finditer(r"(?m)^((?:[\w ]{1,30}+,)++[\w ]++)\r?\n((?:.*,.*+\n?)++)", text):
            yield from _cells(text, table, table[1].split(","), r"(?:(?<=\n)|,)([^,\r]*+)")


def _cells(text: str, table: re.Match[str], titles: list[str], cell: str) -> Iterator[Span]:
    kinds = [_column_kind(title.strip(" *\r").lower()) for title in titles]
    if not any(kinds):
        return
    for row in re.compile(r".+").finditer(text, *table.span(2)):
        for kind, found in zip(kinds, re.compile(cell).finditer(text, *row.span()), strict=False):
            value = found[1].rstrip().removesuffix("`")
            if not (kind and value) or is_placeholder(value):
                continue
            if could_be_key(value, 12) or (kind == "password" and not _is_prose(value)):
                yield found.start(1), found.start(1) + len(value), kind


def _column_kind(title: str) -> str:
    if title.count(" ") < 3 and (title.endswith(_PASSWORDS) or title in ("pin", "pass", "pw")):
        return "password"
    return "secret" if title.endswith((*labels.words("keys"), "api key", "access key")) else ""
