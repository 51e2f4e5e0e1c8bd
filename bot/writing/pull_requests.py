"""Tell of open pull requests, and of how merging and reviewing go."""

from datetime import datetime, timedelta

from bot.analysis.changes.titles import label_of
from bot.analysis.messages import parse_subject
from bot.analysis.reviewing import Durations, Pace, ReviewLoad
from bot.records import OpenPull, ReviewState
from bot.writing.prose import Prose, Span, joined, pluralize, prose
from bot.writing.titles import titled

# A unit serves until there are two of the next.
_UNITS = (
    ("year", timedelta(days=365)),
    ("month", timedelta(days=30)),
    ("day", timedelta(days=1)),
    ("hour", timedelta(hours=1)),
)
_MIN_FOR_A_SPREAD = 10


def duration(span: timedelta) -> str:
    unit, size = next(((unit, size) for unit, size in _UNITS if span >= 2 * size), ("minute", timedelta(minutes=1)))
    return pluralize(max(round(span / size), 1), unit)


def pull_title(title: str) -> Prose:
    subject = parse_subject(title)
    return titled(subject.statement or title, label_of(subject))


def open_line(pull: OpenPull, now: datetime, *, with_repository: bool, author: str = "") -> Prose:
    title = prose(pull_title(pull.title), " (", Span(f"#{pull.number}", pull.url), ")")
    state = "" if pull.state is ReviewState.UNKNOWN else pull.state.value
    age = f"opened {duration(now - pull.opened_at)} ago"
    return joined([title, pull.repository if with_repository else "", author, age, state], " · ")


def describe_merging(merging: Durations) -> str:
    took = f"a median of {duration(merging.median)}" if merging.pull_requests > 1 else duration(merging.median)
    spread = f", and nine in ten at most {duration(merging.most)}" if merging.pull_requests >= _MIN_FOR_A_SPREAD else ""
    return f"took {took} from opening to merge{spread}"


def describe_first_review(waiting: Durations) -> str:
    return f"The median wait for a first review was {duration(waiting.median)}."


def describe_load(load: ReviewLoad) -> str:
    given = f"{pluralize(load.reviewers, 'person', 'people')} gave {pluralize(load.reviews, 'review')}"
    return f"{given} to {pluralize(load.pull_requests, 'merged pull request')}"


def describe_spread(load: ReviewLoad) -> str:
    """Say how few gave half of the reviews. Of two people, that would point at one."""
    if load.reviewers < 3 or load.reviews < _MIN_FOR_A_SPREAD:
        return ""
    return f"At least half of the reviews came from {load.giving_half:,} of them."


def describe_pace(pace: Pace) -> str:
    merging, first_review, load = pace
    sentences = (
        merging and f"The {pluralize(merging.pull_requests, 'pull request')} merged {describe_merging(merging)}.",
        first_review and describe_first_review(first_review),
        load and f"{describe_load(load)}.",
        load and describe_spread(load),
    )
    return " ".join(each for each in sentences if each)
