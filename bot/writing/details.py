"""Choose what to quote from the body of a commit or a pull request: a measurement, a reason, or a few of its points."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from bot.analysis.kinds import is_vague
from bot.analysis.messages import body_lines, parse_subject, runs_on, stands_alone
from bot.analysis.search_terms import Concept, terms_of
from bot.analysis.text import stem
from bot.records import ClosedIssue
from bot.writing.prose import shortened
from config.vocabulary import details as words

_CHARACTERS_READ = 4000
_MAX_SENTENCE_LENGTH = 260
_MAX_POINT_LENGTH = 110
_MAX_POINTS = 3
_OPENING_PARAGRAPHS = 2
_MIN_WORDS = 5
_MIN_POINT_WORDS = 3
# How many words a quotation must have that the title lacks.
_MIN_NEW_WORDS = 3
_MIN_NEW_SHARE = 0.45

_HEADING = re.compile(r"^(?:#{1,6} +(.+)|(?:- )?\*\*([^*\n]{3,80})\*\*:?|([A-Z][\w /-]{2,24}):)[ \t]*$", re.MULTILINE)
_SQUASHED = re.compile(r"^\* ", re.MULTILINE)
_FENCE = re.compile(r"```.*?(?:```|\Z)|<!--.*?(?:-->|\Z)|<details>.*?(?:</details>|\Z)", re.DOTALL)
# Where a quotation was wrapped, only its first line has the mark.
_QUOTATION = re.compile(r"^>.*(?:\n.+)*", re.MULTILINE)
_LEADS_INTO_CODE = re.compile(r"(?<=\w)(?=\n+(?:```|(?: {4}|\t)(?![ \t]*[*•-] )))")
_INDENTED_CODE = re.compile(r"^(?: {4,}|\t)(?![ \t]*[*•-] ).*", re.MULTILINE)
_BULLET = re.compile(r"(?:[*•+-]|\d{1,2}[.)])(?: +|$)|\d{1,2}、")
MARKDOWN_LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\([^()\s]+\)")
# Only a pair around words is emphasis: `**/foo/**` is a pattern.
_EMPHASIS = re.compile(r"(?<![\w/])\*\*(?=[\w`])(.+?)(?<![\s/])\*\*|(?<=\w)\[\d\]|\s\[\d\]")
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<=[.!?])\s+(?=[A-Z`\"“])|(?<=[。！？])")
_WORD = re.compile(r"[\u3400-\u9fff]{2}|[^\W_\u3400-\u9fff]+")
_BREAKING_LABEL = re.compile(r"^BREAKING[ -]CHANGES?:\s*", re.MULTILINE)
_ESCAPE = re.compile(r"\\(?=[$*_#])")
_CODE_SPAN = re.compile(r"`[^`]*`")


class Detail(NamedTuple):
    text: str
    is_measurement: bool = False
    issue: int | None = None
    """Set where the text is the title of an issue that the change closed."""


class _Form(Enum):
    PARAGRAPH = auto()
    ITEM = auto()
    SQUASHED = auto()
    """The subject of a commit that was squashed."""


class _Passage(NamedTuple):
    text: str
    form: _Form


def detail_of(title: str, body: str) -> Detail | None:
    """Return whole sentences only, so that a figure keeps its conditions and a reason its sense."""
    if len(body) > _CHARACTERS_READ:
        body = body[:_CHARACTERS_READ].rpartition("\n\n")[0]
    if not body or _is_named_after_its_last_commit(title, body):
        return None
    known, passages = _stems(title), list(_passages(body.replace("\r\n", "\n")))
    sentences = [each for each in _sentences(passages) if _adds_to(known, each.text)]
    if measured := next((each.text for each in sentences if _is_measurement(each.text)), None):
        return Detail(measured, is_measurement=True)
    prose = [each.text for each in sentences if each.form is _Form.PARAGRAPH]
    # Only the opening can stand without a reason: a later sentence is as likely to be a side remark.
    openings = [each.text for each in passages if each.form is _Form.PARAGRAPH][:_OPENING_PARAGRAPHS]
    opening = (text for text in prose if any(each.startswith(text) for each in openings) and "CHANGELOG" not in text)
    text = next(filter(words.REASON.search, prose), None) or _points(passages, title) or next(opening, None)
    return Detail(text) if text else None


def _is_named_after_its_last_commit(title: str, body: str) -> bool:
    """Whether a squash ends with the commit that it is named after. Those before were often merged already."""
    messages = _SQUASHED.split(body)[1:] if body.startswith("* ") else []
    return len(messages) > 1 and parse_subject(messages[-1].partition("\n")[0].strip()).statement == title


def issue_detail(title: str, issues: Sequence[ClosedIssue]) -> Detail | None:
    """Return the title of an issue that a change closed, if it says what the change's own title does not."""
    telling = (each for each in issues if _adds_to(_stems(title), parse_subject(each.title).statement))
    if issue := next(telling, None):
        return Detail(shortened(parse_subject(issue.title).statement, _MAX_POINT_LENGTH), issue=issue.number)
    return None


def quotation(title: str, body: str, focus: Sequence[Concept], room: int) -> str:
    """Quote as much of a body as fits, in its own order. Passages with the words in focus or a reason come first."""
    known = _stems(title)
    passages = dict.fromkeys(each.text for each in _passages(body.replace("\r\n", "\n"), whole_squash=True))
    worthy = [
        text for text in passages if len(_stems(text) - known) >= _MIN_NEW_WORDS - 1 and not _is_boilerplate(text)
    ]

    def priority(text: str) -> tuple[int, bool]:
        terms = " ".join(terms_of(text))
        return -sum(concept.is_in(terms) for concept in focus), not words.REASON.search(text)

    chosen: dict[str, str] = {}
    for text in sorted(worthy, key=priority):
        if (left := room - sum(map(len, chosen.values()))) >= len(text) or not chosen:
            chosen[text] = shortened(text, left)
    return " … ".join(chosen[text] for text in worthy if text in chosen)


def _is_boilerplate(text: str) -> bool:
    return (
        len(text) < _MAX_POINT_LENGTH
        and bool(words.ASIDE.search(text) or words.HOUSEKEEPING.search(text))
        and not words.REASON.search(text)
    )


def _adds_to(known: set[str], text: str) -> bool:
    stems = _stems(text)
    return len(stems - known) >= max(_MIN_NEW_WORDS, _MIN_NEW_SHARE * len(stems))


def _passages(body: str, *, whole_squash: bool = False) -> Iterator[_Passage]:
    """Yield the paragraphs and list items that say what was done or why, each on one line."""
    body = _LEADS_INTO_CODE.sub(":", _ESCAPE.sub("", _BREAKING_LABEL.sub("\n", body)))
    body = _INDENTED_CODE.sub("", _QUOTATION.sub("", _FENCE.sub("\n\n", body)))
    if body.startswith("* ") and not whole_squash:
        # A squash lists each commit with its body. Only the first of those bodies can speak for the whole.
        messages = _SQUASHED.split(body)[1:]
        yield from (_Passage(message.partition("\n")[0], _Form.SQUASHED) for message in messages)
        body = messages[0].partition("\n\n")[2]
    parts = _HEADING.split(body)
    headings = ["", *("".join(filter(None, parts[at : at + 3])) for at in range(1, len(parts), 4))]
    for heading, section in zip(headings, parts[::4], strict=True):
        if not words.OTHER_SECTION.search(heading):
            yield from _unwrapped(body_lines(section))


def _unwrapped(lines: Sequence[str]) -> Iterator[_Passage]:
    text, form = "", _Form.PARAGRAPH
    for above, line in pairwise(("", *lines, "")):
        bullet = _BULLET.match(line)
        if text and (bullet or not line or (form is _Form.PARAGRAPH and stands_alone(line, above))):
            yield _Passage(_EMPHASIS.sub(r"\1", MARKDOWN_LINK.sub(r"\1", text)).strip(), form)
            text, form = "", _Form.PARAGRAPH
        form = _Form.ITEM if bullet else form if line else _Form.PARAGRAPH
        text = f"{text} {line[bullet.end() if bullet else 0 :]}".strip()


def _sentences(passages: Sequence[_Passage]) -> Iterator[_Passage]:
    """Yield the sentences that can be understood alone. Only the first may open with "This", which means the title."""
    is_first = True
    for text, form in passages:
        for sentence in filter(None, map(str.strip, _SENTENCE_END.split(text))):
            leans_back = words.CONNECTIVE.match(sentence) or (not is_first and words.PRONOUN.match(sentence))
            is_long_enough = len(_WORD.findall(sentence)) >= _MIN_WORDS
            if is_long_enough and not leans_back and _is_quotable(sentence, _MAX_SENTENCE_LENGTH):
                yield _Passage(sentence, form)
            is_first = is_first and (form is not _Form.PARAGRAPH or not is_long_enough)


def _points(passages: Sequence[_Passage], title: str) -> str:
    """Join the list items that add something, those that tell of new work first."""
    candidates = []
    for text, form in passages:
        if form is _Form.ITEM and text.endswith(":") and len(_WORD.findall(text)) >= _MIN_WORDS:
            break  # the items under it hold only in the case that it names
        if form is _Form.PARAGRAPH and runs_on(text.removesuffix(":")):
            break  # the items under it only finish its sentence
        first = _SENTENCE_END.split(text)[0].rstrip(".。;； ")
        point = parse_subject(first).statement if words.TAGGED.match(first) else first
        # A branch's later commits mostly rework its earlier ones, and mean nothing once they are squashed.
        stands = form is _Form.ITEM or (form is _Form.SQUASHED and (words.NEW_WORK.match(point) or is_vague(title)))
        candidates += [point] if stands and _is_meaningful(point) and not words.UPKEEP_TAG.match(first) else []
    known, chosen = _stems(title), list[str]()
    for point in sorted(candidates, key=lambda each: not words.NEW_WORK.match(each)):
        if len(chosen) < _MAX_POINTS and 2 * len((stems := _stems(point)) - known) > len(stems):
            chosen.append(point)
            known |= stems
    return "; ".join(chosen)


def _is_meaningful(point: str) -> bool:
    is_statement = len(_WORD.findall(point)) >= _MIN_POINT_WORDS and " " in point if point.isascii() else len(point) > 5
    is_chore = words.HOUSEKEEPING.search(point) or is_vague(point)
    return is_statement and not is_chore and _is_quotable(point, _MAX_POINT_LENGTH)


def _is_quotable(text: str, longest: int) -> bool:
    if len(text) > longest or _is_unclosed(text) or runs_on(text) or words.STATE_BEFORE.search(text):
        return False
    outside_code = _CODE_SPAN.sub("code", text)
    return not (words.NOT_PROSE.search(outside_code) or words.ASIDE.search(outside_code))


def _is_unclosed(text: str) -> bool:
    return any(text.count(mark) % 2 for mark in '`"') or any(text.count(a) != text.count(b) for a, b in ("()", "“”"))


def _is_measurement(sentence: str) -> bool:
    return bool(words.QUANTITY.search(sentence) and words.GAIN.search(sentence) and not words.HOPE.search(sentence))


def _stems(text: str) -> set[str]:
    return {stem(word) for word in _WORD.findall(text.lower()) if word not in words.FILLER}
