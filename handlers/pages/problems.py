"""Words every failure, in one place."""

from collections.abc import Callable

from bot.analysis.periods import code_of
from bot.analysis.who import NoSinglePerson
from bot.errors import CommitcardError
from bot.records import Person
from bot.writing.people import as_candidate
from bot.writing.prose import prose, shortened
from handlers.commands.cards import LookUpLogin, Show
from handlers.pages.elements import Button, Option, Page, paragraph

UNEXPECTED = "Something went wrong on my side; try again, and tell an admin if it keeps happening."

_MOST_OPTIONS = 12


def problem_page(problem: CommitcardError, *, can_look_up: Callable[[str], bool] = lambda _: False) -> Page:
    if not isinstance(problem, NoSinglePerson):
        return Page.saying(str(problem))
    period = code_of(problem.period)
    options = [_option(person, period) for person in problem.candidates[:_MOST_OPTIONS]]
    if not problem.exact and can_look_up(login := problem.login):
        look_up = Button("Look up on GitHub", LookUpLogin(login, period))
        options.append(Option(prose(f"None of these: the GitHub account {login}"), look_up, typed=f"github:{login}"))
    more = max(len(problem.candidates) - _MOST_OPTIONS, 0)
    rest = [paragraph(f"For the other {more}, give a login or an address.")] if more else []
    return Page(str(problem), [paragraph(str(problem)), *options, *rest])


def _option(person: Person, period: str) -> Option:
    button = Button(shortened(person.login or person.name, 30), Show(person.id, period))
    return Option(as_candidate(person), button, typed=f"person:{person.id}")
