"""GitHub Copilot CLI. It combines every instruction file that it finds, before any hook runs."""

from pathlib import Path

from knight.agents.base import Agent, Link
from knight.agents.hook_parts import HookEntry, hooks
from knight.agents.parts import FormatVersion, OwnFile, Part, ServerEntry, server
from knight.agents.refresher import NAME
from knight.context.compose import Budget
from knight.context.outputs import Outputs
from knight.workspace.text import read_text


class Copilot(Agent):
    name = "copilot"
    title = "Copilot CLI"
    adapter = ".github/instructions/knight.instructions.md"
    frontmatter = '---\napplyTo: "**"\n---\n'
    budget = Budget(32_000)
    reads_agents_md = True
    stands_back = True
    variables = ("COPILOT_HOME",)
    captures = True
    lists_skills_early = True

    def home(self, link: Link) -> Path:
        return link.folder("COPILOT_HOME", "~/.copilot")

    def context_parts(self, outputs: Outputs, link: Link) -> list[Part]:
        # It has no `applyTo`, so VS Code, which reads this folder too, does not load it.
        return [OwnFile("context", self._context(link), self.render(outputs, connected=True))]

    def preloaded(self, link: Link, folder: Path | None) -> str:
        return read_text(self._context(link)) or ""

    def parts(self, link: Link) -> list[Part]:
        config, file = self.home(link) / "mcp-config.json", self.home(link) / "hooks/knight.json"
        entry = server(link.command("mcp", "--text-only")) | {"type": "local", "tools": ["*"]}
        handler = {"type": "command", "bash": link.hook(self.name), "timeoutSec": 15}
        # Knight 1.0 added this server. It would refresh the file before the hook could compare.
        refresher = ServerEntry("server", config, ("mcpServers", NAME), None)
        refresher.wanted = False
        return [
            ServerEntry("server", config, ("mcpServers", "knight"), entry),
            refresher,
            FormatVersion(file),
            *hooks(self.name, link, file, handler, form=HookEntry),
        ]

    def _context(self, link: Link) -> Path:
        return self.home(link) / "instructions" / "knight.instructions.md"


AGENT = Copilot()
