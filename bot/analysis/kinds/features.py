"""Extract the classifier's features from a commit's subject, body and paths."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from bot.analysis.files import Role, role_of
from bot.analysis.kinds.vague import is_vague
from bot.analysis.messages import Subject, body_points, parse_subject
from bot.analysis.text import stem
from bot.records import Kind

_HAN = "\u3400-\u9fff"
_LETTERS = rf"[^\W{_HAN}]+"
_FLAG = r"(?<!\w)--[a-z][\w-]*"
# Chinese has no spaces, so every pair of neighbouring characters is taken for a word.
_WORD = re.compile(rf"(?=([{_HAN}]{{2}}))|({_FLAG}|[#.]?{_LETTERS}(?:[.'’]{_LETTERS})*|[,;(，；])")
_VERSION = re.compile(r"v?\d+(?:\.\w+)+")
_IDENTIFIER = re.compile(r"[a-z][A-Z]|[_.]")
# The stemmer strips these too, but an "adapter" or a "migration" is a thing, and not the act of its verb.
_DERIVING_SUFFIX = re.compile(r"(?:ion|ment|[eo]r|al|ly|ness|ble|nce|ism|ous|ent)(?=(?:s|ed|ing)?$)")
# Their -ing or -ed form means something that the bare verb does not.
_UNINFLECTED = frozenset(
    {
        "missing",
        "formatting",
        "naming",
        "wording",
        "packaging",
        "deprecated",
        "duplicated",
        "news",
        "spaces",
        "protected",
    }
)
_CAMEL_CASE_WORDS = frozenset(
    {"appveyor", "bugfix", "changelog", "circleci", "github", "javadoc", "javadocs", "readme"}
)
_MAX_WORD_LENGTH = 60

SAYS_NOTHING = "says-nothing"
LONE_FILE = "spread:alone"
PATH_FEATURES = ("most:", "some:", "no-code:", "spread:")
# What a pull request's template leaves behind (comments, headings, quotes, tick boxes), trailers, and the starred
# list of a squashed branch's commits, whose "fix lint" says nothing of the whole.
_BOILERPLATE = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|^(?:[#>]|\* |- \[|[\w-]+-(?i:by|id):).*", re.MULTILINE)
_ORDER_TO_CI = re.compile(r"\[(?:(?:skip|no)[ -]\w+|\w+[ -]skip)\]", re.IGNORECASE)
_CHARACTERS_READ = 200
_STRONG_CUE = 2.0


def tokenize(text: str) -> list[str]:
    return [pair or word[:_MAX_WORD_LENGTH] for pair, word in _WORD.findall(text)]


@lru_cache(2**14)
def term_of(word: str) -> str:
    """Return a word's stem, or for a name or number what sort it is: `<flag>`, `<version>`, `<docs>`, `<name>`."""
    if word.startswith("--"):
        return "<flag>"
    if word.startswith("#"):
        return "<issue>"
    if _VERSION.fullmatch(word):
        return "<version>"
    if word.isdigit():
        return "<number>"
    if _IDENTIFIER.search(word) and word.lower() not in _CAMEL_CASE_WORDS:
        return _sort_of_name(word)
    return _stem(word)


def _stem(word: str) -> str:
    word = word.lower().replace("’", "'")
    if word in _UNINFLECTED:
        return word
    root = stem(word)
    suffix = _DERIVING_SUFFIX.search(word, len(root) - 1)
    return f"{root}-{suffix[0]}" if suffix else root


def _sort_of_name(name: str) -> str:
    if name.endswith(("Exception", "Error")):
        return "nullpointer" if name.startswith("NullPointer") else "exception"
    if name.endswith(("Test", "Tests")):
        return "<test>"
    role = role_of(name)
    return "<name>" if role in {Role.CODE, Role.EXAMPLE} else f"<{role}>"


class Cue(NamedTuple):
    """A family of phrases that hint at one kind: an act such as `fix`, or a thing such as `docs`."""

    name: str
    is_act: bool
    kind: Kind
    strength: float


@cache
def cues() -> dict[str, dict[str, Cue]]:
    """Return each phrase's cue, by its first term and then its second, which is empty for a single word."""
    import tomllib  # Slow to import, and most commands classify nothing.

    vocabulary = tomllib.loads(files("config.vocabulary").joinpath("kinds.toml").read_text(encoding="utf-8"))
    known: dict[str, dict[str, Cue]] = {}
    for group, entries in vocabulary.items():
        for name, entry in entries.items():
            cue = Cue(name, group == "act", Kind(entry["kind"]), entry["strength"])
            for phrase in entry["phrases"].split():
                first, _, second = phrase.partition("_")
                known.setdefault(_stem(first), {})[_stem(second)] = cue
    return known


class Position(StrEnum):
    """Where a cue stands. "Add tests for the crash" opens with `add`, has `tests` as its object and `crash` aside."""

    OPENING = "opening"
    OBJECT = "object"
    ASIDE = "aside"
    BODY = "body"


class Quote(NamedTuple):
    """The author's words, the part of the message that has them, and the kind that they suggest to a reader."""

    part: str
    words: str
    suggests: Kind


# A feature is a cue in a place (`opening:fix`), an act with its object (`add+tests`), a single term (`first=make`), or
# something about the files (`most:test`). Cues come with a quote.
Features = dict[str, Quote | None]

_PREAMBLE = frozenset(
    tokenize(
        """a also an another attempt commit few further i just minor more now pr quick re slightly small some the this
        tiny to try trying various we wip"""
    )
)
_ENDS_OBJECT = frozenset(
    tokenize(
        """about after and as at because before by during for from if in into on so that to using via when where which
        while with without , ; ( ， ；"""
    )
)


def extract_features(subject: Subject, body: str, roles: Counter[Role]) -> Features:
    features = _path_features(roles)
    _read_statement(_ORDER_TO_CI.sub("", subject.statement), "subject", features)
    # A bracket of several words, such as [do not merge], is an instruction or a remark.
    if areas := [tag for tag in subject.brackets + subject.prefixes if " " not in tag]:
        _read_mentions(" ; ".join(areas), Position.ASIDE, "subject", features)
    if is_vague(subject.statement):
        if point := _first_clear_point(body):
            _read_statement(point, "body", features)
        else:
            features[SAYS_NOTHING] = None
    if body:
        _read_mentions(_BOILERPLATE.sub("", _ORDER_TO_CI.sub("", body)).strip(), Position.BODY, "body", features)
    return features


def opening_kind(statement: str) -> Kind | None:
    words = tokenize(statement[:_CHARACTERS_READ])[:2]
    found = _cues_in(words, list(map(term_of, words)))
    return next((cue.kind for at, cue, _ in found if at == 0 and cue.strength >= _STRONG_CUE), None)


def _path_features(roles: Counter[Role]) -> Features:
    total = roles.total()
    features: Features = {}
    for role, count in roles.items():
        if role is Role.CODE:
            features[f"spread:{min(count.bit_length(), 4)}" if total > 1 else LONE_FILE] = None
        else:
            features[f"{'most' if 2 * count > total else 'some'}:{role}"] = None
            if Role.CODE not in roles:
                features[f"no-code:{role}"] = None
    return features


def _first_clear_point(body: str) -> str:
    statements = (parse_subject(point[:_CHARACTERS_READ]).statement for point in body_points(body))
    return next((statement for statement in statements if not is_vague(statement)), "")


def _read_statement(statement: str, part: str, features: Features) -> None:
    words = tokenize(statement[:_CHARACTERS_READ])
    words = words[next((at for at, word in enumerate(words) if word.lower() not in _PREAMBLE), 0) :]
    if not words:
        return
    terms = list(map(term_of, words))
    object_ends = next((at for at, word in enumerate(words) if at and word.lower() in _ENDS_OBJECT), len(words))
    features[f"first={terms[0]}"] = None
    features[f"head={terms[object_ends - 1]}"] = None
    features[f"length={min(len(terms) // 3, 4)}"] = None
    features.update({f"word={term}": None for term in terms})
    act = None
    for at, cue, wording in _cues_in(words, terms):
        place = Position.OPENING if at == 0 else Position.OBJECT if at < object_ends else Position.ASIDE
        quote = Quote(part, wording, cue.kind)
        features.setdefault(f"{place}:{cue.name}", quote)
        if place is Position.OPENING:
            act = cue.name
        elif place is Position.OBJECT and act:
            features[f"{act}+{cue.name}"] = quote


def _read_mentions(text: str, place: Position, part: str, features: Features) -> None:
    words = tokenize(text[:_CHARACTERS_READ])
    terms = list(map(term_of, words))
    for _, cue, wording in _cues_in(words, terms):
        features.setdefault(f"{place}:{cue.name}", Quote(part, wording, cue.kind))


def _cues_in(words: list[str], terms: list[str]) -> Iterator[tuple[int, Cue, str]]:
    """Return each cue with its position and wording. A phrase of two words hides the cues that they would be alone."""
    known = cues()
    taken = -1
    for at, (term, following) in enumerate(zip(terms, [*terms[1:], ""], strict=False)):
        if at == taken or not (endings := known.get(term)):
            continue
        if following and (cue := endings.get(following)):
            taken = at + 1
            yield at, cue, f"{words[at]} {words[taken]}"
        elif cue := endings.get(""):
            yield at, cue, words[at]
