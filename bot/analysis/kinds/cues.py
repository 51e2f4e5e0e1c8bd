"""The vocabulary of telling words, from config/vocabulary/kinds.toml."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from bot.analysis.kinds.words import stem
from bot.records import Kind


class Cue(NamedTuple):
    """A family of phrases that hint at one kind: an act such as `fix`, or a thing such as `docs`."""

    name: str
    is_act: bool
    kind: Kind
    strength: float


@cache
def cues() -> dict[str, dict[str, Cue]]:
    """Each phrase's cue, by its first term and then its second, which is empty for a single word."""
    import tomllib  # Slow to import, and most commands classify nothing.

    vocabulary = tomllib.loads(files("config.vocabulary").joinpath("kinds.toml").read_text(encoding="utf-8"))
    known: dict[str, dict[str, Cue]] = {}
    for group, entries in vocabulary.items():
        for name, entry in entries.items():
            cue = Cue(name, group == "act", Kind(entry["kind"]), entry["strength"])
            for phrase in entry["phrases"].split():
                first, _, second = phrase.partition("_")
                known.setdefault(stem(first), {})[stem(second)] = cue
    return known
