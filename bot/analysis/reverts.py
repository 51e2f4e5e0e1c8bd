"""Find the earlier commits that a message reverts, or names as the cause of a bug."""

import re
from typing import NamedTuple

from bot.analysis.messages import parse_subject
from bot.records import Commit

MIN_HASH_LENGTH = 7
_MAX_KEY_LENGTH = 200
_MAX_LINE_LENGTH = 1000
# Every sync reads every message, and few hold any of these, so the patterns below seldom run.
_HINTS = ("revert", "fixes:", "introduced", "caused", "regress", "broke")

_TARGET = r"""
    [ `(\[]* (?: (?:the|commit|pr|pull\ request|(?:\w+\ )?changes?\ (?:in|from)) [ :`(\[]* )*
    (?: (?:https?://[^/\s]+/)? [\w.-]+ / (?P<project>[\w.-]+) (?:/commit/|@|(?=\#|/pull/)) )?
    (?: (?:\#|gh-|/pull/) (?P<number>\d{1,9}) | (?P<hash>[0-9a-f]{7,40}) ) \b
"""
_REVERTS = re.compile(rf"(?:^\W*|\bthis\ (?:pr\ |commit\ )?|[:\]]\ ) revert(?:s|ed)?:? {_TARGET}", re.VERBOSE)
_BLAMES = re.compile(
    rf"""
    (?: ^fixes: (?=\ *[0-9a-f]{{7}})  # with a number, this closes an issue
      | \b (?:caused|broken?|regressed) \ (?:by|in|since|after)
      | \b regression \ (?:from|in|since|after|of)
      | \b (?:bug|regression|issue|error|problem|failure|crash|leak|typo|fix)(?:e?s)? \b [^.]{{0,80}}?
        introduced \ (?:by|in|with)
    ) {_TARGET}
    """,
    re.VERBOSE,
)
_QUOTED = re.compile(r"""^(?:\[[^\]]*\]\s*|\w+(?:\([^)]*\))?:\s*)*revert:?\s+["“](.+)["”]""", re.IGNORECASE)


class Cause(NamedTuple):
    reference: str
    """A hash or the start of one, `#12`, or a subject after a quotation mark."""
    reverted: bool
    project: str | None = None
    """The repository's name without its owner, who may have changed, where the message gives one."""

    @property
    def key(self) -> str:
        """The one of `keys_of` by which to find the commit that is meant."""
        return self.reference if self.reference[0] in '#"' else self.reference[:MIN_HASH_LENGTH]


def keys_of(commit: Commit) -> set[str]:
    """Return what a later message may call this commit."""
    numbers = (parse_subject(commit.subject).pull_request, commit.pull_request)
    return {commit.sha[:MIN_HASH_LENGTH], subject_key(commit.subject), *(f"#{number}" for number in numbers if number)}


def subject_key(subject: str) -> str:
    return '"' + subject.partition(" (#")[0][:_MAX_KEY_LENGTH]


def causes_named(subject: str, body: str) -> list[Cause]:
    text = f"{subject}\n{body}".lower()
    if not (hints := [hint for hint in _HINTS if hint in text]):
        return []
    lines = [line[:_MAX_LINE_LENGTH] for line in text.splitlines() if any(hint in line for hint in hints)]
    causes = [
        Cause(match["hash"] or f"#{match['number']}", pattern is _REVERTS, match["project"])
        for line in lines
        for pattern in (_REVERTS, _BLAMES)
        for match in pattern.finditer(line)
    ]
    # A squashed revert that was given a title of its own quotes the subject in its first item.
    item = body.partition("\n")[0].removeprefix("* ") if subject.lower().startswith("revert") else ""
    if quoted := _QUOTED.match(subject[:_MAX_LINE_LENGTH]) or _QUOTED.match(item[:_MAX_LINE_LENGTH]):
        if number := parse_subject(quoted[1]).pull_request:
            causes.append(Cause(f"#{number}", reverted=True))
        # Subjects repeat, so one is trusted only when the message has nothing better.
        elif not any(cause.reverted for cause in causes):
            causes.append(Cause(subject_key(quoted[1]), reverted=True))
    return list(dict.fromkeys(causes))
