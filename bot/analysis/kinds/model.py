"""Weighs clues with a linear model, whose weights scripts/train_kinds.py writes."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from bot.analysis.files import Role
from bot.analysis.kinds.clues import Clues, Place
from bot.records import Kind, Verdict

# A revert is recognised by rule, never guessed.
KINDS = tuple(kind for kind in Kind if kind is not Kind.REVERT)
BASE_RATE = "base-rate"

# For each clue, its weight for each of KINDS, in hundredths of a log odd.
Weights = Mapping[str, Sequence[int]]

FILES = {
    Role.DOCS: "documentation",
    Role.TEST: "tests",
    Role.CI: "CI files",
    Role.BUILD: "build files",
    Role.HOUSEKEEPING: "project settings",
}


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(files("config.vocabulary").joinpath("kinds.json").read_bytes())["weights"]
    return weights


def weigh(clues: Clues, weights: Weights) -> Verdict:
    """The likeliest kind for which there is something to show."""
    known = {clue: weights[clue] for clue in clues if clue in weights}
    scores = map(sum, zip(weights[BASE_RATE], *known.values(), strict=True))
    ranking = [kind for _, kind in sorted(zip(scores, KINDS, strict=True), reverse=True)]
    for kind in ranking:
        if reason := _reason_for(kind, known, clues):
            return Verdict(kind, reason)
        # Features are often named without a verb ("Dark mode"), so one may be guessed, but never as a second choice.
        if kind is Kind.REFACTOR or kind is ranking[0] is Kind.FEATURE:
            break
    return Verdict(kind, "a guess from the wording")


def _reason_for(kind: Kind, known: Weights, clues: Clues) -> str | None:
    """The strongest clue that a reader, too, would take as a sign of this kind."""
    at = KINDS.index(kind)
    signs = [clue for clue in known if (quote := clues[clue]) and quote.suggests is kind]
    signs += [clue for clue in (f"most:{kind}", f"no-code:{kind}") if clue in known]
    if not signs:
        return None
    strongest = max(signs, key=lambda clue: known[clue][at])
    if quote := clues[strongest]:
        verb = "starts with" if strongest.startswith(Place.OPENING) else "mentions"
        return f"the {quote.part} {verb} “{quote.words.lower()}”"
    touched = FILES[Role(kind)]
    return f"mostly {touched} changed" if strongest.startswith("most:") else f"{touched} changed, and no code"
