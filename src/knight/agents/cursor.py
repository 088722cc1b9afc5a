"""Cursor, from its documentation. Its user-level rules are not in any file."""

from knight.agents.base import Agent, Link
from knight.agents.parts import JsonServer, Part, server
from knight.context.compose import Budget


class Cursor(Agent):
    name = "cursor"
    title = "Cursor"
    adapter = ".cursor/rules/knight.mdc"
    frontmatter = "---\ndescription: The user's context from Knight\nalwaysApply: true\n---\n"
    budget = Budget(32_000)
    reads_agents_md = True
    verified = False

    def parts(self, link: Link) -> list[Part]:
        config, entry = self.home(link) / "mcp.json", server(link.command("mcp"))
        return [JsonServer("server", config, ("mcpServers", "knight"), entry, True)]

    def advice(self, link: Link) -> list[str]:
        return [
            "It gets the tools only. For the context in every project, paste the text of "
            "`knight inspect --agent cursor --text` into the user rules in its settings."
        ]


AGENT = Cursor()
