import json
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis.kinds import classify, is_vague, tagged_kind
from bot.analysis.kinds.classifier import BASE_RATE, PREDICTED_KINDS, predict, shipped_weights
from bot.analysis.kinds.features import cues
from bot.analysis.text import stem
from bot.records import Kind

CODE = ["src/engine.py"]


@pytest.mark.parametrize(
    ("subject", "kind", "reason"),
    [
        ("fix: add a retry", Kind.BUG, "tagged “fix”"),
        ("feat(api)!: drop paging", Kind.FEATURE, "tagged “feat”"),
        ("[v0.9][BugFix] Add a retry", Kind.BUG, "tagged “BugFix”"),
        ("ENH: optimize: faster roots", Kind.FEATURE, "tagged “ENH”"),
        ("DOC: optimize: fix a link", Kind.DOCS, "tagged “DOC”"),
        ("[ci] feat: cache wheels", Kind.FEATURE, "tagged “feat”"),
        ("[perf] chore: move timers", Kind.CHORE, "tagged “chore”"),
        ("[CI][Bugfix] Pin torch", Kind.BUG, "tagged “Bugfix”"),
        ("[CI/Build] Pin torch", Kind.CI, "tagged “CI/Build”"),
        ("Feature/dark mode (#12)", Kind.FEATURE, "tagged “Feature”"),
        ("parser(feat): retry on errors", Kind.FEATURE, "tagged “feat”"),
        ("🐛 Close the socket", Kind.BUG, "tagged 🐛"),
        (":sparkles: Paging", Kind.FEATURE, "tagged :sparkles:"),
        ("修复：登录失败", Kind.BUG, "tagged “修复”"),
        ('Revert "feat: add paging"', Kind.REVERT, "the subject starts with “revert”"),
        ('[Misc] Revert "[Bugfix] Pin torch"', Kind.REVERT, "the subject starts with “revert”"),
    ],
)
def test_the_authors_word_comes_first(subject: str, kind: Kind, reason: str) -> None:
    assert classify(subject, ["README.md"], ["refactor"]) == (kind, reason)


@pytest.mark.parametrize("label", ["bug", "Type: Bug", "kind/bug", "C-bug", "00 - Bug", "🐛 bug"])
def test_a_label_comes_before_the_wording(label: str) -> None:
    assert classify("Add a retry", CODE, ["ready", label]) == (Kind.BUG, f"labelled “{label}”")


@pytest.mark.parametrize("labels", [["bug", "enhancement"], ["documentation"], ["fixed"], ["needs review"]])
def test_labels_that_conflict_or_name_no_kind_are_passed_over(labels: list[str]) -> None:
    assert classify("Rename the engine", CODE, labels).kind is Kind.REFACTOR


@pytest.mark.parametrize(
    ("path", "kind", "reason"),
    [
        ("docs/guide.md", Kind.DOCS, "only documentation changed"),
        ("tests/test_engine.py", Kind.TEST, "only tests changed"),
        (".github/workflows/ci.yml", Kind.CI, "only CI files changed"),
        ("pom.xml", Kind.BUILD, "only build files changed"),
        (".gitignore", Kind.CHORE, "only project settings changed"),
    ],
)
def test_files_of_one_role_settle_the_kind(path: str, kind: Kind, reason: str) -> None:
    assert classify("Fix the timeout", [path]) == (kind, reason)


WORDINGS = {
    Kind.FEATURE: [
        "Add paging",
        "Added support for YAML comments",
        "Implement dependency injection",
        "Allow users to delete comments",
        "Make the timeout configurable",
        "[Misc] Add a model loader",
        "Add paging [skip ci]",
        "Show avatars [ci skip]",
        "登录页面新增验证码",
    ],
    Kind.BUG: [
        "Fix crash",
        "fixes",
        "correct the index in the write queue",
        "scheduler: avoid a deadlock on shutdown",
        "Add missing import",
        "Fix crash when the test directory is missing",
        "Unable to cancel an upload",
        "Parser doesn't handle empty strings",
        "Roll back the transaction to avoid a leak",
        "修复登录失败的问题",
    ],
    Kind.PERFORMANCE: ["Optimize request handling", "Speed up the parser", "Improve performance of the scanner"],
    Kind.REFACTOR: ["Move the engine", "Remove unused imports", "Optimize imports", "MAINT: simplify it", "代码重构"],
    Kind.DOCS: ["Update README", "Fix typo", "Fix the documentation of paging", "Add javadoc", "更新文档"],
    Kind.TEST: ["Add tests for the parser", "Add a doctest"],
    Kind.BUILD: ["Bump yaml", "Bump prettier from 2.0.2 to 2.0.3", "Upgrade torch to v2.1"],
    Kind.STYLE: ["Format code", "Fix indentation"],
    Kind.CHORE: ["Release 1.2.0", "v1.2.0", "New Crowdin translations", "wip", "Update engine.py", ""],
}


@pytest.mark.parametrize("paths", [CODE, []])
@pytest.mark.parametrize(("subject", "kind"), [(text, kind) for kind, texts in WORDINGS.items() for text in texts])
def test_wording(subject: str, kind: Kind, paths: list[str]) -> None:
    assert classify(subject, paths).kind is kind


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("Add paging", "the subject starts with “add”"),
        ("Add javadoc", "the subject mentions “javadoc”"),
        ("Small changes\n\nFix a crash on start.", "the body starts with “fix”"),
        ("Lorem ipsum", "a guess from the wording"),
    ],
)
def test_the_reason_quotes_the_evidence_or_admits_a_guess(message: str, reason: str) -> None:
    assert classify(message, CODE).reason == reason


def test_a_batch_of_translations_is_no_feature() -> None:
    assert classify("New translations", [f"src/locales/{name}.json" for name in "abcdefghij"]).kind is Kind.CHORE


def test_a_vague_subject_is_judged_by_the_first_clear_point_of_its_body() -> None:
    assert classify("Minor patches for acme\n\n* wip\n* Support paging\n* Tidy up", CODE).kind is Kind.FEATURE


def test_the_steps_of_a_squashed_branch_do_not_outvote_its_subject() -> None:
    assert classify("Add shortcuts\n\n* fix bug\n\n* fixup\n\n* fix crash", CODE).kind is Kind.FEATURE


@pytest.mark.parametrize("subject", ["任务参数改为多行输入", "Tune the learning rate"])
def test_a_fix_is_not_guessed_on_even_odds(subject: str) -> None:
    assert classify(subject, ["src/a.py", "src/b.py", "tests/test_a.py"]).kind is not Kind.BUG


@pytest.mark.parametrize(("odds", "kind"), [(20, Kind.REFACTOR), (100, Kind.BUG)])
def test_a_fix_with_nothing_to_show_needs_good_odds_and_is_called_a_guess(odds: int, kind: Kind) -> None:
    rates = {Kind.BUG: 1000 + odds, Kind.REFACTOR: 1000}
    weights = {BASE_RATE: [0] * len(PREDICTED_KINDS), "word=rate": [rates.get(each, 0) for each in PREDICTED_KINDS]}
    assert predict({"word=rate": None}, weights) == (kind, "a guess from the wording")


def test_a_pull_request_template_is_no_evidence() -> None:
    template = "<!-- Which bug does this fix? -->\n## Bug fix or crash?\n- [ ] Fixes a bug"
    assert classify(f"Lorem ipsum\n\n{template}", CODE) == classify("Lorem ipsum", CODE)


@pytest.mark.parametrize(
    ("subject", "path", "kind"),
    [
        ("Add arg --stress-test for test_engine.py", "tests/test_engine.py", Kind.FEATURE),
        ("Add a load test script", "tests/load.sh", Kind.FEATURE),
        ("Add a test for the --quiet option", "tests/test_cli.py", Kind.TEST),
        ("Add flag tests", "tests/test_cli.py", Kind.TEST),
        ("Add the --quiet option", "docs/cli.md", Kind.DOCS),
        ("Add missing flag", "src/cli.py", Kind.BUG),
    ],
)
def test_a_new_option_or_script_is_a_feature_even_among_tests(subject: str, path: str, kind: Kind) -> None:
    assert classify(subject, [path]).kind is kind


def test_tags_that_name_an_area_or_anything_at_all_are_no_kind() -> None:
    assert [tagged_kind(tag) for tag in ("Bug fix", "ENH", "docs/api")] == [Kind.BUG, Kind.FEATURE, Kind.DOCS]
    assert not any(map(tagged_kind, ["scheduler", "Misc", "MAINT", "optimize", "skip ci", ""]))


@pytest.mark.parametrize(
    "statement",
    ["", "wip", "update", "fixes", "Update foo.py", "Minor patches for acme", "Address review comments", "更新代码"],
)
def test_vague(statement: str) -> None:
    assert is_vague(statement)


@pytest.mark.parametrize("statement", ["Add paging", "Fix crash", "Fixes for paging past the end", "修复登录问题"])
def test_not_vague(statement: str) -> None:
    assert not is_vague(statement)


@pytest.mark.parametrize(
    "forms",
    ["fix fixes fixed fixing", "add adds added adding", "drop dropped", "simplify simplified", "use uses using"],
)
def test_inflections_share_a_stem(forms: str) -> None:
    assert len(set(map(stem, forms.split()))) == 1


def test_the_weights_were_trained_on_this_vocabulary() -> None:
    assert json.loads(files("config.vocabulary").joinpath("kinds.json").read_bytes())["kinds"] == list(PREDICTED_KINDS)
    assert {f"opening:{cue.name}" for endings in cues().values() for cue in endings.values()} <= set(shipped_weights())


def test_a_huge_commit_is_sampled_from_end_to_end() -> None:
    paths = [f"{folder}/{number}.py" for folder in ("docs", "src") for number in range(5000)]
    assert classify("Rename the engine\n" + "word " * 10**6, paths).kind is Kind.REFACTOR


@settings(deadline=None)
@given(st.text(), st.lists(st.text()), st.lists(st.text()))
def test_any_commit_gets_a_kind_and_a_reason(message: str, paths: list[str], labels: list[str]) -> None:
    kind, reason = classify(message, paths, labels)
    assert kind in Kind
    assert reason


@pytest.mark.parametrize(
    ("subject", "paths", "kind"),
    [
        ("OPS-4 | chore: add the owner", ["src/app.py"], Kind.CHORE),
        ("Merged PR 93: fix: add the tax", ["src/app.py"], Kind.BUG),
        ("feat: run prettier on the sources", ["src/app.ts"], Kind.STYLE),
        ("Apply black and isort", ["src/app.py"], Kind.STYLE),
        ("Add a formatter for dates", ["src/app.py"], Kind.FEATURE),
        ("feat: release v2.1.0", ["src/version.py"], Kind.CHORE),
        ("feat: bump the version to 2.1.0", ["src/version.py"], Kind.CHORE),
        ("feat: 更新版本号至v2.1.0", ["src/version.py"], Kind.CHORE),
        ("feat: add a blog post on paging", ["site/blog/paging.mdx"], Kind.DOCS),
        ("Add a blog to the shop", ["src/blog.py"], Kind.FEATURE),
        ("Add streaming responses", ["src/stream.py", *(f"docs/page{n}.md" for n in range(8))], Kind.FEATURE),
        ("Исправил падение при выходе", ["src/app.py"], Kind.BUG),
        ("Añade filtros de búsqueda", ["src/app.py"], Kind.FEATURE),
        ("Suchfilter hinzugefügt", ["src/app.py"], Kind.FEATURE),
    ],
)
def test_prefixes_routine_work_and_other_languages(subject, paths, kind):
    assert classify(subject, paths).kind is kind


def test_authorization_is_not_taken_for_a_list_of_authors():
    assert classify("Add access control for authorized headers", ["src/app.py"]).kind is Kind.FEATURE
