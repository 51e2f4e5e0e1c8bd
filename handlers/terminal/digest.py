"""`digest`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.access import OPERATOR
from bot.analysis.period_words import parse_period
from bot.analysis.scopes import split_words
from bot.errors import CommitcardError
from bot.reports.digest import Digest, Totals
from bot.services.assembly import Services
from bot.writing.prose import plain
from handlers.pages.credits import credit_elements
from handlers.pages.digest import IN_THE_THREAD, digest_page, staleness
from handlers.terminal import output
from handlers.terminal.forms import Form
from handlers.terminal.running import say
from handlers.terminal.tracking import NOTHING_TRACKED


async def digest(
    services: Services, words: Sequence[str], when: str | None, form: Form, *, thread: bool, channel: str | None
) -> None:
    digests = services.digests
    reader = await digests.reader(OPERATOR.audience)
    if not reader.repositories:
        raise CommitcardError(NOTHING_TRACKED)
    names = split_words(" ".join(words))
    if when is None:
        scope, period = reader.scope_and_period(names, digests.today)
    else:
        scope, period = reader.scope(names), parse_period(when, digests.today)
    period = period or digests.last_month
    if channel is None:
        _print(await digests.compose(scope, period, OPERATOR.audience), form, thread=thread)
    else:
        from handlers.terminal.digest_post import post_digest

        await post_digest(services, channel, scope, period)


def _print(digest: Digest, form: Form, *, thread: bool) -> None:
    if form is Form.JSON:
        if note := staleness(digest):
            say(plain(note.text))
        output.print_json(_json(digest))
    elif thread:
        page = digest_page(digest, "below")
        output.print_page(replace(page, elements=[*page.elements, *credit_elements(digest.credits)]), form)
    else:
        output.print_page(digest_page(digest, IN_THE_THREAD if form is Form.BLOCKS else "under --thread"), form)


def _json(digest: Digest) -> dict[str, Any]:
    """These keys are public: add to them, and never change one."""
    return {
        "period": {"start": digest.period.start.isoformat(), "end": digest.period.end.isoformat()},
        "summary": plain(digest.headline),
        "totals": _totals(digest.totals),
        "previous_totals": digest.before and _totals(digest.before),
        "newcomers": [credit.name for credit in digest.newcomers],
        "thanks": digest.thanked,
        "repositories": digest.repositories,
        "stale": [repository.name for repository in digest.stale],
    }


def _totals(totals: Totals) -> dict[str, int]:
    tally = totals.tally
    return {
        "commits": tally.commits,
        "contributors": totals.contributors,
        "features": tally.features,
        "bugs": tally.bugs,
        "lines": tally.lines,
    }
