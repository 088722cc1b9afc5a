"""OpenClaw as an agent: what it loads, its command, and installing the plugin."""

from knight.agents.openclaw.agent import AGENT

__all__ = ["AGENT"]
