"""Recognises and conjugates the verbs of commit subjects."""

import re
from functools import cache, lru_cache

from config.vocabulary.english import DOUBLING_VERBS, IRREGULAR_PAST, NOUNLIKE_VERBS, PHRASAL_VERBS, PLAIN_VERBS


@lru_cache(8192)
def verb_of(word: str) -> str | None:
    """The plain form of a verb in any form, or None for any other word."""
    word = word.lower()
    if found := PHRASAL_VERBS.get(word) or _verb_forms().get(word):
        return found
    if (match := re.fullmatch(r"(re-|un-|auto-|re|un)(.{3,})", word)) and (stem := _verb_forms().get(match[2])):
        return None if match[1] == "un" and word.endswith(("ed", "ing")) else match[1] + stem
    if match := re.fullmatch(r"([a-z]{3,}(?:iz|(?<=[lmnrt])is))(?:e|es|ed|ing)", word):
        return None if word.endswith(("size", "sizes", "wise", "prise", "premise", "promise")) else match[1] + "e"
    return match[1] + "y" if (match := re.fullmatch(r"([a-z]{2,}if)(?:y|ies|ied|ying)", word)) else None


def verb_of_gerund(word: str) -> str | None:
    """`load` for `loading`, which only its place in a sentence can tell from a noun."""
    if not word.endswith("ing"):
        return None
    stem = word.lower().removesuffix("ing")
    return next(
        (verb for verb in (stem, stem + "e", stem[:-1]) if verb_of(verb) == verb and gerund(verb) == stem + "ing"), None
    )


def is_surely_verb(word: str) -> bool:
    """Whether a word in the middle of a subject is a verb that begins another clause."""
    verb = verb_of(word)
    return verb == word.lower() and (verb in PLAIN_VERBS or verb.endswith(("ize", "ise", "ify")))


def past(verb: str) -> str:
    head, space, particle = verb.partition(" ")
    prefix, dash, head = head.rpartition("-")
    if head.startswith(("re", "un")) and head[2:] in IRREGULAR_PAST:
        prefix, head = prefix + dash + head[:2], head[2:]
        dash = ""
    regular = re.sub(r"(?<=[^aeiou])y$", "i", _stem(head)) + "ed"
    return prefix + dash + IRREGULAR_PAST.get(head, regular) + space + particle


def gerund(verb: str) -> str:
    head, space, particle = verb.partition(" ")
    return (head if head.endswith("ee") else _stem(head)) + "ing" + space + particle


def _stem(verb: str) -> str:
    """What -ed and -ing are added to."""
    if verb in DOUBLING_VERBS or (re.fullmatch(r"(?:re|un)?[^aeiou]*[aeiou][bdgmnprt]", verb) and verb != "read"):
        return verb + verb[-1]
    return verb.removesuffix("e")


@cache
def _verb_forms() -> dict[str, str]:
    verbs = PLAIN_VERBS | NOUNLIKE_VERBS
    forms = {past(verb): verb for verb in sorted(verbs)}
    # "Tests", "logging" and "bindings" are nouns, so only the plain verbs are known by these forms.
    for verb in PLAIN_VERBS | {"support", "handle", "change", "set", "document", "port"}:
        third_person = re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if re.search(r"(?:s|x|ch|sh|o)$", verb) else "s")
        forms |= {third_person: verb, gerund(verb): verb}
    return forms | {verb: verb for verb in verbs}
