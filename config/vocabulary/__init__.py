"""Word lists and tables that ship as plain data."""

import re


def words_in(text: str) -> frozenset[str]:
    return frozenset(text.split())


def pattern(source: str) -> re.Pattern[str]:
    """Compile a verbose pattern that ignores case."""
    return re.compile(source, re.IGNORECASE | re.VERBOSE)
