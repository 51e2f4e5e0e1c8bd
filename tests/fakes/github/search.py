"""The part of search that REST and GraphQL share. A qualifier that the fake does not know is refused."""

import operator
import re
from datetime import UTC

from tests.fakes.github.access import Refusal
from tests.fakes.github.world import moment

CAP = 1000
COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
UNSEARCHABLE = (
    "The listed users cannot be searched either because the users do not exist "
    "or you do not have permission to view the users."
)


class Invalid(Refusal):
    def __init__(self, message):
        errors = [{"message": message, "resource": "Search", "field": "q", "code": "invalid"}]
        super().__init__(422, "Validation Failed", errors=errors)


class Unsearchable(Invalid):
    def __init__(self):
        super().__init__(UNSEARCHABLE)


def pulls(github, caller, query):
    """Newest first."""
    if "is:pr" not in query.split():
        raise Invalid("Query must include 'is:issue' or 'is:pull-request'")
    found = [pull for repository in github.repositories if caller.sees(repository) for pull in repository.pulls]
    for term in _terms(query):
        matches = _pull_test(github, term.removeprefix("-"))
        found = [pull for pull in found if matches(pull) != term.startswith("-")]
    return sorted(found, key=lambda pull: pull.created_at, reverse=True)


def commits(github, caller, query):
    """(repository, commit) pairs from default branches, newest first. Forks are left out, but copies are not."""
    terms = dict(term.partition(":")[::2] for term in _terms(query))
    if "author" not in terms or terms.keys() - {"author", "author-date", "is"} or terms.get("is", "public") != "public":
        raise Invalid(f"The fake cannot search for {query}")
    author, in_range = _searchable(github, terms["author"]), _date_test(terms.get("author-date", ">=1970-01-01"))
    found = [
        (repository, commit)
        for repository in github.repositories
        if caller.sees(repository) and not repository.parent and not (repository.private and "is" in terms)
        for commit in github.commits_by(author, repository)
        if in_range(commit.authored_at)
    ]
    return sorted(found, key=lambda hit: hit[1].authored_at, reverse=True)


def _terms(query):
    if len(query) > 256:
        raise Invalid("The search is longer than 256 characters.")
    return query.split()


def _pull_test(github, term):
    match term.split(":", 1):
        case ["is", "pr"] | ["sort", "created-desc"]:
            return lambda pull: True
        case ["is", "merged"]:
            return lambda pull: pull.state == "MERGED"
        case ["is", "closed"]:
            return lambda pull: pull.state != "OPEN"
        case ["is", "public"]:
            return lambda pull: not pull.repository.private
        case ["author", login]:
            author = _searchable(github, login)
            return lambda pull: pull.author is author
        case ["reviewed-by", login]:
            reviewer = _searchable(github, login)
            return lambda pull: any(review.author is reviewer and review.submitted_at for review in pull.reviews)
        case ["created", dates]:
            in_range = _date_test(dates)
            return lambda pull: in_range(pull.created_at)
    raise Invalid(f"The fake cannot search for {term}")


def _searchable(github, login):
    user = github.user(login)
    if user is None or user.hidden:
        raise Unsearchable
    return user


def _date_test(text):
    if ".." in text:
        start, end = text.split("..")
        tests = _date_test(f">={start}"), _date_test(f"<={end}")
        return lambda date: all(test(date) for test in tests)
    if not (parts := re.fullmatch(r"([<>]=?)(\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\dZ)?)", text)):
        raise Invalid(f"{text} is not a recognized date/time format.")
    bound = moment(parts[2]).replace(tzinfo=UTC)
    return lambda date: COMPARISONS[parts[1]](date, bound)
