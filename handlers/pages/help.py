"""Lay out the help page and the error page."""

from collections.abc import Callable

from bot.analysis.directory import NoSinglePerson
from bot.analysis.periods import Period
from bot.errors import CommitcardError
from bot.records import Person
from bot.writing.people import as_candidate
from bot.writing.prose import code, prose, shortened
from handlers.commands.parser import EXAMPLES
from handlers.commands.types import LookUpLogin, ShowProfile
from handlers.pages.elements import Bullets, Button, Heading, Note, Option, Page, paragraph

_MAX_OPTIONS = 12


def help_page(command_name: str) -> Page:
    examples = [prose(code(f"{command_name} {words}"), f" {meaning}") for words, meaning in EXAMPLES]
    return Page(
        "How to use Commitcard",
        [
            Heading("Commitcard"),
            paragraph("I tell you what someone built, with links to the commits."),
            Bullets(examples),
            Note(prose("Only you see my replies, until you share one.")),
        ],
    )


def error_page(problem: CommitcardError, can_look_up: Callable[[str], bool]) -> Page:
    if not isinstance(problem, NoSinglePerson):
        return Page.error(str(problem))
    period = problem.period
    options = [_option(person, period) for person in problem.candidates[:_MAX_OPTIONS]]
    if not problem.exact and can_look_up(login := problem.login):
        lookup = Button("Look up on GitHub", LookUpLogin(login, period))
        options.append(Option(prose(f"None of these: the GitHub account {login}"), lookup, typed=f"github:{login}"))
    more = max(len(problem.candidates) - _MAX_OPTIONS, 0)
    rest = [paragraph(f"For the other {more}, give a login or an address.")] if more else []
    return Page.error(str(problem), *options, *rest)


def _option(person: Person, period: Period | None) -> Option:
    button = Button(shortened(person.login or person.name, 30), ShowProfile(person.id, period))
    return Option(as_candidate(person), button, typed=f"person:{person.id}")
