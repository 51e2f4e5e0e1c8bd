"""Read a change's title, label and marks from what its authors wrote."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from bot.analysis.changes.history import HistoryCommit
from bot.analysis.kinds import is_vague, tagged_kind
from bot.analysis.messages import Subject, parse_subject, split_message, whole_subject
from bot.analysis.verbs import verb_of

_ADVISORY_ID = re.compile(r"\b(?:CVE-\d{4}-\d{4,}|GHSA(?:-\w{4}){3})\b")
_ADVISORY_MERGE = "Merge commit from fork"
_SECURITY_FIX = re.compile(
    r"\bsecurity (?:fix(?:es)?|patch)\b|\bfix\w* (?:\w+ ){0,3}(?:vulnerabilit|xss\b|sql injection)"
    r"|(?:修复|解决).{0,20}(?:安全|注入)漏洞|越权(?:问题|漏洞)",
    re.IGNORECASE,
)
_SECURITY_TAG = re.compile(r"(?:\w+[:/-] ?)?(?:security|sec|vuln|vulnerability|security[ -]fix)", re.IGNORECASE)
_BREAKING_TAG = re.compile(r"(?:\w+[:/-] ?)?(?:breaking|breaking[ _-]changes?|bc[ -]break(?:ing)?)", re.IGNORECASE)
_BREAKING_SUBJECT = re.compile(r"(?:\[[^\]]*\]\s*)*\w+(?:(?:\([^)]*\))?!|!\([^)]*\)):|💥|:boom:")
# Templates leave the heading in with nothing, "none" or "no" after it.
_BREAKING_FOOTER = re.compile(r"^BREAKING[ -]CHANGES?:\s*(?!(?i:none|no|n/?a)\W*$|#|<!--)\S", re.MULTILINE)
# These say nothing of where a change is.
_NO_LABEL = re.compile(
    r"misc|update|improve|change|all|maint|mnt|wip|draft|minor|main|master|svn|feature"
    r"|.*(?:\b\d\d|\d{3}|backport).*|\d+|v?\d*\.[\d.]*|(?:skip|no) \w+|\w+ skip|",
    re.IGNORECASE,
)
_CONTINUES_ITS_TAG = re.compile(r"(?:e\.g|i\.e)\b", re.IGNORECASE)
_RELEASE = re.compile(
    r"bump\w* (?:the )?version(?: to \S+)?|(?:(?:prepare|release|version|for) )*v?\d+\.\d\S*(?: release| stable)?",
    re.IGNORECASE,
)
_CHERRY_PICKS = re.compile(r"cherry.?pick", re.IGNORECASE)
_REMARK = re.compile(
    r"^(?:alright|ok(?:ay)?|great|nice|awesome|cool|perfect|thanks|thank you|lgtm|looks good)"
    r"(?:[,.!]| to me| for the| @)"
    r"|\b(?:I'm|I am|I'll|I will) (?:going to |now )?merg|^\W*(?::\w+: ?)?合并 ?(?:pr|分支|代码)",
    re.IGNORECASE,
)
# A dependency bot's body quotes other projects' advisories.
_ADVISORY_CHARACTERS = 600


class Marks(NamedTuple):
    security: bool
    breaking: bool


def request_title(commit: HistoryCommit) -> str | None:
    """Return the title of the pull request that brought a commit: GitHub's, or else its merge commit's."""
    titles = (commit.pull.title if commit.pull else "", merge_title(commit.merge_message or ""))
    return next((title for title in titles if title and parse_subject(title).statement), None)


def merge_title(message: str) -> str:
    return whole_subject(*split_message(message))


def names_a_release(title: str) -> bool:
    """Whether a title is only a version or its bump, which says nothing of the work that it brings."""
    return bool(_RELEASE.fullmatch(parse_subject(title).statement))


def is_a_roll_up_title(title: str) -> bool:
    """Whether a title says how work was brought together, as a release or by cherry-picking, and not what it is."""
    return names_a_release(title) or bool(_CHERRY_PICKS.match(title))


def says_nothing(title: str) -> bool:
    """Whether a pull request's title is vague, or a remark to its author. "Add app.web" is neither."""
    statement = parse_subject(title).statement
    is_empty = is_vague(statement) and not re.search(r"\.[a-z]", statement)
    return is_empty or is_a_roll_up_title(title) or bool(_REMARK.search(title))


def label_of(subject: Subject) -> str | None:
    """Return the part of the project that a subject names: its scopes, or tags that are no kind.

    In `update: README.md` the tag is kept too, as it is the only verb, and so is one that the statement continues.
    """
    scopes = filter(_can_be_a_label, subject.scopes)
    prefixes = filter(_is_a_label_and_no_kind, map(_without_kind, subject.prefixes))
    brackets = filter(_is_a_label_and_no_kind, subject.brackets)
    # A list of parts is kept whole, or the change would seem narrower than it is.
    if places := ", ".join(scopes) or ", ".join(prefixes) or next(brackets, None):
        return places
    verbs = (tag for tag in subject.prefixes if verb_of(tag) and is_vague(subject.statement))
    return next(chain(verbs, subject.prefixes if _CONTINUES_ITS_TAG.match(subject.statement) else ()), None)


def _without_kind(tag: str) -> str:
    """Drop the kind that opens a tag: `docs/parser` gives `parser`."""
    kind, _, place = tag.partition("/")
    return place if place and tagged_kind(kind) else tag


def _can_be_a_label(tag: str) -> bool:
    return not (_NO_LABEL.fullmatch(tag) or _BREAKING_TAG.fullmatch(tag))


def _is_a_label_and_no_kind(tag: str) -> bool:
    return _can_be_a_label(tag) and not (tagged_kind(tag) or _SECURITY_TAG.fullmatch(tag))


def marks_of(commits: Sequence[HistoryCommit], last: HistoryCommit) -> Marks:
    """Read the marks that authors declared in some commits, and in the merge and pull request of a change's last."""
    messages = [(commit.subject, commit.body) for commit in commits]
    subjects = [commit.parsed for commit in commits]
    tags: list[str] = []
    if last.merge_message:
        messages.append(split_message(last.merge_message))
    if last.pull:
        messages.append((last.pull.title, last.pull.body))
        tags += last.pull.labels
    subjects += [parse_subject(subject) for subject, _ in messages[len(commits) :]]
    tags += [tag for each in subjects for tag in (*each.prefixes, *each.brackets, *each.scopes)]
    return Marks(
        security=any(map(_SECURITY_TAG.fullmatch, tags)) or any(_declares_a_security_fix(*each) for each in messages),
        breaking=any(map(_BREAKING_TAG.fullmatch, tags)) or any(_declares_a_break(*each) for each in messages),
    )


def _declares_a_security_fix(subject: str, body: str) -> bool:
    names_an_advisory = _ADVISORY_ID.search(f"{subject}\n{body[:_ADVISORY_CHARACTERS]}")
    return subject.startswith(_ADVISORY_MERGE) or bool(names_an_advisory or _SECURITY_FIX.search(subject))


def _declares_a_break(subject: str, body: str) -> bool:
    return bool(_BREAKING_SUBJECT.match(subject) or ("BREAKING" in body and _BREAKING_FOOTER.search(body)))
