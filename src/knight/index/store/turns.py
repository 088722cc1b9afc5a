"""What of a conversation is worth a vector.

Embedding is the costly part of indexing, and most of a conversation's text is code, tables and the
later lines of long replies. Those are asked for by their exact words, if at all, so they are left
to keyword search. A question in other words finds the exchange by the prompt or the reply's start.
"""

from collections import Counter

from knight.notes.model import Block
from knight.workspace.patterns import regex

USER = "User"
USERS_CHARACTERS = 2000
"""How much of a prompt is embedded, besides its statements."""
OTHERS_CHARACTERS = 400
"""How much of a reply, or of anything else in a turn, such as a paste or a plan."""

_STATEMENT = regex(rf"\[\w+\] (.*?)(?: \({USER}\))?")
_SPEAKER = regex(r"([A-Z][\w.-]{0,20}(?: [A-Z]\w{0,10})?): (?:• )?")
_LISTS_FILES = "Changed"


class TurnReader:
    """Reads the passages of one turn, in order."""

    def __init__(self) -> None:
        self._spent = Counter[str]()

    def worth_embedding(self, block: Block, prose: str) -> str:
        """The words of a passage that the model should read, or nothing.

        A line's label is left out: it would make all of one speaker's lines look alike.
        """
        if block.kind == "code":
            return ""
        if statement := _STATEMENT.fullmatch(prose):
            return statement[1]
        speaker = _SPEAKER.match(block.text, 2) if block.kind == "item" else None
        if not speaker:  # The user wrote this into the note.
            return prose
        words = prose.removeprefix(speaker[0]).replace("**", "")
        most = USERS_CHARACTERS if speaker[1] == USER else OTHERS_CHARACTERS
        if self._spent[speaker[1]] >= most or words.startswith("|") or speaker[1] == _LISTS_FILES:
            return ""
        self._spent[speaker[1]] += len(words)
        return words[:most]
