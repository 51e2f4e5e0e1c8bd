from dataclasses import replace
from datetime import timedelta

import pytest

from bot.analysis.release_commits import release_commits
from bot.writing.prose import plain
from bot.writing.summary import write_releases
from tests.unit.analysis.builders import START, commit


def released(subject, release, days_later=0):
    return replace(commit(subject), release=release, release_last_landed_at=START + timedelta(days_later))


@pytest.mark.parametrize(
    ("subject", "release", "prepares"),
    [
        ("1.4.0", "v1.4.0", True),
        ("chore(release): v1.4.0 (#9)", "v1.4.0", True),
        ("Prepare release 1.4.0.", "ui@1.4.0", True),
        ("Bump the version to 2.0b1", "v2.0b1", True),
        ("发布1.4.0版本", "1.4.0", True),
        ("release: ui@1.4.0 core@0.2.1", "core@0.2.1", True),
        ("Bump version and update the changelog", "v1.4.0", True),
        ("Update versions for release", "v1.4.0", True),
        ("Prepare the next release", "v1.4.0", True),
        ("Bump version of the parser", "v1.4.0", False),
        ("Release the lock on close", "v1.4.0", False),
        ("Release 1.4.0", "v1.5.0", False),
        ("Release 11.4.0", "v1.4.0", False),
        ("Bump the version to 1.4.0-SNAPSHOT", "v1.4.0", False),
        ("Start version 1.4.0", "v1.4.0", False),
        ("Bump pad from 1.3.0 to 1.4.0", "v1.4.0", False),
        ("Update pad to 1.4.0", "v1.4.0", False),
        ("Fix typos before the release of 1.4.0", "v1.4.0", False),
    ],
)
def test_a_release_commit_speaks_of_releasing_the_version_that_holds_it(subject, release, prepares):
    assert bool(release_commits([released(subject, release)])) is prepares


def test_a_version_that_was_set_long_before_its_release_prepares_none():
    assert release_commits([released("Set the version to 1.4.0", "v1.4.0", 2), commit("Release 1.5.0")]) == []


@pytest.mark.parametrize(
    ("versions", "text"),
    [
        ([], ""),
        (["1.0.1", "1.0.1"], "Prepared release v1.0.1 (#2)."),
        (["1.0.1", "1.1.0"], "Prepared releases v1.0.1 (#1) and v1.1.0 (#2)."),
        (
            ["1.0.0", "1.1.0", "1.2.0", "1.2.1"],
            "Prepared at least four releases, including v1.1.0 (#2) and v1.2.0 (#3).",
        ),
    ],
)
def test_releases_are_counted_once_and_told_by_the_latest_feature_releases(versions, text):
    work = [released(f"Release {each} (#{n})", f"v{each}") for n, each in enumerate(versions, 1)]
    assert plain(write_releases(release_commits(work), with_repository=False)) == text


def test_a_release_of_the_whole_repository_is_named_before_a_packages():
    work = [released(f"Release {tag} (#{n})", tag) for n, tag in enumerate(("core@1.0.1", "ui@2.0.0", "ui@2.1.0"), 1)]
    assert plain(write_releases(work, with_repository=False)).endswith("core@1.0.1 (#1) and ui@2.1.0 (#3).")
