"""What is open, and how merging and reviewing go."""

from collections.abc import Sequence
from dataclasses import replace

from bot.analysis.reviewing import review_load, time_to_first_review, time_to_merge
from bot.questions.answer import Answer, AnswerList
from bot.questions.answers.context import MAX_LISTED, AnswerContext, rest_of
from bot.questions.answers.counts import never_read
from bot.questions.query import Intent, Measure
from bot.records import OpenPull, ReviewState
from bot.writing import pull_requests as words
from bot.writing.prose import Prose, joined, pluralize, prose

_SECONDS_AN_HOUR = 3600


async def in_progress(context: AnswerContext) -> Answer:
    """List what is open, or only what waits for a first review, the longest wait first."""
    pulls, is_queue = await context.data.open_pulls(context.query), context.query.want is Intent.WAITING
    if pulls is None:
        return never_read("open pull requests")
    if is_queue and any(pull.state is ReviewState.UNKNOWN for pull in pulls):
        return never_read("reviews")
    if is_queue:
        pulls = sorted((pull for pull in pulls if pull.state is ReviewState.WAITING), key=lambda pull: pull.opened_at)
    lead = _open_lead(context, pulls, "waiting for a first review" if is_queue else "open")
    return Answer(lead, [_listing(context, pulls)] if pulls else [], len(pulls), context.people)


async def with_open_work(context: AnswerContext, landed: Answer) -> Answer:
    """Put what is open before what has landed, for "what is Ada working on?"."""
    if not (pulls := await context.data.open_pulls(context.query)):
        return landed
    body = [_listing(context, pulls), *((landed.lead, *landed.body) if landed.shas else ())]
    return replace(landed, lead=_open_lead(context, pulls, "open"), body=body, answered=True, missed=False)


def _open_lead(context: AnswerContext, pulls: Sequence[OpenPull], state: str) -> Prose:
    amount = pluralize(len(pulls), "pull request") if pulls else "no pull request"
    opening = f"{context.subject} has" if len(context.people) == 1 or context.query.team else "I see"
    return prose(f"{opening} {amount} {state}", context.scope(with_period=False), ":" if pulls else ".")


def _listing(context: AnswerContext, pulls: Sequence[OpenPull]) -> AnswerList:
    def line(pull: OpenPull) -> Prose:
        author = "" if len(context.people) == 1 else context.known.directory.owner_of(pull.author).name
        return words.open_line(pull, context.now, with_repository=context.spans_repositories, author=author)

    return AnswerList([*map(line, pulls[:MAX_LISTED]), *rest_of(len(pulls), MAX_LISTED)])


async def merge_time(context: AnswerContext) -> Answer:
    pulls = await context.data.pulls(replace(context.query, measure=Measure.PULL_REQUESTS))
    if pulls is None or (pulls and not any(pull.opened_at for pull in pulls)):
        return never_read("the times of pull requests")
    whose = f" by {context.subject}" if context.query.team else ""
    if (merging := time_to_merge(pulls)) is None:
        return Answer(prose(f"No pull request{whose} was merged", context.scope(), "."))
    amount = pluralize(merging.pull_requests, "pull request")
    lead = prose(f"The {amount}{whose} merged", context.scope(), f" {words.describe_merging(merging)}.")
    merged, reviews = set(pulls), await context.data.reviews(replace(context.query, team="", period=None))
    waiting = time_to_first_review(review for review in reviews if review.pull in merged)
    body = [prose(words.describe_first_review(waiting))] if waiting else []
    return Answer(lead, body, round(merging.median.total_seconds() / _SECONDS_AN_HOUR, 1))


async def load(context: AnswerContext) -> Answer:
    if await context.data.pulls(replace(context.query, measure=Measure.REVIEWS)) is None:
        return never_read("reviews")
    reviews, owner_of = await context.data.reviews(context.query), context.known.directory.owner_of
    opening = f"In {context.subject}, " if context.query.team else ""
    if (spread := review_load([(owner_of(each.reviewer).id, each.pull) for each in reviews])) is None:
        return Answer(
            prose(f"{opening}nobody" if opening else "Nobody", " gave a review", context.scope(), "."), value=0
        )
    open_now = await context.data.open_pulls(context.query) or ()
    waiting = sum(pull.state is ReviewState.WAITING for pull in open_now)
    queue = f"Waiting for a first review now: {pluralize(waiting, 'pull request')}." if waiting else ""
    lead = prose(opening, words.describe_load(spread), context.scope(), ".")
    return Answer(lead, list(filter(None, [joined([words.describe_spread(spread), queue])])), spread.reviews)
