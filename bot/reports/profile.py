"""What one person did in a period."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo

from bot.analysis import statistics
from bot.analysis.periods import Period
from bot.analysis.statistics import Tally
from bot.records import Commit, JoinReason, LeftOut, Person
from bot.reports.evidence import Evidence
from bot.writing.monthly import summarize_month
from bot.writing.overview import write_overview
from bot.writing.prose import Prose


@dataclass(frozen=True, slots=True)
class Contributor:
    """A person as a card shows them, which is without any address."""

    id: int
    name: str
    login: str | None
    account_id: int | None
    other_names: tuple[str, ...]
    joins: dict[JoinReason, int]


@dataclass(frozen=True, slots=True)
class Month:
    period: Period
    tally: Tally
    summary: tuple[Prose, ...]
    named: frozenset[str]
    commits: tuple[Evidence, ...]
    """Newest first."""


@dataclass(frozen=True, slots=True)
class RepositoryWork:
    name: str
    commits: int
    first_month: date
    last_month: date
    active_months: int
    languages: tuple[str, ...]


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

    @property
    def commits(self) -> list[Evidence]:
        return [commit for month in self.months for commit in month.commits]

    @property
    def span(self) -> Period | None:
        """The period asked for, or else from the first commit to the last."""
        days = [commit.landed for commit in (*self.commits, *self.co_authored)]
        return self.period or (Period(min(days), max(days)) if days else None)

    @property
    def repository_names(self) -> list[str]:
        names = (*(work.name for work in self.repositories), *(commit.repository for commit in self.co_authored))
        return list(dict.fromkeys(names))


def build_profile(
    person: Person,
    join_reasons: Mapping[int, JoinReason],
    commits: Sequence[Commit],
    period: Period | None,
    zone: tzinfo,
) -> Profile:
    """`commits` are those that the person wrote or co-wrote in the period, oldest first."""
    authored, co_authored = statistics.split_credit(person, commits)
    months = statistics.by_month(authored, zone)
    repositories = statistics.grouped(authored, lambda commit: commit.repository)
    work = [_repository_work(name, own, zone) for name, own in repositories.items()]
    return Profile(
        person=_contributor(person, join_reasons),
        period=period,
        summary=write_overview(person.name, authored, co_authored, period, zone),
        tally=Tally.of(authored),
        months=tuple(_month(first_day, months[first_day], zone) for first_day in sorted(months, reverse=True)),
        repositories=tuple(sorted(work, key=lambda repository: (-repository.commits, repository.name))),
        languages=statistics.languages(authored),
        left_out=statistics.left_out(authored),
        co_authored=tuple(Evidence.of(commit, zone) for commit in reversed(co_authored)),
    )


def _contributor(person: Person, join_reasons: Mapping[int, JoinReason]) -> Contributor:
    names = dict.fromkeys(alias.name for alias in person.aliases if alias.name != person.name and "@" not in alias.name)
    joins = Counter(join_reasons[alias.id] for alias in person.aliases if alias.id in join_reasons)
    # A lone visible alias was joined to one that this audience must not learn of.
    visible_joins = dict(joins) if len(person.aliases) > 1 else {}
    return Contributor(
        person.id, person.name, person.login, person.account_id, tuple(filter(None, names)), visible_joins
    )


def _month(first_day: date, commits: Sequence[Commit], zone: tzinfo) -> Month:
    summary = summarize_month(commits)
    evidence = tuple(Evidence.of(commit, zone) for commit in reversed(commits))
    return Month(Period.month_of(first_day), Tally.of(commits), summary.paragraphs, summary.named, evidence)


def _repository_work(name: str, commits: Sequence[Commit], zone: tzinfo) -> RepositoryWork:
    months = statistics.by_month(commits, zone)
    return RepositoryWork(
        name, len(commits), min(months), max(months), len(months), tuple(statistics.languages(commits))
    )
