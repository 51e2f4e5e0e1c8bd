"""Word lists and tables that ship as plain data."""


def words_in(text: str) -> frozenset[str]:
    return frozenset(text.split())
