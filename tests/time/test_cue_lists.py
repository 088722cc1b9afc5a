import random
import re

from knight.language.cue_lists import CueList
from knight.language.cues import cues

WORDS = """i we used to no longer any more anymore moved moving from don't have has
been gone went off it's like dislike fan of been into my new job now again
not instead got rid cancelled liking"""


def test_skipping_entries_by_their_letters_loses_no_match():
    chance = random.Random(0)
    texts = [" ".join(chance.choices(WORDS.split(), k=8)) for _ in range(300)]
    for kind in ("CHANGE", "HINT", "LEAVES", "TASTE", "ACTS", "UNSURE"):
        listed = CueList([cues(f"change.{kind}")["en"]])
        whole = re.compile(rf"\b(?:{'|'.join(listed.entries)})(?!\w)")
        assert [listed.occurs(text) for text in texts] == [bool(whole.search(t)) for t in texts]


def test_spans_take_the_longest_match_and_do_not_overlap():
    assert CueList(["gave up, gave up on, up, 不再"]).spans("i gave up on it 不再") == [
        (2, 12),
        (16, 18),
    ]
