"""What a card leads with, and the review that leaves nothing out."""

import json

import pytest

from tests.fakes.history import ADA, BORIS, code, git


@pytest.fixture
def shop(history, run):
    repository = history()
    repository.commit("Initial commit", {"app/main.py": code(300, "main")}, by=BORIS, at="2026-01-05T12:00Z")
    body = "Invoices were typed by hand, which caused double charges."
    repository.commit(f"feat(billing): Add invoices (#2)\n\n{body}", {"app/billing/core.py": code(300, "bill")})
    for number in range(3, 17):
        repository.commit(f"fix: round tariff{number} (#{number})", {f"app/billing/t{number}.py": code(number)})
    repository.commit("Bump pad to 2.0 (#17)", {"requirements.txt": "pad==2.0\n"})
    repository.commit(f"Add refunds (#18)\n\nCo-authored-by: {ADA}", {"app/billing/refund.py": code(9)}, by=BORIS)
    run("sync", repository.path, "--as", "acme/shop")


def test_a_card_opens_with_what_was_created_and_the_main_changes(shop, run):
    card = json.loads(run("profile", "Ada Lindqvist", "--json").stdout)
    first = card["highlights"][0]
    assert first == {
        "title": "Add invoices",
        "label": "billing",
        "detail": "Invoices were typed by hand, which caused double charges.",
        "kind": "feature",
        "repository": "acme/shop",
        "pull_request": 2,
        "url": "https://github.com/acme/shop/pull/2",
        "shas": first["shas"],
        "people": ["Ada Lindqvist"],
    }
    assert card["created"] == [{"repository": "acme/shop", "path": "app/billing", "sha": first["shas"][0]}]
    assert card["months"][0]["highlights"][0] == first
    lines = card["summary"].splitlines()
    assert lines[1:3] == ["Created app/billing and wrote 15 of its 16 commits.", "- billing: Add invoices (#2)"]
    assert lines[-1] == "Co-authored one change: Add refunds (#18)."
    assert "Bump" not in card["summary"]
    assert "Created acme/shop" in run("profile", "Boris Okafor").stdout


def test_a_review_holds_every_change_once_and_is_what_a_self_review_gives(shop, run):
    review = run("review", "Ada Lindqvist", "2026", "--markdown").stdout
    assert [number for number in range(2, 19) if review.count(f"[#{number}]") != 1] == []
    assert [line for line in review.splitlines() if line.startswith("## ")] == [
        "## Main work",
        "## In `app/billing` · 5 changes",
        "## Across acme/shop · 1 change",
        "## Co-authored · 1",
        "## Impact",
        "## Work outside the code",
        "## What went well, and what did not",
        "## Goals",
    ]
    assert "which caused double charges" in review
    assert run("ask", "write my self-review for 2026", "--as", "Ada Lindqvist").stdout == review


def test_the_export_of_a_short_record_tells_each_change_once_and_dates_it(history, run):
    repository = history()
    repository.commit("feat: add invoices (#2)", at="2026-01-05T12:00Z")
    repository.commit("fix: round the tariff (#3)", at="2026-03-05T12:00Z")
    run("sync", repository.path, "--as", "acme/shop")
    text = run("profile", "Ada Lindqvist", "--markdown").stdout
    assert (text.count("Add invoices"), text.count("Round the tariff")) == (1, 1)
    assert "- January 2026 · 1 commit in acme/shop · 1 feature · [#2]" in text


def test_a_card_and_a_month_tell_the_releases_that_someone_prepared(history, run):
    repository = history()
    for noun in ("invoices", "refunds", "coupons"):
        repository.commit(f"feat: add {noun}")
    release = repository.commit("Prepare release 1.1.0 (#4)", {"VERSION": "1.1.0\n"})
    repository.commit("fix: round the tariff", by=BORIS)
    git(repository.path, "tag", "v1.1.0", release)
    run("sync", repository.path, "--as", "acme/shop")
    for period in ((), ("2026-03",)):
        assert "Prepared release v1.1.0 (#4)." in run("profile", "Ada Lindqvist", *period).stdout
    assert "Prepared" not in run("profile", "Boris Okafor").stdout


def test_a_login_that_is_the_name_is_not_printed_twice(history, run):
    repository = history()
    repository.commit("feat: add invoices", by="quillfox <7+quillfox@users.noreply.github.com>")
    run("sync", repository.path, "--as", "acme/shop")
    assert "[GitHub profile](https://github.com/quillfox)" in run("profile", "quillfox", "--markdown").stdout
