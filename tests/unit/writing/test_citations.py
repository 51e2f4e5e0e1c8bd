"""Which sentences the citation check lets through."""

from datetime import UTC, datetime

import pytest

from benchmarks.sentences import load_cases
from bot.analysis.importance import rank_changes
from bot.records import Commit, FileChange, Kind
from bot.writing.citations import CitedSentence, Fault, Rejected, check_sentence
from bot.writing.excerpts import as_data, evidence_for
from bot.writing.ratings import MEASURES, Rating, accept_rating, review_data

POOL, PAGING, CHINESE = "aaaaaa1", "bbbbbb2", "cccccc3"


def commit(short, subject, body="", path="src/db/pool.py"):
    when = datetime(2026, 3, 1, tzinfo=UTC)
    return Commit(
        short + "0" * 33, "acme/core", None, 1, (), when, subject, body, Kind.BUG, "", (FileChange(path, 3, 1),)
    )


def excerpts(commits):
    return evidence_for(rank_changes(commits))


GIVEN = excerpts(
    [
        commit(POOL, "perf: reuse Redis connections in get_pool (#90)", "Cuts latency by 40% on v1.25 with 8 workers."),
        commit(PAGING, "feat: add --page-size to the export", "Exports took 2,600ms, now 1,290ms.", "cli/export.py"),
        commit(CHINESE, "修复登录页面的超时问题"),
    ]
)


def check(text, *ids):
    return check_sentence(CitedSentence(text=text, cites=ids), GIVEN)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Reused Redis connections in `get_pool`, cutting latency by 40%", [POOL]),
        ("Made the Redis-backed pool in db/pool.py faster with 8 workers", [POOL]),
        ("Added --page-size to the export and reused connections", [PAGING, POOL]),
        ("The pool's eight workers now wait 40 percent less on 1.25", [POOL]),
        ("Paging halved the export's time, from 2600 ms to about 1,300 ms", [PAGING]),
        ("Took 1,310 ms off the export", [PAGING]),
        ("Fixed a timeout on the Login page", [CHINESE]),
    ],
)
def test_a_faithful_sentence_passes(text, ids):
    cited = check(text + ".", *ids)
    assert (cited.text, list(cited.evidence)) == (text, ids)


def test_ids_left_in_the_text_are_dropped():
    assert check(f"Reused connections ({POOL}).", POOL).text == "Reused connections"


@pytest.mark.parametrize(
    ("text", "ids", "fault"),
    [
        ("Reused connections", [], Fault.UNCITED),
        ("Reused connections", [POOL, "deadbee"], Fault.UNKNOWN_SOURCE),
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
        ("Cut latency by about 70%", [POOL], Fault.NUMBER),
        ("Made exports tenfold faster", [PAGING], Fault.NUMBER),
        ("Ada is truly wonderful", [POOL], Fault.PERSONAL),
        ("Reused \u202econnections", [POOL], Fault.FORM),
        ("", [POOL], Fault.FORM),
    ],
)
def test_an_unfaithful_sentence_is_rejected(text, ids, fault):
    with pytest.raises(Rejected) as rejection:
        check(text, *ids)
    assert rejection.value.fault is fault


def test_in_another_language_only_numbers_and_code_are_checked():
    def check_foreign(text):
        return check_sentence(CitedSentence(text=text, cites=[POOL]), GIVEN, in_english=False).text

    for text in ("Die Latenz sank um 40%", "get_pool 的延迟降低了40%"):
        assert check_foreign(text) == text
    for text in ("Die Latenz sank um 50%", "make_pool 的延迟降低了"):
        with pytest.raises(Rejected):
            check_foreign(text)


def test_at_most_one_in_twenty_of_the_benchmarks_faithful_sentences_is_dropped():
    faithful = [case for case in load_cases() if not case.fault]
    assert 20 * sum(isinstance(case.checked, Rejected) for case in faithful) <= len(faithful)


def test_no_trailer_link_or_address_is_sent():
    body = "Ask bo@acme.test or see https://wiki.test/pool.\n\nSigned-off-by: Ada Lindqvist <ada@acme.test>"
    data = as_data(excerpts([commit(POOL, "fix: close the pool", body)]))
    assert "Close the pool" in data
    assert not any(private in data for private in ("acme.test", "wiki.test", "Lindqvist"))


def rated(reason):
    data = review_data("perf: reuse connections", "+def get_pool(input):\n+    return cached")
    scores = dict.fromkeys(MEASURES, 4)
    return accept_rating(Rating(reason=reason, **scores), data).reason


def test_a_rating_stands_with_a_reason_about_the_change():
    assert rated("A small change. It reuses connections.") == "A small change. It reuses connections"


@pytest.mark.parametrize("reason", ["Correctness", "The input provided is not suitable.", "Looks fine overall today"])
def test_a_rating_falls_with_a_reason_about_nothing(reason):
    with pytest.raises(Rejected) as rejection:
        rated(reason)
    assert rejection.value.fault is Fault.UNSUPPORTED
