"""OpenClaw. It loads the identity, profile and memory from the workspace by itself."""

from knight.agents.base import Agent
from knight.context.compose import Budget


class OpenClaw(Agent):
    name = "openclaw"
    title = "OpenClaw"
    adapter = "AGENTS.md"
    fallback = "AGENTS.openclaw.md"
    budget = Budget(20_000)
    loads = ("SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md")


AGENT = OpenClaw()
