"""Groups of operations, and how each operation declares who may call it."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, cast

from knight.errors import RefusedError
from knight.workspace.conventions import Caller

if TYPE_CHECKING:
    from knight.hub import Hub


class Operations:
    """Related operations on one hub. A public method that declares no callers fails on import."""

    def __init__(self, hub: Hub) -> None:
        self.hub = hub

    def __init_subclass__(cls) -> None:
        for name, member in vars(cls).items():
            if not name.startswith("_") and not hasattr(member, "callers"):
                raise TypeError(f"{cls.__name__}.{name} does not say who may call it.")


def for_user[F: Callable[..., Any]](deed: str) -> Callable[[F], F]:
    """Declare an operation that is the user's alone. `deed` completes "Only the user can …"."""
    refusal = f"Only the user can {deed}.", "Ask them to run `knight` for it."
    return _declared({Caller.USER}, refusal)


def for_private[F: Callable[..., Any]](deed: str) -> Callable[[F], F]:
    """Declare an operation for the user and their agents, but not for a shared conversation."""
    refusal = f"A shared conversation cannot {deed}.", "Ask in a private one."
    return _declared({Caller.USER, Caller.AGENT}, refusal)


def for_anyone[F: Callable[..., Any]](operation: F) -> F:
    """Declare an operation that any caller may use. It must answer through `hub.viewer`."""
    return _declared(set(Caller), ("", ""))(operation)


def _declared[F: Callable[..., Any]](
    callers: set[Caller], refusal: tuple[str, str]
) -> Callable[[F], F]:
    def declare(operation: F) -> F:
        @wraps(operation)
        def checked(self: Operations, *arguments: object, **named: object) -> object:
            if self.hub.caller not in callers:
                raise RefusedError(*refusal)
            return operation(self, *arguments, **named)

        vars(checked)["callers"] = frozenset(callers)
        return cast(F, checked)

    return declare
