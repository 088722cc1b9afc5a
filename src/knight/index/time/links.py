"""Whether a later sentence is about the same thing as an earlier one."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from knight.language.claims import Claim

CLOSE = 0.40
"""The cosine from which a statement of change is about the same thing, though it shares no word."""
NEAR = 0.31
"""The same, where each has a name that the other lacks, which sets their vectors apart."""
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
        if old.liked and ((found := self._taste(old, new, cosine)) or new.liked):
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

    def answers(self, claim: Claim) -> bool:
        """Whether a claim has the question's words, joined as they are there, and a value."""
        wanted = self.asked.words
        return (
            len(wanted) > 1
            and wanted <= claim.words
            and bool(claim.values - wanted)
            and (not self._strays(claim))
        )

    def _taste(self, old: Claim, new: Claim, cosine: float | None) -> Link:
        """People like many things at once, so only a word on the very same thing counts."""
        if not (new.liked or new.changes):
            return Link.NONE
        mine = old.liked - self.asked.words
        shared = mine & new.words
        is_named = not (old.names | new.names).isdisjoint(shared)
        is_phrase = any(shared.issuperset(pair) for pair in old.pairs & new.pairs)
        # "Climate" is not what "climate change" is about.
        halves = {word for pair in old.pairs if mine.issuperset(pair) for word in pair}
        floor = 0.8 * max(map(self.weight, mine), default=0)
        is_key = (cosine is None or cosine >= CLOSE) and any(
            self.weight(word) >= floor for word in shared - halves if new.liked or word in new.left
        )
        if not (is_named or is_phrase or is_key):
            return Link.NONE
        is_whole = new.changes or self.share(shared, mine | (new.liked - self.asked.words)) >= 0.6
        return Link.REPLACES if is_whole else Link.SAME_SUBJECT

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
        shared = old.frame & new.frame
        if not (old.values and new.values and shared):
            return False
        if asked := old.frame & self.asked.words:
            is_other = len(shared) > 1 and not asked <= new.words
            if is_other or any(
                self._strays(one) and other.pairs & self.asked.pairs - one.pairs
                for one, other in ((old, new), (new, old))
            ):
                return True
            if len(asked) > 1 and asked == self.asked.words:
                return False
        mine, theirs = (
            [pair for pair in one.pairs - other.pairs if one.frame.issuperset(pair)]
            for one, other in ((old, new), (new, old))
        )
        return any(
            a[same] == b[same] and a[1 - same] not in new.words and b[1 - same] not in old.words
            for a in mine
            for b in theirs
            for same in (0, 1)
        )

    def _strays(self, claim: Claim) -> bool:
        """Whether it extends a word of the question otherwise: "tax office", for "tax year"."""
        others = {a for a, b in claim.pairs if b in claim.frame and b not in self.asked.words}
        return any(a in others for a, _ in self.asked.pairs - claim.pairs)

    def _same_frame(self, old: Claim, new: Claim) -> bool:
        """Whether they are one sentence with two values."""
        shared = old.frame & new.frame
        if not shared or ((old.adds or new.adds) and not (new.changes or new.rule)):
            return False
        covered = self.share(shared, old.frame), self.share(shared, new.frame)
        if not (old.values and new.values):
            is_one_off = len(old.words - shared) == len(new.words - shared) <= 1
            return is_one_off and len(shared) > 1 and self.asked.words & old.words <= shared
        if self.answers(old) and self.answers(new) and (new.changes or new.rule or old.rule):
            return True
        if new.changes or (new.rule and old.rule):
            return len(shared) > 1 and max(covered) >= 0.6
        return min(covered) >= 0.75

    def _is_likely(self, old: Claim, new: Claim, cosine: float | None) -> bool:
        """Whether the new one tells of a change, to something that is close to the old one."""
        is_alike = (new.values and old.values) or old.pairs & new.pairs
        is_change = new.plainly or (new.changes and is_alike)
        leaves_another = new.left & new.names and new.left.isdisjoint(old.words)
        if not is_change or new.liked or leaves_another or (old.liked and not new.left):
            return False
        if old.rule and new.rule and not new.left:  # One more rule, unless it has the same frame.
            return False
        if cosine is None:
            shared = old.words & new.words
            return min(self.share(shared, claim.words) for claim in (old, new)) >= 0.2
        return cosine >= (NEAR if old.names - new.words and new.names - old.words else CLOSE)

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
