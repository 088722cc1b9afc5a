"""Every test runs in a scratch home, with a fake crontab and without the embedding model."""

import io
import json
import os
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from knight.cli import main
from knight.hub import Hub, Listener
from knight.index.embedding import download
from knight.workspace.settings import MODEL

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

FAKE_CRONTAB = """#!/bin/sh
table="$HOME/crontab.txt"
case "$1" in
  -l) [ -f "$table" ] && exec cat "$table"; echo "no crontab for tester" >&2; exit 1 ;;
  -r) rm -f "$table" ;;
  *) cat "$1" > "$table" ;;
esac
"""

INHERITED_PREFIXES = (
    *("KNIGHT_", "OPENCLAW_", "CLAUDE", "CODEX_", "GEMINI_", "OPENCODE_", "COPILOT_", "HERMES_"),
    *("ANTHROPIC_", "TELEGRAM_", "BASIC_MEMORY_", "XDG_"),
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The scratch HOME. The fake crontab keeps its table in `home / "crontab.txt"`."""
    folder, tools = tmp_path / "home", tmp_path / "bin"
    folder.mkdir()
    tools.mkdir()
    (tools / "crontab").write_text(FAKE_CRONTAB)
    (tools / "crontab").chmod(0o755)
    for name in list(os.environ):
        if name.startswith(INHERITED_PREFIXES) and not name.startswith("KNIGHT_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("PATH", os.pathsep.join([str(tools), "/usr/bin", "/bin"]))
    monkeypatch.setenv("KNIGHT_MODEL", "none")
    monkeypatch.setenv("KNIGHT_DEBUG", "1")  # a crash must not pass for a refusal
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="session")
def model_folder():
    """The default embedding model, downloaded once into the real Hugging Face cache."""
    name = MODEL.default
    return download.cached_folder(name) or download.fetch(name, download.USUAL_FILES, Listener())


@pytest.fixture
def with_model(model_folder, home, monkeypatch):
    """Search by meaning too, with the real model."""
    monkeypatch.setenv("KNIGHT_MODEL", str(model_folder))


@pytest.fixture
def root(tmp_path, home, monkeypatch):
    """An empty workspace folder, which commands find by default."""
    folder = tmp_path / "workspace"
    folder.mkdir()
    monkeypatch.setenv("KNIGHT_WORKSPACE", str(folder))
    return folder


@pytest.fixture
def hub(root):
    return Hub(root)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def knight(capsys, monkeypatch):
    """Run a command line in this process, and check its exit status (None takes any)."""

    def run(*words, stdin="", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
        result = Run(code, *capsys.readouterr())
        assert status in (None, code), result
        return result

    return run
