"""The profile report: what one person did in a period, and how fresh its sources are."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from functools import cached_property
from typing import NamedTuple, Self

from bot.analysis import statistics
from bot.analysis.messages import parse_subject
from bot.analysis.periods import Period
from bot.analysis.quality import QualityContext, QualityMeasure, Score, measure_quality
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
    Person,
    Repository,
    ReviewGiven,
)
from bot.reports.network import Network
from bot.writing.clauses import retell
from bot.writing.monthly import MonthlySummary, summarize_month
from bot.writing.overview import write_overview
from bot.writing.prose import Prose, Span, prose, reference, shortened, strong
from bot.writing.pulls import pull_reference, pulls_overview, pulls_paragraph

Skills = dict[str, tuple[str, ...]]
"""Each skill's commits by hash, newest first. The strongest skill leads."""

_MAX_SKILLS_A_MONTH = 5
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
    reference: Span
    landed: date
    kind: Kind
    kind_reason: str
    lines: int
    retold: Prose
    remarks: tuple[str, ...]
    """What history says of it: its change, its marks and its release."""

    @classmethod
    def of(cls, commit: Commit, zone: tzinfo) -> Self:
        return cls(
            sha=commit.sha,
            repository=commit.repository,
            reference=reference(commit),
            landed=commit.landed_at.astimezone(zone).date(),
            kind=commit.kind,
            kind_reason=commit.kind_reason,
            lines=commit.lines,
            retold=retell(commit).text,
            remarks=tuple(_remarks(commit)),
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
    title: str

    @classmethod
    def of(cls, pull: MergedPull, moment: datetime, zone: tzinfo) -> Self:
        title = shortened(parse_subject(pull.title).statement or pull.title, 130)
        return cls(pull.repository, pull_reference(pull), moment.astimezone(zone).date(), title)


def list_skills(commits: Sequence[Commit], vocabulary: Vocabulary) -> Skills:
    found = skills_of(commits, vocabulary)
    return {skill.name: tuple(commit.sha for commit in reversed(skill.commits)) for skill in found}


def skills_line(skills: Skills, most: int) -> Prose:
    return prose(strong("Skills."), " ", ", ".join(list(skills)[:most])) if skills else ()


@dataclass(frozen=True, slots=True)
class Quality:
    scores: dict[QualityMeasure, Score]
    """Only those that have a basis."""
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
    summary: MonthlySummary
    commits: tuple[CommitSummary, ...]
    """Newest first."""
    skills: Skills
    pulls: Prose = ()

    @property
    def paragraphs(self) -> tuple[Prose, ...]:
        """The summary, and the lines on pull requests and skills that close it."""
        return tuple(
            filter(None, (*self.summary.paragraphs, self.pulls, skills_line(self.skills, _MAX_SKILLS_A_MONTH)))
        )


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
    summary: Prose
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
    ratings: tuple[CommitRating, ...] = ()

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
    join_reasons: Mapping[int, JoinReason],
    work: Work,
    period: Period | None,
    zone: tzinfo,
    vocabulary: Vocabulary,
) -> Profile:
    authored, co_authored = statistics.split_credit(person, work.commits)
    months = statistics.by_month(authored, zone)
    repositories = statistics.grouped(authored, lambda commit: commit.repository)
    skills = list_skills(authored, vocabulary)
    languages = statistics.language_shares(authored)
    # A lone repository's languages and skills are the whole profile's, and are costly to find twice.
    by_repository = [
        _repository_work(name, own, zone, vocabulary, skills)
        if len(repositories) > 1
        else RepositoryWork(name, len(own), min(months), max(months), len(months), tuple(languages), tuple(skills))
        for name, own in repositories.items()
    ]
    return Profile(
        person=_contributor(person, join_reasons),
        period=period,
        summary=_overview(person, work, period, zone),
        tally=Tally.of(authored),
        months=tuple(
            _month(first_day, months[first_day], work, zone, vocabulary) for first_day in sorted(months, reverse=True)
        ),
        repositories=tuple(sorted(by_repository, key=lambda repository: (-repository.commits, repository.name))),
        languages=languages,
        left_out=statistics.excluded_lines(authored),
        co_authored=tuple(CommitSummary.of(commit, zone) for commit in reversed(co_authored)),
        skills=skills,
        network=work.network,
        quality=work.quality,
        merged=tuple(PullSummary.of(pull, pull.merged_at, zone) for pull in reversed(work.merged)),
        reviewed=tuple(PullSummary.of(review.pull, review.submitted_at, zone) for review in reversed(work.reviews)),
    )


def _overview(person: Person, work: Work, period: Period | None, zone: tzinfo) -> Prose:
    if not work.commits and (work.merged or work.reviews):
        return pulls_overview(person.name, work.merged, [review.pull for review in work.reviews])
    return write_overview(person.name, *statistics.split_credit(person, work.commits), period, zone)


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


def _month(first_day: date, commits: Sequence[Commit], work: Work, zone: tzinfo, vocabulary: Vocabulary) -> Month:
    period = Period.month_of(first_day)
    start, end = period.instants(zone)
    pulls = pulls_paragraph(
        [pull for pull in work.merged if start <= pull.merged_at < end],
        [review.pull for review in work.reviews if start <= review.submitted_at < end],
    )
    evidence = tuple(CommitSummary.of(commit, zone) for commit in reversed(commits))
    skills = list_skills(commits, vocabulary)
    return Month(period, Tally.of(commits), summarize_month(commits), evidence, skills, pulls)


def _repository_work(
    name: str, commits: Sequence[Commit], zone: tzinfo, vocabulary: Vocabulary, overall: Skills
) -> RepositoryWork:
    months = statistics.by_month(commits, zone)
    languages = tuple(statistics.language_shares(commits))
    # Only a skill of the whole profile can be opened to its commits.
    skills = tuple(skill for skill in list_skills(commits, vocabulary) if skill in overall)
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
