"""`people` and `correct`: the terminal acts as an admin."""

import sys

from bot.access import OPERATOR
from bot.errors import CommitcardError
from bot.records import Kind
from bot.services.assembly import Services
from bot.writing.prose import code, counted, joined, prose
from handlers.pages import privacy
from handlers.pages.elements import Bullets, Heading, Page
from handlers.pages.why import JOINED_BY
from handlers.terminal.forms import Form
from handlers.terminal.output import print_page
from handlers.terminal.running import say


async def show(services: Services, who: str) -> None:
    person = (await services.records.grant(OPERATOR, who, "see")).person
    reasons = (await services.profiles.directory(OPERATOR.audience)).join_reasons
    items = [
        joined(
            [
                prose(code(f"alias:{alias.id}"), f" {alias.name} <{alias.email or 'GitHub account'}>"),
                counted(alias.commits, "commit"),
                f"joined by {JOINED_BY[reasons[alias.id]]}" if alias.id in reasons else "",
            ],
            " · ",
        )
        for alias in person.aliases
    ]
    print_page(Page(person.name, [Heading(f"{person.name} · person:{person.id}"), Bullets(items)]), Form.TEXT)


async def merge(services: Services, who: str, other: str) -> None:
    person = await services.correcting.merge(OPERATOR, who, other)
    say(f"They are one person now: person:{person.id}.")


async def split(services: Services, who: str, alias: str | None) -> None:
    """An address alone says both whose it is and what to split off."""
    grant = await services.correcting.split(OPERATOR, who, alias or who)
    say(f"That signature is no longer counted as {grant.person.name}.")


async def hide(services: Services, who: str) -> None:
    say(privacy.hidden_notice(await services.withdrawing.hide(OPERATOR, who)))


async def unhide(services: Services, who: str) -> None:
    say(privacy.unhidden_notice(await services.withdrawing.unhide(OPERATOR, who)))


async def erase(services: Services, who: str, *, confirmed: bool) -> None:
    """Asks first where there is someone to ask."""
    if not confirmed and sys.stdin.isatty():
        say(privacy.erase_warning(await services.records.grant(OPERATOR, who, "erase")) + " Type erase to go on.")
        if sys.stdin.readline().strip() != "erase":
            raise CommitcardError("Nothing was erased.")
    say(privacy.erased_notice(await services.withdrawing.erase(OPERATOR, who)))


async def correct(services: Services, sha: str, kind: Kind | None, ai: bool | None) -> None:
    if kind:
        say(f"{(await services.correcting.set_kind(OPERATOR, sha, kind)).sha[:12]} now has the kind {kind}.")
    if ai is not None:
        commit = await services.correcting.set_ai_mark(OPERATOR, sha, marked=ai)
        say(f"{commit.sha[:12]} now carries {'an' if ai else 'no'} AI mark.")


async def log(services: Services) -> None:
    print_page(privacy.log_page(await services.records.log(OPERATOR), services.settings.timezone, None), Form.TEXT)
