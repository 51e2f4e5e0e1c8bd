"""Find the commits that prepared a release."""

import re
from collections.abc import Iterable
from datetime import timedelta

from bot.analysis.messages import parse_subject
from bot.records import Commit

_VERSION_NUMBER = re.compile(r"\d+(?:\.\d+)+(?:[-.]?[a-z][\w.]*\w|[a-z])?", re.IGNORECASE | re.ASCII)
_RELEASE_WORDS = re.compile(
    r"^\W*v?\d\S*\W*$|releas|version|bump|prepar|publish|changelog|^this is|^updates? for|发布|版本", re.IGNORECASE
)
_UNNUMBERED_RELEASE = re.compile(
    r"(?:bump|update|increment)\w* (?:the )?versions?\b|version bump|(?:prepar\w+ (?:\w+ ){0,3})?release$|更新版本号",
    re.IGNORECASE,
)
# These name a version too: one that is only begun, one that is proofread, or a dependency's.
_NOT_A_RELEASE = re.compile(
    r"\b(?:start\w*|begin|typos?|deprecat\w+|revert\w*|from|of|dependenc\w+|deps)\b", re.IGNORECASE
)
_MAX_RELEASE_LEAD = timedelta(days=1)


def release_commits(commits: Iterable[Commit]) -> list[Commit]:
    """Return, for each release that these commits prepared, the last that did. Commits come oldest first."""
    return list({(each.repository, each.release): each for each in commits if _prepares_its_release(each)}.values())


def _prepares_its_release(commit: Commit) -> bool:
    """Whether it landed in its release's last day, and speaks of releasing that version or an unnamed one."""
    if not commit.release_last_landed_at or commit.release_last_landed_at - commit.landed_at > _MAX_RELEASE_LEAD:
        return False
    subject = parse_subject(commit.subject)
    if commit.reverted or _NOT_A_RELEASE.search(subject.statement):
        return False
    if not (numbers := _VERSION_NUMBER.findall(commit.subject)):
        return bool(_UNNUMBERED_RELEASE.match(subject.statement))
    speaks_of_it = any(map(_RELEASE_WORDS.search, (subject.statement, *subject.prefixes, *subject.scopes)))
    return speaks_of_it and not set(numbers).isdisjoint(_VERSION_NUMBER.findall(commit.release or ""))
