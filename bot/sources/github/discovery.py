"""Find where one person has public work, step by step and the most important first, with a token and without."""

from collections import Counter, defaultdict
from collections.abc import AsyncGenerator, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from pydantic import AliasPath, Field

from bot.sources.github import accounts, graphql_types, pull_requests, repositories, search
from bot.sources.github.calendar import read_calendar
from bot.sources.github.errors import Forbidden, GitHubError, NotFound, RateLimited, Unavailable
from bot.sources.github.graphql import GraphQL, ResultPage
from bot.sources.github.limits import sparing
from bot.sources.github.records import Account, Contributions, Listing, PullRequest, RemoteRepository
from bot.sources.github.rest_types import FoundCommit, FoundPullRequest, RestRepositoryRef
from bot.sources.github.transport import Transport

_GITHUB_BEGAN = 2008
_HEADS_A_REQUEST = 100
# With a token, commit search only checks the calendar. Without one it is all that there is.
_PAGES_OF_A_CHECK = 40
_PAGES_OF_A_SEARCH = 100
# Without a token each repository costs one of the hour's sixty requests. Only these few may use the last of them.
_NAMED_AT_ANY_COST = 3

Steps = AsyncGenerator[Contributions]


class _Person(graphql_types.Node):
    login: str
    years: list[int] = Field(validation_alias=AliasPath("contributionsCollection", "contributionYears"))


class Discovery:
    """One search for an account's work. Its attributes are final once `steps` has ended."""

    def __init__(
        self, account: Account, anonymous: Transport, graphql: GraphQL | None, known: Iterable[RemoteRepository]
    ) -> None:
        """`known` are those that an earlier search found. Without a token, the budget goes to the others first."""
        self.account = account
        self.hidden = False
        self.complete = True
        """Whether nothing is known to be missing."""
        self.exhaustive = True
        """Whether a repository that was not found holds no work of theirs."""
        self._anonymous, self._graphql = anonymous, graphql
        self._known = {each.name: each for each in known}
        self._found: dict[str, RemoteRepository] = {}
        self._committed_to: set[int] = set()
        self._pulls_seen: set[tuple[int, int]] = set()

    @property
    def repository_ids(self) -> list[int]:
        return [each.id for each in self._found.values()]

    async def steps(self) -> Steps:
        """Yield what each step adds. Nothing is asked of GitHub until the next step is."""
        if self.account.organization or self.account.bot:
            return
        try:
            if self._graphql is None:
                await self._renew_login(self._anonymous)
            async for step in self._with_token(self._graphql) if self._graphql else self._without_token():
                yield step
        except search.HiddenProfile:
            self.hidden = True
        except NotFound:
            raise NotFound(self.account.login) from None
        self.exhaustive &= self.complete and not self.hidden

    async def _with_token(self, graphql: GraphQL) -> Steps:
        years = await self._years(graphql)
        latest = await self._latest_commits(graphql.transport)
        calendar = await read_calendar(graphql, self.account, years)
        busiest = calendar.commits.most_common()
        first = await self._step(graphql, dict(busiest[:_HEADS_A_REQUEST]))
        yield replace(first, addresses=self._addresses(latest.items if latest else ()))
        yield await self._pull_requests(graphql, calendar.commits)
        for start in range(_HEADS_A_REQUEST, len(busiest), _HEADS_A_REQUEST):
            yield await self._step(graphql, dict(busiest[start : start + _HEADS_A_REQUEST]))

        try:
            hits = await self._commits(graphql.transport, _PAGES_OF_A_CHECK)
        except GitHubError:
            hits, self.complete = Listing((), complete=False), False
        originals = _originals(hits.items, self.account, trusted=self._committed_to)
        found = await self._step(graphql, {place.node_id: count for place, count in originals})
        yield replace(found, addresses=self._addresses(hits.items))
        self.complete &= calendar.complete or hits.complete
        self.exhaustive = hits.complete

        if not self.complete or (latest and await self._shows_more_to_anyone(latest.total)):
            async for step in self._what_the_token_missed():
                yield step

    async def _years(self, graphql: GraphQL) -> Sequence[int]:
        """Return the years with contributions, and learn the present login: the old one may be a stranger's now."""
        try:
            person = await graphql.one("person", _Person, id=self.account.node_id)
        except (Forbidden, Unavailable):
            await self._renew_login(graphql.transport)
            return range(graphql.clock.now().year, _GITHUB_BEGAN - 1, -1)
        if person is None:
            raise NotFound
        self.account = replace(self.account, login=person.login)
        return person.years

    async def _renew_login(self, transport: Transport) -> None:
        if (current := await accounts.account_by_id(transport, self.account.id)) is None:
            raise NotFound
        self.account = current

    async def _latest_commits(self, transport: Transport) -> ResultPage[FoundCommit] | None:
        try:
            return await search.latest_commits(transport, self.account.login)
        except GitHubError:
            return None

    async def _step(self, graphql: GraphQL, commits: Mapping[str, int]) -> Contributions:
        """Ask for the state of the repositories that are new. `commits` are the person's, by node id."""
        unknown = [node for node in commits if node not in self._found]
        try:
            heads = await repositories.heads(graphql, unknown)
        except Forbidden:
            heads = {}
        self.complete &= len(heads) == len(unknown)
        return self._add(heads.values(), commits)

    def _add(self, remotes: Iterable[RemoteRepository | None], commits: Mapping[str, int]) -> Contributions:
        """Return the repositories that are new, or newly known to hold commits of the person's."""
        new = {each.node_id: each for each in remotes if each and not (each.private or each.fork)}
        self._found |= new
        counts = {self._found[node].id: count for node, count in commits.items() if count and node in self._found}
        counts = {key: count for key, count in counts.items() if key not in self._committed_to}
        self._committed_to |= counts.keys()
        told = (self._found[node] for node in commits if node in self._found)
        return Contributions(tuple(each for each in told if each.node_id in new or each.id in counts), counts)

    async def _pull_requests(self, graphql: GraphQL, on_calendar: Counter[str]) -> Contributions:
        node_ids: dict[int, str] = {}

        async def public(listing: Listing[graphql_types.PullRequestNode]) -> Sequence[PullRequest]:
            nodes = [node for node in listing.items if node.repository.counts]
            node_ids.update({node.repository.database_id: node.repository.id for node in nodes})
            whole = await pull_requests.completed(graphql, nodes)
            self.complete &= listing.complete and whole.complete
            return whole.items

        own: Sequence[PullRequest] = ()
        reviewed: Sequence[PullRequest] = ()
        try:
            node = graphql_types.PullRequestNode
            own = await public(await graphql.all_items("pulls_by", node, size=50, id=self.account.node_id))
            others = await search.pull_requests_by_graphql(graphql, search.reviewed_by(self.account.login))
            reviewed = [pull for pull in await public(others) if pull.merged_at and pull.has_review_by(self.account)]
        except (Forbidden, Unavailable):
            self.complete = False
        merged = Counter(node_ids[pull.repository_id] for pull in own if pull.merged_at)
        places = (node_ids[pull.repository_id] for pull in (*own, *reviewed) if not pull.is_abandoned)
        step = await self._step(graphql, {node: max(on_calendar[node], merged[node]) for node in places})
        return self._with_pulls(step, own, reviewed)

    def _with_pulls(
        self, step: Contributions, own: Iterable[PullRequest], reviewed: Iterable[PullRequest]
    ) -> Contributions:
        ids = set(self.repository_ids)

        def unseen(pulls: Iterable[PullRequest]) -> tuple[PullRequest, ...]:
            kept = tuple(pull for pull in pulls if pull.repository_id in ids and pull.key not in self._pulls_seen)
            self._pulls_seen.update(pull.key for pull in kept)
            return kept

        return replace(step, pull_requests=unseen(own), reviewed=unseen(reviewed))

    async def _shows_more_to_anyone(self, commits_seen: int) -> bool:
        """Whether an organisation keeps public work from the token, as one with an IP allow list does, unannounced."""
        anonymously = await self._latest_commits(self._anonymous)
        self.exhaustive &= anonymously is not None
        return anonymously is not None and anonymously.total > commits_seen

    async def _what_the_token_missed(self) -> Steps:
        self.complete = True
        try:
            async for step in self._without_token():
                yield step
        except GitHubError:
            self.complete = False

    async def _without_token(self) -> Steps:
        hits = await self._commits(self._anonymous, _PAGES_OF_A_CHECK if self._graphql else _PAGES_OF_A_SEARCH)
        own = await search.pull_requests_by_rest(self._anonymous, search.opened_by(self.account.login))
        merged = Counter(pull.repository_name for pull in own.items if pull.landed_at)
        trusted = {hit.repository.id for hit in hits.items if hit.repository.full_name in merged} | self._committed_to
        originals = Counter({place.full_name: count for place, count in _originals(hits.items, self.account, trusted)})
        busiest = (originals | merged).most_common()
        first = await self._named(dict(busiest[:_NAMED_AT_ANY_COST]))
        yield replace(first, addresses=self._addresses(hits.items))

        others = await search.pull_requests_by_rest(self._anonymous, search.reviewed_by(self.account.login))
        self.complete &= hits.complete and own.complete and others.complete
        reviewed = [pull for pull in others.items if pull.landed_at]
        elsewhere = (pull.repository_name for pull in (*own.items, *reviewed) if pull.landed_at or pull.is_open)
        with sparing():
            rest = await self._named(
                dict(busiest) | {name: merged[name] for name in elsewhere if name not in originals}
            )
        yield self._with_pulls(rest, self._placed(own.items), self._placed(reviewed))

    async def _named(self, commits: Mapping[str, int]) -> Contributions:
        """Ask one by one for the repositories that are new, while the budget lasts. `commits` are by name."""
        found = {each.name: each for each in self._found.values()}
        new: dict[str, RemoteRepository | None] = {}
        for name in sorted((name for name in commits if name not in found), key=self._known.__contains__):
            try:
                new[name] = await repositories.named_by_rest(self._anonymous, name)
            except Forbidden:
                self.complete = False
            except RateLimited:
                new[name] = self._known.get(name)
                if not (self._found or any(new.values())):
                    raise
                self.complete &= name in self._known
        remotes = found | new
        counts = {remote.node_id: count for name, count in commits.items() if (remote := remotes.get(name))}
        return self._add(new.values(), counts)

    def _placed(self, pulls: Iterable[FoundPullRequest]) -> list[PullRequest]:
        ids = {each.name: each.id for each in self._found.values()}
        return [pull.record(ids[pull.repository_name]) for pull in pulls if pull.repository_name in ids]

    async def _commits(self, transport: Transport, most_pages: int) -> Listing[FoundCommit]:
        found = await search.commits(transport, self.account.login, most_pages)
        return replace(found, items=tuple(filter(self._counts, found.items)))

    def _counts(self, hit: FoundCommit) -> bool:
        return hit.is_by(self.account) and not (hit.repository.private or hit.repository.fork)

    def _addresses(self, hits: Iterable[FoundCommit]) -> frozenset[str]:
        return frozenset(hit.email.lower() for hit in hits if hit.email and self._counts(hit))


def _originals(
    hits: Sequence[FoundCommit], account: Account, trusted: Collection[int]
) -> list[tuple[RestRepositoryRef, int]]:
    """Return the repositories that are no uploaded copies, each with its number of these commits.

    A copy may have new hashes, so a commit is known by its time and subject. It belongs to a repository that we know
    of by other means, else to the person's own, else to the oldest. A copy is one that mostly holds others' commits.
    """

    def claim(place: RestRepositoryRef) -> tuple[bool, bool, int]:
        return place.id not in trusted, not place.full_name.startswith(f"{account.login}/"), place.id

    holders: defaultdict[tuple[datetime, str], list[RestRepositoryRef]] = defaultdict(list)
    for hit in hits:
        holders[hit.authored_at, hit.message.partition("\n")[0]].append(hit.repository)
    held = Counter(hit.repository.id for hit in hits)
    firsts = [(min(places, key=claim), places) for places in holders.values()]
    own = Counter(place.id for first, places in firsts for place in places if place.id == first.id)
    places = {first.id: first for first, _ in firsts}
    return [(place, held[key]) for key, place in places.items() if 2 * own[key] > held[key]]
