"""What a model may and may not change in an answer."""

import pytest

from bot.access import MEMBERS, PUBLIC
from bot.questions.query import ConversationState
from bot.services.questions.service import Asker
from bot.writing.prose import plain
from tests.fakes.model import FakeModel


@pytest.fixture
async def model():
    pytest.importorskip("pydantic_ai", reason="needs the `model` extra")
    async with FakeModel() as model:
        yield model


@pytest.fixture
async def ask(acme, install, model):
    services = await install(**model.settings())

    async def ask(*questions, audience=MEMBERS):
        memory = ConversationState()
        for question in questions:
            answer, memory = await services.questions.ask(question, memory, Asker(audience))
        return answer

    return ask


def draft(**fields):
    blank = {"want": "count", "measure": "commits", "kind": "any", "person": "", "topic": "", "period": ""}
    blank |= {"kind_words": "", "period_words": ""}
    return lambda _: blank | fields


async def test_it_reads_what_the_parser_cannot_and_sees_only_the_question(ask, model):
    model.answer = draft(person="Ada", kind_words="fehler", kind="bug", period_words="advent", period="2025-12")
    question = "wie viele fehler hat Ada im advent behoben?"
    assert (await ask(question)).value == 1
    assert [asked.data for asked in model.asked] == [question]


async def test_a_period_or_kind_that_the_question_does_not_hold_is_dropped(ask, model):
    model.answer = draft(kind="docs", kind_words="docs", period="2026-06", period_words="June")
    assert (await ask("wie viele insgesamt von Ada Lindqvist?")).value == 9


async def test_it_is_not_asked_what_the_parser_read_or_declined(ask, model):
    assert (await ask("who is the worst?", "how many commits does Ada have?")).value == 9
    assert model.asked == []


@pytest.mark.parametrize("person", ["", "Boris Okafor", "quentin"])
async def test_a_stranger_never_becomes_someone_else(ask, model, person):
    model.answer = draft(person=person)
    answer = await ask("how many commits does Ada have?", "und quentin?")
    assert (answer.answered, answer.people) == (False, ())


async def test_its_wording_stands_only_under_the_citation_check(ask, model):
    def saying(text):
        return lambda asked: {"sentences": [{"commits": [asked.commits[0]["id"]], "text": text}]}

    model.answer = saying("Added a login form.")
    worded = await ask("what did Ada do?", audience=PUBLIC)
    assert (plain(worded.body[0]), worded.value) == ("Added a login form (#22).", 1)
    assert worded.read_as.endswith("worded by a model")
    assert [commit["repository"] for commit in model.asked[0].commits] == ["acme/web-app"]
    model.answer = saying("Added a login form that raised sign-ups by 40%.")
    [built_in] = (await ask("what did Ada do?", audience=PUBLIC)).body
    assert "40%" not in str(built_in) and "#22" in plain(built_in.items[0])


async def test_when_it_is_down_the_built_in_answer_stands(ask, model):
    model.status = 500
    assert (await ask("what did Ada do?")).value == 9
    assert not (await ask("quoi de neuf?")).answered
