"""Lay out, for an admin, who is not linked to a contributor yet."""

from collections.abc import Iterator, Sequence

from bot.services.links import Unlinked
from bot.writing.people import as_candidate
from bot.writing.prose import code, listed, mention, pluralize, prose
from handlers.commands.types import ConfirmLink, ShowUnlinked
from handlers.pages.elements import Button, Controls, Element, Heading, Page, paragraph

_ON_A_PAGE = 10
_MAX_NAMED = 15


def unlinked_page(unlinked: Sequence[Unlinked], number: int, command_name: str) -> Page:
    pages = max(-(-sum(bool(each.suggestion) for each in unlinked) // _ON_A_PAGE), 1)
    number = min(max(number, 1), pages)
    turning = [Button("Previous", ShowUnlinked(number - 1))] if number > 1 else []
    turning += [Button("Next", ShowUnlinked(number + 1))] if number < pages else []
    elements = [*unlinked_elements(unlinked, (number - 1) * _ON_A_PAGE, _ON_A_PAGE, number)]
    if others := [mention(each.user_id) for each in unlinked if not each.suggestion]:
        more = [f"{len(others) - _MAX_NAMED:,} more"] if len(others) > _MAX_NAMED else []
        how = prose(". Link one who writes code with ", code(f"{command_name} link LOGIN @them"), ".")
        elements.append(paragraph("I have no match for ", listed([*others[:_MAX_NAMED], *more]), how))
    return Page("Linking people", [*elements, Controls(turning)] if turning else elements)


def unlinked_elements(unlinked: Sequence[Unlinked], start: int, most: int, page: int) -> Iterator[Element]:
    """Offer some suggested links. A click leads back to `page`, or with 0 to the Home tab."""
    yield Heading("Linking people")
    if not unlinked:
        yield paragraph("Every full member is linked to a contributor.")
        return
    suggested = [(each, each.suggestion) for each in unlinked if each.suggestion]
    yield paragraph(
        f"Not linked to a contributor: {pluralize(len(unlinked), 'member')}. I can suggest {len(suggested):,}."
    )
    for each, person in suggested[start : start + most]:
        yield paragraph(
            mention(each.user_id), " says they are " if each.is_claimed else " may be ", as_candidate(person)
        )
        yield Controls([Button(f"Link to {person.name}", ConfirmLink(each.user_id, person.id, page))])
