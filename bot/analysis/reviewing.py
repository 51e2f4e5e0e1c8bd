"""How long a group's pull requests take, and how its reviewing is spread. Nobody is singled out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import accumulate
from typing import NamedTuple

from bot.records import MergedPull, ReviewGiven


class Durations(NamedTuple):
    pull_requests: int
    median: timedelta
    most: timedelta
    """What nine in ten do not exceed."""


class ReviewLoad(NamedTuple):
    reviews: int
    reviewers: int
    pull_requests: int
    giving_half: int
    """The fewest reviewers who together gave half of the reviews."""


class Pace(NamedTuple):
    merging: Durations | None = None
    first_review: Durations | None = None
    load: ReviewLoad | None = None


def time_to_merge(pulls: Iterable[MergedPull]) -> Durations | None:
    return _durations([pull.merged_at - pull.opened_at for pull in pulls if pull.opened_at])


def time_to_first_review(reviews: Iterable[ReviewGiven]) -> Durations | None:
    """Measure the wait of each pull request that was reviewed before its merge. Reviews come oldest first."""
    first: dict[MergedPull, datetime] = {}
    for review in reviews:
        first.setdefault(review.pull, review.submitted_at)
    return _durations([at - pull.opened_at for pull, at in first.items() if pull.opened_at and at < pull.merged_at])


def review_load(reviews: Sequence[tuple[int, MergedPull]]) -> ReviewLoad | None:
    """Sum up reviews, each given as a person's id and a pull request."""
    given = Counter(person for person, _ in reviews)
    running = accumulate(count for _, count in given.most_common())
    giving_half = next((people for people, total in enumerate(running, 1) if 2 * total >= len(reviews)), 0)
    return ReviewLoad(len(reviews), len(given), len({pull for _, pull in reviews}), giving_half) if reviews else None


def _durations(spans: Sequence[timedelta]) -> Durations | None:
    if not (ordered := sorted(spans)):
        return None
    count = len(ordered)
    return Durations(count, (ordered[(count - 1) // 2] + ordered[count // 2]) / 2, ordered[-(count // 10) - 1])
