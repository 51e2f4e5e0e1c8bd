"""Words every failure, in one place."""

from collections.abc import Callable

from bot.analysis.periods import month_label
from bot.analysis.who import NoSinglePerson
from bot.errors import CommitcardError
from bot.records import Person
from bot.writing.prose import counted, joined, prose, shortened, strong
from handlers.commands.cards import LookUpLogin, Show
from handlers.pages.elements import Button, Option, Page, paragraph

UNEXPECTED = "Something went wrong on my side; try again, and tell an admin if it keeps happening."

_MOST_OPTIONS = 12


def problem_page(problem: CommitcardError, *, can_look_up: Callable[[str], bool] = lambda _: False) -> Page:
    if not isinstance(problem, NoSinglePerson):
        return Page.saying(str(problem))
    period = problem.period.code if problem.period else ""
    options = [_option(person, period) for person in problem.candidates[:_MOST_OPTIONS]]
    if not problem.exact and can_look_up(login := problem.login):
        look_up = Button("Look up on GitHub", LookUpLogin(login, period))
        options.append(Option(prose(f"None of these: the GitHub account {login}"), look_up, typed=f"github:{login}"))
    more = max(len(problem.candidates) - _MOST_OPTIONS, 0)
    rest = [paragraph(f"For the other {more}, give a login or an address.")] if more else []
    return Page(str(problem), [paragraph(str(problem)), *options, *rest])


def _option(person: Person, period: str) -> Option:
    last_seen = max((alias.last_used for alias in person.aliases if alias.last_used), default=None)
    activity = counted(person.commits, "commit") if person.commits else "no commits of their own"
    login = person.login if person.login != person.name else None
    text = joined(
        [strong(person.name), login or "", activity, f"last seen in {month_label(last_seen)}" if last_seen else ""],
        " · ",
    )
    button = Button(shortened(person.login or person.name, 30), Show(person.id, period))
    return Option(text, button, typed=f"person:{person.id}")
