import random
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from bot.records import Commit, FileChange, Kind
from bot.writing.clauses import retell
from bot.writing.monthly import summarize_month
from bot.writing.overview import write_overview
from bot.writing.prose import cite, plain
from bot.writing.sentences import narrate
from bot.writing.themes import find_themes

_serial = count(1)


def commit(message, kind=Kind.FEATURE, lines=10, repository="acme/core"):
    subject, _, body = message.partition("\n")
    number = next(_serial)
    landed = datetime(2026, 3, 1, tzinfo=UTC) + timedelta(seconds=number)
    changes = (FileChange("src/pool.py", lines, 0),)
    return Commit(f"{number:040x}", repository, "https://git.test/c", 1, (), landed, subject, body, kind, "", changes)


def month(*commits):
    return [plain(paragraph) for paragraph in summarize_month(commits).paragraphs]


@pytest.mark.parametrize(
    ("message", "kind", "told"),
    [
        ("fix: typo in parser", Kind.BUG, "fixed a typo in the parser"),
        ("Add: dark mode", Kind.FEATURE, "added a dark mode"),
        ("support qwen2.5-7b over rdma", Kind.FEATURE, "added support for Qwen2.5-7B over RDMA"),
        ("Set run_on to gpu for acme-cuda", Kind.FEATURE, "set run_on to gpu for acme-cuda"),
        ("allow to set limits", Kind.FEATURE, "allowed setting limits"),
        ("Bump limits, remove retries", Kind.CHORE, "bumped limits and removed retries"),
        ("Guard Against Invalid JSON Objects", Kind.BUG, "guarded against invalid JSON objects"),
        ("drop old caches, they are stale", Kind.CHORE, "dropped old caches"),
        ("The server hangs when idle", Kind.BUG, "landed “The server hangs when idle”"),
        ("日志清理逻辑优化，降低延迟", Kind.REFACTOR, "improved “日志清理逻辑”"),
        ("Minor patches\n* Add retries", Kind.FEATURE, "added retries"),
        ("wip", Kind.CHORE, "updated src/pool.py"),
        ("port 8080", Kind.CHORE, "landed “port 8080”"),
        ("Porting code to Rust", Kind.CHORE, "ported code to Rust"),
        ("Sluggify handle empty strings", Kind.BUG, "landed “Sluggify handle empty strings”"),
        ("Early commit of the lexer", Kind.CHORE, "landed “Early commit of the lexer”"),
        ("try bring back paging", Kind.CHORE, "tried to bring back paging"),
        ("Finally, tab support", Kind.CHORE, "landed “Finally, tab support”"),
        ("Some small doc fixes", Kind.DOCS, "made some small doc fixes"),
        ("Form Data Encoding Fix", Kind.BUG, "fixed form data encoding"),
        ("text restore & deletion issues", Kind.BUG, "fixed text restore & deletion issues"),
        ("Expose limits, don't store blanks", Kind.FEATURE, "exposed limits and stopped storing blanks"),
        ("Created views; added indexes; added tests", Kind.FEATURE, "created views, added indexes and added tests"),
        ("Add endpoints (fixes #19, #20)", Kind.FEATURE, "added endpoints"),
    ],
)
def test_a_commit_is_retold(message, kind, told):
    assert plain(retell(commit(message, kind)).text) == told


def test_a_sentence_says_its_verb_once():
    commits = map(commit, ["Support tabs (#1)", "Remove polling (#2)", "Add retries (#3)"])
    assert plain(narrate(list(commits))) == "Added retries (#3) and support for tabs (#1), and removed polling (#2)."


def test_two_clauses_with_second_verbs_get_a_sentence_each():
    commits = map(commit, ["Bump limits and remove retries (#1)", "Add paging and update docs (#2)"])
    assert (
        plain(narrate(list(commits))) == "Bumped limits and removed retries (#1). Added paging and updated docs (#2)."
    )


def test_three_commits_are_all_cited_and_repositories_told_apart():
    commits = [commit("a (#1)"), commit("b (#1)", repository="acme/web"), commit("c (#2)")]
    assert plain(cite(commits, 2)) == " (core#1, web#1, core#2)"


def test_small_fixes_to_one_place_are_counted():
    subjects = ["Fix rounding (#1)", "Pin deps in smoke_run (#2)", "Fix smoke_run paths (#3)"]
    assert month(*(commit(subject, Kind.BUG) for subject in subjects)) == [
        "Fixes. Fixed rounding (#1) and two problems in smoke_run (#2, #3)."
    ]


@pytest.mark.parametrize(("body", "quoted"), [("Lookups are 3x faster now.", True), ("It should be 3x faster.", False)])
def test_only_a_measured_effect_is_quoted(body, quoted):
    assert ("3x" in month(commit(f"Cache lookups (#1)\n{body}", Kind.PERFORMANCE))[0]) is quoted


def test_themes_say_what_sort_of_work_and_are_never_catch_all_tags():
    subjects = ["[ci] Cache android jobs", "[ci] Split android runs", "Tune gpu fans", "Probe gpu heat"]
    commits = [commit(f"[Misc] MAINT: {subject}") for subject in subjects]
    assert {plain(theme.name) for theme in find_themes(commits, 3)} == {"Android CI", "GPU support"}


@pytest.mark.parametrize(
    ("word", "themes"),
    [("the pool's", ["the pool code"]), ("Kafka's", ["Kafka"]), ("what isn't", []), ("what we're", []), ("it's", [])],
)
def test_an_apostrophe_makes_no_word_a_name(word, themes):
    commits = [commit(f"Log {word} {rest}") for rest in ("idle", "missing")]
    assert [plain(theme.name) for theme in find_themes(commits, 3)] == themes


def test_the_overview_leads_with_the_main_kind_of_work():
    commits = [commit("Cut copies (#1)", Kind.PERFORMANCE, 900)]
    commits += [commit("Fix rounding (#2)", Kind.BUG), commit("Handle tabs (#3)", Kind.BUG)]
    assert plain(write_overview("Ada", commits, [], None, UTC)) == (
        "Ada landed three commits in acme/core in March 2026. Bug fixes addressed rounding (#2) and handled tabs (#3). "
        "One performance change cut copies (#1)."
    )


def test_the_overview_names_fixes_that_say_so_before_larger_ones_that_do_not():
    commits = [commit(f"Move handlers to step{number}", Kind.BUG, 900) for number in range(8)]
    commits.append(commit("Fix rounding (#1)", Kind.BUG, 2))
    assert "Bug fixes addressed rounding (#1)" in plain(write_overview("Ada", commits, [], None, UTC))


def test_a_long_history_is_summed_up_by_what_was_built_and_not_by_its_documentation():
    commits = [commit(f"Add {topic} limit{number}") for topic in ("OAuth", "GraphQL") for number in range(30)]
    commits += [commit(f"docs: page {number}", Kind.DOCS) for number in range(100)]
    topics = plain(write_overview("Ada", commits, [], None, UTC)).split(". ")[1]
    assert "OAuth" in topics and "GraphQL" in topics and "documentation" not in topics


WORDS = "add fix support Revert don't auto up to in for and the it parser a_b rdma not 修复 优化 3x faster (#1)"
PIECES = [
    *WORDS.split(),
    *'`"“”[](),;:.…-*\n\t\x1b，🐛',
    *["", "fix:", "Add:", "[ci]", "x" * 500, " " * 500, "a_" * 200],
]


@pytest.mark.parametrize("seed", range(4))
def test_any_message_gives_text(seed):
    chance = random.Random(seed)

    def message():
        return chance.choice([" ", " ", ""]).join(chance.choices(PIECES, k=chance.randrange(8)))

    for _ in range(150):
        commits = [commit(message(), chance.choice(list(Kind))) for _ in range(chance.randint(1, 9))]
        assert all(retell(one).verb and plain(retell(one).rest) for one in commits), commits
        assert (paragraphs := month(*commits)) and all(paragraphs)
        assert any(span.url for span in write_overview("Ada", commits, [], None, UTC))
