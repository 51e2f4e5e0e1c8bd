"""`commitcard ask` and questions in `commitcard chat`."""

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.access import MEMBERS
from bot.questions.query import ConversationState
from bot.services.questions.runner import Asker
from config.vocabulary.cues import CUES


async def test_ask_prints_a_line_for_each_question_of_one_conversation(acme, commitcard):
    questions = ("how many fixes did I land?", "in 2025?", "who is the worst?")
    done = commitcard("ask", *questions, "--as", "Boris Okafor", "--json")
    ever, in_2025, declined = map(json.loads, done.stdout.splitlines())
    assert (ever["value"], [acme[sha] for sha in ever["shas"]], ever["people"]) == (2, ["b4", "b1"], ["Boris Okafor"])
    assert in_2025["text"] == "Boris Okafor landed 1 fix in 2025 (#4)."
    assert (declined["answered"], declined["value"], declined["people"], declined["shas"]) == (False, None, [], [])


async def test_a_byte_that_is_no_text_is_passed_over(acme, commitcard):
    done = commitcard("ask", "how many commits changed src/\udc80?", "how many commits changed src/?", "--json")
    with_it, without = done.stdout.splitlines()
    assert with_it == without


def test_ask_with_nothing_tracked_says_so(commitcard):
    assert "commitcard sync" in commitcard("ask", "who is new?", status=1).stderr


async def test_chat_answers_about_the_card_above(acme, commitcard):
    shown = commitcard("chat", stdin="Ada Lindqvist 2025-12\nonly the fixes\nand the month before?\n").stdout
    assert "Ada Lindqvist landed 1 fix in December 2025" in shown
    assert "Ada Lindqvist landed no fixes in November 2025" in shown


WORDS = [*sorted(frozenset().union(*CUES.values())), *["Ada", "Sam", "core", "may", "9999", "paging", "src/api"] * 40]
WORDS += ["the month before", "999 years earlier", "since 2030", "before 1970", "feb 31st", "2025", "#7", "`[`"] * 20


@settings(max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=6).map(" ".join), max_size=4))
async def test_any_heap_of_words_gets_a_reply(acme, services, questions):
    memory = ConversationState()
    for question in questions:
        answer, memory = await services.questions.ask(question, memory, Asker(MEMBERS))
        assert answer.lead
        assert "bot" not in [acme[sha] for sha in answer.shas]
