"""Every question of questions.txt, through the real service. Questions only read, so they share one store."""

from pathlib import Path

import pytest
import pytest_asyncio

from benchmarks.question_sets import conversations_in
from bot.access import MEMBERS, OPERATOR
from bot.questions.query import ConversationState
from bot.questions.state import decode_state, encode_state
from bot.services.container import open_services
from bot.services.questions.runner import Asker
from bot.services.sync.importer import no_progress
from config.settings import Settings
from handlers.cli.json_output import answer_json
from tests.fakes.clock import FakeClock
from tests.fakes.history import History
from tests.features.questions.acme import track_acme

CONVERSATIONS = conversations_in(Path(__file__).with_name("questions.txt"))
QUESTIONS = [
    pytest.param(tuple(each.question for each in conversation[:number]), case, id=case.question)
    for conversation in CONVERSATIONS
    for number, case in enumerate(conversation)
]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def converse(tmp_path_factory):
    """Gives the last exchange of a conversation, as Boris, and the labels of its commits."""
    folder, exchanges = tmp_path_factory.mktemp("questions"), {}
    async with open_services(Settings.model_construct(data_dir=folder, offline=True), FakeClock()) as services:

        async def sync(repository, name, public):
            await services.tracking.sync_source(OPERATOR, str(repository.path), no_progress, name=name, public=public)

        labels = await track_acme(lambda name: History(folder / name), sync)
        boris, _ = await services.profiles.find("Boris Okafor", MEMBERS)

        async def converse(*questions):
            if questions not in exchanges:
                before = (await converse(*questions[:-1]))[0].state if questions[:-1] else ConversationState()
                state, asker = decode_state(encode_state(before)), Asker(MEMBERS, links={"me": boris.id})
                exchanges[questions] = await services.questions.ask(questions[-1], state, asker)
            return exchanges[questions], [labels[sha] for sha in exchanges[questions].answer.shas]

        yield converse


@pytest.mark.asyncio(loop_scope="module")
@pytest.mark.parametrize(("earlier", "case"), QUESTIONS)
async def test_a_question_gets_its_right_answer(converse, earlier, case):
    (answer, _), labels = await converse(*earlier, case.question)
    assert list(case.faults(answer_json(answer), labels)) == [], answer.read_as or answer.lead[0].text
