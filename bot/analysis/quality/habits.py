"""What one commit shows by itself."""

import re

from bot.analysis.files import Role, role_of
from bot.analysis.messages import body_points, parse_subject
from bot.records import Commit

REVIEWABLE_LINES = 400

_TEMPLATE_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MEASUREMENT = re.compile(
    r"""
    (?<![a-z\d./_%-]) -? \d[\d,]* (?:\.\d+)? \ ?
    (?: [%％倍] (?![0-9a-f]{2}|\|[^\ ])  # not an escape in a URL, or a pasted progress bar
      | [x×] (?![\w×]|\ ?\d|\ ?[a-z]\d)  # a factor, but not 8x8 or 8x H100
      | (?:[nuµμm]?s|secs?|seconds|minutes|fps|qps|rps|[gt]flops|times\ (?:faster|less|fewer|smaller)) \b
      | [a-z]+/s(?:ec)? \b
      | [kmg]i?b? \ ? (?:->|→|=>|to) \ ? ~? \d[\d.]* \ ? [kmg]i?b \b  # a size is a result only beside another
      | [kmg]i?b \ (?:less|smaller|saved)
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_reviewable(commit: Commit) -> bool:
    return commit.lines <= REVIEWABLE_LINES


def is_explained(commit: Commit) -> bool:
    """A body of trailers alone explains nothing."""
    return bool(commit.pull_request or parse_subject(commit.subject).pull_request or body_points(commit.body))


def is_accompanied(commit: Commit) -> bool:
    return any(role_of(change.path) in (Role.TEST, Role.DOCS) for change in commit.changes)


def stated_measurement(commit: Commit) -> str | None:
    match = _MEASUREMENT.search(f"{commit.subject}\n{_TEMPLATE_COMMENT.sub('', commit.body)}")
    return match[0] if match else None
