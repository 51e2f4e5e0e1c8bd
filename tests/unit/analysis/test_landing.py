"""When commits landed. A graph is written `child:parents`, oldest first, one letter a commit and one day each."""

from datetime import UTC, datetime

import pytest

from bot.analysis.landing import continues_from, landings
from bot.records import GraphNode


def day(sha):
    return datetime(2026, 1, ord(sha) - ord("a") + 1, tzinfo=UTC)


def landing_times(commits, head):
    return {sha: landing.at for sha, landing in landings(commits, head).items()}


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


@pytest.mark.parametrize(
    ("new_commits", "head", "continues"),
    [("", "b", True), ("c:b", "c", True), ("c:a d:bc", "d", True), ("c:a d:cb", "d", False), ("", "a", False)],
    ids=["unchanged", "grown", "merged", "foxtrot", "rewound"],
)
def test_only_a_mainline_that_grew_leaves_earlier_landings_alone(new_commits, head, continues):
    assert continues_from(graph(new_commits), head, previous_head="b") is continues


def test_a_long_branch_needs_no_recursion():
    commits = {str(n): GraphNode((str(n - 1),) if n else (), day("a")) for n in range(5000)}
    landed = landing_times(commits | {"merge": GraphNode(("0", "4999"), day("b"))}, "merge")
    assert (len(landed), landed["1"]) == (5000, day("b"))
