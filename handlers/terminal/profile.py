"""`profile`."""

from bot.access import OPERATOR
from bot.errors import CommitcardError
from bot.services.assembly import Services
from bot.writing.prose import plain
from handlers.commands import Export, Show, View
from handlers.pages.history import history_page
from handlers.pages.why import why_page
from handlers.pages.wording import caveats
from handlers.replies import profiles
from handlers.replies.context import Context
from handlers.terminal import output
from handlers.terminal.forms import Form
from handlers.terminal.profile_json import profile_json
from handlers.terminal.running import say
from handlers.terminal.tracking import NOTHING_TRACKED


async def profile(services: Services, words: str, form: Form, view: View) -> None:
    context = Context(services, OPERATOR)
    if not await services.tracking.repositories(context.audience):
        raise CommitcardError(NOTHING_TRACKED)
    person, period = await services.profiles.find(words, context.audience)
    code = period.code if period else ""
    card = await services.profiles.card(person.id, period, context.audience)
    if form is Form.JSON:
        for caveat in caveats(card.repositories):
            say(plain(caveat.text))
        output.print_json(profile_json(card.profile))
    elif view is View.CARD and form is Form.MARKDOWN:
        output.print_page(await profiles.export(Export(person.id, code), context), form)
    elif view is View.CARD or form is Form.BLOCKS:
        output.print_page(await profiles.show(Show(person.id, code, view), context), form)
    elif view is View.HISTORY:
        output.print_page(history_page(card.profile, None), form)
    else:
        output.print_page(why_page(card.profile, str(services.settings.timezone), None), form)
