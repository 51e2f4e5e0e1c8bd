"""A conversation outlives the audience that it began with, so what it remembers is checked at every turn."""

from bot.questions.context import ParseContext
from bot.questions.parser.conversation import ParseResult
from bot.questions.query import Clarification, ConversationState, Query, Reason


def enforce_visibility(reading: ParseResult, context: ParseContext) -> ParseResult:
    """Refuses a query about a person, repository or team that this audience cannot see, without naming it."""
    query = reading.outcome
    if isinstance(query, Query) and not _is_visible(query, context):
        return reading._replace(
            outcome=Clarification(Reason.NOT_VISIBLE), memory=ConversationState(awaits_person=bool(query.person))
        )
    return reading


def _is_visible(query: Query, context: ParseContext) -> bool:
    released_in = {
        period.releases.repository_id for period in (query.period, query.against) if period and period.releases
    }
    return (
        (query.person is None or context.directory.by_id(query.person) is not None)
        and {repository.id for repository in context.repositories}
        >= {*query.repositories, *released_in, *(key for key, _ in query.folders)}
        and query.team in ("", *context.teams)
    )
