"""Replies to questions that only the asker reads."""

from itertools import islice

from bot.access import MEMBERS, PUBLIC, Audience
from bot.analysis.period_words import period_from
from bot.questions.memory import decode_memory
from bot.questions.query import Memory
from bot.services.assembly import Services
from bot.services.questions.asking import Asker, Exchange
from bot.services.questions.conversations import private_key
from handlers.commands.cards import Share
from handlers.commands.privacy import MENTION
from handlers.commands.questions import Ask, AskAbout
from handlers.pages.answer import answer_page
from handlers.pages.elements import Page
from handlers.replies.context import Context
from handlers.replies.identity import linked_person
from handlers.replies.tracking import nothing_tracked

_MOST_LINKS = 4


async def asker_of(context: Context, question: str, readers: Audience | None = None) -> Asker:
    """With `readers`, the answer is for a channel: for its least trusted reader, and never more than the asker sees."""
    audience = readers if readers and context.viewer.member else context.audience
    links = await _links(context, question)
    own = (await context.services.linking.standing(context.viewer)).record
    return Asker(audience, is_private=readers is None, links=links, verified_as=own.id if own else None)


async def _links(context: Context, question: str) -> dict[str, int]:
    """The person behind `me` and behind each `<@U123>`. Whether the readers may know of them is checked later."""
    words = dict.fromkeys(["me", *(match[0] for match in MENTION.finditer(question))])
    people = {word: await linked_person(word, context) for word in islice(words, _MOST_LINKS)}
    return {word: person.id for word, person in people.items() if person}


async def exchange_privately(command: Ask, context: Context) -> Exchange:
    services, user = context.services, context.viewer.id
    memory = decode_memory(command.memory) if command.memory else await services.conversations.recall_private(user)
    exchange = await services.questions.ask(command.question, memory, await asker_of(context, command.question))
    await services.conversations.remember(exchange.memory, private_key(user))
    return exchange


async def page_of(exchange: Exchange, context: Context, audience: Audience, *, threaded: bool = True) -> Page:
    repositories = await context.services.tracking.repositories(audience)
    if repositories:
        return answer_page(exchange, repositories, threaded=threaded)
    if audience == context.audience:
        return nothing_tracked(context)
    return Page.saying("Guests may read this conversation and I know no public repository; ask me in a direct message.")


async def ask(command: Ask, context: Context) -> Page:
    return await page_of(await exchange_privately(command, context), context, context.audience)


async def ask_about(command: AskAbout, context: Context) -> Page:
    """Where there is no modal to open."""
    await context.services.conversations.remember(decode_memory(command.memory), private_key(context.viewer.id))
    return Page.saying("Type your question, such as `what did they fix?`.")


async def remember_card(command: Share, context: Context, thread: str) -> None:
    period = period_from(command.period, context.services.profiles.today)
    await context.services.conversations.remember(Memory.under(command.person, period), thread)


async def under_a_digest(services: Services, channel: str, ts: str) -> Memory | None:
    """Its period and scope, with only those repositories that the digest itself was allowed to show."""
    if (post := await services.digest_posts.find(channel, ts)) is None:
        return None
    scope, audience = post.scope, MEMBERS if post.sees_private else PUBLIC
    covered = await services.digests.repositories(scope, audience) if scope.patterns else []
    return Memory.under(None, post.period, tuple(each.id for each in covered), scope.team or "")
