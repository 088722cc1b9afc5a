"""How an operation speaks while it runs."""


class Listener:
    """Hears warnings and progress. This one ignores them; front ends subclass it."""

    def warn(self, message: str) -> None:
        """Something that the user should know, which did not stop the work."""

    def progress(self, task: str, done: int, total: int) -> None:
        """`done` of `total` steps of a long task are finished."""
