"""Short ways to drive the services."""

from contextlib import nullcontext, suppress
from types import SimpleNamespace

from bot.access import MEMBERS, OPERATOR
from bot.errors import CommitcardError
from bot.services.sync.importer import no_progress
from handlers.cli.json_output import profile_json
from handlers.commands.context import Context
from handlers.commands.profile import find
from handlers.commands.types import FindProfile


async def track(services, source="acme/core"):
    return await services.tracking.sync_source(OPERATOR, source, no_progress)


async def work_off(services):
    """Does what the scheduler would, until nothing is due."""
    for _ in range(3):
        due = await services.tracking.due()
        jobs = [services.poller.run()] if due.poll else []
        for job in (*jobs, *map(services.repository_sync.refresh, due.repositories)):
            with suppress(CommitcardError):
                await job
    assert await services.tracking.due() == (False, [])


async def card_of(services, words, audience=MEMBERS):
    """Finds someone as the terminal does, which looks a login up at once."""
    terminal = SimpleNamespace(progress=lambda _: nullcontext(no_progress))
    found = await find(FindProfile(words), Context(services, OPERATOR, terminal=terminal, interactive=False))
    return await services.profiles.card(found.report.profile.person.id, found.report.profile.period, audience)


async def json_of(services, words):
    return profile_json(await card_of(services, words))
