"""One conversation with a real client, in a scratch home, and what it sent to the model."""

import json
import os
import platform
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.clients.model import serving

CLIENTS = ("claude", "codex", "gemini", "opencode", "copilot", "hermes")

_NODE = shutil.which("node")  # found before any test narrows PATH
_CPU = "arm64" if platform.machine() == "aarch64" else "x64"
_KEY = "not-a-key"


def _claude(url, prompt, home):
    quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
    command = [f"@anthropic-ai/claude-code-linux-{_CPU}/claude", "-p", prompt]
    return command, {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": _KEY, **quiet}


def _codex(url, prompt, home):
    command = [".bin/codex", "exec", "--skip-git-repo-check", prompt]
    for setting in (
        "model_provider=mock",
        f"model_providers.mock={{name='mock',base_url='{url}/v1',env_key='MOCK_KEY'}}",
        *("analytics.enabled=false", "check_for_update_on_startup=false"),
        *("features.plugins=false", "features.daemon_auto_start=false"),
    ):
        command += ["-c", setting]
    return command, {"MOCK_KEY": _KEY}


def _gemini(url, prompt, home):
    path = home / ".gemini" / "settings.json"
    path.parent.mkdir(exist_ok=True)
    settings = json.loads(path.read_text()) if path.exists() else {}
    settings["security"] = {"auth": {"selectedType": "gemini-api-key"}}
    settings["privacy"] = {"usageStatisticsEnabled": False}
    settings["general"] = {"enableAutoUpdate": False}
    path.write_text(json.dumps(settings, indent=2))
    variables = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": _KEY}
    command = [".bin/gemini", "-m", "gemini-2.5-flash", "-p", prompt]
    return command, {**variables, "GEMINI_CLI_TRUST_WORKSPACE": "true"}


def _opencode(url, prompt, home):
    options = {"baseURL": f"{url}/v1", "apiKey": _KEY}
    provider = {"npm": "@ai-sdk/anthropic", "models": {"mock": {}}, "options": options}
    config = {"provider": {"mock": provider}, "model": "mock/mock"}
    off = ("AUTOUPDATE", "DEFAULT_PLUGINS", "MODELS_FETCH", "LSP_DOWNLOAD")
    variables = {f"OPENCODE_DISABLE_{feature}": "1" for feature in off}
    variables |= {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "npm_config_offline": "true"}
    return [f"opencode-linux-{_CPU}/bin/opencode", "run", prompt], variables


def _copilot(url, prompt, home):
    variables = {"COPILOT_OFFLINE": "true", "COPILOT_MODEL": "mock", "COPILOT_AUTO_UPDATE": "false"}
    variables |= {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_PROVIDER_API_KEY": _KEY}
    program = f"@github/copilot-linux-{_CPU}/copilot"
    return [program, "-p", prompt, "--allow-tool", "knight"], variables


def _hermes(url, prompt, home):
    path = home / "config.yaml"
    home.mkdir(exist_ok=True)
    model = {"provider": "custom", "default": "mock", "base_url": f"{url}/v1", "api_key": _KEY}
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    kept = "".join(line for line in lines if not line.startswith("model:"))
    path.write_text(f"model: {json.dumps(model | {'context_length': 128_000})}\n{kept}")
    program = Path(os.environ["KNIGHT_TEST_CLIENTS"], "hermes", "bin", "hermes")
    return [program, "chat", "-Q", "-q", prompt], {}


_STARTS = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
    "copilot": _copilot,
    "hermes": _hermes,
}

_SHELL_TOOLS = {"claude": "Bash", "gemini": "run_shell_command", "hermes": "terminal"}
_APPROVING_HOOKS = {"codex": ["--dangerously-bypass-hook-trust"]}
_UNASKED = {
    "claude": ["--allowedTools", "Bash,Write,Edit,Agent"],
    "codex": ["--sandbox", "danger-full-access"],
    "gemini": ["--yolo"],
    "copilot": ["--allow-all-tools"],
}


def shell(client, command):
    """The tool call by which a client's model runs a command."""
    if client == "codex":
        return "exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))"
    described = {} if client == "hermes" else {"description": "Run it"}
    return _SHELL_TOOLS.get(client, "bash"), {"command": command, **described}


def write(client, path, text):
    """The tool call by which a client's model creates a file."""
    patch = f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\n"
    return {
        "claude": ("Write", {"file_path": str(path), "content": text}),
        "codex": ("exec", f"text(await tools.apply_patch({json.dumps(patch)}))"),
        "gemini": ("write_file", {"file_path": str(path), "content": text}),
        "opencode": ("write", {"filePath": str(path), "content": text}),
        "copilot": ("create", {"path": str(path), "file_text": text}),
        "hermes": ("write_file", {"path": str(path), "content": text}),
    }[client]


def delegate(client, task):
    """The tool call by which a client's model starts a subagent."""
    given = {"description": "Look", "prompt": task}
    return {
        "claude": ("Agent", {**given, "subagent_type": "Explore", "run_in_background": False}),
        "codex": (
            "collaboration.spawn_agent",
            {"message": task, "task_name": "look", "fork_turns": "none"},
        ),
        "gemini": ("invoke_agent", {"agent_name": "generalist", "prompt": task}),
        "opencode": ("task", {**given, "subagent_type": "general"}),
        "copilot": ("task", {**given, "agent_type": "explore", "name": "look", "mode": "sync"}),
        "hermes": ("delegate_task", {"goal": task}),
    }[client]


def knights_tool(client, name, arguments):
    """The tool call by which a client's model uses one of Knight's tools."""
    if client == "codex":
        return "exec", f"text(await tools.mcp__knight__{name}({json.dumps(arguments)}))"
    prefixes = {"gemini": "mcp_knight_", "opencode": "knight_", "copilot": "knight-"}
    return prefixes.get(client, "mcp__knight__") + name, arguments


def _strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in _strings(item)]
    return [value] if isinstance(value, str) else []


def converse(
    client,
    folder,
    prompt="Say hello.",
    *,
    reply="Hello.",
    call=None,
    hooks=False,
    allow=False,
    words=(),
    env=(),
):
    """Run one turn in `folder`, and return all the text of each model request.

    `call` is a tool call for the model to make first, or a list of them. `hooks` stands in for the
    user's approval of hooks in Codex, and `allow` for their approval of commands and
    edits. `words` are added to the client's command line.
    """
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "use tests/clients/run"
    home, modules = Path.home(), Path(os.environ["KNIGHT_TEST_CLIENTS"], "node_modules")
    calls = call if isinstance(call, list) else [call] if call else []
    with serving(reply, calls) as (url, requests), tempfile.TemporaryDirectory() as tools:
        Path(tools, "node").symlink_to(_NODE)
        settings_home = Path(dict(env).get("GEMINI_CLI_HOME", home))
        if client == "hermes":
            settings_home = Path(dict(env).get("HERMES_HOME", home / ".hermes"))
        (program, *usual), variables = _STARTS[client](url, prompt, settings_home)
        usual += _APPROVING_HOOKS.get(client, []) * hooks + _UNASKED.get(client, []) * allow
        variables |= {"HOME": str(home), "PWD": str(folder), "LANG": "C.UTF-8", "TERM": "dumb"}
        variables |= {"PATH": f"{tools}:{os.environ['PATH']}", **dict(env)}
        variables["KNIGHT_MODEL"] = os.environ["KNIGHT_MODEL"]
        with subprocess.Popen(
            [modules / program, *usual, *words],
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        ) as process:
            try:
                assert process.wait(120) == 0
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
    assert requests, f"{client} never called the model"
    return ["\n".join(_strings(request)) for request in requests]
