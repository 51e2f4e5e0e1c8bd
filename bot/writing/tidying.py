"""Trims a subject to the part that says what was done."""

import re

from bot.writing.prose import shortened
from bot.writing.spelling import is_title_case
from config.vocabulary.english import FIRST_PERSON

_MAX_LENGTH = 120
_MIN_CUT_LENGTH = 20
_NOISE = re.compile(
    r" ?[\[(](?:(?:part ?)?\d+ ?/ ?(?:\d+|n)|part ?\d+|skip[ -]ci|ci[ -]skip|wip|rfc\b[^\])]*"
    r"|(?-i:[A-Z]{2,10}-\d+))[\])]"
    r"|[,.]? \(?(?:fixes|closes|resolves|refs?):? #\d+(?:, ?#\d+)*\)?$| \[[^\]]*\]$|,? (?:ty|thanks(?: to)?|thx) @.*",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<=[\w)`][\w)`])(?:\.+|[?!]) (?=[A-Za-z])|[。；]")
_PAUSE = re.compile(r"[,;] | [(-] ?|，| (?=(?:because|but|so that|since|which) )")
_REMARK = re.compile(r"\W*(?:(?:but|so|and) )?(?:it|it's|they|this|that's|we|maybe|hopefully|seems|should|lol)\b")


def tidy(statement: str) -> str:
    text = _NOISE.sub("", statement[: _MAX_LENGTH * 3]).replace("，", ", " if _is_latin(statement) else "，")
    text = _without_remarks(_SENTENCE_END.split(text, maxsplit=1)[0].strip(" .,;:!"))
    return _within_length(text)


def in_sentence_case(statement: str, repository: str) -> str:
    """`Guard Against Invalid JSON` loses its capitals, but for those of acronyms and of the project's name."""
    words = statement.split()
    if not is_title_case(words):
        return statement
    own_name = re.split(r"[/_.-]", repository.lower())
    return " ".join(
        word.lower()
        if word.istitle() and word.rstrip(",:").isalpha() and len(word) > 1 and word.lower() not in own_name
        else word
        for word in words
    )


def speaks_in_first_person(text: str) -> bool:
    return not FIRST_PERSON.isdisjoint(text.lower().split())


def _is_latin(text: str) -> bool:
    return text.replace("，", "").isascii()


def _without_remarks(text: str) -> str:
    """`Drop the cache, it was stale` and `… because I think so` end before the author starts chatting."""
    pauses = list(_PAUSE.finditer(text))
    for pause, following in zip(pauses, [*(pause.start() for pause in pauses[1:]), len(text)], strict=False):
        aside, said = text[pause.end() : following], text[: pause.start()]
        if " " in said and _is_closed(said) and (_REMARK.match(aside) or speaks_in_first_person(aside)):
            return said
    return text


def _within_length(text: str) -> str:
    """Ending at a pause reads better than ending in an ellipsis."""
    if len(text) <= _MAX_LENGTH:
        return text
    cuts = [
        pause.start()
        for pause in _PAUSE.finditer(text, _MIN_CUT_LENGTH, _MAX_LENGTH)
        if _is_closed(text[: pause.start()])
    ]
    return text[: cuts[-1]] if cuts else shortened(text, _MAX_LENGTH)


def _is_closed(text: str) -> bool:
    return text.count("(") == text.count(")") and text.count("`") % 2 == 0
