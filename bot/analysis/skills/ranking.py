"""Weighs the skills in a list of commits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from bot.analysis.files import Role, role_of
from bot.analysis.skills.vocabulary import Vocabulary, load_vocabulary
from bot.records import Commit, Kind

# A commit that brushes one Dockerfile among thirty sources is not Docker work.
_SMALLEST_SHARE = 0.2
_BROAD_WEIGHT = 0.4
_COMMITS_THAT_NEED_A_SECOND = 20


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    strength: float
    """In commits: one that is only partly about the skill counts in part, and a broad skill counts less."""
    commits: tuple[Commit, ...]
    """In the order given."""


def skills_of(
    commits: Sequence[Commit], vocabulary: Vocabulary | None = None, *, fewest: int | None = None
) -> list[Skill]:
    """Strongest first. A skill needs `fewest` commits: by default one, or two in a long history."""
    vocabulary = vocabulary or load_vocabulary()
    fewest = fewest or (2 if len(commits) >= _COMMITS_THAT_NEED_A_SECOND else 1)
    strength: dict[str, float] = defaultdict(float)
    showing = defaultdict(list)
    for commit in commits:
        for name, share in _shares(commit, vocabulary).items():
            strength[name] += share * (_BROAD_WEIGHT if name in vocabulary.broad else 1)
            showing[name].append(commit)
    skills = [Skill(name, strength[name], tuple(own)) for name, own in showing.items() if len(own) >= fewest]
    return sorted(skills, key=lambda skill: (-skill.strength, skill.name))


@lru_cache(2048)  # a card asks three times: overall, by repository and by month
def _shares(commit: Commit, vocabulary: Vocabulary) -> Mapping[str, float]:
    """How much of the commit is about each skill: all of it if the subject says so, else its share of the files."""
    if commit.kind is Kind.REVERT:
        return {}
    # The root of its lines, so that a long fixture does not drown the code beside it.
    weights = {change.path: lines**0.5 for change in commit.changes if (lines := change.lines)}
    total = sum(weights.values())
    shares: dict[str, float] = defaultdict(float)
    for path, weight in weights.items():
        for name in vocabulary.in_path(path):
            shares[name] += weight / total
    changes_dependencies = Role.BUILD in map(role_of, weights)
    said = vocabulary.in_subject(commit.subject, commit.kind, changes_dependencies)
    return {name: share for name, share in shares.items() if share >= _SMALLEST_SHARE} | dict.fromkeys(said, 1.0)
