"""Lay out the card of a team, a repository or a folder: what it shipped, for someone outside it to read."""

from collections.abc import Sequence

from bot.reports.digest import Digest
from bot.writing.prose import plain, prose, strong
from bot.writing.pull_requests import describe_pace
from handlers.pages.digest import document_sections, figures, lead, news, released, staleness, trend_chart
from handlers.pages.elements import Button, Controls, Element, Heading, Note, Page, Paragraph, paragraph, some_of

_MAX_NAMED = 15
_MAX_REPOSITORIES = 6


def group_page(digest: Digest, buttons: Sequence[Button]) -> Page:
    return _page(digest, news(digest), Controls(buttons) if buttons else None)


def group_document(digest: Digest) -> Page:
    return _page(digest, document_sections(digest), None)


def _page(digest: Digest, work: Sequence[Element], controls: Controls | None) -> Page:
    title = f"{digest.subject} · {digest.period_label}"
    elements: list[Element | None] = [Heading(title), Paragraph(digest.headline), lead(digest), released(digest), *work]
    if not digest.is_empty:
        pace, names = describe_pace(digest.pace), [each.name for each in digest.credits if each.tally.commits]
        several = len(digest.repositories) > 2
        elements += [
            figures(digest),
            trend_chart(digest),
            paragraph(strong("Pull requests. "), pace) if pace else None,
            paragraph(strong("People. "), some_of(names, _MAX_NAMED), ".") if 0 < len(names) <= _MAX_NAMED else None,
            Note(prose("In ", some_of(digest.repositories, _MAX_REPOSITORIES))) if several else None,
        ]
    elements += [staleness(digest), controls]
    return Page(f"{title}: {plain(digest.headline)}", list(filter(None, elements)), report=digest)
