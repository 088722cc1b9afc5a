"""OpenCode. Its config lists instruction files, and a small plugin stands in for hooks."""

import json
from pathlib import Path

from knight.agents.base import SHARED_SKILLS, Agent, Link
from knight.agents.dialects import DIALECTS
from knight.agents.hook_parts import is_guarded
from knight.agents.parts import MANAGED, ListItem, OwnFile, Part, ServerEntry
from knight.context.outputs import Outputs

_PROJECT_CONFIG = ".opencode/opencode.json"
_GUARDED = f"{MANAGED}: while this file exists, the plugin checks tool calls against guards.\n"


class OpenCode(Agent):
    name = "opencode"
    title = "OpenCode"
    adapter = "AGENTS.opencode.md"
    reads_agents_md = True
    variables = ("XDG_CONFIG_HOME",)
    captures = True
    other_skills = (SHARED_SKILLS, "~/.claude/skills")
    command_files = "command*/**/*.md"

    def home(self, link: Link) -> Path:
        return link.folder("XDG_CONFIG_HOME", "~/.config") / "opencode"

    def sync(self, outputs: Outputs, *, connected: bool) -> None:
        super().sync(outputs, connected=connected)
        if outputs.leads_out(_PROJECT_CONFIG):
            outputs.notice(f"opencode: {_PROJECT_CONFIG} is a link; list {self.adapter} there.")
            return
        config = outputs.workspace.root / _PROJECT_CONFIG
        ListItem("context", config, ("instructions",), self.adapter, True).install(outputs.plan)

    def export(self, outputs: Outputs, links: str) -> dict[str, str]:
        return {"AGENTS.md": self.render(outputs, beside=links)}

    def context_parts(self, outputs: Outputs, link: Link) -> list[Part]:
        return [OwnFile("context", self._context(link), self.render(outputs, connected=True))]

    def parts(self, link: Link) -> list[Part]:
        home = self.home(link)
        # Chosen once: the user may add a file of the other name later.
        commented = (home / "opencode.jsonc").exists()
        name = link.notes.setdefault("config", "opencode.jsonc" if commented else "opencode.json")
        config = home / str(name)
        entry = {"type": "local", "command": link.command("mcp")}
        dialect, flag = DIALECTS[self.name], home / "knight-guards"
        known = {
            "command": link.command("hook", self.name),
            "workspace": str(link.root),
            "context": str(self._context(link)),
            "adapter": self.adapter,
            "guarded": str(flag),
            "shellTools": dialect.shell_tools,
            "writeTools": dialect.write_tools,
        }
        plugin = Path(__file__).with_name("opencode_plugin.js").read_text(encoding="utf-8")
        plugin = plugin.replace("KNIGHT_SETTINGS", json.dumps(known, indent=2))
        return [
            ListItem("context", config, ("instructions",), known["context"], True),
            ServerEntry("server", config, ("mcp", "knight"), entry, True),
            OwnFile("hooks", home / "plugins" / "knight.js", plugin),
            # A file of its own, so that a running OpenCode follows a new guard.
            OwnFile("hooks", flag, _GUARDED if is_guarded(link) else None),
        ]

    def _context(self, link: Link) -> Path:
        return self.home(link) / "knight.md"


AGENT = OpenCode()
