"""Finds what groups of commits were about, in the words that their authors used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bot.analysis.files import Role, role_of
from bot.analysis.kinds import is_vague, tagged_kind
from bot.analysis.messages import parse_subject
from bot.records import Commit, Kind
from bot.writing.clauses import is_area
from bot.writing.grammar import verb_of
from bot.writing.prose import Prose
from bot.writing.spelling import is_title_case, marked_up, proper_name, respelt
from config.vocabulary.english import NOT_A_THEME, NOUNLIKE_VERBS
from config.vocabulary.spellings import MODEL_FAMILIES, PLATFORMS

_WORD = re.compile(r"[A-Za-z][\w.+'-]*\w|[,;:()]", re.ASCII)
_CONTRACTION = re.compile(r"\w'(?:t|re|ve|ll|d|m)$")
_ROLE_THEMES = {
    Role.CI: "CI",
    Role.DOCS: "documentation",
    Role.TEST: "tests",
    Role.BUILD: "the build",
    Role.EXAMPLE: "examples",
}
_ROLE_OF_KIND = {Kind.CI: Role.CI, Kind.DOCS: Role.DOCS, Kind.TEST: Role.TEST}
_FILES_READ = 30
_ROLE_WORDS = {"ci", "doc", "docs", "documentation", "readme", "changelog", "ut", "build", "example", "examples"}
# A phrase says more than a name, a name more than a common word, and that more than a type of file.
_PHRASE, _NAME, _PLACE, _ROLE = 1.6, 1.0, 0.8, 0.7


class Theme(NamedTuple):
    name: Prose
    commits: list[Commit]


class _Term(NamedTuple):
    spelling: str
    weight: float
    """Zero for a word that this commit gives no reason to take for a topic, though another may."""


def find_themes(commits: Sequence[Commit], most: int, *, parts_only: bool = False) -> list[Theme]:
    """The largest groups, with no commit in two. Each keeps the order that its commits came in.

    With `parts_only`, every theme is a part of the project, never its tests, documentation or CI as such.
    """
    members: defaultdict[str, set[int]] = defaultdict(set)
    terms: defaultdict[str, list[_Term]] = defaultdict(list)
    roles = [Role.CODE if parts_only else _declared_role(commit) or main_role(commit) for commit in commits]
    for index, commit in enumerate(commits):
        for term in _terms(commit, roles[index]):
            key = term.spelling.lower()
            members[key].add(index)
            terms[key].append(term)
    weights = {key: weight for key, found in terms.items() if len(members[key]) > 1 and (weight := _weight(found))}
    left = set(range(len(commits)))
    themes: list[Theme] = []
    while len(themes) < most:
        scores = {key: size * weight for key, weight in weights.items() if (size := len(members[key] & left)) > 1}
        if not scores:
            break
        best = max(scores, key=lambda key: (scores[key], len(key), key))
        group = members[best] & left
        role = _shared_role([roles[index] for index in group])
        # "Ascend CI" holds only the commits about CI, which leaves the others for the next theme.
        group = {index for index in group if role in (None, roles[index])}
        themes.append(Theme(_name(terms[best], role), [commits[index] for index in sorted(group)]))
        left -= group
        if role:
            # After "Ascend CI", plain "CI" would read as the same theme again.
            weights.pop(_ROLE_THEMES[role].lower(), None)
        said = set(_parts(best))
        weights = {key: weight for key, weight in weights.items() if said.isdisjoint(_parts(key))}
    return sorted(themes, key=lambda theme: -len(theme.commits))


def main_role(commit: Commit) -> Role:
    lines: defaultdict[Role, int] = defaultdict(int)
    for change in commit.changes:
        lines[role_of(change.path)] += change.lines + 1
    # Tests and documentation that come with a change to the code are part of that change.
    if not lines or lines.get(Role.CODE, 0) > sum(lines.values()) / 10:
        return Role.CODE
    return max(lines, key=lines.__getitem__)


def _declared_role(commit: Commit) -> Role | None:
    """`[ci] fix: …` is about CI, whatever files it touches."""
    subject = parse_subject(commit.subject)
    kinds = (tagged_kind(tag) for tag in (*subject.brackets, *subject.prefixes, *subject.scopes))
    return next((_ROLE_OF_KIND[kind] for kind in kinds if kind in _ROLE_OF_KIND), None)


def _shared_role(roles: Sequence[Role]) -> Role | None:
    role, count = Counter(roles).most_common(1)[0]
    return role if role in _ROLE_OF_KIND.values() and count >= len(roles) * 0.6 else None


def _terms(commit: Commit, role: Role) -> Iterator[_Term]:
    subject = parse_subject(commit.subject)
    own_name = _own_names(commit.repository)
    for area in (*subject.brackets, *subject.prefixes, *subject.scopes):
        if _may_be_topic(area, own_name) and is_area(area):
            yield _Term(area, _PLACE)
    if not is_vague(subject.statement):
        yield from _stated_terms(subject.statement[:200], commit, own_name)
    if role in _ROLE_THEMES:
        yield _Term(_ROLE_THEMES[role], _ROLE)


def _stated_terms(statement: str, commit: Commit, own_name: frozenset[str]) -> Iterator[_Term]:
    words = [word.removesuffix("'s") for word in _WORD.findall(statement)]
    capitals_mean_names = statement.isascii() and not is_title_case(words)
    paths = " ".join(f"/{change.path}" for change in commit.changes[:_FILES_READ]).lower()
    topics = [
        word if _may_be_topic(word, own_name) and (at or not verb_of(word)) else "" for at, word in enumerate(words)
    ]
    for at, word in enumerate(topics):
        if not word:
            continue
        if _is_name(word) or (at and word[0].isupper() and capitals_mean_names):
            yield _Term(word, _NAME)
        else:
            yield _Term(word, _PLACE if f"/{word.lower()}/" in paths or f"/{word.lower()}." in paths else 0)
        if not word.isalnum():
            parts = (part for part in re.split(r"[_.-]", word) if _may_be_topic(part, own_name))
            yield from (_Term(part, _NAME if part.lower() in PLATFORMS else 0) for part in parts)
    if statement.isascii():
        yield from (_Term(f"{first} {second}", _PHRASE) for first, second in pairwise(topics) if first and second)


@lru_cache(8192)
def _is_name(word: str) -> bool:
    return not word[1:].islower() or not word.replace("-", "").isalpha() or bool(proper_name(word))


@lru_cache(256)
def _own_names(repository: str) -> frozenset[str]:
    return frozenset({*re.split(r"[/_.-]", repository.lower()), repository.lower().rpartition("/")[2]})


@lru_cache(8192)
def _may_be_topic(word: str, own_name: frozenset[str]) -> bool:
    key = word.lower().replace("_", "-")
    if key in own_name or key in _ROLE_WORDS or key in NOT_A_THEME or key.removesuffix("s") in NOT_A_THEME:
        return False
    if _CONTRACTION.search(key):
        return False
    return bool(re.match(r"(?!v\d)[a-z].", key)) and (key in NOUNLIKE_VERBS or not verb_of(key))


def _weight(uses: Sequence[_Term]) -> float:
    """One capital letter among many uses is a slip, not a name."""
    weights = sorted((use.weight for use in uses), reverse=True)
    return weights[len(weights) // 5]


def _parts(key: str) -> list[str]:
    return key.replace("_", " ").replace("-", " ").split(" ")


def _name(uses: Sequence[_Term], role: Role | None) -> Prose:
    spellings = Counter(use.spelling for use in uses if use.weight)
    spelling = max(spellings, key=lambda text: (spellings[text] * (3 if not text[1:].islower() else 1), text))
    if spelling in _ROLE_THEMES.values():
        return marked_up(spelling)
    if role:
        spelling = f"{spelling} {_ROLE_THEMES[role]}"
    elif spelling.lower() in PLATFORMS or spelling.lower().rstrip("0123456789.") in MODEL_FAMILIES:
        spelling = f"{spelling} support"
    elif spelling.isalpha() and spelling.islower() and not proper_name(spelling):
        # Alone, "model" or "log" would not read as a part of the project.
        spelling = f"the {spelling} code"
    return respelt(marked_up(spelling))
