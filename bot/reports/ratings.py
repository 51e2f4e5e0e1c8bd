"""A model's ratings of a person's latest commits."""

from collections.abc import Sequence
from typing import NamedTuple


class Rated(NamedTuple):
    sha: str
    scores: dict[str, int]
    """From 1 to 5, by measure."""
    reason: str


def mean_scores(ratings: Sequence[Rated]) -> dict[str, float]:
    measures = ratings[0].scores if ratings else ()
    return {measure: round(sum(each.scores[measure] for each in ratings) / len(ratings), 1) for measure in measures}
