"""When commits landed. A graph is written `child:parents`, oldest first, one letter a commit and one day each."""

from datetime import UTC, datetime

import pytest

from bot.analysis.landing import landings
from bot.analysis.merges import parse_merge
from bot.records import GraphNode


def day(sha):
    return datetime(2026, 1, ord(sha) - ord("a") + 1, tzinfo=UTC)


def landing_times(commits, head):
    return {sha: landing.at for sha, landing in landings(commits, head, {}, "acme", day("z")).items()}


def graph(text):
    return {entry[0]: GraphNode(tuple(entry[2:]), day(entry[0])) for entry in text.split()}


@pytest.mark.parametrize(
    ("history", "landed_with"),
    [
        ("a b:a c:b", "aa bb cc"),
        ("a b:a c:b d:a e:dc", "aa be ce dd"),
        ("a b:a c:a d:bc e:d f:ce", "aa bf cc ef"),
        ("a b:a c:a d:a e:bcd", "aa bb ce de"),
        ("a b:a c:ab d:b e:cd", "aa bc de"),
        ("a b:a c:a d:cb", "aa bd cc"),
        ("a b:a c d:cb", "aa bb cc"),
        ("a b c:ba d:a e:cd", "aa bb de"),
        ("b:a c:a d:bc", "bb cd"),
    ],
    ids=[
        "straight",
        "a merged branch",
        "a branch that merged main first",
        "an octopus",
        "a branch merged twice",
        "a foxtrot",
        "an imported root keeps its dates",
        "later work on an imported root does not",
        "on top of what had landed",
    ],
)
def test_a_commit_lands_with_the_mainline_commit_that_brought_it_in(history, landed_with):
    commits = graph(history)
    assert landing_times(commits, max(commits)) == {sha: day(step) for sha, step in landed_with.split()}


def test_a_long_branch_needs_no_recursion():
    commits = {str(n): GraphNode((str(n - 1),) if n else (), day("a")) for n in range(5000)}
    landed = landing_times(commits | {"merge": GraphNode(("0", "4999"), day("b"))}, "merge")
    assert (len(landed), landed["1"]) == (5000, day("b"))


@pytest.mark.parametrize(
    ("history", "messages", "landed_with"),
    [
        ("a b:a c:a d:cb", {"d": "Merge branch 'main' of git.acme.test:acme/core"}, "aa bb cc"),
        ("a b:a c:a d:cb", {"d": "Merge remote-tracking branch 'origin/main'"}, "aa bb cc"),
        ("a b:a c:a d:cb", {"d": "Merge branch 'main' into paging"}, "aa bb cd"),
        (
            "a b:a c:ab d:ac",
            {"c": "Merge pull request #1 from ada/paging", "d": "Merge pull request #2 from acme/dev"},
            "aa bc",
        ),
        ("a b:a c:ab", {"c": "Merge pull request #1 from acme/stable"}, "aa bb"),
        ("a b:a c:ab", {"c": "Tag it, merge branch 'devel'"}, "aa bb"),
        ("a b:a c:ab", {"c": "Merge pull request #1 from ada/main"}, "aa bc"),
        (
            "a b:a c:a d:bc e:cd",
            {"d": "Merge pull request #1 from acme/main", "e": "Merge pull request #90 from ada/main"},
            "aa be cc",
        ),
    ],
    ids=[
        *("git pull", "a fetched main", "main merged into a topic", "gitflow", "a stable branch"),
        *("words before git's own", "a fork's main", "a fork that caught up by a pull request"),
    ],
)
def test_a_later_merge_does_not_move_what_was_on_a_shared_branch(history, messages, landed_with):
    commits, merges = graph(history), {sha: parse_merge(message) for sha, message in messages.items()}
    landed = landings(commits, max(commits), merges, "acme", day("z"))
    assert {sha: each.at for sha, each in landed.items()} == {sha: day(step) for sha, step in landed_with.split()}


@pytest.mark.parametrize(
    ("years", "fixed"),
    [
        ([2020, 2037, 2020], [2020, 2020, 2020]),
        ([2019, 2020, 2037], [2019, 2020, 2020]),
        ([1970, 2020, 2021], [2020, 2020, 2021]),
        ([2020, 2001, 2020, 2021], [2020, 2020, 2020, 2021]),
        ([1999, 2003, 2012, 2025], [1999, 2003, 2012, 2025]),
    ],
)
def test_an_impossible_date_takes_its_neighbours(years, fixed):
    commits = {
        str(n): GraphNode((str(n - 1),) if n else (), day("b").replace(year=year)) for n, year in enumerate(years)
    }
    assert [moment.year for moment in landing_times(commits, max(commits)).values()] == fixed


@pytest.mark.parametrize(("owner", "merged_by"), [("acme", None), ("", None), ("widgets", "d")])
def test_the_projects_own_dev_branch_is_shared_also_where_its_owner_is_not_given(owner, merged_by):
    merges = {"d": parse_merge("Merge pull request #9 from acme/dev")}
    assert landings(graph("a b:a c:b d:ac"), "d", merges, owner, day("z"))["b"].merged_by == merged_by


@pytest.mark.parametrize(
    ("history", "message", "is_kept"),
    [
        ("a b:a d:ab", "Tidy up", False),
        ("a b:a c:b d:ac", "Tidy up", True),
        ("a b:a d:ab", "Tidy up (#7)", True),
        ("a b:a d:ab", "Merge commit from fork", True),
    ],
)
def test_a_merge_made_by_hand_does_not_retitle_a_single_commit(history, message, is_kept):
    landed = landings(graph(history), "d", {"d": parse_merge(message)}, "acme", day("z"))
    assert landed["b"].merge_message == (message if is_kept else None)
