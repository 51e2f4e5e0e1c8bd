"""What was done: told, listed, or picked out as the first, the latest or the biggest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.analysis.expertise import CommitRow
from bot.analysis.importance import Tier, rank_changes
from bot.analysis.periods import day_label
from bot.questions.answer import Answer, AnswerList
from bot.questions.answers.inquiry import AnswerContext
from bot.questions.query import Intent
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


async def summary(inquiry: AnswerContext) -> Answer:
    if not (entries := await inquiry.entries()):
        return inquiry.nothing()
    largest = sorted(entries, key=lambda entry: (entry.kind not in _NEWS, -entry.lines))[:_MAX_READ]
    ranked = rank_changes(await inquiry.facts.commits(largest))
    worthy = ([each for each in ranked if each.tier < Tier.ROUTINE] or ranked)[:_MAX_TOLD]
    style = LineStyle(inquiry.spans_repositories, people=not inquiry.person, detail=len(worthy) <= _MAX_DETAILED)
    lines = style.lines(Highlight.of([each], inquiry.world.directory.name_of) for each in worthy)
    untold = len(entries) - sum(len(each.commits) for each in worthy)
    people = inquiry.by_person(entries)
    lead = inquiry.landed(len(entries))
    if not inquiry.person and not inquiry.query.team:
        who = people[0][0].name if len(people) == 1 else pluralize(len(people), "person", "people")
        who = with_anonymous(who if people else "", (inquiry.author_of(entry).anonymous for entry in entries))
        lead = prose(f"{who} landed {inquiry.amount(len(entries))}", inquiry.scope())
    body = AnswerList([*lines, *([prose(f"and {pluralize(untold, 'more commit')}")] if untold else [])])
    answer = inquiry.answer(prose(lead, _mix(inquiry, entries), "."), entries, body, value=len(entries))
    return replace(answer, retold=[each.main for each in worthy])


async def listing(inquiry: AnswerContext) -> Answer:
    if not (entries := await inquiry.entries()):
        return inquiry.nothing()
    lines = await inquiry.listing(entries[::-1], most=20)
    answer = inquiry.answer(prose(inquiry.landed(len(entries)), ":"), entries, lines, value=len(entries))
    return answer if inquiry.person or len(entries) > 1 else replace(answer, people=[inquiry.author_of(entries[0])])


async def extreme(inquiry: AnswerContext) -> Answer:
    """The first, latest, biggest or smallest. Of two that are the same size, the earlier wins."""
    want = inquiry.query.want
    if not (entries := await inquiry.entries()):
        return replace(inquiry.nothing(), value=None)
    by_size = want in (Intent.BIGGEST, Intent.SMALLEST)
    if by_size:
        entries.sort(key=lambda entry: -entry.lines if want is Intent.BIGGEST else entry.lines)
    chosen = (entries[::-1] if want is Intent.LATEST else entries)[: inquiry.query.limit]
    commits = await inquiry.facts.commits(chosen)
    sizes = [pluralize(entry.lines, "line") for entry in chosen]
    owner = f"{inquiry.subject}’s" if inquiry.person else "The"
    what = f"{owner} {want} {inquiry.noun(1) if len(chosen) == 1 else inquiry.amount(len(chosen))}"
    if len(chosen) == 1:
        [commit] = commits
        by = "" if inquiry.person else f", by {inquiry.author_of(commit).name},"
        where = "" if inquiry.query.repositories else f" in {commit.repository}"
        when = f"{by} landed on {day_label(inquiry.day_of(commit))}{where}, with {sizes[0]}: "
        answer = Answer(prose(what, inquiry.scope(), when, bold(commit_title(commit)), cite([commit])))
    else:
        answer = Answer(prose(what, inquiry.scope(), ":"), [AnswerList(list(map(inquiry.line, commits, sizes)))])
    authors = {author.id: author for author in map(inquiry.author_of, chosen)}
    return replace(
        answer,
        value=chosen[0].lines if by_size else None,
        people=[inquiry.person] if inquiry.person else list(authors.values()),
        shas=[entry.sha for entry in chosen],
    )


async def self_review(inquiry: AnswerContext) -> Answer:
    profile = await inquiry.facts.profile(inquiry.query)
    if not profile.repository_names:
        return inquiry.nothing()
    review = build_review(profile)
    return replace(inquiry.answer(review.opening, await inquiry.entries()), review=review)


def _mix(inquiry: AnswerContext, entries: Sequence[CommitRow]) -> Prose:
    kinds = Counter(entry.kind for entry in entries)
    parts = [KINDS[kind].noun.amount(kinds[kind]) for kind in (Kind.FEATURE, Kind.BUG) if kinds[kind]]
    return prose(", including ", listed(parts)) if parts and len(entries) > 1 and not inquiry.query.kinds else ()
