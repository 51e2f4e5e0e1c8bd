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

from bot.analysis.kinds.classifier import BASE_RATE, PREDICTED_KINDS, Weights, apply_rules
from bot.analysis.kinds.features import LONE_FILE, PATH_FEATURES, Features, Position, cues
from bot.records import Classification, Kind

MODEL = Path(__file__).parent.parent / "config/vocabulary/kinds.json"
CREDIT = (
    "Learned from commits labelled by the developers of HQCM (Li and others, ASE 2024; codefuse-ai/codefuse-hqcm, "
    "Apache-2.0), by Amit and Feitelson (evidencebp/commit-classification), and by their own authors' tags."
)

# The share of a cue's strength that counts in each place.
ACT_SHARES = {Position.OPENING: 1.0, Position.OBJECT: 0.6, Position.ASIDE: 0.4, Position.BODY: 0.2}
THING_SHARES = {Position.OPENING: 0.9, Position.OBJECT: 1.0, Position.ASIDE: 0.4, Position.BODY: 0.1}
BASE_RATES = {Kind.FEATURE: 1.0, Kind.BUG: 1.0, Kind.REFACTOR: 1.0, Kind.CHORE: 0.5}
# Pairs that mean something else together: "Fix the docs" is no bug fix, "Allow comments" no documentation.
PAIRS = {
    Kind.DOCS: ("fix+docs", "fix+prose"),
    Kind.STYLE: ("fix+layout",),
    Kind.CI: ("fix+ci",),
    Kind.PERFORMANCE: ("improve+speed",),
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
MIN_USES = 10
MIN_SOURCES = 4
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
    features: tuple[str, ...]
    kinds: frozenset[Kind]
    source: str
    trust: float


def read_rows(files: Sequence[Path]) -> list[Row]:
    records = (json.loads(line) for file in files for line in file.read_bytes().splitlines())
    return [Row(record["message"], tuple(record["paths"]), record["label"], record["source"]) for record in records]


def kinds_meant(row: Row) -> frozenset[Kind]:
    """The kinds that a label may stand for, given the choices that its labeller had."""
    if row.family == "evidencebp" and row.label != Kind.BUG:
        return frozenset(PREDICTED_KINDS) - {Kind.BUG}
    if row.family == "hqcm" and row.label == Kind.REFACTOR:
        return frozenset({Kind.REFACTOR, Kind.PERFORMANCE})
    if row.family == "tagged" and row.label == Kind.CHORE:
        return frozenset(PREDICTED_KINDS) - {Kind.FEATURE, Kind.BUG}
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
        if not isinstance(found := apply_rules(row.message, paths), Classification)
    ]


def artefacts(row: Row, features: Features) -> list[str]:
    """Extra features for a row whose tag was cut off. They are trained with the rest, then thrown away.

    Cutting "fix:" leaves many bugs that never say so, which would teach that a silent message is a bug. These soak
    that up. Rows with telling paths get none, since no other source shows what such commits tend to be.
    """
    if row.family != "tagged" or any(feature.startswith(PATH_FEATURES) for feature in features):
        return []
    return [ARTEFACT + name for name in (BASE_RATE, row.source, *features) if "=" not in name]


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
    uses = Counter(feature for example in examples for feature in example.features)
    sources = Counter(
        feature for feature, _ in {(feature, example.source) for example in examples for feature in example.features}
    )
    return {
        feature
        for feature in uses
        if feature.startswith(ARTEFACT) or (uses[feature] >= MIN_USES and sources[feature] >= MIN_SOURCES)
    }


def pull_on(feature: str, kind: Kind) -> float:
    if feature.startswith(ARTEFACT):
        return PULL_ON_ARTEFACT_RATE if feature.endswith(BASE_RATE) else PULL_ON_ARTEFACTS
    # A lone file hints at a fix. Beyond that it would only tell HQCM's rows, which all have one, from the others.
    if feature in SETTLED or (feature == LONE_FILE and kind is not Kind.BUG):
        return PULL_ON_SETTLED
    return PULL_ON_WORDS if "=" in feature or feature.startswith(Position.BODY) else PULL_ON_CUES


def train(rows: Sequence[Row]) -> Weights:
    """With no rows, this gives the vocabulary's own strengths."""
    examples = [example for row in rows for example in examples_of(row)]
    features = sorted(common_clues(examples) | {feature for feature, _, _ in beliefs()})
    column = {feature: at for at, feature in enumerate(features)}
    weights = np.zeros((len(features), len(PREDICTED_KINDS)))
    for feature, kind, strength in beliefs():
        weights[column[feature], PREDICTED_KINDS.index(kind)] = strength
    if examples:
        weights = fit(examples, column, prior=weights)
        weights[column[BASE_RATE], PREDICTED_KINDS.index(Kind.FEATURE)] -= FEATURE_DISCOUNT
    return {
        feature: [round(100 * weight) for weight in weights[at]]
        for feature, at in column.items()
        if abs(weights[at]).max() >= SMALLEST_WEIGHT and not feature.startswith(ARTEFACT)
    }


def fit(examples: Sequence[Example], column: dict[str, int], prior: np.ndarray) -> np.ndarray:
    """Maximises the chance that each example is one of the kinds that its label may mean."""
    cells = [
        (row, column[feature])
        for row, example in enumerate(examples)
        for feature in example.features
        if feature in column
    ]
    present = sparse.csr_array((np.ones(len(cells)), tuple(zip(*cells, strict=True))), (len(examples), len(column)))
    allowed = np.array([[kind in example.kinds for kind in PREDICTED_KINDS] for example in examples])
    pull = np.array([[pull_on(feature, kind) for kind in PREDICTED_KINDS] for feature in column])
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
        {"credit": CREDIT, "kinds": PREDICTED_KINDS, "weights": weights}, separators=(",", ":"), ensure_ascii=False
    )
    MODEL.write_text(model.replace('],"', '],\n"') + "\n", encoding="utf-8")
    print(f"Wrote {len(weights)} features. Now raise VERSION in bot/analysis/kinds/__init__.py.")


if __name__ == "__main__":
    main()
