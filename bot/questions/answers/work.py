"""What was done: told, listed, or picked out as the first, the latest or the biggest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest

from bot.analysis.expertise import CommitRow
from bot.analysis.importance import Tier, rank_changes
from bot.analysis.periods import day_label
from bot.questions.answer import Answer, AnswerList
from bot.questions.answers.change import tell
from bot.questions.answers.context import AnswerContext
from bot.questions.query import Facet, Intent
from bot.records import Kind
from bot.reports.review import build_review
from bot.writing.highlights import Highlight, LineStyle
from bot.writing.nouns import KINDS
from bot.writing.people import with_anonymous
from bot.writing.prose import Prose, bold, cite, listed, pluralize, prose
from bot.writing.titles import commit_title

# Only so many of the largest commits are ranked, which keeps a year of a busy repository quick.
_MAX_READ = 120
_MAX_TOLD = 10
_MAX_DETAILED = 5
_NEWS = (Kind.FEATURE, Kind.PERFORMANCE, Kind.BUG)


async def summary(context: AnswerContext) -> Answer:
    if not (entries := await context.entries()):
        return context.nothing()
    largest = nlargest(_MAX_READ, entries, key=lambda entry: (entry.kind in _NEWS, entry.lines))
    ranked = rank_changes(await context.data.commits(largest))
    worthy = (
        ranked
        if len(ranked) <= _MAX_TOLD
        else ([each for each in ranked if each.tier < Tier.ROUTINE] or ranked)[:_MAX_TOLD]
    )
    style = LineStyle(context.spans_repositories, people=len(context.people) != 1, detail=len(worthy) <= _MAX_DETAILED)
    lines = style.lines(Highlight.of([each], context.known.directory.name_of) for each in worthy)
    untold = len(entries) - sum(len(each.commits) for each in worthy)
    lead = context.landed(len(entries))
    if not context.person and not context.query.team:
        people = context.authors_of(entries)
        who = people[0].name if len(people) == 1 else pluralize(len(people), "person", "people")
        aliases = {entry.author for entry in entries}
        who = with_anonymous(who if people else "", map(context.known.directory.anonymous, aliases))
        lead = prose(f"{who} landed {context.amount(len(entries))}", context.scope())
    body = AnswerList([*lines, *([prose(f"and {pluralize(untold, 'more commit')}")] if untold else [])])
    answer = context.answer(
        prose(lead, _mix(context, entries), ".", _released(context)), entries, body, value=len(entries)
    )
    authors = {person.id: person for person in (context.author_of(each.main) for each in worthy) if person.listed}
    return replace(
        answer,
        people=answer.people or list(authors.values()),
        summarized=[commit for each in worthy for commit in each.commits],
        shown=[each.main.sha for each in worthy],
    )


def _released(context: AnswerContext) -> str:
    if not (context.query.period and (wanted := context.query.period.releases)):
        return ""
    name = next(each.name for each in context.known.repositories if each.id == wanted.repository_id)
    release = context.known.releases.release(name, wanted.until)
    return f" {release.name} is of {day_label(release.released_at.astimezone(context.zone))}." if release else ""


async def listing(context: AnswerContext) -> Answer:
    if not (entries := await context.entries()):
        return context.nothing()
    lines = await context.listing(entries[::-1], most=20)
    answer = context.answer(prose(context.landed(len(entries)), ":"), entries, lines, value=len(entries))
    return answer if context.person or len(entries) > 1 else replace(answer, people=[context.author_of(entries[0])])


async def extreme(context: AnswerContext) -> Answer:
    """The first, latest, biggest or smallest. Of two that are the same size, the earlier wins."""
    want = context.query.want
    if not (entries := await context.entries()):
        return replace(context.nothing(), value=None)
    by_size = want in (Intent.BIGGEST, Intent.SMALLEST)
    if by_size:
        entries.sort(key=lambda entry: -entry.lines if want is Intent.BIGGEST else entry.lines)
    chosen = (entries[::-1] if want is Intent.LATEST else entries)[context.query.skip :][: context.query.limit]
    if not chosen:
        return Answer(prose("There is none before that."), answered=False)
    commits = await context.data.commits(chosen)
    sizes = [pluralize(entry.lines, "line") for entry in chosen]
    owner = f"{context.subject}’s" if context.person else "The"
    what = f"{owner} {want} {context.noun(1) if len(chosen) == 1 else context.amount(len(chosen))}"
    if len(chosen) == 1:
        [commit] = commits
        by = "" if context.person else f", by {context.author_of(commit).name},"
        where = "" if context.query.repositories else f" in {commit.repository}"
        when = f"{by} landed on {day_label(context.day_of(commit))}{where}, with {sizes[0]}: "
        lead = prose(what, context.scope(), when, bold(commit_title(commit)), cite([commit]))
        answer = Answer(lead, occasion=context.occasion_of(commit))
        if context.query.facet not in (Facet.ALL, Facet.WHO, Facet.WHEN):
            answer = replace(answer, body=(await tell(context, commit)).body)
    else:
        answer = Answer(prose(what, context.scope(), ":"), [AnswerList(list(map(context.line, commits, sizes)))])
    authors = {author.id: author for author in map(context.author_of, chosen)}
    return replace(
        answer,
        value=chosen[0].lines if by_size else None,
        people=[context.person] if context.person else list(authors.values()),
        shas=[entry.sha for entry in chosen],
        shown=[entry.sha for entry in chosen],
    )


async def self_review(context: AnswerContext) -> Answer:
    profile = await context.data.profile(context.query)
    if not profile.repository_names:
        return context.nothing()
    review = build_review(profile)
    return replace(context.answer(review.opening, await context.entries()), review=review)


def _mix(context: AnswerContext, entries: Sequence[CommitRow]) -> Prose:
    kinds = Counter(entry.kind for entry in entries)
    parts = [KINDS[kind].noun.amount(kinds[kind]) for kind in (Kind.FEATURE, Kind.BUG) if kinds[kind]]
    return prose(", including ", listed(parts)) if parts and len(entries) > 1 and not context.query.kinds else ()
