"""The changes that the live page can make. Each is one hub operation, so each can be undone."""

from collections.abc import Callable
from typing import Any

from knight.hub import Hub
from knight.workspace.plan import Outcome

ACTIONS: dict[str, Callable[..., Outcome[Any]]] = {}


def _action(change: Callable[..., Outcome[Any]]) -> Callable[..., Outcome[Any]]:
    return ACTIONS.setdefault(change.__name__, change)


@_action
def accept(
    hub: Hub, id: str, text: str | None = None, everywhere: bool = False, block: str = ""
) -> Outcome[Any]:
    """Accept a candidate, perhaps reworded, for everywhere or as a guard."""
    return hub.learning.accept(id, text, everywhere=everywhere, block=[block] if block else [])


@_action
def reject(hub: Hub, id: str) -> Outcome[Any]:
    """Turn a candidate down."""
    return hub.learning.reject(id)


@_action
def add_rule(hub: Hub, text: str, folder: str | None = None, block: str = "") -> Outcome[Any]:
    """Make a rule, for everywhere or for a folder's repository."""
    return hub.learning.add(text, folder, block=[block] if block else [])


@_action
def retire(hub: Hub, id: str) -> Outcome[Any]:
    """Take a rule out."""
    return hub.learning.retire(id)


@_action
def correct(hub: Hub, id: str, text: str, category: str | None = None) -> Outcome[Any]:
    """Supersede a fact with another."""
    return hub.facts.remember(text, category=category, supersedes=id)


@_action
def forget(hub: Hub, id: str) -> Outcome[Any]:
    """Remove a fact and its echoes."""
    return hub.facts.forget(id)


@_action
def keep_both(hub: Hub, doubt: str) -> Outcome[Any]:
    """Say that a fact still holds beside its later word."""
    return hub.overview.dismiss(doubt)


@_action
def close_task(hub: Hub, id: str) -> Outcome[Any]:
    """Tick a task off."""
    return hub.graph.close_task(id)


@_action
def seal(hub: Hub, folder: str) -> Outcome[Any]:
    """Seal a folder's repository."""
    return hub.repositories.seal(folder)


@_action
def unseal(hub: Hub, folder: str) -> Outcome[Any]:
    """Take its seal off."""
    return hub.repositories.unseal(folder)


@_action
def fix(hub: Hub) -> Outcome[Any]:
    """Make the doctor's safe repairs."""
    return hub.health.fix()


@_action
def undo(hub: Hub, entry: int) -> Outcome[Any]:
    """Reverse a change."""
    return hub.history.undo(entry)
