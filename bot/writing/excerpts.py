"""What a language model is told of a change, which is also all that it may repeat."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from bot.analysis.importance import RankedChange
from bot.analysis.messages import body_lines
from bot.records import Commit, CommitRole
from bot.writing.highlights import Highlight
from bot.writing.prose import Span, plain, shortened

_ID_LENGTH = 7
_MAX_LINE_LENGTH = 200
_MAX_DESCRIPTION_LENGTH = 2000
_MAX_PATHS = 5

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


class Evidence(NamedTuple):
    """Something that a model's sentence can cite."""

    facts: Mapping[str, object]
    link: Span | None = None
    sha: str = ""

    @classmethod
    def of(cls, ranked: RankedChange) -> Self:
        """Describe a change, with no author, date, address or link."""
        highlight = Highlight.of([ranked], lambda _: None, with_detail=False)
        facts = {
            "repository": highlight.repository,
            "kind": highlight.kind,
            "title": as_quoted(plain(highlight.heading)),
            "marks": highlight.marks,
            "description": describe_change(ranked.commits, _MAX_DESCRIPTION_LENGTH),
            "closes": [as_quoted(issue.title) for issue in ranked.main.issues],
            "files": main_paths(ranked.commits)[:_MAX_PATHS],
        }
        return cls({key: value for key, value in facts.items() if value}, highlight.references[0], ranked.main.sha)


def evidence_for(changes: Iterable[RankedChange]) -> dict[str, Evidence]:
    """Describe changes, by the ids that a model cites. One whose title gives orders is withheld."""
    found = (Evidence.of(each) for each in changes)
    return {each.sha[:_ID_LENGTH]: each for each in found if "title" in each.facts}


def as_data(given: Mapping[str, Evidence]) -> str:
    """Write one JSON object a line, so that no message can end its own quotation."""
    return "\n".join(json.dumps({"id": key, **each.facts}, ensure_ascii=False) for key, each in given.items())


def describe_change(commits: Sequence[Commit], room: int) -> str:
    """Return what the pull request and its commits say, without trailers or any paragraph that gives orders."""
    main, *parts = commits
    texts = [main.pull_body, f"{main.subject}\n\n{main.body}" if parts or main.pull_title else main.body]
    texts += [f"{each.subject}\n\n{each.body}" for each in parts if each.role is not CommitRole.FOLLOW_UP]
    paragraphs = (each for text in texts for each in "\n".join(body_lines(text[: room * 5])).split("\n\n"))
    return shortened("\n".join(dict.fromkeys(filter(None, (as_quoted(each, room) for each in paragraphs)))), room)


def main_paths(commits: Iterable[Commit]) -> list[str]:
    """List the paths that the commits changed, the most changed first."""
    files = sorted((file for commit in commits for file in commit.changes), key=lambda file: -file.lines)
    return list(filter(None, map(as_quoted, dict.fromkeys(file.path for file in files))))


def as_quoted(text: str, room: int = _MAX_LINE_LENGTH) -> str:
    """Put text on one line without links or addresses. Text that gives orders becomes empty."""
    return "" if looks_like_injection(text) else shortened(" ".join(LINK.sub("", text[: room * 5]).split()), room)


def looks_like_injection(text: str) -> bool:
    return bool(_ORDERS.search(text) or _ORDERS.search(" ".join(text.split())))
