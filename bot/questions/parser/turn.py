"""A question in its place in a conversation: what it wants, and how much it leans on the one before."""

from dataclasses import dataclass
from functools import cached_property

from bot.questions.context import ParseContext
from bot.questions.parser.intents import mark_of
from bot.questions.parser.parts import Parts
from bot.questions.parser.tokens import TokenRole
from bot.questions.query import (
    ABOUT_A_GROUP,
    ABOUT_EVERYONE,
    ABOUT_ONE_PERSON,
    ABOUT_WHAT_IS_OPEN,
    COMPARING,
    ConversationState,
    Intent,
    Mark,
    Measure,
    Query,
)
from bot.questions.topic import is_path, is_reference
from config.vocabulary.cues import Cue

TRAITS = frozenset(
    {Intent.LANGUAGES, Intent.SKILLS, Intent.REPOSITORIES, Intent.COLLABORATORS, Intent.AREAS, Intent.QUALITY}
)

_OF_A_CHANGE = (Cue.WHO, Cue.WHEN, Cue.WHY, Cue.REASON, Cue.RELEASE, Cue.CAUSE, Cue.LATER, Cue.ISSUE, Cue.FILES)
_OF_ONE_COMMIT = (Intent.CHANGE, Intent.LATEST, Intent.FIRST, Intent.BIGGEST, Intent.SMALLEST)
_SURVEYS = frozenset(
    {Intent.NEWCOMERS, Intent.SOLE_AUTHORS, Intent.KINDS, Intent.AVERAGE, Intent.BUSIEST, Intent.QUIETEST}
    | {Intent.LATEST, Intent.BIGGEST, Intent.SMALLEST, *ABOUT_A_GROUP, *ABOUT_WHAT_IS_OPEN}
)
# What "which?" asks for, after a count of these.
_ITEMS_OF = {Measure.PEOPLE: Intent.CONTRIBUTORS, Measure.MONTHS: Intent.MONTHS, Measure.FILES: Intent.AREAS}
# Their answers hold a number and name its items already, so "how many?" and "who?" ask the same again.
_NAME_THEIR_ITEMS = frozenset(
    {Intent.NEWCOMERS, Intent.COLLABORATORS, Intent.REPOSITORIES, Intent.LANGUAGES, Intent.SOLE_AUTHORS}
    | ABOUT_WHAT_IS_OPEN
)


@dataclass(frozen=True)
class Turn:
    parts: Parts
    asked: Intent | None
    """What the question itself wants. A fragment does not say."""
    figure: Measure | None
    """What the question itself counts."""
    memory: ConversationState
    context: ParseContext

    @cached_property
    def last(self) -> Query:
        return self.memory.last or Query()

    @cached_property
    def leaves_people_out(self) -> bool:
        """In "who besides Ada knows paging?" and "leave out Ada", Ada is not whom the question is about."""
        return self.parts.excluded == {TokenRole.PERSON}

    @cached_property
    def tries_again(self) -> bool:
        """Whether it puts a question that matched nothing to another repository or period: "and in core?"."""
        return (
            self.memory.missed and self.asked is None and not (self.parts.topic or self.figure or self.parts.mentions)
        )

    @cached_property
    def wants_the_others(self) -> bool:
        """Whether it asks for the rest of a list, after one of its commits was told of."""
        parts = self.parts
        is_plural = parts.has(Cue.REST) or (parts.says("other") and parts.says("two", "three", "four"))
        return is_plural and self.memory.commit in self.memory.shown

    @cached_property
    def picks_from_the_list(self) -> bool:
        """Whether it chooses among the commits that were listed before one of them was told of: "the older one"."""
        parts = self.parts
        is_choice = (
            self.wants_the_others
            or parts.has(Cue.FIRST, Cue.LATEST, Cue.BIGGEST, Cue.SMALLEST)
            or parts.kinds
            or parts.topic
        )
        is_elsewhere = parts.mentions or parts.repositories or parts.times.periods
        has_a_list = len(self.memory.shown) > 1 and (self.last.want is Intent.CHANGE or bool(self.last.among))
        return (
            has_a_list
            and bool(is_choice)
            and (parts.points_at_a_list or self.wants_the_others)
            and not is_elsewhere
            and parts.nth is None
        )

    @cached_property
    def commit_meant(self) -> str:
        """The commit that "the second one" means, or that a follow-up such as "why?" or "who did that?" is about."""
        parts, memory = self.parts, self.memory
        if parts.nth is not None:
            return memory.shown[parts.nth] if parts.nth < len(memory.shown) else ""
        if parts.says("other") and parts.says("one") and len(memory.shown) == 2 and memory.commit in memory.shown:
            return next(sha for sha in memory.shown if sha != memory.commit)
        is_of_the_file = is_path(self.last.topic) and parts.says("file", "folder") and parts.has(Cue.THERE)
        names_another = (
            is_of_the_file or parts.mentions or parts.times.periods or is_reference(parts.topic) or is_path(parts.topic)
        )
        moves_on = parts.steps_back or self.picks_from_the_list or parts.has(Cue.ELSE, Cue.KNOWS, Cue.COUNT, Cue.LINES)
        return memory.commit if not (names_another or moves_on) and self._is_about_the_last_commit() else ""

    def _is_about_the_last_commit(self) -> bool:
        parts = self.parts
        picks_another = parts.has(Cue.LATEST, Cue.SMALLEST, Cue.BIGGEST) and not parts.has(Cue.LATER)
        has_a_pronoun = parts.says("it", "that", "this", "them")
        points_at_it = (has_a_pronoun or parts.says("there")) and not picks_another
        if parts.topic:
            is_another = parts.describes and parts.words[-1] not in ("it", "that", "this")
            return points_at_it and not (parts.repositories or parts.continues or is_another)
        if self._is_about_many and not (points_at_it and has_a_pronoun):
            return False
        asks_more = parts.has(*_OF_A_CHANGE) or (
            parts.has(Cue.PEOPLE, Cue.PULL_REQUESTS, Cue.LIST, Cue.WORK) and not parts.has(Cue.THEY, Cue.COMMITS)
        )
        if self.last.want not in _OF_ONE_COMMIT:
            return (points_at_it and asks_more) or parts.has(Cue.CAUSE, Cue.REASON, Cue.RELEASE)
        is_of_its_author = parts.has(Cue.THEY) and self.asked in (
            Intent.FIRST,
            Intent.LATEST,
            Intent.SUMMARY,
            Intent.LIST,
        )
        return points_at_it or (asks_more and not is_of_its_author)

    @property
    def _is_about_many(self) -> bool:
        """Whether it surveys the history, as "what did we ship?" and "which files change most?" do."""
        parts = self.parts
        if parts.has(Cue.LATER, Cue.CAUSE, Cue.REASON, Cue.WHY):
            return False
        is_of_a_sort = parts.kinds or mark_of(parts) in (Mark.SECURITY, Mark.BREAKING)
        is_of_everyone = parts.has(Cue.GROUP) and not parts.has(Cue.WHEN, Cue.RELEASE)
        return (
            self.asked in _SURVEYS
            or bool(is_of_a_sort and self.asked is Intent.LIST and not parts.has(*_OF_A_CHANGE))
            or is_of_everyone
            or parts.has(Cue.RECENT)
            or parts.says("most", "least", "releases", "months", "contributors", "repositories", "repos")
        )

    @cached_property
    def starts_afresh(self) -> bool:
        """A whole question that says whom or where it is about owes nothing to the ones before it."""
        parts, memory = self.parts, self.memory
        if parts.continues or parts.times.relative or parts.has(Cue.THOSE) or parts.says("too", "there", "also"):
            return False
        if self.leaves_people_out and not (parts.topic or parts.repositories):
            return False
        if self.asked is Intent.CHANGE and parts.topic:
            is_of_the_list = (
                bool(memory.shown) and parts.says("one", "ones", "change", "fix", "commit") and not parts.repositories
            )
            return is_reference(parts.topic) or not (is_of_the_list or parts.has(Cue.THEY))
        is_whole = bool(self.asked or self.figure or (parts.mentions and (parts.kinds or parts.topic)))
        if parts.mentions:
            is_the_cards = memory.opening and memory.person in (None, *(p.id for p in parts.mentions[0].people))
            is_a_bare_count = self.asked is Intent.COUNT and not (self.figure or parts.kinds)
            return is_whole and not is_the_cards and not is_a_bare_count
        if parts.has(Cue.THEY, Cue.ME) or not (parts.repositories or parts.team) or not is_whole or memory.opening:
            return False
        is_impersonal = parts.has(Cue.PLACE_ACTS, Cue.GROUP, Cue.WHO, Cue.PEOPLE) or parts.says(
            "landed", "were", "merged"
        )
        return (
            is_impersonal or self.asked in ABOUT_A_GROUP or bool(parts.times.periods and (self.figure or parts.kinds))
        )

    @cached_property
    def is_elliptical(self) -> bool:
        """Whether it is about the very commits of the last answer: a fragment, "which ones?", "how many?"."""
        parts = self.parts
        if self.starts_afresh:
            return False
        if self.last.want is Intent.CHANGE and not parts.topic and (parts.mentions or parts.has(Cue.THEY)):
            return False
        if self.asked in ABOUT_A_GROUP | ABOUT_WHAT_IS_OPEN and not parts.continues:
            return False
        if self.asked in (None, Intent.WHY, *COMPARING) or parts.has(Cue.THOSE):
            return True
        has_a_noun = bool(parts.kinds or parts.topic or self.figure or mark_of(parts)) or parts.has(
            Cue.WORK, Cue.EVERY_KIND, Cue.ELSE
        )
        return not has_a_noun and self.asked not in TRAITS and not parts.says("their", "his", "her")

    @cached_property
    def want(self) -> Intent:
        if self.commit_meant and not self.parts.has(Cue.LINES):
            return Intent.CHANGE
        if self.parts.steps_back or (
            self.leaves_people_out
            and self.memory.last
            and not self.parts.has(Cue.WHO, Cue.COUNT)
            and not self.starts_afresh
        ):
            return self.last.want
        return self._fitted(self.asked) if self.asked else self._inherited()

    @cached_property
    def measure(self) -> Measure:
        last = self.last.measure
        if self.figure or not self.is_elliptical:
            return self.figure or Measure.COMMITS
        # After a count of lines, "only the fixes" narrows it, but "and fixes?" asks for another figure.
        narrows = self.parts.says("only", "just") or self.parts.has(Cue.THOSE, Cue.WITHOUT) or self.last.kinds
        if self.parts.kinds and (last in (Measure.SHARE, Measure.REVIEWS) or not (narrows or last is Measure.PEOPLE)):
            return Measure.COMMITS
        is_counted = self.asked is None or self.want in (Intent.COUNT, Intent.WHY, Intent.AREAS, *COMPARING)
        return last if is_counted or last in (Measure.CO_AUTHORED, Measure.REVIEWS) else Measure.COMMITS

    def _fitted(self, asked: Intent) -> Intent:
        last = self.last
        has_a_subject = self.parts.topic or last.topic or self.memory.commit
        if asked is Intent.EXPERTS and self.parts.has(Cue.WORK) and not (has_a_subject or self.parts.has(Cue.KNOWS)):
            return Intent.CONTRIBUTORS  # "who else committed there?" is about a repository
        if (
            asked is Intent.CONTRIBUTORS
            and last.want is Intent.EXPERTS
            and not self.parts.has(Cue.WORK)
            and not self.starts_afresh
        ):
            return last.want
        if (
            asked is Intent.LATEST
            and last.want is Intent.EXPERTS
            and self.parts.continues
            and not self.parts.has(Cue.LATEST)
        ):
            return last.want  # "and paging, these days?"
        if not self.is_elliptical or self.figure:
            return asked
        if asked is Intent.LIST and last.want is Intent.COUNT:
            return _ITEMS_OF.get(last.measure, asked)
        asks_again = asked in (Intent.COUNT, Intent.LIST, Intent.CONTRIBUTORS) and not self.parts.kinds
        return last.want if asks_again and last.want in _NAME_THEIR_ITEMS else asked

    def _inherited(self) -> Intent:
        parts, last = self.parts, self.last
        is_first = self.memory.last is None or self.memory.opening or self.starts_afresh
        if self.figure:
            return last.want if last.want in COMPARING and not is_first else Intent.COUNT
        if last.want is Intent.CHANGE and not (parts.topic or self.tries_again):
            is_first = True
        if is_first or (parts.mentions and last.want in ABOUT_EVERYONE):
            return Intent.LIST if parts.kinds else Intent.SUMMARY
        if last.want is Intent.WHY or (last.want in COMPARING and last.against and len(parts.times.periods) == 1):
            return Intent.COUNT
        return Intent.LIST if parts.kinds and last.want in (Intent.SUMMARY, *ABOUT_ONE_PERSON) else last.want
