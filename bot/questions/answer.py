"""What the engine gives back, ready for any surface to draw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.analysis.periods import Period
from bot.questions.query import ConversationState, Intent
from bot.records import Commit, Person
from bot.reports.review import Review
from bot.writing.prose import Prose

_HASH_LENGTH = 12


@dataclass(frozen=True, slots=True)
class AnswerList:
    items: Sequence[Prose]
    title: Prose = ()


class Suggestion(NamedTuple):
    """A question to offer as a button."""

    label: str
    question: str
    detail: Prose = ()


@dataclass(frozen=True, slots=True)
class Answer:
    lead: Prose
    body: Sequence[Prose | AnswerList] = ()
    value: int | float | None = None
    people: Sequence[Person] = ()
    """Those whom the answer is about, best first."""
    shas: Sequence[str] = ()
    """All the commits that it rests on, newest first unless the question orders them."""
    answered: bool = True
    read_as: str = ""
    suggestions: Sequence[Suggestion] = ()
    retold: Sequence[Commit] = ()
    """The commits that `body` tells of, where a model may tell of them instead."""
    review: Review | None = None
    """The document that was asked for."""
    month: Period | None = None
    """The month that the answer singles out, which "that month" then means."""

    def next_state(self, memory: ConversationState) -> ConversationState:
        """After "who knows paging?", "they" are the first person named."""
        singles_out = len(self.people) == 1 or (memory.last is not None and memory.last.want is Intent.EXPERTS)
        found = self.people[0].id if self.people and singles_out else None
        commit = self.shas[0][:_HASH_LENGTH] if len(self.shas) == 1 else ""
        return replace(memory, person=memory.person or found, period=self.month or memory.period, commit=commit)
