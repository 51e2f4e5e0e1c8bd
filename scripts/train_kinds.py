"""Learns config/vocabulary/kinds.json from labelled commits. Needs numpy and scipy.

    python -m scripts.train_kinds commit-kinds.jsonl

Each line has `message`, `paths`, `label` and `source`. The model is a logistic regression whose weights are pulled
towards the strengths in kinds.toml instead of towards zero, so those stand wherever the rows have little to say.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from bot.analysis.kinds.clues import LONE_FILE, PATH_CLUES, Clues, Place
from bot.analysis.kinds.cues import cues
from bot.analysis.kinds.model import BASE_RATE, KINDS, Weights
from bot.analysis.kinds.verdict import examine
from bot.records import Kind, Verdict

MODEL = Path(__file__).parent.parent / "config/vocabulary/kinds.json"
CREDIT = (
    "Learned from commits labelled by the developers of HQCM (Li and others, ASE 2024; codefuse-ai/codefuse-hqcm, "
    "Apache-2.0), by Amit and Feitelson (evidencebp/commit-classification), and by their own authors' tags."
)

# The share of a cue's strength that counts in each place.
ACT_SHARES = {Place.OPENING: 1.0, Place.OBJECT: 0.6, Place.ASIDE: 0.4, Place.BODY: 0.2}
THING_SHARES = {Place.OPENING: 0.9, Place.OBJECT: 1.0, Place.ASIDE: 0.4, Place.BODY: 0.1}
BASE_RATES = {Kind.FEATURE: 1.0, Kind.BUG: 1.0, Kind.REFACTOR: 1.0, Kind.CHORE: 0.5}
# Pairs that mean something else together: "Fix the docs" is no bug fix, "Allow comments" no documentation.
PAIRS = {
    Kind.DOCS: ("fix+docs", "fix+prose"),
    Kind.STYLE: ("fix+layout",),
    Kind.CI: ("fix+ci",),
    Kind.CHORE: ("add+translation",),
    Kind.FEATURE: ("enable+prose", "implement+prose"),
}
PAIR_STRENGTH = 3.0
PATH_STRENGTHS = {"most": 1.0, "no-code": 2.0}

# Someone who read a commit labels it better than its tag does.
TRUST_IN_TAGS = 0.5
TRUST_WITHOUT_PATHS = 0.3
# How hard each sort of weight is pulled towards its starting value.
PULL_ON_CUES = 2.0
PULL_ON_SETTLED = 200.0
PULL_ON_WORDS = 8.0
PULL_ON_ARTEFACTS = 2.0
PULL_ON_ARTEFACT_RATE = 0.1
# Projects with only `feat` and `fix` to choose from file these under one of them. We have kinds for them.
SETTLED = {"opening:optimize", "opening:speed", "object:speed", "opening:bump", "opening:format", "object:translation"}
# "Not a bug" labels drift to the largest other kind, features, which this takes back.
FEATURE_DISCOUNT = 0.5
# A word must be used this often, by this many sources, lest the model learn one project's nouns.
FEWEST_USES = 10
FEWEST_SOURCES = 4
SMALLEST_WEIGHT = 0.1
ARTEFACT = "artefact/"


class Row(NamedTuple):
    message: str
    paths: tuple[str, ...]
    label: str
    source: str

    @property
    def family(self) -> str:
        return self.source.partition("/")[0]


class Example(NamedTuple):
    clues: tuple[str, ...]
    kinds: frozenset[Kind]
    source: str
    trust: float


def read_rows(files: Sequence[Path]) -> list[Row]:
    records = (json.loads(line) for file in files for line in file.read_bytes().splitlines())
    return [Row(record["message"], tuple(record["paths"]), record["label"], record["source"]) for record in records]


def kinds_meant(row: Row) -> frozenset[Kind]:
    """The kinds that a label may stand for, given the choices that its labeller had."""
    if row.family == "evidencebp" and row.label != Kind.BUG:
        return frozenset(KINDS) - {Kind.BUG}
    if row.family == "hqcm" and row.label == Kind.REFACTOR:
        return frozenset({Kind.REFACTOR, Kind.PERFORMANCE})
    if row.family == "tagged" and row.label == Kind.CHORE:
        return frozenset(KINDS) - {Kind.FEATURE, Kind.BUG}
    return frozenset({Kind(row.label)})


@cache
def examples_of(row: Row) -> list[Example]:
    """A row as it stands and again without its paths, unless a rule settles it."""
    if row.message.startswith("Merge "):
        return []
    trust = TRUST_IN_TAGS if row.family == "tagged" else 1.0
    views = [(row.paths, trust), ((), trust * TRUST_WITHOUT_PATHS)] if row.paths else [((), trust)]
    return [
        Example((BASE_RATE, *found, *artefacts(row, found)), kinds_meant(row), row.source, weight)
        for paths, weight in views
        if not isinstance(found := examine(row.message, paths), Verdict)
    ]


def artefacts(row: Row, clues: Clues) -> list[str]:
    """Extra clues for a row whose tag was cut off. They are trained with the rest, then thrown away.

    Cutting "fix:" leaves many bugs that never say so, which would teach that a silent message is a bug. These soak
    that up. Rows with telling paths get none, since no other source shows what such commits tend to be.
    """
    if row.family != "tagged" or any(clue.startswith(PATH_CLUES) for clue in clues):
        return []
    return [ARTEFACT + name for name in (BASE_RATE, row.source, *clues) if "=" not in name]


def beliefs() -> Iterator[tuple[str, Kind, float]]:
    """The weights before any training."""
    for kind, rate in BASE_RATES.items():
        yield BASE_RATE, kind, rate
    for cue in sorted({cue for endings in cues().values() for cue in endings.values()}):
        for place, share in (ACT_SHARES if cue.is_act else THING_SHARES).items():
            yield f"{place}:{cue.name}", cue.kind, cue.strength * share
    for kind, pairs in PAIRS.items():
        yield from ((pair, kind, PAIR_STRENGTH) for pair in pairs)
    for share, strength in PATH_STRENGTHS.items():
        for kind in (Kind.DOCS, Kind.TEST, Kind.CI, Kind.BUILD):
            yield f"{share}:{kind}", kind, strength


def common_clues(examples: Sequence[Example]) -> set[str]:
    uses = Counter(clue for example in examples for clue in example.clues)
    sources = Counter(clue for clue, _ in {(clue, example.source) for example in examples for clue in example.clues})
    return {
        clue
        for clue in uses
        if clue.startswith(ARTEFACT) or (uses[clue] >= FEWEST_USES and sources[clue] >= FEWEST_SOURCES)
    }


def pull_on(clue: str, kind: Kind) -> float:
    if clue.startswith(ARTEFACT):
        return PULL_ON_ARTEFACT_RATE if clue.endswith(BASE_RATE) else PULL_ON_ARTEFACTS
    # A lone file hints at a fix. Beyond that it would only tell HQCM's rows, which all have one, from the others.
    if clue in SETTLED or (clue == LONE_FILE and kind is not Kind.BUG):
        return PULL_ON_SETTLED
    return PULL_ON_WORDS if "=" in clue or clue.startswith(Place.BODY) else PULL_ON_CUES


def train(rows: Sequence[Row]) -> Weights:
    """With no rows, this gives the vocabulary's own strengths."""
    examples = [example for row in rows for example in examples_of(row)]
    clues = sorted(common_clues(examples) | {clue for clue, _, _ in beliefs()})
    column = {clue: at for at, clue in enumerate(clues)}
    weights = np.zeros((len(clues), len(KINDS)))
    for clue, kind, strength in beliefs():
        weights[column[clue], KINDS.index(kind)] = strength
    if examples:
        weights = fit(examples, column, prior=weights)
        weights[column[BASE_RATE], KINDS.index(Kind.FEATURE)] -= FEATURE_DISCOUNT
    return {
        clue: [round(100 * weight) for weight in weights[at]]
        for clue, at in column.items()
        if abs(weights[at]).max() >= SMALLEST_WEIGHT and not clue.startswith(ARTEFACT)
    }


def fit(examples: Sequence[Example], column: dict[str, int], prior: np.ndarray) -> np.ndarray:
    """Maximises the chance that each example is one of the kinds that its label may mean."""
    cells = [(row, column[clue]) for row, example in enumerate(examples) for clue in example.clues if clue in column]
    present = sparse.csr_array((np.ones(len(cells)), tuple(zip(*cells, strict=True))), (len(examples), len(column)))
    allowed = np.array([[kind in example.kinds for kind in KINDS] for example in examples])
    pull = np.array([[pull_on(clue, kind) for kind in KINDS] for clue in column])
    trust = np.array([[example.trust] for example in examples])

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        shift = flat.reshape(prior.shape)
        chances = special.softmax(present @ (prior + shift), axis=1)
        right = (chances * allowed).sum(axis=1, keepdims=True)
        loss = (pull * shift**2).sum() / 2 - (trust * np.log(right)).sum()
        gradient = pull * shift + present.T @ (trust * (chances - chances * allowed / right))
        return loss, gradient.ravel()

    best = optimize.minimize(loss_and_gradient, np.zeros(prior.size), jac=True, method="L-BFGS-B", tol=1e-6)
    return prior + best.x.reshape(prior.shape)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="labelled commits, as JSON lines")
    weights = train(read_rows(parser.parse_args().files))
    model = json.dumps(
        {"credit": CREDIT, "kinds": KINDS, "weights": weights}, separators=(",", ":"), ensure_ascii=False
    )
    MODEL.write_text(model.replace('],"', '],\n"') + "\n", encoding="utf-8")
    print(f"Wrote {len(weights)} clues. Now raise VERSION in bot/analysis/kinds/__init__.py.")


if __name__ == "__main__":
    main()
