"""What the engine gives back, ready for any surface to draw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.analysis.periods import Period
from bot.questions.query import ConversationState, Intent, Occasion
from bot.records import Commit, Person
from bot.reports.review import Review
from bot.writing.prose import Prose

_HASH_LENGTH = 12
_MAX_REMEMBERED = 10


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
    summarized: Sequence[Commit] = ()
    """The commits that `body` tells of, where a model may write a lead."""
    review: Review | None = None
    """The document that was asked for."""
    month: Period | None = None
    """The month that the answer singles out, which "that month" then means."""

    shown: Sequence[str] = ()
    """The commits that it lists, in its order."""
    focus: str = ""
    """The commit that it is about, where it cites others too."""
    occasion: Occasion | None = None
    missed: bool = False
    """Whether its words matched nothing."""
    approximate: bool = False
    """Whether it tells of a change that is only near what was asked."""
    unclear: bool = False
    """Whether the question could not be read at all."""

    def followed_by(self, other: "Answer") -> "Answer":
        return replace(
            self,
            body=[*self.body, other.lead, *other.body],
            value=other.value if self.value is None else self.value,
            people=list({person.id: person for person in (*other.people, *self.people)}.values()),
            shas=list(dict.fromkeys([*self.shas, *other.shas])),
            read_as="; then ".join(filter(None, (self.read_as, other.read_as))),
            suggestions=other.suggestions,
        )

    def next_state(self, memory: ConversationState) -> ConversationState:
        """Return what the conversation is about after this. After "who knows paging?", "they" are the first named."""
        last = memory.last and replace(memory.last, hints="", near="", description="")
        if self.missed:
            return replace(memory, last=last, shown=(), missed=True)
        singles_out = len(self.people) == 1 or (last is not None and last.want in (Intent.EXPERTS, Intent.CHANGE))
        found = self.people[0].id if self.people and singles_out else None
        commit = (self.focus or (self.shas[0] if len(self.shas) == 1 else ""))[:_HASH_LENGTH]
        # Telling of one commit in a list leaves the list there to choose from again.
        shown = memory.shown if commit in memory.shown else (sha[:_HASH_LENGTH] for sha in self.shown[:_MAX_REMEMBERED])
        return replace(
            memory,
            last=last,
            person=memory.person or found,
            period=self.month or memory.period,
            commit=commit,
            occasion=self.occasion,
            shown=tuple(shown),
        )
