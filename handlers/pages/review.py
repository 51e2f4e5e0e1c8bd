"""Lay out a review, as pages or as one document."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from bot.reports.profile import Profile
from bot.reports.review import LEFT_TO_THE_WRITER, Review, build_review
from bot.writing.prose import prose
from handlers.commands.types import Command, Export, ShowProfile, View
from handlers.pages.elements import (
    Bullets,
    Button,
    Caveat,
    Element,
    Heading,
    Listed,
    Page,
    Paragraph,
    Subheading,
    paged,
    paragraph,
)

_LINES_IN_A_MESSAGE = 10


def review_page(profile: Profile, number: int | None, caveats: Sequence[Caveat] = ()) -> Page:
    review, here = build_review(profile), ShowProfile(profile.person.id, profile.period, View.REVIEW)
    buttons = [
        Button("Export", Export(here.person, here.period, View.REVIEW)),
        Button("Back to the card", ShowProfile(here.person, here.period)),
    ]
    return paged_review(review, number, lambda page: replace(here, page=page), buttons, caveats)


def paged_review(
    review: Review,
    number: int | None,
    turn_to: Callable[[int], Command],
    buttons: Sequence[Button],
    caveats: Sequence[Caveat],
) -> Page:
    return Page(review.title, [Heading(review.title), *caveats, *paged(_elements(review), number, turn_to, buttons)])


def review_document(review: Review) -> Page:
    return Page(review.title, [Heading(review.title), *_elements(review)])


def main_work(review: Review) -> Iterator[Element]:
    """Lay out the start of a review, for a message that the document goes with."""
    for heading, lines in review.sections[:1]:
        yield Subheading(heading)
        yield Bullets(lines[:_LINES_IN_A_MESSAGE])


def _elements(review: Review) -> Iterator[Listed]:
    yield Paragraph(review.opening)
    for heading, lines in review.sections:
        yield Subheading(heading)
        yield Bullets(lines)
    if review.sections:
        yield paragraph("History cannot know the rest, which is left for you to write.")
        yield from (Subheading(prose(heading)) for heading in LEFT_TO_THE_WRITER)
