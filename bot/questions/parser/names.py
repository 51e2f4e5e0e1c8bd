"""Finds the people in a question, and tells May, Mark and Will from a month, a topic and a verb."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.analysis.directory import explicit_login
from bot.analysis.verbs import verb_of
from bot.questions.context import ParseContext
from bot.questions.parser.cues import MONTH_WORDS, cues_of, is_common, is_everyday
from bot.questions.parser.tokens import Sentence, TokenRole, claim, text_of, words_of
from bot.records import Person
from config.vocabulary.cues import Cue
from config.vocabulary.names import GIVEN_NAMES
from config.vocabulary.questions import BEFORE_A_NAME, BEFORE_A_TOPIC, FILLER, NUMBERS

_MAX_NAME_LENGTH = 4
_SPELT_OUT = re.compile(r"person:\d+|[^@\s]+@[^@\s]+\.\w+")
_ONLY_PEOPLE_DO = {
    Cue.WORK,
    Cue.BUG,
    Cue.TOGETHER,
    Cue.KNOWS,
    Cue.REVIEWS,
    Cue.ADDED,
    Cue.DELETED,
    Cue.CO_AUTHORED,
    Cue.FIRST,
    Cue.LATEST,
}
# Ordinary words of a question that are also given names.
_ALSO_NAMES = {"will", "pip", "grant", "chase", "pat", "drew", "dev", *MONTH_WORDS}


class Mention(NamedTuple):
    text: str
    people: Sequence[Person]
    """Everyone whom the words could mean."""


def person_behind(word: str, context: ParseContext) -> Person | None:
    """Resolves `me` and `<@U123>`."""
    return context.directory.by_id(context.links[word]) if word in context.links else None


def find_full_names(sentence: Sentence, context: ParseContext) -> list[Mention]:
    """What can only be a person: several words of a name, a mention, a login with its `@`, an address."""
    found = []
    for _, run in sentence.runs(_MAX_NAME_LENGTH):
        words, text = words_of(run), text_of(run)
        if re.fullmatch(r"<@\w+>", text):
            people = [person] if (person := person_behind(text, context)) else []
        elif explicit_login(text) or _SPELT_OUT.fullmatch(words):
            people = context.directory.exactly(text) or people_named(words.removeprefix("@"), context)
            if not people and words.startswith("@") and context.words.is_established(words):
                continue  # a package's scope, or a decorator
        elif (
            " " not in words
            or (all(is_common(t.word) or is_everyday(t.word) for t in run) and not text.istitle())
            or not (people := people_named(words, context))
        ):
            continue
        claim(run, TokenRole.PERSON)
        found.append(Mention(text, people))
    return found


def find_short_names(sentence: Sentence, context: ParseContext, *, someone_is_named: bool) -> list[Mention]:
    """Names of one word, known or not. One that is also a month or a topic must stand where a name would."""
    found = [_take(sentence, at, context) for at, token in sentence.free() if _is_plainly_a_name(sentence, at, context)]
    if found or someone_is_named:
        return found + [
            _take(sentence, at, context) for at, _ in sentence.free() if _is_listed_with_a_name(sentence, at, context)
        ]
    doubtful = (at for at, _ in sentence.free() if _stands_for_a_person(sentence, at, context))
    return [_take(sentence, at, context)] if (at := next(doubtful, None)) is not None else []


def people_named(words: str, context: ParseContext) -> list[Person]:
    """Also with the `s` of a possessive that lost its apostrophe."""
    for spelling in dict.fromkeys((words, words.removesuffix("s") if len(words) > 3 else words)):
        exact, partial = context.directory.exactly(spelling), context.words.partly_named(spelling)
        # Somebody who signs as "david" is not the only David.
        if people := (exact if " " in spelling else []) or list(
            {each.id: each for each in (*exact, *partial)}.values()
        ):
            return people
    return []


def _is_plainly_a_name(sentence: Sentence, at: int, context: ParseContext) -> bool:
    word = sentence.word(at)
    if is_common(word) or is_everyday(word) or len(word) < 2 or word.isdigit() or context.words.is_established(word):
        return False
    is_a_predicate = at > 2 and sentence.word(at - 1) in ("is", "was") and sentence.tokens[at].text.islower()
    if _is_an_acronym(sentence, at, context) or (is_a_predicate and word not in GIVEN_NAMES):
        return False
    is_topic = context.words.occurs(word) and _follows_a_topic_word(sentence, at)
    return not (is_topic or verb_of(word) or _is_in_a_title(sentence, at, context)) and bool(
        people_named(word, context)
    )


def _is_an_acronym(sentence: Sentence, at: int, context: ParseContext) -> bool:
    """Whether one word alone is in capitals, as in "out of RAM", and is nobody's whole name."""
    is_shouted = all(not token.text.islower() for token in sentence.tokens)
    return sentence.tokens[at].text.isupper() and not (is_shouted or context.directory.exactly(sentence.word(at)))


def _is_listed_with_a_name(sentence: Sentence, at: int, context: ParseContext) -> bool:
    names = {place for place, token in enumerate(sentence.tokens) if token.claim is TokenRole.PERSON}
    is_listed = any(sentence.word(at + step) in ("and", "or") and at + 2 * step in names for step in (-1, 1))
    return (
        is_listed
        and sentence.is_capitalized(at)
        and not is_common(sentence.word(at))
        and bool(people_named(sentence.word(at), context))
    )


def _is_in_a_title(sentence: Sentence, at: int, context: ParseContext) -> bool:
    """Whether a word follows a determiner or a capitalised word of the history: "the Visual Studio theme"."""
    before = sentence.word(at - 1)
    is_named_so = at > 1 and sentence.is_capitalized(at - 1) and not sentence.tokens[at - 1].claim
    return before in ("the", "a", "an") or (is_named_so and context.words.is_established(before))


def _stands_for_a_person(sentence: Sentence, at: int, context: ParseContext) -> bool:
    token, before, after = sentence.tokens[at], sentence.word(at - 1), sentence.word(at + 1)
    word = token.word
    if (
        not re.fullmatch(r"(?![qh]\d$)[^\W\d][\w-]*", word)
        or (is_common(word) and word not in _ALSO_NAMES)
        or word in NUMBERS
        or _is_an_acronym(sentence, at, context)
    ):
        return False
    is_known = bool(people_named(word, context))
    acts = bool(cues_of(after) & _ONLY_PEOPLE_DO) or after in ("have", "been", "commit", "use", "build", "get")
    is_subject = before in ("did", "does", "has") and acts and not _asks_who(sentence, at)
    if word in MONTH_WORDS:
        is_dated = after[:1].isdigit()
        opens = at == 0 and any(token.word in MONTH_WORDS for token in sentence.tokens[1:3]) and after != "vs"
        return not is_dated and (is_subject or (is_known and (token.possessive or opens or before in ("by", "with"))))
    if word in _ALSO_NAMES:
        return (
            is_subject
            or token.possessive
            or (is_known and (before in ("about", "and", "by", "with", "than", "besides", "except") or at == 0))
        )
    if _follows_a_topic_word(sentence, at) or _is_in_a_title(sentence, at, context):
        return False
    if is_everyday(word) and not _sounds_like_a_name(sentence, at):
        is_the_whole_name = bool(context.directory.exactly(word))
        is_a_stranger = is_subject and not context.words.occurs(word)
        return is_a_stranger or (is_the_whole_name and (is_subject or token.possessive or before == "by"))
    if (
        is_known
        and context.words.is_established(word)
        and not (_sounds_like_a_name(sentence, at) or context.directory.exactly(word))
    ):
        return False  # a word that the history uses is more likely meant as that than as part of a name
    if is_known:
        is_a_word_too = context.words.is_established(word) and not sentence.is_capitalized(at)
        sounds_so = _sounds_like_a_name(sentence, at) and (at <= 2 or not is_a_word_too)
        sounds_so = sounds_so or any(person.name == token.text != word for person in context.directory.exactly(word))
        is_next = (sentence.word(at - 2), before) == ("same", "for")
        is_led = before in BEFORE_A_NAME and (at == 1 or before not in ("is", "was"))  # not in "the build is red"
        return token.possessive or is_led or at == 0 or acts or sounds_so or is_next
    if is_subject or (word in GIVEN_NAMES and not _asks_who(sentence, at)):
        return True
    is_placed = token.possessive or before in ("did", "does", "has", "by") or sentence.is_capitalized(at)
    return (
        is_placed
        and not (context.words.occurs(word) or verb_of(word) or is_everyday(word))
        and not _asks_who(sentence, at)
    )


def _sounds_like_a_name(sentence: Sentence, at: int) -> bool:
    return sentence.is_capitalized(at) or sentence.word(at) in GIVEN_NAMES


def _asks_who(sentence: Sentence, at: int) -> bool:
    """In "who did caching work" and "who wrote Paging", the person is what is asked for."""
    opening = [token.word for token in sentence.tokens[:at]]
    return "who" in opening and opening[-1] not in ("does", "is") and sentence.word(at + 2) != "with"


def _follows_a_topic_word(sentence: Sentence, at: int) -> bool:
    before = sentence.before(at)
    if before == "about":
        return sentence.word(at - 2) not in ("what", "how", "me", "")
    return before in BEFORE_A_TOPIC and not sentence.tokens[at].possessive


def _take(sentence: Sentence, at: int, context: ParseContext) -> Mention:
    """With a strange surname, a known first name is somebody else."""
    run = [sentence.tokens[at]]
    if not run[0].ends_a_clause and _is_surname(sentence, at + 1, context):
        run.append(sentence.tokens[at + 1])
    elif _is_surname(sentence, at - 1, context) and _opens_a_name(sentence, at - 1):
        run.insert(0, sentence.tokens[at - 1])
    claim(run, TokenRole.PERSON)
    return Mention(text_of(run), people_named(words_of(run), context))


def _opens_a_name(sentence: Sentence, at: int) -> bool:
    return _sounds_like_a_name(sentence, at) and not sentence.tokens[at].ends_a_clause


def _is_surname(sentence: Sentence, at: int, context: ParseContext) -> bool:
    word = sentence.word(at)
    if not word.isalpha() or sentence.tokens[at].claim or is_common(word) or verb_of(word):
        return False
    if is_everyday(word) and not sentence.is_capitalized(at):
        return False
    if (at and sentence.tokens[at - 1].possessive) or context.words.is_established(word):
        return False
    after = sentence.word(at + 1)
    ends_a_subject = Cue.WORK in cues_of(after) or after in FILLER - {"out", "up", "off", "in", "on"}
    return bool(
        sentence.tokens[at].text.istitle() or sentence.tokens[at].possessive or people_named(word, context)
    ) or (not context.words.occurs(word) and (ends_a_subject or not after) and not word.endswith(("ed", "ing", "ly")))
