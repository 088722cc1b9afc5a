"""A module per agent: what it loads, its config and its hooks. Each defines `AGENT`."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from knight.errors import UsageError

if TYPE_CHECKING:
    from knight.agents.base import Agent

# OpenClaw is first: its adapter may be AGENTS.md, which the others read and must not repeat.
# An agent that reads another's folder of skills comes after that one, for the same reason.
NAMES = (
    *("openclaw", "claude", "codex", "gemini", "opencode", "cursor", "copilot", "hermes"),
    *("vscode", "claude-desktop"),
)


def agent_named(name: str) -> Agent:
    """The agent of this name."""
    if name not in NAMES:
        raise UsageError(f"{name!r} is not an agent.", f"Choose from: {', '.join(NAMES)}.")
    agent: Agent = import_module(f"knight.agents.{name.replace('-', '_')}").AGENT
    return agent


def agents_named(names: Iterable[str]) -> list[Agent]:
    """These agents, each once, in the order to handle them."""
    chosen = {name: agent_named(name) for name in names}
    return [chosen[name] for name in NAMES if name in chosen]


def with_adapters() -> list[Agent]:
    """The agents that can be given the context by files in a folder."""
    return [agent for agent in agents_named(NAMES) if agent.adapter]


def with_adapter(name: str) -> Agent:
    """The agent of this name, which must be one of those."""
    agent = agent_named(name)
    if not agent.adapter:
        raise UsageError(f"{agent.title} has no adapter.", f"Run `knight connect {name}` instead.")
    return agent


def home_of(name: str) -> Path:
    """The folder of an agent's user-level settings, by the present environment."""
    agent = agent_named(name)
    return agent.home(agent.link(Path.home()))
