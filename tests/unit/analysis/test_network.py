from dataclasses import replace

import pytest

from bot.analysis.directory import Directory
from bot.analysis.network import FileTouch, Overlap, affiliations, closest_collaborators, members_of
from bot.records import Alias, KnownAccount, MergedPull, Person, ReviewGiven
from bot.reports.network import describe_collaborators
from bot.writing.prose import plain
from tests.unit.analysis.builders import START, commit


def person(key, name, email="", company=None):
    account = KnownAccount(key, None, None, company, None, False, START)
    return Person(key, name, None, None, False, (Alias(key, name, email),), account)


def review(reviewer, author, number):
    return ReviewGiven(reviewer, START, MergedPull("acme/core", number, None, author, "Add paging", START, None))


def test_reviews_tie_people_both_ways():
    ada, robot = person(1, "Ada"), replace(person(4, "Robot"), bot=True)
    directory = Directory([ada, person(2, "Boris"), person(3, "Chen"), robot], {})
    reviews = [review(2, 1, 7), review(2, 1, 8), review(1, 3, 9), review(4, 1, 7), review(1, None, 5), review(1, 1, 7)]
    found = describe_collaborators(closest_collaborators(ada, directory, [], reviews, []), "Ada")
    assert [f"{each.name} {plain(each.reason)}" for each in found] == [
        "Boris reviewed 2 pull requests (#8)",
        "Chen had 1 pull request reviewed by Ada (#9)",
    ]


def test_colleagues_share_a_company_or_a_domain():
    ada = person(1, "Ada", "ada@eng.acme.com", "@Acme")
    others = [
        person(2, "Boris", company="ACME, Inc."),
        person(3, "Chen", "chen@acme.com"),
        person(4, "Dana", "d@x.org"),
    ]
    names = affiliations(ada, [commit()])
    assert names == ["Acme", "acme.com"]
    assert [member.name for member in members_of(names, Directory(others, {}))] == ["Boris", "Chen"]


@pytest.mark.parametrize("company", ["Freelance", " ", "ada@acme.com"])
def test_not_everything_in_the_company_field_is_one(company):
    assert affiliations(person(1, "Ada", company=company), [commit()]) == []


def test_a_namesake_in_the_same_files_is_no_collaborator():
    people = [person(1, "quill"), person(2, "Quill"), person(3, "Boris")]
    near = [Overlap(commit(), FileTouch("acme/core", f"{author}.py", author, 0, ""), 0) for author in (2, 3)]
    found = closest_collaborators(people[0], Directory(people, {}), [], [], near)
    assert [each.other.name for each in found] == ["Boris"]
