"""One request from the plugin, with the workspace that its settings name."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knight.conversations.conversation import Conversation
from knight.hub import Hub
from knight.openclaw.audience import Audience, Facts


@dataclass(frozen=True)
class Settings:
    """The plugin's entry in OpenClaw's config, which the host has checked against the manifest."""

    mode: str = "archive"
    project: str = ""
    project_path: str = ""
    watch_paths: tuple[str, ...] | None = None
    index_interval: float = 300
    auto_capture: bool = True
    auto_recall: bool = True
    debug: bool = False

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Settings:
        """From a request."""
        names = {"".join(name.split("_")): name for name in cls.__dataclass_fields__}
        values = {names[key.lower()]: value for key, value in given.items() if key.lower() in names}
        if "watch_paths" in values:
            values["watch_paths"] = tuple(values["watch_paths"])
        return cls(**values)

    @property
    def captures(self) -> bool:
        """Whether the owner's turns are stored."""
        return self.auto_capture and self.mode != "agent-memory"


@dataclass(frozen=True)
class Request:
    """What is asked, by whom. `hub` already acts for the audience."""

    hub: Hub
    audience: Audience
    facts: Facts
    settings: Settings
    host: Mapping[str, Any]
    params: Mapping[str, Any]

    @property
    def conversation(self) -> Conversation:
        """A chat has no working folder, so the `project` setting stands in for one's name."""
        session = self.facts.session or self.facts.key
        if self.audience is not Audience.OWNER:  # The owner may share this session with others.
            session += ":shared"
        project = self.settings.project
        return Conversation("openclaw", session, Path("/", project) if project else None)
