"""Finding one person's public work, with a token and without."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from pydantic import AliasPath, Field

from bot.sources.github import discovery, nodes, pull_requests, repositories, resources, search
from bot.sources.github.errors import Forbidden, NotFound, RateLimited, Rejected, Unavailable
from bot.sources.github.graph import Graph
from bot.sources.github.records import Account, Contributions, Listing, PullRequest, RemoteRepository
from bot.sources.github.transport import Transport

# Without a token each repository costs one of the hour's sixty requests.
_MOST_REPOSITORIES_WITHOUT_TOKEN = 30


class _Person(nodes.Node):
    login: str
    years: list[int] = Field(validation_alias=AliasPath("contributionsCollection", "contributionYears"))


async def by_graph(graph: Graph, transport: Transport, account: Account) -> Contributions:
    person = await graph.one("person", _Person, id=account.node_id)
    if person is None:
        raise NotFound
    account = replace(account, login=person.login)  # Search goes by login, and the old one may be a stranger's now.
    try:
        commits = await _commits(transport, account)
    except search.HiddenProfile:
        return Contributions(account, hidden=True)
    except (Unavailable, RateLimited, Rejected):
        commits = Listing((), complete=False)  # Here it is only a cross-check.

    committed_to = await discovery.committed_to(graph, account, person.years)
    merged = await graph.every("merged_by", nodes.PullRequest, size=50, id=account.node_id)
    reviewed = await search.pull_requests_by_graph(graph, search.reviewed_by(account.login))

    places = [*committed_to.items, *(pull.repository for pull in merged.items)]
    worked_in = {place.database_id: place.id for place in places if place.counts}
    worked_in |= {place.id: place.node_id for place in _originals(commits.items, account, trusted=worked_in)}
    wanted = {pull.repository.database_id: pull.repository.id for pull in reviewed.items if pull.repository.counts}
    wanted |= worked_in
    heads = await repositories.heads(graph, wanted.values())
    public = _public(heads.values())

    own = await pull_requests.completed(graph, (p for p in merged.items if p.repository.database_id in public))
    others = await pull_requests.completed(graph, (p for p in reviewed.items if p.repository.database_id in public))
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
    """The account's login has to be current."""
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
    found = await _named(transport, names[:_MOST_REPOSITORIES_WITHOUT_TOKEN])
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


async def _commits(transport: Transport, account: Account) -> Listing[resources.FoundCommit]:
    found = await search.commits(transport, account.login)
    public = (commit for commit in found.items if not commit.repository.private and not commit.repository.fork)
    return Listing(tuple(commit for commit in public if commit.is_by(account)), found.complete)


def _originals(
    commits: Iterable[resources.FoundCommit], account: Account, trusted: Collection[int]
) -> list[resources.Place]:
    """The repositories that hold these commits, less those that were uploaded again by someone else.

    A hash belongs to a repository that we know of by other means, else to the person's own, else to the oldest.
    """

    def claim(place: resources.Place) -> tuple[bool, bool, int]:
        return place.id not in trusted, not place.full_name.startswith(f"{account.login}/"), place.id

    holders: defaultdict[str, list[resources.Place]] = defaultdict(list)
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


def _placed(pulls: Iterable[resources.FoundPullRequest], ids: Mapping[str, int]) -> tuple[PullRequest, ...]:
    records = (pull.record(ids[pull.repository_name]) for pull in pulls if pull.repository_name in ids)
    return tuple(record for record in records if record)


def _has_review_by(pull: PullRequest, account: Account) -> bool:
    return any(review.reviewer and review.reviewer.id == account.id for review in pull.reviews or ())


def _addresses(commits: Iterable[resources.FoundCommit], account: Account) -> dict[str, Account]:
    return {commit.email.lower(): account for commit in commits if commit.email}
