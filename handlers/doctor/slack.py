"""Checks of Slack. None of them posts anything."""

import json
from collections.abc import AsyncIterator

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from config.manifest import SCOPES
from config.settings import Settings
from handlers.doctor.findings import Finding, Mark, outcome_of
from handlers.doctor.sample import sample_card
from handlers.slack.api import SlackFailure, call, identify, make_client
from handlers.slack.fitting import to_blocks
from handlers.slack.transport import socket_address

_TIMEOUT = aiohttp.ClientTimeout(total=15)


async def check_slack(settings: Settings) -> AsyncIterator[tuple[str, Finding]]:
    if not (settings.slack_bot_token or settings.slack_app_token or settings.slack_signing_secret):
        yield "Slack", Finding(Mark.OFF, "Only the terminal works; docs/slack.md shows how to get the tokens.")
        return
    async with aiohttp.ClientSession(timeout=_TIMEOUT) as session:
        signed_in = await outcome_of(_token(settings, session))
        yield "Slack token", signed_in
        if signed_in.mark is Mark.OK:
            client = make_client(settings, session)
            yield "Slack scopes", await _scopes(client)
            yield "Slack events", await outcome_of(_events(settings, client))
            yield "Slack card", await outcome_of(_card(settings, client))


async def _token(settings: Settings, session: aiohttp.ClientSession) -> Finding:
    return Finding(Mark.OK, f"Signed in to {(await identify(make_client(settings, session))).team_name}.")


async def _scopes(client: AsyncWebClient) -> Finding:
    try:
        headers = {name.lower(): value for name, value in (await call(client.auth_test())).headers.items()}
    except SlackFailure as failure:
        return _unanswered(failure)
    granted = {scope.strip() for scope in headers.get("x-oauth-scopes", "").split(",")}
    if missing := [f"{scope} ({use})" for scope, use in SCOPES.items() if scope not in granted]:
        advice = "update the app from `commitcard manifest` and reinstall it"
        return Finding(Mark.FAILURE, f"The app lacks {', '.join(missing)}; {advice}.")
    return Finding(Mark.OK, f"All {len(SCOPES)} are granted.")


async def _events(settings: Settings, client: AsyncWebClient) -> Finding:
    if settings.slack_app_token:
        await socket_address(client, settings.slack_app_token.get_secret_value())
        return Finding(Mark.OK, "Slack accepts SLACK_APP_TOKEN for Socket Mode.")
    if settings.slack_signing_secret:
        return Finding(Mark.OK, "HTTP mode. Only a request from Slack can show whether the signing secret is right.")
    return Finding(Mark.FAILURE, "Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP mode.")


async def _card(settings: Settings, client: AsyncWebClient) -> Finding:
    card = await sample_card(settings)
    verdicts = (
        (True, Finding(Mark.OK, "Slack accepts a sample card.")),
        (False, Finding(Mark.WARNING, "Slack refuses charts here, so cards show a sparkline; nothing needs mending.")),
    )
    for charts, verdict in verdicts:
        try:
            blocks = json.dumps(to_blocks(card, charts=charts))
            await call(client.api_call("blocks.validate", data={"blocks": blocks}))
        except SlackFailure as failure:
            if failure.error != "invalid_blocks":
                return _unanswered(failure)
        else:
            return verdict
    return Finding(Mark.FAILURE, "Slack refuses a sample card; upgrade Commitcard, or report this as a bug.")


def _unanswered(failure: SlackFailure) -> Finding:
    return Finding(Mark.WARNING, f"Slack would not say ({failure.error}); run this again later.")
