import pytest

from bot.analysis.messages import body_points, co_authors, parse_subject, whole_subject
from bot.records import Signature


@pytest.mark.parametrize(
    ("subject", "tags", "statement"),
    [
        ("[ci] feat(docker): Add an image (#7)", ("ci", "feat"), "Add an image"),
        ("feat!(devtools): group changes", ("feat",), "group changes"),
        ("fix:404 page", ("fix",), "404 page"),
        ("(fix) crash", ("fix",), "crash"),
        ("fix - crash", ("fix",), "crash"),
        ("BUG 7799: crash on exit", ("BUG",), "crash on exit"),
        ("STORE-1234. Close the stream", (), "Close the stream"),
        ("1、修复登录", (), "修复登录"),
        (":art：整理登录", (), "整理登录"),
        ("fix: replace :checked with a model", ("fix",), "replace :checked with a model"),
        ("fix :crash", ("fix",), "crash"),
        ("UTF-16 support", (), "UTF-16 support"),
        ("localhost:8080 is the default", (), "localhost:8080 is the default"),
    ],
)
def test_tags_are_told_from_the_statement(subject, tags, statement):
    parsed = parse_subject(subject)
    assert (parsed.brackets + parsed.prefixes, parsed.statement) == (tags, statement)


@pytest.mark.parametrize(
    ("body", "points"),
    [
        ("### Why\nAdd a cache. It helps.\n\n- Engine version: v0.10.0\n- Engine main:", ["Add a cache."]),
        ("* Add a flag\n\nSigned-off-by: A <a@b.test>\n\n* Export it", ["Add a flag", "Export it"]),
        (
            "Add a cache.\n### Checklist\n- [x] Name it\n- Titles are short\n### Also\n- Log it",
            ["Add a cache.", "Log it"],
        ),
        ("This change:\n- adds a flag", ["adds a flag"]),
    ],
)
def test_points_are_the_authors_own(body, points):
    assert body_points(body) == points


@pytest.mark.parametrize(("subject", "number"), [('Revert "Add x (#7)"', None), ('Revert "Add x (#7)" (#9)', 9)])
def test_a_revert_does_not_take_the_number_of_what_it_undoes(subject, number):
    assert parse_subject(subject).pull_request == number


def test_a_stock_subject_is_replaced_by_the_fix_and_not_by_its_test():
    body = "* add a failing test for tags\n\nTags collide.\n\n* separate the parts of a tag"
    assert whole_subject("Merge commit from fork", body) == "separate the parts of a tag"


def test_a_subject_does_not_run_on_into_another_files_entry():
    assert whole_subject("app.js: added a way to log in", "package.json: new script") == "app.js: added a way to log in"


@pytest.mark.parametrize(
    ("body", "whole"),
    [
        ("…sor\n\nIt jumped.", "Keep the cursor (#7)"),
        ("* Keep the cursor\n\n* Fix lint", "Keep the cursor (#7)"),
        ("* Fix lint", "Keep the cur… (#7)"),
    ],
)
def test_a_cut_subject_is_finished_from_the_body(body, whole):
    assert whole_subject("Keep the cur… (#7)", body) == whole


@pytest.mark.parametrize(("name", "count"), [("Alex Reed", 0), ("Alex Stone", 1), ("Alice Reed", 1), ("Alex", 1)])
def test_an_authors_own_short_name_is_no_co_author(name, count):
    author = Signature("Alexander Reed", "reed@acme.test")
    assert len(co_authors(f"Add paging\n\nCo-authored-by: {name} <a@home.test>", author)) == count


@pytest.mark.parametrize(
    ("author", "count"),
    [
        (Signature("alexr", "7+alexr@users.noreply.github.com"), 0),
        (Signature("alexr", "7+alexr@users.noreply.git.acme.test"), 0),
        (Signature("a-reed", "7+a-reed@users.noreply.github.com"), 0),
        (Signature("stargazer", "7+stargazer@users.noreply.github.com"), 1),
        (Signature("Alex Stone", "7+alexs@users.noreply.github.com"), 1),
        (Signature("alexr", "alexr@acme.test"), 1),
        (Signature("Alexander Reed2", "alexr@acme.test"), 0),
    ],
)
def test_a_squash_that_names_the_owner_of_its_account_has_no_co_author(author, count):
    assert len(co_authors("Add paging\n\nCo-authored-by: Alexander Reed <a@home.test>", author)) == count
