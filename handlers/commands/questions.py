"""Commands that carry a question."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from urllib.parse import quote_plus

from bot.analysis.identity.emails import is_placeholder
from bot.errors import CommitcardError, StoreUnavailable
from bot.questions.answer import Answer
from bot.questions.query import ConversationState, Intent
from bot.records import Folder, Person, Verdict
from bot.services.container import Services
from bot.services.questions.conversations import private_key
from bot.services.questions.runner import Asker
from bot.writing.prose import listed, prose, shortened
from handlers.commands.context import Chat, Context, Routes
from handlers.commands.links import linked_person
from handlers.commands.parser import MENTION
from handlers.commands.tracking import NothingTracked
from handlers.commands.typed import as_question
from handlers.commands.types import Ask, AskAbout, BuildIndex, RateAnswer
from handlers.pages.answer import answer_page
from handlers.pages.elements import Button, Controls, Page, Rating
from handlers.pages.review import review_document

_MAX_LINKS = 4
_MAX_ADDRESSES = 2
_MAX_IN_A_BUTTON = 900  # two of these, within Slack's 2,000


async def ask(command: Ask, context: Context) -> Page:
    services, own_key = context.services, private_key(context.viewer.id)
    state = command.memory or await services.conversations.recall_private(context.viewer.id)
    asker, question = await _asker(command, context), as_question(command.question)
    exchange = await services.questions.ask(question, state, asker)
    if keys := context.thread.keys if context.thread else (own_key,):
        await services.conversations.remember(exchange.state, *keys)
    if not (repositories := await services.tracking.repositories(asker.audience)):
        if asker.audience == context.audience:
            raise NothingTracked(context)
        return Page.message(
            "I know no repository that everyone who may read this conversation can see; ask me in a direct message."
        )
    if (review := exchange.answer.review) and context.chat:
        # A whole review fits no message, so it comes as a file.
        with suppress(CommitcardError):
            await context.chat.send_file("self-review.md", review_document(review))
    if (
        context.chat
        and asker.audience.sees_private
        and exchange.state.last
        and exchange.state.last.want is Intent.EXPERTS
    ):
        exchange = exchange._replace(answer=await _with_slack_names(exchange.answer, context.chat, services))
    page = answer_page(exchange, repositories, threaded=bool(context.thread))
    return await _with_feedback(page, question, exchange.answer, context) if context.chat else page


async def _with_feedback(page: Page, question: str, answer: Answer, context: Context) -> Page:
    """Let an answer be rated. A question that was not understood is counted, and its asker may send it to admins."""
    question, read_as = (_fit_for_a_button(text) for text in (question, answer.read_as))
    rating = RateAnswer(Verdict.HELPFUL, context.viewer.id, question, read_as)
    if not (answer.missed or answer.unclear):
        return replace(page, elements=[*page.elements, Rating(rating, replace(rating, verdict=Verdict.WRONG))])
    with suppress(StoreUnavailable):
        await context.services.feedback.record(
            context.viewer, Verdict.NOT_UNDERSTOOD, question, read_as, keep_text=False
        )
    sending = Button("Send this question to admins", replace(rating, verdict=Verdict.NOT_UNDERSTOOD, keep_text=True))
    return replace(page, elements=[*page.elements, Controls([sending])])


def _fit_for_a_button(text: str) -> str:
    while len(quote_plus(text)) > _MAX_IN_A_BUTTON:
        text = shortened(text, len(text) * 3 // 4)
    return text


async def _with_slack_names(answer: Answer, chat: Chat, services: Services) -> Answer:
    """Add what Slack calls the people of an answer. It is plain text, since a mention would notify them."""

    async def name_of(person: Person) -> str | None:
        latest_first = sorted(
            (each for each in person.aliases if each.last_used), key=attrgetter("last_used"), reverse=True
        )
        addresses = dict.fromkeys(each.email.lower() for each in latest_first if "noreply" not in each.email)
        real = [address for address in addresses if not is_placeholder(address)]
        return await chat.display_name(await services.links.verified_users(person), real[:_MAX_ADDRESSES])

    names = await asyncio.gather(*map(name_of, answer.people))
    known = [f"{person.name} is @{name}" for person, name in zip(answer.people, names, strict=True) if name]
    return replace(answer, body=[*answer.body, prose("In Slack, ", listed(known), ".")]) if known else answer


async def is_for_the_bot(command: Ask, context: Context) -> bool:
    """Whether something said in a thread, with no mention, reads as a question for the bot."""
    state = command.memory or ConversationState()
    return await context.services.questions.is_addressed(command.question, state, await _asker(command, context))


async def _asker(command: Ask, context: Context) -> Asker:
    """Describe the asker. In a channel, the answer is for its least trusted reader, and never more than they see."""
    readers = context.thread.readers if context.thread else None
    audience = readers & context.audience if readers else context.audience
    own = (await context.services.links.identity(context.viewer)).record
    links = await _links(command.question, context) | ({"me": context.me} if context.me else {})
    return Asker(audience, is_private=readers is None, links=links, verified_as=own.id if own else None)


async def _links(question: str, context: Context) -> dict[str, int]:
    """Find the person behind `me` and each `<@U123>`. Whether the readers may know of them is checked later."""
    words = dict.fromkeys(["me", *(match[0] for match in MENTION.finditer(question))])
    people = {word: await linked_person(word, context) for word in islice(words, _MAX_LINKS)}
    return {word: person.id for word, person in people.items() if person}


async def ask_about(command: AskAbout, context: Context) -> Page:
    """Set what the viewer's next question is about, where there is no modal to open."""
    await context.services.conversations.remember(command.memory, private_key(context.viewer.id))
    return Page.message("Type your question, such as `what did they fix?`.")


async def state_under_digest(services: Services, channel: str, ts: str) -> ConversationState | None:
    """Start a conversation from a posted digest's period and scope, with only the repositories that it could show."""
    if (post := await services.digest_posts.find(channel, ts)) is None:
        return None
    scope, audience = post.scope, post.audience
    covered = await services.digests.repositories(scope, audience) if scope.patterns else []
    folders = tuple(Folder(each.id, path) for each in covered for path in scope.folders_in(each.name))
    return ConversationState.under(None, post.period, tuple(each.id for each in covered), scope.team or "", folders)


async def build_index(_: BuildIndex, context: Context) -> Page:
    search, terminal = context.services.search, context.terminal
    assert terminal
    with terminal.progress("commits") as progress:
        await search.build(progress)
    if search.by_meaning:
        return Page.message("Every commit is indexed, by its words and by its meaning.")
    return Page.message(
        "Every commit is indexed by its words. Search by meaning takes the `search` extra, "
        "with COMMITCARD_SEARCH_BY_MEANING on."
    )


ROUTES: Routes = {Ask: ask, AskAbout: ask_about, BuildIndex: build_index}
