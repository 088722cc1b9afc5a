"""Whether a later sentence is about the same thing as an earlier one."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from knight.language.claims import Claim

CLOSE = 0.40
"""The cosine from which a statement of change is about the same thing, though it shares no word."""
RELATED = 0.22
"""The cosine below which shared words are taken to be chance."""


class Link(IntEnum):
    """How surely a later statement takes an earlier one's place."""

    NONE = 0
    LIKELY = 1
    """It tells of a change, and is close in meaning."""
    SAME_SUBJECT = 2
    """It gives another value for the same thing."""
    REPLACES = 3
    """It names the earlier one's value, and takes it back or judges it anew."""


class Judge(NamedTuple):
    """Links claims. `asked` is the question, and `weight` tells how rare a term is, from 0 to 1."""

    asked: Claim
    weight: Callable[[str], float]

    def link(self, old: Claim, new: Claim, cosine: float | None) -> Link:
        """`cosine` is that of the two passages, or None without a model."""
        if _is_about_another(old, new):
            return Link.NONE
        if old.liked and new.liked and (found := self._tastes(old, new)) is not None:
            return found
        related = cosine is None or cosine >= RELATED
        if related and self._takes_back(old, new):
            return Link.REPLACES
        if related and old.subjects & new.subjects and old.holder == new.holder:
            return Link.SAME_SUBJECT
        if self._is_sibling(old, new):
            return Link.NONE
        if self._same_frame(old, new):
            return Link.SAME_SUBJECT
        return Link.LIKELY if self._is_likely(old, new, cosine) else Link.NONE

    def _tastes(self, old: Claim, new: Claim) -> Link | None:
        """People like many things at once, so only a word on the very same thing counts."""
        mine, theirs = old.liked - self.asked.words, new.liked - self.asked.words
        if old.names & new.words - self.asked.words or new.names & old.words - self.asked.words:
            return Link.REPLACES
        shared = mine & theirs
        if shared:
            rarest = (max(sorted(words), key=self.weight) for words in (mine, theirs))
            is_phrase = any(shared.issuperset(pair) for pair in old.pairs & new.pairs)
            if is_phrase or not shared.isdisjoint(rarest):
                return Link.REPLACES
        return Link.NONE

    def _takes_back(self, old: Claim, new: Claim) -> bool:
        """Whether the new one denies what the old one affirms, or affirms what it denied."""
        if not new.changes:
            return False
        flipped = (old.words - old.left) & new.left | old.left & (new.words - new.left)
        if flipped & (old.names | new.names) - self.asked.words - {old.holder}:
            return True
        return bool(flipped) and self.share(flipped, old.words) >= 0.6

    def _is_sibling(self, old: Claim, new: Claim) -> bool:
        """Whether they say the same of two things: the billing service, and the search service."""
        if not (old.values and new.values and old.frame & new.frame):
            return False
        if len(old.frame & new.frame) > 1 and old.frame & self.asked.words - new.words:
            return True
        mine, theirs = (
            [pair for pair in one.pairs - other.pairs if one.frame.issuperset(pair)]
            for one, other in ((old, new), (new, old))
        )
        return any(
            a[same] == b[same] and (a[1 - same] not in new.words or b[1 - same] not in old.words)
            for a in mine
            for b in theirs
            for same in (0, 1)
            if not self.asked.words or {a[same], a[1 - same]} <= self.asked.words
        )

    def _same_frame(self, old: Claim, new: Claim) -> bool:
        shared = old.frame & new.frame
        if not shared or ((old.adds or new.adds) and not (new.changes or new.rule)):
            return False
        covered = self.share(shared, old.frame), self.share(shared, new.frame)
        if old.values and new.values:
            if new.changes or (new.rule and old.rule):
                answers = len(self.asked.words) > 1 and self.asked.words <= shared
                return answers or (len(shared) > 1 and max(covered) >= 0.6)
            return min(covered) >= 0.75
        return (
            len(shared) > 1
            and len(old.words - shared) == len(new.words - shared) <= 1
            and (self.asked.words & old.words <= shared)
        )

    def _is_likely(self, old: Claim, new: Claim, cosine: float | None) -> bool:
        if (
            not new.changes
            or new.liked
            or (new.left & new.names and new.left.isdisjoint(old.words))
        ):
            return False
        shared = old.words & new.words
        if not (new.plainly or (new.values and old.values)) or (old.liked and not new.personal):
            return False
        if old.rule and new.rule and self.asked.words & old.words - new.words and shared:
            return False
        if cosine is None:
            return self.share(shared, old.words) >= 0.3 and self.share(shared, new.words) >= 0.25
        return cosine >= CLOSE

    def share(self, part: frozenset[str], whole: frozenset[str]) -> float:
        """How much of `whole`, by weight, is also in `part`."""
        return sum(map(self.weight, part & whole)) / max(sum(map(self.weight, whole)), 1e-6)


def agrees(old: Claim, new: Claim) -> bool:
    """Whether the new claim says what the old one says, as after a change and a change back."""
    held = (old.values or old.words) - old.left
    if old.left & (new.words - new.left) - held or held & new.left:
        return False
    return held <= new.words and not new.values - new.left - old.words


def _is_about_another(old: Claim, new: Claim) -> bool:
    if old.holder == new.holder or old.holder in new.words or new.holder in old.words:
        return False
    people = (claim.holder and (claim.personal or claim.subjects) for claim in (old, new))
    return any(people) or bool(old.holder and new.holder)
