"""Hermes. It takes only the first project file that it finds, and has no user-level one to spare.

So a connected Hermes is given the context by its hook, with the first prompt.
"""

from pathlib import Path

from knight.agents import hermes_scanner
from knight.agents.base import BY_HOOK, Agent, Check, Link, repeated
from knight.agents.dialects import DIALECTS
from knight.agents.hook_parts import HookEntry, hooks
from knight.agents.parts import Default, Part, ServerEntry, read_settings, server, value_at
from knight.context.compose import Budget
from knight.context.outputs import Outputs
from knight.context.sources import Source
from knight.workspace.plan import Plan
from knight.workspace.secrets import redact
from knight.workspace.text import dig, read_text

_HIDDEN = ("AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".cursorrules")
_HOOK_LIMIT = ("hooks", "output_spill", "max_chars")
_APPROVE = "Start `hermes` once in a terminal and allow Knight's hooks when it asks."


class Hermes(Agent):
    name = "hermes"
    title = "Hermes"
    adapter = ".hermes.md"
    budget = Budget(20_000)
    connected_budget = BY_HOOK
    variables = ("HERMES_HOME",)
    captures = True
    other_skills = ()

    def home(self, link: Link) -> Path:
        return link.folder("HERMES_HOME", "~/.hermes")

    def sources(self, outputs: Outputs, *, connected: bool) -> list[Source]:
        if connected:
            return list(outputs.sources)
        return [s._replace(text=_screened(outputs, s.text, s.path)) for s in outputs.sources]

    def carried(self, outputs: Outputs, *, connected: bool) -> str:
        name = next((name for name in _HIDDEN if outputs.users_text(name).strip()), None)
        if connected or not name:
            return ""
        return repeated(name, _screened(outputs, redact(outputs.users_text(name)).text, name))

    def preloaded(self, link: Link, folder: Path | None) -> str:
        return self.adapter_in(link, folder)

    def bundled_skills(self, link: Link) -> list[str]:
        manifest = read_text(self.home(link) / "skills" / ".bundled_manifest") or ""
        return [line.partition(":")[0] for line in manifest.splitlines()]

    def parts(self, link: Link) -> list[Part]:
        config = self.home(link) / "config.yaml"
        return [
            ServerEntry("server", config, ("mcp_servers", "knight"), server(link.command("mcp"))),
            *self._hooks(link),
            Default(config, _HOOK_LIMIT, DIALECTS[self.name].most_bytes),
        ]

    def advice(self, link: Link) -> list[str]:
        return [f"{_APPROVE} Until then it has only the tools."] if self.check(link) else []

    def check(self, link: Link) -> list[Check]:
        plan, path = Plan(link.root, ""), self.home(link) / "config.yaml"
        config = read_settings(plan, path)[1]
        limit, needed = value_at(config, _HOOK_LIMIT), DIALECTS[self.name].most_bytes
        if isinstance(limit, int) and limit < needed:
            problem = (
                f"Hermes cuts a hook's text at {limit:,} characters, and your context with it."
            )
            fix = f"Set {'.'.join(_HOOK_LIMIT)} to {needed}."
            return [Check(self.name, "hooks", False, path, problem, fix)]
        listed = read_settings(plan, self.home(link) / "shell-hooks-allowlist.json")[1]
        approvals = listed.get("approvals")
        allowed = [
            dig(approval, "event")
            for approval in (approvals if isinstance(approvals, list) else [])
            if dig(approval, "command") == link.hook(self.name)
        ]
        waiting = [h.event for h in self._hooks(link) if h.wanted and h.event not in allowed]
        if not waiting or config.get("hooks_auto_accept") is True:
            return []
        problem = f"Hermes skips Knight's hooks until you allow them: {', '.join(waiting)}."
        return [Check(self.name, "hooks", False, path, problem, _APPROVE)]

    def _hooks(self, link: Link) -> list[HookEntry]:
        handler = {"command": link.hook(self.name), "timeout": 15}
        return hooks(self.name, link, self.home(link) / "config.yaml", handler, form=HookEntry)


def _screened(outputs: Outputs, text: str, path: str) -> str:
    accepted, told = hermes_scanner.screened(text, path)
    outputs.notice(*told)
    return accepted


AGENT = Hermes()
