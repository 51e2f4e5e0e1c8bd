"""`ask`."""

from collections.abc import Sequence
from typing import Any

from bot.access import OPERATOR
from bot.errors import CommitcardError
from bot.questions.answer import Answer, Listing
from bot.questions.query import Memory
from bot.services.assembly import Services
from bot.services.questions.asking import Asker
from bot.writing.prose import plain, prose, strong
from handlers.markdown import to_markdown
from handlers.pages.answer import answer_document, answer_page
from handlers.pages.caveats import caveats
from handlers.pages.elements import Page, Paragraph
from handlers.terminal import output
from handlers.terminal.forms import Form
from handlers.terminal.running import say
from handlers.terminal.tracking import NOTHING_TRACKED


async def ask(services: Services, questions: Sequence[str], form: Form, who: str | None) -> None:
    audience = OPERATOR.audience
    if not (repositories := await services.tracking.repositories(audience)):
        raise CommitcardError(NOTHING_TRACKED)
    links = {"me": (await services.profiles.find(who, audience))[0].id} if who else {}
    memory = Memory()
    for caveat in caveats(repositories):
        say(plain(caveat.text))
    for number, question in enumerate(questions):
        exchange = await services.questions.ask(question, memory, Asker(audience, links=links))
        answer, memory = exchange
        if form is Form.JSON:
            output.print_json(answer_json(answer))
            continue
        if len(questions) > 1 and form is not Form.BLOCKS:
            print(end="\n" * bool(number))
            output.print_page(Page(question, [Paragraph(prose(strong(f"{question} ")))]), form)
        if answer.is_document and form is not Form.BLOCKS:
            output.print_page(answer_document(answer), Form.MARKDOWN)
        else:
            output.print_page(answer_page(exchange), form)


def answer_json(answer: Answer) -> dict[str, Any]:
    return {
        "answered": answer.answered,
        "text": to_markdown(answer_document(answer)) if answer.is_document else _text(answer),
        "value": answer.value,
        "people": [person.name for person in answer.people],
        "shas": list(answer.shas),
        "read_as": answer.read_as or None,
        "suggestions": [suggestion.question for suggestion in answer.suggestions],
    }


def _text(answer: Answer) -> str:
    lines = [plain(answer.lead)]
    for part in answer.body:
        lines += [f"- {plain(item)}" for item in part.items] if isinstance(part, Listing) else [plain(part)]
    return "\n".join([*lines, *(f"- {plain(each.detail)}" for each in answer.suggestions if each.detail)])
