"""How much each sign of a link counts, for each kind of model.

The weights are those of a logistic regression, as `benchmarks/fit_links.py` prints them.
`Judge.signs` defines the signs.
"""

from collections.abc import Mapping
from typing import NamedTuple

from knight.index.embedding.model import Model

# fmt: off
_WEIGHTS: dict[str, tuple[float, float, float]] = {
    "always":           ( -7.9,  -6.9,  -7.7),
    "cosine":           (  0.0,   4.7,   3.9),
    "far":              (  0.0,  -6.3,  -2.0),
    "crowd":            (  0.0,  -4.1,  -2.7),
    "old_long":         ( -0.3,  -0.7,  -0.9),
    "new_long":         ( -3.5,  -1.6,  -1.8),
    "foreign":          ( -1.6,   0.0,   0.2),
    "old_covered":      (  0.1,   0.0,   0.3),
    "new_covered":      (  0.3,  -0.2,   0.8),
    "asked_covered":    (  0.5,   0.6,   0.5),
    "asked_missing":    ( -1.0,  -0.9,  -0.5),
    "asked_alike":      (  0.5,   0.6,   0.6),
    "nothing_shared":   (  3.9,   2.7,   2.4),
    "reaches_value":    (  0.9,   1.3,   0.6),
    "acts_on_value":    (  1.3,   2.0,   1.5),
    "exclaims":         ( -1.6,  -1.7,  -1.6),
    "old_words":        ( -1.4,  -1.1,  -0.6),
    "new_words":        (  0.4,   0.0,   0.8),
    "rarest_shared":    (  6.0,   3.3,   3.2),
    "phrase_shared":    (  0.6,   0.5,   0.3),
    "other_name":       (  1.4,   2.1,   1.1),
    "other_number":     (  1.9,   1.5,   1.3),
    "both_names":       (  0.5,  -0.3,  -0.1),
    "no_value":         (  0.9,   1.1,   0.1),
    "old_no_value":     (  0.2,   0.9,   0.0),
    "changes":          (  3.2,   2.2,   1.8),
    "plainly":          (  1.0,   0.8,   0.6),
    "change_of_shared": ( -0.8,   0.0,   0.7),
    "acts":             (  1.0,   0.6,   0.6),
    "passing":          ( -2.2,  -1.2,  -2.1),
    "old_passing":      ( -0.7,  -0.5,  -0.3),
    "old_acts":         ( -1.5,   0.5,   0.2),
    "adds":             ( -0.1,   0.0,   0.4),
    "rules":            (  1.7,   1.5,   0.7),
    "liked":            (  0.0,   0.0,   0.0),
    "personal":         (  0.8,   1.2,   0.8),
    "other_holder":     (  1.6,   1.3,   0.7),
    "takes_back":       (  2.6,   2.1,   2.1),
    "leaves_shared":    (  1.2,   2.2,   1.4),
    "leaves_another":   (  1.4,   0.1,   0.2),
    "same_subject":     (  1.3,   2.9,   2.6),
    "other_subject":    ( -0.7,  -1.5,  -0.7),
    "same_frame":       (  1.2,   0.9,   1.0),
    "asked_frame":      ( -0.1,   0.0,   0.1),
    "both_answer":      (  0.7,   0.3,   0.2),
    "sibling":          (  0.3,  -0.4,  -0.4),
    "same_opening":     ( -0.1,  -1.0,  -0.2),
}
# fmt: on


class Calibration(NamedTuple):
    """What a model's cosines mean."""

    related: float
    """Below this, two statements that share no word have nothing to do with each other."""
    close: float
    """From this, they are on one topic."""
    weights: Mapping[str, float]


def _column(number: int) -> dict[str, float]:
    return {name: row[number] for name, row in _WEIGHTS.items()}


KEYWORDS = Calibration(1, 1, _column(0))
"""For a passage without a vector."""
ENGLISH = Calibration(0.28, 0.40, _column(1))
MULTILINGUAL = Calibration(0.30, 0.42, _column(2))


def calibration_of(model: Model | None) -> Calibration:
    """A model that the user chose is taken to be like the default one of its kind."""
    return KEYWORDS if model is None else MULTILINGUAL if model.multilingual else ENGLISH
