"""Which skills there are, and which of them a subject or a path shows."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

from bot.analysis.files import Role, role_of
from bot.analysis.messages import parse_subject
from bot.analysis.skills.matching import FilePatterns, Phrases, words_of
from bot.analysis.text import fold
from bot.records import Kind

_REMEMBERED = 2**15
# Not a subject's first word, which has its capital anyway.
_PROPER_NOUN = re.compile(r"(?<=\s)[A-Z][a-z]+\b")


@dataclass(frozen=True, slots=True)
class Clues:
    """What shows one skill. `config/vocabulary/skills.toml` explains the fields."""

    words: Sequence[str] = ()
    subject: Sequence[str] = ()
    names: Sequence[str] = ()
    files: Sequence[str] = ()
    role: str | None = None
    kind: str | None = None
    broad: bool = False


class Vocabulary:
    def __init__(self, skills: Mapping[str, Clues]) -> None:
        def listed_under(*fields: str) -> Iterator[tuple[str, str]]:
            return ((clue, name) for name in skills for field in fields for clue in getattr(skills[name], field))

        self.broad = frozenset(name for name, clues in skills.items() if clues.broad)
        self._spellings = {fold(name): name for name in skills}
        self._subject_words = Phrases(listed_under("words", "subject"))
        self._path_words = Phrases(listed_under("words"))
        self._names = Phrases(listed_under("names"))
        self._files = FilePatterns(listed_under("files"))
        self._by_role = {Role(clues.role): name for name, clues in skills.items() if clues.role}
        self._by_kind = {Kind(clues.kind): name for name, clues in skills.items() if clues.kind}
        self.in_path = lru_cache(_REMEMBERED)(self._in_path)
        self.in_subject = lru_cache(_REMEMBERED)(self._in_subject)
        self._in_segment = lru_cache(_REMEMBERED)(self._path_words.found_in)

    def named(self, text: str) -> list[str]:
        """The skills that someone means by `k8s` or `react`: the one so called, or else those that the words show."""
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
    in_title_case = len(capitalised) > 1 and 2 * len(capitalised) >= len(words_of(parsed.statement))
    return " ".join((*parsed.brackets, *parsed.prefixes, *parsed.scopes, *(() if in_title_case else capitalised)))


def load_vocabulary(own: Mapping[str, Sequence[str]] | None = None) -> Vocabulary:
    """The built-in skills with the user's `own`: more clues for a skill, a new skill, or no clues to drop one."""
    return _extended(tuple((name, tuple(clues)) for name, clues in (own or {}).items()))


@cache
def _extended(own: tuple[tuple[str, tuple[str, ...]], ...]) -> Vocabulary:
    table = tomllib.loads(files("config.vocabulary").joinpath("skills.toml").read_text("utf-8"))
    skills = {name: Clues(**fields) for name, fields in table.items()}
    for typed, added in own:
        name = next((known for known in skills if fold(known) == fold(typed)), typed)
        clues = skills.pop(name, Clues())
        if added:
            patterns = [clue for clue in added if "*" in clue or "/" in clue]
            words = [clue for clue in added if clue not in patterns]
            skills[name] = replace(clues, words=(*clues.words, *words), files=(*clues.files, *patterns))
    return Vocabulary(skills)
