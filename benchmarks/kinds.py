"""Measures how well untagged commits are classified, never on a row that the model was trained on.

    python -m benchmarks.kinds commit-kinds.jsonl

Needs numpy and scipy. The rows' format is described in scripts/train_kinds.py.
"""

import argparse
import random
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from bot.analysis.files import role_of
from bot.analysis.kinds.classifier import Weights, apply_rules, predict
from bot.records import Classification
from scripts.train_kinds import Row, read_rows, train

Pairs = list[tuple[str, str]]

FOLDS = 5
KEYWORDS = {
    "docs": r"\b(docs?|documentation|readme|javadoc|comments?|typos?)\b",
    "style": r"\b(format\w*|whitespace|indent\w*|lint\w*|style)\b",
    "bug": r"\b(fix\w*|bugs?|correct\w*|resolve\w*|prevent\w*|avoid\w*|crash\w*)\b",
    "test": r"\btests?\b",
    "feature": r"\b(add\w*|support\w*|implement\w*|introduce\w*|enable\w*|allow\w*|new)\b",
}


def by_keywords(message: str, paths: Sequence[str]) -> str:
    """The baseline: the files' one role, else the first keyword found in the subject."""
    roles = set(map(role_of, paths))
    if len(roles) == 1 and roles <= {"docs", "test", "ci", "build"}:
        return roles.pop()
    subject = message.partition("\n")[0].lower()
    return next((kind for kind, pattern in KEYWORDS.items() if re.search(pattern, subject)), "refactor")


def by_weights(weights: Weights) -> Callable[[str, Sequence[str]], str]:
    def kind_of(message: str, paths: Sequence[str]) -> str:
        found = apply_rules(message, paths)
        return (found if isinstance(found, Classification) else predict(found, weights)).kind

    return kind_of


def f1(pairs: Pairs, label: str) -> float:
    hits = sum(truth == guess == label for truth, guess in pairs)
    return 2 * hits / sum((truth == label) + (guess == label) for truth, guess in pairs)


def macro_f1(pairs: Pairs) -> float:
    """Over the labels in use. Guessing a kind that the labellers did not have is a miss."""
    return mean(f1(pairs, label) for label in {truth for truth, _ in pairs})


def in_three(pairs: Pairs) -> Pairs:
    def coarse(kind: str) -> str:
        return kind if kind in {"feature", "bug"} else "other"

    return [(coarse(truth), coarse(guess)) for truth, guess in pairs]


def accuracy(pairs: Pairs) -> float:
    return mean(truth == guess for truth, guess in pairs)


class Measure(NamedTuple):
    title: str
    family: str
    with_paths: bool
    score: Callable[[Pairs], float]


MEASURES = (
    Measure("HQCM, 8 kinds, macro F1", "hqcm", True, macro_f1),
    Measure("HQCM, message alone, 3 kinds, accuracy", "hqcm", False, lambda pairs: accuracy(in_three(pairs))),
    Measure("Tagged, 3 kinds, macro F1", "tagged", True, lambda pairs: macro_f1(in_three(pairs))),
    Measure("Tagged, message alone, 3 kinds, accuracy", "tagged", False, lambda pairs: accuracy(in_three(pairs))),
    Measure("Amit and Feitelson, message alone, bug F1", "evidencebp", False, lambda pairs: f1(pairs, "bug")),
)


def folds_of(rows: Sequence[Row], family: str) -> list[list[Row]]:
    """Tagged rows are held out a repository at a time; others in fifths, with equal messages kept together."""
    own = [row for row in rows if row.family == family]
    if family == "tagged":
        return [[row for row in own if row.source == source] for source in sorted({row.source for row in own})]
    messages = sorted({row.message for row in own})
    random.Random(0).shuffle(messages)
    fold_of = {message: at % FOLDS for at, message in enumerate(messages)}
    return [[row for row in own if fold_of[row.message] == fold] for fold in range(FOLDS)]


def held_out(rows: Sequence[Row], family: str) -> list[tuple[Row, Callable[[str, Sequence[str]], str]]]:
    """Each of a family's rows, with a classifier that never saw it."""
    pairs = []
    for fold in folds_of(rows, family):
        unseen = set(fold)
        classifier = by_weights(train([row for row in rows if row not in unseen]))
        pairs += [(row, classifier) for row in fold]
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="labelled commits, as JSON lines")
    rows = read_rows(parser.parse_args().files)
    untrained = by_weights(train([]))
    trials = {family: held_out(rows, family) for family in {row.family for row in rows}}
    print("| Measure | Rows | Keywords | Rules, untrained | Rules and model |\n|---|---|---|---|---|")
    for measure in MEASURES:
        if not (trial := trials.get(measure.family)):
            continue
        scores = (
            measure.score(
                [
                    (row.label, (baseline or trained)(row.message, row.paths if measure.with_paths else ()))
                    for row, trained in trial
                ]
            )
            for baseline in (by_keywords, untrained, None)
        )
        print(f"| {measure.title} | {len(trial):,} | {' | '.join(f'{score:.3f}' for score in scores)} |")


if __name__ == "__main__":
    main()
