"""What everyone in a scope did in a period."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from posixpath import basename
from typing import NamedTuple

from bot.analysis.areas import Area, areas_of
from bot.analysis.directory import Directory
from bot.analysis.expertise import CommitRow
from bot.analysis.importance import Tier, rank_changes
from bot.analysis.periods import Period
from bot.analysis.releases import series_of
from bot.analysis.reviewing import Pace, review_load, time_to_first_review, time_to_merge
from bot.analysis.scopes import Scope
from bot.analysis.statistics import Tally
from bot.analysis.text import fold
from bot.records import Commit, Folder, Kind, MergedPull, Person, Repository, ReviewGiven
from bot.writing.digest import choose_sections, write_headline
from bot.writing.highlights import Highlight, Section
from bot.writing.prose import Prose, Span, pluralize, pull_reference, reference

_LINES_A_PERSON = 4
_DETAILED = 10


class ReleaseSummary(NamedTuple):
    name: str
    repository: str
    day: date
    url: str | None


@dataclass(frozen=True, slots=True)
class Totals:
    tally: Tally
    contributors: int


@dataclass(frozen=True, slots=True)
class Credit:
    """One person's part in a digest."""

    name: str
    aliases: frozenset[int]
    tally: Tally
    work: Section
    """Empty in a brief digest."""
    names_repositories: bool
    """Whether the digest covers several, so that each line must name its own."""
    first_commit: Span | None
    """Set for a newcomer."""
    co_authored: tuple[Span, ...]
    reviewed: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Digest:
    period: Period
    is_over: bool
    team: str | None
    """None also where the audience may not know the team's name."""
    repositories: tuple[str, ...]
    headline: Prose
    totals: Totals
    before: Totals | None
    """None where there is nothing fair to compare with."""
    trend: dict[Period, Counter[Kind]]
    releases: tuple[ReleaseSummary, ...]
    """Newest first."""
    sections: tuple[Section, ...]
    credits: tuple[Credit, ...]
    """Contributors in alphabetical order, then likewise those who only co-authored or reviewed."""
    subject: str
    """What a card of it is called."""
    pace: Pace
    changes: tuple[Highlight, ...]
    """Every change, the most important first, if it was composed whole."""
    areas: tuple[Area, ...]
    """That of each change."""
    scope: Scope = field(default_factory=Scope)
    """As it was asked for. It may name what the digest's readers must not learn."""
    folders: tuple[Folder, ...] = ()
    lead: Prose = ()
    """A model's summary."""
    stale: tuple[Repository, ...] = ()
    scope_ids: tuple[int, ...] = ()
    """The repositories that a question about it is limited to. Empty if its scope names none."""

    @property
    def highlights(self) -> list[Highlight]:
        return [highlight for section in self.sections for highlight in section.highlights]

    @property
    def period_label(self) -> str:
        return self.period.label if self.is_over else f"{self.period.label} so far"

    @property
    def is_empty(self) -> bool:
        return not self.totals.tally.commits

    @property
    def newcomers(self) -> list[Credit]:
        return [credit for credit in self.credits if credit.first_commit]

    @property
    def thanked(self) -> list[str]:
        return sorted((credit.name for credit in self.credits), key=fold)


@dataclass(frozen=True, slots=True)
class Activity:
    """What happened in a scope's repositories, whoever did it. Commits come oldest first."""

    commits: Sequence[Commit]
    commits_before: Sequence[CommitRow]
    reviews: Sequence[ReviewGiven]
    earlier_authors: Collection[int]
    trend: Mapping[Period, Mapping[tuple[int, Kind], int]]
    """Oldest first: the number of commits by alias and kind."""
    releases: Sequence[ReleaseSummary] = ()
    merged: Sequence[MergedPull] = ()
    folders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The paths to which some repositories are limited, by their names."""

    def within(self, folders: Mapping[str, Sequence[str]]) -> "Activity":
        """Leave out the files, pull requests and other packages' releases that lie outside some folders."""

        def trimmed(commit: Commit) -> Commit:
            prefixes = tuple(f"{path}/" for path in folders.get(commit.repository, ())) or ("",)
            inside = (
                each
                for each in commit.changes
                if each.path.startswith(prefixes) or each.current_path.startswith(prefixes)
            )
            return replace(commit, changes=tuple(inside))

        numbers = {(commit.repository, commit.pull_request) for commit in self.commits}

        def is_inside(pull: MergedPull) -> bool:
            return pull.repository not in folders or (pull.repository, pull.number) in numbers

        def concerns(release: ReleaseSummary) -> bool:
            packages = {"", *map(basename, (release.repository, *folders.get(release.repository, ())))}
            return release.repository not in folders or basename(series_of(release.name)) in packages

        return replace(
            self,
            commits=list(map(trimmed, self.commits)),
            reviews=[review for review in self.reviews if is_inside(review.pull)],
            merged=list(filter(is_inside, self.merged)),
            releases=list(filter(concerns, self.releases)),
            folders=folders,
        )


class DigestPeople:
    """Whose work a digest counts: everyone who may be named, or those of them in a team."""

    def __init__(self, directory: Directory, team: Collection[int] | None) -> None:
        self.find = directory.by_id
        self.name_of = directory.name_of
        self.anonymous = directory.anonymous
        self.is_a_team = team is not None
        self._team = None if team is None else {person.id for person in map(self.find, team) if person}

    def includes(self, alias: int | None) -> bool:
        person = None if alias is None else self.find(alias)
        return person is not None and (self._team is None or person.id in self._team)

    def counts(self, alias: int) -> bool:
        """Whether an author's commits are in the totals. Anonymous work counts for a repository, and for no team."""
        return self.includes(alias) or (self._team is None and self.anonymous(alias) is not None)

    def owner_ids(self, aliases: Collection[int]) -> set[int]:
        return {person.id for person in map(self.find, aliases) if person}

    def helper(self, alias: int, author: int | None) -> Person | None:
        """Help counts when one of the people gave it or got it, and never on one's own work."""
        person = self.find(alias)
        return (
            person if person and author not in person.alias_ids and any(map(self.includes, (alias, author))) else None
        )


def build_digest(
    activity: Activity,
    people: DigestPeople,
    period: Period,
    *,
    is_over: bool,
    team: str | None,
    name: str,
    whole: bool = False,
    brief: bool = False,
) -> Digest:
    """Build a digest. A `whole` one also holds every change, and a `brief` one lacks the lines of its thread."""
    commits = [commit for commit in activity.commits if people.counts(commit.author)]
    totals = _totals(commits, people)
    repositories = tuple(sorted({commit.repository for commit in commits}, key=str.lower))
    places = [f"{name}:{path}".rstrip(":") for name in repositories for path in activity.folders.get(name, [""])]
    where = " and ".join(places) if len(places) <= 2 else pluralize(len(repositories), "repository", "repositories")
    ranked = rank_changes(commits)
    anonymous = [people.anonymous(commit.author) for commit in commits]
    is_comparable = is_over and not period.releases and any(map(people.counts, activity.earlier_authors))
    return Digest(
        period=period,
        is_over=is_over,
        team=team,
        repositories=repositories,
        headline=write_headline(commits, totals.contributors, anonymous, where)
        if commits
        else (Span("No commits landed."),),
        totals=totals,
        before=_totals(activity.commits_before, people) if is_comparable else None,
        trend={each: _kinds(counts, people) for each, counts in activity.trend.items()},
        releases=tuple(each for each in activity.releases if each.repository in repositories or not people.is_a_team),
        sections=choose_sections(ranked, people.name_of),
        subject=f"Team {team}" if team else where if commits else name,
        pace=_pace(activity, people),
        changes=tuple(
            Highlight.of([each], people.name_of, with_detail=at < _DETAILED)
            for at, each in enumerate(ranked if whole else ())
        ),
        areas=tuple(areas_of(ranked) if whole else ()),
        credits=_credits(activity, people, names_repositories=len(repositories) > 1, brief=brief) if commits else (),
    )


def _pace(activity: Activity, people: DigestPeople) -> Pace:
    """Measure a group's pull requests and reviews. For one person that would be a grade, and so is left out."""
    merged = {pull for pull in activity.merged if people.includes(pull.author)}
    reviewers = ((people.find(review.reviewer), review) for review in activity.reviews)
    by_people = [(person.id, review) for person, review in reviewers if person]
    load = review_load([(person, review.pull) for person, review in by_people if people.includes(person)])
    load = load if load and load.reviewers > 1 else None
    if len(people.owner_ids({pull.author for pull in merged if pull.author})) < 2:
        return Pace(load=load)
    return Pace(time_to_merge(merged), time_to_first_review(each for _, each in by_people if each.pull in merged), load)


def _totals(commits: Sequence[Commit | CommitRow], people: DigestPeople) -> Totals:
    counting = [commit for commit in commits if people.counts(commit.author)]
    return Totals(Tally.of(counting), len(people.owner_ids({commit.author for commit in counting})))


def _kinds(counts: Mapping[tuple[int, Kind], int], people: DigestPeople) -> Counter[Kind]:
    kinds: Counter[Kind] = Counter()
    for (author, kind), count in counts.items():
        if people.counts(author):
            kinds[kind] += count
    return kinds


def _credits(activity: Activity, people: DigestPeople, *, names_repositories: bool, brief: bool) -> tuple[Credit, ...]:
    authored: defaultdict[int, list[Commit]] = defaultdict(list)
    co_authored: defaultdict[int, list[Span]] = defaultdict(list)
    reviewed: defaultdict[int, list[Span]] = defaultdict(list)
    for commit in activity.commits:
        if people.includes(commit.author) and (author := people.find(commit.author)):
            authored[author.id].append(commit)
        for key in {person.id for alias in commit.co_authors if (person := people.helper(alias, commit.author))}:
            co_authored[key].append(reference(commit))
    for review in activity.reviews:
        if person := people.helper(review.reviewer, review.pull.author):
            reviewed[person.id].append(pull_reference(review.pull))
    # A newcomer with an earlier author's name is more often that author under another address.
    known = {person.name for person in map(people.find, activity.earlier_authors) if person}

    def credit(person: Person) -> Credit:
        own = authored[person.id]
        return Credit(
            name=person.name,
            aliases=person.alias_ids,
            tally=Tally.of(own),
            work=Section("", ()) if brief else _own_work(own, people),
            names_repositories=names_repositories,
            first_commit=reference(own[0]) if own and person.name not in known else None,
            co_authored=tuple(co_authored[person.id]),
            reviewed=tuple(reviewed[person.id]),
        )

    named = filter(None, map(people.find, sorted({*authored, *co_authored, *reviewed})))
    return tuple(sorted(map(credit, named), key=lambda each: (not each.tally.commits, fold(each.name))))


def _own_work(commits: Sequence[Commit], people: DigestPeople) -> Section:
    """Choose one person's lines. Security fixes and breaking changes get room of their own."""
    ranked = rank_changes(commits)
    worthy = [each for each in ranked if each.tier < Tier.ROUTINE] or ranked
    marked = [each for each in worthy[_LINES_A_PERSON:] if each.change.security or each.change.breaking]
    named = [*worthy[:_LINES_A_PERSON], *marked[:_LINES_A_PERSON]]
    highlights = tuple(Highlight.of([each], people.name_of, with_detail=False) for each in named)
    return Section("", highlights, len(ranked) - len(named))
