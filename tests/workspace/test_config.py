import json

import pytest

from knight.errors import KnightError
from knight.workspace import settings
from knight.workspace.config import Config
from knight.workspace.location import Workspace
from tests.files import put


def config_of(root, data):
    put(root, {"knight.config.json": json.dumps(data)})
    return Workspace(root).config


@pytest.mark.parametrize(
    "data",
    [
        {"capture": False},
        {"capture": "off"},
        {"capture.enabled": "false"},
        {"Capture": {"Enable": 0}},
        {"capture": {"disabled": True}},
        {"captureEnabled": False},
        {"no_capture": True},
        {"captrue": {"enabled": False}},
        {"capture": {"enabled": True}, "capture.enabled": False},
    ],
)
def test_capture_is_turned_off_in_any_clear_spelling(root, data):
    config = config_of(root, data)
    assert (config[settings.CAPTURE_ENABLED], config.notices()) == (False, [])


@pytest.mark.parametrize(
    "data",
    [
        {"capture.skip_folders": ["~/a"]},
        {"capture": {"skipFolders": "~/a"}},
        {"capture": {"exclude_dirs": ["~/a"]}},
        {"capture": {"skip_fodlers": ["~/a"]}},
        {"skip-folders": ["~/a"]},
    ],
)
def test_folders_are_skipped_in_any_clear_spelling(root, data):
    config = config_of(root, data)
    assert (config[settings.CAPTURE_SKIP_FOLDERS], config[settings.CAPTURE_ENABLED]) == (
        ["~/a"],
        True,
    )


@pytest.mark.parametrize(
    "data",
    [
        {"capture": {"skip": ["a"]}},
        {"capture": ["~/a"]},
        {"capture": {"only": "a"}},
        {"private": ["a"]},
    ],
)
def test_an_unclear_opt_out_stops_capture_and_says_so(root, knight, data):
    assert not config_of(root, data)[settings.CAPTURE_ENABLED]
    turn = {"hook_event_name": "Stop", "session_id": "s", "prompt": "The walrus is grey"}
    knight("hook", "claude", stdin=json.dumps(turn | {"last_assistant_message": "Yes."}))
    assert not (root / "memory").exists()
    assert "Capture is stopped" in knight("doctor", status=1).out


def test_unknown_keys_are_named_but_not_those_of_knight_os(root, knight):
    config = config_of(
        root, {"time_zon": "UTC", "$schema": "x", "model": {"provider": "anthropic"}}
    )
    (notice,) = config.notices()
    assert '"time_zon"' in notice and "timezone" in notice.next_step
    assert "time_zon" in knight("doctor", status=None).out


def test_a_workspace_does_not_cancel_the_users_skipped_folders(root, home):
    put(home, {".knight/config.json": '{"capture": {"skip_folders": ["~/a"]}}'})
    config = config_of(root, {"capture": {"skip_folders": ["~/b"]}})
    assert sorted(config[settings.CAPTURE_SKIP_FOLDERS]) == ["~/a", "~/b"]


def test_a_windows_path_in_a_setting_is_refused(root, knight):
    config = config_of(root, {"storage": {"local": {"reflections_dir": "D:\\Work\\notes"}}})
    with pytest.raises(KnightError, match="reflections_dir cannot be used"):
        config[settings.REFLECTIONS_DIR]
    knight("reflect", "--context", "a", "--next_time", "b", status=1)
    assert [path.name for path in root.iterdir()] == ["knight.config.json"]


def test_agents_and_folders_to_skip_are_read_as_people_write_them(tmp_path):
    agents = ["Claude Code", "gemini-cli", "GitHub Copilot", "Open Code", "claude-desktop"]
    skipped = {"skip_agents": agents, "skip_folders": ["$HOME/clients"]}
    (tmp_path / "c.json").write_text(json.dumps({"capture": skipped}))
    config = Config(tmp_path / "c.json")
    assert config[settings.CAPTURE_SKIP_FOLDERS] == ["~/clients"]
    names = ["claude", "gemini", "copilot", "opencode", "claude-desktop"]
    assert config[settings.CAPTURE_SKIP_AGENTS] == names
