"""Words every failure, in one place."""

from bot.analysis.periods import month_label
from bot.analysis.who import NoSinglePerson
from bot.errors import CommitcardError
from bot.records import Person
from bot.writing.prose import counted, joined, shortened, strong
from handlers.commands import Show
from handlers.pages.elements import Button, Option, Page, paragraph

UNEXPECTED = "Something went wrong on my side; try again, and tell an admin if it keeps happening."

_MOST_OPTIONS = 12


def problem_page(problem: CommitcardError) -> Page:
    if not isinstance(problem, NoSinglePerson):
        return Page.saying(str(problem))
    period = problem.period.code if problem.period else ""
    options = [_option(person, period) for person in problem.candidates[:_MOST_OPTIONS]]
    more = len(problem.candidates) - len(options)
    rest = [paragraph(f"For the other {more}, give a login or an address.")] if more else []
    return Page(str(problem), [paragraph(str(problem)), *options, *rest])


def _option(person: Person, period: str) -> Option:
    last_seen = max(alias.last_used for alias in person.aliases if alias.last_used)
    activity = counted(person.commits, "commit") if person.commits else "co-authored commits"
    login = person.login if person.login != person.name else None
    text = joined([strong(person.name), login or "", f"{activity}, the latest in {month_label(last_seen)}"], " · ")
    button = Button(shortened(person.login or person.name, 30), Show(person.id, period))
    return Option(text, button, typed=f"person:{person.id}")
