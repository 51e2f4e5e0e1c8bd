from dataclasses import replace

import pytest

from bot.analysis.importance import rank_changes
from bot.records import FileChange, Kind
from tests.unit.analysis.builders import commit


@pytest.mark.parametrize(
    ("subject", "kind", "file", "is_clear"),
    [
        ("Add paging", Kind.FEATURE, FileChange("src/a.py", 20, 2), True),
        ("Add specs to the layout", Kind.FEATURE, FileChange("src/a.py", 18, 18), False),
        ("Bucket fill", Kind.FEATURE, FileChange("src/a.py", 300, 10), True),
        ("Break up the module", Kind.FEATURE, FileChange("src/a.py", 900, 860), False),
        ("feat: link to a demo", Kind.FEATURE, FileChange("README.md", 1, 0), False),
        ("fix: page break", Kind.BUG, FileChange("src/a.py", 3, 3), True),
        ("fix: add a new operator", Kind.BUG, FileChange("src/a.py", 900, 3), False),
        ("Fix clippy warnings", Kind.BUG, FileChange("src/a.py", 3, 3), False),
        ("fix: wait for the port", Kind.BUG, FileChange("tests/test_a.py", 3, 3), False),
        ("Fix a crash in the docs", Kind.BUG, FileChange("src/a.py", 3, 3), True),
        ("Add a streaming tutorial", Kind.FEATURE, FileChange("src/a.py", 300, 0), False),
        ("Add a timer", Kind.FEATURE, FileChange("benchmarks/a.py", 300, 0), False),
        ("perf(example): smaller bundle", Kind.PERFORMANCE, FileChange("package.json", 30, 0), False),
        ("Add a deprecation message to vary()", Kind.FEATURE, FileChange("src/a.py", 9, 0), False),
        ("feat: hot reload wip", Kind.FEATURE, FileChange("src/a.py", 300, 0), False),
        ("Serialization fix", Kind.FEATURE, FileChange("src/a.py", 300, 0), False),
        ("feat: remove unused settings", Kind.FEATURE, FileChange("src/a.py", 3, 40), False),
        ("Fixed issue #7, support JSON columns", Kind.BUG, FileChange("src/a.py", 90, 5), False),
        ("Fixed issue #7, optimise sending", Kind.BUG, FileChange("src/a.py", 90, 5), False),
        ("Fixed issue #7, negative offset", Kind.BUG, FileChange("src/a.py", 9, 5), True),
        ("Fix a port", Kind.BUG, FileChange("app/testsuite/basic.py", 9, 5), False),
        ("Fixed some code smells", Kind.BUG, FileChange("src/a.py", 9, 5), False),
        ("Add typing annotations", Kind.FEATURE, FileChange("src/a.py", 90, 9), False),
        ("Avoid long variable names", Kind.BUG, FileChange("src/a.py", 9, 9), False),
        ("Optimize log", Kind.PERFORMANCE, FileChange("src/a.py", 9, 5), False),
        ("Optimize log parsing", Kind.PERFORMANCE, FileChange("src/a.py", 9, 5), True),
        ("fix: allow null as a child", Kind.BUG, FileChange("src/a.py", 9, 5), True),
        ("fix: add a retry queue", Kind.BUG, FileChange("src/a.py", 90, 50), False),
        ("Correct for the start-up time", Kind.BUG, FileChange("src/a.py", 90, 5), False),
        ("Fix the start-up time", Kind.BUG, FileChange("src/a.py", 90, 5), True),
        ("Initial Windows timing support", Kind.FEATURE, FileChange("src/a.py", 50, 20), True),
        ("feat: add a nil check to the parser", Kind.FEATURE, FileChange("src/a.py", 3, 1), False),
        ("Add missing-value handling", Kind.FEATURE, FileChange("src/a.py", 90, 1), True),
        ("fix: 设置添加主题切换", Kind.BUG, FileChange("src/a.py", 90, 9), False),
        ("fix: 修复添加用户时的报错", Kind.BUG, FileChange("src/a.py", 90, 9), True),
        ("Add a release script", Kind.FEATURE, FileChange("tools/a.py", 90, 0), False),
        ("Don't export the namespace", Kind.BUG, FileChange("src/a.py", 3, 5), False),
        ("Don't crash on an empty page", Kind.BUG, FileChange("src/a.py", 3, 5), True),
        ("Avoid globals\n\nThey leaked between requests.", Kind.BUG, FileChange("src/a.py", 3, 5), True),
        ("fix: don't trim names", Kind.BUG, FileChange("src/a.py", 3, 5), True),
        ("fix(lint): sort the names", Kind.BUG, FileChange("src/a.py", 3, 5), False),
        ("fix(import): read empty files", Kind.BUG, FileChange("src/a.py", 3, 5), True),
        ("修复编译警告", Kind.BUG, FileChange("src/a.py", 3, 5), False),
        ("fix: add a Swahili locale", Kind.BUG, FileChange("src/a.py", 30, 0), False),
        ("fix: add the missing plural", Kind.BUG, FileChange("src/a.py", 30, 0), True),
        ("fix: add a lock\n\nTwo writers raced.", Kind.BUG, FileChange("src/a.py", 30, 0), True),
        ("feat: add a parser", Kind.FEATURE, FileChange("src/a.py", 138, 139), False),
        ("feat: add pandoc to the shell", Kind.FEATURE, FileChange("flake.nix", 1, 1), False),
        ("feat: add an image", Kind.FEATURE, FileChange("Dockerfile", 30, 0), True),
        ("Add a file for direnv", Kind.FEATURE, FileChange(".envrc", 1, 0), False),
        ("Optimize", Kind.PERFORMANCE, FileChange("src/a.py", 9, 5), False),
        ("Fix a name", Kind.BUG, FileChange("src/a.py", 3, 3), False),
        ("Fix a name", Kind.BUG, FileChange("src/a.py", 5, 3), True),
        ("Fix a name\n\nImporting it failed.", Kind.BUG, FileChange("src/a.py", 3, 3), True),
        ("Fix the indentation in the docstrings", Kind.BUG, FileChange("src/a.py", 5, 3), False),
        ("Fix plugins not loading properly", Kind.BUG, FileChange("src/a.py", 3, 3), True),
        ("PostgreSQL support", Kind.FEATURE, FileChange("src/a.py", 30, 5), True),
        ("Fix an error in the parser's docstring", Kind.BUG, FileChange("src/a.py", 2, 1), False),
        ("feat: deprecate the old store", Kind.FEATURE, FileChange("src/a.py", 90, 1), False),
        ("Draft of a tree map", Kind.FEATURE, FileChange("src/a.py", 600, 0), False),
        ("Fix broken links", Kind.BUG, FileChange("src/a.py", 5, 3), False),
        ("Fix the glob", Kind.BUG, FileChange("run-demo.sh", 5, 3), False),
        ("Fix the glob", Kind.BUG, FileChange("hack/tag.py", 5, 3), False),
        ("Fix the glob", Kind.BUG, FileChange("shell/completion.sh", 5, 3), True),
        ("fix(deps): marked@^9.1.0", Kind.BUG, FileChange("package.json", 1, 1), False),
        ("fix: a crash on Node 22", Kind.BUG, FileChange("package.json", 1, 1), True),
        ("fix: update the parser to support tabs", Kind.BUG, FileChange("src/a.py", 12, 3), False),
        ("Handling of signals", Kind.BUG, FileChange("src/a.py", 70, 30), False),
        ("Add a getter", Kind.FEATURE, FileChange("src/a.py", 12, 0), False),
        ("Add a getter\n\n" + "Templates need it. " * 4, Kind.FEATURE, FileChange("src/a.py", 12, 0), True),
        ("Add --quiet", Kind.FEATURE, FileChange("src/a.py", 4, 0), True),
        ("Allow hooks to report errors", Kind.FEATURE, FileChange("src/a.py", 4, 2), False),
        ("Add a codec", Kind.FEATURE, FileChange("internal/codec.py", 90, 0), False),
        ("Add a codec", Kind.FEATURE, FileChange("internal/codec.py", 400, 0), True),
        ("Replace the captcha library", Kind.FEATURE, FileChange("src/a.py", 150, 20), False),
        ("perf: separate the components", Kind.PERFORMANCE, FileChange("src/a.py", 50, 50), False),
        ("perf: parse lazily", Kind.PERFORMANCE, FileChange("src/a.py", 50, 50), True),
        ("Centralise the logic", Kind.BUG, FileChange("src/a.py", 90, 50), False),
    ],
)
def test_a_heading_takes_the_authors_word_or_the_files_and_not_a_guess(subject, kind, file, is_clear):
    guessed = replace(commit(subject, kind=kind), changes=(file._replace(language="Python"),))
    assert rank_changes([guessed])[0].clear_kind is (kind if is_clear else None)
    assert rank_changes([replace(guessed, corrected=True)])[0].clear_kind is kind


@pytest.mark.parametrize(("beside", "kind"), [("docs/api.md", Kind.FEATURE), ("src/other.py", None)])
def test_a_small_addition_is_a_feature_once_it_is_documented(beside, kind):
    assert rank_changes([commit("Add a name getter", {"src/app.py": 8, beside: 4})])[0].clear_kind is kind


def test_a_fast_path_is_a_speed_up_though_it_is_added():
    assert rank_changes([commit("Add a fast path for ASCII", {"src/app.py": 80})])[0].clear_kind is Kind.PERFORMANCE
