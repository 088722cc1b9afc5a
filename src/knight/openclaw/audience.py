"""Who will read a turn. Only proof that it is the owner alone opens private memory."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any

from knight.workspace.conventions import Caller
from knight.workspace.patterns import regex
from knight.workspace.text import dig

_OPERATOR_CHANNELS = ("", "webchat", "internal", "heartbeat")
_OPERATOR_SESSION = regex(r"(?:dashboard:|explicit:|tui-)")
_GROUP = regex(r"(?:^|:)(?:group|channel|room):|@g\.us")
_DIRECT = regex(r"(?:([^:]+):(?:[^:]+:)?)?(?:direct|dm):(.+?)(?::(?:thread|topic):.*)?")
_KEPT = 2000


class Audience(Enum):
    """Knight seals all but the owner's turns; the host's own files and tools, only for others."""

    OWNER = "owner"
    OTHERS = "others"
    UNKNOWN = "unknown"

    @property
    def caller(self) -> Caller:
        """What the hub may do for this audience."""
        return Caller.AGENT if self is Audience.OWNER else Caller.SHARED


@dataclass(frozen=True)
class Facts:
    """What the host said about one turn. Empty, or None, is unsaid."""

    key: str = ""
    """The session key: `agent:main:main`, `agent:main:telegram:group:-5`."""
    session: str = ""
    """The conversation's id, which `/new` changes."""
    run: str = ""
    folder: str = ""
    """The agent's workspace."""
    channel: str = ""
    sender: str = ""
    chat: str = ""
    """The channel's id for the place where the reply goes."""
    address: str = ""
    """The same place as the host routes to it: `telegram:111`, `user:U1`."""
    owner: bool | None = None
    """The host's own verdict on the sender. It is false for any turn that nobody sent."""
    trigger: str = ""
    origin: str = ""
    """`inter_session` or `internal_system` where no person wrote the prompt."""
    source: str = ""
    """The key of the session that wrote it."""

    @classmethod
    def of(cls, said: Mapping[str, Any]) -> Facts:
        """From a request."""
        names = (item.name for item in fields(cls) if item.name != "owner")
        owner = said.get("owner")
        texts = {name: str(said.get(name) or "") for name in names}
        return cls(**texts, owner=owner if isinstance(owner, bool) else None)

    @property
    def kind(self) -> str:
        """The key without its agent."""
        return re.sub(r"^agent:[^:]+:", "", self.key.lower())

    @property
    def is_subagent(self) -> bool:
        """Whether another turn delegated this one."""
        return self.kind.startswith("subagent:")

    @property
    def is_cron(self) -> bool:
        """Whether this is a scheduled job."""
        return self.kind.startswith("cron:")

    @property
    def is_spoken(self) -> bool:
        """Whether a person wrote the prompt, not a timer, the host or another agent."""
        by_person = self.trigger in ("", "user") and self.origin in ("", "external_user")
        return by_person and not (self.is_subagent or self.is_cron)


@dataclass
class Audiences:
    """Judges turns, and remembers each session's last verdict for the sessions that it starts."""

    _latest: dict[str, Audience] = field(default_factory=dict)

    def remember(self, key: str, audience: Audience) -> None:
        """Record a session's audience."""
        remember(self._latest, key, audience)

    def of(self, facts: Facts, host: Mapping[str, Any]) -> Audience:
        """The audience of a turn, under the host's settings."""
        if _GROUP.search(facts.kind) or re.search(r"(?:^|:)group:|@g\.us", facts.address):
            return Audience.OTHERS
        if facts.is_subagent:
            # A subagent can be bound to a thread, where people then write to it.
            if facts.sender and (speaker := _speaker(facts, host, True)) is not Audience.OWNER:
                return speaker
            return self._latest.get(facts.key, Audience.UNKNOWN)
        own = _judge(facts, host)
        if own is Audience.OWNER and facts.origin == "inter_session":
            # The reply goes back to the session that asked.
            asked_by = self._latest.get(facts.source)
            return own if asked_by is Audience.OWNER else Audience.UNKNOWN
        return own


def remember(latest: dict[str, Any], key: str, value: object) -> None:
    """Keep a value for a session, forgetting the longest idle of very many sessions."""
    latest.pop(key, None)
    latest[key] = value
    if len(latest) > _KEPT:
        del latest[next(iter(latest))]


def _judge(facts: Facts, host: Mapping[str, Any]) -> Audience:
    main = str(dig(host, "session", "mainKey") or "main").lower()
    direct = _DIRECT.fullmatch(facts.kind)
    if facts.is_cron:
        return _destination(facts, host)
    if direct:
        if facts.sender:
            return _speaker(facts, host, False)
        return _person(direct[2], direct[1] or facts.channel, host)
    if _OPERATOR_SESSION.match(facts.kind) and facts.channel in _OPERATOR_CHANNELS:
        return _operator(facts, host)
    if facts.kind.partition(":")[0] not in (main, "global"):
        return Audience.UNKNOWN
    # All direct messages share this key by default, and groups can be routed to it.
    if facts.sender:
        return _speaker(facts, host, facts.kind == "global" or _groups_share_main(facts, host))
    if facts.channel in _OPERATOR_CHANNELS or (facts.owner and facts.is_spoken):
        return _operator(facts, host)  # `openclaw agent` borrows the channel of the last message
    return _destination(facts, host)


def _speaker(facts: Facts, host: Mapping[str, Any], may_be_group: bool) -> Audience:
    if facts.channel == "webchat":
        return _operator(facts, host)
    places = {_bare(place, facts.channel) for place in (facts.chat, facts.address)}
    if may_be_group and _bare(facts.sender, facts.channel) not in places:
        return Audience.OTHERS
    if facts.owner:
        return Audience.OWNER
    person = _person(facts.sender, facts.channel, host)
    if person is Audience.OWNER and facts.owner is False and _named_owners(host):
        return Audience.UNKNOWN  # the host read the same list, and it knows the channel's ids
    return person


def _operator(facts: Facts, host: Mapping[str, Any]) -> Audience:
    """Whoever holds the key to a one-person gateway is its owner, with admin scope or without."""
    if facts.owner:
        return Audience.OWNER
    if host.get("team") or (facts.owner is False and facts.channel != "webchat"):
        return Audience.UNKNOWN
    return Audience.OWNER


def _destination(facts: Facts, host: Mapping[str, Any]) -> Audience:
    """Nobody sent this turn, so what counts is where its reply goes."""
    places = [place for place in (facts.chat, facts.address) if place]
    found = {_person(place, facts.channel, host) for place in places}
    if Audience.OWNER in found:
        return Audience.OWNER
    return Audience.UNKNOWN


def _person(name: str, channel: str, host: Mapping[str, Any]) -> Audience:
    """OpenClaw's owner list decides. With none, the only sender that a channel admits is it."""
    named = _named_owners(host)
    admitted = dig(host, "allowed", channel)
    only = {_bare(str(entry), channel) for entry in admitted} if isinstance(admitted, list) else ()
    owners = {_bare(entry, channel) for entry in named} or (only if len(only) == 1 else ())
    if _bare(name, channel) in owners and name != "*":
        return Audience.OWNER
    # An owner named only for another channel may well be this person.
    here = any(":" not in entry or entry.startswith(f"{channel}:") for entry in named)
    return Audience.OTHERS if here else Audience.UNKNOWN


def _named_owners(host: Mapping[str, Any]) -> list[str]:
    entries = (str(entry).strip().lower() for entry in host.get("owners") or ())
    return [entry for entry in entries if entry and not entry.endswith("*")]


def _bare(name: str, channel: str) -> str:
    """An id without this channel's prefixes. Another channel's prefix stays, and so never fits."""
    prefixes = [channel, "user", *(["tg"] if channel == "telegram" else [])]
    bare = name.strip().lower()
    for prefix in prefixes:
        bare = bare.removeprefix(f"{prefix}:")
    number = re.fullmatch(r"(\d+)@s\.whatsapp\.net", bare)
    return f"+{number[1]}" if number else bare


def _groups_share_main(facts: Facts, host: Mapping[str, Any]) -> bool:
    bindings = host.get("bindings") or ()
    routes = [b for b in bindings if dig(b, "match", "channel") in (facts.channel, "*", None)]
    scopes = [dig(route, "session", "groupScope") for route in (host, *routes)]
    return "main" in scopes or dig(host, "session", "scope") == "global"
