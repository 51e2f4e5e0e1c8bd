"""What one person did in a period."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, tzinfo

from bot.analysis import statistics
from bot.analysis.periods import Period
from bot.analysis.skills import Vocabulary
from bot.analysis.statistics import Tally
from bot.records import Commit, JoinReason, LeftOut, MergedPull, Person, ReviewGiven
from bot.reports.deferred import Deferred
from bot.reports.evidence import Evidence, PullEvidence
from bot.reports.network import Network
from bot.reports.quality import Quality
from bot.reports.ratings import Rated
from bot.reports.skills import Skills, list_skills, skills_line
from bot.writing.monthly import MonthlySummary, summarize_month
from bot.writing.overview import write_overview
from bot.writing.prose import Prose
from bot.writing.pulls import pulls_overview, pulls_paragraph

_MOST_SKILLS_A_MONTH = 5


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
    telling: Deferred[MonthlySummary]
    commits: tuple[Evidence, ...]
    """Newest first."""
    skills: Skills
    pulls: Prose = ()

    @property
    def summary(self) -> tuple[Prose, ...]:
        return self.telling.get().paragraphs

    @property
    def named(self) -> frozenset[str]:
        return self.telling.get().named

    @property
    def paragraphs(self) -> tuple[Prose, ...]:
        """The summary, and the lines on pull requests and skills that close it."""
        return tuple(filter(None, (*self.summary, self.pulls, skills_line(self.skills, _MOST_SKILLS_A_MONTH))))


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
    left_out: dict[LeftOut, tuple[int, int]]
    co_authored: tuple[Evidence, ...]
    skills: Skills
    network: Network
    quality: Quality | None
    """None where it is turned off."""
    merged: tuple[PullEvidence, ...]
    reviewed: tuple[PullEvidence, ...]
    ratings: tuple[Rated, ...] = ()

    @property
    def commits(self) -> list[Evidence]:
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
    languages = statistics.languages(authored)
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
        left_out=statistics.left_out(authored),
        co_authored=tuple(Evidence.of(commit, zone) for commit in reversed(co_authored)),
        skills=skills,
        network=work.network,
        quality=work.quality,
        merged=tuple(PullEvidence.of(pull, pull.merged_at, zone) for pull in reversed(work.merged)),
        reviewed=tuple(PullEvidence.of(review.pull, review.submitted_at, zone) for review in reversed(work.reviews)),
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
    evidence = tuple(Evidence.of(commit, zone) for commit in reversed(commits))
    skills = list_skills(commits, vocabulary)
    return Month(period, Tally.of(commits), Deferred(lambda: summarize_month(commits)), evidence, skills, pulls)


def _repository_work(
    name: str, commits: Sequence[Commit], zone: tzinfo, vocabulary: Vocabulary, overall: Skills
) -> RepositoryWork:
    months = statistics.by_month(commits, zone)
    languages = tuple(statistics.languages(commits))
    # Only a skill of the whole profile can be opened to its commits.
    skills = tuple(skill for skill in list_skills(commits, vocabulary) if skill in overall)
    return RepositoryWork(name, len(commits), min(months), max(months), len(months), languages, skills)
