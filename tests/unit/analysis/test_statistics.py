"""Counts over commits."""

from datetime import UTC, datetime

import pytest

from bot.analysis.statistics import Tally, language_shares
from bot.records import Commit, ExclusionReason, FileChange, Kind


def commit(*changes, kind=Kind.FEATURE):
    return Commit("a" * 40, "acme/core", None, 1, (), datetime(2026, 3, 1, tzinfo=UTC), "Work", "", kind, "", changes)


def written(language, lines, left_out=None):
    return FileChange("file", lines, 0, left_out, language)


@pytest.mark.parametrize(
    ("features", "bugs", "share"), [(0, 0, None), (0, 2, 0), (2, 0, 100), (2, 1, 67), (1, 7, 13), (5, 3, 63)]
)
def test_feature_share_ignores_other_kinds_and_rounds_halves_up(features, bugs, share):
    kinds = [Kind.FEATURE] * features + [Kind.BUG] * bugs + [Kind.DOCS, Kind.REVERT]
    assert Tally.of([commit(kind=kind) for kind in kinds]).feature_share == share


def test_lines_are_added_plus_deleted_in_files_that_count():
    assert Tally.of([commit(FileChange("a.py", 3, 4), FileChange("uv.lock", 90, 10, ExclusionReason.LOCK))]).lines == 7


def test_one_huge_commit_does_not_drown_the_language_of_many():
    commits = [commit(written("C", 700)), *[commit(written("Go", 30))] * 9]
    assert list(language_shares(commits)) == ["Go", "C"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([written("Go", 5), written("Markdown", 500)], {"Go": 1}),
        ([written("Markdown", 500)], {"Markdown": 1}),
        ([written("Go", 5), written("C", 500, ExclusionReason.VENDORED)], {"Go": 1}),
        ([written("Text", 5)], {}),
        ([written("Go", 0), written(None, 9)], {}),
    ],
    ids=["docs beside code", "docs alone", "vendored", "plain text", "moved or unknown"],
)
def test_a_language_is_one_that_the_person_wrote_in(changes, expected):
    assert language_shares([commit(*changes)]) == expected
