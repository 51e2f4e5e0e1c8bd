"""What a configured model adds to an answer. When it is slow, down or wrong, the built-in answer stands."""

import logging
from dataclasses import replace

from bot.questions.answer import Answer
from bot.questions.drafts import INSTRUCTIONS, Draft, read_draft
from bot.questions.query import Memory
from bot.questions.reading.conversation import Reading
from bot.questions.world import World
from bot.services.model import Model
from bot.sources.model.errors import NoAnswer
from bot.writing.citations import Rejected
from bot.writing.excerpts import as_data, excerpts
from bot.writing.prose import cite, joined, sentence
from bot.writing.rewrites import Summary, accept_summary, instructions
from bot.writing.spelling import marked_up

logger = logging.getLogger(__name__)

# Somebody is waiting.
_SECONDS = 15
_DRAFT_TOKENS = 120
_MOST_SENTENCES = 6


async def read_with(model: Model, text: str, memory: Memory, world: World) -> Reading | None:
    try:
        draft = await model.ask(
            Draft, INSTRUCTIONS.format(today=world.today), text, seconds=_SECONDS, most_tokens=_DRAFT_TOKENS
        )
    except NoAnswer as failure:
        logger.info("The model did not read a question: %s", failure)
        return None
    return read_draft(draft, text, memory, world)


async def word_with(model: Model, answer: Answer) -> Answer:
    """Retells the commits that the answer tells of. The figures are never the model's."""
    if not (given := excerpts(answer.retold)):
        return answer
    try:
        summary = await model.ask(Summary, instructions(_MOST_SENTENCES), as_data(given), seconds=_SECONDS)
        accepted = accept_summary(summary, given, _MOST_SENTENCES)
    except (NoAnswer, Rejected) as failure:
        logger.info("The built-in wording of an answer stands: %s", failure)
        return answer
    by_sha = {commit.sha: commit for commit in answer.retold}
    told = (sentence(marked_up(each.text), cite([by_sha[sha] for sha in each.commits])) for each in accepted.sentences)
    return replace(answer, body=[joined(told)], read_as=f"{answer.read_as} · worded by a model")
