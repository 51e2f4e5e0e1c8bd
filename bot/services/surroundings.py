"""The parts of a card that need more than the person's own commits: their network, and quality."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis import nearby
from bot.analysis.causes import keys_of
from bot.analysis.directory import Directory
from bot.analysis.network import closest_collaborators
from bot.analysis.organizations import Organizations, affiliations
from bot.analysis.quality.measures import Hindsight
from bot.analysis.quality.scatter import Norm
from bot.records import Commit, Person, ReviewGiven
from bot.reports.network import Network, describe_collaborators
from bot.reports.quality import Quality, build_quality
from bot.store.cache import Cache
from bot.store.hindsight import load_latest_changes, load_naming
from bot.store.network import load_active, load_authors, load_touches
from bot.store.pull_requests import load_reviews
from bot.store.spans import Between
from config.settings import Settings

_NORM_SAMPLE = 500
_MOST_NORMS = 5


@dataclass(frozen=True, slots=True)
class Scene:
    """One person's work in a period, and whom it is being described for."""

    connection: AsyncConnection
    revision: str
    audience: Audience
    directory: Directory
    person: Person
    between: Between | None
    commits: Sequence[Commit]
    """Written or co-written, oldest first."""

    @property
    def authored(self) -> list[Commit]:
        own = self.person.alias_ids
        return [commit for commit in self.commits if commit.author in own]

    def count_others(self, alias_ids: Iterable[int]) -> int:
        people = filter(None, map(self.directory.by_id, alias_ids))
        return len({person.id for person in people} - {self.person.id})


class Surroundings:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._norms = Cache(Norm, capacity=256)
        self._organizations = Cache(Organizations, capacity=4)

    async def network(self, scene: Scene, given: Sequence[ReviewGiven]) -> Network:
        """`given` are the person's own reviews."""
        person, commits, authored = scene.person, scene.commits, scene.authored
        received = await load_reviews(scene.connection, scene.audience, authors=person.alias_ids, between=scene.between)
        reviews = [*given, *received]
        overlaps = nearby.overlaps(authored, await self._touches(scene))
        ties = await asyncio.to_thread(closest_collaborators, person, scene.directory, commits, reviews, overlaps)
        repositories = list({each.repository for each in commits} | {review.pull.repository for review in given})
        authors = await load_authors(scene.connection, scene.audience, repositories, scene.between)
        names = affiliations(person, commits)
        return Network(
            collaborators=describe_collaborators(ties, person.name),
            shared_repositories=scene.count_others(authors),
            organization=names[0] if names else None,
            same_organization=await self._count_colleagues(scene, names) if names else None,
        )

    async def quality(self, scene: Scene) -> Quality | None:
        """None where nobody may see it: what is never measured cannot be shown by mistake."""
        if self._settings.quality == "nobody":
            return None
        authored = scene.authored
        keys = sorted({key for commit in authored for key in keys_of(commit)})
        repositories = Counter(commit.repository for commit in authored)
        hindsight = Hindsight(
            later=await load_naming(scene.connection, scene.audience, list(repositories), keys),
            norms={name: await self._norm(scene, name) for name, _ in repositories.most_common(_MOST_NORMS)},
            ai_tools=self._settings.ai_tools,
        )
        return await asyncio.to_thread(build_quality, scene.person, authored, hindsight)

    async def _touches(self, scene: Scene) -> list[nearby.Touch]:
        touches = []
        for stretch in await asyncio.to_thread(nearby.stretches, scene.authored):
            if between := scene.between:
                stretch = stretch._replace(start=max(stretch.start, between[0]), end=min(stretch.end, between[1]))
            touches += await load_touches(scene.connection, scene.audience, stretch, scene.person.alias_ids)
        return touches

    async def _count_colleagues(self, scene: Scene, names: Sequence[str]) -> int:
        organizations = await self._organizations.get(
            f"{scene.revision}:{scene.audience}", lambda: asyncio.to_thread(Organizations, scene.directory.people)
        )
        aliases = [alias.id for member in organizations.members_of(names) for alias in member.aliases]
        return scene.count_others(await load_active(scene.connection, scene.audience, aliases, scene.between))

    async def _norm(self, scene: Scene, repository: str) -> Norm:
        async def build() -> Norm:
            sample = await load_latest_changes(scene.connection, scene.audience, repository, _NORM_SAMPLE)
            return await asyncio.to_thread(Norm, sample)

        # Any audience that can see a repository sees all of it, so they share its norm.
        return await self._norms.get(f"{scene.revision}:{repository}", build)
