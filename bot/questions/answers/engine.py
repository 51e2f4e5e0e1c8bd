"""Which function answers which want, and what every answer has in common."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace

from bot.questions.answer import Answer, Suggestion
from bot.questions.answers import counts, people, profile, traits, work
from bot.questions.answers.inquiry import Inquiry, during
from bot.questions.query import COMPARING, Measure, Query, Want
from bot.questions.topic import is_path
from bot.writing.prose import code, plain, prose

_ANSWERS: dict[Want, tuple[str, Callable[[Inquiry], Awaitable[Answer]]]] = {
    Want.SUMMARY: ("what was done", work.summary),
    Want.LIST: ("which", work.listing),
    Want.FIRST: ("the first", work.extreme),
    Want.LATEST: ("the latest", work.extreme),
    Want.BIGGEST: ("the biggest, by lines", work.extreme),
    Want.SMALLEST: ("the smallest, by lines", work.extreme),
    Want.SELF_REVIEW: ("a self-review", work.self_review),
    Want.COUNT: ("how many", counts.count),
    Want.COMPARISON: ("comparing", counts.comparison),
    Want.DIFFERENCE: ("the difference in", counts.comparison),
    Want.MONTHS: ("month by month", counts.months),
    Want.BUSIEST: ("the busiest month", counts.busiest),
    Want.QUIETEST: ("the quietest month", counts.busiest),
    Want.AVERAGE: ("the monthly average of", counts.average),
    Want.KINDS: ("by kind", counts.kinds),
    Want.WHY: ("how I counted", counts.why),
    Want.LANGUAGES: ("languages", traits.languages),
    Want.SKILLS: ("skills", profile.skills),
    Want.COLLABORATORS: ("who they work with", profile.collaborators),
    Want.QUALITY: ("quality", profile.quality),
    Want.REPOSITORIES: ("repositories", traits.repositories),
    Want.AREAS: ("where in the code", traits.areas),
    Want.EXPERTS: ("who knows", people.experts),
    Want.CONTRIBUTORS: ("who took part", people.contributors),
    Want.NEWCOMERS: ("who is new", people.newcomers),
    Want.SOLE_AUTHORS: ("what only one person touches", people.sole_authors),
}
_TAKE_A_MEASURE = {Want.LIST, Want.COUNT, Want.WHY, Want.AVERAGE, *COMPARING}
_MEASURES = {
    Measure.ADDED: "lines added",
    Measure.DELETED: "lines deleted",
    Measure.SHARE: "percent",
    Measure.MONTHS: "active months",
    Measure.PULL_REQUESTS: "pull requests",
    Measure.CO_AUTHORED: "co-authored commits",
}


async def answer_query(inquiry: Inquiry) -> Answer:
    query = inquiry.query
    is_reviews = query.measure is Measure.REVIEWS and query.want in (Want.SUMMARY, Want.LIST)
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


def _read_as(inquiry: Inquiry) -> str:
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
        " against ".join(periods) or ("the latest 90 days" if query.want is Want.NEWCOMERS else "all history"),
    )
    return plain(prose(" · ".join(filter(None, parts))))


def _next(query: Query, answer: Answer) -> Iterator[Suggestion]:
    if not answer.answered:
        return
    if query.want is Want.COUNT and answer.shas:
        yield Suggestion("Which ones?", "which ones?")
    if query.want is Want.SUMMARY and answer.shas:
        yield Suggestion("List them", "list those")
    if query.want is Want.EXPERTS and answer.people and query.topic:
        yield Suggestion(f"What {answer.people[0].name} did there", "what did they do there?")
    if query.period and query.period.is_month and query.want not in COMPARING:
        yield Suggestion("The month before", "and the month before?")
    if query.period and not answer.shas:
        yield Suggestion("All history", "and over all history?")
