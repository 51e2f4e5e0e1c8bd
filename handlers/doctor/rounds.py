"""Runs the checks in order and prints each finding as it comes. One failure hides as few others as it can."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

from bot.errors import CommitcardError
from bot.services.assembly import open_services
from config.redaction import Redactor
from config.settings import Settings, load_settings, variables
from config.sources import BadSettings, doubts
from handlers.doctor.findings import Finding, Mark, outcome_of
from handlers.doctor.github import check_github
from handlers.doctor.machine import check_git, check_redis
from handlers.doctor.model import check_model
from handlers.doctor.slack import check_slack
from handlers.inert import printable


async def doctor() -> bool:
    """Whether nothing failed."""
    try:
        settings = load_settings()
    except BadSettings as problem:
        _print("Settings", Finding(Mark.FAILURE, f"{problem} The other checks need this mended first."))
        return False
    redact, healthy = Redactor(settings), True
    async for subject, finding in _findings(settings):
        _print(subject, finding._replace(text=redact(finding.text)))
        healthy &= finding.mark is not Mark.FAILURE
    return healthy


async def _findings(settings: Settings) -> AsyncIterator[tuple[str, Finding]]:
    doubt = " ".join(doubts(variables()))
    yield "Settings", Finding(Mark.WARNING, doubt) if doubt else Finding(Mark.OK, f"Data is in {settings.data_dir}.")
    yield "Git", await outcome_of(check_git())
    async for found in check_slack(settings):
        yield found
    async with AsyncExitStack() as stack:
        try:
            services = await stack.enter_async_context(open_services(settings))
        except CommitcardError as problem:
            yield "Database", Finding(Mark.FAILURE, f"{problem} Redis, GitHub and the model are checked after that.")
            return
        yield "Database", Finding(Mark.OK, f"{services.health.database_place} is open, and its schema is current.")
        yield "Redis", await check_redis(services)
        async for found in check_github(services):
            yield found
        yield "Model", await outcome_of(check_model(services))


def _print(subject: str, finding: Finding) -> None:
    print(f"{finding.mark:<5} {subject:<14} {printable(finding.text)}", flush=True)
