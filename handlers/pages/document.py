"""A profile to keep: the card and its whole history, with nothing to click."""

from datetime import datetime

from bot.reports.card import Card
from handlers.pages.card import GitHubAccess, card_page, title_of
from handlers.pages.elements import Page
from handlers.pages.history import unnamed_work, work_history


def document_page(card: Card, github: GitHubAccess, now: datetime) -> Page:
    profile = card.profile
    page = card_page(card, card, github, now).without_controls()
    is_month = profile.period and profile.period.is_month and profile.months
    rest = unnamed_work(profile.months[0]) if is_month else work_history(profile)
    return Page(title_of(profile), [*page.elements, *rest])
