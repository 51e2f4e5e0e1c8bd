"""Settles whom a question is about: someone named, the asker, the person at hand, or everyone."""

from collections.abc import Sequence

from bot.questions.parser.intents import undoes_anothers_work
from bot.questions.parser.names import Mention, person_behind
from bot.questions.parser.turn import Turn
from bot.questions.query import ABOUT_A_GROUP, ABOUT_EVERYONE, ABOUT_ONE_PERSON, Clarification, Intent, Measure, Reason
from bot.questions.topic import is_reference
from bot.records import Person
from config.vocabulary.cues import Cue

_MAX_LEFT_OUT = 40


def subject_of(turn: Turn) -> int | Clarification | None:
    """A person's id, or None for everyone."""
    parts, memory = turn.parts, turn.memory
    needs_one = turn.want in ABOUT_ONE_PERSON
    if (turn.leaves_people_out and not needs_one) or turn.commit_meant or is_reference(parts.topic):
        return None
    if (turn.want is Intent.EXPERTS and parts.has(Cue.ELSE)) or undoes_anothers_work(parts):
        return None
    if turn.want in ABOUT_A_GROUP or (turn.asked is Intent.WAITING and not parts.is_about_someone):
        return None
    if parts.mentions:
        return _named(turn)
    if parts.has(Cue.NAMELESS) and not parts.has(Cue.WHO):
        return Clarification(Reason.NEEDS_PERSON)
    if not needs_one and (turn.want in ABOUT_EVERYONE or turn.measure is Measure.PEOPLE):
        return None
    if parts.has(Cue.THEY) or (
        parts.says("them") and not parts.has(Cue.COUNT, Cue.LIST, Cue.LATEST, Cue.FIRST, Cue.BIGGEST)
    ):
        # After a question about a repository, "they" are its people, or its commits.
        means_everyone = (memory.last is not None or turn.want is Intent.CHANGE) and not memory.awaits_person
        return memory.person or (None if means_everyone else Clarification(Reason.NEEDS_PERSON))
    if parts.has(Cue.ME) or (turn.want is Intent.SELF_REVIEW and memory.person is None):
        return me.id if (me := person_behind("me", turn.context)) else Clarification(Reason.WHO_ARE_YOU)
    if memory.awaits_person and turn.asked is None and not parts.has(Cue.GROUP):
        return Clarification(Reason.NEEDS_PERSON)
    asks_about_all = parts.has(Cue.GROUP, Cue.WHO, Cue.PLACE_ACTS) or turn.asked is Intent.SOLE_AUTHORS or parts.team
    if (asks_about_all and not needs_one) or turn.starts_afresh:
        return None
    if memory.awaits_person:
        return Clarification(Reason.NEEDS_PERSON)
    # After "who knows paging?", only a pronoun means the person who was found.
    return memory.person if turn.last.person or needs_one else None


def others_named(turn: Turn) -> tuple[int, ...]:
    """Return those who are named after the first, as Boris is in "what did Ada and Boris do?"."""
    people = (_the_one(mention, turn) for mention in turn.parts.mentions[1:])
    is_joint = turn.want in (Intent.SUMMARY, Intent.LIST) and not turn.leaves_people_out
    return tuple(person.id for person in people if isinstance(person, Person)) if is_joint else ()


def left_out(turn: Turn) -> tuple[int, ...]:
    """Return whom to leave out. A name that several people have leaves out all of them."""
    parts, last = turn.parts, turn.last
    named = [person.id for mention in parts.mentions for person in mention.people] if turn.leaves_people_out else []
    asks_who_else = turn.want is Intent.EXPERTS and parts.has(Cue.ELSE) and not named
    if asks_who_else and turn.memory.person and (last.want is Intent.EXPERTS or not parts.topic):
        named = [turn.memory.person]
    earlier = (
        last.without
        if turn.want is last.want and not (turn.starts_afresh or parts.topic or (parts.mentions and not named))
        else ()
    )
    return tuple(dict.fromkeys((*earlier, *named)))[:_MAX_LEFT_OUT]


def _named(turn: Turn) -> int | Clarification:
    found: dict[int, Person] = {}
    for mention in turn.parts.mentions:
        if isinstance(person := _the_one(mention, turn), Clarification):
            return person
        found[person.id] = person
    if len(found) > 1 and turn.want not in (Intent.COLLABORATORS, Intent.SUMMARY, Intent.LIST):
        return Clarification(Reason.SEVERAL_PEOPLE, candidates=tuple(found.values()))
    return next(iter(found))


def _the_one(mention: Mention, turn: Turn) -> Person | Clarification:
    """Of namesakes, the one who is being talked about, or the only one in the repository named."""
    text, people = mention
    if text.startswith("<@") and not people:
        return Clarification(Reason.UNLINKED_MENTION)
    if not people:
        return Clarification(Reason.UNKNOWN_PERSON, text, tuple(turn.context.directory.near(text)))
    named = set(turn.parts.repositories)
    at_hand = [person for person in people if person.id == turn.memory.person]
    there = [person for person in people if any(alias.repositories & named for alias in person.aliases)]
    likely = at_hand or there or people
    likely = [person for person in likely if person.commits] or likely
    exact = [person for person in turn.context.directory.exactly(text) if person in likely]
    # With a period or a topic, the service can tell who was at work.
    if len(exact) == 1 and _is_the_latest(exact[0], likely) and not (turn.parts.times.periods or turn.parts.topic):
        return exact[0]
    return likely[0] if len(likely) == 1 else Clarification(Reason.WHICH_PERSON, text, tuple(likely))


def _is_the_latest(person: Person, namesakes: Sequence[Person]) -> bool:
    """Whether nobody else of that name has been seen since. Who signed as "Ada" years ago is seldom the one meant."""
    seen = [(alias.last_used, each.id) for each in namesakes for alias in each.aliases if alias.last_used]
    return not seen or max(seen)[1] == person.id
