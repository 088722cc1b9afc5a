import json
from datetime import timedelta

import pytest

from knight.errors import KnightError, UsageError
from knight.workspace import settings
from knight.workspace.location import Workspace, locate
from tests.files import put


def test_each_way_of_naming_a_workspace_beats_the_next(home, monkeypatch):
    assert locate().root == home / "knight"
    (home / ".openclaw").mkdir()
    assert locate().root == home / ".openclaw/workspace"
    put(home, {".openclaw/openclaw.json": "{ // mine\n agents: {defaults: {workspace: '~/a',}}}"})
    assert locate().root == home / "a"
    put(home, {".knight/config.json": '{"workspace": "~/b"}'})
    assert locate().root == home / "b"
    put(home, {"c/.knight-version": "1\n", "c/memory/x.md": ""})
    monkeypatch.chdir(home / "c/memory")
    assert locate().root == home / "c"
    monkeypatch.setenv("KNIGHT_WORKSPACE", "~/d")
    assert locate().root == home / "d"
    assert locate("~/e").root == home / "e"


def test_a_copy_acts_on_itself_and_a_lone_config_points_elsewhere(home, monkeypatch):
    config = json.dumps({"workspace": str(home / "original")})
    put(home, {"copy/knight.config.json": config, "copy/MEMORY.md": ""})
    put(home, {"pointer/knight.config.json": config})
    monkeypatch.chdir(home / "copy")
    assert locate().root == home / "copy"
    monkeypatch.chdir(home / "pointer")
    assert locate().root == home / "original"


@pytest.mark.parametrize(
    ("variables", "config", "expected"),
    [
        ({"OPENCLAW_PROFILE": "work"}, "{}", ".openclaw-work/workspace"),
        ({"OPENCLAW_STATE_DIR": "~/state"}, "{}", "state/workspace"),
        ({"OPENCLAW_WORKSPACE_DIR": "~/env"}, "{}", "env"),
        ({}, "{agents: {entries: {main: {workspace: '~/own'}}}}", "own"),
        ({}, "{agents: {defaults: {workspace: '~/w'}, entries: {main: {}, b: {}}}}", "w/main"),
        ({}, "{agents: {$include: './agents.json5'}}", "included"),
    ],
)
def test_openclaws_workspace_is_found_as_the_host_finds_it(
    home, monkeypatch, variables, config, expected
):
    included = "{defaults: {workspace: '~/included'}}"
    put(home / ".openclaw", {"openclaw.json": config, "agents.json5": included})
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert locate().root == home / expected


def test_a_windows_path_is_refused():
    with pytest.raises(UsageError, match="Windows path"):
        locate("C:\\Notes\\work")


def test_settings_come_from_the_variable_then_the_workspace_then_the_user(root, home, monkeypatch):
    put(home, {".knight/config.json": '{"user_name": "A", "ai_name": "B", "language": "pt"}'})
    put(root, {"knight.config.json": '\ufeff{"user_name": "C", "ai_name": "D"}'})
    monkeypatch.setenv("KNIGHT_AI_NAME", "E")
    config = Workspace(root).config
    wanted = (settings.AI_NAME, settings.USER_NAME, settings.LANGUAGE, settings.HEARTBEAT_HOURS)
    assert [config[setting] for setting in wanted] == ["E", "C", "pt", 6]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('{"mine": 1,}', "not valid JSON.*line 1"),
        ("[]", "JSON object"),
        ('{"timezone": ["UTC"]}', "timezone must be text"),
        ('{"timezone": "Mars/Olympus"}', "not a time zone"),
    ],
)
def test_a_bad_config_is_named_with_the_cause(root, config, cause):
    put(root, {"knight.config.json": config})
    with pytest.raises(KnightError, match=rf"knight\.config\.json.*{cause}"):
        Workspace(root).now()


@pytest.mark.parametrize(("zone", "hours"), [("Asia/Tokyo", 9), ("UTC+8", 8), ("GMT-3:30", -3.5)])
def test_the_time_is_in_the_users_zone(root, monkeypatch, zone, hours):
    monkeypatch.setenv("KNIGHT_TIMEZONE", zone)
    assert Workspace(root).now().utcoffset() == timedelta(hours=hours)


def test_the_env_file_beats_the_environment(root, monkeypatch):
    put(root, {".env": "\ufeff# keys\r\nexport A='x$y'\r\n"})
    monkeypatch.setenv("A", "outer")
    monkeypatch.setenv("B", "outer")
    assert (Workspace(root).secret("A"), Workspace(root).secret("B")) == ("x$y", "outer")
