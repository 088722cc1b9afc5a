"""VS Code's chat, from its documentation. It shares folders with Copilot CLI and Claude Code."""

from pathlib import Path

from knight.agents.base import BY_HOOK, SHARED_SKILLS, Agent, Link
from knight.agents.hook_parts import HookEntry, hooks
from knight.agents.parts import FormatVersion, Part, ServerEntry, server
from knight.workspace.paths import expand
from knight.workspace.text import read_text


class VSCode(Agent):
    name = "vscode"
    title = "VS Code"
    program = "code"
    budget = BY_HOOK
    verified = False
    variables = ("XDG_CONFIG_HOME",)
    captures = True

    def home(self, link: Link) -> Path:
        return link.application_folder("Code") / "User"

    def skill_folders(self, link: Link) -> list[Path]:
        return [expand(path) for path in ("~/.copilot/skills", "~/.claude/skills", SHARED_SKILLS)]

    def preloaded(self, link: Link, folder: Path | None) -> str:
        """It loads Claude Code's rule files. Without Knight's, the start hook gives the context."""
        places = [Path.home(), link.root] if folder == link.root else [Path.home()]
        texts = (read_text(place / ".claude/rules/knight.md") for place in places)
        return next(filter(None, texts), "")

    def parts(self, link: Link) -> list[Part]:
        entry = {"type": "stdio", **server(link.command("mcp"))}
        file = expand("~/.copilot/hooks/knight-vscode.json")
        return [
            ServerEntry("server", self.home(link) / "mcp.json", ("servers", "knight"), entry, True),
            FormatVersion(file),
            *hooks(self.name, link, file, form=HookEntry),
        ]


AGENT = VSCode()
