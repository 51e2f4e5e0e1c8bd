"""Score the commits that a search found against a description of one change, and say how sure the best match is."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from math import log, log10
from typing import NamedTuple

from bot.analysis.kinds import stated_kind
from bot.analysis.search_terms import Concept, SearchText
from bot.analysis.sizes import weighted_lines
from bot.questions.query import Action
from bot.records import Commit, CommitRole, Kind
from config.vocabulary.synonyms import ADDITIONS, REMOVALS

# What a word is worth in a commit's title, body and paths, and an everyday word beside a particular one.
_WORTH = (1, 0.7, 0.5)
HINT_WEIGHT = 0.35
_WORDS_WEIGHT, _MEANING_WEIGHT, _ACTION_WEIGHT, _SUBSTANCE_WEIGHT = 0.8, 1.2, 0.17, 0.13
_MINOR_PENALTY, _NAME_PENALTY = 0.17, 0.15

_SURE_COVERAGE, _SURE_EVIDENCE = 0.68, 1.1
# Similarity cannot tell that nothing matches, so a near match must also stand clear of the next one.
_CLEAR_LEAD, _FAIR_EVIDENCE = 0.16, 0.7
_WIDE_LEAD, _SOME_EVIDENCE = 0.28, 0.3
_RELATED = 0.28
_FEW_COMMITS = 60
_CLOSE_BEHIND = 0.25
_HINTS_IN_A_DESCRIPTION = 2
# The fit of a removal of a hundred lines.
_IS_LARGE = 1.67
_OBJECT_LENGTH = 4

_ADDING = Concept.any_of("add", ADDITIONS)
_REMOVING = Concept.any_of("remove", REMOVALS)
_MINOR_KINDS = (Kind.DOCS, Kind.TEST, Kind.STYLE, Kind.CI)


class Confidence(Enum):
    SURE = auto()
    """The commit says what was asked, in those words."""
    CLOSEST = auto()
    """It is near in meaning, and is offered as no more than that."""
    NONE = auto()


class Candidate(NamedTuple):
    commit: Commit
    text: SearchText
    similarity: float
    """0 without the model."""


class Search(NamedTuple):
    """What was asked for, and what the store knows of those words."""

    weights: Mapping[Concept, float]
    """Of the topic's words."""
    hints: Mapping[Concept, float]
    absent: Sequence[Concept]
    """Those of the topic's words that no commit has."""
    action: Action | None
    searched: int
    """The number of commits that were chosen from."""


class Match(NamedTuple):
    candidate: Candidate
    score: float
    coverage: float
    """Of the topic's words."""
    evidence: float
    """How much of all the words it has, plus how near it is in meaning."""

    @property
    def commit(self) -> Commit:
        return self.candidate.commit


class Found(NamedTuple):
    matches: Sequence[Match]
    """The best first, and then those that may be meant instead, one for each change."""
    confidence: Confidence
    ranked: Sequence[Match] = ()
    """All that have anything in common with the words, the best first."""


def rarity(holding: int, total: int) -> float:
    """Weigh a word by how few commits have it. The square lets one rare name outweigh several common words."""
    return log(1 + (total + 1) / (holding + 1)) ** 2


def best_matches(candidates: Sequence[Candidate], search: Search) -> Found:
    scored = sorted((_match(each, search) for each in candidates), key=lambda m: (-m.score, m.commit.landed_at))
    by_change: dict[str, Match] = {}
    for match in scored:
        by_change.setdefault(match.commit.change_sha, match)
    if not (matches := list(by_change.values())):
        return Found((), Confidence.NONE)
    ranked = [match for match in matches if match.evidence]
    if (confidence := _confidence(matches, search)) is Confidence.NONE:
        return Found(ranked, confidence, ranked)
    close = [match for match in matches if match.score >= matches[0].score - _CLOSE_BEHIND]
    return Found(_by_date(close, search) if confidence is Confidence.SURE else close, confidence, ranked)


def _by_date(close: Sequence[Match], search: Search) -> Sequence[Match]:
    """Of the changes that say it as well as any, put first the one that brought it, or that finished its removal."""
    best, *others = close
    equal = [match for match in others if match.coverage >= best.coverage]
    if search.action is Action.ADDED:
        adding = [match for match in equal if _acts(_ADDING, match.candidate.text, search)]
        first = min([best, *adding], key=lambda match: match.commit.landed_at)
        features = (match for match in close if match.commit.kind is Kind.FEATURE)
        return list(dict.fromkeys([first, *features]))
    if search.action is Action.REMOVED:
        steps = [match for match in equal if _fit(match.candidate, search) > _IS_LARGE]
        last = max([best, *steps], key=lambda match: match.commit.landed_at)
        return list(dict.fromkeys([last, *close]))
    return close


def coverage(text: SearchText, weights: Mapping[Concept, float]) -> float:
    """Return how much of the weight of these words a commit has, from 0 to 1."""
    held = sum(weight * _worth(concept, text) for concept, weight in weights.items())
    return held / (sum(weights.values()) or 1)


def _worth(concept: Concept, text: SearchText) -> float:
    return next((worth for terms, worth in zip(text, _WORTH, strict=True) if concept.is_in(terms)), 0)


def _match(candidate: Candidate, search: Search) -> Match:
    commit, text, similarity = candidate
    words = coverage(text, {**search.hints, **search.weights})
    # People ask about changes of some size, and about those that their authors took the trouble to explain.
    substance = (
        _magnitude(commit.lines)
        + _magnitude(len(text.body.split()))
        + bool(commit.change and commit.change.pull_request)
    )
    score = (
        _WORDS_WEIGHT * words
        + _MEANING_WEIGHT * similarity
        + _ACTION_WEIGHT * _fit(candidate, search)
        + _SUBSTANCE_WEIGHT * substance
        - _MINOR_PENALTY * _is_minor(commit)
        - _NAME_PENALTY * any(_is_a_name(concept) and not _worth(concept, text) for concept in search.weights)
    )
    return Match(candidate, score, coverage(text, search.weights), words + similarity)


def _is_a_name(concept: Concept) -> bool:
    """Whether it was typed as a name, an identifier or a version is. A name is not another way of saying something."""
    return concept.word.isascii() and (concept.word != concept.word.lower() or "." in concept.word)


def _magnitude(count: float) -> float:
    """From 0 for nothing to 1 for a thousand or more."""
    return min(log10(1 + count) / 3, 1)


def _is_minor(commit: Commit) -> bool:
    return commit.kind in _MINOR_KINDS or commit.role in (CommitRole.FOLLOW_UP, CommitRole.REPEAT)


def _fit(candidate: Candidate, search: Search) -> float:
    """Return how well a commit does what was asked about, from -1 to 2."""
    commit, action = candidate.commit, search.action
    is_revert = commit.kind is Kind.REVERT or candidate.text.title.startswith("revert ")
    kind = Kind.REVERT if is_revert else commit.change.kind if commit.change else commit.kind
    if action is Action.REVERTED:
        return 2 if kind is Kind.REVERT else -1
    if action is Action.REMOVED:
        removes = _acts(_REMOVING, candidate.text, search)
        return (
            1 - 2 * removes
            if kind is Kind.REVERT
            else removes * (1 + _magnitude(sum(each.deleted for each in commit.changes)))
        )
    if kind is Kind.REVERT:
        return -1
    if action is Action.ADDED:
        is_feature = Kind.FEATURE in (kind, stated_kind(commit.subject))
        return (
            is_feature
            + _magnitude(sum(map(weighted_lines, commit.changes)))
            - _acts(_REMOVING, candidate.text, search)
            - 0.5
        )
    return action is Action.FIXED and kind is Kind.BUG


def _acts(verbs: Concept, text: SearchText, search: Search) -> bool:
    """Whether a title does this to the topic itself. "Delete old snapshots in the uploader" removes no uploader."""
    terms = text.title.split()
    verb = next((at for at, term in enumerate(terms) if verbs.is_in(term)), None)
    if verb is None or not search.weights:
        return False
    near, rest = " ".join(terms[verb + 1 : verb + _OBJECT_LENGTH]), " ".join(terms[verb + 1 :])
    rarest = max(search.weights, key=search.weights.__getitem__)
    return rarest.is_in(rest) and any(concept.is_in(near) for concept in search.weights)


def _confidence(matches: Sequence[Match], search: Search) -> Confidence:
    best, is_among_few = matches[0], search.searched <= _FEW_COMMITS
    commit, text, similarity = best.candidate
    does_it = search.action not in (Action.REMOVED, Action.REVERTED) or _fit(best.candidate, search) > 0
    names_a_stranger = any(map(_is_a_name, search.absent))
    if (search.action is Action.REVERTED and not (does_it or commit.reverted)) or names_a_stranger:
        return Confidence.NONE
    says_it = best.coverage >= _SURE_COVERAGE and all(_worth(concept, text) for concept in search.weights)
    is_its_name = best.coverage == 1 and len(search.hints) < _HINTS_IN_A_DESCRIPTION
    if says_it and does_it and (is_its_name or is_among_few or not similarity or best.evidence >= _SURE_EVIDENCE):
        return Confidence.SURE
    lead = best.score - (matches[1].score if len(matches) > 1 else 0)
    stands_out = lead >= _WIDE_LEAD or (is_among_few and lead >= _CLEAR_LEAD)
    is_near = (lead >= _CLEAR_LEAD and best.evidence >= _FAIR_EVIDENCE) or (
        stands_out and best.evidence >= _SOME_EVIDENCE
    )
    is_unrelated = 0 < similarity < _RELATED and not is_among_few
    return Confidence.CLOSEST if is_near and not is_unrelated else Confidence.NONE
