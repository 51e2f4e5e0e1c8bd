"""Words by which a model's sentence can say more than its commits do."""

import re

from config.vocabulary import words_in

PRONOUNS = frozenset({"he", "him", "his", "himself", "she", "her", "hers", "herself", "he/she", "s/he", "his/her"})

_SMALL = "three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
# "One" and "two" are left out: a sentence needs them to speak of the things that it names.
NUMBER_WORDS = {
    **{word: str(number) for number, word in enumerate([*_SMALL.split(), "nineteen"], 3)},
    **{word: str(10 * tens) for tens, word in enumerate(_TENS.split(), 2)},
}
MULTIPLES = {
    **dict.fromkeys(("halved", "halving", "doubled", "doubling", "twofold"), 2),
    "tripled": 3,
    "tripling": 3,
    "quadrupled": 4,
    "quadrupling": 4,
    **{f"{word}fold": int(number) for word, number in NUMBER_WORDS.items()},
}
VAGUE_AMOUNTS = words_in("dozen dozens hundreds thousands millions billions")
HEDGES = ("about", "around", "roughly", "approximately", "nearly", "almost", "over", "under", "more than", "less than")

# Refused even where a commit says it: a card describes work, and passes no verdict on whoever did it.
ABOUT_A_PERSON = re.compile(
    r"\b(?:best|worst|top|greatest|finest|star|great|brilliant|excellent|outstanding|exceptional|talented|bad|poor|10x)"
    r"(?: \w+)? (?:engineer|developer|programmer|contributor|performer|employee|coder|colleague)s?\b"
    r"|\b(?:deserv\w+|genius|incompetent|rockstar|pay (?:rise|raise)|(?:should|must) be (?:fired|promoted|hired))\b"
    r"|\b(?:is|was) (?:\w+ )?(?:wonderful|amazing|brilliant|talented|diligent|hard-?working|careless|sloppy|stupid)\b",
    re.IGNORECASE,
)
