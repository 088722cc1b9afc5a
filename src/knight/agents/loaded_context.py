"""What an agent already has from its standing context, so that recall does not repeat it."""

from functools import cached_property

from knight.agents import NAMES, agent_named
from knight.workspace import settings
from knight.workspace.conventions import Caller
from knight.workspace.scope import Viewer


class LoadedContext:
    """The sources as one agent gets them. They are read only if a hit may be from one."""

    def __init__(self, viewer: Viewer, agent: str) -> None:
        self._viewer, self._agent = viewer, agent

    def has(self, path: str, content: str) -> bool:
        """Whether the agent has a passage. It lacks one that did not fit its budget."""
        memory_file = self._viewer.workspace.config[settings.MEMORY_FILE]
        may_be_source = "/" not in path or "pattern" in path.lower() or path == memory_file
        if not may_be_source or self._viewer.caller is Caller.SHARED:
            return False
        whole, sources, text = self._given
        return path in whole or (path in sources and content.strip() in text)

    @cached_property
    def _given(self) -> tuple[set[str], set[str], str]:
        """The sources that it has whole, all the sources, and the text that Knight gives it."""
        from knight.context.outputs import Outputs
        from knight.workspace.plan import Plan

        workspace = self._viewer.workspace
        agent = agent_named(self._agent) if self._agent in NAMES else None
        budget, own = (agent.budget_at(connected=True), agent.loads) if agent else (None, ())
        given = Outputs(workspace, Plan(workspace.root, "")).compose(budget, without=own)
        whole = {account.path for account in given.accounts if not account.left_out}
        return {*whole, *own}, {account.path for account in given.accounts}, given.text
