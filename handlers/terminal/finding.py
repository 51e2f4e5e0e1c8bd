"""Finds a person for a terminal command, fetching them from GitHub on the spot if need be."""

from contextlib import suppress

from bot.access import OPERATOR
from bot.analysis.periods import Period
from bot.analysis.who import NoSinglePerson
from bot.errors import CommitcardError
from bot.records import LookUp, Person
from bot.services.assembly import Services
from bot.sources.github.errors import RateLimited
from handlers.replies.look_ups import nothing_found
from handlers.terminal.progress import progress_bar
from handlers.terminal.tracking import NOTHING_TRACKED


async def find(services: Services, words: str) -> tuple[Person, Period | None]:
    try:
        person, period = await services.profiles.find(words, OPERATOR.audience)
    except NoSinglePerson as problem:
        if problem.calls_for_a_look_up and services.look_ups.can_look_up(problem.login):
            return await _fetched(services, await services.look_ups.request(problem.login)), problem.period
        if not problem.candidates and not await services.tracking.repositories(OPERATOR.audience):
            raise CommitcardError(NOTHING_TRACKED) from None
        raise
    look_up = await services.look_ups.renew(person, words)
    return (await _fetched(services, look_up) if look_up else person), period


async def _fetch(services: Services, look_up: LookUp) -> LookUp:
    """Returns how it went, which includes any failure."""
    with suppress(CommitcardError), progress_bar(look_up.login) as progress:
        await services.fetcher.fetch(look_up.id, progress)
    return await services.look_ups.state(look_up.login) or look_up


async def _fetched(services: Services, look_up: LookUp) -> Person:
    """After a failure an earlier card still stands, and says that it is stale."""
    look_up = await _fetch(services, look_up)
    if look_up.not_before and look_up.whole and not look_up.finished_at:
        raise RateLimited(look_up.not_before)
    if person := await services.look_ups.person_found(look_up, OPERATOR.audience):
        return person
    raise nothing_found(look_up)
