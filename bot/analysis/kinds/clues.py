"""Reads a commit for clues: what its subject does, to what, what its body adds and which files it touched."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from bot.analysis.files import Role
from bot.analysis.kinds.cues import Cue, cues
from bot.analysis.kinds.vague import is_vague
from bot.analysis.kinds.words import term_of, words_of
from bot.analysis.messages import Subject, body_points, parse_subject
from bot.records import Kind


class Place(StrEnum):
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


# A clue is a cue in a place (`opening:fix`), an act with its object (`add+tests`), a single term (`first=make`), or
# something about the files (`most:test`). Cues come with a quote.
Clues = dict[str, Quote | None]

SAYS_NOTHING = "says-nothing"
LONE_FILE = "spread:alone"
PATH_CLUES = ("most:", "some:", "no-code:", "spread:")

_PREAMBLE = frozenset(
    words_of(
        """a also an another attempt commit few further i just minor more now pr quick re slightly small some the this
        tiny to try trying various we wip"""
    )
)
_ENDS_OBJECT = frozenset(
    words_of(
        """about after and as at because before by during for from if in into on so that to using via when where which
        while with without , ; ( ， ；"""
    )
)
# What a pull request's template leaves behind (comments, headings, quotes, tick boxes), trailers, and the starred
# list of a squashed branch's commits, whose "fix lint" says nothing of the whole.
_BOILERPLATE = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|^(?:[#>]|\* |- \[|[\w-]+-(?i:by|id):).*", re.MULTILINE)
_ORDER_TO_CI = re.compile(r"\[(?:(?:skip|no)[ -]\w+|\w+[ -]skip)\]", re.IGNORECASE)
_CHARACTERS_READ = 200
_TELLING_STRENGTH = 2.0


def clues_of(subject: Subject, body: str, roles: Counter[Role]) -> Clues:
    clues = _path_clues(roles)
    _read_statement(_ORDER_TO_CI.sub("", subject.statement), "subject", clues)
    # A bracket of several words, such as [do not merge], is an instruction or a remark.
    if areas := [tag for tag in subject.brackets + subject.prefixes if " " not in tag]:
        _read_mentions(" ; ".join(areas), Place.ASIDE, "subject", clues)
    if is_vague(subject.statement):
        if point := _first_clear_point(body):
            _read_statement(point, "body", clues)
        else:
            clues[SAYS_NOTHING] = None
    if body:
        _read_mentions(_BOILERPLATE.sub("", _ORDER_TO_CI.sub("", body)).strip(), Place.BODY, "body", clues)
    return clues


def opening_kind(statement: str) -> Kind | None:
    words = words_of(statement[:_CHARACTERS_READ])[:2]
    found = _cues_in(words, list(map(term_of, words)))
    return next((cue.kind for at, cue, _ in found if at == 0 and cue.strength >= _TELLING_STRENGTH), None)


def _path_clues(roles: Counter[Role]) -> Clues:
    total = roles.total()
    clues: Clues = {}
    for role, count in roles.items():
        if role is Role.CODE:
            clues[f"spread:{min(count.bit_length(), 4)}" if total > 1 else LONE_FILE] = None
        else:
            clues[f"{'most' if 2 * count > total else 'some'}:{role}"] = None
            if Role.CODE not in roles:
                clues[f"no-code:{role}"] = None
    return clues


def _first_clear_point(body: str) -> str:
    statements = (parse_subject(point[:_CHARACTERS_READ]).statement for point in body_points(body))
    return next((statement for statement in statements if not is_vague(statement)), "")


def _read_statement(statement: str, part: str, clues: Clues) -> None:
    words = words_of(statement[:_CHARACTERS_READ])
    words = words[next((at for at, word in enumerate(words) if word.lower() not in _PREAMBLE), 0) :]
    if not words:
        return
    terms = list(map(term_of, words))
    object_ends = next((at for at, word in enumerate(words) if at and word.lower() in _ENDS_OBJECT), len(words))
    clues[f"first={terms[0]}"] = None
    clues[f"head={terms[object_ends - 1]}"] = None
    clues[f"length={min(len(terms) // 3, 4)}"] = None
    clues.update({f"word={term}": None for term in terms})
    act = None
    for at, cue, wording in _cues_in(words, terms):
        place = Place.OPENING if at == 0 else Place.OBJECT if at < object_ends else Place.ASIDE
        quote = Quote(part, wording, cue.kind)
        clues.setdefault(f"{place}:{cue.name}", quote)
        if place is Place.OPENING:
            act = cue.name
        elif place is Place.OBJECT and act:
            clues[f"{act}+{cue.name}"] = quote


def _read_mentions(text: str, place: Place, part: str, clues: Clues) -> None:
    words = words_of(text[:_CHARACTERS_READ])
    terms = list(map(term_of, words))
    for _, cue, wording in _cues_in(words, terms):
        clues.setdefault(f"{place}:{cue.name}", Quote(part, wording, cue.kind))


def _cues_in(words: list[str], terms: list[str]) -> Iterator[tuple[int, Cue, str]]:
    """Each cue with its position and wording. A phrase of two words hides the cues that they would be alone."""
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
