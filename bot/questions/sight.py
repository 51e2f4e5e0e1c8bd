"""A conversation outlives the audience that it began with, so what it remembers is checked at every turn."""

from bot.questions.query import Doubt, Memory, Query, Trouble
from bot.questions.reading.conversation import Reading
from bot.questions.world import World


def in_sight(reading: Reading, world: World) -> Reading:
    """Refuses a query about a person, repository or team that this audience cannot see, without naming it."""
    query = reading.outcome
    if isinstance(query, Query) and not _is_visible(query, world):
        return reading._replace(outcome=Doubt(Trouble.OUT_OF_SIGHT), memory=Memory(awaits_person=bool(query.person)))
    return reading


def _is_visible(query: Query, world: World) -> bool:
    return (
        (query.person is None or world.directory.by_id(query.person) is not None)
        and {repository.id for repository in world.repositories} >= set(query.repositories)
        and query.team in ("", *world.teams)
    )
