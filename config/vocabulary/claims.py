"""Words by which a model's sentence can say more than its commits do."""

import re

from config.vocabulary import words_in

PRONOUNS = frozenset({"he", "him", "his", "himself", "she", "her", "hers", "herself", "he/she", "s/he", "his/her"})

_NUMBER_WORDS = """
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands million millions
    billion billions dozen dozens half halved halving twice doubled doubling tripled tripling quadrupled twofold
    threefold fourfold fivefold tenfold percent
"""
NUMBER_WORDS = words_in(_NUMBER_WORDS)

# Refused even where a commit says it: a card describes work, and passes no verdict on whoever did it.
ABOUT_A_PERSON = re.compile(
    r"\b(?:best|worst|top|greatest|finest|star|great|brilliant|excellent|outstanding|exceptional|talented|bad|poor|10x)"
    r"(?: \w+)? (?:engineer|developer|programmer|contributor|performer|employee|coder|colleague)s?\b"
    r"|\b(?:deserv\w+|genius|incompetent|rockstar|pay (?:rise|raise)|(?:should|must) be (?:fired|promoted|hired))\b",
    re.IGNORECASE,
)

# A sentence may use a word of one group only if its commits use a word of the same group.
CLAIMS = tuple(
    re.compile(rf"(?<![a-z])(?:{group})", re.IGNORECASE)
    for group in (
        r"fast|speed|sped|quick|accelerat|perf(?:orman|\b)|optimi[sz]|efficien|latenc|throughput|slow|性能|优化|加速",
        r"secur|vulnerab|exploit|cve\b|安全|漏洞",
        r"reliab|stabl|stabil|robust|flak|稳定",
        r"revenue|profit|business|customer",
        r"significant|dramatic|drastic|greatly|massive|substantial",
        r"weekend|overnight|late at night|overtime",
    )
)
