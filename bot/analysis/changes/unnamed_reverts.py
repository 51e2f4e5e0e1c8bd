"""Work out what a commit undoes where it names no commit, from its edits and its words."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.analysis.changes.creations import is_source
from bot.analysis.changes.history import HistoryCommit
from bot.analysis.kinds import stated_kind
from bot.analysis.text import stem
from bot.records import Kind
from config.vocabulary import words_in

_REMOVES = re.compile(
    r"(?:(?:remove[ds]?|drop(?:ped|s)?) (?:the |support for )?|去掉|去除|移除|删除)了?(.+?)"
    r"(?: (?:functionality|feature|support))?(?: again| for now)?(?:\. .*)?",
    re.IGNORECASE,
)
# An item in a list of changes. One after an asterisk is more often a squashed commit that undid its own branch.
_REVERTS_IN_PASSING = re.compile(r"^- [Rr]evert(?:s|ed)? (.+(?:\n .+)*)", re.MULTILINE)
_ROLLS_BACK = re.compile(r"(?:revert(?:s|ed)?|roll(?:ed)? ?back)(?: back)? to |回[滚退][到至]", re.IGNORECASE)
# How many commits back to look.
_UNDONE_WITHIN, _ROLLED_BACK_WITHIN = 30, 200
_REMOVED_WITHIN = 30 * 24 * 3600
_FILLER = {stem(word) for word in words_in("a add added an and for in of support the to")}
_WORD_START = 7
_MIN_SHARED_WORDS = 2
_MIN_RESTORED_FILES = 5


def infer_targets(commits: Sequence[HistoryCommit], at: int) -> list[HistoryCommit]:
    """Find what the commit at an index undoes. Commits come with ancestors first."""
    commit, statement = commits[at], commits[at].parsed.statement
    reverts, removes = commit.classification.kind is Kind.REVERT, _REMOVES.fullmatch(statement)
    in_passing = _REVERTS_IN_PASSING.search(commit.body) if "evert" in commit.body else None
    if not (reverts or removes or in_passing):
        return []
    before = commits[max(at - _ROLLED_BACK_WITHIN, 0) : at][::-1]
    if _ROLLS_BACK.match(statement) and (rolled_back := _rolled_back(commit, before)):
        return rolled_back
    recent = before[:_UNDONE_WITHIN]
    undone = [each for each in recent if _takes_back(commit, each)]
    if reverts:
        mirrored = [each for each in recent if _mirrors(commit, each)]
        return (mirrored or [each for each in undone if _is_mostly_in(statement, each.parsed.statement)])[:1]
    if in_passing:
        return [each for each in undone if _is_mostly_in(each.parsed.statement, in_passing[1])][:1]
    earlier = (each for each in before[_UNDONE_WITHIN:] if commit.landed_at - each.landed_at <= _REMOVED_WITHIN)
    undone += (each for each in earlier if _takes_back(commit, each))
    return [each for each in undone if removes and _adds(each, removes[1])][:1]


def _mirrors(revert: HistoryCommit, commit: HistoryCommit) -> bool:
    """Whether a revert makes most of a commit's edits in reverse."""
    reversed_edits = {(file.path, file.deleted, file.added) for file in revert.files}
    return 2 * sum(file.lines for file in commit.files if file[:3] in reversed_edits) > commit.lines


def _adds(commit: HistoryCommit, what: str) -> bool:
    """Whether a commit is new work on source, and what is said to be removed is most of its subject."""
    named, own = _key_words(what), _key_words(commit.parsed.statement)
    if all(map(str.isascii, named)):
        is_named = named <= own and 3 * len(named) >= 2 * len(own)
    else:  # some pairs of characters straddle two words
        is_named = len(named & own) > max(len(named) / 2, len(own) / 3)
    is_new_work = stated_kind(commit.subject) in (Kind.FEATURE, None) and any(map(is_source, commit.files))
    return bool(named) and is_named and is_new_work and not _REMOVES.match(commit.parsed.statement)


def _key_words(text: str) -> set[str]:
    """Return the starts of a text's words, so that "auto-disposing" and "autodisposal" are one.

    Chinese has no spaces, and gives each pair of characters.
    """
    words = {stem(word)[:_WORD_START] for word in re.findall(r"[a-z\d]+", text.lower().replace("-", ""))}
    return (words - _FILLER) | set(re.findall(r"(?=([\u3400-\u9fff]{2}))", text))


def _is_mostly_in(text: str, other: str) -> bool:
    """Whether half of a text's longer words are in another."""
    words, others = ({*map(stem, re.findall(r"\w{5,}", each.lower()))} for each in (text, other))
    return len(words & others) >= max(_MIN_SHARED_WORDS, len(words) / 2)


def _takes_back(revert: HistoryCommit, commit: HistoryCommit) -> bool:
    """Whether a revert deletes half as many lines as a commit added, from the same source files."""
    if revert.merged_by and revert.merged_by == commit.merged_by:
        return False  # within one branch, taking something out again is part of writing it
    added = {file.path: file.added for file in [*filter(is_source, commit.files)] or commit.files}
    deleted = sum(min(file.deleted, added.get(file.path, 0)) for file in revert.files)
    return bool(deleted) and 2 * deleted >= sum(added.values())


def _rolled_back(revert: HistoryCommit, before: Sequence[HistoryCommit]) -> list[HistoryCommit]:
    """Find the commits since the point at which most of a revert's files had the lengths that it leaves them with.

    `before` holds the commits before it, the latest first.
    """
    growth = Counter({file.path: file.added - file.deleted for file in revert.files})
    edited: set[str] = set()
    restored, since = set[str](), 0
    for count, commit in enumerate(before, 1):
        for file in (file for file in commit.files if file.path in growth):
            growth[file.path] += file.added - file.deleted
            edited.add(file.path)
        if len(as_then := {path for path in edited if not growth[path]}) > len(restored):
            restored, since = as_then, count
    if len(restored) < max(_MIN_RESTORED_FILES, 0.75 * len(revert.files)):
        return []
    work = (each for each in before[:since] if each.classification.kind is not Kind.REVERT)
    undone = {each: sum(file.lines for file in each.files if file.path in restored) for each in work}
    return [each for each, lines in undone.items() if 2 * lines > each.lines]
