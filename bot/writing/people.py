"""A line that tells one person from their namesakes."""

from bot.analysis.periods import month_label
from bot.records import Person
from bot.writing.prose import Prose, joined, pluralize, strong


def as_candidate(person: Person) -> Prose:
    last_seen = max((alias.last_used for alias in person.aliases if alias.last_used), default=None)
    login = person.login if person.login and person.login != person.name else ""
    activity = pluralize(person.commits, "commit") if person.commits else "no commits of their own"
    seen = f"last seen in {month_label(last_seen)}" if last_seen else ""
    return joined([strong(person.name), login, activity, seen], " · ")
