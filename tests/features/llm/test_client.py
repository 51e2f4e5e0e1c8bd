"""One typed answer, over each protocol, under a deadline and a budget."""

import asyncio
import sys

import pytest
from pydantic import BaseModel

from bot.sources.llm.errors import LlmUnavailable, MalformedAnswer, OverBudget
from config.loading import BadSettings, load_settings
from config.settings import llm_address

both_protocols = pytest.mark.parametrize("protocol", ["openai", "anthropic"])


class Colour(BaseModel):
    name: str


@pytest.fixture
def asker(model, install):
    model.answer = lambda asked: {"name": "green"}

    async def asker(protocol="openai", **settings):
        client = (await install(**model.settings(protocol, **{"model_max_tokens": 1000} | settings))).llm_writer.llm
        return lambda: client.ask(Colour, "Name the colour.", "grass")

    return asker


@both_protocols
async def test_an_answer_is_typed(model, asker, protocol):
    ask = await asker(protocol, model_api_key="secret")
    assert await ask() == Colour(name="green")
    [asked] = model.asked
    assert (asked.instructions, asked.data, asked.key) == ("Name the colour.", "grass", "secret")


@both_protocols
async def test_a_key_meant_for_another_program_is_not_sent(model, asker, protocol, monkeypatch):
    monkeypatch.setenv(f"{protocol.upper()}_API_KEY", "theirs")
    await (await asker(protocol))()
    assert model.asked[0].key == "none"


@both_protocols
@pytest.mark.parametrize("answer", ["Green, I think.", {"shade": 3}, ""])
async def test_an_answer_of_another_shape_is_not_asked_for_again(model, asker, protocol, answer):
    model.answer = lambda asked: answer
    with pytest.raises(MalformedAnswer):
        await (await asker(protocol))()
    assert len(model.asked) == 1


@both_protocols
@pytest.mark.parametrize(("status", "advice"), [(401, "API_KEY"), (429, "limits"), (500, "log")])
async def test_a_refusal_says_what_to_check_and_costs_nothing(model, asker, protocol, status, advice):
    ask = await asker(protocol, model_daily_tokens=2000)
    model.status = status
    with pytest.raises(LlmUnavailable, match=advice):
        await ask()
    model.status = 200
    assert await ask()
    assert len(model.asked) == 2


@both_protocols
async def test_a_stopped_server_is_down(model, asker, protocol):
    await model.stop()
    with pytest.raises(LlmUnavailable, match="cannot be reached"):
        await (await asker(protocol))()


async def test_a_late_answer_is_given_up_and_charged_in_full(model, asker):
    ask = await asker(model_daily_tokens=1500, model_timeout_seconds=1)
    model.awake.clear()
    with pytest.raises(LlmUnavailable, match="did not answer"):
        await ask()
    with pytest.raises(OverBudget):
        await ask()


async def test_workers_share_a_budget_that_returns_each_day(model, asker, clock):
    model.tokens = 1000
    workers = [await asker(model_daily_tokens=1500) for _ in range(3)]
    results = await asyncio.gather(*(ask() for ask in workers), return_exceptions=True)
    assert sorted(type(result).__name__ for result in results) == ["Colour", "OverBudget", "OverBudget"]
    clock.advance(days=1)
    assert await workers[0]()


async def test_a_thinking_model_is_told_not_to_think_and_has_room_if_it_does(model, install):
    model.answer = lambda asked: {"name": "green"}
    await (await install(model="openai:gpt-5.2", model_url=model.url)).llm_writer.llm.ask(Colour, "Name it.", "grass")
    assert [model.asked[0].body[key] for key in ("reasoning_effort", "max_completion_tokens")] == ["none", 4000]


async def test_a_missing_extra_is_named(asker, monkeypatch):
    monkeypatch.setitem(sys.modules, "bot.sources.llm.endpoint", None)
    with pytest.raises(LlmUnavailable, match="`model` extra"):
        await (await asker())()


@pytest.mark.parametrize(
    ("name", "url", "expected"),
    [
        ("openai:big", None, ("openai", "big", "https://api.openai.com/v1")),
        ("anthropic:big", None, ("anthropic", "big", "https://api.anthropic.com")),
        ("qwen3:8b", "http://models.test/v1", ("openai", "qwen3:8b", "http://models.test/v1")),
    ],
)
def test_a_model_is_named_with_its_protocol_or_its_url(name, url, expected):
    assert llm_address(name, url) == expected


@pytest.mark.parametrize("name", ["qwen3:8b", "openai:", "anthropic"])
def test_a_name_that_leads_nowhere_is_refused(name, monkeypatch):
    monkeypatch.setenv("COMMITCARD_MODEL", name)
    with pytest.raises(BadSettings, match="COMMITCARD_MODEL is not valid: it must be openai:NAME"):
        load_settings()
