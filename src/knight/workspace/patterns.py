"""Regular expressions that are compiled when they are first used.

A hook imports over a hundred patterns and uses a few. Compiling them all took a third of its time.
"""

import re
from typing import cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, for a module's constant. Call its methods; `re.sub` will not take it."""
    return cast(re.Pattern[str], _Lazy(source, flags))
