"""Read a tool's arguments as a query, and work out its result."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import tzinfo
from heapq import nlargest
from typing import Literal

from bot.analysis.expertise import CommitRow
from bot.analysis.importance import rank_changes
from bot.analysis.scopes import Scope, ScopeParser
from bot.analysis.statistics import grouped
from bot.analysis.text import fold
from bot.errors import CommitcardError
from bot.questions.answers.change import commits_referred_to, issues_closed_by
from bot.questions.answers.context import AnswerContext
from bot.questions.answers.people import by_familiarity
from bot.questions.answers.related import causes_of, naming_it_later, sequels_of, whole_change
from bot.questions.context import ParseContext
from bot.questions.query import Intent, Mark, Measure, Query
from bot.questions.results import (
    ID_LENGTH,
    MAX_NAMED,
    ChangeDetails,
    ChangeSummary,
    Count,
    Counts,
    Expert,
    Experts,
    Matches,
    Overview,
    RepositoryResult,
)
from bot.questions.topic import Topic
from bot.records import Commit, CommitRole, Folder, Kind, Person, Repository
from bot.writing.excerpts import as_quoted, describe_change, main_paths
from bot.writing.highlights import Highlight

Order = Literal["best", "newest", "oldest", "largest"]
Grouping = Literal["month", "year", "kind", "repository"]

_MAX_CHOICES = 8
_MAX_RANKED = 200
_MAX_GROUPS = 60
_MAX_FILES = 25
_MAX_RELEASES = 5
_DESCRIPTION_LENGTH = 4000
_UNMARKED: dict[Mark | None, str] = {
    Mark.BREAKING: "Many authors do not mark breaking changes, so this is no proof that an upgrade is safe. "
    "Also search for `remove`, `deprecate` and `rename`, one at a time, in the order `newest`.",
    Mark.SECURITY: "Their authors marked or described these so. Other fixes may be security fixes.",
}


def read_arguments(known: ParseContext, who: str, scope: str, period: str) -> tuple[Query, Scope]:
    """Resolve a person, a scope and a period. Raises `CommitcardError` for one that the audience cannot see."""
    parser = ScopeParser([each.name for each in known.repositories], known.teams, known.releases)
    place = parser.scope(scope.replace(",", " ").split())
    when = parser.period(period, place, known.today) if period.strip() else None
    covered = [each for each in known.repositories if place.patterns and place.covers(each.name)]
    query = Query(
        person=_person(who.strip(), known).id if who.strip() else None,
        period=when,
        repositories=(when.releases.repository_id,) if when and when.releases else tuple(each.id for each in covered),
        team=place.team or "",
        folders=tuple(Folder(each.id, path) for each in covered for path in place.folders_in(each.name)),
    )
    return query, place


def _person(who: str, known: ParseContext) -> Person:
    found = known.directory.exactly(who) or known.words.partly_named(fold(who))
    if len(found) == 1:
        return found[0]
    choices = (found or known.directory.near(who))[:_MAX_CHOICES]
    named = ", ".join(f"person:{each.id} ({each.name}, {each.commits:,} commits)" for each in choices)
    problem = f"“{who}” could be {len(found)} people" if found else f"Nobody is called “{who}”"
    raise CommitcardError(f"{problem}. Give one of these as `who`: {named}." if named else f"{problem}.")


def overview(known: ParseContext, zone: tzinfo) -> Overview:
    def described(repository: Repository) -> RepositoryResult:
        releases = known.releases.by_repository[repository].values()
        latest = nlargest(_MAX_RELEASES, releases, key=lambda each: each.released_at)
        return RepositoryResult(
            name=repository.name,
            url=repository.web_url,
            description=repository.description and as_quoted(repository.description),
            branch=repository.branch,
            fetched=repository.fetched_at and repository.fetched_at.astimezone(zone).date(),
            latest_releases={each.name: each.released_at.astimezone(zone).date() for each in latest},
        )

    largest = nlargest(MAX_NAMED, known.repositories, key=lambda each: each.commits)
    return Overview(
        today=known.today,
        repository_count=len(known.repositories),
        repositories=list(map(described, largest)),
        teams=sorted(known.teams)[:MAX_NAMED],
    )


async def search(context: AnswerContext, order: Order, skip: int, limit: int) -> Matches:
    entries, topic, note = await _entries(context), Topic(context.query.topic), ""
    if order != "best":
        orders = {"oldest": entries, "newest": entries[::-1], "largest": sorted(entries, key=lambda each: -each.lines)}
        commits = await context.data.commits(orders[order][skip : skip + limit])
    else:
        largest = await context.data.commits(nlargest(_MAX_RANKED, entries, key=lambda each: each.lines))
        commits = [each.main for each in rank_changes(largest)]
        if topic.text and not (topic.is_path or topic.is_reference or context.query.mark):
            nearest = [match.commit for match in (await context.data.find(context.query)).ranked]
            commits = [each for each in nearest if each.kind in (context.query.kinds or Kind)] or commits
            note = "These are the nearest, whether or not `total` counts them, and may be unrelated. Read them."
        commits = commits[skip : skip + limit]
    if topic.text and not entries and not commits:
        note = "No commit holds all those words, which does not show that the work was not done. Try fewer or others."
    changes, mark = [_summary(context, each, topic) for each in commits], context.query.mark
    if mark in _UNMARKED:
        changes = [each.model_copy(update={"marks": list(dict.fromkeys([mark, *each.marks]))}) for each in changes]
    return Matches(total=len(entries), changes=changes, note=_UNMARKED.get(mark, note))


async def count(context: AnswerContext, by: Grouping | None) -> Counts:
    def counted(entries: Sequence[CommitRow]) -> Count:
        lines = None if Measure.LINES in context.unknown else sum(entry.lines for entry in entries)
        return Count(commits=len(entries), lines=lines, people=len(context.authors_of(entries)))

    keys: dict[Grouping, Callable[[CommitRow], str]] = {
        "month": lambda entry: f"{context.day_of(entry):%Y-%m}",
        "year": lambda entry: f"{context.day_of(entry):%Y}",
        "kind": lambda entry: entry.kind,
        "repository": lambda entry: entry.repository,
    }
    entries = await _entries(context)
    groups = grouped(entries[::-1], keys[by]) if by else {}
    return Counts(
        **dict(counted(entries)),
        first=context.day_of(entries[0]) if entries else None,
        last=context.day_of(entries[-1]) if entries else None,
        groups={key: counted(groups[key]) for key in sorted(list(groups)[:_MAX_GROUPS])},
        note=f"Only the latest {_MAX_GROUPS} of {len(groups)} groups are given."
        if len(groups) > _MAX_GROUPS
        else _UNMARKED.get(context.query.mark, ""),
    )


async def experts(context: AnswerContext) -> Experts:
    entries, found = await _entries(context), []
    for person, own in by_familiarity(context, entries):
        [latest] = await context.data.commits(own[-1:])
        lines = sum(entry.lines for entry in own)
        found.append(Expert(name=person.name, commits=len(own), lines=lines, latest=_summary(context, latest)))
    return Experts(commits=len(entries), people=len(context.authors_of(entries)), experts=found)


async def change(context: AnswerContext) -> ChangeDetails:
    typed = context.query.topic
    found, is_direct = await commits_referred_to(context, typed)
    if len(names := list(dict.fromkeys(commit.repository for commit in found))) > 1:
        raise CommitcardError(f"{typed} is in {', '.join(names[:_MAX_CHOICES])}; give one as `repository`.")
    if not (found and is_direct):
        naming = ", ".join(f"{each.sha[:ID_LENGTH]} ({as_quoted(each.subject)})" for each in found[:_MAX_CHOICES])
        raise CommitcardError(
            f"No landed change is {typed}. " + (f"These mention or close it: {naming}." if naming else "Try `search`.")
        )
    commits, directory = await whole_change(context, found[0]), context.known.directory
    main, paths = commits[0], main_paths(commits)
    ranked = rank_changes(commits)[:1]
    whole = ChangeSummary.of_highlight(Highlight.of(ranked, directory.name_of, with_detail=False), context.zone)
    helpers = filter(None, (directory.name_of(alias) for commit in commits for alias in commit.co_authors))
    first = context.known.releases.release(main.repository, main.release or "")
    releases = filter(None, (first, first and context.known.releases.of_the_whole(main.repository, first)))
    titles = {str(issue.number): as_quoted(issue.title) for issue in main.issues}
    closed = dict.fromkeys([*titles, *(number for commit in commits for number in issues_closed_by(commit))])
    later = await sequels_of(context, commits, thorough=False) + await naming_it_later(context, main)
    causes = await causes_of(context, commits)
    return ChangeDetails(
        change=whole if main.role is CommitRole.MAIN and whole.authors else _summary(context, main),
        description=describe_change(commits, _DESCRIPTION_LENGTH),
        co_authors=list(dict.fromkeys(helpers))[:MAX_NAMED],
        commits=len(commits),
        lines=sum(commit.lines for commit in commits),
        file_count=len(paths),
        files=paths[:_MAX_FILES],
        closes=[f"#{number} {titles.get(number, '')}".strip() for number in list(closed)[:_MAX_FILES]],
        releases={each.name: each.released_at.astimezone(context.zone).date() for each in releases},
        causes=[_summary(context, each) for each in causes],
        mentions=[_summary(context, each) for each in await _mentioned(context, commits) if each not in causes],
        later=[_summary(context, each) for each in dict.fromkeys(later) if each not in commits][:_MAX_CHOICES],
    )


async def _mentioned(context: AnswerContext, commits: Sequence[Commit]) -> list[Commit]:
    main, text = commits[0], "\n".join(f"{each.subject}\n{each.body}\n{each.pull_body}" for each in commits)
    numbers = list(dict.fromkeys(re.findall(r"(?:(?<![\w/])#|/pull/)(\d{1,9})\b", text)))[:_MAX_CHOICES]
    found = [await context.data.referred_to(context.query, f"#{number}") for number in numbers]
    there = (next((each for each in own if each.repository == main.repository), None) for own in found)
    return [each for each in there if each and each not in commits and each.landed_at <= main.landed_at]


async def _entries(context: AnswerContext) -> list[CommitRow]:
    if path := await context.data.missing_folder(context.query):
        raise CommitcardError(f"There is no folder “{path}” there; check its path and case.")
    return await context.data.entries(replace(context.query, want=Intent.BIGGEST))  # which loads their lines


def _summary(context: AnswerContext, commit: Commit, topic: Topic | None = None) -> ChangeSummary:
    return ChangeSummary.of_commit(commit, context.known.directory, context.zone, topic.concepts if topic else ())
