"""Puts a subject that says what was done ("Add a cache") in the past tense."""

import re
from typing import NamedTuple

from bot.writing.articles import with_articles
from bot.writing.grammar import gerund, is_surely_verb, past, verb_of, verb_of_gerund
from config.vocabulary.english import (
    ACTS,
    AUXILIARIES,
    DETERMINERS,
    NOUNLIKE_VERBS,
    PARTICLES,
    PLAIN_VERBS,
    PREPOSITIONS,
)

_NEGATED = re.compile(r"(?:do not|don['’]?t|never|no longer) (\w+) (.+)", re.IGNORECASE)
_MANNER = re.compile(
    r"(auto|also|only|always|just|further|better|(?!(?:ap|re|multi|sup|assemb|night|week|dai|ear))\w{3,}ly) (.+)",
    re.IGNORECASE,
)
_IN_AN_AREA = re.compile(r"(?:[Ii]n ([^,]{2,30}),|([^:]{2,30}?)(?::| -)) (.+)")
_LATER_CLAUSE = re.compile(r"(,? and |, |; | & | \+ )(?:also )?([A-Za-z-]+)(?= (?!(?:and|of|for|in|to)\b)(\S+))")
_LATER_NEGATION = re.compile(r"(?:,? and|[,;]) (?:do not|don['’]t) (\w+) ")
_INFINITIVE = re.compile(r"\b(?:to|can|should|not) (\w+)")
_MISREAD = re.compile(r"(?:copy|cut) past|(?:patch|fix) supports? (?!for|of|in)", re.IGNORECASE)
_TAKE_GERUNDS = {"allow", "avoid", "enable", "prevent", "stop", "support"}


class Telling(NamedTuple):
    verb: str
    rest: str


def as_action(statement: str) -> Telling | None:
    """None unless the statement surely has a verb to conjugate."""
    if told := _opening_with_its_verb(statement):
        return told
    # `Agent API: allow partial loads`, `In the parser, drop comments`.
    if (match := _IN_AN_AREA.fullmatch(statement)) and (told := _opening_with_its_verb(match[3])):
        area = match[1] or match[2]
        return told if area.lower().rpartition(" ")[2] in ACTS else told._replace(rest=f"{told.rest} in {area}")
    return None


def _opening_with_its_verb(statement: str) -> Telling | None:
    if match := _NEGATED.fullmatch(statement):
        verb = verb_of(match[1])
        return Telling("stopped", f"{gerund(verb)} {match[2]}") if verb and not _has_later_clause(match[2]) else None
    if (match := _MANNER.fullmatch(statement)) and (told := _opening_with_its_verb(match[2])):
        manner = {"auto": "auto-", "also": "", "just": ""}.get(match[1].lower(), f"{match[1].lower()} ")
        return told._replace(verb=manner + told.verb)
    first, _, rest = statement.partition(" ")
    verb = verb_of(first)
    if not verb or not rest or _MISREAD.match(statement) or _is_noun_here(verb, rest.lower().split()):
        return None
    if (pair := re.fullmatch(r"(?:and|&) (\w+) (.+)", rest)) and (second := verb_of(pair[1])):
        return Telling(f"{past(verb)} and {past(second)}", pair[2])
    return _conjugated(verb, _later_clauses_in_past(rest, first))


def _conjugated(verb: str, rest: str) -> Telling | None:
    word, _, following = rest.partition(" ")
    if word.lower() in PARTICLES and following and not following.startswith("of "):
        return Telling(f"{past(verb)} {word.lower()}", following)
    if verb in _TAKE_GERUNDS:
        rest = _with_gerund(rest)
    if verb == "try" and verb_of(word) == word and word in PLAIN_VERBS:
        return Telling("tried to", rest)
    if verb == "support":
        return Telling("added", "support for " + re.sub(r"^(?:for|of) ", "", rest))
    if verb == "fix" and word in ("in", "on"):
        return Telling("made a fix", rest)
    rest = re.sub(r"^(?:of|for|to) " if verb == "fix" else r"^of ", "", rest)
    return None if word in ("and", "&", "-", "+") else Telling(past(verb), with_articles(verb, rest))


def _with_gerund(rest: str) -> str:
    """`allow to set limits` and `allow override limits` both need an -ing."""
    match = re.fullmatch(r"(to )?([a-z]+) (.+)", rest)
    if match and verb_of(match[2]) == match[2] and (match[1] or match[2] in PLAIN_VERBS | {"override"}):
        return rest if match[3].split()[0] in PREPOSITIONS and not match[1] else f"{gerund(match[2])} {match[3]}"
    return rest


def _is_noun_here(verb: str, following: list[str]) -> bool:
    """`Build fixes`, `Cache is never cleared`, `Export button not working`, `Copy pasting the loop`."""
    if verb in PLAIN_VERBS or not following:
        return not following
    # `Port 8080`, `Slugify handle empty strings`.
    if following[-1].isdigit() and len(following) == 1:
        return True
    if verb not in NOUNLIKE_VERBS and following[0] in {"handle", "support", "use"} and following[1:]:
        return True
    if verb == "support" or " " in verb:
        return following[0] in AUXILIARIES
    if following[0] in DETERMINERS or following[0] == "it":
        return False
    names_an_act = following[-1] in ACTS and len(following) <= 3
    opening = following[: next((at for at, word in enumerate(following) if word in PREPOSITIONS), 3)][:3]
    doing = verb not in ("stop", "start", "finish", "handle") and verb_of_gerund(following[0]) is not None
    return names_an_act or doing or not AUXILIARIES.isdisjoint(opening)


def _has_later_clause(text: str) -> bool:
    return any(verb_of(match[2]) for match in _LATER_CLAUSE.finditer(text))


def _later_clauses_in_past(text: str, first_verb: str) -> str:
    """`…, remove the flag` becomes `… and removed the flag`."""

    def conjugate(match: re.Match[str]) -> str:
        conjunction, word, next_word = match.groups()
        # In "to parse and validate input", the second verb belongs to the first.
        infinitives = _INFINITIVE.findall(text, 0, match.start())
        if " and " in conjunction and any(verb_of(verb) == verb for verb in infinitives):
            return match[0]
        surely_a_clause = conjunction == "; " and word.endswith("ed")
        verb = verb_of(word) if surely_a_clause else _later_verb(word, next_word, first_verb)
        if not verb:
            return match[0]
        is_last = " and " not in text[match.end() :] and not _has_later_clause(text[match.end() :])
        conjunction = ", " if conjunction == "; " else conjunction
        conjunction = " and " if conjunction in (" & ", " + ") or (conjunction == ", " and is_last) else conjunction
        return conjunction + ("added support for" if verb == "support" else past(verb))

    return _LATER_NEGATION.sub(_stopped, _LATER_CLAUSE.sub(conjugate, text))


def _stopped(match: re.Match[str]) -> str:
    verb = verb_of(match[1])
    return f" and stopped {gerund(verb)} " if verb else match[0]


def _later_verb(word: str, next_word: str, first_verb: str) -> str | None:
    verb = verb_of(word)
    if verb is None or is_surely_verb(word) or word.lower() == "support":
        return verb
    has_an_object = verb == word and next_word in ("a", "an", "the", "it", "them", "by", "off")
    like_the_first = any(word.endswith(end) and first_verb.endswith(end) for end in ("ing", "s")) and word not in ACTS
    return verb if has_an_object or like_the_first else None
