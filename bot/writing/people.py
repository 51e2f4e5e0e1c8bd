"""A line that tells one person from their namesakes."""

from collections.abc import Iterable

from bot.analysis.periods import month_label
from bot.records import Anonymous, Person
from bot.writing.prose import Prose, capitalized, joined, listed, plain, pluralize, strong


def as_candidate(person: Person) -> Prose:
    last_seen = max((alias.last_used for alias in person.aliases if alias.last_used), default=None)
    login = person.login if person.login and person.login != person.name else ""
    activity = pluralize(person.commits, "commit") if person.commits else "no commits of their own"
    seen = f"last seen in {month_label(last_seen)}" if last_seen else ""
    return joined([strong(person.name), login, activity, seen], " · ")


def with_anonymous(people: str, others: Iterable[Anonymous | None]) -> str:
    """Say who did some work, as the start of a sentence: `Coding agents and two people`."""
    anonymous = sorted(set(filter(None, others)))
    return plain(capitalized(listed([*anonymous, people] if people else anonymous))) if anonymous else people
