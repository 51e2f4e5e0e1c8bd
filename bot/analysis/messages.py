"""Take a commit message apart: its tags, its statement, its body's points and its co-authors."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from string import digits
from typing import NamedTuple

from bot.analysis.identity.emails import parse_noreply
from bot.analysis.text import fold
from bot.analysis.verbs import verb_of
from bot.records import Signature
from config.vocabulary.english import PLAIN_VERBS

_BRACKETED = re.compile(r"(?:[\[【]([^\[\]【】]{0,48})[\]】]|\(([A-Za-z]\w{1,11})\)(?=[\s:]))[\s:：,/-]*")
_PREFIX = re.compile(
    r"([\w./+*&,-]+(?: [\w./+*&,-]+){0,2}?)!?\s?(?:[(（\[]([^)）\]]*)[)）\]](?:\([^)]*\))?)?!?"
    r"\s?(?:：|:(?![:/\d]|(?<=\w :)\w))\s*"
)
# Only a well-known tag may be set off so loosely: `fix:404 page`, `fix - crash`, `BUG 7799: crash`.
_LOOSE_PREFIX = re.compile(
    r"((?:bug|hot)?fix|bug|feat|feature|enh|docs?|chore|perf|refactor|tests?|ci|build|style)"
    r"(?::(?=\d)| :(?=\w)| [-–—] | ?#?\d+ ?(?::|：| -) )",
    re.IGNORECASE,
)
# A dash is a bullet unless it starts an option.
_DECORATION = re.compile(
    r"(?::[a-z_]+[:：]|[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff\s*•]|-(?!-[a-z]|[a-z]\b)|[+!=](?= [\w`]))+"
)
_TICKET = re.compile(
    r"(?:(?!(?:AES|CVE|GPT|ISO|PEP|RFC|SHA|UTF)-)[A-Z][A-Z\d]{1,9}-\d+|gh-\d+|[#!]\d+"
    r"|#I[A-Z\d]{4,5}|Merged PR \d+(?=:))"
    r"(?:\s*[:：|/–—-]\s*|[.,]?\s+)"
    r"|\d{1,2}(?:、|[.)] |\.(?=[\u3400-\u9fff]))"
)
_BRACKETED_TICKET = re.compile(r"[\[(](?!CVE-)[A-Z][A-Z\d]{1,9}-\d+[\])][\s:|-]*")
_STOCK_SUBJECT = re.compile(r"Merge commit from fork|Merge pull request from GHSA-|Squashed commit of the following")
# GitHub cuts a long subject, and gives the rest of it, or all of it, in the body.
_CUT = re.compile(r"(.+)…((?: \(#\d+\))*)")
# How `git merge --squash` introduces each commit.
_SQUASH_HEADER = re.compile(r"commit [0-9a-f]{40}|(?:Author|Date|Merge):")
_PULL_REQUEST = re.compile(r"\s?[(（]#(\d{1,9})[)）]")
_IN_ANOTHER_REPOSITORY = re.compile(r" ?\([\w.-]+/[\w.-]+#\d+\)$")
# The number inside the quotation marks is that of the pull request that was undone.
_ENDS_IN_A_REVERTED_SUBJECT = re.compile(r'\b(?:revert|reapply):? ".*"\W*$', re.IGNORECASE)
_LANDED_REQUEST = re.compile(r"^(?:Pull Request resolved|PR-URL): *\S+/pull/(\d{1,9})\b", re.MULTILINE)
_CO_AUTHOR = re.compile(r"^[ \t>*-]*co-authored[- ]by:([^<>\n]*)<([^<>\n]*)>", re.IGNORECASE | re.MULTILINE)
_TRAILER = re.compile(
    r"(?:[\w-]+-(?:by|id|with|to|on|url)|pull request resolved):|(?:cc|fixes|closes|resolves|refs?|see)\b:? *[#<h]",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|。")
_RUNS_ON = re.compile(r"(?:,| (?:an?|and|as|be|because|by|for|from|if|in|is|of|on|or|that|the|to|when|which|with))$")
_UNWRAPPED_LENGTH, _WRAPPED_LENGTH, _MAX_WRAPPED_LENGTH = 30, 60, 100
# As a change log opens each entry: `index.js: export the parser`.
_LABELLED = re.compile(r"[\w-]*[./][\w./-]+: ")
_MAX_PREFIXES = 3
_NOT_THE_AUTHORS = re.compile(r"#(?!\d)|---|- \[|[|>]")
_BULLET = re.compile(r"(?:[*•-]|\d+[.)])\s+")
# A label and a version or link, with which templates end: `Base commit: 4f2a9c1`.
_FOOTER = re.compile(r"[\w .-]{1,30}:(?: *(?:v?\d\S*|https?:\S*|[\da-f]{7,40}))?")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)", re.DOTALL)
_CHECKLIST = re.compile(
    r"^#+ .*check ?list.*(?:\n(?!#).*)*|^[ \t]*[*-] \[[ x]\].*(?:\n(?![*#-]).+)*", re.IGNORECASE | re.MULTILINE
)


class Subject(NamedTuple):
    """A parsed subject.

    `[ci] feat(docker): Add an image (#7)` has the bracket `ci`, the prefix `feat` and the scope `docker`.
    """

    brackets: tuple[str, ...]
    prefixes: tuple[str, ...]
    scopes: tuple[str, ...]
    statement: str
    pull_request: int | None


def split_message(message: str) -> tuple[str, str]:
    """Return the subject and the body. A subject that an editor wrapped is put on one line, as git does."""
    line, _, body = message.strip().partition("\n")
    subject = line.strip()
    while _is_wrapped(line.strip(), body):
        line, _, body = body.partition("\n")
        subject = f"{subject} {line.strip()}"
    return subject, body.strip()


def _is_wrapped(line: str, below: str) -> bool:
    is_full = _WRAPPED_LENGTH <= len(line) <= _MAX_WRAPPED_LENGTH and line[-1].isalnum()
    return is_full and below[:1].islower() and not (_LABELLED.match(below) or _TRAILER.match(below))


def whole_subject(subject: str, body: str) -> str:
    """Return the subject as its author meant it: finished where it runs on, and from the body where a tool wrote it."""
    if "…" in subject and (cut := _CUT.fullmatch(subject)):
        line = body.partition("\n")[0]
        whole = cut[1] + line[1:] if line.startswith("…") else line.removeprefix("* ")
        if whole.startswith(cut[1]):
            return whole + cut[2]
    if _STOCK_SUBJECT.match(subject):
        lines = body_lines(body)
        start = next((at for at, line in enumerate(lines) if line and not _SQUASH_HEADER.match(line)), None)
        # A squashed fix often begins with the test that shows the fault.
        items = (at for at, line in enumerate(lines) if line.startswith("* ") and not re.search(r"\btests?\b", line))
        start = next(items, start) if start is not None and lines[start].startswith("* ") else start
        return subject if start is None else _first_sentence(lines[start:])
    if subject.endswith((":", "：")) and not parse_subject(subject).statement and (points := body_points(body)):
        # Chinese is not wrapped, so each of its lines is a point, which a space would not set apart.
        opening = [line.rstrip("，；。") for line in takewhile(bool, body_lines(body))]
        is_a_list = not subject.isascii() and opening and not _BULLET.match(opening[0])
        return f"{subject} {'；'.join(opening) if is_a_list else points[0]}"
    is_unfinished = body[:1].islower() and not _LABELLED.match(body) and runs_on(subject)
    return _first_sentence([subject, *body_lines(body)]) if is_unfinished else subject


def runs_on(line: str) -> bool:
    """Whether a line ends where no sentence can."""
    return bool(_RUNS_ON.search(line))


def stands_alone(line: str, above: str) -> bool:
    """Whether a line is an item of a list without bullets, and not the rest of the line above."""
    if _LABELLED.match(line):
        return True
    both_open_with_verbs = all(verb_of(each.partition(" ")[0]) in PLAIN_VERBS for each in (above, line))
    was_wrapped = _WRAPPED_LENGTH <= len(above) <= _MAX_WRAPPED_LENGTH and not both_open_with_verbs
    starts_anew = line[0].isupper() or (len(above) < _UNWRAPPED_LENGTH and above[0].islower() and line[-1].isalnum())
    return starts_anew and (above[-1].isalnum() or above[-1] == "%") and not (was_wrapped or runs_on(above))


def _first_sentence(lines: Sequence[str]) -> str:
    """Join wrapped lines up to the end of the first sentence or list item."""
    text = _BULLET.sub("", lines[0], count=1) if _BULLET.match(lines[0]) else lines[0]
    for above, line in pairwise(takewhile(bool, lines)):
        if _BULLET.match(line) or not (line[0].islower() or runs_on(above) or len(above) >= _WRAPPED_LENGTH):
            break
        text = f"{text} {line}"
    return _SENTENCE_END.split(text)[0]


@lru_cache(8192)
def parse_subject(subject: str) -> Subject:
    numbers = _PULL_REQUEST.findall(subject)
    rest = _IN_ANOTHER_REPOSITORY.sub("", _PULL_REQUEST.sub("", subject)) if "#" in subject else subject
    brackets: list[str] = []
    prefixes: list[str] = []
    scopes: list[str] = []
    while True:
        if match := _DECORATION.match(rest) or _TICKET.match(rest) or _BRACKETED_TICKET.match(rest):
            pass
        elif match := _BRACKETED.match(rest):
            brackets += _split_tags(match[1] or match[2] or "")
        elif match := _LOOSE_PREFIX.match(rest):
            prefixes.append(match[1])
        elif (":" in rest or "：" in rest) and (match := _PREFIX.match(rest)) and _is_tag(match[1], prefixes):
            prefixes += _split_tags(match[1])
            scopes += _split_tags(match[2] or "")
        else:
            break
        rest = rest[match.end() :]
    statement = " ".join(rest.split()).rstrip(".。 ")
    if numbers and _ENDS_IN_A_REVERTED_SUBJECT.search(subject):
        numbers = []
    return Subject(tuple(brackets), tuple(prefixes), tuple(scopes), statement, int(numbers[-1]) if numbers else None)


def landed_request(subject: str, body: str) -> int | None:
    """Return the number of the pull request that a commit landed: from a bot's trailer, else from its subject."""
    trailers = _LANDED_REQUEST.findall(body)
    return int(trailers[-1]) if trailers else parse_subject(subject).pull_request


def _is_tag(words: str, earlier: Sequence[str]) -> bool:
    """Whether the words before a colon are a tag.

    `docs, ci:` and `Bug fix:` are tags; `Add option:` starts a sentence. Chinese has no space to tell the two apart,
    so only its first can be a tag.
    """
    if len(earlier) >= _MAX_PREFIXES or not (words.isascii() or all(map(str.isascii, earlier))):
        return False
    return all(" " not in tag or tag.lower() in {"bug fix", "hot fix", "breaking change"} for tag in _split_tags(words))


def _split_tags(text: str) -> list[str]:
    return [tag for part in re.split(r"[,，&]", text) if (tag := part.strip())]


def body_points(body: str) -> list[str]:
    """Return what a body says was done: its opening sentence, then its bullets, as a squash lists them."""
    lines = body_lines(body)
    bullets = [line[match.end() :] for line in lines if (match := _BULLET.match(line))]
    opening = "\n".join(takewhile(lambda line: not _BULLET.match(line), lines)).strip().partition("\n\n")[0]
    sentence = _SENTENCE_END.split(" ".join(opening.split()))[0]
    only_introduces_them = bool(bullets) and sentence.endswith((":", "："))
    points = bullets if only_introduces_them else [sentence, *bullets]
    return [point for point in dict.fromkeys(points) if point and not _FOOTER.fullmatch(point)]


def body_lines(body: str) -> list[str]:
    """Return the author's own words, without code, tables, trailers or what a template put there."""
    lines = (line.strip() for line in _CHECKLIST.sub("", _COMMENT.sub("", body)).splitlines())
    return [line for line in lines if not _TRAILER.match(line) and not _NOT_THE_AUTHORS.match(line)]


def co_authors(message: str, author: Signature) -> list[Signature]:
    """Return everyone named in a trailer, but for the author's own name under whatever address.

    Every line is scanned, since squashing leaves trailers where git's own parser does not look.
    """
    if not (lines := "\n".join(line for line in message.splitlines() if "<" in line)):
        return []
    named = (Signature(name.strip().strip('"'), email.strip()) for name, email in _CO_AUTHOR.findall(lines))
    return list(dict.fromkeys(other for other in named if any(other) and not _is_the_author(other.name, author)))


def _is_the_author(name: str, author: Signature) -> bool:
    """Whether a trailer names the author. A squash is signed by their account, and names them as their git does."""
    given, _, family = fold(name).partition(" ")
    handle = "".join(filter(str.isalpha, fold(author.name)))
    is_account = " " not in author.name and bool(family and parse_noreply(author.email))
    is_their_handle = (len(given) > 2 and handle.startswith(given[:3])) or (len(family) > 3 and family in handle)
    is_numbered = len(given) > 2 and fold(author.name).rstrip(digits) == fold(name)
    return (is_account and is_their_handle) or is_numbered or _is_same_name(name, author.name)


def _is_same_name(one: str, other: str) -> bool:
    """Whether two names are equal, or differ only as "Alex Reed" does from "Alexander Reed"."""
    (short, _, surname), (full, _, theirs) = sorted(fold(each).partition(" ") for each in (one, other))
    return surname == theirs and (short == full or (bool(surname) and full.startswith(short) and len(short) > 2))
