"""What the tools return. These keys are public over MCP: add to them, and never change one."""

from collections.abc import Iterable
from datetime import date, tzinfo
from typing import Self

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from bot.analysis.directory import Directory
from bot.analysis.importance import own_change
from bot.analysis.search_terms import Concept
from bot.records import Commit, CommitRole, Kind
from bot.reports.digest import Digest
from bot.reports.profile import Card
from bot.writing.details import quotation
from bot.writing.excerpts import as_quoted
from bot.writing.highlights import Highlight
from bot.writing.prose import Span, change_reference, plain, reference
from bot.writing.titles import commit_title, titled

ID_LENGTH = 12
MAX_NAMED = 50
_MAX_LISTED = 10
_MAX_MONTHS = 24
_DETAIL_LENGTH = 300


class Result(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class ChangeSummary(Result):
    sha: SkipJsonSchema[str] = Field(default="", exclude=True)
    id: str
    """The start of its commit's hash. Give it to `change` for the whole story."""
    reference: str
    """Its pull request's number, or else a short hash."""
    url: str | None
    repository: str
    title: str
    kind: Kind
    authors: list[str]
    landed: date
    release: str | None
    """The first release that holds it."""
    marks: list[str]
    """Any of: security, breaking, later reverted."""
    detail: str
    """A passage in its author's words."""
    lines: int | None = None
    part_of: str | None = None
    """The title of the larger change that it belongs to."""

    @classmethod
    def of_highlight(cls, highlight: Highlight, zone: tzinfo) -> Self:
        return cls(
            sha=highlight.shas[0],
            id=highlight.shas[0][:ID_LENGTH],
            reference=highlight.references[0].text,
            url=highlight.references[0].url,
            repository=highlight.repository,
            title=as_quoted(plain(highlight.heading)),
            kind=highlight.kind,
            authors=list(highlight.people[:_MAX_LISTED]),
            landed=highlight.landed_at.astimezone(zone).date(),
            release=highlight.release,
            marks=list(highlight.marks),
            detail=as_quoted(highlight.detail.text, _DETAIL_LENGTH) if highlight.detail else "",
        )

    @classmethod
    def of_commit(cls, commit: Commit, directory: Directory, zone: tzinfo, focus: Iterable[Concept] = ()) -> Self:
        change, author = commit.change or own_change(commit), directory.owner_of(commit.author)
        whole = plain(titled(change.title, change.label))
        marks = {"security": change.security, "breaking": change.breaking, "later reverted": commit.reverted}
        detail = quotation(commit.subject, f"{commit.body}\n\n{commit.pull_body}", list(focus), _DETAIL_LENGTH)
        link = change_reference(commit, change.pull_request) if change.pull_request else reference(commit)
        return cls(
            sha=commit.sha,
            id=commit.sha[:ID_LENGTH],
            reference=link.text,
            url=link.url,
            repository=commit.repository,
            title=as_quoted(plain(commit_title(commit))),
            kind=commit.kind,
            authors=[author.anonymous or author.name],
            landed=commit.landed_at.astimezone(zone).date(),
            release=commit.release,
            marks=[mark for mark, is_set in marks.items() if is_set],
            detail=as_quoted(detail, _DETAIL_LENGTH),
            lines=commit.lines if commit.changes else None,
            part_of=None if commit.role in (None, CommitRole.MAIN) else as_quoted(whole),
        )

    @property
    def link(self) -> Span:
        return Span(self.reference, self.url)


class ChangeDetails(Result):
    change: ChangeSummary
    description: str
    """What its pull request and commits say, without code, trailers and links."""
    co_authors: list[str]
    commits: int
    lines: int
    file_count: int
    files: list[str]
    """The most changed first."""
    closes: list[str]
    releases: dict[str, date]
    """The first that holds it, and if that is a pre-release or one package's, then the first full one."""
    causes: list[ChangeSummary]
    """What it reverts, or names as the cause of its bug."""
    mentions: list[ChangeSummary]
    """Other earlier changes whose numbers it names."""
    later: list[ChangeSummary]
    """Later changes that revert it, blame it or name its number. Others may have altered the same code."""


class Matches(Result):
    total: int
    """The commits that pass the filters and, where text was given, hold all its words."""
    changes: list[ChangeSummary]
    note: str = ""


class Count(Result):
    commits: int
    lines: int | None
    """Added plus deleted, without generated, vendored and lock files."""
    people: int


class Counts(Count):
    first: date | None
    last: date | None
    groups: dict[str, Count]
    note: str = ""


class Expert(Result):
    name: str
    commits: int
    lines: int
    latest: ChangeSummary


class Experts(Result):
    commits: int
    people: int
    experts: list[Expert]
    """Whom to ask first, going by how much of the subject each wrote and how lately. It is no measure of merit."""


class OpenPullRequest(Result):
    reference: str
    url: str | None
    repository: str
    title: str
    opened: date
    state: str


class ProfileResult(Result):
    name: str
    login: str | None
    start: date | None
    end: date | None
    commits: int
    features: int
    fixes: int
    lines: int | None
    co_authored: int | None
    pull_requests: int | None
    reviews: int | None
    """Null is unknown, not none."""
    created: list[str]
    """The repositories and folders that they started."""
    main_changes: list[ChangeSummary]
    """The most important first."""
    commits_by_repository: dict[str, int]
    commits_by_month: dict[str, int]
    """The latest 24 active months."""
    languages: list[str]
    skills: list[str]
    collaborators: list[str]
    open_pull_requests: list[OpenPullRequest] | None

    @classmethod
    def of(cls, card: Card, zone: tzinfo) -> Self:
        profile, tally, span = card.profile, card.profile.tally, card.profile.span
        open_pulls = [
            OpenPullRequest(
                reference=f"#{pull.number}",
                url=pull.url,
                repository=pull.repository,
                title=as_quoted(pull.title),
                opened=pull.opened_at.astimezone(zone).date(),
                state=pull.state,
            )
            for pull in profile.in_progress[:_MAX_LISTED]
        ]
        return cls(
            name=profile.person.name,
            login=profile.person.login,
            start=span and span.start,
            end=span and span.end,
            commits=tally.commits,
            features=tally.features,
            fixes=tally.bugs,
            lines=tally.lines if card.knows_lines else None,
            co_authored=card.co_authored,
            pull_requests=card.pull_requests,
            reviews=card.reviews,
            created=[f"{each.repository}:{each.path}".rstrip(":") for each in profile.created[:_MAX_LISTED]],
            main_changes=[ChangeSummary.of_highlight(each, zone) for each in profile.highlights],
            commits_by_repository={each.name: each.commits for each in profile.repositories[:_MAX_LISTED]},
            commits_by_month={month.period.code: month.tally.commits for month in profile.months[:_MAX_MONTHS]},
            languages=list(profile.languages)[:_MAX_LISTED],
            skills=list(profile.skills)[:_MAX_LISTED],
            collaborators=[f"{each.name}: {plain(each.reason)}" for each in profile.network.collaborators],
            open_pull_requests=None if card.in_progress is None else open_pulls,
        )


class ReleaseResult(Result):
    name: str
    repository: str
    date: date


class DigestResult(Result):
    start: date
    end: date
    commits: int
    features: int
    fixes: int
    lines: int
    people: int
    newcomer_count: int
    releases: list[ReleaseResult]
    """The latest first."""
    main_changes: list[ChangeSummary]
    """Security and breaking changes, then the most important features and fixes. `search` lists the rest."""
    contributors: list[str]
    """The first 50 in alphabetical order."""
    newcomers: list[str]
    """Those whose first commit in the scope landed in the period."""

    @classmethod
    def of(cls, digest: Digest, zone: tzinfo) -> Self:
        tally = digest.totals.tally
        return cls(
            start=digest.period.start,
            end=digest.period.end,
            commits=tally.commits,
            features=tally.features,
            fixes=tally.bugs,
            lines=tally.lines,
            people=digest.totals.contributors,
            newcomer_count=len(digest.newcomers),
            releases=[
                ReleaseResult(name=each.name, repository=each.repository, date=each.day)
                for each in digest.releases[:MAX_NAMED]
            ],
            main_changes=[ChangeSummary.of_highlight(each, zone) for each in digest.highlights],
            contributors=[each.name for each in digest.credits if each.tally.commits][:MAX_NAMED],
            newcomers=[each.name for each in digest.newcomers[:MAX_NAMED]],
        )


class RepositoryResult(Result):
    name: str
    url: str | None
    description: str | None
    branch: str | None
    fetched: date | None
    """Nothing later is known. Null until its history has been read."""
    latest_releases: dict[str, date]


class Overview(Result):
    today: date
    repository_count: int
    repositories: list[RepositoryResult]
    """The 50 largest."""
    teams: list[str]
