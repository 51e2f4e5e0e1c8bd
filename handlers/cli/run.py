"""Run a subcommand: open the services, dispatch its commands, and turn a failure into an exit status."""

import asyncio
import gc
import os
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import NoReturn

import typer

from bot.access import OPERATOR, PUBLIC
from bot.errors import CommitcardError
from bot.questions.query import ConversationState
from bot.reports.digest import Digest
from bot.reports.profile import Card
from bot.services.container import open_services
from bot.services.questions.service import Exchange
from bot.services.sync.importer import Progress
from bot.writing.prose import strong
from config.loading import BadSettings, load_settings, near_miss_warnings
from config.settings import Settings
from handlers.cli.options import OutputFormat
from handlers.cli.output import print_page, progress_bar, say
from handlers.commands.context import Context, Thread
from handlers.commands.dispatch import describe_bug, dispatch
from handlers.commands.parser import check_length
from handlers.commands.typed import tidy
from handlers.commands.types import (
    Ask,
    Command,
    Erase,
    Export,
    ExportGroup,
    FindProfile,
    PostDigest,
    PrintDigest,
    Rewrite,
    RewriteDigest,
    ShowGroup,
    ShowProfile,
    View,
)
from handlers.pages.elements import INCOMPLETE, NO_REPLY, Page, Purpose, paragraph
from handlers.pages.review import review_document


class _StandardError:
    def say(self, message: str) -> None:
        say(message)

    def progress(self, subject: str) -> AbstractContextManager[Progress]:
        return progress_bar(subject)


def run(action: Callable[[Context], Awaitable[object]], output_format: OutputFormat = OutputFormat.TEXT) -> None:
    """Run an action as the operator. Block Kit is laid out as Slack would get it, with pages and buttons."""
    tune_collector()
    settings = settings_or_exit()

    async def with_services() -> None:
        async with open_services(settings) as services:
            interactive = output_format is OutputFormat.BLOCKS
            await action(Context(services, OPERATOR, terminal=_StandardError(), interactive=interactive))

    try:
        asyncio.run(with_services())
        sys.stdout.flush()
    except typer.Exit:
        raise
    except CommitcardError as problem:
        _fail(str(problem))
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        say("Stopped. Nothing was lost.")
        sys.exit(130)
    except Exception as failure:
        if settings.debug:
            raise
        _fail(describe_bug(failure, settings))


def tune_collector() -> None:
    """Collect garbage less often: what imports made lives for good, and a sync makes many records but few cycles."""
    gc.freeze()
    # The young generations are kept small, since collecting one stops the event loop for as long as it takes.
    gc.set_threshold(10_000, 2, 400)
    gc.enable()


def settings_or_exit() -> Settings:
    try:
        settings = load_settings()
    except BadSettings as problem:
        _fail(str(problem))
    for warning in near_miss_warnings():
        say(warning)
    return settings


def _fail(message: str) -> NoReturn:
    say(message)
    raise typer.Exit(1)


async def page_or_exit(command: Command, context: Context) -> Page:
    page = await dispatch(command, context)
    if page.purpose is Purpose.ERROR:
        print_page(page)
        raise typer.Exit(1)
    return page


async def reply(command: Command, context: Context, output_format: OutputFormat = OutputFormat.TEXT) -> None:
    print_page(await page_or_exit(command, context), output_format)


async def print_profile(
    context: Context, words: str, view: View, output_format: OutputFormat, *, rewrite: bool = False
) -> None:
    words = tidy(check_length(words))
    found = await page_or_exit(FindProfile(words), replace(context, interactive=False))
    is_document = view is View.CARD and output_format is OutputFormat.MARKDOWN
    if isinstance(found.report, Digest):
        scope, period = found.report.scope.code, found.report.period
        shown: Command = ExportGroup(scope, period) if is_document else ShowGroup(scope, period, view)
        writing: Command = RewriteDigest(found.report)
    else:
        assert isinstance(found.report, Card)
        person, when = found.report.profile.person.id, found.report.profile.period
        view = View.CARD if output_format is OutputFormat.JSON else view
        shown, writing = Export(person, when) if is_document else ShowProfile(person, when, view), Rewrite(person, when)
    await _reply_after(writing if rewrite else None, shown, context, output_format)


async def _reply_after(writing: Command | None, shown: Command, context: Context, output_format: OutputFormat) -> None:
    """Have the model write its parts, and print the reply even if some of them failed."""
    written = await dispatch(writing, context) if writing else NO_REPLY
    print_page(written)
    if written.purpose is not Purpose.ERROR or written is INCOMPLETE:
        await reply(shown, context, output_format)
    if written.purpose is Purpose.ERROR:
        raise typer.Exit(1)


async def print_digest(
    context: Context,
    words: str,
    when: str | None,
    output_format: OutputFormat,
    *,
    thread: bool,
    channel: str | None,
    rewrite: bool,
) -> None:
    if channel is None:
        shown = PrintDigest(words, when, thread, as_document=output_format is OutputFormat.MARKDOWN)
        digest = (await page_or_exit(shown, context)).report if rewrite else None
        writing = RewriteDigest(digest) if isinstance(digest, Digest) else None
        return await _reply_after(writing, shown, context, output_format)
    from handlers.slack.workspace import open_workspace

    async with open_workspace(context.services) as workspace:
        in_slack = replace(context, channel=await workspace.poster.channel_id(channel), poster=workspace.poster)
        return await reply(PostDigest(words, when, channel), in_slack)


async def print_answers(
    context: Context, questions: Sequence[str], who: str | None, output_format: OutputFormat
) -> None:
    """Ask the questions as one conversation, which is not stored."""
    me = (await context.services.profiles.find(who, context.audience))[0].id if who else None
    context, state = replace(context, thread=Thread(), me=me), ConversationState()
    is_for_reading = output_format in (OutputFormat.TEXT, OutputFormat.MARKDOWN)
    for number, question in enumerate(questions):
        page = await page_or_exit(Ask(question, state), context)
        assert isinstance(page.report, Exchange)
        answer, state = page.report
        if len(questions) > 1 and is_for_reading:
            print(end="\n" * bool(number))
            print_page(Page(question, [paragraph(strong(f"{question} "))]), output_format)
        if answer.review and is_for_reading:
            print_page(review_document(answer.review), OutputFormat.MARKDOWN)
        else:
            print_page(page, output_format)


async def erase(context: Context, who: str, *, confirmed: bool) -> None:
    """Erase someone, after asking if there is someone at the terminal to ask."""
    if not confirmed and sys.stdin.isatty():
        say(f"{(await page_or_exit(Erase(who), context)).title} Type erase to go on.")
        if sys.stdin.readline().strip() != "erase":
            _fail("Nothing was erased.")
    await reply(Erase(who, confirmed=True), context)


async def serve_mcp(context: Context, *, public: bool) -> None:
    try:
        from handlers.mcp import build_server
    except ImportError:
        raise CommitcardError("The MCP SDK is missing; install Commitcard with its `mcp` extra.") from None
    await build_server(context.services.tools_for(PUBLIC if public else context.audience)).run_stdio_async()


async def copy_to(context: Context, address: str) -> None:
    rows = await context.services.health.copy_to(address)
    say(f"Copied {rows:,} rows. Set DATABASE_URL to that address, then start the bot. The SQLite file is unchanged.")
