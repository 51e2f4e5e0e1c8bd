"""Sentences about pull requests and reviews."""

from collections.abc import Sequence

from bot.records import MergedPull
from bot.writing.prose import Prose, Span, in_brackets, joined, listed, prose, sentence, spelt, strong

_CITED = 3


def pull_reference(pull: MergedPull) -> Span:
    return Span(f"#{pull.number}", pull.url)


def pulls_paragraph(merged: Sequence[MergedPull], reviewed: Sequence[MergedPull]) -> Prose:
    """For a month's summary. Empty if there are none."""
    deeds = _deeds(merged, reviewed)
    return joined([strong("Pull requests."), sentence(deeds)]) if deeds else ()


def pulls_overview(name: str, merged: Sequence[MergedPull], reviewed: Sequence[MergedPull]) -> Prose:
    """For someone who has no commits."""
    places = list(dict.fromkeys(pull.repository for pull in (*merged, *reviewed)))
    where = listed(places) if len(places) <= _CITED else spelt(len(places), "repository", "repositories")
    return prose("In ", where, f", {name} ", _deeds(merged, reviewed), ".")


def _deeds(merged: Sequence[MergedPull], reviewed: Sequence[MergedPull]) -> Prose:
    had = prose(f"had {spelt(len(merged), 'pull request')} merged", _cite(merged)) if merged else ()
    others = f"{spelt(len(reviewed), 'pull request')} by {'others' if len(reviewed) > 1 else 'someone else'}"
    return joined([had, prose(f"reviewed {others}", _cite(reviewed)) if reviewed else ()], " and ")


def _cite(pulls: Sequence[MergedPull]) -> Prose:
    """The latest ones."""
    return in_brackets([pull_reference(pull) for pull in pulls[-_CITED:]], of=len(pulls))
