"""Short ways to drive the services."""

from contextlib import suppress

from bot.access import MEMBERS, OPERATOR
from bot.errors import CommitcardError
from bot.services.sync.progress import unwatched
from handlers.terminal.finding import find
from handlers.terminal.profile_json import profile_json


async def track(services, source="acme/core"):
    return await services.tracking.sync_source(OPERATOR, source, unwatched)


async def work_off(services):
    """Does what the scheduler would, until nothing is due."""
    for _ in range(3):
        due = await services.tracking.due()
        jobs = [services.survey.run()] if due.survey else []
        for job in (*jobs, *map(services.refresher.refresh, due.repositories)):
            with suppress(CommitcardError):
                await job
    assert await services.tracking.due() == (False, [])


async def card_of(services, words, audience=MEMBERS):
    person, period = await find(services, words)
    return await services.profiles.card(person.id, period, audience)


async def json_of(services, words):
    return profile_json(await card_of(services, words))
