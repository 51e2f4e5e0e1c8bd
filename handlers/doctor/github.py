"""Checks of GitHub: the credentials, what they reach, and how much of the budget is left."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

from bot.access import MEMBERS
from bot.services.assembly import Services
from handlers.doctor.findings import Finding, Mark, outcome_of

_LOW_SHARE = 0.1
_NAMES_SHOWN = 3


async def check_github(services: Services) -> AsyncIterator[tuple[str, Finding]]:
    if not services.settings.reads_github:
        yield "GitHub", Finding(Mark.OFF, "It is never contacted; unset COMMITCARD_OFFLINE to fetch from it.")
        return
    budget = await outcome_of(_budget(services))
    yield "GitHub budget", budget
    if budget.mark is not Mark.FAILURE:
        yield "GitHub access", await outcome_of(_access(services))


async def _budget(services: Services) -> Finding:
    if (allowance := await services.health.github.allowance()) is None:
        return Finding(Mark.OK, "This server reports no rate limit.")
    reset = datetime.fromtimestamp(allowance.reset, UTC)
    left = f"{allowance.remaining:,} of {allowance.limit:,} requests are left until {reset:%H:%M} UTC"
    if allowance.remaining < allowance.limit * _LOW_SHARE:
        return Finding(Mark.WARNING, f"{left}; raise COMMITCARD_REFRESH_MINUTES, or give the bot a token of its own.")
    return Finding(Mark.OK, f"{left}.")


async def _access(services: Services) -> Finding:
    if not services.settings.has_github_credentials:
        return Finding(Mark.WARNING, "Private repositories and reviews are out of reach; set GITHUB_TOKEN.")
    tracked = await services.tracking.repositories(MEMBERS)
    names = {each.github_node: each.name for each in tracked if each.github_node}
    seen = await services.health.github.heads(names)
    if lost := [name for node, name in names.items() if not seen.get(node)]:
        listed = ", ".join(lost[:_NAMES_SHOWN]) + (" and more" if lost[_NAMES_SHOWN:] else "")
        advice = "let them read Contents, Metadata and Pull requests there, or untrack it"
        return Finding(Mark.FAILURE, f"The credentials cannot read {listed}; {advice}.")
    return Finding(Mark.OK, f"The credentials read every repository tracked from GitHub ({len(names):,}).")
