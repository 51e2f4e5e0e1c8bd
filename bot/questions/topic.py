"""What a question's topic is: a path, a reference, or words to search for."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from bot.analysis.files import language_named, language_of
from bot.analysis.search_terms import Concept, concepts_of, terms_of
from bot.records import Kind
from config.vocabulary.questions import GENERIC_NOUNS

_KINDS = {
    **dict.fromkeys(("doc", "docs", "documentation"), Kind.DOCS),
    **dict.fromkeys(("test", "tests", "testing"), Kind.TEST),
    **dict.fromkeys(("perf", "performance"), Kind.PERFORMANCE),
    "ci": Kind.CI,
    "build": Kind.BUILD,
}

# These are other names for Shell, yet whoever asks about one does not mean the others.
_SHELLS = ("bash", "zsh", "fish")


def is_path(text: str) -> bool:
    """Whether it is written as a path is, rather than as `Figure.plot`, `HTTP/3` or `ctrl+j/k`."""
    if re.search(r" |^\w+\+\w|^[A-Z]+/[\d.]+$", text):
        return False
    return bool(re.search(r"[^\W\d].*/|/[^\W\d]|\.[A-Za-z]\w{0,3}$|^\*?\.[A-Za-z]\w+$", text)) or (
        ("." in text or (text.istitle() and text.endswith("file"))) and bool(language_of(text, {}))
    )


def is_reference(text: str) -> bool:
    """Whether it is the number of a pull request or an issue, or a commit's hash."""
    return bool(re.fullmatch(r"#\d+|(?=.*\d)(?=.*[a-f])[\da-f]{7,40}|[\da-f]{12}|\d{7,40}", text))


class Topic:
    def __init__(self, text: str, *, every_word: bool = False) -> None:
        self.text = text
        self.is_path = is_path(text)
        self.is_reference = is_reference(text)
        plain = text.lower().removeprefix("./")
        self._path = plain.strip("/").removesuffix("/**").removesuffix("/*")
        self.language = None if self.is_path or self.is_reference or plain in _SHELLS else language_named(plain)
        self.kind = _KINDS.get(plain)
        self._said_by: dict[str, set[str]] = {}
        words = text.split()
        self.concepts: list[Concept] = concepts_of(
            [w for w in words if every_word or w.lower().removesuffix("s") not in GENERIC_NOUNS] or words
        )

    @property
    def path_fragment(self) -> str:
        """The longest part of a path that has no wildcard."""
        return max(re.split(r"[*?]", self._path), key=len)

    def is_in(self, *texts: str) -> bool:
        """Whether the texts together say every word."""
        if not self.concepts:
            return False
        for text in texts:
            if text not in self._said_by:
                terms = " ".join(terms_of(text))
                self._said_by[text] = {concept.word for concept in self.concepts if concept.is_in(terms)}
        return len(set().union(*map(self._said_by.__getitem__, texts))) == len(self.concepts)

    def files_among(self, paths: Mapping[int, str]) -> list[int]:
        """A path is read from the root if anything is there, and otherwise from any folder."""
        if not self.is_path:
            return [key for key, path in paths.items() if self.is_in(path)]
        wanted = self._path.replace("[", "[[]")
        for pattern in (f"{wanted}/*", f"*/{wanted}/*", f"*{wanted}.*/"):
            if found := [key for key, path in paths.items() if fnmatchcase(f"{path.lower()}/", pattern)]:
                return found
        return []
