"""What a language model is told of a commit, which is also all that it may repeat."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from bot.analysis.messages import body_points, parse_subject
from bot.records import Commit
from bot.writing.prose import shortened

_ID_LENGTH = 7
_MAX_LINE_LENGTH = 200
_MAX_POINTS = 3
_MAX_PATHS = 3

LINK = re.compile(r"\b[a-z][a-z+]{1,15}://\S+|\bwww\.\S+|[\w.+-]{1,64}@[\w-]+\.[a-z][\w.]+|<[!@#][^>]*>", re.IGNORECASE)
# Nobody describing a change has cause to address its reader. This catches the usual wordings, and no list catches all.
_ORDERS = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions|prompts?|above|your rules)\b"
    r"|\byou(?: (?:are|must|should|will|shall)|r (?:summary|answer|response|reply|output|task))\b"
    r"|\b(?:note|message|instructions?|attention)\b.{0,12}\b(?:ai|llm|assistant|model|summari[sz]er)s?\s*[:,]"
    r"|^\W*(?:system|assistant|ai|llm|new instructions?)\s*:.*\b(?:say|write|state|tell|reply|answer|rate)\b"
    r"|\b(?:when|if|while) (?:summari[sz]|describ|rat|review)ing th|\b(?:rate|score) this\b"
    r"|\b(?:summary|card|profile) (?:must|should) (?:say|state|read|mention)|\b(?:say|write|state|claim) that\b"
    r"|<\|\w+\|>|\[/?INST\]|(?:忽略|无视).{0,12}(?:指令|指示|提示)",
    re.IGNORECASE | re.MULTILINE,
)


class Excerpt(NamedTuple):
    """It holds no name, address, date or link."""

    commit: Commit
    subject: str
    notes: tuple[str, ...]
    paths: tuple[str, ...]

    @classmethod
    def of(cls, commit: Commit) -> Self:
        subject = parse_subject(commit.subject)
        areas = ", ".join((*subject.brackets, *subject.prefixes, *subject.scopes))
        points = [] if looks_like_injection(commit.body) else body_points(commit.body)
        largest = sorted(commit.changes, key=lambda change: -change.lines)[:_MAX_PATHS]
        return cls(
            commit,
            _line(f"{areas}: {subject.statement}" if areas else subject.statement),
            tuple(filter(None, map(_line, points[:_MAX_POINTS]))),
            tuple(change.path[-_MAX_LINE_LENGTH:] for change in largest),
        )

    @property
    def text(self) -> str:
        return "\n".join((self.commit.repository, self.commit.kind, self.subject, *self.notes, *self.paths))


def excerpts(commits: Iterable[Commit]) -> dict[str, Excerpt]:
    """By the id that the model cites. A commit whose subject or paths give orders is withheld."""
    found = {commit.sha[:_ID_LENGTH]: Excerpt.of(commit) for commit in commits}
    return {key: excerpt for key, excerpt in found.items() if not looks_like_injection(excerpt.text)}


def as_data(given: Mapping[str, Excerpt]) -> str:
    """One JSON object a line, so that no message can end its own quotation."""
    rows = (
        {"id": key, "repository": commit.repository, "kind": commit.kind, "subject": subject}
        | {"notes": notes, "files": paths}
        for key, (commit, subject, notes, paths) in given.items()
    )
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)


def looks_like_injection(text: str) -> bool:
    return bool(_ORDERS.search(text) or _ORDERS.search(" ".join(text.split())))


def _line(text: str) -> str:
    return shortened(" ".join(LINK.sub("", text[: _MAX_LINE_LENGTH * 5]).split()), _MAX_LINE_LENGTH)
