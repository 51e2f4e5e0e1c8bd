"""`profile --rewrite`: the terminal has no worker, so it does a card's model work itself."""

from collections import Counter

from bot.access import OPERATOR
from bot.analysis.periods import Period, month_label
from bot.errors import CommitcardError
from bot.reports.overlay import Piece, Task
from bot.services.assembly import Services
from bot.sources.model.errors import NoAnswer
from bot.store.model_answers import Outcome
from handlers.terminal.running import say


async def rewrite(services: Services, person_id: int, period: Period | None) -> bool:
    """Whether it got through all that was due."""
    if services.rewriter is None:
        raise CommitcardError("--rewrite needs a language model; set COMMITCARD_MODEL.")
    outcomes: Counter[Outcome] = Counter()
    try:
        async for tried in services.rewriter.rewrite(person_id, period, OPERATOR.audience, retry_failed=True):
            outcomes[tried.outcome] += 1
            why = "" if tried.outcome is Outcome.ACCEPTED else tried.detail
            say(f"{_name(tried.piece)}: {tried.outcome}. {why}".rstrip())
    except NoAnswer as problem:
        say(str(problem))
        return False
    if not outcomes:
        say("Nothing is due: each part is written already, or was rejected and will be tried again later.")
    return not outcomes[Outcome.FAILED]


def _name(piece: Piece) -> str:
    if piece.task is Task.RATING:
        return f"Rating of {piece.commits[0].reference.text}"
    return month_label(piece.commits[0].landed) if piece.task is Task.MONTH else "Summary"
