from datetime import UTC, datetime, timedelta

from bot.sources.github.records import Listing

START = datetime(2026, 1, 1, tzinfo=UTC)


def hour(number):
    return START + timedelta(hours=number)


def add_pulls(github, count, *, author="ada", repository="acme/core", **details):
    """Numbered from 1, and each merged at the hour of its number."""
    return [
        github.add_pull_request(repository, f"Change {n}", number=n, author=author, merged_at=hour(n), **details)
        for n in range(1, count + 1)
    ]


def add_commits(history, count, *, hours_apart=1, first_hour=0):
    times = (hour(first_hour + n * hours_apart).isoformat() for n in range(count))
    return history.commits([{"message": f"Step in {history.path.name}", "files": {}, "at": at} for at in times])


async def pages_of(client, name="acme/core", since=None, cursor=None):
    return [page async for page in client.pull_requests(await client.repository(name), since, cursor=cursor)]


def numbers(pages):
    return [pull.number for page in pages for pull in page.items]


def names(repositories):
    return [repository.name for repository in repositories]


def page_sizes(github, operation):
    return [call.arguments["first"] for call in github.requests if call.operation == operation]


async def whole(pages):
    read = [page async for page in pages]
    return Listing(tuple(item for page in read for item in page.items), all(page.complete for page in read))
