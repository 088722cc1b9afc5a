"""Who is speaking: the one place that decides which words are the user's."""

from knight.conversations import quoting
from knight.conversations.conversation import USER
from knight.conversations.quoting import Piece
from knight.language.statements import own_lines

__all__ = ["USER", "voices"]


def voices(text: str, author: str) -> list[tuple[str, Piece]]:
    """The pieces of a clean prompt, each with its speaker."""
    pieces = quoting.introduced(text)
    own = own_lines([piece.text if piece.language is None else "" for piece in pieces])
    return [
        ("Pasted" if author == USER and at not in own else author, piece)
        for at, piece in enumerate(pieces)
    ]
