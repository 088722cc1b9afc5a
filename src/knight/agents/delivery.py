"""One sync: the projections, the adapters in use, and the context of each connected agent."""

import os
from collections.abc import Collection, Iterable

from knight.agents import agents_named, with_adapters
from knight.agents.connection import links, plan_refresh
from knight.context.outputs import Conflict, Outputs
from knight.context.projections import PROJECTIONS
from knight.errors import KnightError
from knight.workspace.notices import Notice


def adapters_in_use(outputs: Outputs) -> list[str]:
    """The agents that were synced before: by the manifest, or, if elsewhere, by their files."""
    recorded = [record.get("agent") for record in outputs.manifest.records("adapters")]
    owners = ("knight",) if outputs.manifest.synced else ("knight", "edited")
    return [
        agent.name
        for agent in with_adapters()
        if agent.name in recorded or outputs.owner(agent.adapter_path(outputs)) in owners
    ]


def was_synced(outputs: Outputs) -> bool:
    """Whether the user has asked for generated files in this workspace."""
    projected = os.path.exists(outputs.workspace.root / PROJECTIONS["rules"])
    return (outputs.manifest.synced or projected) and not outputs.manifest.is_bundle


def plan_workspace(
    outputs: Outputs,
    names: Iterable[str] = (),
    *,
    remove: Collection[str] = (),
    connected: Iterable[str] | None = None,
) -> None:
    """Plan the projections, and the adapters of these agents and of those in use.

    `connected` stands in for the records while a plan is changing them.
    """
    root = outputs.workspace.root
    known = set(links(root) if connected is None else connected)
    outputs.asked = list(names)
    agents = agents_named([*outputs.asked, *adapters_in_use(outputs)])
    outputs.generate_projections()
    for agent in agents:
        try:
            if agent.name in remove:
                agent.unsync(outputs)
            else:
                agent.sync(outputs, connected=agent.name in known)
        except KnightError as error:  # one agent's broken settings do not stop the others
            outputs.conflicts.append(Conflict(agent.adapter, f"cannot take effect: {error}"))
    outputs.manifest.save(outputs.plan)


def plan_connections(outputs: Outputs, *, besides: Collection[str] = ()) -> list[Notice]:
    """Plan fresh context for the connected agents, and return what stood in the way."""
    problems = []
    for agent in agents_named({*links(outputs.workspace.root)} - {*besides}):
        try:
            plan_refresh(outputs, agent)
        except KnightError as error:
            problems.append(Notice.of(error))
    return problems
