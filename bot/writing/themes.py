"""Finds what groups of commits were about, in the words that their authors used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.analysis.files import Role, role_of
from bot.analysis.kinds import tagged_kind
from bot.analysis.messages import parse_subject
from bot.records import Commit
from bot.writing.clauses import marked_up
from bot.writing.grammar import verb_of
from bot.writing.prose import Prose
from config.vocabulary.english import NOT_A_THEME, NOUNLIKE_VERBS

_WORD = re.compile(r"[A-Za-z][\w.+-]*\w|[,;:()]", re.ASCII)
_ROLE_THEMES = {
    Role.CI: "CI",
    Role.DOCS: "documentation",
    Role.TEST: "tests",
    Role.BUILD: "the build",
    Role.EXAMPLE: "examples",
}
_ROLE_WORDS = {"ci", "doc", "docs", "documentation", "readme", "ut", "build", "example", "examples"}
# A phrase says more than a name, a name more than a common word, and that more than a type of file.
_PHRASE, _NAME, _PLACE, _ROLE = 1.6, 1.0, 0.8, 0.7


class Theme(NamedTuple):
    name: Prose
    commits: list[Commit]


class _Term(NamedTuple):
    spelling: str
    weight: float
    """Zero for a word that this commit gives no reason to take for a topic, though another may."""


def find_themes(commits: Sequence[Commit], most: int) -> list[Theme]:
    """The largest groups, with no commit in two. Each keeps the order that its commits came in."""
    members: defaultdict[str, set[int]] = defaultdict(set)
    terms: defaultdict[str, list[_Term]] = defaultdict(list)
    for index, commit in enumerate(commits):
        for term in _terms(commit):
            members[term.spelling.lower()].add(index)
            terms[term.spelling.lower()].append(term)
    weights = {key: _weight(found) for key, found in terms.items() if len(members[key]) > 1}
    left = set(range(len(commits)))
    themes: list[Theme] = []
    while len(themes) < most:
        scores = {
            key: size * weight for key, weight in weights.items() if weight and (size := len(members[key] & left)) > 1
        }
        if not scores:
            break
        best = max(scores, key=lambda key: (scores[key], len(key), key))
        group = [commits[index] for index in sorted(members[best] & left)]
        themes.append(Theme(_name(terms[best], group), group))
        left -= members[best]
        weights = {key: weight for key, weight in weights.items() if not _overlaps(key, best)}
    return sorted(themes, key=lambda theme: -len(theme.commits))


def main_role(commit: Commit) -> Role:
    lines: Counter[Role] = Counter()
    for change in commit.changes:
        lines[role_of(change.path)] += change.lines + 1
    # Tests and documentation that come with a change to the code are part of that change.
    return Role.CODE if not lines or lines[Role.CODE] > lines.total() / 10 else lines.most_common(1)[0][0]


def _terms(commit: Commit) -> Iterator[_Term]:
    subject = parse_subject(commit.subject)
    own_name = {*re.split(r"[/_.-]", commit.repository.lower()), commit.repository.lower().rpartition("/")[2]}
    places = {part for change in commit.changes[:30] for part in re.split(r"[/.]", change.path.lower())[:-1]}

    def may_be_topic(word: str) -> bool:
        key = word.lower().replace("_", "-")
        if key in own_name or key in _ROLE_WORDS or key in NOT_A_THEME or key.removesuffix("s") in NOT_A_THEME:
            return False
        return bool(re.match(r"(?!v\d)[a-z]", key)) and (key in NOUNLIKE_VERBS or not verb_of(key))

    for area in (*subject.brackets, *subject.prefixes, *subject.scopes):
        if may_be_topic(area) and not tagged_kind(area) and not re.search(r"\d/|maint|mnt", area, re.IGNORECASE):
            yield _Term(area, _PLACE)
    words = _WORD.findall(subject.statement[:200])
    words = words[1:] if words and verb_of(words[0]) else words
    capitals_mean_names = not all(word[0].isupper() for word in words if len(word) > 3) or len(words) < 3
    for word in filter(may_be_topic, words):
        is_name = bool(re.search(r"[A-Z\d_]", word[1:])) or (word[0].isupper() and capitals_mean_names)
        yield _Term(word, _NAME if is_name else _PLACE if word.lower() in places else 0)
        yield from (_Term(part, 0) for part in word.split("_") if part != word and may_be_topic(part))
    for first, second in pairwise(words):
        if may_be_topic(first) and may_be_topic(second):
            yield _Term(f"{first} {second}", _PHRASE)
    if role := _ROLE_THEMES.get(main_role(commit)):
        yield _Term(role, _ROLE)


def _weight(uses: Sequence[_Term]) -> float:
    """One capital letter among many uses is a slip, not a name."""
    weights = sorted((use.weight for use in uses), reverse=True)
    return weights[len(weights) // 5]


def _overlaps(one: str, other: str) -> bool:
    return not set(re.split(r"[ _-]", one)).isdisjoint(re.split(r"[ _-]", other))


def _name(uses: Sequence[_Term], commits: Sequence[Commit]) -> Prose:
    spellings = Counter(use.spelling for use in uses if use.weight)
    spelling = max(spellings, key=lambda text: (spellings[text] * (1 if text.islower() else 3), text))
    role, count = Counter(map(main_role, commits)).most_common(1)[0]
    if role in (Role.CI, Role.DOCS, Role.TEST) and count >= len(commits) * 0.6 and spelling != _ROLE_THEMES[role]:
        spelling = f"{spelling} {_ROLE_THEMES[role]}"
    return marked_up(spelling)
