from dataclasses import replace

import pytest

from bot.analysis.quality import QualityContext, QualityMeasure, ScatterBaseline, measure_quality, stated_measurement
from bot.records import Alias, Kind, Person
from tests.unit.analysis.builders import commit

ADA = Person(1, "Ada", None, None, False, (Alias(1, "Ada", "ada@acme.test"),))


def measured(commits, later=(), usual=(), ai_tools=()):
    norms = {"acme/core": ScatterBaseline(each.changes for each in usual)}
    return measure_quality(ADA, commits, QualityContext(later, norms, ai_tools))


def correctness_after(message, **options):
    first = commit("Add paging (#12)")
    later = commit(message.format(sha=first.sha, short=first.sha[:9]), **{"kind": Kind.BUG, "day": 1} | options)
    return measured([first], [later])[QualityMeasure.CORRECTNESS].percent


@pytest.mark.parametrize(
    "message",
    [
        "Back out paging\n\nThis reverts commit {sha}.",
        'Revert "Add paging (#12)" (#15)',
        '[api] fix: Revert "Add paging" (#15)',
        "Undo paging\n\nReverts old-owner/core#12",
        "fix: revert #12",
        'Stop at the end\n\nFixes: {short} ("Add paging")',
        "Stop at the end\n\nThe bug was introduced in #12.",
        "Fix a regression from https://github.com/acme/core/pull/12",
        "Fix the build, broken by commit `{short}`",
    ],
)
def test_a_revert_or_a_named_cause_counts_against_a_commit(message):
    assert correctness_after(message) == 0


@pytest.mark.parametrize(
    "message",
    [
        "Stop at the end\n\nFixes #12",
        "Stop at the end\n\nFixes: #12",
        "Stop at the end\n\nFollows #12 and {short}.",
        "Stop at the end\n\nUse the helper introduced in #12.",
        "Stop at the end\n\nCaused by #123",
        "Stop at the end\n\nCaused by other/library#12",
        "Stop at the end\n\nThere is no need to revert #12.",
        'Revert "Add paging"\n\nThis reverts commit 0123456789abcdef.',
    ],
)
def test_a_mere_mention_does_not(message):
    assert correctness_after(message) == 100


@pytest.mark.parametrize("how", [{"kind": Kind.FEATURE}, {"day": -1}, {"repository": "acme/web"}])
def test_only_a_later_fix_in_the_same_repository_names_a_cause(how):
    assert correctness_after("Mend the error caused by #12", **how) == 100


def test_reverting_a_pull_request_reverts_all_its_commits():
    merged = [replace(commit(), pull_request=12) for _ in range(2)]
    score = measured([*merged, commit()], [commit("Revert #12", kind=Kind.REVERT, day=1)])[QualityMeasure.CORRECTNESS]
    assert (score.passes, score.basis) == ([1], 3)


def test_maintainability_is_the_mean_of_three_shares():
    commits = [
        commit("Add paging (#1)", {"src/a.py": 390, "tests/test_a.py": 10, "yarn.lock": 900}),
        commit("Add sorting\n\nLists came in any order.", {"src/a.py": 401}),
        commit("Add search\n\nSigned-off-by: Ada <ada@acme.test>"),
    ]
    score = measured(commits)[QualityMeasure.MAINTAINABILITY]
    assert (score.passes, score.percent, score.is_small_sample) == ([2, 2, 1], 56, True)


def test_scatter_is_judged_against_commits_of_similar_size():
    def over(folders, lines):
        return commit(files={f"src/part{n}/a.py": lines // folders for n in range(folders)})

    usual = [*(over(1, 12 + n) for n in range(20)), *(over(4, 600 + 4 * n) for n in range(20))]
    with_tests = commit(files=["src/a.py", "tests/test_a.py", "docs/a.md"])
    findings = measured([over(3, 15), over(3, 630), with_tests], usual=usual)[QualityMeasure.ARCHITECTURE].findings
    assert [finding.passed for finding in findings] == [(False,), (True,), (True,)]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("Parse 2.5x faster", "2.5x"),
        ("Cut latency from 120 ms to 80 ms", "120 ms"),
        ("Reach 950 tokens/s", "950 tokens/s"),
        ("耗时降低30%", "30%"),
        ("Shrink the bundle, 3 MB -> 1 MB", "3 MB -> 1 MB"),
        ("Speed up 8x8 tiles on 4x H100 in k8s (#120)", None),
        ("Use 4 KB pages for Mixtral-8x7B", None),
        ("Speed up\n\n<!-- say how much, such as 10% -->\nhttps://acme.test/a1%20b", None),
    ],
)
def test_what_counts_as_a_measurement(text, stated):
    assert stated_measurement(commit(text)) == stated


def test_performance_needs_a_measurement_and_no_revert():
    fast = [commit(text, kind=Kind.PERFORMANCE) for text in ("Sort 2x faster", "Load 3x faster", "Speed up")]
    revert = commit(f"Undo\n\nThis reverts commit {fast[0].sha}.", kind=Kind.REVERT, day=1)
    score = measured([*fast, commit()], [revert])[QualityMeasure.PERFORMANCE]
    assert (score.percent, score.basis) == (33, 3)


def test_no_basis_gives_no_number():
    assert list(measured([commit(files=["README.md"])])) == [QualityMeasure.AI_USAGE]
    assert measured([]) == {}
