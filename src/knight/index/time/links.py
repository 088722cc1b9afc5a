"""Whether a later sentence is about the same thing as an earlier one."""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from knight.index.time.calibration import KEYWORDS, Calibration
from knight.language.claims import Claim

POSSIBLE, LIKELY, SURE = 0.1, 0.4, 0.8
"""The probabilities from which a link orders two hits, is followed, and is relied on."""


class Link(IntEnum):
    """How surely a later statement takes an earlier one's place."""

    NONE = 0
    LIKELY = 1
    """It may well be a later word on the same thing."""
    SAME_SUBJECT = 2
    """It gives another value for the same thing."""
    REPLACES = 3
    """It names the earlier one's value, and takes it back or judges it anew."""


class Setting(NamedTuple):
    """What is known of the passages in which two claims stand."""

    cosine: float | None
    """None where one of them has no vector."""
    crowd: float = 0
    """How close the earlier one is to other passages. Where many are close, closeness says less."""
    old_length: int = 0
    new_length: int = 0


class Judge(NamedTuple):
    """Links claims. `asked` is the question, and `weight` tells how rare a term is, from 0 to 1."""

    asked: Claim
    weight: Callable[[str], float]
    calibration: Calibration

    def link(self, old: Claim, new: Claim, setting: Setting) -> tuple[Link, float]:
        """How the new claim is linked to the old one, and the probability that it is."""
        if (found := self.decided(old, new, setting)) is not None:
            return found, (0, LIKELY, SURE, SURE)[found]
        signs = self.signs(old, new, setting)
        weights = (KEYWORDS if setting.cosine is None else self.calibration).weights
        chance = 1 / (1 + math.exp(-sum(weights[name] * sign for name, sign in signs.items())))
        if chance < LIKELY:
            return Link.NONE, chance
        if signs["takes_back"]:
            return Link.REPLACES, chance
        return Link.SAME_SUBJECT if chance >= SURE else Link.LIKELY, chance

    def decided(self, old: Claim, new: Claim, setting: Setting) -> Link | None:
        """The link where there is nothing to weigh."""
        is_close = (setting.cosine or 0) >= self.calibration.related
        if not (is_close or old.words & new.words or old.subjects & new.subjects):
            return Link.NONE
        is_news = new.changes or new.acts or new.tastes or new.rule or new.subjects
        if _is_about_another(old, new) or not (is_news or new.values or len(new.words) <= 6):
            return Link.NONE
        is_apart = old.subjects.isdisjoint(new.subjects) and old.names.isdisjoint(new.words)
        if old.subjects and new.subjects and is_apart:
            return Link.NONE  # A new home says nothing of a job.
        if (old.tastes or new.tastes) and (on_taste := self._taste(old, new)):
            return on_taste
        is_named = any(it.words & old.names for it in old.tastes)
        if (new.tastes and not new.prefers) or (is_named and old.names.isdisjoint(new.words)):
            return Link.NONE  # People like many things at once.
        if new.tastes and old.tastes and not old.prefers:
            return Link.NONE
        if (old.rule or new.rule) and self.answers(old) and self.answers(new):
            return Link.REPLACES if self._takes_back(old, new) else Link.SAME_SUBJECT
        if self._takes_back(old, new):
            return None
        if (found := _by_values_alone(old, new)) is not None:
            return found
        if old.rule and new.rule:
            return self._rule(old, new)
        if (
            len(old.frame & new.frame) > 1
            and old.text.split()[0] == new.text.split()[0]
            and self._is_sibling(old, new)
        ):
            return Link.NONE
        return None

    def signs(self, old: Claim, new: Claim, setting: Setting) -> dict[str, float]:
        """What speaks for and against a link. `calibration` has the weight of each."""
        shared, cosine = old.words & new.words, setting.cosine or 0
        dropped, added = old.values - new.words, new.values - old.words
        asked = old.words & self.asked.words
        has_asked = bool(asked) and asked <= shared
        opens_alike = old.text.split()[:2] == new.text.split()[:2]
        sibling, foreign = self._is_sibling(old, new), old.language != new.language
        same_frame = not sibling and self._same_frame(old, new)
        holders = {old.holder, new.holder} - shared - {""}
        return {
            "always": 1,
            "cosine": cosine,
            "far": max(self.calibration.close - cosine, 0) if setting.cosine is not None else 0,
            "crowd": setting.crowd,
            "old_long": math.log(max(setting.old_length / 100, 1)),
            "new_long": math.log(max(setting.new_length / 100, 1)),
            "foreign": foreign and not shared,
            "old_covered": self.share(shared, old.frame),
            "new_covered": len(shared) / max(len(new.words), 1),
            "asked_covered": self.share(shared, asked),
            "asked_missing": 1 - self.share(shared, asked) if asked else 0,
            "asked_alike": has_asked and opens_alike,
            "nothing_shared": not shared,
            "reaches_value": bool(added & new.reached),
            "acts_on_value": (new.acts or new.changes) and bool(added and shared),
            "exclaims": old.text.endswith("!"),
            "old_words": math.log(len(old.words) + 1),
            "new_words": math.log(len(new.words) + 1),
            "rarest_shared": max(map(self.weight, shared), default=0),
            "phrase_shared": bool(old.pairs & new.pairs),
            "other_name": bool(dropped & old.names and added & new.names),
            "other_number": bool(dropped - old.names and added - new.names),
            "both_names": bool(old.names & new.words and added & new.names),
            "no_value": bool(old.values and not added),
            "old_no_value": not (old.values or old.subjects or old.rule),
            "changes": new.changes,
            "plainly": new.plainly,
            "change_of_shared": new.changes and bool(shared),
            "acts": new.acts,
            "passing": new.passing,
            "old_passing": old.passing,
            "old_acts": old.acts and not old.plainly,
            "adds": old.adds or new.adds,
            "rules": old.rule and new.rule,
            "liked": bool(new.tastes),
            "personal": old.personal and new.personal,
            "other_holder": bool(holders),
            "takes_back": self._takes_back(old, new),
            "leaves_shared": not new.left.isdisjoint(old.words),
            "leaves_another": bool(new.left) and new.left.isdisjoint(old.words),
            "same_subject": bool(old.subjects & new.subjects) and old.holder == new.holder,
            "other_subject": old.subjects != new.subjects and not old.subjects & new.subjects,
            "same_frame": same_frame,
            "asked_frame": same_frame and has_asked,
            "both_answer": not sibling and self.answers(old) and self.answers(new),
            "sibling": sibling,
            "same_opening": opens_alike and not new.changes,
        }

    def answers(self, claim: Claim) -> bool:
        """Whether a claim has the question's words, joined as they are there, and a value."""
        wanted = self.asked.words
        if not wanted <= claim.words:
            # The shortened compound must have no other word in front.
            qualified = {b for a, b in claim.pairs if a in claim.frame - wanted}
            starts = {b for a, b in self.asked.pairs if a not in claim.words} - qualified
            if any(a in starts for a, _ in self.asked.pairs & claim.pairs):
                wanted = self.shortened()
        if len(wanted) < 2 or not wanted <= claim.words or self._strays(claim):
            return False
        # A clause may borrow from another what it leaves out, unless it has words of its own.
        return any(
            part & claim.values - wanted and (wanted <= part or part - claim.values <= wanted)
            for part in claim.parts
        )

    def shortened(self) -> frozenset[str]:
        """The question's words, with "return form" for "tax return form"."""
        firsts, seconds = ({pair[at] for pair in self.asked.pairs} for at in (0, 1))
        return self.asked.words - ({a for a, b in self.asked.pairs if b in firsts} - seconds)

    def _rule(self, old: Claim, new: Claim) -> Link | None:
        """Rules pile up, and sound alike, so only one for the very same case replaces another."""
        shared = old.frame & new.frame
        if len(shared) < 2:
            return Link.NONE if shared and self.answers(old) else None
        if self.answers(old) or self.answers(new) or self._is_sibling(old, new):
            return Link.NONE
        covered = len(shared) / min(len(old.frame), len(new.frame))
        return Link.SAME_SUBJECT if old.values and new.values and covered >= 0.9 else Link.NONE

    def _taste(self, old: Claim, new: Claim) -> Link:
        """Only a word on the very same thing is a later word on a taste."""
        links = [Link.NONE]
        for mine in old.tastes:
            same = [it for it in new.tastes if _overlap(mine.words, it.words) > 0.5]
            if any(it.against != mine.against for it in same) or (same and new.plainly):
                # "I have gone off free jazz" leaves some of "I love jazz".
                is_whole = mine.words & old.names or any(it.words <= mine.words for it in same)
                links.append(Link.REPLACES if is_whole else Link.SAME_SUBJECT)
            elif same and mine.words & old.names:
                links.append(Link.SAME_SUBJECT)
            elif new.changes and mine.words <= new.left:
                links.append(Link.REPLACES)
        # What was said of the thing before need not have been a taste.
        if new.plainly and not old.tastes:
            for theirs in (it.words for it in new.tastes if it.words <= old.words & new.left):
                links.append(Link.LIKELY if old.personal or theirs & new.names else Link.NONE)
        return max(links)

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
        return self._names_another(old, new)

    def _names_another(self, old: Claim, new: Claim) -> bool:
        """Whether each has a compound that differs in one word from the other's."""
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
        covered = self.share(shared, old.frame), len(shared) / len(new.frame)
        if not (old.values and new.values):
            is_one_off = len(old.words - shared) == len(new.words - shared) <= 1
            return is_one_off and len(shared) > 1 and self.asked.words & old.words <= shared
        if new.changes:
            return len(shared) > 1 and max(covered) >= 0.6
        return min(covered) >= 0.75

    def share(self, part: frozenset[str], whole: frozenset[str]) -> float:
        """How much of `whole`, by weight, is also in `part`."""
        return sum(map(self.weight, part & whole)) / max(sum(map(self.weight, whole)), 1e-6)


def agrees(old: Claim, new: Claim) -> bool:
    """Whether the new claim says what the old one says, as after a change and a change back."""
    held = (old.values or old.words) - old.left
    if old.left & (new.words - new.left) - held or held & new.left:
        return False
    return held <= new.words and not new.values - new.left - old.words


def _by_values_alone(old: Claim, new: Claim) -> Link | None:
    """The link of two sentences that say how something is, and differ only in their values."""
    rivals = old.values - new.words, new.values - old.words
    is_state = all(it.predicate and not (it.passing or it.adds) for it in (old, new))
    if not (is_state and all(rivals) and len(old.frame) > 1 and old.frame == new.frame):
        return None
    if rivals[0] <= old.predicate and rivals[1] <= new.predicate:
        return Link.SAME_SUBJECT if old.holder == new.holder else None
    # In "room 2 is on the ground floor", the number tells which thing is meant.
    return Link.NONE if rivals[0] - old.predicate - old.names else None


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / min(len(one), len(other))


def _is_about_another(old: Claim, new: Claim) -> bool:
    if old.holder == new.holder or old.holder in new.words or new.holder in old.words:
        return False
    return any(claim.relative or (claim.holder and claim.subjects) for claim in (old, new))
