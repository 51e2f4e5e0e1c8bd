"""The GraphQL documents in `queries/`."""

import re
from functools import cache
from importlib.resources import files

_SPREAD = re.compile(r"\.\.\.(\w+)")
_FIRST = re.compile(r"_0\b")


@cache
def document(name: str) -> str:
    """A query and the fragments it uses. GitHub refuses a document with any others."""
    text = _read(name)
    fragments = _fragments()
    used = _SPREAD.findall(text)
    for fragment in used:  # The list grows as fragments turn out to use more.
        used += [inner for inner in _SPREAD.findall(fragments[fragment]) if inner not in used]
    return "\n".join([text, *(fragments[fragment] for fragment in dict.fromkeys(used))])


def repeated(text: str, count: int) -> str:
    """Asks one question `count` times over, by numbering copies of each line that has a name ending in `_0`."""
    return "\n".join(
        _FIRST.sub(f"_{number}", line)
        for line in text.splitlines()
        for number in range(count if _FIRST.search(line) else 1)
    )


@cache
def _fragments() -> dict[str, str]:
    return {
        match[1]: match[0]
        for match in re.finditer(r"^fragment (\w+) .*?^}", _read("fragments"), re.MULTILINE | re.DOTALL)
    }


def _read(name: str) -> str:
    text = (files("bot.sources.github") / "queries" / f"{name}.graphql").read_text(encoding="utf-8")
    return re.sub(r"^ *#.*\n", "", text, flags=re.MULTILINE)
