"""`profile`."""

from bot.access import OPERATOR
from bot.analysis.periods import code_of
from bot.services.assembly import Services
from bot.writing.prose import plain
from handlers.commands.cards import Export, Show, View
from handlers.pages.caveats import card_caveats
from handlers.pages.history import history_page
from handlers.pages.why import why_page
from handlers.replies import cards
from handlers.replies.context import Context
from handlers.terminal import output
from handlers.terminal.finding import find
from handlers.terminal.forms import Form
from handlers.terminal.profile_json import profile_json
from handlers.terminal.rewriting import rewrite
from handlers.terminal.running import Incomplete, say


async def profile(services: Services, words: str, form: Form, view: View, *, rewriting: bool = False) -> None:
    context = Context(services, OPERATOR)
    person, period = await find(services, words)
    code = code_of(period)
    complete = not rewriting or await rewrite(services, person.id, period)
    card = await services.profiles.card(person.id, period, context.audience)
    card = await services.rewrites.over(card, context.audience)
    if form is Form.JSON:
        for caveat in card_caveats(card, lacks_token=context.github.lacks_token):
            say(plain(caveat.text))
        output.print_json(profile_json(card))
    elif view is View.CARD and form is Form.MARKDOWN:
        output.print_page(await cards.export(Export(person.id, code), context), form)
    elif view is View.CARD or form is Form.BLOCKS:
        output.print_page(await cards.show(Show(person.id, code, view), context), form)
    elif view is View.HISTORY:
        output.print_page(history_page(card.profile, None), form)
    else:
        output.print_page(why_page(card.profile, str(services.settings.timezone), None), form)
    if not complete:
        raise Incomplete
