"""Parse the message of a merge commit, as git and the common hosts write it."""

import re
from typing import NamedTuple

from bot.analysis.messages import body_lines, split_message

_MAX_TITLE_LENGTH = 500
_MAX_BODY_LENGTH = 1000
_NUMBER = r"(?P<number>\d{1,9})"
# The first that matches wins. Where one has no title, the body begins with it.
_REQUESTS = tuple(
    map(
        re.compile,
        (
            rf"Merge pull request #{_NUMBER} (?:in \S+ )?from (?:(?P<owner>[^/\s]+)/)?(?P<branch>\S+)",
            rf"Merge pull request '(?P<title>.*)' \(#{_NUMBER}\) from (?P<branch>\S+)",
            rf"Merged in (?P<branch>\S+) \(pull request #{_NUMBER}\)",
            rf"(?:Auto merge|Rollup merge) of #{_NUMBER} - (?P<owner>[^:\s]+):(?P<branch>[^,\s]+)",
            r"Merge branch '(?P<branch>[^']+)' into '(?P<target>[^']+)'",
        ),
    )
)
_PLAIN = re.compile(
    r"Merge (?P<remote>remote(?:-tracking)? )?branch(?:es)? '(?P<branch>[^']+)'(?:.*? into (?P<target>\S+))?",
    re.IGNORECASE,
)
# People type before git's own words: "bump version, merge branch 'devel'".
_AFTER_A_TITLE = re.compile(r"(?!Merge )(?P<title>.+?)[,;:.] [Mm]erge(?P<rest> (?:pull request #\d|branch ').*)")
_TITLED_REQUEST = re.compile(r"\(#\d+\)$|^Merged PR|^Merge (?:commit from fork|pull request from GHSA)")
_UNTITLED = re.compile(
    r"(?:auto\w* )?merg(?:e|ed|ing)\b(?! commit from fork| pull request from GHSA| PR \d+:)", re.IGNORECASE
)


class MergeMessage(NamedTuple):
    branch: str | None = None
    """The branch that was merged, without its remote or owner."""
    target: str | None = None
    owner: str | None = None
    """Whose copy of the repository held the branch of a pull request."""
    is_request: bool = False
    message: str | None = None
    """What it says of the work, as a squashed commit would: `Title (#7)`, then the start of the body."""


def parse_merge(message: str) -> MergeMessage:
    subject, body = split_message(message)
    if typed := _AFTER_A_TITLE.fullmatch(subject):
        merge = parse_merge(f"Merge{typed['rest']}\n\n{typed['title']}\n\n{body}")
        return merge._replace(message=merge.message or _squashed(typed["title"], body))
    if request := next(filter(None, (pattern.match(subject) for pattern in _REQUESTS)), None):
        found = request.groupdict()
        title, body = (found["title"], body) if "title" in found else split_message(body)
        title = f"{title} (#{found['number']})" if "number" in found else title
        return MergeMessage(found["branch"], found.get("target"), found.get("owner"), True, _squashed(title, body))
    if plain := _PLAIN.match(subject):
        return MergeMessage(plain["branch"].split("/", 1)[-1] if plain["remote"] else plain["branch"], plain["target"])
    if _UNTITLED.match(subject):
        return MergeMessage()
    return MergeMessage(is_request=bool(_TITLED_REQUEST.search(subject)), message=_squashed(subject, body))


def _squashed(title: str, body: str) -> str:
    """Join a title to the first paragraphs of a body. Trailers are dropped, since they name people."""
    words = "\n".join(body_lines(body)).strip() if body else ""
    if len(words) > _MAX_BODY_LENGTH:
        words = words[:_MAX_BODY_LENGTH].rpartition("\n\n")[0]
    return f"{title.strip()[:_MAX_TITLE_LENGTH]}\n\n{words}".strip()
