"""A question as a row of words, each of which one reader claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from bot.analysis.period_parser import MONTH_NUMBERS
from bot.analysis.text import fold
from config.vocabulary.cues import Cue
from config.vocabulary.questions import FOREIGN_MARKERS, RESPELLINGS, SHORTHAND, TRANSLATIONS

_PIECE = re.compile(r"""<@\w+>|`([^`]+)`|"([^"]+)"|(?<!\w)'([^']+)'(?!\w)|[^\s,;?!()"`，？¿¡]+""")
_QUOTES = str.maketrans("‘’“”", "''\"\"")
_EMOJI = re.compile(r"(?<!\S):[a-z_+\d-]+:")
_CONTRACTION = re.compile(r"(.+?)('s|'ve|'d|'re|'ll|'m|n't|(?<=s)'|-related|-wise|-specific)", re.IGNORECASE)
_PAUSE = re.compile(r"[,;?!.:]| [-–—] ")
_TAKES_IS = {"what", "who", "how", "that", "when", "where", "there", "it", "he", "she"}


class TokenRole(Enum):
    PERSON = auto()
    PLACE = auto()
    TIME = auto()
    TOPIC = auto()
    CUE = auto()


@dataclass(slots=True)
class Token:
    text: str
    word: str
    possessive: bool = False
    quoted: bool = False
    contracts_not: bool = False
    ends_a_clause: bool = False
    claim: TokenRole | None = None
    cues: frozenset[Cue] = frozenset()


class Sentence:
    def __init__(self, text: str) -> None:
        self.tokens = list(_tokens(_respelt(_EMOJI.sub(" ", text.translate(_QUOTES)))))
        if "¿" in text or not FOREIGN_MARKERS.isdisjoint(token.word for token in self.tokens):
            self.tokens = _translated(self.tokens)

    def word(self, at: int) -> str:
        """Empty beyond either end."""
        return self.tokens[at].word if 0 <= at < len(self.tokens) else ""

    def before(self, at: int) -> str:
        """The word before, passing over an article."""
        return self.word(at - 2) if self.word(at - 1) in ("the", "our", "a") else self.word(at - 1)

    def is_capitalized(self, at: int) -> bool:
        """As a name is, rather than the first word or an acronym."""
        return at > 0 and self.tokens[at].text.istitle() and self.word(at) != "i"

    def free(self) -> Iterator[tuple[int, Token]]:
        return ((at, token) for at, token in enumerate(self.tokens) if not token.claim)

    def runs(self, longest: int, shortest: int = 1) -> Iterator[tuple[int, Sequence[Token]]]:
        """Rows of unclaimed tokens, the longest first. One claimed meanwhile is not offered again."""
        for size in range(longest, shortest - 1, -1):
            for at in range(len(self.tokens) - size + 1):
                run = self.tokens[at : at + size]
                if not any(token.claim for token in run):
                    yield at, run


def claim(run: Sequence[Token], by: TokenRole) -> None:
    for token in run:
        token.claim = by


def words_of(run: Sequence[Token]) -> str:
    return " ".join(token.word for token in run)


def text_of(run: Sequence[Token]) -> str:
    return " ".join(token.text for token in run)


def _respelt(text: str) -> str:
    """Spells out clipped forms, except in quotes."""
    pieces = re.split(r'(`[^`]+`|"[^"]+")', text)
    for pattern, replacement in RESPELLINGS:
        pieces[::2] = [re.sub(pattern, replacement, piece, flags=re.IGNORECASE) for piece in pieces[::2]]
    return "".join(pieces)


def _translated(tokens: list[Token]) -> list[Token]:
    """Put the common words of another language into English. A word with a capital inside a question is a name."""
    english = []
    for at, token in enumerate(tokens):
        is_name = at and token.text.istitle() and TRANSLATIONS.get(token.word) not in MONTH_NUMBERS
        words = None if is_name or token.quoted else TRANSLATIONS.get(token.word)
        english += [token] if words is None else [Token(word, word) for word in words.split()]
    return english


def _tokens(text: str) -> Iterator[Token]:
    for piece in _PIECE.finditer(text):
        if tokens := list(_tokens_of(piece)):
            tokens[-1].ends_a_clause = bool(_PAUSE.match(text, piece.start() + len(piece[0].rstrip(".:"))))
            yield from tokens


def _tokens_of(piece: re.Match[str]) -> Iterator[Token]:
    if quoted := (piece[1] or piece[2] or piece[3] or "").strip():
        yield Token(quoted, fold(quoted), quoted=True)
        return
    typed = piece[0].rstrip(".:…")
    typed = typed if re.fullmatch(r"\*\.\w+", typed) else typed.strip("*~[]{}–—")
    if long_form := SHORTHAND.get(typed.lower()):
        yield from (Token(word, word) for word in long_form.split())
    elif match := _CONTRACTION.fullmatch(typed):
        stem, has_s = match[1], match[2].lower() in ("'s", "'")
        is_possessive = has_s and stem.lower() not in _TAKES_IS
        yield Token(stem, fold(stem), possessive=is_possessive, contracts_not=match[2].lower() == "n't")
        if has_s and stem.lower() in _TAKES_IS:
            yield Token("is", "is")
    elif re.search(r"[\w#%]", typed) and typed != "'s":
        yield Token(typed, fold(typed))
