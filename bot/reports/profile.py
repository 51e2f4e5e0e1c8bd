"""The profile report: what one person did in a period, and how fresh its sources are."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from functools import cached_property, partial
from typing import NamedTuple, Self

from bot.analysis import statistics
from bot.analysis.areas import Area, areas_of, in_usual_area, main_areas, main_files
from bot.analysis.directory import Directory
from bot.analysis.importance import Tier, rank_changes
from bot.analysis.kinds import stated_kind
from bot.analysis.messages import parse_subject
from bot.analysis.periods import Period
from bot.analysis.quality import QualityContext, QualityMeasure, Score, measure_quality
from bot.analysis.release_commits import release_commits
from bot.analysis.skills import Vocabulary, skills_of
from bot.analysis.statistics import Tally
from bot.records import (
    Commit,
    CommitRole,
    ExclusionReason,
    FetchMode,
    JoinReason,
    Kind,
    Lookup,
    MergedPull,
    OpenPull,
    Person,
    Repository,
    ReviewGiven,
)
from bot.reports.network import Network
from bot.writing.highlights import Highlight, top_highlights
from bot.writing.prose import Prose, Span, prose, pull_reference, reference, shortened
from bot.writing.pull_requests import pull_title
from bot.writing.summary import Creation, write_headline, write_releases
from bot.writing.titles import commit_title

Skills = dict[str, tuple[str, ...]]
"""Each skill's commits by hash, newest first. The strongest skill leads."""

MAX_HIGHLIGHTS = 10
LATEST_MONTHS = 3
_MAX_TITLE_LENGTH = 80
_MAX_CREATED = 3
_RELATIONS = {
    CommitRole.MAIN: "landed as",
    CommitRole.PART: "part of",
    CommitRole.FOLLOW_UP: "a follow-up in",
    CommitRole.REPEAT: "a copy from",
    CommitRole.RELAND: "a re-land of",
}


@dataclass(frozen=True, slots=True)
class CommitSummary:
    sha: str
    repository: str
    url: str | None
    reference: Span
    landed: date
    kind: Kind
    kind_reason: str
    lines: int
    title: Prose
    remarks: tuple[str, ...]
    """What history says of it: its change, its marks and its release."""

    @classmethod
    def of(cls, commit: Commit, zone: tzinfo, *, brief: bool = False) -> Self:
        """Describe a commit. A brief summary is only counted and linked, so it has no words."""
        return cls(
            sha=commit.sha,
            repository=commit.repository,
            url=commit.url,
            reference=reference(commit),
            landed=commit.landed_at.astimezone(zone).date(),
            kind=commit.kind,
            kind_reason=commit.kind_reason,
            lines=commit.lines,
            title=() if brief else commit_title(commit),
            remarks=() if brief else tuple(_remarks(commit)),
        )


def _remarks(commit: Commit) -> Iterator[str]:
    if change := commit.change:
        if commit.role and change.title != parse_subject(commit.subject).statement:
            label = f"{change.label}: " if change.label else ""
            yield f"{_RELATIONS[commit.role]} “{label}{shortened(change.title, _MAX_TITLE_LENGTH)}”"
        if commit.role is CommitRole.MAIN:
            yield from (
                mark for mark, is_set in (("security", change.security), ("breaking", change.breaking)) if is_set
            )
            yield from (f"started {path or 'the repository'}" for path in change.created[:_MAX_CREATED])
    if commit.by_agent:
        yield "written by a coding agent"
    if commit.release:
        yield f"released in {commit.release}"


@dataclass(frozen=True, slots=True)
class PullSummary:
    """A pull request, dated by its merge or by the person's review."""

    repository: str
    reference: Span
    day: date
    title: Prose
    is_feature: bool

    @classmethod
    def of(cls, pull: MergedPull, moment: datetime, zone: tzinfo) -> Self:
        day, is_feature = moment.astimezone(zone).date(), stated_kind(pull.title) is Kind.FEATURE
        return cls(pull.repository, pull_reference(pull), day, pull_title(pull.title), is_feature)

    def line(self, *, with_repository: bool) -> Prose:
        return prose(self.title, " (", self.reference, ")", f" · {self.repository}" if with_repository else "")


def list_skills(commits: Sequence[Commit], vocabulary: Vocabulary, commonness: Mapping[str, float]) -> Skills:
    found = skills_of(commits, vocabulary, commonness=commonness)
    return {
        skill.name: tuple(commit.sha for commit in reversed(skill.commits))
        for skill in found
        if not skill.is_incidental
    }


@dataclass(frozen=True, slots=True)
class Quality:
    scores: dict[QualityMeasure, Score]
    """Only those that have a basis. A brief profile has none."""
    references: dict[str, Span]
    """The later commits that findings point to, by hash."""


def build_quality(person: Person, authored: Sequence[Commit], context: QualityContext) -> Quality:
    scores = measure_quality(person, authored, context)
    seen = {finding.see for score in scores.values() for finding in score.findings}
    return Quality(scores, {commit.sha: reference(commit) for commit in context.later if commit.sha in seen})


class CommitRating(NamedTuple):
    sha: str
    scores: dict[str, int]
    """From 1 to 5, by measure."""
    reason: str


def mean_scores(ratings: Sequence[CommitRating]) -> dict[str, float]:
    measures = ratings[0].scores if ratings else ()
    return {measure: round(sum(each.scores[measure] for each in ratings) / len(ratings), 1) for measure in measures}


@dataclass(frozen=True, slots=True)
class Work:
    """What a profile is built from: all that involves the person in the period, oldest first."""

    commits: Sequence[Commit]
    merged: Sequence[MergedPull] = ()
    reviews: Sequence[ReviewGiven] = ()
    network: Network = field(default_factory=Network)
    quality: Quality | None = None
    created: Sequence[Creation] = ()
    in_progress: Sequence[OpenPull] = ()
    common_skills: Mapping[str, float] = field(default_factory=dict)
    """The share of colleagues' commits that show each skill."""


@dataclass(frozen=True, slots=True)
class Contributor:
    """A person as a card shows them, which is without any address."""

    id: int
    name: str
    login: str | None
    account_id: int | None
    avatar_url: str | None
    company: str | None
    other_names: tuple[str, ...]
    joins: dict[JoinReason, int]


@dataclass(frozen=True, slots=True)
class Month:
    period: Period
    tally: Tally
    changes: tuple[Highlight, ...]
    """The most important first."""
    commits: tuple[CommitSummary, ...]
    """Newest first."""
    skills: Skills
    lead: Prose = ()
    """A model's summary."""

    @property
    def highlights(self) -> Sequence[Highlight]:
        return ([each for each in self.changes if each.tier < Tier.ROUTINE] or self.changes)[:MAX_HIGHLIGHTS]


@dataclass(frozen=True, slots=True)
class RepositoryWork:
    name: str
    commits: int
    first_month: date
    last_month: date
    active_months: int
    languages: tuple[str, ...]
    skills: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Profile:
    person: Contributor
    period: Period | None
    """None for all history."""
    headline: Prose
    created: tuple[Creation, ...]
    highlights: tuple[Highlight, ...]
    changes: tuple[Highlight, ...]
    """Every change by itself, the most important first."""
    areas: tuple[Area, ...]
    """That of each change."""
    main_areas: tuple[Area, ...]
    main_files: tuple[str, ...]
    """Only for work in a single repository."""
    releases: Prose
    """Says which releases they prepared."""
    co_authored_changes: tuple[Highlight, ...]
    tally: Tally
    months: tuple[Month, ...]
    """The active ones, newest first."""
    repositories: tuple[RepositoryWork, ...]
    languages: dict[str, float]
    left_out: dict[ExclusionReason, tuple[int, int]]
    co_authored: tuple[CommitSummary, ...]
    skills: Skills
    network: Network
    quality: Quality | None
    """None where it is turned off."""
    merged: tuple[PullSummary, ...]
    reviewed: tuple[PullSummary, ...]
    in_progress: tuple[OpenPull, ...]
    """The latest update first. A period that is over has none."""
    ratings: tuple[CommitRating, ...] = ()
    lead: Prose = ()
    """A model's summary."""

    @property
    def commits(self) -> list[CommitSummary]:
        return [commit for month in self.months for commit in month.commits]

    @property
    def span(self) -> Period | None:
        """The period asked for, or else from the first commit to the last."""
        days = [commit.landed for month in (*self.months[:1], *self.months[-1:]) for commit in month.commits]
        days += [commit.landed for commit in self.co_authored]
        days += [pull.day for pull in (*self.merged, *self.reviewed)]
        return self.period or (Period(min(days), max(days)) if days else None)

    @property
    def repository_names(self) -> list[str]:
        names = [work.name for work in self.repositories] + [commit.repository for commit in self.co_authored]
        names += [pull.repository for pull in (*self.merged, *self.reviewed)]
        return list(dict.fromkeys(names))


def build_profile(
    person: Person,
    directory: Directory,
    work: Work,
    period: Period | None,
    zone: tzinfo,
    vocabulary: Vocabulary,
    *,
    brief: bool = False,
) -> Profile:
    """Build a profile.

    A brief one is enough for a card. It tells only the first changes and those of the latest months, without details.
    """
    authored, co_authored = statistics.split_credit(person, work.commits)
    months = statistics.by_month(authored, zone)
    repositories = statistics.grouped(authored, lambda commit: commit.repository)
    skills_in = partial(list_skills, vocabulary=vocabulary, commonness=work.common_skills)
    skills = skills_in(authored)
    languages = statistics.language_shares(authored)
    # A lone repository's languages and skills are the whole profile's, and are costly to find twice.
    by_repository = [
        _repository_work(name, own, zone, skills_in(own), skills)
        if len(repositories) > 1
        else RepositoryWork(name, len(own), min(months), max(months), len(months), tuple(languages), tuple(skills))
        for name, own in repositories.items()
    ]
    ranked = rank_changes(authored)
    # All history is told by where its code is now, and a period by the names that it knew.
    areas = areas_of(ranked, today=period is None)
    latest = sorted(months)[-LATEST_MONTHS:]
    told = {
        at: Highlight.of([each], directory.name_of, with_detail=not brief)
        for at, each in enumerate(ranked)
        if not brief or at < MAX_HIGHLIGHTS or statistics.month_of(each.main.landed_at, zone) in latest
    }
    changes = list(told.values())
    in_month = statistics.grouped(changes, lambda each: statistics.month_of(each.landed_at, zone))
    pulls = [*work.merged, *(review.pull for review in work.reviews)]
    places = {each.repository for each in (*authored, *co_authored)} | {pull.repository for pull in pulls}

    def month(first_day: date) -> Month:
        own, its = months[first_day], tuple(in_month.get(first_day, ()))
        evidence = tuple(CommitSummary.of(commit, zone, brief=brief) for commit in reversed(own))
        return Month(Period.month_of(first_day), Tally.of(own), its, evidence, {} if brief else skills_in(own))

    return Profile(
        person=_contributor(person, directory.join_reasons),
        period=period,
        headline=write_headline(person.name, authored, co_authored, pulls, period, zone),
        created=tuple(sorted(work.created, key=lambda each: (bool(each.path), -each.own_commits, each.path))),
        highlights=top_highlights(ranked, directory.name_of, MAX_HIGHLIGHTS, in_usual_area(ranked, areas)),
        changes=tuple(changes),
        areas=tuple(areas[at] for at in told),
        main_areas=tuple(main_areas(ranked, areas)),
        main_files=tuple(main_files(authored, today=period is None) if len(repositories) == 1 else ()),
        releases=write_releases(release_commits(authored), with_repository=len(places) > 1),
        co_authored_changes=tuple(
            Highlight.of([each], directory.name_of, with_detail=False) for each in rank_changes(co_authored)
        ),
        tally=Tally.of(authored),
        months=tuple(map(month, sorted(months, reverse=True))),
        repositories=tuple(sorted(by_repository, key=lambda repository: (-repository.commits, repository.name))),
        languages=languages,
        left_out=statistics.excluded_lines(authored),
        co_authored=tuple(CommitSummary.of(commit, zone) for commit in reversed(co_authored)),
        skills=skills,
        network=work.network,
        quality=work.quality,
        merged=tuple(PullSummary.of(pull, pull.merged_at, zone) for pull in reversed(work.merged)),
        reviewed=tuple(PullSummary.of(review.pull, review.submitted_at, zone) for review in reversed(work.reviews)),
        in_progress=tuple(work.in_progress),
    )


def _contributor(person: Person, join_reasons: Mapping[int, JoinReason]) -> Contributor:
    names = dict.fromkeys(alias.name for alias in person.aliases if alias.name != person.name and "@" not in alias.name)
    joins = Counter(join_reasons[alias.id] for alias in person.aliases if alias.id in join_reasons)
    # A lone visible alias was joined to one that this audience must not learn of.
    visible_joins = dict(joins) if len(person.aliases) > 1 else {}
    avatar_url = person.account.avatar_url if person.account else None
    return Contributor(
        person.id,
        person.name,
        person.login,
        person.account_id,
        avatar_url,
        person.company,
        tuple(filter(None, names)),
        visible_joins,
    )


def _repository_work(
    name: str, commits: Sequence[Commit], zone: tzinfo, shown: Skills, overall: Skills
) -> RepositoryWork:
    months = statistics.by_month(commits, zone)
    languages = tuple(statistics.language_shares(commits))
    # Only a skill of the whole profile can be opened to its commits.
    skills = tuple(skill for skill in shown if skill in overall)
    return RepositoryWork(name, len(commits), min(months), max(months), len(months), languages, skills)


@dataclass(frozen=True, eq=False)
class Card:
    """A profile with how fresh and whole its sources are.

    It is equal only to itself, which makes it a cheap cache key.
    """

    profile: Profile
    repositories: list[Repository]
    """All that the audience may see."""
    worked_in: list[Repository]
    """Those in which the person appears at any time."""
    lookup: Lookup | None

    @cached_property
    def fetched_at(self) -> datetime | None:
        """When the stalest of the profile's repositories was last read."""
        names = self.profile.repository_names
        covered = [each for each in self.repositories if each.name in names] if names else self.repositories
        return min((each.fetched_at for each in covered if each.fetched_at), default=None)

    @property
    def read_by_api(self) -> list[Repository]:
        return [each for each in self.worked_in if each.fetch_mode == FetchMode.API]

    @property
    def pull_requests(self) -> int | None:
        return len(self.profile.merged) if self.profile.merged or self._github_was_read else None

    @property
    def reviews(self) -> int | None:
        return len(self.profile.reviewed) if self.profile.reviewed or self._github_was_read else None

    @property
    def in_progress(self) -> Sequence[OpenPull] | None:
        return self.profile.in_progress if self.profile.in_progress or self._github_was_read else None

    @property
    def co_authored(self) -> int | None:
        """The number of co-authored commits, or None if the API was read: it cannot search for them."""
        return None if self.read_by_api else len(self.profile.co_authored)

    @property
    def knows_lines(self) -> bool:
        """Whether lines were counted everywhere. Without a token, the API gives commits without their files."""
        return not (self.read_by_api and self.lookup and not self.lookup.had_token)

    @property
    def _github_was_read(self) -> bool:
        looked_up = self.lookup and self.lookup.saw_activity
        return bool(self.profile.person.account_id and (looked_up or any(each.pulls_read for each in self.worked_in)))
