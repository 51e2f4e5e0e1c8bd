"""Settles whom a question is about: someone named, the asker, the person at hand, or everyone."""

from bot.questions.query import ABOUT_EVERYONE, ABOUT_ONE_PERSON, Clarification, Intent, Measure, Reason
from bot.questions.reading.names import Mention, person_behind
from bot.questions.reading.turn import Turn
from bot.records import Person


def subject_of(turn: Turn) -> int | Clarification | None:
    """A person's id, or None for everyone."""
    parts, memory = turn.parts, turn.memory
    needs_one = turn.want in ABOUT_ONE_PERSON
    if turn.seeks_someone_else and not needs_one:
        return None
    if turn.want is Intent.EXPERTS and parts.has("else"):
        return None
    if parts.mentions:
        return _named(turn)
    if parts.has("nameless") and not parts.has("who"):
        return Clarification(Reason.NEEDS_PERSON)
    if not needs_one and (turn.want in ABOUT_EVERYONE or turn.measure is Measure.PEOPLE):
        return None
    if parts.has("they") or (parts.says("them") and not parts.has("count", "list", "latest", "first", "biggest")):
        # After a question about a repository, "they" are its people, or its commits.
        means_everyone = memory.last is not None and not memory.awaits_person
        return memory.person or (None if means_everyone else Clarification(Reason.NEEDS_PERSON))
    if parts.has("me") or (turn.want is Intent.SELF_REVIEW and memory.person is None):
        return me.id if (me := person_behind("me", turn.world)) else Clarification(Reason.WHO_ARE_YOU)
    asks_about_all = parts.has("group", "who", "place_acts") or turn.asked is Intent.SOLE_AUTHORS or parts.team
    if (asks_about_all and not needs_one) or turn.starts_afresh or parts.topic.startswith("#"):
        return None
    if memory.awaits_person:
        return Clarification(Reason.NEEDS_PERSON)
    # After "who knows paging?", only a pronoun means the person who was found.
    return memory.person if turn.last.person or needs_one else None


def _named(turn: Turn) -> int | Clarification:
    found: dict[int, Person] = {}
    for mention in turn.parts.mentions:
        if isinstance(person := _the_one(mention, turn), Clarification):
            return person
        found[person.id] = person
    if len(found) > 1 and turn.want is not Intent.COLLABORATORS:
        return Clarification(Reason.SEVERAL_PEOPLE, candidates=tuple(found.values()))
    return next(iter(found))


def _the_one(mention: Mention, turn: Turn) -> Person | Clarification:
    """Of namesakes, the one who is being talked about, or the only one in the repository named."""
    text, people = mention
    if text.startswith("<@") and not people:
        return Clarification(Reason.UNLINKED_MENTION)
    if not people:
        return Clarification(Reason.UNKNOWN_PERSON, text, tuple(turn.world.directory.near(text)))
    named = set(turn.parts.repositories)
    at_hand = [person for person in people if person.id == turn.memory.person]
    there = [person for person in people if any(alias.repositories & named for alias in person.aliases)]
    likely = at_hand or there or people
    return likely[0] if len(likely) == 1 else Clarification(Reason.WHICH_PERSON, text, tuple(likely))
