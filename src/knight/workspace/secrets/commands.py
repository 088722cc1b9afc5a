"""Passwords that only their place in a command, a header or a call gives away."""

import re
from collections.abc import Iterator

from knight.workspace.secrets.values import (
    Span,
    could_be_key,
    could_be_password,
    is_placeholder,
    read_value,
)

_ON = r"(?:[^\n|]|(?<=\\)\n){0,300}?(?<=\s)"
"""Further on in the same command, which may be continued over lines."""
_ARGUMENT = r"(?:\"[^\"\n]{1,99}\"|'[^'\n]{1,99}'|[^\s-]\S{0,99}+) ++"

# Cues in lower case, and what stands just before the password.
_AFTER_OPTION: tuple[tuple[tuple[str, ...], str], ...] = (
    (("mysql", "mariadb"), rf"\b(?:mysql|mariadb)[\w-]{{0,12}} {_ON}-p(?=\S)"),
    (("sshpass",), r"\bsshpass (?:-[a-oq-z] )?-p ?"),
    (("mongo",), rf"\bmongo(?:sh|dump|restore|export|import)? {_ON}-p +"),
    ((" login ",), rf"\w login {_ON}-p[ =]"),
    (("-cli ",), rf"\b(?:redis|valkey|keydb)-cli {_ON}(?:-a|AUTH|auth) +"),
    (
        ("sqlcmd", "bcp ", "ipmitool", "mosquitto_", "zip ", "ssh-keygen"),
        rf"\b(?:(?:sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip) {_ON}-P"
        rf"|ssh-keygen {_ON}-[NP]) ?",
    ),
    (("7z", "rar "), rf"\b(?:7z[az]?|(?:un)?rar) {_ON}-h?p(?=\S)"),
    (("ldap", "-password "), rf"\b(?:ldap[a-z]{{3,8}}|security add-\w+-password) {_ON}-w +"),
    (("openssl",), rf"\bopenssl {_ON}(?:-k +|-pass(?:in|out|word)? pass:)"),
    (("snmp",), rf"\bsnmp(?:walk|get|set|bulkwalk) {_ON}-[cAX] +"),
    (("htpasswd",), rf"\bhtpasswd (?:-\w++ )*?-(?=\w*b)(?:\w*n\w* |\w++ {_ARGUMENT}){_ARGUMENT}"),
    (("secret set",), rf"\bgh secret set {_ON}(?:-b|--body)[ =]"),
)
_AFTER_WORDS: tuple[tuple[tuple[str, ...], str], ...] = (
    (
        ("_pass", "rabbitmqctl"),
        rf"\b(?:wpa_passphrase|rabbitmqctl (?:add_user|change_password)"
        rf"|mosquitto_passwd -b \S++) {_ARGUMENT}",
    ),
    (("freerdp", "cmdkey"), rf"\b(?:\w?freerdp|cmdkey) {_ON}/p(?:ass)?:"),
    (("net use",), rf"\bnet (?:use {_ON}/(?i:user):|user )[^\s/]{{1,99}}+ +(?!/)"),
    (("identified ",), r"(?i)\bidentified (?:with \w++ )?by +(?=['\"]|\S+;)"),
    (("sudo -s",), rf"\bsudo -S {_ON}<<< ?"),
    (("securestring",), r"(?i)ConvertTo-SecureString +(?:-String +)?(?=['\"])"),
    (("requirepass", "masterauth"), r"\b(?:requirepass|masterauth) +(?=\S+ *(?:\n|$|--))"),
    (
        ("auth", "login(", "credential("),
        r"(?:[Aa]uth ?[=:] ?[(\[]|(?:Auth|login|Credentials?|authenticate)\()"
        r"[\"'][^\"'\n]{1,99}[\"'], ?(?=[\"'])",
    ),
)

# Cues, and a pattern whose group `v` is the password, for those inside a longer argument.
_INSIDE_OPTION: tuple[tuple[tuple[str, ...], str], ...] = (
    (
        ("curl ", "http ", "https ", "lftp ", "smbclient", "rpcclient"),
        rf"\b(?:curl|https?|lftp|smbclient|rpcclient) {_ON}(?:-[uUa] ?|--(?:proxy-)?user[ =]"
        r"|--auth[ =])(?P<q>[\"'])?[^\s:,%]{0,99}+[:,%](?P<v>(?(q)[^\n]{1,200}?(?=(?P=q)(?!\S))"
        r"|\S++))",
    ),
)
_INSIDE: tuple[tuple[tuple[str, ...], str], ...] = (
    (
        ("sudo -s", "-stdin", "chpasswd", "--with-token"),
        r"\b(?:echo(?: -n)?|printf(?: '%s(?:\\n)?')?+) (?P<q>[\"']?)"
        r"(?:\w{1,32}:(?=.{1,200}chpasswd))?"
        r"(?P<v>(?!\"?\$[A-Z_]{4})[^\n]{1,200}?)(?P=q)"
        r" ?\| ?[^\n|]{0,200}?(?:sudo -S|-stdin|chpasswd|--with-token)",
    ),
    (("sqlplus", "jdbc:oracle"), r"(?:\bsqlplus (?:-\w++ )*+|:thin:)\w{1,64}/(?P<v>\S{1,200})@"),
    (
        ("seed phrase", "recovery phrase", "mnemonic"),
        r"(?i)(?:(?:seed|recovery) phrase|mnemonic)(?: is)?[\s:=*\"'`]{1,9}"
        r"(?P<v>(?:(?!(?:the|and|for|with|that) )[a-z]{3,8} ){11,23}[a-z]{3,8})\b",
    ),
)

_AUTHORIZATION = (
    r"(?:\b[Bb]earer|(?i:authorization)[\"'\]\\]{0,3} ?[:=,] ?[\\\"'`f]{0,2}(?:[A-Z][A-Za-z-]{1,9}"
    r"|token|basic)) +(?P<v>[\w.~+/|:-]{8,}+=*+)"
)


def find_arguments(text: str, lowered: str) -> Iterator[Span]:
    """Passwords in commands and calls."""
    has = lowered.__contains__
    options = re.search(r" -\S", text) is not None
    for cues, pattern in (*_AFTER_OPTION, *_AFTER_WORDS) if options else _AFTER_WORDS:
        if any(map(has, cues)):
            for match in re.finditer(pattern, text):
                value = read_value(text, match.end())
                if value and not is_placeholder(value.text) and not _is_option(value.text):
                    yield value.span("password")
    for cues, pattern in (*_INSIDE_OPTION, *_INSIDE) if options else _INSIDE:
        if any(map(has, cues)):
            for match in re.finditer(pattern, text):
                if not is_placeholder(match["v"].rstrip("`")):
                    yield (*match.span("v"), "password")
    if has(" -p "):  # whatever the program, after a user's name this is seldom a port or a path
        for match in re.finditer(r" (?:-[uUl]|--user(?:name)?)[ =]\S{1,99}+ -[pP] ", text):
            value = read_value(text, match.end())
            if value and could_be_password(value.text) and not re.match(r"[\d.]+:\d", value.text):
                yield value.span("password")


def find_headers(text: str, lowered: str) -> Iterator[Span]:
    """The values of HTTP headers that carry a login."""
    has = lowered.__contains__
    if has("bearer ") or has("authorization"):
        for match in re.finditer(_AUTHORIZATION, text):
            token = match["v"].rstrip(".")
            if could_be_key(token, 8) or could_be_password(token):
                yield match.start("v"), match.start("v") + len(token), "token"
    if has("cookie") or has("curl "):
        yield from _cookies(text)


def _is_option(value: str) -> bool:
    return re.fullmatch(r"--?[a-z][a-z-]*", value) is not None


def _cookies(text: str) -> Iterator[Span]:
    header = r"(?:(?i:cookies?)[\"']? ?[:= ] ?| -b )[\"']?(?=[\w.-]{1,80}=)"
    pair = re.compile(r"[\w.-]{1,80}+(?:=\"?([^\s;\"'`]*+)\"?)?(; ?)?")
    end = 0
    for start in re.finditer(header, text):
        end = max(end, start.end())
        while match := pair.match(text, end):
            end = match.end()
            if match[1] and (could_be_key(match[1], 8) or could_be_password(match[1])):
                yield (*match.span(1), "cookie")
            if not match[2]:
                break
