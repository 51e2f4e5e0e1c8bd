"""What is printed: the public keys, and commit text that stays text."""

import csv
import io
import json

import pytest

from tests.fakes.history import git
from tests.fakes.slack import check_blocks

EXPORTED = ["sha", "repository", "person_id", "person", "bot", "landed_at", "kind", "lines", "subject"]


def holds(found, **expected):
    """More keys may be printed; these may never change."""
    return {key: found[key] for key in expected} == expected


def test_the_json_keys(core, run):
    card = json.loads(run("profile", "Ada Lindqvist", "--json").stdout)
    assert card.keys() >= {"summary", "skills", "network", "quality"}
    assert holds(card, languages=["Python"], period={"start": "2026-02-10", "end": "2026-03-10"})
    assert holds(card["person"], id=1, name="Ada Lindqvist", login=None)
    assert holds(card["totals"], commits=2, co_authored=0, features=1, bugs=1, feature_share=50, lines=4)
    assert holds(card["totals"], active_months=2, pull_requests=None, reviews=None)
    march, february = card["months"]
    assert holds(march, month="2026-03", commits=1, features=0, bugs=1, lines=2)
    assert march["shas"] == [git(core.path, "rev-parse", "main")] and "#7" in february["summary"]
    [repository] = card["repositories"]
    assert holds(repository, name="acme/core", commits=2, first_month="2026-02", last_month="2026-03")
    assert holds(repository, active_months=2, languages=["Python"]) and "skills" in repository


def test_an_empty_period_is_an_answer(core, run):
    card = json.loads(run("profile", "Ada", "Lindqvist", "Q3", "2020", "--json").stdout)
    assert holds(card, months=[], period={"start": "2020-07-01", "end": "2020-09-30"})
    assert holds(card["totals"], commits=0, feature_share=None)


@pytest.mark.parametrize("view", [(), ("--history",), ("--why",), ("2026-02",)], ids=str)
def test_every_view_prints_in_every_form(core, run, view):
    text, markdown, blocks = (
        run("profile", "Ada Lindqvist", *view, *form).stdout for form in ((), ("--markdown",), ("--blocks",))
    )
    assert text.startswith("Ada Lindqvist") and "#7" in text
    assert "[#7](https://github.com/acme/core/pull/7)" in markdown
    assert "#7" in blocks and check_blocks(json.loads(blocks)) == []


def test_both_exports_have_the_same_rows(core, run):
    lines = [json.loads(line) for line in run("export").stdout.splitlines()]
    table = list(csv.DictReader(io.StringIO(run("export", "--format", "csv").stdout)))
    assert list(lines[0])[: len(EXPORTED)] == list(table[0])[: len(EXPORTED)] == EXPORTED
    assert holds(lines[0], bot=False, landed_at="2026-02-10T12:00:00+00:00", kind="feature", lines=2)
    assert [row["subject"] for row in table] == [row["subject"] for row in lines]


def test_no_cell_is_a_formula(history, run):
    repository = history()
    subjects = ["=1+1", "+SUM(A1)", "-2*3", "@cell", "\x01=1+1", 'Say "hi", twice']
    repository.commits([{"message": subject, "by": "=Ada Lindqvist <ada@acme.test>"} for subject in subjects])
    run("sync", repository.path)
    rows = list(csv.DictReader(io.StringIO(run("export", "--format", "csv").stdout)))
    assert sorted(row["subject"].lstrip("'") for row in rows) == sorted(text.strip("\x01") for text in subjects)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_commit_text_cannot_drive_the_terminal_or_become_markup(history, run):
    repository = history()
    subject = "feat: add Map<Key> [red]x[/blue] \x1b]0;title\x07 \x9b2J \u202e ![i](https://evil.test/i.png) :smile:"
    repository.commit(subject, by="Ada \x1b[31mLindqvist <ada@acme.test>")
    run("sync", repository.path)
    forms = [(), ("--why",), ("--json",), ("--blocks",), ("--markdown",)]
    printed = [run("profile", "ada@acme.test", *form).stdout for form in forms]
    printed += [run("export", "--format", form).stdout for form in ("csv", "jsonl")]
    printed += [run("profile", "\x1b]0;x\x07", status=1).stderr]
    assert not set("\x1b\x07\x9b\u202e") & set("".join(printed))
    assert "Map<Key>" in printed[1] and "[red]x[/blue]" in printed[1]
