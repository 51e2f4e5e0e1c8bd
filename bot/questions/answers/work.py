"""What was done: told, listed, or picked out as the first, the latest or the biggest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.analysis.expertise import CommitRow
from bot.analysis.importance import most_important_first
from bot.analysis.periods import day_label
from bot.questions.answer import Answer, AnswerList
from bot.questions.answers.inquiry import AnswerContext
from bot.questions.query import Intent
from bot.records import Commit, Kind
from bot.writing.clauses import retell
from bot.writing.nouns import KINDS
from bot.writing.people import with_anonymous
from bot.writing.prose import Prose, cite, joined, listed, pluralize, prose, sentence, strong
from bot.writing.sentences import focus, narrate
from bot.writing.themes import find_themes

# Themes are found among so many of the largest commits, which keeps a year of a busy repository quick.
_MAX_READ = 120
_MAX_TOLD = 4
_MIN_FOR_THEMES = 5
_MAX_THEMES = 6
_MAX_IN_A_THEME = 6
_SECTIONS = {"Features.": {Kind.FEATURE}, "Fixes.": {Kind.BUG}, "Also.": set(Kind) - {Kind.FEATURE, Kind.BUG}}


async def summary(inquiry: AnswerContext) -> Answer:
    if not (entries := await inquiry.entries()):
        return inquiry.nothing()
    ranked = await _most_substantial(inquiry, entries)
    paragraphs = [_themes(ranked, len(entries))] if len(ranked) >= _MIN_FOR_THEMES else []
    told: list[Commit] = []
    for label, kinds in _SECTIONS.items():
        if named := [commit for commit in ranked if commit.kind in kinds][:_MAX_TOLD]:
            more = sum(entry.kind in kinds for entry in entries) - len(named)
            label = "Changes." if label == "Also." and not told else label
            paragraphs.append(joined([strong(label), narrate(named), f"And {more:,} more." if more else ""]))
            told += named
    people = inquiry.by_person(entries)
    lead = inquiry.landed(len(entries))
    if not inquiry.person and not inquiry.query.team:
        who = people[0][0].name if len(people) == 1 else pluralize(len(people), "person", "people")
        who = with_anonymous(who if people else "", (inquiry.author_of(entry).anonymous for entry in entries))
        lead = prose(f"{who} landed {inquiry.amount(len(entries))}", inquiry.scope())
    answer = inquiry.answer(prose(lead, _mix(inquiry, entries), "."), entries, *paragraphs, value=len(entries))
    return replace(answer, retold=told)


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
        when = f"{by} landed on {day_label(inquiry.day_of(commit))}{where}, with {sizes[0]}. "
        answer = Answer(prose(what, inquiry.scope(), when, sentence("It ", retell(commit).text, cite([commit]))))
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
    if not (entries := await inquiry.entries()):
        return inquiry.nothing()
    ranked = await _most_substantial(inquiry, entries)
    themes = find_themes(ranked, _MAX_THEMES)
    in_a_theme = {commit.sha for theme in themes for commit in theme.commits}
    groups = [(theme.name, theme.commits) for theme in themes]
    groups.append((prose("Other work" if themes else "What I did"), [c for c in ranked if c.sha not in in_a_theme]))
    sections = [
        AnswerList([sentence("I ", retell(commit).text, cite([commit])) for commit in commits[:_MAX_IN_A_THEME]], name)
        for name, commits in groups
        if commits
    ]
    where = "" if inquiry.query.repositories else prose(" in ", listed(sorted({entry.repository for entry in entries})))
    lead = prose(f"I landed {inquiry.amount(len(entries))}", where, inquiry.scope(), _mix(inquiry, entries), ".")
    return replace(inquiry.answer(lead, entries, *sections), is_document=True)


async def _most_substantial(inquiry: AnswerContext, entries: Sequence[CommitRow]) -> list[Commit]:
    largest = sorted(entries, key=lambda entry: -entry.lines)[:_MAX_READ]
    return most_important_first(await inquiry.facts.commits(largest))


def _themes(ranked: Sequence[Commit], total: int) -> Prose:
    return focus(find_themes(ranked, 3), len(ranked), "the work" if total == len(ranked) else "the larger work")


def _mix(inquiry: AnswerContext, entries: Sequence[CommitRow]) -> Prose:
    kinds = Counter(entry.kind for entry in entries)
    parts = [KINDS[kind].noun.amount(kinds[kind]) for kind in (Kind.FEATURE, Kind.BUG) if kinds[kind]]
    return prose(", including ", listed(parts)) if parts and len(entries) > 1 and not inquiry.query.kinds else ()
