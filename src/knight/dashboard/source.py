"""What the page's questions are answered from."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TypedDict

from knight.dashboard.examiner import Examiner
from knight.hub import Hub
from knight.language.identify import code_of
from knight.workspace import settings
from knight.workspace.translation import speaking

_LIVE_PAGE = 50
_FILE_PAGE = 500


class Page(TypedDict):
    """Part of a list, and the length of the whole."""

    items: Sequence[object]
    total: int


class Source:
    """A workspace as the live page sees it or, without what is sealed, as the file does."""

    def __init__(self, hub: Hub, *, is_live: bool) -> None:
        self.hub, self.is_live = hub, is_live
        self.overview = hub.overview if is_live else hub.overview.without_sealed()
        self.reader = self.overview.reader
        self.examiner = Examiner(hub.workspace.root)
        self.page_size = _LIVE_PAGE if is_live else _FILE_PAGE

    def part(self, offset: int) -> slice:
        """The page of a list that starts at `offset`."""
        return slice(offset, offset + self.page_size)

    def page(self, items: Sequence[object], offset: int) -> Page:
        """One page of a whole list."""
        return Page(items=items[self.part(offset)], total=len(items))

    def speaking(self) -> AbstractContextManager[None]:
        """Inside it, messages are in the workspace's language."""
        return speaking(code_of(self.hub.workspace.config[settings.LANGUAGE]))
