"""Claude Desktop, from its documentation. It has no hooks, so its server gives the context."""

from pathlib import Path

from knight.agents.base import Agent, Link
from knight.agents.parts import Part, ServerEntry, server
from knight.context.compose import Budget
from knight.workspace.translation import _


class ClaudeDesktop(Agent):
    name = "claude-desktop"
    title = "Claude Desktop"
    budget = Budget(32_000)
    verified = False
    variables = ("XDG_CONFIG_HOME",)

    def home(self, link: Link) -> Path:
        return link.application_folder("Claude")

    def skill_folders(self, link: Link) -> list[Path]:
        return []

    def parts(self, link: Link) -> list[Part]:
        config = self.home(link) / "claude_desktop_config.json"
        entry = server(link.command("mcp", "--context"))
        return [ServerEntry("server", config, ("mcpServers", "knight"), entry)]

    def advice(self, link: Link) -> list[str]:
        return [
            _(
                "Restart it. It gets your context by calling the tool get_context; to be sure "
                'that it does, add "Call get_context at the start of each chat" to your '
                "preferences in it."
            )
        ]


AGENT = ClaudeDesktop()
