"""Commands that run a language model's tasks in the terminal, which has no worker, and say how each went."""

from collections.abc import AsyncIterator

from bot.errors import CommitcardError
from bot.services.llm.worker import LlmError, LlmWorker, Outcome, TaskResult
from handlers.commands.context import Context, Routes
from handlers.commands.types import Rewrite, RewriteDigest
from handlers.pages.elements import INCOMPLETE, NO_REPLY, Page


async def rewrite(command: Rewrite, context: Context) -> Page:
    results = _worker(context).rewrite(command.person, command.period, context.audience, retry_failed=True)
    return await _report(results, context)


async def rewrite_digest(command: RewriteDigest, context: Context) -> Page:
    return await _report(_worker(context).rewrite_digest(command.digest, context.audience, retry_failed=True), context)


def _worker(context: Context) -> LlmWorker:
    if context.services.llm_worker is None:
        raise CommitcardError("--rewrite needs a language model; set COMMITCARD_MODEL.")
    return context.services.llm_worker


async def _report(results: AsyncIterator[TaskResult], context: Context) -> Page:
    assert context.terminal
    outcomes = set()
    try:
        async for task, outcome, detail in results:
            outcomes.add(outcome)
            context.terminal.say(f"{task.name}: {outcome}. {'' if outcome is Outcome.ACCEPTED else detail}".rstrip())
    except LlmError as problem:
        context.terminal.say(str(problem))
        return INCOMPLETE
    if not outcomes:
        return Page.message(
            "Nothing is due: each part is written already, or was rejected and will be tried again later."
        )
    return INCOMPLETE if Outcome.FAILED in outcomes else NO_REPLY


ROUTES: Routes = {Rewrite: rewrite, RewriteDigest: rewrite_digest}
