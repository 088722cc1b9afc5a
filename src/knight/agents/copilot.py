"""GitHub Copilot CLI, from its documentation. It combines every instruction file that it finds."""

from pathlib import Path

from knight.agents.base import Agent, Link
from knight.agents.parts import JsonServer, OwnFile, Part, server
from knight.agents.refresher import NAME, refresher
from knight.context.compose import Budget
from knight.context.generated import stamp
from knight.context.outputs import Outputs


class Copilot(Agent):
    name = "copilot"
    title = "Copilot CLI"
    adapter = ".github/instructions/knight.instructions.md"
    frontmatter = '---\napplyTo: "**"\n---\n'
    budget = Budget(32_000)
    reads_agents_md = True
    verified = False
    variables = ("COPILOT_HOME",)

    def home(self, link: Link) -> Path:
        return link.folder("COPILOT_HOME", "~/.copilot")

    def sync(self, outputs: Outputs, *, connected: bool) -> None:
        if connected:
            note = "Copilot is connected, and has the context from its user-level instructions."
            self.write_adapter(
                outputs, stamp("adapter", "Knight", note, frontmatter=self.frontmatter)
            )
        else:
            super().sync(outputs, connected=connected)

    def context_parts(self, outputs: Outputs, link: Link) -> list[Part]:
        path = self.home(link) / "instructions" / "knight.instructions.md"
        return [OwnFile("context", path, self.render(outputs, connected=True))]

    def parts(self, link: Link) -> list[Part]:
        config = self.home(link) / "mcp-config.json"
        local = {"type": "local", "tools": ["*"]}
        tools, refresh = server(link.command("mcp")), refresher(link, self.name)
        return [
            JsonServer("server", config, ("mcpServers", "knight"), tools | local),
            JsonServer("context", config, ("mcpServers", NAME), refresh | local),
        ]

    def advice(self, link: Link) -> list[str]:
        return ["It gets the context and the tools, but no recall or capture."]


AGENT = Copilot()
