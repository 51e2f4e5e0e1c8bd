"""Which function answers which want, and what every answer has in common."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace

from bot.questions.answer import Answer, Suggestion
from bot.questions.answers import change, counts, people, profile, pull_requests, traits, work
from bot.questions.answers.clarifications import clarification_answer
from bot.questions.answers.context import AnswerContext, during
from bot.questions.matching import Confidence
from bot.questions.query import (
    ABOUT_A_GROUP,
    ABOUT_WHAT_IS_OPEN,
    COMPARING,
    Clarification,
    ConversationState,
    Intent,
    Measure,
    Query,
    Reason,
)
from bot.questions.topic import is_path, is_reference
from bot.records import Kind
from bot.writing.prose import plain, prose

_ANSWERS: dict[Intent, tuple[str, Callable[[AnswerContext], Awaitable[Answer]]]] = {
    Intent.SUMMARY: ("what was done", work.summary),
    Intent.LIST: ("which", work.listing),
    Intent.FIRST: ("the first", work.extreme),
    Intent.LATEST: ("the latest", work.extreme),
    Intent.BIGGEST: ("the biggest, by lines", work.extreme),
    Intent.SMALLEST: ("the smallest, by lines", work.extreme),
    Intent.CHANGE: ("one change", change.change),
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
    Intent.IN_PROGRESS: ("open pull requests", pull_requests.in_progress),
    Intent.WAITING: ("what waits for a first review", pull_requests.in_progress),
    Intent.MERGE_TIME: ("time to merge", pull_requests.merge_time),
    Intent.REVIEW_LOAD: ("review load", pull_requests.load),
}
_MAY_MEAN_ONE_CHANGE = {Intent.SUMMARY, Intent.LIST, Intent.FIRST, Intent.LATEST}
_MATCH_BY_THEMSELVES = {Intent.CHANGE, *ABOUT_A_GROUP, *ABOUT_WHAT_IS_OPEN}
_WORDS_IN_A_DESCRIPTION = 3
_TAKE_A_MEASURE = {Intent.LIST, Intent.COUNT, Intent.WHY, Intent.AVERAGE, *COMPARING}
_UNSAID_PERIODS = {Intent.NEWCOMERS: "the latest 90 days", **dict.fromkeys(ABOUT_WHAT_IS_OPEN, "now")}
_MEASURES = {
    Measure.ADDED: "lines added",
    Measure.DELETED: "lines deleted",
    Measure.SHARE: "percent",
    Measure.MONTHS: "active months",
    Measure.PULL_REQUESTS: "pull requests",
    Measure.CO_AUTHORED: "co-authored commits",
}


async def answer_query(context: AnswerContext) -> Answer:
    if context.query.want is Intent.SELF_REVIEW:  # the whole record, whatever narrower thing was named
        context = replace(context, query=replace(context.query, repositories=(), folders=(), kinds=(), topic=""))
    query = context.query
    if query.measure in context.unknown:
        return clarification_answer(Clarification(Reason.UNKNOWABLE), ConversationState(), context.known)
    if query.folders and (objection := await _folder_objection(context)):
        return Answer(prose(objection), answered=False)
    is_reviews = query.measure is Measure.REVIEWS and query.want in (Intent.SUMMARY, Intent.LIST)
    answer = await (counts.count if is_reviews else _ANSWERS[query.want][1])(context)
    if query.topic and answer.answered and not answer.shas and query.want not in _MATCH_BY_THEMSELVES:
        answer = await _without_a_match(context, answer)
    elif query.topic and query.want is Intent.LIST and len(answer.shas) == 1:  # a list of one has room for its details
        [commit] = await context.data.commits(await context.entries())
        answer = replace(answer, body=[*answer.body, *(await change.tell(context, commit)).body])
    if query.ongoing and not query.folders:
        answer = await pull_requests.with_open_work(context, answer)
    return replace(answer, read_as=_read_as(context), suggestions=answer.suggestions or list(_next(query, answer)))


async def _folder_objection(context: AnswerContext) -> str:
    query = context.query
    if path := await context.data.missing_folder(query):
        return f"I see no folder “{path}” there; check its path and case."
    if query.want in ABOUT_A_GROUP | ABOUT_WHAT_IS_OPEN or query.measure in (Measure.REVIEWS, Measure.PULL_REQUESTS):
        return "I cannot pick pull requests by folder; ask about the whole repository, or see the folder's card."
    return ""


async def _without_a_match(context: AnswerContext, empty: Answer) -> Answer:
    """Look for one change that fits where no commit has all the words. What is found so is never counted."""
    query = context.query
    if query.want is Intent.EXPERTS and (narrower := await context.data.core_of(query)):
        instead = Suggestion(f"Who knows {narrower}?", f"and who knows {narrower}?")
        return replace(context.no_match(), suggestions=[instead])
    is_known = bool(await context.data.entries(Query(topic=query.topic, repositories=query.repositories)))
    is_narrowed = is_known and not {Kind.FEATURE, Kind.BUG}.isdisjoint(query.kinds)
    if query.want in _MAY_MEAN_ONE_CHANGE and not (
        is_narrowed or is_path(query.topic) or is_reference(query.topic) or query.mark
    ):
        found = await context.data.find(query)
        if found.confidence is not Confidence.NONE or not is_known:
            return await change.best_match(context, found)
    is_a_zero = is_path(query.topic) or is_narrowed or query.want is Intent.COUNT
    return (
        empty if is_known and is_a_zero and len(query.topic.split()) < _WORDS_IN_A_DESCRIPTION else context.no_match()
    )


def _read_as(context: AnswerContext) -> str:
    query = context.query
    wanted, noun = _ANSWERS[query.want][0], context.noun() if query.kinds else ""
    if query.want in _TAKE_A_MEASURE:
        by_commits = query.measure is Measure.COMMITS
        wanted += f" {context.noun() if by_commits else _MEASURES.get(query.measure, query.measure)}"
        noun = "" if by_commits else noun
    periods = [during(period).removeprefix(" in ").strip() for period in (query.period, query.against) if period]
    parts = (
        *(wanted, noun, context.subject if query.person or query.team else "everyone", query.topic),
        ", ".join(context.repository_names) or "all repositories",
        " against ".join(periods) or _UNSAID_PERIODS.get(query.want, "all history"),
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
