"""Takes a commit message apart: its tags, its statement, its body's points and its co-authors."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.analysis.text import fold
from bot.records import Signature

_BRACKETED = re.compile(r"[\[【]([^\[\]【】]{0,48})[\]】][\s:：,/-]*")
_PREFIX = re.compile(
    r"([\w./+*&,-]+(?: [\w./+*&,-]+){0,2}?)\s?(?:[(（\[]([^)）\]]*)[)）\]])?!?\s?(?:：|:(?![:/\d]))\s*"
)
_DECORATION = re.compile(r"(?::[a-z_]+:|[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]|[\s*•-])+")
_TICKET = re.compile(r"(?:[A-Z]{2,10}-\d{2,}|gh-\d+|#\d+)(?:\s*[:：-]\s*|\s+)")
_PULL_REQUEST = re.compile(r"\s*[(（]#(\d+)[)）]")
_CO_AUTHOR = re.compile(
    r"^[ \t>*-]*co-authored[- ]by:[ \t]*([^<>\n]*?)[ \t]*<([^<>\n]*)>", re.IGNORECASE | re.MULTILINE
)
_TRAILER = re.compile(
    r"[\w-]+-(?:by|id|with|to|on|url):|(?:cc|fixes|closes|resolves|refs?|see)\b:? *[#<h]", re.IGNORECASE
)
_BULLET = re.compile(r"(?:[*•-]|\d+[.)])\s+")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)", re.DOTALL)


class Subject(NamedTuple):
    """`[ci] feat(docker): Add an image (#7)` has the bracket `ci`, the prefix `feat` and the scope `docker`."""

    brackets: tuple[str, ...]
    prefixes: tuple[str, ...]
    scopes: tuple[str, ...]
    statement: str
    pull_request: int | None


def split_message(message: str) -> tuple[str, str]:
    """The first line and the rest."""
    subject, _, body = message.strip().partition("\n")
    return subject.strip(), body.strip()


@lru_cache(8192)
def parse_subject(subject: str) -> Subject:
    numbers = _PULL_REQUEST.findall(subject)
    rest = _PULL_REQUEST.sub("", subject) if numbers else subject
    brackets: list[str] = []
    prefixes: list[str] = []
    scopes: list[str] = []
    while True:
        if match := _BRACKETED.match(rest):
            brackets += _split_tags(match[1])
        elif match := _DECORATION.match(rest) or _TICKET.match(rest):
            pass
        elif len(prefixes) < 3 and (match := _PREFIX.match(rest)) and _is_tag(match[1]):
            prefixes += _split_tags(match[1])
            scopes += _split_tags(match[2] or "")
        else:
            break
        rest = rest[match.end() :]
    statement = " ".join(rest.split()).rstrip(".。 ")
    return Subject(tuple(brackets), tuple(prefixes), tuple(scopes), statement, int(numbers[-1]) if numbers else None)


def _is_tag(words: str) -> bool:
    """`docs, ci:` and `Bug fix:` are tags; `Add option:` starts a sentence."""
    return all(" " not in tag or tag.lower() in {"bug fix", "hot fix", "breaking change"} for tag in _split_tags(words))


def _split_tags(text: str) -> list[str]:
    return [tag for part in re.split(r"[,，&]", text) if (tag := part.strip())]


def body_points(body: str) -> list[str]:
    """What a body says was done: its bullets, as a squash lists them, or else its first sentence."""
    lines = [line.strip() for line in _COMMENT.sub("", body).splitlines()]
    lines = [line for line in lines if not _TRAILER.match(line) and not line.startswith(("#", "---", "- [", "|"))]
    if bullets := [line[match.end() :] for line in lines if (match := _BULLET.match(line))]:
        return list(dict.fromkeys(bullets))
    paragraph = "\n".join(lines).strip().partition("\n\n")[0]
    sentence = re.split(r"(?<=[.!?])\s+(?=[A-Z])|。", " ".join(paragraph.split()))[0]
    return [sentence] if sentence else []


def co_authors(message: str, author: Signature) -> list[Signature]:
    """Everyone named in a trailer, but for the author's own name under whatever address.

    Every line is scanned, since squashing leaves trailers where git's own parser does not look.
    """
    lines = "\n".join(line for line in message.splitlines() if "<" in line)
    named = (Signature(name.strip('"'), email.strip()) for name, email in _CO_AUTHOR.findall(lines))
    return list(dict.fromkeys(other for other in named if any(other) and fold(other.name) != fold(author.name)))
