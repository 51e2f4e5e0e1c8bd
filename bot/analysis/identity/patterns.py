"""The user's own lists of bots and tools."""

import re
from collections.abc import Collection
from functools import lru_cache

from bot.analysis.identity.accounts import parse_noreply
from bot.records import Signature


def is_listed(signature: Signature, patterns: Collection[str]) -> bool:
    """Whether a pattern matches the whole name, address or login, in any letter case."""
    noreply = parse_noreply(signature.email)
    matches = _compile(tuple(patterns)).fullmatch
    return any(text and matches(text) for text in (*signature, noreply.login if noreply else ""))


@lru_cache(maxsize=8)
def _compile(patterns: tuple[str, ...]) -> re.Pattern[str]:
    # Not fnmatch, to which the `[bot]` in a login is a choice of letters.
    choices = (re.escape(pattern.strip()).replace(r"\*", ".*") for pattern in patterns)
    return re.compile("|".join(choices), re.IGNORECASE)
