"""Every question of questions.txt, through the real service."""

from pathlib import Path

from benchmarks.question_sets import conversations_in
from bot.access import MEMBERS
from bot.questions.memory import decode_state, encode_state
from bot.questions.query import ConversationState
from bot.services.questions.service import Asker
from handlers.cli.json_output import answer_json

CONVERSATIONS = conversations_in(Path(__file__).with_name("questions.txt"))


def test_the_suite_is_large_and_a_third_of_it_follows_on():
    questions = sum(map(len, CONVERSATIONS))
    assert questions >= 150
    assert questions - len(CONVERSATIONS) >= questions / 3


async def test_every_question_gets_its_right_answer(acme, services):
    boris, _ = await services.profiles.find("Boris Okafor", MEMBERS)
    wrong = []
    for conversation in CONVERSATIONS:
        memory = ConversationState()
        for case in conversation:
            answer, memory = await services.questions.ask(case.question, memory, Asker(MEMBERS, links={"me": boris.id}))
            memory = decode_state(encode_state(memory))
            if faults := list(case.faults(answer_json(answer), [acme[sha] for sha in answer.shas])):
                wrong.append(f"{case.question} → {'; '.join(faults)} ({answer.read_as or answer.lead[0].text})")
    assert not wrong, "\n".join(wrong)
