"""Reflections, candidates and rules."""

from collections.abc import Sequence
from typing import TypedDict

from knight.errors import RefusedError
from knight.hub import Caller, Operations
from knight.learning import reflections
from knight.workspace.plan import Plan
from knight.workspace.writer import Outcome


class Reflected(TypedDict):
    """A new reflection as it was stored, and its file."""

    file_path: str
    reflection: reflections.Row


class Learning(Operations):
    """Reflections, candidates and rules."""

    def reflect(
        self,
        context: str,
        *,
        what_worked: str = "",
        what_failed: str = "",
        next_time: str = "",
        task_type: str = "",
        tags: str | Sequence[str] = ("execution",),
        session_type: str = "heartbeat",
        confidence: int = 3,
    ) -> Outcome[Reflected]:
        """Record how a task went. `tags` is a list, or names with commas between them."""
        hub = self.hub
        if hub.caller is Caller.SHARED:
            raise RefusedError(
                "A shared conversation cannot write reflections.", "Do it in a private one."
            )
        hub.workspace.require_folder()
        texts = {
            "context": context,
            "what_worked": what_worked,
            "what_failed": what_failed,
            "next_time": next_time,
            "task_type": task_type,
            "session_type": session_type,
        }
        given = reflections.new_row(texts, tags, confidence)
        row = reflections.filtered(given)
        if held := [key for key in row if row[key] != given[key]]:
            hub.listener.warn(f"A secret in {', '.join(held)} was left out of the reflection.")
        if notice := reflections.remote_store_notice(hub.workspace):
            hub.listener.warn(notice)

        def build(plan: Plan) -> Reflected:
            path = reflections.plan_reflection(plan, hub.workspace, row)
            return Reflected(file_path=path, reflection=row)

        return hub.writer.commit("reflect", build)
