import random
from dataclasses import replace

import pytest

from bot.analysis.areas import areas_of, in_usual_area, main_areas, main_files
from bot.analysis.importance import rank_changes
from bot.records import Change, CommitRole, FileChange, Kind
from bot.writing.highlights import Highlight, LineStyle, top_highlights
from bot.writing.prose import cite, plain
from bot.writing.summary import Creation, sections_by_kind, write_creations
from bot.writing.titles import marked_up
from tests.unit.analysis.builders import commit


def lines(*commits, most=10):
    return [plain(line) for line in LineStyle().lines(top_highlights(rank_changes(commits), lambda _: "Ada", most))]


@pytest.mark.parametrize(
    ("subject", "line"),
    [
        ("feat: Zoom indicator (#1)", "Zoom indicator (#1)"),
        ("fix(export): page break out of bounds (#1)", "export: page break out of bounds (#1)"),
        ("[Bugfix] SHOP-12 handle empty carts. (#1)", "Handle empty carts (#1)"),
        ("npm scripts for iOS (#1)", "npm scripts for iOS (#1)"),
        ("日志清理逻辑优化，降低延迟 (#1)", "日志清理逻辑优化，降低延迟 (#1)"),
        ("Keep the cursor when the… (#1)", "Keep the cursor when the… (#1)"),
        ("Support long sessions.  This closes #16. (#1)", "Support long sessions (#1)"),
        ("Read dates as in [the spec](https://spec.test/1) (#1)", "Read dates as in the spec (#1)"),
        ("Support the separator --. Closes #24 (#1)", "Support the separator -- (#1)"),
        ("Fix a crash on exit (fixes #7, fixes #8) (#1)", "Fix a crash on exit (#1)"),
        ("feat(useBase64): new function (#1)", "useBase64: new function (#1)"),
        ("wip (#1)", "wip in src (#1)"),
        ("--quiet works with --json (#1)", "--quiet works with --json (#1)"),
        ("- -q works with --json (#1)", "-q works with --json (#1)"),
        ("用户管理：在线维护：支持批量导入 (#1)", "用户管理: 在线维护：支持批量导入 (#1)"),
        ("update: src/app.py (#1)", "update: src/app.py (#1)"),
        ("update: retry a timed-out upload (#1)", "Retry a timed-out upload (#1)"),
        ("Closes #88 (#1)", "Closes #88 in src (#1)"),
        ("WOOOOOO (#1)", "WOOOOOO in src (#1)"),
        ("v3: add paging (#1)", "v3: Add paging (#1)"),
        ("Optimizations (#1)", "Optimizations in src (#1)"),
        ("Giant fucking mess (#1)", "Giant fucking mess in src (#1)"),
        ("Bug fix: e.g. underline had no effect (#1)", "Bug fix: e.g. underline had no effect (#1)"),
        ("Tweak the logs: (#1)", "Tweak the logs (#1)"),
        ("Merge the change in 1f177f0a (#1)", "Merge the change in 1f177f0a in src (#1)"),
        ("fix(types)(store): widen the options (#1)", "types: Widen the options (#1)"),
        ("notebook, gui: keep the bar (#1)", "notebook, gui: Keep the bar (#1)"),
        ("[Core][Cache] keep the bar (#1)", "Core: Keep the bar (#1)"),
        ("Add paging [skip ci] (#1)", "Add paging (#1)"),
        ("Added paging; (#1)", "Added paging (#1)"),
        ("#I3B5VH 修复分页 (#1)", "修复分页 (#1)"),
        ("[svn] add paging (#1)", "Add paging (#1)"),
        ("v3 (feature): add paging (#1)", "v3: Add paging (#1)"),
        ("housekeeping (#1)", "housekeeping in src (#1)"),
        ("deps/logger: use the stable release (#1)", "logger: Use the stable release (#1)"),
        ("1.大文件提前处理 (#1)", "大文件提前处理 (#1)"),
        ("forgot files (#1)", "forgot files in src (#1)"),
        ("+ add paging (#1)", "Add paging (#1)"),
        ("!= compares by value (#1)", "!= compares by value (#1)"),
        ("feat: parser wip (#1)", "parser wip in src (#1)"),
        ("太多了，临时提交 (#1)", "太多了，临时提交 in src (#1)"),
        ("新增、优化相关功能点 (#1)", "新增、优化相关功能点 in src (#1)"),
        ("history++ (#1)", "history++ in src (#1)"),
        ("Add paging (acme/web#87) (#1)", "Add paging (#1)"),
        ("fix: #73 (acme/web#87) (#1)", "fix: #73 in src (#1)"),
    ],
)
def test_a_line_is_the_authors_title(subject, line):
    assert lines(commit(subject)) == [line]


@pytest.mark.parametrize(
    "message", ["Keep the cursor in the\nsearch box. It jumped.", "Keep the cursor in the se…\n\n…arch box"]
)
def test_a_subject_that_runs_on_is_finished(message):
    assert rank_changes([commit(message)])[0].change.title == "Keep the cursor in the search box"


def test_hand_written_source_outranks_bulk_and_chores_are_not_named():
    work = [
        commit("Bump the version to 2.0 (#1)", {"src/version.py": 5000}),
        commit("Add Swedish pages (#2)", {"docs/sv/all.md": 90_000}),
        commit("Add a client (#3)", {"api/client.pb.go": 9000}),
        commit("Fix rounding (#4)", {"src/money.py": 300}, Kind.BUG),
        commit("Add billing (#5)", {"src/billing.py": 900}),
        commit("Apply black (#6)", {"src/app.py": 9000}, Kind.STYLE),
        commit("update (#7)", {"src/app.py": 9000}),
        replace(commit("Add zeppelins (#8)", {"src/air.py": 9000}), reverted=True),
    ]
    assert lines(*work) == ["Add billing (#5)", "Fix rounding (#4)", "Add Swedish pages (#2)", "Update in src (#7)"]
    assert lines(work[0], work[7]) == ["Bump the version to 2.0 (#1)", "Add zeppelins (#8, later reverted)"]


def test_one_authors_changes_with_one_title_in_a_month_share_a_line():
    work = [commit("日志重构 (#1)"), commit("日志重构 (#2)"), replace(commit("日志重构 (#3)"), author=2)]
    assert sorted(lines(*work)) == ["日志重构 (#1; related: #2)", "日志重构 (#3)"]


@pytest.mark.parametrize("name", ["$FZF_STATE", "*.org_archive", "--field-{context,match}-separator"])
def test_a_name_is_set_as_code_whole(name):
    assert [span.text for span in marked_up(f"Add {name} here") if span.code] == [name]


def test_a_shared_phrase_makes_one_effort_and_a_shared_word_does_not():
    titles = [
        "feat(menu): Support detached triggers",
        "feat(dialog): Add detached triggers",
        "Add triggers for webhooks",
    ]
    work = [commit(f"{title} (#{n})", {"src/a.py": 100 - n}) for n, title in enumerate(titles, 1)]
    work.append(replace(commit("Support detached triggers (#4)"), author=2))
    assert lines(*work) == [
        "menu: Support detached triggers (#1; related: #2)",
        "Add triggers for webhooks (#3)",
        "Support detached triggers (#4)",
    ]


def test_whoever_wrote_a_part_is_not_credited_with_the_whole():
    change = Change("0" * 40, "Add billing", None, Kind.FEATURE, 7, created=("src/billing",))
    part = replace(
        commit("Add the tax table"),
        change=change,
        role=CommitRole.PART,
        pull_body="It bills each month, so that we are paid.",
    )
    assert lines(part) == [f"Add the tax table ({part.sha[:7]})"]


def test_a_month_lists_features_and_fixes_and_counts_the_rest():
    work = [commit(f"Add {name} export", {"src/app.py": 30}) for name in "abcdefgh"]
    work += [commit("Fix rounding", kind=Kind.BUG), commit("Fix a typo", kind=Kind.BUG)]
    sections = sections_by_kind([Highlight.of([each], lambda _: None) for each in rank_changes(work)])
    assert [(each.label, len(each.highlights), each.more) for each in sections] == [
        ("Features", 6, 2),
        ("Fixes", 1, 0),
        ("Also", 0, 1),
    ]


def test_areas_go_as_deep_as_it_takes_to_tell_work_apart():
    folders = ["pkg/ui/src/menu"] * 3 + ["pkg/ui/src/toast"] * 3 + ["pkg/ui/src/tabs", "docs/guide"]
    ranked = rank_changes([commit(files=[f"{folder}/a.ts"], day=day) for day, folder in enumerate(folders)])
    assert [area.folder for area in areas_of(ranked)] == folders


@pytest.mark.parametrize(
    ("created", "text"),
    [
        (
            [("", 76, 220), ("src/jit", 9, 12)],
            "Created acme/core and wrote 76 of its 220 commits. Also created src/jit.",
        ),
        ([("src/jit", 3, 900), ("src/jit/x86", 3, 50)], "Created src/jit."),
        ([("src/hooks", 2, 3)], ""),
        ([("", 76, 220), ("src/core", 70, 200)], "Created acme/core and wrote 76 of its 220 commits."),
    ],
)
def test_what_someone_created_is_told_in_proportion(created, text):
    creations = [Creation("acme/core", path, "", own, total) for path, own, total in created]
    assert plain(write_creations(creations, with_repository=False, with_share=True, beside=100)) == text


def test_three_commits_are_all_cited_and_repositories_told_apart():
    commits = [commit("a (#1)"), commit("b (#1)", repository="acme/web"), commit("c (#2)")]
    assert plain(cite(commits, 2)) == " (core#1, web#1, core#2)"


WORDS = "add fix support Revert don't because to in for and the it parser a_b not 修复 优化 3x faster (#1)"
PIECES = [
    *WORDS.split(),
    *'`"“”[](),;:.…-*#>\n\t\x1b，🐛',
    *["", "\n\n* ", "\n- ", "fix:", "[ci]", "x" * 500, " " * 500],
]


@pytest.mark.parametrize("seed", range(4))
def test_any_message_gives_a_line_with_no_word_of_ours(seed):
    chance = random.Random(seed)
    for _ in range(500):
        message = chance.choice([" ", " ", ""]).join(chance.choices(PIECES, k=chance.randrange(20)))
        [highlight] = top_highlights(rank_changes([commit(message, kind=chance.choice(list(Kind)))]), lambda _: None, 1)
        assert plain(highlight.heading)
        assert set(highlight.title) <= {*message, " "}


def test_bundled_code_and_efforts_far_apart_do_not_lead():
    work = [
        commit("Embed chardet (#1)", {"app/packages/chardet/tables.py": 5000}),
        commit("Add proxy authorization (#2)", {"app/proxy.py": 200}),
        commit("Rework proxy authorization (#3)", {"app/auth.py": 150}, day=400),
    ]
    assert lines(*work)[:2] == ["Add proxy authorization (#2)", "Rework proxy authorization (#3)"]


def test_a_backport_is_told_with_its_original():
    title = "Close the pool on exit"
    assert lines(commit(f"{title} (#1)"), commit(f"[PR #1 backport][3.9] {title} (#2)", day=1)) == [
        f"{title} (#1; related: #2)"
    ]


def test_a_tag_is_told_where_the_title_would_pass_for_new_work():
    work = [
        commit("docs: remove State (#1)", kind=Kind.DOCS),
        commit("fix: close of a closed pipe (#2)", kind=Kind.BUG),
    ]
    assert sorted(lines(*work, commit("fix: fix paging (#3)", kind=Kind.BUG))) == [
        "Close of a closed pipe (#2, fix)",
        "Fix paging (#3)",
        "Remove State (#1, docs)",
    ]
    [fix] = top_highlights(rank_changes(work[1:]), lambda _: None, 1)
    assert plain(LineStyle(heading="Fixes").line(fix)) == "Close of a closed pipe (#2)"


def test_work_that_was_soon_deleted_does_not_lead():
    work = [commit("Add zeppelins (#1)", {"src/air.py": 400}), commit("Add paging (#2)", {"src/page.py": 100})]
    removal = replace(
        commit("Drop the airships (#3)", kind=Kind.CHORE, day=30), changes=(FileChange("src/air.py", 0, 400),)
    )
    assert (lines(*work)[0], lines(*work, removal)[0]) == ("Add zeppelins (#1)", "Add paging (#2)")


def test_one_commit_of_several_does_not_speak_for_its_pull_request():
    change = Change("0" * 40, "Support hyperlinks", None, Kind.FEATURE, 7)
    main = commit("Add an iterator\n\nIt walks the escape codes, so that callers can skip them.")
    parts = (main, CommitRole.MAIN), (commit("Use it (#5)"), CommitRole.PART)
    assert lines(*(replace(each, change=change, role=role) for each, role in parts)) == ["Support hyperlinks (#7)"]


def test_another_pull_request_in_a_branch_makes_nobody_an_author_of_it():
    change = Change("0" * 40, "Add tables", None, Kind.FEATURE, 7)
    written = {"Draw rows": CommitRole.MAIN, "Sort columns": CommitRole.PART, "Add colours (#5)": CommitRole.PART}
    work = [replace(commit(text), change=change, role=written[text], author=at) for at, text in enumerate(written)]
    [highlight] = top_highlights(rank_changes(work), ["Ada", "Boris", "Cleo"].__getitem__, 1)
    assert highlight.people == ("Ada", "Boris")


def test_whoever_only_restored_a_change_is_not_told_as_having_written_it():
    change = Change("0" * 40, "Add tables", None, Kind.FEATURE, 7)
    restoring = replace(commit('Reapply "Add tables"'), change=change, role=CommitRole.RELAND)
    assert lines(restoring) == ["Add tables (#7, re-landed)"]


def test_many_small_changes_in_one_place_get_a_line_on_the_card():
    nouns = ("paging", "caching", "exports", "themes", "plugins", "search")
    large = [commit(f"Add {noun}", {f"src/{noun}/main.py": 300}) for noun in nouns]
    small = [commit(f"Complete {noun} names", {"shell/zsh.py": 20 - at}) for at, noun in enumerate((*nouns, "file"))]
    ranked = rank_changes([*large, *small])
    top = top_highlights(ranked, lambda _: None, 5, in_usual_area(ranked, areas_of(ranked)))
    assert [each.title.split()[0] for each in top] == ["Add", "Add", "Add", "Add", "Complete"]


def test_scripts_bundled_with_a_page_rank_below_a_small_feature():
    bundled = commit("Add the dashboard", {"web/static/admin/plugins/chart.js": 1000})
    assert lines(bundled, commit("Add paging (#2)", {"src/page.py": 100}))[0] == "Add paging (#2)"


def test_a_chore_that_was_guessed_to_be_a_feature_is_still_routine():
    assert lines(commit("对代码进行格式化", {"src/app.py": 50}), commit("Add paging (#2)")) == ["Add paging (#2)"]


@pytest.mark.parametrize(
    ("subject", "size", "kind"),
    [
        ("Connector for the object store", 900, Kind.FEATURE),
        ("Connector for the object store", 90, Kind.REFACTOR),
        ("refactor: connector for the object store", 900, Kind.REFACTOR),
    ],
)
def test_much_new_code_outweighs_a_guess_but_not_a_tag(subject, size, kind):
    [ranked] = rank_changes([commit(subject, {"src/store.py": size}, Kind.REFACTOR)])
    assert ranked.clear_kind is kind


def test_an_addition_that_was_soon_taken_back_does_not_lead():
    work = [commit("Start the types (#1)", {"src/types.py": 30}), commit("Add paging (#2)", {"src/page.py": 100})]
    work.append(commit("Add a multimap (#3)", {"src/types.py": 400}, day=1))
    removal = replace(commit("No more of that", kind=Kind.CHORE, day=2), changes=(FileChange("src/types.py", 50, 440),))
    assert (lines(*work)[0], lines(*work, removal)[0]) == ("Add a multimap (#3)", "Add paging (#2)")
    for unrelated in (replace(removal, author=2), replace(removal, landed_at=commit(day=30).landed_at)):
        assert lines(*work, unrelated)[0] == "Add a multimap (#3)"


def test_a_library_that_came_with_its_license_does_not_lead():
    library = commit("Add msgpack (#1)", {"internal/pack/read.go": 600, "internal/pack/LICENSE": 8})
    assert lines(library, commit("Add sessions (#2)", {"session/store.go": 200}))[0] == "Add sessions (#2)"


@pytest.mark.parametrize(
    ("title", "size", "first"),
    [("v2", 900, "v2 (#1)"), ("V5 changes", 900, "V5 changes (#1)"), ("v2", 2, "Add paging (#2)")],
)
def test_a_new_major_version_leads_unless_it_is_only_a_bump(title, size, first):
    major = commit(f"{title} (#1)", {"src/app.py": size}, Kind.CHORE)
    assert lines(major, commit("Add paging (#2)", {"src/page.py": 100}))[0] == first


def test_a_month_does_not_repeat_a_title_that_says_nothing():
    work = [commit("Fix #506", kind=Kind.BUG) for _ in range(8)]
    [fixes] = sections_by_kind([Highlight.of([each], lambda _: None) for each in rank_changes(work)])
    assert (len(fixes.highlights), fixes.more) == (1, 7)


def test_the_builder_emoji_on_source_is_not_told_as_ci():
    assert lines(commit("👷 Add an ETag filter (#1)", kind=Kind.CI)) == ["Add an ETag filter (#1)"]


def test_data_that_was_guessed_to_be_a_feature_does_not_lead():
    work = [
        commit("The root certificates (#1)", {"src/roots.pem": 9000}),
        commit("Add hooks (#2)", {"src/hook.py": 25}),
    ]
    assert lines(*work)[0] == "Add hooks (#2)"


@pytest.mark.parametrize(
    ("subject", "path"),
    [
        ("Moved files up a level", "src/server.py"),
        ("Split the server into modules", "src/server.py"),
        ("注入器位置移动", "src/server.py"),
        ("Add a sample shop", "core-demo/shop/server.py"),
    ],
)
def test_moved_code_and_demos_rank_below_a_smaller_feature(subject, path):
    assert lines(commit(subject, {path: 350}), commit("Add paging (#2)", {"src/page.py": 100}))[0] == "Add paging (#2)"


def test_a_title_that_ends_in_works_can_say_something():
    assert lines(commit("Pagination works (#1)"), commit("it works (#2)")) == [
        "Pagination works (#1)",
        "it works in src (#2)",
    ]


@pytest.mark.parametrize(
    ("below", "ending"),
    [("\nmethods on a session\n\nWhy.", " methods on a session"), ("\n\nmethods vary", ""), ("\ncloses #7", "")],
)
def test_a_wrapped_subject_is_joined_and_a_body_is_not(below, ending):
    line = "Keep the changes that I have put in place to support callback"
    assert rank_changes([commit(line + below)])[0].change.title == line + ending


def test_main_files_are_the_source_that_was_worked_on_most_often():
    often = [commit(files={"src/router/index.js": 9, "src/view.js": 5, "README.md": 90}) for _ in range(30)]
    once = [commit(files={"src/table.js": 5000, "dist/all.js": 9000})]
    assert main_files([*often, *once]) == ["router/index.js", "view.js", "table.js"]
    assert main_files(often[:5]) == []


def test_a_tag_that_is_the_only_verb_is_told():
    assert lines(commit("refactor: login page (#1)", kind=Kind.REFACTOR)) == ["login page (#1, refactoring)"]


@pytest.mark.parametrize(
    ("subject", "files", "is_named"),
    [
        ("Release/v0.22.0", ["src/app.py"], False),
        ("[maven-release-plugin] prepare release core-1.1.7", ["src/app.py"], False),
        ("[maven-release-plugin] prepare for next development iteration", ["src/app.py"], False),
        ("Fixed code template and format", ["src/app.py"], False),
        ("release: @acme/ui@0.1.7 core@2.0.7", ["src/app.py"], False),
        ("2.0 drops the old parser", ["src/app.py"], True),
        ("Change pom version to 2.6.1", ["src/app.py"], False),
        ("Sync master into develop", ["src/app.py"], False),
        ("Go fmt app.go", ["src/app.go"], False),
        ("Add circular imports", [], False),
        ("Release http2 streams on close", ["src/app.py"], True),
    ],
)
def test_a_release_or_an_empty_commit_is_not_named_beside_work(subject, files, is_named):
    assert len(lines(commit(subject, files, Kind.CHORE), commit("Add paging"))) == 1 + is_named


def test_bare_issue_numbers_only_fill_a_short_list():
    work = [commit(f"Fixed #{number}", kind=Kind.BUG) for number in range(5)] + [commit("Fix paging", kind=Kind.BUG)]
    [fixes] = sections_by_kind([Highlight.of([each], lambda _: None) for each in rank_changes(work)])
    assert (fixes.highlights[0].title, len(fixes.highlights), fixes.more) == ("Fix paging", 3, 3)


def test_areas_go_by_the_paths_then_unless_todays_are_wanted():
    moved = replace(commit(), changes=(FileChange("utils/net.go", 9, 0, None, "Go", renamed_to="pkg/net.go"),))
    assert [areas_of(rank_changes([moved]), today=today)[0].folder for today in (False, True)] == ["utils", "pkg"]


@pytest.mark.parametrize("subject", ["feat: move to the trash", "Splitter component", "Add a trap for a kernel oops"])
def test_a_feature_that_only_sounds_like_tidying_keeps_its_rank(subject):
    work = [commit(subject, {"src/new.py": 350}), commit("Add paging (#2)", {"src/page.py": 100})]
    assert lines(*work)[1] == "Add paging (#2)"


def test_a_subject_that_is_only_a_tag_takes_the_first_point_under_it():
    assert rank_changes([commit("新特性：\n- 1、支持自定义地址\n- 2、缓存地址")])[0].change.title == "支持自定义地址"


@pytest.mark.parametrize(
    ("subject", "kind"),
    [("Reduce startup time by 80%", Kind.PERFORMANCE), ("Reduce the zoom to 80%", None)],
)
def test_a_title_that_measures_a_gain_is_a_speed_up_whatever_was_guessed(subject, kind):
    assert rank_changes([commit(subject, kind=Kind.BUG)])[0].clear_kind is kind


def test_the_start_of_a_file_that_was_much_built_on_outranks_larger_work():
    start, larger = commit("table class", {"src/table.py": 90}, Kind.REFACTOR), commit("Add themes", {"src/t.py": 200})
    later = [commit("Fix a border", ["src/table.py"], Kind.BUG, day) for day in range(1, 13)]
    assert rank_changes([start, larger, *later])[0].main is start
    assert rank_changes([start, larger, *later[:3]])[0].main is larger
    tagged = replace(start, subject="refactor: table class")
    assert rank_changes([tagged, larger, *later])[0].main is larger


@pytest.mark.parametrize(("path", "size"), [("src/emoji.py", 4000), ("web/static/terminal.js", 9000)])
def test_a_table_or_a_script_that_came_in_one_piece_does_not_lead(path, size):
    written = commit("Add paging (#2)", {"src/page.py": 700, "src/cursor.py": 600})
    assert lines(commit("Add a console", {path: size}), written)[0] == "Add paging (#2)"


def test_work_in_a_file_that_its_author_soon_cut_by_most_does_not_lead():
    work = [commit("Trace needs (#1)", {"src/build.py": 300}), commit("Add paging (#2)", {"src/page.py": 50})]
    work.append(commit("Track dependents (#3)", {"src/build.py": 150}, day=20))
    cut = replace(commit("Give that up", kind=Kind.CHORE, day=90), changes=(FileChange("src/build.py", 2, 350),))
    moved = replace(cut, changes=(*cut.changes, FileChange("src/trace.py", 340, 0)))
    assert [lines(*work, last)[0] for last in (cut, moved, replace(cut, author=2))] == [
        "Add paging (#2)",
        *["Trace needs (#1)"] * 2,
    ]


def test_the_same_edit_to_many_files_is_no_feature_and_does_not_lead():
    sweep = commit("更新授权信息", {f"src/part{n}.py": 24 for n in range(30)})
    paging, swept = rank_changes([sweep, commit("Add paging", {"src/page.py": 60})])
    assert (paging.change.title, swept.clear_kind) == ("Add paging", None)


@pytest.mark.parametrize("subject", ["squash! Add buffering", "Apply suggestions from code review"])
def test_a_fixup_that_was_never_squashed_is_not_named(subject):
    assert lines(commit("Add paging (#1)"), commit(subject, {"src/b.py": 90})) == ["Add paging (#1)"]


@pytest.mark.parametrize(("on_top", "named"), [("conn.go", []), ("README.md", ["examples"])])
def test_a_side_folder_is_no_main_area_where_the_source_is_at_the_top(on_top, named):
    paths = [*[on_top] * 5, *["examples/chat.go"] * 2]
    ranked = rank_changes(commit(f"Add part {n}", [path]) for n, path in enumerate(paths))
    assert [area.folder for area in main_areas(ranked, areas_of(ranked))] == named


def test_a_large_feature_that_lost_one_of_its_files_still_leads():
    model = commit("Add a model", {"src/model.py": 900, "src/ops.py": 800, "src/runner.py": 800})
    removal = replace(commit("Use upstream's", kind=Kind.CHORE, day=60), changes=(FileChange("src/model.py", 0, 900),))
    assert lines(model, commit("Add paging", {"src/page.py": 200}), removal)[0].startswith("Add a model")


@pytest.mark.parametrize(("title", "leads"), [("Re-write in Rust", True), ("Re-structure the code", False)])
def test_a_small_rewrite_leads_if_much_was_built_on_it(title, leads):
    edits = (FileChange("src/main.rs", 90, 0, language="Rust"), FileChange("src/main.cpp", 0, 95, language="C++"))
    rewrite = replace(commit(title, kind=Kind.REFACTOR), changes=edits)
    later = [commit(f"Fix case {n}", ["src/main.rs"], kind=Kind.BUG, day=1 + n) for n in range(20)]
    assert lines(rewrite, commit("Add paging", {"src/page.rs": 150}), *later)[0].startswith(title) is leads


@pytest.mark.parametrize("path", ["src/i18n/messages/zh-TW/editor.ts", "web/locales/ja.js", "deno_dist/app.ts"])
def test_translations_and_built_copies_weigh_as_data(path):
    assert lines(commit("Add Japanese", {path: 900}), commit("Add paging", {"src/page.ts": 150}))[0].startswith("Add p")


@pytest.mark.parametrize(("deleted", "leads"), [(190, False), (20, True)])
def test_reformatting_does_not_lead_whatever_it_is_called(deleted, leads):
    edits = tuple(FileChange(f"src/part{n}.py", 200 + n, deleted, language="Python") for n in range(12))
    wide = replace(commit("Fade to grey"), changes=edits)
    assert lines(wide, commit("Add paging", {"src/page.py": 100}))[0].startswith("Fade") is leads


def test_a_small_change_of_unclear_kind_to_source_outranks_lint():
    lint = commit("Fix clippy warnings (#1)", {"src/a.rs": 30}, Kind.BUG)
    assert lines(lint, commit("Let lines end inside brackets (#2)", {"src/a.rs": 20}, Kind.BUG))[0].startswith("Let")


def test_a_large_addition_is_not_marked_as_the_fix_that_it_was_tagged():
    assert lines(commit("fix: add page transitions (#1)", {"src/a.py": 150}, Kind.BUG)) == ["Add page transitions (#1)"]


def test_a_word_that_only_holds_a_tag_does_not_say_it():
    assert lines(commit("fix: keys get a null prefix (#1)", kind=Kind.BUG)) == ["keys get a null prefix (#1, fix)"]


@pytest.mark.parametrize(
    "name", ["readValue(String)", "Thread.current().loader", "App(Server)/eclipse_jee", "USE_GPU=no"]
)
def test_no_name_is_set_half_as_code(name):
    assert [span.text for span in marked_up(f"Add {name} here") if span.code] == []


@pytest.mark.parametrize(("suffix", "leads"), [("", False), ("_view", True)])
def test_a_copy_of_a_project_does_not_lead(suffix, leads):
    first = commit("Add the server (#1)", {f"eclipse/part{n}.java": 20 for n in range(10)})
    second = commit("Add the studio project (#2)", {f"studio/part{n}{suffix}.java": 90 for n in range(10)}, day=1)
    assert ("#2" in lines(first, second)[0]) is leads


@pytest.mark.parametrize(("path", "leads"), [("scripts/plot.py", False), ("Assets/Scripts/Plot.cs", True)])
def test_a_projects_helper_scripts_rank_below_a_smaller_feature(path, leads):
    assert ("#1" in lines(commit("Add plots (#1)", {path: 200}), commit("Add paging (#2)", {"a.py": 100}))[0]) is leads


def test_doubled_backticks_mark_code_as_single_ones_do():
    assert [span.text for span in marked_up("``fields`` is slower than ``slots``") if span.code] == ["fields", "slots"]


def test_a_subject_that_only_introduces_chinese_lines_keeps_them_apart():
    assert (
        rank_changes([commit("修复以下问题：\n登录时缺少编号\n回调报错")])[0].change.title == "登录时缺少编号；回调报错"
    )


@pytest.mark.parametrize(
    ("subject", "kind", "is_named"),
    [
        ("This will be 2.5.4", Kind.CHORE, False),
        ("v1.2.0 pre-release", Kind.CHORE, False),
        ("Update base with master", Kind.CHORE, False),
        ("Force CI restart", Kind.CI, False),
        ("Add support for 3.12", Kind.FEATURE, True),
        ("style: sort the names", Kind.STYLE, False),
        ("style: add a setting for the arrow", Kind.STYLE, True),
    ],
)
def test_small_chores_are_not_named_beside_work(subject, kind, is_named):
    assert len(lines(commit("Add paging"), commit(subject, {"src/app.py": 3}, kind=kind))) == 1 + is_named


def test_a_tag_of_performance_is_not_told_where_nothing_bears_it_out():
    tagged = (commit(f"perf: {title} (#1)", kind=Kind.PERFORMANCE) for title in ("run on any JDK", "cache the parser"))
    assert [lines(each) for each in tagged] == [["Run on any JDK (#1)"], ["Cache the parser (#1, performance)"]]


@pytest.mark.parametrize(("was_rebased", "steps"), [(True, []), (False, ["Move the arrow", "Test the arrow"])])
def test_a_rebased_series_is_told_by_its_main_commits(was_rebased, steps):
    series = [
        commit("Add an arrow setting", {"src/link.py": 80}),
        commit("Add a colour setting", {"src/link.py": 60}),
        commit("Fix the column width", {"src/grid.py": 30}, kind=Kind.BUG),
        commit("Move the arrow", {"src/link.py": 20}, kind=Kind.REFACTOR),
        commit("Test the arrow", {"tests/link.py": 20}, kind=Kind.TEST),
    ]
    written_at = commit(day=-3 if was_rebased else 0).landed_at
    told = {line.partition(" (")[0] for line in lines(*(replace(each, authored_at=written_at) for each in series))}
    assert told == {"Add an arrow setting", "Add a colour setting", "Fix the column width", *steps}


@pytest.mark.parametrize(
    ("own", "folder", "is_named"), [(80, "models", False), (20, "models", True), (20, "lib", False)]
)
def test_a_founders_folders_are_named_only_where_they_tell_more(own, folder, is_named):
    created = [Creation("acme/core", "", "a" * 40, own, 100), Creation("acme/core", folder, "b" * 40, 10, 20)]
    assert (folder in plain(write_creations(created, with_repository=False, with_share=True))) is is_named


@pytest.mark.parametrize(
    ("size", "line"), [(100, "The second engine (#1, refactoring)"), (900, "The second engine (#1)")]
)
def test_much_new_source_is_not_told_as_a_refactoring(size, line):
    assert lines(commit("refactor: The second engine (#1)", {"src/app.py": size}, kind=Kind.REFACTOR)) == [line]


def test_a_main_file_keeps_the_name_that_its_author_knew():
    edit = FileChange("src/wrappers.py", 50, 0, language="Python", renamed_to="src/wrappers/agent.py")
    assert main_files([replace(commit(), changes=(edit,)) for _ in range(30)], today=True) == ["wrappers.py"]


def test_a_title_that_is_only_a_fault_keeps_its_tag():
    assert lines(commit("Fixed: clippy errors (#1)", kind=Kind.BUG)) == ["clippy errors (#1, fix)"]
