"""A question in its place in a conversation: what it wants, and how much it leans on the one before."""

from dataclasses import dataclass
from functools import cached_property

from bot.questions.query import ABOUT_EVERYONE, ABOUT_ONE_PERSON, COMPARING, ConversationState, Intent, Measure, Query
from bot.questions.reading.parts import Parts
from bot.questions.reading.tokens import TokenRole
from bot.questions.world import ParseContext

TRAITS = frozenset(
    {Intent.LANGUAGES, Intent.SKILLS, Intent.REPOSITORIES, Intent.COLLABORATORS, Intent.AREAS, Intent.QUALITY}
)

# What "which?" asks for, after a count of these.
_ITEMS_OF = {Measure.PEOPLE: Intent.CONTRIBUTORS, Measure.MONTHS: Intent.MONTHS, Measure.FILES: Intent.AREAS}
# Their answers hold a number and name its items already, so "how many?" and "who?" ask the same again.
_NAME_THEIR_ITEMS = frozenset(
    {Intent.NEWCOMERS, Intent.COLLABORATORS, Intent.REPOSITORIES, Intent.LANGUAGES, Intent.SOLE_AUTHORS}
)


@dataclass(frozen=True)
class Turn:
    parts: Parts
    asked: Intent | None
    """What the question itself wants. A fragment does not say."""
    figure: Measure | None
    """What the question itself counts."""
    memory: ConversationState
    world: ParseContext

    @cached_property
    def last(self) -> Query:
        return self.memory.last or Query()

    @cached_property
    def seeks_someone_else(self) -> bool:
        """In "who besides Ada knows paging?", Ada is not whom the question is about."""
        return self.parts.has("who") and self.parts.excluded == {TokenRole.PERSON}

    @cached_property
    def starts_afresh(self) -> bool:
        """A whole question that says whom or where it is about owes nothing to the ones before it."""
        parts, memory = self.parts, self.memory
        if parts.continues or parts.times.relative or parts.has("those") or parts.says("too", "there", "also"):
            return False
        if self.seeks_someone_else and not (parts.topic or parts.repositories):
            return False
        is_whole = bool(self.asked or self.figure or (parts.mentions and (parts.kinds or parts.topic)))
        if parts.mentions:
            is_the_cards = memory.opening and memory.person in (None, *(p.id for p in parts.mentions[0].people))
            is_a_bare_count = self.asked is Intent.COUNT and not (self.figure or parts.kinds)
            return is_whole and not is_the_cards and not is_a_bare_count
        if parts.has("they", "me") or not (parts.repositories or parts.team) or not is_whole or memory.opening:
            return False
        is_impersonal = parts.has("place_acts", "group", "who", "people") or parts.says("landed", "were", "merged")
        return is_impersonal or bool(parts.times.periods and (self.figure or parts.kinds))

    @cached_property
    def is_elliptical(self) -> bool:
        """Whether it is about the very commits of the last answer: a fragment, "which ones?", "how many?"."""
        parts = self.parts
        if self.starts_afresh:
            return False
        if self.asked in (None, Intent.WHY, *COMPARING) or parts.has("those"):
            return True
        has_a_noun = bool(parts.kinds or parts.topic or self.figure) or parts.has("work", "every_kind", "else")
        return not has_a_noun and self.asked not in TRAITS and not parts.says("their", "his", "her")

    @cached_property
    def want(self) -> Intent:
        return self._fitted(self.asked) if self.asked else self._inherited()

    @cached_property
    def measure(self) -> Measure:
        last = self.last.measure
        if self.figure or not self.is_elliptical:
            return self.figure or Measure.COMMITS
        # After a count of lines, "only the fixes" narrows it, but "and fixes?" asks for another figure.
        narrows = self.parts.says("only", "just") or self.parts.has("those", "without") or self.last.kinds
        if self.parts.kinds and (last in (Measure.SHARE, Measure.REVIEWS) or not (narrows or last is Measure.PEOPLE)):
            return Measure.COMMITS
        is_counted = self.asked is None or self.want in (Intent.COUNT, Intent.WHY, Intent.AREAS, *COMPARING)
        return last if is_counted or last in (Measure.CO_AUTHORED, Measure.REVIEWS) else Measure.COMMITS

    def _fitted(self, asked: Intent) -> Intent:
        last = self.last
        has_a_subject = self.parts.topic or last.topic or self.memory.commit
        if asked is Intent.EXPERTS and self.parts.has("work") and not (has_a_subject or self.parts.has("knows")):
            return Intent.CONTRIBUTORS  # "who else committed there?" is about a repository
        if not self.is_elliptical or self.figure:
            return asked
        if asked is Intent.LIST and last.want is Intent.COUNT:
            return _ITEMS_OF.get(last.measure, asked)
        if asked is Intent.CONTRIBUTORS and last.want is Intent.EXPERTS:
            return last.want
        asks_again = asked in (Intent.COUNT, Intent.LIST, Intent.CONTRIBUTORS) and not self.parts.kinds
        return last.want if asks_again and last.want in _NAME_THEIR_ITEMS else asked

    def _inherited(self) -> Intent:
        parts, last = self.parts, self.last
        is_first = self.memory.last is None or self.memory.opening or self.starts_afresh
        if self.figure:
            return last.want if last.want in COMPARING and not is_first else Intent.COUNT
        if is_first or (parts.mentions and last.want in ABOUT_EVERYONE):
            return Intent.LIST if parts.kinds else Intent.SUMMARY
        if last.want is Intent.WHY or (last.want in COMPARING and len(parts.times.periods) == 1):
            return Intent.COUNT
        return Intent.LIST if parts.kinds and last.want in (Intent.SUMMARY, *ABOUT_ONE_PERSON) else last.want
