"""Who counts as the owner. The facts are in the shapes that OpenClaw 2026.9.6 gives."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.openclaw.audience import Audience, Audiences, Facts

OWNER, OTHERS, UNKNOWN = Audience
NAMED = {"owners": ["telegram:111"]}
GROUPS_ON_MAIN = NAMED | {"session": {"groupScope": "main"}}
ROOM_ON_MAIN = NAMED | {
    "bindings": [{"match": {"channel": "telegram"}, "session": {"groupScope": "main"}}]
}


def facts(key="main", **said):
    return Facts.of({"key": key and f"agent:main:{key}", **said})


def telegram(sender, chat=None, **said):
    return facts(channel="telegram", sender=sender, chat=chat or sender, **said)


CASES = {
    "a local turn": (facts(owner=True), {}, OWNER),
    "the web chat without admin scope": (
        facts(channel="webchat", sender="cli", owner=False),
        {},
        OWNER,
    ),
    "the web chat of a team": (facts(channel="webchat", sender="a"), {"team": True}, UNKNOWN),
    "a dashboard thread": (facts("dashboard:1", channel="webchat"), {}, OWNER),
    "a renamed main key": (facts("home"), {"session": {"mainKey": "home"}}, OWNER),
    "the owner by the host's flag": (telegram("9", owner=True), {}, OWNER),
    "the owner's command, which has no flag": (telegram("111"), NAMED, OWNER),
    "a stranger on main": (telegram("222", owner=False), NAMED, OTHERS),
    "a caller whom the host disowns": (facts(owner=False), {}, UNKNOWN),
    "the owner's id on another channel": (facts(channel="irc", sender="111"), NAMED, UNKNOWN),
    "another person on the owner's server": (
        facts(channel="matrix", sender="@eve:example.org"),
        {"owners": ["matrix:@me:example.org"]},
        OTHERS,
    ),
    "the only sender admitted": (telegram("5", owner=False), {"allowed": {"telegram": [5]}}, OWNER),
    "one of two admitted": (telegram("5"), {"allowed": {"telegram": ["5", "6"]}}, UNKNOWN),
    "anyone admitted": (telegram("*"), {"allowed": {"telegram": ["*"]}}, UNKNOWN),
    "a wildcard owner": (telegram("5"), {"owners": ["*"]}, UNKNOWN),
    "the owner in a group": (telegram("111", key="telegram:group:-5", owner=True), NAMED, OTHERS),
    "a channel's thread": (facts("slack:channel:c1:thread:2", owner=True), {}, OTHERS),
    "a group routed to main": (telegram("111", "-5", owner=True), GROUPS_ON_MAIN, OTHERS),
    "a room bound to main": (telegram("111", "-5", owner=True), ROOM_ON_MAIN, OTHERS),
    "the owner beside such groups": (telegram("111", owner=True), GROUPS_ON_MAIN, OWNER),
    "the owner's own key": (facts("telegram:direct:111"), NAMED, OWNER),
    "a turn typed into a stranger's key": (facts("telegram:direct:2", owner=True), NAMED, OTHERS),
    "a heartbeat to the owner": (telegram("", "111", trigger="heartbeat"), NAMED, OWNER),
    "a heartbeat to a group": (telegram("", "-5", trigger="heartbeat", owner=True), NAMED, UNKNOWN),
    "a job that reports to the owner": (telegram("", "111", key="cron:1"), NAMED, OWNER),
    "any other job": (facts("cron:1", owner=True), NAMED, UNKNOWN),
    "a question from another session": (facts(origin="inter_session", source="x"), {}, UNKNOWN),
    "a subagent of nobody known": (facts("subagent:1", owner=True), {}, UNKNOWN),
    "an unknown kind": (facts("party:7", owner=True), {}, UNKNOWN),
    "no key": (facts("", owner=True), {}, UNKNOWN),
}


@pytest.mark.parametrize(("turn", "host", "expected"), CASES.values(), ids=CASES)
def test_the_audience_of(turn, host, expected):
    assert Audiences().of(turn, host) is expected


def test_a_subagent_is_the_owners_until_people_write_to_it_in_a_thread():
    audiences = Audiences()
    audiences.remember("agent:main:subagent:1", OWNER)
    assert audiences.of(facts("subagent:1", owner=False), NAMED) is OWNER
    assert audiences.of(telegram("111", "-5", key="subagent:1", owner=True), NAMED) is OTHERS


@given(
    st.sampled_from(["main", "global", "telegram:direct:111", "dashboard:1", "subagent:1"]),
    st.text("0123456789", min_size=1).filter(lambda sender: sender != "111"),
    st.sampled_from([None, False]),
    st.sampled_from(["", "user", "heartbeat", "memory"]),
    st.sampled_from([NAMED, GROUPS_ON_MAIN, {}]),
)
def test_no_other_sender_is_ever_the_owner(key, sender, flag, trigger, host):
    turn = telegram(sender, "111", key=key, owner=flag, trigger=trigger)
    assert Audiences().of(turn, host) is not OWNER
