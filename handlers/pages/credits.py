"""Each person's part in a digest, as its thread tells it."""

from collections.abc import Iterator, Sequence

from bot.reports.digest import Credit
from bot.writing.prose import Prose, Span, counted, in_brackets, joined, listed, prose, sentence, spelt, strong
from handlers.pages.elements import Bullets, Page, Subheading
from handlers.pages.paging import Listed
from handlers.pages.wording import features_and_fixes

_MOST_CITED = 2


def credits_page(people: Sequence[Credit]) -> Page:
    names = dict.fromkeys((people[0].name, people[-1].name))
    return Page(f"Who did what: {' to '.join(names)}", list(credit_elements(people)))


def credit_elements(people: Sequence[Credit]) -> Iterator[Listed]:
    for credit in people:
        if credit.tally.commits:
            yield Subheading(_heading(credit))
            yield Bullets(list(filter(None, [*credit.summary, _help(credit)])))
    if helpers := [credit for credit in people if not credit.tally.commits]:
        yield Subheading(prose("Thank you also to"))
        yield Bullets([joined([strong(credit.name), _help(credit)], " · ") for credit in helpers])


def _heading(credit: Credit) -> Prose:
    tally = credit.tally
    kinds = features_and_fixes(tally) if tally.commits > 1 else ""
    welcome = "first contribution" if credit.first_commit else ""
    return joined([credit.name, counted(tally.commits, "commit"), kinds, welcome], " · ")


def _help(credit: Credit) -> Prose:
    ways = (("co-authored", "commit", credit.co_authored), ("reviewed", "pull request", credit.reviewed))
    deeds = [prose(f"{verb} {spelt(len(links), noun)}", _cited(links)) for verb, noun, links in ways if links]
    return sentence(listed(deeds)) if deeds else ()


def _cited(links: Sequence[Span]) -> Prose:
    return in_brackets(links[:_MOST_CITED], of=len(links))
