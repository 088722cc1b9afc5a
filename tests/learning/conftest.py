import json

import pytest

from tests.learning.history import checkout


@pytest.fixture
def shop(home):
    return checkout(home, "shop")


@pytest.fixture
def blog(home):
    return checkout(home, "blog")


@pytest.fixture
def hook(knight):
    """What Claude Code's hook puts before the model for an event."""

    def send(name, folder, **fields):
        event = {"hook_event_name": name, "session_id": "now", "cwd": str(folder), **fields}
        printed = knight("hook", "claude", stdin=json.dumps(event)).out
        answer = json.loads(printed or "{}").get("hookSpecificOutput", {})
        return answer.get("additionalContext") or answer.get("permissionDecisionReason", "")

    return send


@pytest.fixture
def brief(hook):
    return lambda folder: hook("SessionStart", folder, source="startup")
