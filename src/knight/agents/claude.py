"""Claude Code. It reads its rule files after the start hook, which so keeps them current."""

import re
from pathlib import Path

from knight.agents.base import TITLE, Agent, Check, Link
from knight.agents.hook_parts import hooks
from knight.agents.parts import ListItem, OwnFile, Part, ServerEntry, read_settings, server
from knight.context.generated import stamp
from knight.context.outputs import Outputs
from knight.context.projections import PROJECTIONS
from knight.workspace.plan import Plan
from knight.workspace.translation import _

_RULE = ".claude/rules/knight.md"
_NOT_FOR_COPILOT = '---\nexcludeAgent: "coding-agent"\n---\n'
"""Copilot CLI loads a project's rule files too, and has an adapter of its own."""
_READ_ONLY_TOOLS = ("search_notes", "read_note", "build_context", "recent_activity")

_SIGNPOST = (
    f"Claude Code loads the user's context from `{_RULE}`. Any other agent that has not been "
    "given it should read " + ", ".join(f"`{path}`" for path in PROJECTIONS.values()) + ".\n"
)


class Claude(Agent):
    name = "claude"
    title = "Claude Code"
    lists_skills_early = True
    adapter = "CLAUDE.md"
    fallback = "CLAUDE.knight.md"
    companions = (_RULE,)
    variables = ("CLAUDE_CONFIG_DIR",)
    captures = True
    other_skills = ()
    command_files = "commands/**/*.md"

    def home(self, link: Link) -> Path:
        return link.folder("CLAUDE_CONFIG_DIR", "~/.claude")

    def quote(self, text: str) -> str:
        """It would import the file that `@path` names, and drop HTML comments."""
        path = r"(?<![^\W_])@(?=[./~]|\S{1,200}?\.[\w/])"
        return re.sub(rf"(\\.)|{path}", lambda m: m[1] or r"\@", text).replace("<!--", r"<\!--")

    def sync(self, outputs: Outputs, *, connected: bool) -> None:
        """The context goes in a rule file, which hides none of the user's files."""
        rule = self.render(outputs, frontmatter=_NOT_FOR_COPILOT)
        outputs.generate(_RULE, rule, agent=self.name)
        signpost = _SIGNPOST
        if self.adapter_path(outputs) == self.adapter and outputs.users_text("AGENTS.md"):
            # Claude Code read that file until there was a CLAUDE.md. Copilot CLI reads it anyway,
            # and does not follow an import that is in bold.
            signpost += "\n**@AGENTS.md**\n"
        self.write_adapter(outputs, stamp("adapter", TITLE, signpost))

    def context_parts(self, outputs: Outputs, link: Link) -> list[Part]:
        path = self.home(link) / "rules" / "knight.md"
        return [OwnFile("context", path, self.render(outputs, connected=True))]

    def parts(self, link: Link) -> list[Part]:
        settings = self.home(link) / "settings.json"
        servers = link.folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json"
        entry = {"type": "stdio", **server(link.command("mcp"))}
        parts: list[Part] = [
            ServerEntry("server", servers, ("mcpServers", "knight"), entry),
            *hooks(self.name, link, settings),
            *(
                ListItem("option", settings, ("permissions", "allow"), f"mcp__knight__{tool}")
                for tool in _READ_ONLY_TOOLS
            ),
        ]
        # In the workspace itself, its own copy of the context would come second.
        pattern = re.sub(r"[][(){}*?!+@|\\]", r"\\\g<0>", str(link.root / _RULE))
        return [*parts, ListItem("context", settings, ("claudeMdExcludes",), pattern)]

    def check(self, link: Link) -> list[Check]:
        settings = self.home(link) / "settings.json"
        if read_settings(Plan(link.root, ""), settings)[1].get("disableAllHooks") is not True:
            return []
        problem = _("Its hooks are turned off, so the context goes stale and nothing is recalled.")
        return [Check(self.name, "hooks", False, settings, problem, _("Remove disableAllHooks."))]

    def advice(self, link: Link) -> list[str]:
        return [_("It may search and read your notes without asking; it asks before it writes.")]


AGENT = Claude()
