"""Completes a question from what was said before it."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from bot.analysis.periods import Period
from bot.questions.query import (
    ABOUT_EVERYONE,
    ABOUT_ONE_PERSON,
    COMPARING,
    Doubt,
    Measure,
    Memory,
    Query,
    Trouble,
    Want,
)
from bot.questions.reading.names import person_behind
from bot.questions.reading.parts import Parts, take_apart
from bot.questions.reading.times import shifted
from bot.questions.reading.wants import measure_of, refusal, want_of
from bot.questions.world import World
from bot.records import Kind, Person

_RECENT_DAYS = 90
_RECENT_COMMITS = 8
# Asked without a period, these are about all history whatever month the conversation is in.
_TIMELESS = frozenset(
    {Want.FIRST, Want.LATEST, Want.EXPERTS, Want.SOLE_AUTHORS, Want.MONTHS, Want.BUSIEST, Want.QUIETEST, Want.AVERAGE}
)
_TRAITS = frozenset({Want.LANGUAGES, Want.SKILLS, Want.REPOSITORIES, Want.COLLABORATORS, Want.AREAS, Want.QUALITY})


class Reading(NamedTuple):
    outcome: Query | Doubt
    memory: Memory
    """What the conversation is about from here on."""
    is_addressed: bool = True
    """Whether it reads as a question for us, rather than as talk among the people in a thread."""


def read_question(text: str, memory: Memory, world: World) -> Reading:
    return understand(take_apart(text, world, memory.period), memory, world)


def understand(parts: Parts, memory: Memory, world: World) -> Reading:
    turn = _Turn(parts, memory, world)
    if doubt := turn.unanswerable():
        # Even a declined question changes who "they" are.
        named = turn.person if parts.mentions else memory.person
        if parts.mentions or (doubt.trouble is Trouble.UNCLEAR and parts.unread and parts.continues):
            named = named if parts.mentions and isinstance(named, int) else None
            memory = replace(memory, person=named, awaits_person=named is None)
        return Reading(doubt, memory, parts.is_question and doubt.trouble not in (Trouble.UNCLEAR, Trouble.GREETING))
    query = turn.query()
    period = query.period if parts.times.periods or parts.has("all_time", "total") or turn.starts_afresh else None
    remembered = Memory(
        last=query,
        person=query.person,
        period=period or query.period or (None if parts.has("all_time", "total") or turn.starts_afresh else memory.period),
        repositories=query.repositories,
        team=query.team,
    )
    is_bare = not parts.unread and not parts.has("social", "me", "group") and len(parts.words) <= 6
    is_addressed = parts.is_question or (is_bare and (parts.continues or not parts.has("work", "verdict")))
    if isinstance(turn.person, Doubt):
        return Reading(turn.person, replace(remembered, awaits_person=True), is_addressed)
    return Reading(turn.lacking(query) or query, remembered, is_addressed)


@dataclass(frozen=True)
class _Turn:
    parts: Parts
    memory: Memory
    world: World

    def unanswerable(self) -> Doubt | None:
        parts = self.parts
        if trouble := refusal(parts):
            return Doubt(trouble)
        if parts.times.impossible:
            return Doubt(Trouble.BAD_PERIOD, parts.times.impossible)
        if parts.times.unanchored:
            return Doubt(Trouble.NEEDS_PERIOD)
        if self.asked and not (parts.has("help") and not self._narrows):
            has_subject = parts.mentions or parts.has("they", "me", "those") or self.asked in ABOUT_EVERYONE - {Want.CONTRIBUTORS}
            # A strange word may be a stranger's name, and then an answer about anyone else would mislead.
            is_vague = parts.unread and (not has_subject or (self.asked is Want.SUMMARY and len(parts.unread) > 1))
            return Doubt(Trouble.UNCLEAR, " ".join(parts.unread)) if is_vague else None
        if not self._narrows and not parts.unread:
            return Doubt(Trouble.GREETING if parts.has("social", "help") else Trouble.UNCLEAR)
        is_only_a_topic = parts.topic and not (parts.mentions or parts.continues or parts.kinds or parts.has("commits"))
        if parts.unread or (is_only_a_topic and parts.says("is", "are", "you") and not parts.topic.startswith("#")):
            return Doubt(Trouble.UNCLEAR, " ".join(parts.unread))
        return None

    def lacking(self, query: Query) -> Doubt | None:
        if query.person is None and (query.want in ABOUT_ONE_PERSON or query.measure is Measure.CO_AUTHORED):
            return Doubt(Trouble.NEEDS_PERSON)
        if query.want in COMPARING and not (query.period and query.against):
            return Doubt(Trouble.NEEDS_PERIOD)
        if query.want is Want.EXPERTS and not (query.topic or query.kinds or query.repositories):
            return Doubt(Trouble.NEEDS_TOPIC)
        return None

    def query(self) -> Query:
        parts, last = self.parts, self.last
        period, against = self._periods()
        keeps_place = not (parts.repositories or parts.team or parts.has("everywhere") or self._leaves_the_place)
        plural = _RECENT_COMMITS if parts.has("recent") or parts.says("commits", "changes", "fixes", "features") else 1
        return Query(
            want=self.want,
            measure=self._measure(),
            person=self.person if isinstance(self.person, int) else None,
            period=period,
            against=against,
            repositories=self.memory.repositories if keeps_place else parts.repositories,
            team=self.memory.team if keeps_place and not parts.mentions else parts.team,
            kinds=self._kinds(),
            topic=parts.topic or (last.topic if self._keeps_the_topic else ""),
            limit=parts.limit or (plural if self.asked else last.limit),
        )

    @cached_property
    def last(self) -> Query:
        return self.memory.last or Query()

    @cached_property
    def asked(self) -> Want | None:
        return want_of(self.parts)

    @cached_property
    def want(self) -> Want:
        parts, last = self.parts, self.last
        if self.asked is Want.COUNT and last.want is Want.NEWCOMERS and not measure_of(parts) and self._is_elliptical:
            return last.want
        if self.asked is Want.CONTRIBUTORS and parts.has("they", "else") and last.want in (Want.NEWCOMERS, Want.EXPERTS, Want.COLLABORATORS):
            return last.want
        if self.asked is Want.LIST and self._is_elliptical and last.want is Want.COUNT:
            return {Measure.PEOPLE: Want.CONTRIBUTORS, Measure.MONTHS: Want.MONTHS, Measure.FILES: Want.AREAS}.get(last.measure, Want.LIST)
        if self.asked:
            return self.asked
        is_new = self.memory.last is None or self.memory.opening or self.starts_afresh
        if measure_of(parts) and (is_new or measure_of(parts) is not last.measure or last.want not in (Want.LIST, *COMPARING)):
            return last.want if last.want in COMPARING and not is_new else Want.COUNT
        if is_new or (parts.mentions and last.want in ABOUT_EVERYONE) or last.want is Want.WHY:
            return Want.COUNT if last.want is Want.WHY and not is_new else Want.LIST if parts.kinds else Want.SUMMARY
        if last.want in COMPARING and len(parts.times.periods) == 1:
            return Want.COUNT
        return Want.LIST if parts.kinds and last.want in (Want.SUMMARY, *ABOUT_ONE_PERSON) else last.want

    @cached_property
    def starts_afresh(self) -> bool:
        """A whole question that says whom or where it is about owes nothing to the ones before it."""
        parts, memory = self.parts, self.memory
        if parts.continues or parts.times.relative or parts.has("those") or parts.says("too", "there", "also"):
            return False
        is_whole = bool(self.asked or measure_of(parts) or (parts.times.periods and (parts.kinds or parts.mentions)))
        if parts.mentions:
            is_the_cards = memory.opening and memory.person in (None, *(p.id for p in parts.mentions[0].people))
            return is_whole and not is_the_cards
        if parts.has("they", "me") or not (parts.repositories or parts.team) or not is_whole:
            return False
        is_impersonal = parts.has("place_acts", "group", "who", "people") or parts.says("landed", "were", "merged")
        return not memory.opening and (is_impersonal or bool(parts.times.periods and (measure_of(parts) or parts.kinds)))

    @cached_property
    def person(self) -> int | Doubt | None:
        parts, memory = self.parts, self.memory
        if parts.mentions:
            return self._named()
        is_for_everyone = self.want in ABOUT_EVERYONE or self._measure() is Measure.PEOPLE
        if is_for_everyone and self.want not in ABOUT_ONE_PERSON:
            return None
        points_at_someone = parts.has("they") or (parts.says("them") and self.want in ABOUT_ONE_PERSON)
        if parts.has("me") and not points_at_someone and not (parts.says("can", "could", "may", "want", "need") and self.want is not Want.SELF_REVIEW):
            me = person_behind("me", self.world)
            return me.id if me else Doubt(Trouble.WHO_ARE_YOU)
        if points_at_someone:
            means_the_commits = memory.last is not None and not memory.awaits_person
            return memory.person or (None if means_the_commits else Doubt(Trouble.NEEDS_PERSON))
        asks_about_all = parts.has("group", "who", "place_acts") or self.asked is Want.SOLE_AUTHORS or parts.team
        if (asks_about_all and self.want not in ABOUT_ONE_PERSON) or self.starts_afresh or parts.topic.startswith("#"):
            return None
        if memory.awaits_person:
            return Doubt(Trouble.NEEDS_PERSON)
        if self.want is Want.SELF_REVIEW and memory.person is None:
            return me.id if (me := person_behind("me", self.world)) else Doubt(Trouble.WHO_ARE_YOU)
        # After "who knows X?", only a pronoun means the person who was found.
        return memory.person if self.last.person or self.want in ABOUT_ONE_PERSON or memory.opening else None

    def _named(self) -> int | Doubt:
        found: dict[int, Person] = {}
        for text, people in self.parts.mentions:
            if not people and text.startswith("<@"):
                return Doubt(Trouble.UNLINKED_MENTION)
            if not people:
                return Doubt(Trouble.UNKNOWN_PERSON, text, tuple(self.world.directory.near(text)))
            here = [p for p in people if any(alias.repositories & set(self.parts.repositories) for alias in p.aliases)]
            likely = [person for person in people if person.id == self.memory.person] or here or people
            if len(likely) > 1:
                return Doubt(Trouble.WHICH_PERSON, text, tuple(likely))
            found[likely[0].id] = likely[0]
        if len(found) > 1 and self.asked is not Want.COLLABORATORS:
            return Doubt(Trouble.SEVERAL_PEOPLE, candidates=tuple(found.values()))
        return next(iter(found))

    @property
    def _narrows(self) -> bool:
        parts = self.parts
        said = (parts.mentions, parts.repositories, parts.team, parts.times.periods, parts.kinds, parts.topic)
        widens = parts.has("all_time", "everywhere", "every_kind", "group", "me") and self.memory.last is not None
        return any(said) or widens or measure_of(parts) is not None

    @property
    def _is_elliptical(self) -> bool:
        """Whether it is about the very commits of the last answer: a fragment, "which ones?", "how many?"."""
        parts = self.parts
        if self.starts_afresh:
            return False
        has_a_noun = bool(parts.kinds or parts.topic or measure_of(parts)) or parts.has("work", "every_kind", "else")
        stays = self.asked in (None, Want.WHY, *COMPARING) or parts.has("those")
        return stays or (not has_a_noun and self.asked not in _TRAITS and not parts.says("their", "his", "her", "change"))

    @property
    def _keeps_the_topic(self) -> bool:
        parts = self.parts
        if parts.has("every_kind") or (parts.has("else") and not parts.has("who")) or self.starts_afresh:
            return False
        points_back = parts.has("there") and not parts.says("were", "are", "repo")
        return self._is_elliptical or points_back or (parts.continues and self.asked is Want.COUNT and not parts.has("they"))

    @property
    def _leaves_the_place(self) -> bool:
        if self.memory.opening or self.parts.continues or self.parts.has("there"):
            return False
        looks_around = self.asked is Want.REPOSITORIES or (self.asked is Want.EXPERTS and bool(self.parts.topic))
        return self.starts_afresh or looks_around

    def _measure(self) -> Measure:
        parts = self.parts
        measure = measure_of(parts)
        if measure is None and (self._is_elliptical and not (parts.kinds and self.last.measure is Measure.SHARE)):
            is_counted = self.want in (Want.COUNT, Want.WHY, *COMPARING) or self.asked is None
            return self.last.measure if is_counted or self.last.measure is Measure.CO_AUTHORED else Measure.COMMITS
        return measure or Measure.COMMITS

    def _kinds(self) -> tuple[Kind, ...]:
        parts = self.parts
        if parts.kinds or parts.has("every_kind"):
            return parts.kinds
        asks_for_another_figure = measure_of(parts) is not None and not parts.has("those")
        return self.last.kinds if self._is_elliptical and not asks_for_another_figure else ()

    def _periods(self) -> tuple[Period | None, Period | None]:
        said, memory = self.parts.times.periods, self.memory
        if self.want not in COMPARING:
            return (Period(min(said).start, max(p.end for p in said)) if said else self._unsaid_period()), None
        if len(said) > 1:
            return said[0], said[1]
        current = None if self.starts_afresh else memory.period
        if said and current and current != said[0]:
            return current, said[0]
        if not said and self.last.against:
            return self.last.period, self.last.against
        period = said[0] if said else current
        return period, period and shifted(period, -1)

    def _unsaid_period(self) -> Period | None:
        parts, today = self.parts, self.world.today
        if parts.has("recent") and self.want not in (Want.LATEST, Want.NEWCOMERS, Want.EXPERTS):
            return Period(today - timedelta(_RECENT_DAYS - 1), today)
        if parts.has("all_time", "recent") or (parts.has("total") and not parts.has("those", "lines")) or self.starts_afresh:
            return None
        if self.asked is None or parts.has("those"):
            return self.last.period
        over_months = self.want in (Want.MONTHS, Want.BUSIEST, Want.QUIETEST, Want.AVERAGE) or self._measure() is Measure.MONTHS
        if over_months:
            return None if self.memory.period and self.memory.period.is_month else self.memory.period
        is_timeless = self.want in _TIMELESS or (self.want in _TRAITS and parts.has("habit"))
        return None if is_timeless else self.last.period if self._is_elliptical else self.memory.period
