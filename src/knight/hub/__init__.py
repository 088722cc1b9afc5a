"""The typed Python API: every operation, once. Front ends parse, call this and print."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from knight.workspace.conventions import Caller
from knight.workspace.location import Workspace, locate
from knight.workspace.notices import Listener
from knight.workspace.paths import expand
from knight.workspace.scope import Viewer

if TYPE_CHECKING:
    from knight.editing.editor import Editor
    from knight.hub.agents import Agents
    from knight.hub.context import Context
    from knight.hub.conversations import Conversations
    from knight.hub.facts import Facts
    from knight.hub.graph import Graph
    from knight.hub.health import Health
    from knight.hub.heartbeat import Heartbeat
    from knight.hub.history import History
    from knight.hub.learning import Learning
    from knight.hub.notes import Notes
    from knight.hub.overview import Overview
    from knight.hub.repositories import Repositories
    from knight.hub.schemas import Schemas
    from knight.hub.search import Search
    from knight.hub.upkeep import Upkeep
    from knight.index import Index
    from knight.index.store.freshness import Elsewhere
    from knight.workspace.plan import Plan
    from knight.workspace.writer import Writer

__all__ = ["Caller", "Hub", "Listener"]


class Hub:
    """One workspace as one caller may use it. Each group of operations loads on first use.

    With `preview`, nothing is written: it is given each plan instead. `confirm` is asked before
    the few plans that need a yes. `timeout` is the longest wait for a lock, in seconds. An agent
    sees what holds everywhere; `working_in` adds the repository of its working folder.
    `catch_up_elsewhere` can spare a large workspace the check of every file.
    """

    def __init__(
        self,
        workspace: Workspace | str | Path | None = None,
        *,
        caller: Caller = Caller.USER,
        listener: Listener | None = None,
        preview: Callable[[Plan], None] | None = None,
        confirm: Callable[[Plan], bool] | None = None,
        timeout: float = 30,
        catch_up_elsewhere: Elsewhere | None = None,
    ) -> None:
        self.workspace = workspace if isinstance(workspace, Workspace) else locate(workspace)
        self.viewer = Viewer(self.workspace, caller)
        self.listener = listener or Listener()
        self.preview = preview
        self.confirm = confirm
        self.timeout = timeout
        self._elsewhere = catch_up_elsewhere
        self._owner: Hub | None = None
        """The hub whose index this one shares."""

    @property
    def caller(self) -> Caller:
        """Who is asking."""
        return self.viewer.caller

    def working_in(self, folder: str | Path | None) -> Hub:
        """The same caller in a working folder, whose repository gets what it stores."""
        from knight.workspace.repositories import find_repository, register

        find = find_repository if self.preview else register
        repository = find(self.workspace, None if folder is None else expand(folder))
        return self.viewing(self.viewer._replace(repository=repository))

    def acting_as(self, caller: Caller) -> Hub:
        """The same workspace and open index, for another kind of caller."""
        return self.viewing(self.viewer._replace(caller=caller))

    def viewing(self, viewer: Viewer) -> Hub:
        """The same workspace and open index, as another viewer sees them."""
        other = self._copy(self.workspace, viewer)
        other._owner = self._owner or self
        return other

    def in_project(self, name: str) -> Hub:
        """The same caller in a named project, which is a workspace of its own."""
        from knight.workspace.other_workspaces import open_workspace

        workspace = open_workspace(self.workspace, name)
        return self if workspace.root == self.workspace.root else self._copy(workspace, self.viewer)

    def _copy(self, workspace: Workspace, viewer: Viewer) -> Hub:
        other = Hub(workspace, listener=self.listener)
        other.viewer = viewer
        other.preview, other.confirm, other.timeout = self.preview, self.confirm, self.timeout
        return other

    @cached_property
    def writer(self) -> Writer:
        """The one writer."""
        from knight.workspace.writer import Writer

        return Writer(self.workspace, self.listener, self.timeout, self.preview, self.confirm)

    @cached_property
    def index(self) -> Index:
        """The derived index of the notes."""
        from knight.index import Index

        if self._owner:
            return self._owner.index
        index = Index(self.workspace, self.listener, self.timeout)
        index.freshness.elsewhere = self._elsewhere
        return index

    @property
    def editor(self) -> Editor:
        """What one operation on notes works with."""
        from knight.editing.editor import Editor

        return Editor(self.viewer, self.index, self.writer)

    @cached_property
    def context(self) -> Context:
        """Projections and adapters: sync, status, inspect, export."""
        from knight.hub.context import Context

        return Context(self)

    @cached_property
    def agents(self) -> Agents:
        """Connect and disconnect agents."""
        from knight.hub.agents import Agents

        return Agents(self)

    @cached_property
    def search(self) -> Search:
        """Index and search."""
        from knight.hub.search import Search

        return Search(self)

    @cached_property
    def graph(self) -> Graph:
        """Follow links: context, backlinks, recent notes, tasks."""
        from knight.hub.graph import Graph

        return Graph(self)

    @cached_property
    def notes(self) -> Notes:
        """Read, write, edit, move and delete notes."""
        from knight.hub.notes import Notes

        return Notes(self)

    @cached_property
    def facts(self) -> Facts:
        """Remember and forget."""
        from knight.hub.facts import Facts

        return Facts(self)

    @cached_property
    def schemas(self) -> Schemas:
        """Validate, infer and compare schemas."""
        from knight.hub.schemas import Schemas

        return Schemas(self)

    @cached_property
    def conversations(self) -> Conversations:
        """Recall, capture and import."""
        from knight.hub.conversations import Conversations

        return Conversations(self)

    @cached_property
    def repositories(self) -> Repositories:
        """Where agents have worked, and which of those places are sealed."""
        from knight.hub.repositories import Repositories

        return Repositories(self)

    @cached_property
    def learning(self) -> Learning:
        """Reflections, candidates and rules."""
        from knight.hub.learning import Learning

        return Learning(self)

    @cached_property
    def heartbeat(self) -> Heartbeat:
        """Periodic maintenance and its schedule."""
        from knight.hub.heartbeat import Heartbeat

        return Heartbeat(self)

    @cached_property
    def upkeep(self) -> Upkeep:
        """Setup, adopt, upgrade and rollback."""
        from knight.hub.upkeep import Upkeep

        return Upkeep(self)

    @cached_property
    def health(self) -> Health:
        """The doctor's findings, and its fixes."""
        from knight.hub.health import Health

        return Health(self)

    @cached_property
    def overview(self) -> Overview:
        """The whole workspace at a glance, as the dashboard shows it."""
        from knight.hub.overview import Overview

        return Overview(self)

    @cached_property
    def history(self) -> History:
        """The journal, and undo."""
        from knight.hub.history import History

        return History(self)
