"""The tools through which an agent teaches Knight."""

from knight.hub import Hub
from knight.tools.tool import Answer, Arguments, Parameter, Tool


def _reflect(hub: Hub, arguments: Arguments) -> Answer:
    arguments.setdefault("session_type", "agent")
    reflected = hub.learning.reflect(**arguments).value
    return Answer(f"Recorded in {reflected['file_path']}.", reflected)


TOOLS = (
    Tool(
        "reflect",
        "Record how a task went. Lessons that recur are offered to the user as rules.",
        (
            Parameter("context", description="The task", required=True),
            Parameter("what_worked"),
            Parameter("what_failed"),
            Parameter("next_time", description="The lesson, as an instruction"),
            Parameter("task_type"),
            Parameter("tags", "array"),
            Parameter("confidence", "integer", "1 to 5"),
            Parameter("session_type", listed=False),
        ),
        _reflect,
    ),
)
