"""Reads `WHO PERIOD`, which needs no quotes even for a person called May."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from bot.analysis.directory import Directory, explicit_login
from bot.analysis.period_words import BadPeriod, parse_period, resembles_period
from bot.analysis.periods import Period
from bot.errors import CommitcardError
from bot.records import Person

_QUOTES = "\"'“”‘’`*,"


class Reading(NamedTuple):
    who: str
    period: Period | None


class NoSinglePerson(CommitcardError):
    """The words match nobody or several people. `candidates` are those to choose from."""

    def __init__(self, reading: Reading, candidates: Sequence[Person], *, exact: bool) -> None:
        self.who, self.period = reading
        self.candidates = candidates
        self.exact = exact
        if exact:
            super().__init__(f"“{self.who}” could be {len(candidates)} people; choose one.")
        elif candidates:
            super().__init__(f"I know nobody called “{self.who}”; did you mean one of these?")
        else:
            super().__init__(f"I know nobody called “{self.who}”; check the spelling, or track their repository.")

    @property
    def login(self) -> str:
        """What to ask GitHub for."""
        return explicit_login(self.who) or self.who

    @property
    def calls_for_a_look_up(self) -> bool:
        """With nothing near, or when the words could only be an account."""
        return not self.exact and (not self.candidates or explicit_login(self.who) is not None)


def find_person(text: str, directory: Directory, today: date) -> tuple[Person, Period | None]:
    words = [word for typed in text.split() if (word := typed.strip(_QUOTES))]
    readings = list(_readings(words, today))
    for reading in readings:
        matches = directory.exactly(reading.who)
        if len(matches) > 1:
            raise NoSinglePerson(reading, matches, exact=True)
        if matches:
            return matches[0], reading.period
    for cut in range(len(words) - 1, 0, -1):
        rest = " ".join(words[cut:])
        if resembles_period(rest) and directory.exactly(" ".join(words[:cut])):
            parse_period(rest, today)  # raises, with what is wrong
    # With nobody to go by, the period takes as many words as it can.
    raise NoSinglePerson(readings[-1], directory.near(readings[-1].who), exact=False)


def find_one(who: str, directory: Directory) -> Person:
    """For where no period can follow."""
    who = " ".join(word.strip(_QUOTES) for word in who.split())
    if len(matches := directory.exactly(who)) == 1:
        return matches[0]
    problem = f"“{who}” could be {len(matches)} people" if matches else f"I know nobody called “{who}”"
    choices = " or ".join(f"`person:{each.id}` ({each.login or each.name})" for each in matches or directory.near(who))
    raise CommitcardError(
        f"{problem}, so nothing has changed; {f'try {choices}' if choices else 'check the spelling'}."
    )


def _readings(words: Sequence[str], today: date) -> Iterator[Reading]:
    """Every way to split the words, the longest name first."""
    yield Reading(" ".join(words), None)
    for cut in range(len(words) - 1, 0, -1):
        with suppress(BadPeriod):
            yield Reading(" ".join(words[:cut]), parse_period(" ".join(words[cut:]), today))
