"""Codex. It has no imports and no rules folder, and takes one instruction file per folder.

Knight's file is AGENTS.override.md. That hides the AGENTS.md beside it, so it repeats that text.
Where the name is the user's, the context goes into `developer_instructions`.
"""

import re
from pathlib import Path

from knight.agents.base import TITLE, Agent, Check, Link, repeated
from knight.agents.hook_parts import HookEntry, hooks
from knight.agents.parts import MANAGED, OwnFile, Part, read_settings, server
from knight.agents.refresher import NAME, refresher
from knight.context.compose import Budget
from knight.context.generated import stamp
from knight.context.outputs import Outputs
from knight.workspace.paths import shorten
from knight.workspace.plan import Plan
from knight.workspace.secrets import redact
from knight.workspace.text import dig, read_text
from knight.workspace.translation import N_, _

_OVERRIDE = "AGENTS.override.md"
_PROJECT_CONFIG = ".codex/config.toml"
_APPROVE = N_("Start `codex` once and approve Knight's hooks when it offers to review them.")


class Codex(Agent):
    name = "codex"
    title = "Codex"
    adapter = "AGENTS.codex.md"
    fallback = "AGENTS.codex.knight.md"
    companions = (_OVERRIDE,)
    budget = Budget(32_768, "bytes")
    connected_budget = Budget(64_000, "bytes")
    variables = ("CODEX_HOME",)
    captures = True
    lists_skills_early = True

    def home(self, link: Link) -> Path:
        return link.folder("CODEX_HOME", "~/.codex")

    def carried(self, outputs: Outputs, *, connected: bool) -> str:
        """Only in a workspace does the user's file count against the budget."""
        own = "" if connected else redact(outputs.users_text("AGENTS.md")).text
        fits = self.budget.measure(own) < self.budget.limit // 2
        return repeated("AGENTS.md", own) if fits and outputs.owner(_OVERRIDE) != "user" else ""

    def sync(self, outputs: Outputs, *, connected: bool) -> None:
        own = self.carried(outputs, connected=False)
        text = self.render(outputs, beside=own)
        self.write_adapter(outputs, text)
        by_file = outputs.owner(_OVERRIDE) != "user" and bool(
            own or not outputs.users_text("AGENTS.md").strip()
        )
        # A connected Codex has the context already, and cannot be told to skip a file.
        if by_file and not connected:
            outputs.generate(_OVERRIDE, text, agent=self.name)
        elif by_file and outputs.owner("AGENTS.md") == "knight":  # OpenClaw's, with the rules again
            note = "The context is in the user-level instructions."
            outputs.generate(_OVERRIDE, stamp("adapter", TITLE, note), agent=self.name)
        else:
            outputs.retire(_OVERRIDE, self.name)
        self._sync_config(outputs, None if by_file or connected else text)

    def unsync(self, outputs: Outputs) -> None:
        super().unsync(outputs)
        self._sync_config(outputs, None)

    def _sync_config(self, outputs: Outputs, text: str | None) -> None:
        if outputs.leads_out(_PROJECT_CONFIG):
            if text:
                outputs.notice(f"codex: {_PROJECT_CONFIG} is a link; run `knight connect codex`.")
            return
        if text is None and MANAGED not in outputs.text(_PROJECT_CONFIG):
            return
        from knight.agents.toml_parts import TomlInstructions, read_toml, users_instructions

        if text:
            outputs.notice("codex: it loads the context here once you have trusted this folder.")
            # The project's value replaces the user's, which must still be heard.
            config = self.home(self.link(outputs.workspace.root)) / "config.toml"
            own = users_instructions(
                read_toml(outputs.plan, config)[1].get("developer_instructions")
            )
            text += repeated("developer instructions", redact(own).text)
        block = TomlInstructions(outputs.workspace.root / _PROJECT_CONFIG, text)
        block.install(outputs.plan)
        if not outputs.text(_PROJECT_CONFIG).strip():
            outputs.plan.delete(_PROJECT_CONFIG)

    def export(self, outputs: Outputs, links: str) -> dict[str, str]:
        return dict.fromkeys((self.adapter, "AGENTS.md"), self.render(outputs, beside=links))

    def context_parts(self, outputs: Outputs, link: Link) -> list[Part]:
        from knight.agents.toml_parts import TomlInstructions

        home = self.home(link)
        override = OwnFile("context", home / _OVERRIDE, None)
        instructions = TomlInstructions(home / "config.toml", None)
        if self._override_is_taken(link):
            instructions.text = self.render(outputs, connected=True)
            return [instructions]
        own = repeated("AGENTS.md", read_text(home / "AGENTS.md") or "")
        override.content = self.render(outputs, connected=True, unmeasured=own)
        return [override, instructions]

    def preloaded(self, link: Link, folder: Path | None) -> str | None:
        """It reads its config before it starts any server."""
        if not self._override_is_taken(link):
            return None
        from knight.agents.toml_parts import knights_instructions, read_toml

        config = read_toml(Plan(link.root, ""), self.home(link) / "config.toml")[1]
        return knights_instructions(config.get("developer_instructions"))

    def parts(self, link: Link) -> list[Part]:
        from knight.agents.toml_parts import TomlDefault, TomlServer

        config = self.home(link) / "config.toml"
        patience = {"startup_timeout_sec": 30}
        # It passes a server almost no environment, and these say where the index and model are.
        passed = {"env_vars": ["KNIGHT_CACHE_DIR", "KNIGHT_MODEL", "HF_HOME"]}
        tools = server(link.command("mcp")) | patience | passed
        waited_for = refresher(link, self.name) | patience | {"required": True}
        return [
            # By default it starts without the tools of a server that takes over a second.
            TomlDefault("option", config, "mcp_optional_startup_grace_ms", 8000),
            TomlServer("server", config, "knight", tools),
            TomlServer("context", config, NAME, waited_for),
            *self._hooks(link),
        ]

    def advice(self, link: Link) -> list[str]:
        home = self.home(link)
        lines = (
            [_("{approve} Recall and capture wait for that.").format(approve=_(_APPROVE))]
            if self._unapproved(link)
            else []
        )
        if self._override_is_taken(link):
            return [
                *lines,
                _(
                    "{override} is yours, so the context is in {home}: do not publish that file."
                ).format(override=_OVERRIDE, home=shorten(home / "config.toml")),
            ]
        return [
            *lines,
            _("Go on editing {home}: {override} follows it.").format(
                home=shorten(home / "AGENTS.md"), override=_OVERRIDE
            ),
        ]

    def check(self, link: Link) -> list[Check]:
        if not (events := self._unapproved(link)):
            return []
        problem = _("Codex skips Knight's hooks until you approve them: {events}.").format(
            events=", ".join(events)
        )
        return [
            Check(self.name, "hooks", False, self.home(link) / "hooks.json", problem, _(_APPROVE))
        ]

    def _hooks(self, link: Link) -> list[HookEntry]:
        return hooks(self.name, link, self.home(link) / "hooks.json")

    def _override_is_taken(self, link: Link) -> bool:
        path = self.home(link) / _OVERRIDE
        return path.is_symlink() or (path.exists() and MANAGED not in (read_text(path) or ""))

    def _unapproved(self, link: Link) -> list[str]:
        """Codex files an approval under the hook's file, event and position."""
        from knight.agents.toml_parts import read_toml

        plan, home = Plan(link.root, ""), self.home(link)
        state = dig(read_toml(plan, home / "config.toml")[1], "hooks", "state")
        data = read_settings(plan, home / "hooks.json")[1]

        def is_approved(hook: HookEntry) -> bool:
            event, found = re.sub(r"\B([A-Z])", r"_\1", hook.event).lower(), hook.find(data)
            key = f"{home / 'hooks.json'}:{event}:{found[2]}:{found[4]}" if found else ""
            return bool(dig(state, key, "trusted_hash"))

        return [hook.event for hook in self._hooks(link) if hook.wanted and not is_approved(hook)]


AGENT = Codex()
