"""Cursor, from its documentation. It has no user-level rule file, so a hook gives the context."""

from pathlib import Path

from knight.agents.base import SHARED_SKILLS, Agent, Link
from knight.agents.hook_parts import HookEntry, hooks
from knight.agents.parts import FormatVersion, Part, ServerEntry, server
from knight.context.compose import Budget
from knight.workspace.text import read_text


class Cursor(Agent):
    name = "cursor"
    title = "Cursor"
    adapter = ".cursor/rules/knight.mdc"
    frontmatter = "---\ndescription: The user's context from Knight\nalwaysApply: true\n---\n"
    budget = Budget(32_000)
    connected_budget = Budget(6_500, "bytes")  # with the brief, it must fit in one hook's answer
    reads_agents_md = True
    verified = False
    captures = True
    other_skills = (SHARED_SKILLS, "~/.claude/skills", "~/.codex/skills")
    command_files = "commands/*.md"

    def preloaded(self, link: Link, folder: Path | None) -> str:
        inside = folder is not None and folder.resolve() == link.root
        return (inside and read_text(link.root / self.adapter)) or ""

    def parts(self, link: Link) -> list[Part]:
        config, file = self.home(link) / "mcp.json", self.home(link) / "hooks.json"
        handler = {"command": link.hook(self.name), "timeout": 15}
        return [
            ServerEntry(
                "server", config, ("mcpServers", "knight"), server(link.command("mcp")), True
            ),
            FormatVersion(file, comments=True),
            *hooks(self.name, link, file, handler, form=HookEntry, comments=True),
        ]


AGENT = Cursor()
