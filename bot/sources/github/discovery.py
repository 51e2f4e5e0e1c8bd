"""Find one person's public work, with a token and without."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from pydantic import AliasPath, Field

from bot.sources.github import graphql_types, pull_requests, repositories, rest_types, search
from bot.sources.github.errors import Forbidden, NotFound, RateLimited, RequestRejected, Unavailable
from bot.sources.github.graphql import GraphQL
from bot.sources.github.records import Account, Contributions, Listing, PullRequest, RemoteRepository
from bot.sources.github.transport import Transport

_MAX_LISTED = 100  # The list has no cursor.
_SECOND = timedelta(seconds=1)

# Without a token each repository costs one of the hour's sixty requests.
_MAX_REPOSITORIES_WITHOUT_TOKEN = 30


class _Window(NamedTuple):
    start: datetime
    end: datetime

    def halves(self) -> list["_Window"]:
        middle = (self.start + (self.end - self.start) / 2).replace(microsecond=0)
        return [_Window(self.start, middle), _Window(middle + _SECOND, self.end)]


class _Entry(graphql_types.Node):
    repository: graphql_types.RepositoryRefNode


class _Collection(graphql_types.Node):
    total: int = Field(validation_alias=AliasPath("contributionsCollection", "totalRepositoriesWithContributedCommits"))
    entries: list[_Entry] = Field(
        validation_alias=AliasPath("contributionsCollection", "commitContributionsByRepository")
    )

    @property
    def overflows(self) -> bool:
        return self.total > len(self.entries) >= _MAX_LISTED


async def _calendar_repositories(
    graphql: GraphQL, account: Account, years: Iterable[int]
) -> Listing[graphql_types.RepositoryRefNode]:
    windows = [
        _Window(datetime(year, 1, 1, tzinfo=UTC), datetime(year, 12, 31, 23, 59, 59, tzinfo=UTC)) for year in years
    ]
    places: dict[str, graphql_types.RepositoryRefNode] = {}
    complete = True
    while windows:
        questions = {
            window: {"user": account.node_id, "from": window.start.isoformat(), "to": window.end.isoformat()}
            for window in windows
        }
        answers = await graphql.batch("calendar", _Collection, questions, size=10)
        windows = []
        for window in questions:
            collection = answers.get(window)
            if collection:
                places |= {entry.repository.id: entry.repository for entry in collection.entries}
                if not collection.overflows:
                    continue
            # Splitting always cures an overflow, but a failure only sometimes, so that gives up sooner.
            if window.end - window.start > timedelta(days=1 if collection else 100):
                windows += window.halves()
            else:
                complete = False
    return Listing(tuple(places.values()), complete)


class _Person(graphql_types.Node):
    login: str
    years: list[int] = Field(validation_alias=AliasPath("contributionsCollection", "contributionYears"))


async def by_graphql(graphql: GraphQL, transport: Transport, account: Account) -> Contributions:
    person = await graphql.one("person", _Person, id=account.node_id)
    if person is None:
        raise NotFound
    account = replace(account, login=person.login)  # Search goes by login, and the old one may be a stranger's now.
    try:
        commits = await _commits(transport, account)
    except search.HiddenProfile:
        return Contributions(account, hidden=True)
    except (Unavailable, RateLimited, RequestRejected):
        commits = Listing((), complete=False)  # Here it is only a cross-check.

    committed_to = await _calendar_repositories(graphql, account, person.years)
    merged = await graphql.all_items("merged_by", graphql_types.PullRequestNode, size=50, id=account.node_id)
    reviewed = await search.pull_requests_by_graphql(graphql, search.reviewed_by(account.login))

    places = [*committed_to.items, *(pull.repository for pull in merged.items)]
    worked_in = {place.database_id: place.id for place in places if place.counts}
    worked_in |= {place.id: place.node_id for place in _originals(commits.items, account, trusted=worked_in)}
    wanted = {pull.repository.database_id: pull.repository.id for pull in reviewed.items if pull.repository.counts}
    wanted |= worked_in
    heads = await repositories.heads(graphql, wanted.values())
    public = _public(heads.values())

    own = await pull_requests.completed(graphql, (p for p in merged.items if p.repository.database_id in public))
    others = await pull_requests.completed(graphql, (p for p in reviewed.items if p.repository.database_id in public))
    complete = all(listing.complete for listing in (commits, committed_to, merged, reviewed, own, others))
    return Contributions(
        account,
        repositories=tuple(repository for repository in public.values() if repository.id in worked_in),
        only_reviewed_in=tuple(repository for repository in public.values() if repository.id not in worked_in),
        pull_requests=own.items,
        reviewed=tuple(pull for pull in others.items if _has_review_by(pull, account)),
        addresses=_addresses(commits.items, account),
        incomplete=not complete or len(heads) < len(wanted),
    )


async def by_rest(transport: Transport, account: Account) -> Contributions:
    """Find an account's work without a token. The account's login has to be current."""
    try:
        commits = await _commits(transport, account)
        merged = await search.pull_requests_by_rest(transport, search.merged_by(account.login))
        reviewed = await search.pull_requests_by_rest(transport, search.reviewed_by(account.login))
    except search.HiddenProfile:
        return Contributions(account, hidden=True)

    worked_in = Counter(pull.repository_name for pull in merged.items)
    trusted = {commit.repository.id for commit in commits.items if commit.repository.full_name in worked_in}
    originals = {place.full_name for place in _originals(commits.items, account, trusted)}
    worked_in.update(name for commit in commits.items if (name := commit.repository.full_name) in originals)
    busiest = [name for name, _ in worked_in.most_common()]
    names = list(dict.fromkeys(busiest + [pull.repository_name for pull in reviewed.items]))
    found = await _named(transport, names[:_MAX_REPOSITORIES_WITHOUT_TOKEN])
    public = _public(found.values())
    ids = {name: repository.id for name, repository in found.items() if repository and repository.id in public}
    worked_in_ids = {ids[name] for name in worked_in if name in ids}
    return Contributions(
        account,
        repositories=tuple(repository for repository in public.values() if repository.id in worked_in_ids),
        only_reviewed_in=tuple(repository for repository in public.values() if repository.id not in worked_in_ids),
        pull_requests=_placed(merged.items, ids),
        reviewed=_placed(reviewed.items, ids),
        addresses=_addresses(commits.items, account),
        incomplete=not (commits.complete and merged.complete and reviewed.complete) or len(found) < len(names),
    )


async def _commits(transport: Transport, account: Account) -> Listing[rest_types.FoundCommit]:
    found = await search.commits(transport, account.login)
    public = (commit for commit in found.items if not commit.repository.private and not commit.repository.fork)
    return Listing(tuple(commit for commit in public if commit.is_by(account)), found.complete)


def _originals(
    commits: Iterable[rest_types.FoundCommit], account: Account, trusted: Collection[int]
) -> list[rest_types.RestRepositoryRef]:
    """Return the repositories that hold these commits, less those that were uploaded again by someone else.

    A hash belongs to a repository that we know of by other means, else to the person's own, else to the oldest.
    """

    def claim(place: rest_types.RestRepositoryRef) -> tuple[bool, bool, int]:
        return place.id not in trusted, not place.full_name.startswith(f"{account.login}/"), place.id

    holders: defaultdict[str, list[rest_types.RestRepositoryRef]] = defaultdict(list)
    for commit in commits:
        holders[commit.sha].append(commit.repository)
    originals = (min(places, key=claim) for places in holders.values())
    return list({place.id: place for place in originals}.values())


async def _named(transport: Transport, names: Iterable[str]) -> dict[str, RemoteRepository | None]:
    found = {}
    for name in names:
        try:
            found[name] = await repositories.named_by_rest(transport, name)
        except Forbidden:  # One blocked repository should not cost the whole card.
            continue
    return found


def _public(found: Iterable[RemoteRepository | None]) -> dict[int, RemoteRepository]:
    kept = (repository for repository in found if repository and not repository.private and not repository.fork)
    return {repository.id: repository for repository in sorted(kept, key=lambda repository: repository.id)}


def _placed(pulls: Iterable[rest_types.FoundPullRequest], ids: Mapping[str, int]) -> tuple[PullRequest, ...]:
    records = (pull.record(ids[pull.repository_name]) for pull in pulls if pull.repository_name in ids)
    return tuple(record for record in records if record)


def _has_review_by(pull: PullRequest, account: Account) -> bool:
    return any(review.reviewer and review.reviewer.id == account.id for review in pull.reviews or ())


def _addresses(commits: Iterable[rest_types.FoundCommit], account: Account) -> dict[str, Account]:
    return {commit.email.lower(): account for commit in commits if commit.email}
