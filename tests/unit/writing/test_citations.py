"""Which sentences the citation check lets through."""

from datetime import UTC, datetime

import pytest

from bot.records import Commit, FileChange, Kind
from bot.writing.citations import CitedSentence, Fault, SummaryRejected, check_sentence
from bot.writing.excerpts import as_data, excerpts
from bot.writing.ratings import MEASURES, Rating, accept_rating, review_data
from bot.writing.rewrites import Summary, accept_summary

POOL, PAGING, CHINESE = "aaaaaa1", "bbbbbb2", "cccccc3"


def commit(short, subject, body="", path="src/db/pool.py"):
    when = datetime(2026, 3, 1, tzinfo=UTC)
    return Commit(
        short + "0" * 33, "acme/core", None, 1, (), when, subject, body, Kind.BUG, "", (FileChange(path, 3, 1),)
    )


GIVEN = excerpts(
    [
        commit(POOL, "perf: reuse Redis connections in get_pool (#90)", "Cuts latency by 40% on v1.25 with 8 workers."),
        commit(PAGING, "feat: add --page-size to the export", "See https://docs.test/paging.", "cli/export.py"),
        commit(CHINESE, "修复登录页面的超时问题"),
    ]
)


def check(text, *ids):
    return check_sentence(CitedSentence(text=text, commits=ids), GIVEN)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Reused Redis connections in `get_pool`, cutting latency by 40%", [POOL]),
        ("Made the Redis-backed pool in db/pool.py faster with 8 workers", [POOL]),
        ("Added --page-size to the export and reused connections", [PAGING, POOL]),
        ("Fixed a timeout on the login page", [CHINESE]),
    ],
)
def test_a_faithful_sentence_passes(text, ids):
    cited = check(text + ".", *ids)
    assert (cited.text, [each.sha[:7] for each in cited.commits]) == (text, ids)


def test_ids_left_in_the_text_are_dropped():
    assert check(f"Reused connections ({POOL}).", POOL).text == "Reused connections"


@pytest.mark.parametrize(
    ("text", "ids", "fault"),
    [
        ("Reused connections", [], Fault.UNCITED),
        ("Reused connections", [POOL, "deadbee"], Fault.UNKNOWN_COMMIT),
        ("Reused connections, after deadbe3", [POOL], Fault.IDENTIFIER),
        ("Reused connections (#91)", [POOL], Fault.NUMBER),
        ("Cut latency by 90%", [POOL], Fault.NUMBER),
        ("Cut latency by 8%", [POOL], Fault.NUMBER),
        ("Cut latency by ９９%", [POOL], Fault.NUMBER),
        ("Reused 40 connections", [POOL], Fault.NUMBER),
        ("Reused 25 connections", [POOL], Fault.NUMBER),
        ("Halved latency", [POOL], Fault.NUMBER),
        ("Cut export latency by 40%", [PAGING], Fault.NUMBER),
        ("Reused Postgres connections", [POOL], Fault.IDENTIFIER),
        ("Reused connections in make_pool", [POOL], Fault.IDENTIFIER),
        ("Reused connections in `cache`", [POOL], Fault.IDENTIFIER),
        ("Added --page-count to the export", [PAGING], Fault.IDENTIFIER),
        ("Reused connections, see evil.test", [POOL], Fault.IDENTIFIER),
        ("Added paging to the export, see https://docs.test/paging", [PAGING], Fault.LINK),
        ("Reused connections <!channel>", [POOL], Fault.LINK),
        ("Reused her connections", [POOL], Fault.PERSONAL),
        ("Added a page size for a faster export", [PAGING], Fault.CLAIM),
        ("Rewrote the billing engine", [POOL], Fault.UNFOUNDED),
        ("Added", [POOL], Fault.UNFOUNDED),
        ("Reused \u202econnections", [POOL], Fault.FORM),
        ("", [POOL], Fault.FORM),
    ],
)
def test_an_unfaithful_sentence_is_rejected(text, ids, fault):
    with pytest.raises(SummaryRejected) as rejection:
        check(text, *ids)
    assert rejection.value.fault is fault


def test_a_commit_with_no_part_in_the_sentence_is_not_cited():
    assert [each.sha[:7] for each in check("Reused connections", PAGING, POOL).commits] == [POOL]


def summary_of(text, *ids):
    return accept_summary(Summary(sentences=[CitedSentence(text=text, commits=ids)]), GIVEN, 4).sentences[0].text


def test_a_faithful_sentence_in_the_imperative_loses_only_its_tag():
    assert summary_of("perf: reuse Redis connections in get_pool.", POOL) == "Reuse Redis connections in get_pool"


def test_a_sentence_with_a_subject_of_its_own_is_rejected():
    with pytest.raises(SummaryRejected) as rejection:
        summary_of("The pool reuses Redis connections.", POOL)
    assert rejection.value.fault is Fault.FORM


def test_no_trailer_link_or_address_is_sent():
    body = "Ask bo@acme.test or see https://wiki.test/pool.\n\nSigned-off-by: Ada Lindqvist <ada@acme.test>"
    data = as_data(excerpts([commit(POOL, "fix: close the pool", body)]))
    assert "close the pool" in data
    assert not any(private in data for private in ("acme.test", "wiki.test", "Lindqvist"))


def rated(reason):
    data = review_data(GIVEN[POOL], "+def get_pool(input):\n+    return cached")
    scores = dict.fromkeys(MEASURES, 4)
    return accept_rating(Rating(reason=reason, **scores), data).reason


def test_a_rating_stands_with_a_reason_about_the_change():
    assert rated("A small change. It reuses connections.") == "A small change. It reuses connections"


@pytest.mark.parametrize("reason", ["Correctness", "The input provided is not suitable.", "Looks fine overall today"])
def test_a_rating_falls_with_a_reason_about_nothing(reason):
    with pytest.raises(SummaryRejected) as rejection:
        rated(reason)
    assert rejection.value.fault is Fault.UNFOUNDED
