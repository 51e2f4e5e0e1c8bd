"""An answer, how its question was read, and what to ask next."""

from collections.abc import Iterator, Sequence

from bot.questions.answer import Answer, AnswerList
from bot.records import Repository
from bot.services.questions.service import Exchange
from bot.writing.prose import capitalized, plain, prose
from handlers.commands.types import Ask, AskAbout
from handlers.pages.card import caveats
from handlers.pages.elements import (
    Bullets,
    Button,
    Controls,
    Element,
    Note,
    Option,
    Page,
    Paragraph,
    Subheading,
)
from handlers.pages.review import main_work


def answer_page(exchange: Exchange, repositories: Sequence[Repository] = (), *, threaded: bool = True) -> Page:
    """Lay out an answer. Where there is no thread to reply in, an Ask button carries the conversation on."""
    answer = exchange.answer
    reading = [Note(prose(f"Read as: {answer.read_as}"))] if answer.read_as else []
    warnings = caveats(repositories) if answer.answered else []
    return Page(
        plain(answer.lead),
        [*_content(answer), *reading, *warnings, *_offers(exchange, threaded=threaded)],
        report=exchange,
    )


def _content(answer: Answer) -> Iterator[Element]:
    yield Paragraph(answer.lead)
    if answer.review:
        yield from main_work(answer.review)
    for part in answer.body:
        if not isinstance(part, AnswerList):
            yield Paragraph(part)
        elif part.items:
            yield from [Subheading(capitalized(part.title))] if part.title else []
            yield Bullets(part.items)


def _offers(exchange: Exchange, *, threaded: bool) -> Iterator[Element]:
    """Offer the next questions.

    A button holds the conversation as it stood, so it means the same however much is said after it.
    """
    buttons = []
    for label, question, detail in exchange.answer.suggestions:
        button = Button(label, Ask(question, exchange.state))
        if detail:
            yield Option(detail, button, typed=question)
        else:
            buttons.append(button)
    buttons += [] if threaded else [Button("Ask", AskAbout(exchange.state))]
    if buttons:
        yield Controls(buttons)
