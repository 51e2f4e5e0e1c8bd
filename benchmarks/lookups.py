"""Counts the requests that lookups make of the GitHub fake. Usage: python -m benchmarks.lookups"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.access import MEMBERS
from bot.reports.profile import Card
from bot.services.container import Services, open_services
from bot.services.sync.importer import Progress, Step, no_progress
from config.settings import Settings
from tests.fakes.github import FakeGitHub
from tests.fakes.history import History

LOGIN, MAIN = "adal", "acme/main"
_REPOSITORIES = 1100


class Cost(NamedTuple):
    api_requests: int
    git_requests: int
    repositories_fetched: int

    @classmethod
    def so_far(cls, github: FakeGitHub) -> "Cost":
        fetched = {call.path.partition(".git")[0] for call in github.git_requests}
        return cls(len(github.requests), len(github.git_requests), len(fetched))


def report(work: str, cost: Cost, target: str) -> None:
    counts = (
        f"{cost.api_requests:>5} API requests {cost.git_requests:>5} git requests {cost.repositories_fetched:>5} cloned"
    )
    print(f"{work:<46}{counts}   {target}".rstrip(), flush=True)


@asynccontextmanager
async def _installation() -> AsyncIterator[tuple[FakeGitHub, Services, Path]]:
    with TemporaryDirectory(prefix="commitcard-bench-") as folder:
        async with FakeGitHub() as github:
            github.add_user(LOGIN, emails=["ada@acme.test"])
            github.add_user("bokafor", emails=["boris@acme.test"])
            settings = Settings(data_dir=Path(folder, "data"), github_api_url=github.api_url, github_token=github.token)
            async with open_services(settings, github.clock.now, github.clock.sleep) as services:
                yield github, services, Path(folder)


def _host(github: FakeGitHub, folder: Path, name: str, commits: int, year: int, size_kb: int = 100) -> list[str]:
    history = History(folder / name)
    github.add_repository(name, history.path, size_kb=size_kb)
    steps = ({"message": f"Add part {n} of {name}", "at": f"{year}-03-{n % 28 + 1:02}T12:00Z"} for n in range(commits))
    return history.commits(list(steps))


async def _look_up(services: Services, progress: Progress = no_progress) -> Card:
    await services.lookup_runner.fetch((await services.lookups.request(LOGIN)).id, progress)
    return await _card(services)


async def _card(services: Services) -> Card:
    person, _ = await services.profiles.find(f"github:{LOGIN}", MEMBERS)
    return await services.profiles.card(person.id, None, MEMBERS)


async def usual_profile() -> None:
    async with _installation() as (github, services, folder):
        for name in (f"acme/part{number}" for number in range(5)):
            for sha in _host(github, folder, name, 60, 2025)[:20]:
                github.add_pull_request(name, "Add a part", author=LOGIN, merge_commit=sha)
                github.add_pull_request(name, "Help", author="bokafor", reviews=[LOGIN])
        card = await _look_up(services)
        report(f"Cold profile of {card.profile.tally.commits} commits", Cost.so_far(github), "target: 20 requests")


async def prolific_profile() -> None:
    async with _installation() as (github, services, folder):
        for number in range(_REPOSITORIES - 1):
            _host(github, folder, f"{LOGIN}/tool{number}", 1 + number % 3, 2016 + number % 10)
        _host(github, folder, MAIN, 400, 2019, size_kb=80_000)
        first: list[tuple[Cost, asyncio.Task[Card]]] = []

        def notice_the_first_card(step: Step) -> None:
            if step.done and not first:  # from here on, Slack shows a card
                first.append((Cost.so_far(github), asyncio.create_task(_card(services))))

        card = await _look_up(services, notice_the_first_card)
        cost, first_card = first[0]
        leading = (await first_card).profile.repositories[0].name
        report(f"First card, led by {leading}", cost, f"target: {MAIN}, 25 requests, 5 clones")
        report(f"All of {len(card.profile.repositories):,} repositories", Cost.so_far(github), "")
        github.requests.clear()
        github.git_requests.clear()
        github.clock.advance(2 * 3600)
        await _look_up(services)
        report("Refresh with nothing changed", Cost.so_far(github), "target: no git request")


if __name__ == "__main__":
    asyncio.run(usual_profile())
    asyncio.run(prolific_profile())
