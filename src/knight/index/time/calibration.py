"""How much each sign of a link counts, for each kind of model.

The weights are those of a logistic regression, as `benchmarks/fit_links.py` prints them.
`Judge.signs` defines the signs.
"""

from collections.abc import Mapping
from typing import NamedTuple

from knight.index.embedding.model import Model

# fmt: off
_WEIGHTS: dict[str, tuple[float, float, float]] = {
    "always":           ( -9.7,  -8.8,  -9.7),
    "cosine":           (  0.0,   5.4,   5.6),
    "far":              (  0.0,  -7.4,  -1.7),
    "crowd":            (  0.0,  -5.6,  -4.2),
    "old_long":         ( -3.6,  -2.8,  -3.1),
    "new_long":         ( -3.6,  -2.8,  -3.1),
    "foreign":          ( -1.7,   0.0,   0.3),
    "old_covered":      (  0.4,   0.6,   0.7),
    "new_covered":      (  1.7,   0.4,   1.0),
    "asked_covered":    (  0.7,   0.6,   0.7),
    "asked_missing":    ( -0.9,  -1.0,  -0.6),
    "asked_alike":      (  0.4,   0.7,   0.9),
    "nothing_shared":   (  3.8,   2.3,   1.8),
    "reaches_value":    (  1.8,   1.5,   1.2),
    "acts_on_value":    (  1.5,   2.2,   1.5),
    "exclaims":         ( -1.3,  -2.1,  -1.7),
    "old_words":        ( -1.5,  -0.5,  -0.7),
    "new_words":        (  1.4,   0.8,   1.5),
    "rarest_shared":    (  5.0,   2.8,   3.0),
    "phrase_shared":    (  0.9,   0.3,   0.5),
    "other_name":       (  1.5,   1.7,   1.2),
    "other_number":     (  1.8,   1.5,   1.1),
    "both_names":       ( -0.2,  -0.6,  -0.7),
    "no_value":         (  0.9,   1.2,   0.3),
    "old_no_value":     (  0.4,   1.1,   0.1),
    "changes":          (  3.3,   2.5,   2.5),
    "plainly":          (  1.0,   0.8,   0.5),
    "change_of_shared": ( -0.7,   0.0,   0.3),
    "acts":             (  1.4,   0.5,   1.0),
    "passing":          ( -2.5,  -1.9,  -2.1),
    "old_passing":      ( -0.5,  -0.8,  -0.7),
    "old_acts":         ( -1.9,   0.5,   0.5),
    "adds":             (  0.5,   0.5,   0.7),
    "rules":            (  1.4,   1.3,   0.4),
    "liked":            (  0.0,  -0.1,   0.0),
    "personal":         (  1.2,   1.2,   1.0),
    "other_holder":     (  1.7,   1.4,   1.2),
    "takes_back":       (  2.6,   2.7,   2.6),
    "leaves_shared":    (  2.1,   1.8,   2.3),
    "leaves_another":   (  2.0,   0.5,   0.7),
    "same_subject":     (  2.1,   5.1,   3.6),
    "other_subject":    ( -0.7,  -0.9,  -0.6),
    "same_frame":       (  0.5,   0.7,   0.4),
    "asked_frame":      ( -0.2,   0.2,   0.6),
    "both_answer":      (  1.2,   0.7,   0.4),
    "sibling":          ( -1.1,  -1.3,  -1.5),
    "same_opening":     ( -0.4,  -0.9,  -0.7),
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
