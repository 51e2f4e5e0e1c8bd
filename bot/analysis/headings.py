"""Decide whether a change's kind is sure enough to list it as a feature, a fix or a speed-up."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.analysis.changes.creations import is_a_sweep
from bot.analysis.files import Role, role_of
from bot.analysis.kinds import stated_kind, tagged_subject_kind
from bot.records import Change, Commit, FileChange, Kind
from config.vocabulary import headings as words

# A feature adds code: this many lines for each that it deletes, where its title says "add" and where it does not.
_STATED_GROWTH = 1.5
_UNSTATED_GROWTH = 4
# So much new code is a feature whatever the classifier guessed from a title that states no kind.
_OBVIOUS_GROWTH = 10
_MIN_OBVIOUS_FEATURE = 200
# Sizes, in added lines of source.
_FEW_LINES, _SMALL, _LARGE = 10, 20, 60
# A few lines of source beside so much documentation are only its help text or comments.
_MANY_LINES_OF_DOCS = 40
_MIN_EXPLANATION_LENGTH = 60
_INTERNAL = re.compile(r"(?:^|/)(?:internal|\w*utils?|helpers?)[/.]")


class _Evidence(NamedTuple):
    """What a change's words and files say of its kind."""

    title: str
    explanation: str
    worded: Kind | None
    is_tagged: bool
    files: Sequence[FileChange]
    source: Sequence[FileChange]
    added: int
    deleted: int

    @property
    def is_large(self) -> bool:
        return self.added >= _LARGE

    @property
    def is_mostly_new(self) -> bool:
        return self.is_large and self.added >= _UNSTATED_GROWTH * self.deleted

    @property
    def tells_of_a_fault(self) -> bool:
        """Whether anything but a tag or an opening "Fix" says that something was wrong."""
        return bool(words.GUARD.search(self.title) or words.FAULT.search(f"{self.title} {self.explanation}"))

    def touches(self, role: Role) -> bool:
        return any(role_of(file.path) is role for file in self.files)


def clear_kind(change: Change, main: Commit, files: Sequence[FileChange], source: Sequence[FileChange]) -> Kind | None:
    """Return a change's kind if its author's words and its files bear it out. The classifier's guess is not enough."""
    kind = change.kind
    if main.corrected:
        return kind
    worded = _worded_kind(change.title)
    tagged = (main.pull_title and tagged_subject_kind(main.pull_title)) or tagged_subject_kind(main.subject)
    added, deleted = sum(file.added for file in source), sum(file.deleted for file in source)
    if not (worded or tagged) and is_a_sweep(source):
        return None
    if not (worded or tagged) and added >= max(_OBVIOUS_GROWTH * deleted, _MIN_OBVIOUS_FEATURE):
        kind = Kind.FEATURE
    if source and not tagged and words.GAIN.search(change.title):
        kind = worded = Kind.PERFORMANCE
    if kind not in _IS_CLEAR:
        return kind
    explanation = f"{main.body} {main.pull_body}"
    evidence = _Evidence(change.title, explanation, worded, tagged is kind, files, source, added, deleted)
    is_doubtful = is_upkeep(change, files, source) or _may_be_upkeep(evidence)
    return kind if not is_doubtful and _IS_CLEAR[kind](evidence) else None


def _worded_kind(title: str) -> Kind | None:
    """Return the kind that a title's words state. Some open every one with "Fixed issue #7,"."""
    if match := words.AFTER_AN_ISSUE.match(title):
        return Kind.PERFORMANCE if words.OPTIMISES.search(match[1]) else stated_kind(match[1]) or Kind.BUG
    return (
        stated_kind(title)
        or (Kind.FEATURE if words.FIRST_VERSION.match(title) else None)
        or (Kind.BUG if words.ENDS_IN_FIX.search(title) else None)
    )


def _may_be_upkeep(evidence: _Evidence) -> bool:
    title = evidence.title
    if evidence.files and not (evidence.source or evidence.is_tagged):
        return True
    if evidence.is_large or (evidence.added >= _FEW_LINES and evidence.touches(Role.TEST)):
        return False
    is_suspect = words.MAY_BE_UPKEEP.search(title) or words.UPKEEP.search(title)
    return bool(words.UPKEEP_TERM.search(title) or (is_suspect and not words.FAULT.search(title)))


def _is_a_feature(evidence: _Evidence) -> bool:
    title, _, worded, is_tagged, files, source, added, deleted = evidence
    is_a_guard = added < _FEW_LINES and (words.GUARD.search(title) or words.FAULT.search(title))
    if is_a_guard or words.UNFINISHED.search(title) or (source and not _reaches_users(evidence)):
        return False
    if is_tagged:
        # Some tag all their work so. It must at least leave more code than it found, or add some lines beside the code.
        is_beside = not source and worded is Kind.FEATURE and sum(file.added for file in files) >= _FEW_LINES
        return worded is not Kind.BUG and (added > deleted or is_beside or not files)
    if worded:
        return worded is Kind.FEATURE and added >= max(_STATED_GROWTH * deleted, bool(files))
    return evidence.is_mostly_new and not words.REWORKS.match(title)


def _reaches_users(evidence: _Evidence) -> bool:
    """Whether there is a second sign of a feature, since people also "add" helpers, guards and comments."""
    is_internal = all(_INTERNAL.search(file.path) for file in evidence.source)
    return (
        evidence.added >= (_MIN_OBVIOUS_FEATURE if is_internal else _SMALL)
        or len(evidence.explanation) > _MIN_EXPLANATION_LENGTH
        or bool(words.CAPABILITY.search(evidence.title))
        or evidence.touches(Role.DOCS)
    )


def _is_a_fix(evidence: _Evidence) -> bool:
    title, worded = evidence.title, evidence.worded
    if evidence.files and not evidence.touches(Role.CODE):
        return evidence.tells_of_a_fault
    if evidence.is_tagged:
        if words.OPENS_NEW_WORK.match(title) or (not worded and words.ADDS_ANYWHERE.search(title)):
            return not evidence.is_large and evidence.tells_of_a_fault
        return not (worded is Kind.FEATURE and evidence.is_large)
    if words.MAY_OPEN_A_FIX.match(title):
        return not evidence.is_mostly_new and evidence.tells_of_a_fault
    # Rewording a comment or a name swaps lines one for one, and is called fixing too.
    if 0 < evidence.added == evidence.deleted and not (evidence.touches(Role.TEST) or evidence.tells_of_a_fault):
        return False
    # "Handle" opens features too.
    return worded is Kind.BUG and (not evidence.is_large or bool(words.SAYS_FIX.search(title)))


def _is_a_speed_up(evidence: _Evidence) -> bool:
    """Whether its words say so. Some give the tag to any improvement."""
    is_new_work = evidence.worded is Kind.FEATURE and evidence.is_large
    tells_of_speed = words.SPEED.search(f"{evidence.title} {evidence.explanation}")
    return evidence.worded is Kind.PERFORMANCE or bool(evidence.is_tagged and tells_of_speed and not is_new_work)


_IS_CLEAR = {Kind.FEATURE: _is_a_feature, Kind.BUG: _is_a_fix, Kind.PERFORMANCE: _is_a_speed_up}


def is_upkeep(change: Change, files: Sequence[FileChange], source: Sequence[FileChange]) -> bool:
    """Whether it is work on tests, docs or lint, which people also call adding and fixing."""
    roles = [role_of(file.path) for file in files]
    if roles and set(roles) <= {Role.DOCS, Role.TEST, Role.CI, Role.EXAMPLE, Role.HOUSEKEEPING}:
        return True
    written = sum(file.added for file in source)
    in_docs = sum(file.added for file, role in zip(files, roles, strict=True) if role is Role.DOCS)
    is_mostly_docs = 0 < written < _FEW_LINES and in_docs > _MANY_LINES_OF_DOCS
    is_labelled_so = (words.UPKEEP_OF_SOURCE if source else words.UPKEEP).fullmatch(change.label or "")
    topic = words.END_OF_OBJECT.split(change.title, maxsplit=1)[0]
    return is_mostly_docs or bool(is_labelled_so or words.UPKEEP.search(topic))
