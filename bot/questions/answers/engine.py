"""Which function answers which want, and what every answer has in common."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace

from bot.questions.answer import Answer, Suggestion
from bot.questions.answers import counts, people, profile, traits, work
from bot.questions.answers.inquiry import AnswerContext, during
from bot.questions.query import COMPARING, Intent, Measure, Query
from bot.questions.topic import is_path
from bot.writing.prose import code, plain, prose

_ANSWERS: dict[Intent, tuple[str, Callable[[AnswerContext], Awaitable[Answer]]]] = {
    Intent.SUMMARY: ("what was done", work.summary),
    Intent.LIST: ("which", work.listing),
    Intent.FIRST: ("the first", work.extreme),
    Intent.LATEST: ("the latest", work.extreme),
    Intent.BIGGEST: ("the biggest, by lines", work.extreme),
    Intent.SMALLEST: ("the smallest, by lines", work.extreme),
    Intent.SELF_REVIEW: ("a self-review", work.self_review),
    Intent.COUNT: ("how many", counts.count),
    Intent.COMPARISON: ("comparing", counts.comparison),
    Intent.DIFFERENCE: ("the difference in", counts.comparison),
    Intent.MONTHS: ("month by month", counts.months),
    Intent.BUSIEST: ("the busiest month", counts.busiest),
    Intent.QUIETEST: ("the quietest month", counts.busiest),
    Intent.AVERAGE: ("the monthly average of", counts.average),
    Intent.KINDS: ("by kind", counts.kinds),
    Intent.WHY: ("how I counted", counts.why),
    Intent.LANGUAGES: ("languages", traits.languages),
    Intent.SKILLS: ("skills", profile.skills),
    Intent.COLLABORATORS: ("who they work with", profile.collaborators),
    Intent.QUALITY: ("quality", profile.quality),
    Intent.REPOSITORIES: ("repositories", traits.repositories),
    Intent.AREAS: ("where in the code", traits.areas),
    Intent.EXPERTS: ("who knows", people.experts),
    Intent.CONTRIBUTORS: ("who took part", people.contributors),
    Intent.NEWCOMERS: ("who is new", people.newcomers),
    Intent.SOLE_AUTHORS: ("what only one person touches", people.sole_authors),
}
_TAKE_A_MEASURE = {Intent.LIST, Intent.COUNT, Intent.WHY, Intent.AVERAGE, *COMPARING}
_MEASURES = {
    Measure.ADDED: "lines added",
    Measure.DELETED: "lines deleted",
    Measure.SHARE: "percent",
    Measure.MONTHS: "active months",
    Measure.PULL_REQUESTS: "pull requests",
    Measure.CO_AUTHORED: "co-authored commits",
}


async def answer_query(inquiry: AnswerContext) -> Answer:
    if inquiry.query.want is Intent.SELF_REVIEW:  # the whole record, whatever narrower thing was named
        inquiry = replace(inquiry, query=replace(inquiry.query, repositories=(), kinds=(), topic=""))
    query = inquiry.query
    is_reviews = query.measure is Measure.REVIEWS and query.want in (Intent.SUMMARY, Intent.LIST)
    answer = await (counts.count if is_reviews else _ANSWERS[query.want][1])(inquiry)
    if (
        query.topic
        and answer.answered
        and not answer.shas
        and not await inquiry.facts.entries(Query(topic=query.topic))
    ):
        topic = code(query.topic) if is_path(query.topic) else f"“{query.topic}”"
        answer = Answer(
            prose("No commit or path that I can see matches ", topic, "; try another word."), answered=False
        )
    return replace(answer, read_as=_read_as(inquiry), suggestions=answer.suggestions or list(_next(query, answer)))


def _read_as(inquiry: AnswerContext) -> str:
    query = inquiry.query
    wanted, noun = _ANSWERS[query.want][0], inquiry.noun() if query.kinds else ""
    if query.want in _TAKE_A_MEASURE:
        by_commits = query.measure is Measure.COMMITS
        wanted += f" {inquiry.noun() if by_commits else _MEASURES.get(query.measure, query.measure)}"
        noun = "" if by_commits else noun
    periods = [during(period).removeprefix(" in ").strip() for period in (query.period, query.against) if period]
    parts = (
        *(wanted, noun, inquiry.subject if query.person or query.team else "everyone", query.topic),
        ", ".join(inquiry.repository_names) or "all repositories",
        " against ".join(periods) or ("the latest 90 days" if query.want is Intent.NEWCOMERS else "all history"),
    )
    return plain(prose(" · ".join(filter(None, parts))))


def _next(query: Query, answer: Answer) -> Iterator[Suggestion]:
    if not answer.answered:
        return
    if query.want is Intent.COUNT and answer.shas:
        yield Suggestion("Which ones?", "which ones?")
    if query.want is Intent.SUMMARY and answer.shas:
        yield Suggestion("List them", "list those")
    if query.want is Intent.EXPERTS and answer.people and query.topic:
        yield Suggestion(f"What {answer.people[0].name} did there", "what did they do there?")
    if query.period and query.period.is_month and query.want not in COMPARING:
        yield Suggestion("The month before", "and the month before?")
    if query.period and not answer.shas:
        yield Suggestion("All history", "and over all history?")
