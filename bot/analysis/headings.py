"""Decide whether a change's kind is sure enough to list it as a feature, a fix or a speed-up."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.analysis.changes.creations import is_a_sweep
from bot.analysis.files import Role, role_of
from bot.analysis.kinds import stated_kind, tagged_subject_kind
from bot.records import Change, Commit, FileChange, Kind

# A feature adds code: this many lines for each that it deletes, where its title says "add" and where it does not.
_STATED_GROWTH = 1.5
_UNSTATED_GROWTH = 4
_MIN_UNSTATED_FEATURE = 60
# So much new code is a feature whatever the classifier guessed from a title that states no kind.
_OBVIOUS_GROWTH = 10
_MIN_OBVIOUS_FEATURE = 200
# A few lines of source beside this many times as much documentation are only its help text or comments.
_MAX_DOCS_SHARE = 4
_FEW_LINES = 10

# What a title is about ends where it starts to say where, when or why.
_END_OF_OBJECT = re.compile(
    r" (?:for|to|in|on|when|with|from|by|if|after|before|so|that|which|and|as|of|during|while|using) |[,;，；]"
)
# Work on these changes nothing for a user of the project.
_UPKEEP = re.compile(
    r"""
    \b (?: lint(?:s|ers?|ing)? | clippy | mypy | pyright | flake8 | pylint | eslint | golint | govet | staticcheck
         | (?:compil\w+|build|deprecation|unused|vet)\ (?:\w+\ )?warnings? | type.ignores?
         | typ(?:e|ing)\ (?:annotation|hint)s? | docstrings? | doc\ strings?
         | deprecation\ (?:messages?|notices?) | code\ smells? | variable\ names?
         | javadocs? | godocs? | spelling | styling | grammar | wording | licen[sc]e\ headers? | copyright
         | test\ ?cases? | (?:unit|integration|e2e|flaky|failing|broken)\ ?tests? ) \b
    | \b (?: tests? | docs? | documentation | comments? | readme | tutorials? | examples? | demos? | benchmarks?
           | (?:benchmark|release|build|test)\ (?:suite|scripts?)
           | licen[sc]e | ci | build | coverage | warnings | imports ) $
    | ^ optimi[sz]\w+ (?: \ (?:the\ )? (?:logs?|logging|code|ui|styles?|layout|structure|messages?) )? $
    | 单元测试 | 测试(?:案例|用例) | 注释 | 文档 | (?:修复|消除|去除).{0,2}警告$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_UPKEEP_OF_SOURCE = re.compile(r"lint(?:ing)?|typos?|mypy|clippy|comments?", re.IGNORECASE)
_UNFINISHED = re.compile(r"^wip\b|\bwip$", re.IGNORECASE)
_AFTER_AN_ISSUE = re.compile(r"fix(?:e[sd])? (?:issue )?#\d+ ?[,，:-]? *(.+)", re.IGNORECASE)
_OF_SPEED = re.compile(r"^optimi[sz]|\bperf(?:ormance)?$|提升性能", re.IGNORECASE)
_MEASURED_GAIN = re.compile(
    r"^(?:reduc|cut|lower|improv|halv)\w* .*\b(?:time|latency|memory|throughput|allocations)\b.*\d ?[%x×]"
    r"|\d ?[%x×] (?:faster|speed-?up|less memory)",
    re.IGNORECASE,
)
_FIRST_VERSION = re.compile(r"initial (?:.+ )?(?:support|version of|implementation)\b", re.IGNORECASE)
# Adding one of these is a fix.
_ADDS_A_GUARD = re.compile(r"\b(?:(?:nil|null|none|bounds|sanity) ?checks?|missing)\b|丢失|缺失|遗漏", re.IGNORECASE)
# Chinese names the place before the verb.
_ADDS_ANYWHERE = re.compile(r"添加|新增|增加")
_OPENS_NEW_WORK = re.compile(r"(?:add|implement|introduce)(?:e?[ds])? ", re.IGNORECASE)
_SAYS_FIX = re.compile(r"fix|bug|修复|解决", re.IGNORECASE)
# These open a change of mind or a tidying as often as a fix, so the message must also tell of a fault.
_MAY_OPEN_A_FIX = re.compile(r"(?:do ?n[o']t|avoid|prevent|correct|ensure|make sure|stop)\b", re.IGNORECASE)
_TELLS_OF_A_FAULT = re.compile(
    r"\b(?:fix|bug|crash|panic|erro|exception|fail|leak|race|deadlock|hang|regress|wrong|incorrect|broke|overflow"
    r"|infinite|invalid|duplicate|close[sd]? #|resolve[sd]? #)",
    re.IGNORECASE,
)
_ENDS_IN_FIX = re.compile(r"\b(?:bug ?)?fix(?:es|ed)?$", re.IGNORECASE)


class _Evidence(NamedTuple):
    """What a change's title, tag and lines of source say of its kind."""

    worded: Kind | None
    is_tagged: bool
    added: int
    deleted: int

    @property
    def is_large(self) -> bool:
        return self.added >= _MIN_UNSTATED_FEATURE

    @property
    def is_mostly_new(self) -> bool:
        return self.is_large and self.added >= _UNSTATED_GROWTH * self.deleted


def clear_kind(change: Change, main: Commit, files: Sequence[FileChange], source: Sequence[FileChange]) -> Kind | None:
    """Return a change's kind if its author's words and its files bear it out. The classifier's guess is not enough."""
    kind = change.kind
    if main.corrected:
        return kind
    worded = (
        _after_an_issue(change.title)
        or stated_kind(change.title)
        or (Kind.FEATURE if _FIRST_VERSION.match(change.title) else None)
        or (Kind.BUG if _ENDS_IN_FIX.search(change.title) else None)
    )
    tagged = (main.pull_title and tagged_subject_kind(main.pull_title)) or tagged_subject_kind(main.subject)
    added, deleted = sum(file.added for file in source), sum(file.deleted for file in source)
    if not (worded or tagged) and is_a_sweep(source):
        return None
    if not (worded or tagged) and added >= max(_OBVIOUS_GROWTH * deleted, _MIN_OBVIOUS_FEATURE):
        kind = Kind.FEATURE
    if source and not tagged and _MEASURED_GAIN.search(change.title):
        kind = worded = Kind.PERFORMANCE
    if kind not in (Kind.FEATURE, Kind.BUG, Kind.PERFORMANCE):
        return kind
    has_no_code = files and not any(role_of(file.path) is Role.CODE for file in files)
    if is_upkeep(change, files, source) or (has_no_code and tagged is not kind):
        return None
    evidence = _Evidence(worded, tagged is kind, added, deleted)
    if kind is Kind.FEATURE:
        is_clear = _is_a_feature(change.title, evidence, files, source)
    elif kind is Kind.BUG:
        is_clear = _is_a_fix(change, main, evidence)
    else:
        is_clear = worded is kind or (evidence.is_tagged and not (worded is Kind.FEATURE and evidence.is_large))
    return kind if is_clear else None


def _is_a_feature(title: str, evidence: _Evidence, files: Sequence[FileChange], source: Sequence[FileChange]) -> bool:
    worded, is_tagged, added, deleted = evidence
    if _UNFINISHED.search(title) or (added < _FEW_LINES and _ADDS_A_GUARD.search(title)):
        return False
    if is_tagged:
        # Some tag all their work so. It must at least leave more code than it found, or add some lines beside the code.
        is_beside = not source and worded is Kind.FEATURE and sum(file.added for file in files) >= _FEW_LINES
        return worded is not Kind.BUG and (added > deleted or is_beside or not files)
    if worded:
        return worded is Kind.FEATURE and added >= max(_STATED_GROWTH * deleted, bool(files))
    return evidence.is_mostly_new


def _is_a_fix(change: Change, main: Commit, evidence: _Evidence) -> bool:
    title, worded = change.title, evidence.worded
    if evidence.is_tagged:
        adds = worded is Kind.FEATURE or (not worded and _ADDS_ANYWHERE.search(title))
        return not adds or (
            not evidence.is_large and (not _OPENS_NEW_WORK.match(title) or _describes_a_fault(change, main))
        )
    if _MAY_OPEN_A_FIX.match(title):
        return not evidence.is_mostly_new and _describes_a_fault(change, main)
    # "Handle" opens features too.
    return worded is Kind.BUG and (not evidence.is_mostly_new or bool(_SAYS_FIX.search(title)))


def _describes_a_fault(change: Change, main: Commit) -> bool:
    """Whether anything but a tag says that something was wrong."""
    told = f"{change.title} {main.body} {main.pull_body}"
    return bool(_ADDS_A_GUARD.search(change.title) or _TELLS_OF_A_FAULT.search(told))


def _after_an_issue(title: str) -> Kind | None:
    """Return the kind that follows "Fixed issue #7,", with which some open every subject."""
    if not (match := _AFTER_AN_ISSUE.match(title)):
        return None
    return Kind.PERFORMANCE if _OF_SPEED.search(match[1]) else stated_kind(match[1])


def is_upkeep(change: Change, files: Sequence[FileChange], source: Sequence[FileChange]) -> bool:
    """Whether it is work on tests, docs or lint, which people also call adding and fixing."""
    roles = [role_of(file.path) for file in files]
    if roles and set(roles) <= {Role.DOCS, Role.TEST, Role.CI, Role.EXAMPLE, Role.HOUSEKEEPING}:
        return True
    written = sum(file.added for file in source)
    in_docs = sum(file.added for file, role in zip(files, roles, strict=True) if role is Role.DOCS)
    is_mostly_docs = 0 < written < _FEW_LINES and in_docs > _MAX_DOCS_SHARE * _FEW_LINES
    is_labelled_so = (_UPKEEP_OF_SOURCE if source else _UPKEEP).fullmatch(change.label or "")
    return is_mostly_docs or bool(is_labelled_so or _UPKEEP.search(_END_OF_OBJECT.split(change.title, maxsplit=1)[0]))
