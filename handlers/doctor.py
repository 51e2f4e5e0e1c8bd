"""The `doctor` command: check everything that the bot depends on, and say how to fix what fails. It posts nothing."""

import json
import re
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import aiohttp
from pydantic import BaseModel
from slack_sdk.web.async_client import AsyncWebClient

from bot.access import EVERYTHING, OPERATOR
from bot.errors import CommitcardError
from bot.services.container import Services, open_services
from bot.services.health import SAMPLE_AUTHOR, git_version, has_room, write_sample_repository
from bot.services.sync.importer import no_progress
from config.loading import BadSettings, load_settings, near_miss_warnings
from config.manifest import OPTIONAL_SCOPES, SCOPES
from config.redaction import Redactor
from config.settings import Settings
from handlers.commands.context import Context
from handlers.commands.dispatch import dispatch
from handlers.commands.types import ShowProfile
from handlers.pages.elements import Page
from handlers.sanitize import printable
from handlers.slack.api import Installation, SlackFailure, call, identify, make_client
from handlers.slack.app import socket_address
from handlers.slack.blocks import fit_message

_OLDEST_GIT = (2, 32)

_TIMEOUT = aiohttp.ClientTimeout(total=15)


_LOW_SHARE = 0.1
_NAMES_SHOWN = 3


class CheckStatus(StrEnum):
    OK = "ok"
    OFF = "off"
    WARNING = "warn"
    FAILURE = "FAIL"


class CheckResult(NamedTuple):
    status: CheckStatus
    text: str


async def _run_check(check: Awaitable[CheckResult]) -> CheckResult:
    """Run a check, and turn one of our errors into its result: they already say what to try."""
    try:
        return await check
    except CommitcardError as problem:
        return CheckResult(CheckStatus.FAILURE, str(problem))
    except OSError as failure:
        return CheckResult(CheckStatus.FAILURE, f"It could not be checked ({failure.strerror}).")


class Greeting(BaseModel):
    word: str


async def check_model(services: Services) -> CheckResult:
    if services.llm_writer is None:
        return CheckResult(
            CheckStatus.OFF, "The built-in writer is used; set COMMITCARD_MODEL to add a language model."
        )
    await services.llm_writer.llm.ask(Greeting, "Answer with the word that you are given.", "hello")
    return CheckResult(CheckStatus.OK, f"{services.settings.model} answers in the form asked for.")


async def run_doctor() -> bool:
    """Whether nothing failed."""
    try:
        settings = load_settings()
    except BadSettings as problem:
        _print("Settings", CheckResult(CheckStatus.FAILURE, f"{problem} The other checks need this fixed first."))
        return False
    redact, healthy = Redactor(settings), True
    async for subject, result in _results(settings):
        _print(subject, result._replace(text=redact(result.text)))
        healthy &= result.status is not CheckStatus.FAILURE
    return healthy


async def _results(settings: Settings) -> AsyncIterator[tuple[str, CheckResult]]:
    warning = " ".join(near_miss_warnings())
    yield (
        "Settings",
        CheckResult(CheckStatus.WARNING, warning)
        if warning
        else CheckResult(CheckStatus.OK, f"Data is in {settings.data_dir}."),
    )
    yield "Disk", check_disk(settings.data_dir)
    yield "Git", await _run_check(check_git())
    async for found in check_slack(settings):
        yield found
    async with AsyncExitStack() as stack:
        try:
            services = await stack.enter_async_context(open_services(settings))
        except CommitcardError as problem:
            yield (
                "Database",
                CheckResult(CheckStatus.FAILURE, f"{problem} Redis, GitHub and the model are checked after that."),
            )
            return
        yield (
            "Database",
            CheckResult(CheckStatus.OK, f"{services.health.database_name} is open, and its schema is current."),
        )
        yield "Redis", await check_redis(services)
        async for found in check_github(services):
            yield found
        yield "Model", await _run_check(check_model(services))


def _print(subject: str, result: CheckResult) -> None:
    print(f"{result.status:<5} {subject:<14} {printable(result.text)}", flush=True)


def check_disk(data_dir: Path) -> CheckResult:
    if not data_dir.is_dir():
        return CheckResult(CheckStatus.OK, "The data folder is yet to be made.")
    if has_room(data_dir):
        return CheckResult(CheckStatus.OK, "The data folder has room.")
    return CheckResult(
        CheckStatus.FAILURE, f"The disk of {data_dir} is full or takes no writes; free some space, or move the folder."
    )


async def check_git() -> CheckResult:
    version = await git_version()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_GIT:
        return CheckResult(CheckStatus.FAILURE, f"Version {version} is too old; install 2.32 or later.")
    return CheckResult(CheckStatus.OK, f"Version {version}.")


async def check_redis(services: Services) -> CheckResult:
    if services.settings.redis_url is None:
        return CheckResult(CheckStatus.OFF, "Each process keeps its own queue and cache; set REDIS_URL to share them.")
    if not (await services.health.dependencies())["redis"]:
        return CheckResult(
            CheckStatus.FAILURE, "It does not answer; start it, or fix the host, port and password in REDIS_URL."
        )
    return CheckResult(CheckStatus.OK, "It answers.")


async def check_slack(settings: Settings) -> AsyncIterator[tuple[str, CheckResult]]:
    if not (settings.slack_bot_token or settings.slack_app_token or settings.slack_signing_secret):
        yield (
            "Slack",
            CheckResult(CheckStatus.OFF, "Only the terminal works; docs/slack.md shows how to get the tokens."),
        )
        return
    async with aiohttp.ClientSession(timeout=_TIMEOUT) as session:
        try:
            client = make_client(settings, session)
            installation = await identify(client)
        except CommitcardError as problem:
            yield "Slack token", CheckResult(CheckStatus.FAILURE, str(problem))
            return
        yield "Slack token", CheckResult(CheckStatus.OK, f"Signed in to {installation.team_name}.")
        yield "Slack scopes", _check_scopes(installation)
        yield "Slack events", await _run_check(_check_events(settings, client))
        yield "Slack card", await _run_check(_check_card(settings, client))


def _check_scopes(installation: Installation) -> CheckResult:
    advice = "update the app from `commitcard manifest` and reinstall it"
    for status, scopes in ((CheckStatus.FAILURE, SCOPES), (CheckStatus.WARNING, OPTIONAL_SCOPES)):
        if missing := [f"{scope} ({use})" for scope, use in scopes.items() if scope not in installation.scopes]:
            rest = "" if status is CheckStatus.FAILURE else " All else works."
            return CheckResult(status, f"The app lacks {', '.join(missing)}; {advice}.{rest}")
    agent = " The agent view is on, so guests cannot use the app." if installation.is_agent else ""
    return CheckResult(CheckStatus.OK, f"All {len(SCOPES) + len(OPTIONAL_SCOPES)} are granted.{agent}")


async def _check_events(settings: Settings, client: AsyncWebClient) -> CheckResult:
    if settings.slack_app_token:
        await socket_address(client, settings.slack_app_token.get_secret_value())
        return CheckResult(CheckStatus.OK, "Slack accepts SLACK_APP_TOKEN for Socket Mode.")
    if settings.slack_signing_secret:
        return CheckResult(
            CheckStatus.OK, "HTTP mode. Only a request from Slack can show whether the signing secret is right."
        )
    return CheckResult(
        CheckStatus.FAILURE, "Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP mode."
    )


async def _check_card(settings: Settings, client: AsyncWebClient) -> CheckResult:
    card = await sample_card(settings)
    results = (
        (True, CheckResult(CheckStatus.OK, "Slack accepts a sample card.")),
        (
            False,
            CheckResult(
                CheckStatus.WARNING, "Slack refuses charts here, so cards show a sparkline; nothing needs fixing."
            ),
        ),
    )
    for charts, result in results:
        try:
            blocks = json.dumps(fit_message(card, charts=charts))
            await call(client.api_call("blocks.validate", data={"blocks": blocks}))
        except SlackFailure as failure:
            if failure.error != "invalid_blocks":
                return _unanswered(failure)
        else:
            return result
    return CheckResult(CheckStatus.FAILURE, "Slack refuses a sample card; upgrade Commitcard, or report this as a bug.")


def _unanswered(failure: SlackFailure) -> CheckResult:
    return CheckResult(CheckStatus.WARNING, f"Slack would not say ({failure.error}); run this again later.")


async def sample_card(settings: Settings) -> Page:
    with TemporaryDirectory(prefix="commitcard-") as folder:
        await write_sample_repository(Path(folder))
        apart = {"data_dir": Path(folder, "data"), "database_url": None, "redis_url": None, "model": None}
        async with open_services(settings.model_copy(update=apart | {"offline": True})) as services:
            await services.tracking.sync_source(OPERATOR, folder, no_progress, name="example/sample")
            person, _ = await services.profiles.find(SAMPLE_AUTHOR, OPERATOR.audience)
            return await dispatch(ShowProfile(person.id), Context(services, OPERATOR))


async def check_github(services: Services) -> AsyncIterator[tuple[str, CheckResult]]:
    if not services.settings.reads_github:
        yield (
            "GitHub",
            CheckResult(CheckStatus.OFF, "It is never contacted; unset COMMITCARD_OFFLINE to fetch from it."),
        )
        return
    budget = await _run_check(_check_rate_limit(services))
    yield "GitHub budget", budget
    if budget.status is not CheckStatus.FAILURE:
        yield "GitHub access", await _run_check(_check_access(services))


async def _check_rate_limit(services: Services) -> CheckResult:
    if (rate_limit := await services.health.github_rate_limit()) is None:
        return CheckResult(CheckStatus.OK, "This server reports no rate limit.")
    reset = datetime.fromtimestamp(rate_limit.reset, UTC)
    left = f"{rate_limit.remaining:,} of {rate_limit.limit:,} requests are left until {reset:%H:%M} UTC"
    if rate_limit.remaining < rate_limit.limit * _LOW_SHARE:
        return CheckResult(
            CheckStatus.WARNING, f"{left}; raise COMMITCARD_REFRESH_MINUTES, or give the bot a token of its own."
        )
    return CheckResult(CheckStatus.OK, f"{left}.")


async def _check_access(services: Services) -> CheckResult:
    if not services.settings.has_github_credentials:
        return CheckResult(CheckStatus.WARNING, "Private repositories and reviews are out of reach; set GITHUB_TOKEN.")
    tracked = [each for each in await services.tracking.repositories(EVERYTHING) if each.github_node]
    if lost := [each.name for each in await services.health.unreadable_on_github(tracked)]:
        listed = ", ".join(lost[:_NAMES_SHOWN]) + (" and more" if lost[_NAMES_SHOWN:] else "")
        advice = "let them read Contents, Metadata and Pull requests there, or untrack it"
        return CheckResult(CheckStatus.FAILURE, f"The credentials cannot read {listed}; {advice}.")
    return CheckResult(CheckStatus.OK, f"The credentials read every repository tracked from GitHub ({len(tracked):,}).")
