"""Small print that says what the figures lack."""

from collections.abc import Sequence

from bot.records import LookUp, Repository
from bot.reports.card import Card
from bot.writing.prose import prose
from handlers.pages.elements import Note
from handlers.pages.wording import some_of


def caveats(repositories: Sequence[Repository]) -> list[Note]:
    """Says what the figures lack, so that a failed fetch never passes for no work."""
    failed = [each for each in repositories if each.error and not each.gone]
    return _notes(
        ([each for each in repositories if each.awaits_first_sync], "Partial: still reading {}."),
        ([each for each in failed if not each.fetched_at], "Not included: {} could not be read."),
        ([each for each in failed if each.fetched_at], "May be stale: the last refresh of {} failed."),
    )


def card_caveats(card: Card, *, lacks_token: bool) -> list[Note]:
    own = card.worked_in
    unknown = "co-authored commits and attributes" if card.knows_lines else "lines, co-authored commits and attributes"
    unread = [each for each in own if each.tracked and each.github_id and not each.pulls_read and not each.github_error]
    why_unread = "they take a GitHub token" if lacks_token else "they are still being read"
    notes = _notes(
        ([each for each in own if each.gone], "May be stale: GitHub no longer shows {}."),
        ([each for each in own if each.github_error], "Pull requests and reviews may be stale: GitHub failed for {}."),
        (unread, f"Pull requests and reviews in {{}} are left out: {why_unread}."),
        (card.read_by_api, f"Too large to clone: in {{}}, {unknown} are unknown."),
    )
    remark = card.look_up and _look_up_caveat(card.look_up)
    return [*([Note(prose(remark))] if remark else []), *caveats(card.repositories), *notes]


def _look_up_caveat(look_up: LookUp) -> str | None:
    if look_up.wanted and not look_up.finished_at:
        limit = f" {look_up.error}" if look_up.error else ""
        return f"Partial: {look_up.repositories_read} of {look_up.repositories_found or '?'} repositories read.{limit}"
    if look_up.error:
        return f"{'May be stale' if look_up.finished_at else 'Partial'}. {look_up.error}"
    if look_up.hidden:
        return "Their GitHub activity is hidden, so only repositories that were known already are covered."
    if look_up.incomplete:
        return "Partial: GitHub did not give all of their public work."
    return (
        None
        if look_up.had_token
        else "Fetched without a GitHub token, so reviews are dated by the merge and some work may be missing."
    )


def _notes(*remarks: tuple[Sequence[Repository], str]) -> list[Note]:
    return [Note(prose(remark.format(some_of([each.name for each in named])))) for named, remark in remarks if named]
