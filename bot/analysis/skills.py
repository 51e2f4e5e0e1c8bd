"""Find and rank the technologies and domains that commits show."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from importlib.resources import files

from bot.analysis.files import Role, role_of
from bot.analysis.messages import parse_subject
from bot.analysis.text import fold
from bot.records import Commit, Kind

# Chinese has no spaces, so each character stands as a word.
_WORD = re.compile(r"[a-z0-9]+|[^\W_]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_WHOLE_WORD = re.compile(r"(?<![a-z0-9*?])[a-z0-9]+(?![a-z0-9*?])")

_CACHE_SIZE = 2**15
# Not a subject's first word, which has its capital anyway.
_PROPER_NOUN = re.compile(r"(?<=\s)[A-Z][a-z]+\b")

# A commit that brushes one Dockerfile among thirty sources is not Docker work.
_MIN_SHARE = 0.2
_BROAD_WEIGHT = 0.4
_MIN_BROAD_SHARE = 0.2
# A skill in a tenth of the colleagues' commits counts a third.
_COMMONNESS_WEIGHT = 20
_MIN_SAMPLE = 20
_COMMITS_THAT_NEED_A_SECOND = 20


def _folded_words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@lru_cache(8)  # each subject is searched for several sets of phrases in a row
def _tokenizations(text: str) -> list[list[str]]:
    """Split text into words both with and without its capitals, since `GraphQL` is one word and `RedisCache` two."""
    return [_folded_words(reading) for reading in {text, _HUMP.sub(" ", text)}]


class Phrases:
    def __init__(self, skills_by_phrase: Iterable[tuple[str, str]]) -> None:
        self._by_first_word: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for phrase, skill in skills_by_phrase:
            if words := _folded_words(phrase):
                self._by_first_word[words[0]].append((words, skill))

    def found_in(self, text: str) -> set[str]:
        return {
            skill
            for words in _tokenizations(text)
            for at, word in enumerate(words)
            if word in self._by_first_word
            for phrase, skill in self._by_first_word[word]
            if words[at : at + len(phrase)] == phrase
        }


class FilePatterns:
    def __init__(self, skills_by_pattern: Iterable[tuple[str, str]]) -> None:
        # Each is filed under a word that every matching path has, or under "" when it has none.
        self._by_word: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for pattern, skill in skills_by_pattern:
            glob = "*/" + pattern.lower().lstrip("/") + ("*" if pattern.endswith("/") else "")
            word = max(_WHOLE_WORD.findall(glob), key=len, default="")
            self._by_word[word].append((glob.replace("[", "[[]"), skill))

    def found_in(self, path: str) -> set[str]:
        rooted = "/" + path.lower()
        return {
            skill
            for word in ("", *_WORD.findall(rooted))
            for glob, skill in self._by_word.get(word, ())
            if fnmatchcase(rooted, glob)
        }


@dataclass(frozen=True, slots=True)
class SkillRule:
    """What shows one skill. `config/vocabulary/skills.toml` explains the fields."""

    words: Sequence[str] = ()
    subject: Sequence[str] = ()
    names: Sequence[str] = ()
    files: Sequence[str] = ()
    role: str | None = None
    kind: str | None = None
    broad: bool = False


class Vocabulary:
    def __init__(self, skills: Mapping[str, SkillRule]) -> None:
        def listed_under(*fields: str) -> Iterator[tuple[str, str]]:
            return ((term, name) for name in skills for field in fields for term in getattr(skills[name], field))

        self.broad = frozenset(name for name, rule in skills.items() if rule.broad)
        self._spellings = {fold(name): name for name in skills}
        self._subject_words = Phrases(listed_under("words", "subject"))
        self._path_words = Phrases(listed_under("words"))
        self._names = Phrases(listed_under("names"))
        self._files = FilePatterns(listed_under("files"))
        self._by_role = {Role(rule.role): name for name, rule in skills.items() if rule.role}
        self._by_kind = {Kind(rule.kind): name for name, rule in skills.items() if rule.kind}
        self.in_path = lru_cache(_CACHE_SIZE)(self._in_path)
        self.in_subject = lru_cache(_CACHE_SIZE)(self._in_subject)
        self._in_segment = lru_cache(_CACHE_SIZE)(self._path_words.found_in)

    def named(self, text: str) -> list[str]:
        """Return the skills meant by `k8s` or `react`: the one so called, or else those that the words show."""
        if name := self._spellings.get(fold(text)):
            return [name]
        return sorted(self._subject_words.found_in(text) | self._names.found_in(text))

    def _in_path(self, path: str) -> frozenset[str]:
        role = role_of(path)
        found = {self._by_role[role]} if role in self._by_role else set()
        # A page about Kubernetes is writing, and an issue template about iOS is not even that.
        if role not in (Role.DOCS, Role.HOUSEKEEPING):
            found.update(self._files.found_in(path), *map(self._in_segment, path.split("/")))
        return frozenset(found)

    def _in_subject(self, subject: str, kind: Kind, changes_dependencies: bool) -> frozenset[str]:
        found = self._subject_words.found_in(subject)
        if self._names.found_in(subject):
            found |= self._names.found_in(subject if changes_dependencies else _used_as_names(subject))
        return frozenset(found | {self._by_kind[kind]} if kind in self._by_kind else found)


def _used_as_names(subject: str) -> str:
    parsed = parse_subject(subject)
    capitalised = _PROPER_NOUN.findall(parsed.statement)
    in_title_case = len(capitalised) > 1 and 2 * len(capitalised) >= len(_folded_words(parsed.statement))
    return " ".join((*parsed.brackets, *parsed.prefixes, *parsed.scopes, *(() if in_title_case else capitalised)))


def load_vocabulary(own: Mapping[str, Sequence[str]] | None = None) -> Vocabulary:
    """Load the built-in skills with the user's `own`: more terms for a skill, a new skill, or no terms to drop one."""
    return _extended(tuple((name, tuple(rule)) for name, rule in (own or {}).items()))


@cache
def _extended(own: tuple[tuple[str, tuple[str, ...]], ...]) -> Vocabulary:
    table = tomllib.loads(files("config.vocabulary").joinpath("skills.toml").read_text("utf-8"))
    skills = {name: SkillRule(**fields) for name, fields in table.items()}
    for typed, added in own:
        name = next((known for known in skills if fold(known) == fold(typed)), typed)
        rule = skills.pop(name, SkillRule())
        if added:
            patterns = [term for term in added if "*" in term or "/" in term]
            words = [term for term in added if term not in patterns]
            skills[name] = replace(rule, words=(*rule.words, *words), files=(*rule.files, *patterns))
    return Vocabulary(skills)


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    strength: float
    """In commits: one that is only partly about the skill counts in part, and a broad or common skill less."""
    commits: tuple[Commit, ...]
    """In the order given."""
    is_incidental: bool = False
    """A broad skill that is a small part of the work, as the tests that come with code are."""


class SkillSample:
    """The skills in a repository's latest commits, which tell what nearly everybody there does."""

    def __init__(self, commits: Iterable[Commit], vocabulary: Vocabulary) -> None:
        self._shown = [(commit.author, tuple(_shares(commit, vocabulary))) for commit in commits]

    def commonness(self, without: Container[int]) -> dict[str, float]:
        """Return the share of commits that show each skill, leaving out those of these aliases."""
        others = [skills for author, skills in self._shown if author not in without]
        counts = Counter(skill for skills in others for skill in skills) if len(others) >= _MIN_SAMPLE else {}
        return {skill: count / len(others) for skill, count in counts.items()}


def skills_of(
    commits: Sequence[Commit],
    vocabulary: Vocabulary | None = None,
    *,
    fewest: int | None = None,
    commonness: Mapping[str, float] | None = None,
) -> list[Skill]:
    """Rank the skills that commits show. A skill needs `fewest` commits: by default one, or two in a long history.

    One that is common among the person's colleagues says less of them, and ranks lower.
    """
    commonness = commonness or {}
    vocabulary = vocabulary or load_vocabulary()
    fewest = fewest or (2 if len(commits) >= _COMMITS_THAT_NEED_A_SECOND else 1)
    strength: dict[str, float] = defaultdict(float)
    showing = defaultdict(list)
    for commit in commits:
        for name, share in _shares(commit, vocabulary).items():
            strength[name] += share * (_BROAD_WEIGHT if name in vocabulary.broad else 1)
            showing[name].append(commit)

    def is_incidental(name: str) -> bool:
        return name in vocabulary.broad and strength[name] / _BROAD_WEIGHT < _MIN_BROAD_SHARE * len(commits)

    skills = [
        Skill(
            name, strength[name] / (1 + _COMMONNESS_WEIGHT * commonness.get(name, 0)), tuple(own), is_incidental(name)
        )
        for name, own in showing.items()
        if len(own) >= fewest
    ]
    return sorted(skills, key=lambda skill: (-skill.strength, skill.name))


@lru_cache(2048)  # a card asks three times: overall, by repository and by month
def _shares(commit: Commit, vocabulary: Vocabulary) -> Mapping[str, float]:
    """Return how much of a commit is about each skill: all if the subject says so, else its share of the files."""
    if commit.kind is Kind.REVERT:
        return {}
    # The root of its lines, so that a long fixture does not drown the code beside it.
    weights = {change.path: lines**0.5 for change in commit.changes if (lines := change.lines)}
    total = sum(weights.values())
    shares: dict[str, float] = defaultdict(float)
    for path, weight in weights.items():
        for name in vocabulary.in_path(path):
            shares[name] += weight / total
    roles = set(map(role_of, weights))
    # A README's badge is no work on what it is a badge for.
    subject = "" if roles == {Role.DOCS} else commit.subject
    said = vocabulary.in_subject(subject, commit.kind, Role.BUILD in roles)
    return {name: share for name, share in shares.items() if share >= _MIN_SHARE} | dict.fromkeys(said, 1.0)
