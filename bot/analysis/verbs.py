"""Recognise the verbs that commit messages and questions use."""

import re
from functools import cache, lru_cache

from config.vocabulary.english import IRREGULAR_FORMS, NOUNLIKE_VERBS, PLAIN_VERBS


@lru_cache(8192)
def verb_of(word: str) -> str | None:
    """Return the plain form of a verb in any form, or None for any other word."""
    word = word.lower()
    if found := _verb_forms().get(word):
        return found
    if (match := re.fullmatch(r"(re-|un-|auto-|re|un)(.{3,})", word)) and (stem := _verb_forms().get(match[2])):
        return None if match[1] == "un" and word.endswith(("ed", "ing")) else match[1] + stem
    if match := re.fullmatch(r"([a-z]{3,}(?:iz|(?<=[lmnrt])is))(?:e|es|ed|ing)", word):
        return None if word.endswith(("size", "sizes", "wise", "prise", "premise", "promise")) else match[1] + "e"
    return match[1] + "y" if (match := re.fullmatch(r"([a-z]{2,}if)(?:y|ies|ied|ying)", word)) else None


@cache
def _verb_forms() -> dict[str, str]:
    """Map every spelling that an ending could give to its verb. Those that are no words do no harm."""
    verbs = PLAIN_VERBS | NOUNLIKE_VERBS
    forms: dict[str, str] = {}
    for verb in sorted(verbs):
        roots = (verb.removesuffix("e"), verb + verb[-1], re.sub("y$", "i", verb))
        # "Tests", "logging" and "bindings" are nouns, so only the plain verbs are known by those endings.
        is_plain = verb in PLAIN_VERBS or verb in ("support", "handle", "change", "set", "document", "port")
        endings = ("ed", "es", "s", "ing") if is_plain else ("ed",)
        forms |= {root + ending: verb for root in roots for ending in endings}
    return forms | IRREGULAR_FORMS | {verb: verb for verb in verbs}
