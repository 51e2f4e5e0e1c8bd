"""WHO and PERIOD on one line, with no quotes and no guessing."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.analysis.directory import Directory, NoSinglePerson, find_person
from bot.analysis.identity import describe_person
from bot.analysis.period_parser import BadPeriod
from bot.records import Alias

SIGNATURES = [
    ("Søren Müller", "soren@acme.test"),
    ("April Nakamura", "april@acme.test"),
    ("Jan", "jan@acme.test"),
    ("Theresa May", "tm@acme.test"),
    ("Theresa", "theresa@other.test"),
    ("Li Na", "5+lina@users.noreply.github.com"),
    ("Li Na", "6+status@users.noreply.github.com"),
    ("王小明", "wang@acme.test"),
    ("lina", "someone@other.test"),
]
ALIASES = [Alias(key, *signature, commits=1) for key, signature in enumerate(SIGNATURES)]
DIRECTORY = Directory([describe_person(alias.id, [alias], {}) for alias in ALIASES], {})


def find(words):
    person, period = find_person(words, DIRECTORY, date(2026, 7, 15))
    return person.id, period and period.label


@pytest.mark.parametrize(
    ("words", "person", "period"),
    [
        ("SOREN  muller", 0, None),
        ("“Søren Müller”, last month", 0, "June 2026"),
        ("Soren@Acme.test Q1 2026", 0, "Q1 2026"),
        ("April Nakamura", 1, None),
        ("April Nakamura april", 1, "April 2026"),
        ("jan", 2, None),
        ("jan jan 2025", 2, "January 2025"),
        ("Theresa May", 3, None),
        ("Theresa May may", 3, "May 2026"),
        ("Theresa june", 4, "June 2026"),
        ("github:LINA", 5, None),
        ("@lina 2025", 5, "2025"),
        ("https://github.com/lina?tab=repositories", 5, None),
        ("github:status", 6, None),
        ("王小明 2026-03", 7, "March 2026"),
    ],
)
def test_an_exact_match_wins(words, person, period):
    assert find(words) == (person, period)


@pytest.mark.parametrize(
    ("words", "candidates", "exact"),
    [
        ("li na", {5, 6}, True),
        ("lina", {5, 8}, True),
        ("Soren Mueller", {0}, False),
        ("Nakamura", {1}, False),
        ("Muller Soren", {0}, False),
        ("Quentin Blake", set(), False),
        ("soren@acme.tes", set(), False),
    ],
)
def test_anything_else_is_a_choice_that_keeps_the_period(words, candidates, exact):
    with pytest.raises(NoSinglePerson) as raised:
        find(f"{words} march 2026")
    choice = raised.value
    assert ({person.id for person in choice.candidates}, choice.exact) == (candidates, exact)
    assert (choice.who, choice.period.code) == (words, "2026-03")


@pytest.mark.parametrize("period", ["2026-14", "last fortnight", "june 20266"])
def test_a_bad_period_after_a_known_name_is_blamed_on_the_period(period):
    with pytest.raises(BadPeriod, match=period):
        find(f"April Nakamura {period}")


@given(st.lists(st.text() | st.sampled_from(["jan", "may", "2026", "person:", "github:", "@", '"', ".."]), max_size=5))
def test_any_words_find_someone_or_are_explained(words):
    try:
        person, _ = find(" ".join(words))
    except (NoSinglePerson, BadPeriod):
        return
    assert DIRECTORY.by_id(person)
