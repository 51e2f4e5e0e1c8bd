"""Whether a commit's subject or a path is about a topic."""

import re
from fnmatch import fnmatchcase

from rapidfuzz.distance import Prefix

from bot.analysis.files import language_named
from bot.analysis.text import stem
from bot.records import Kind
from config.vocabulary.questions import GENERIC_NOUNS, SYNONYMS

_KINDS = {"ci": Kind.CI, "doc": Kind.DOCS, "documentation": Kind.DOCS, "test": Kind.TEST, "perf": Kind.PERFORMANCE}
_KINDS |= {"performance": Kind.PERFORMANCE, "build": Kind.BUILD}
_MIN_PREFIX_LENGTH = 5


def is_path(text: str) -> bool:
    return " " not in text and bool(re.search(r"[^\W\d].*/|/[^\W\d]|\.[A-Za-z]\w{0,9}$", text))


def is_reference(text: str) -> bool:
    """A pull request's number, or a commit's hash."""
    return bool(re.fullmatch(r"#\d+|(?=.*\d)(?=.*[a-f])[\da-f]{7,40}|[\da-f]{12}", text))


class Topic:
    def __init__(self, text: str) -> None:
        self.text = text
        self.is_path = is_path(text)
        self.is_reference = is_reference(text)
        plain = text.lower().removeprefix("./")
        self._path = plain.strip("/").removesuffix("/**").removesuffix("/*")
        self.language = None if self.is_path or self.is_reference else language_named(plain)
        self.kind = _KINDS.get(_stem(plain))
        words = [plain] if self.is_reference or self.language else re.findall(r"[^\W_]+", plain)
        words = [word for word in words if word.removesuffix("s") not in GENERIC_NOUNS] or words
        self.spellings = [_spellings(word) for word in words]
        """For each word that must be present, the ways in which it can start."""
        self._patterns = [re.compile("|".join(map(_pattern, ways))) for ways in self.spellings]
        if self.is_path:
            self.spellings = [(max(re.split(r"[*?]", self._path), key=len),)]

    def is_in(self, text: str) -> bool:
        # In `KVCache` and `fusedMoe`, a capital starts a word.
        parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)
        both = f"{text} {parted}".lower()
        return bool(self._patterns) and all(pattern.search(both) for pattern in self._patterns)

    def files_among(self, paths: dict[int, str]) -> list[int]:
        """A path is read from the root if anything is there, and otherwise from any folder."""
        if not self.is_path:
            return [key for key, path in paths.items() if self.is_in(path)]
        wanted = self._path.replace("[", "[[]")
        for pattern in (f"{wanted}/*", f"*/{wanted}/*", f"*{wanted}.*/"):
            if found := [key for key, path in paths.items() if fnmatchcase(f"{path.lower()}/", pattern)]:
                return found
        return []


def _spellings(word: str) -> tuple[str, ...]:
    alike = next((group for group in SYNONYMS if word in group), (word,))
    return tuple(dict.fromkeys(map(_stem, alike)))


def _stem(word: str) -> str:
    """Return the start that a word shares with its stem, and so with its other forms: "retr" for "retry"."""
    return word[: Prefix.similarity(word, stem(word))]


def _pattern(start: str) -> str:
    """A long stem may run on, as "docker" does in "Dockerfile". "ray" must not match "array" or "rayon"."""
    if not start.isascii():
        return re.escape(start)
    ending = (
        r"(?!\d)" if start[-1].isdigit() else "" if len(start) >= _MIN_PREFIX_LENGTH else r"(?:e?s|e|ed|ing)?(?![a-z])"
    )
    return rf"(?<![a-z]){re.escape(start)}{ending}"
