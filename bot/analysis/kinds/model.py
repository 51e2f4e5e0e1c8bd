"""Weighs clues with a linear model, whose weights scripts/train_kinds.py writes."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from math import exp

from bot.analysis.files import Role
from bot.analysis.kinds.clues import Clues, Place
from bot.records import Kind, Verdict

# A revert is recognised by rule, never guessed.
KINDS = tuple(kind for kind in Kind if kind is not Kind.REVERT)
BASE_RATE = "base-rate"
_CHANCE_TO_GUESS_A_BUG = 0.6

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
    """The likeliest kind for which there is something to show, unless the likeliest of all may be guessed."""
    known = {clue: weights[clue] for clue in clues if clue in weights}
    scores = list(map(sum, zip(weights[BASE_RATE], *known.values(), strict=True)))
    ranking = [kind for _, kind in sorted(zip(scores, KINDS, strict=True), reverse=True)]
    for kind in ranking:
        if reason := _reason_for(kind, known, clues):
            return Verdict(kind, reason)
        if kind is Kind.REFACTOR or (kind is ranking[0] and _may_guess(kind, scores, known)):
            break
    return Verdict(kind, "a guess from the wording")


def _may_guess(likeliest: Kind, scores: Sequence[int], known: Weights) -> bool:
    """Features are often named without a verb ("Dark mode"). Fixes usually say so, and need better odds."""
    if likeliest is Kind.BUG:
        best = max(scores)
        chance = 1 / sum(exp((score - best) / 100) for score in scores)
        # With no word that the model knows, the odds would be those of any change to as many files.
        return chance > _CHANCE_TO_GUESS_A_BUG and any(clue.startswith("word=") for clue in known)
    return likeliest is Kind.FEATURE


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
