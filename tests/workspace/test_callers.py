import inspect
from functools import cached_property

import pytest

from knight.errors import RefusedError
from knight.hub import Caller, Hub
from knight.hub.operations import Operations
from tests.files import put, snapshot

GROUPS = [
    name
    for name, member in vars(Hub).items()
    if isinstance(member, cached_property) and name not in ("writer", "index")
]
SHARED_MAY = (
    *("search.search", "search.statistics", "notes.read", "context.red_lines"),
    *("learning.briefing", "learning.check_call", "learning.known_fix"),
    *("graph.", "schemas.", "conversations."),
)
USERS_OWN = (
    *("history.", "upkeep.", "health.", "heartbeat.", "overview.", "repositories."),
    *("agents.connect", "agents.disconnect", "context.export", "conversations.import_history"),
    *("learning.accept", "learning.reject", "learning.retire"),
)


def operations(hub):
    for group in GROUPS:
        for name, method in inspect.getmembers(getattr(hub, group), inspect.ismethod):
            if not name.startswith("_"):
                yield f"{group}.{name}", method


@pytest.mark.parametrize("caller", [Caller.AGENT, Caller.SHARED])
def test_every_operation_refuses_the_callers_that_it_does_not_declare(root, home, caller):
    put(root, {"MEMORY.md": "Tea"})
    refused = [m for _, m in operations(Hub(root, caller=caller)) if caller not in m.callers]
    assert len(refused) > 20
    for method in refused:
        with pytest.raises(RefusedError, match=r"Only the user|shared conversation"):
            method()
    assert (snapshot(root), snapshot(home)) == ({"MEMORY.md": b"Tea"}, {})


def test_the_declared_callers_are_the_intended_ones(hub):
    for name, method in operations(hub):
        assert Caller.SHARED not in method.callers or name.startswith(SHARED_MAY), name
        if name in USERS_OWN or f"{name.partition('.')[0]}." in USERS_OWN:
            assert method.callers == {Caller.USER}, name


def test_an_operation_must_declare_its_callers():
    with pytest.raises(TypeError, match="who may call"):
        type("Careless", (Operations,), {"leak": lambda self: None})
