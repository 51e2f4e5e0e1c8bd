"""Find the commits that were reverted, landed again, or copied. Commits come with ancestors first."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from bot.analysis.changes.creations import is_source
from bot.analysis.changes.history import HistoryCommit
from bot.analysis.kinds import is_vague
from bot.analysis.reverts import MIN_HASH_LENGTH, Cause, causes_named, subject_key
from bot.analysis.text import stem
from bot.records import Kind

_CHERRY_PICKED = re.compile(r"\(cherry picked from commit ([0-9a-f]{40,64})\)")
_AGAIN = r"re-?(?:land|appl[yi]|introduc|submit|add|do)\w*"
_RELAND_MARK = re.compile(
    rf"^\W*{_AGAIN}(?: of)?\W+|\s*[(\[](?:{_AGAIN}|take|attempt|second|2nd|v\d)[^)\]]*[)\]]|\W+$", re.IGNORECASE
)
_RELAND_OF = re.compile(rf"\b{_AGAIN}:? (?:of |commit |PR )*(#\d+|[0-9a-f]{{7}})", re.IGNORECASE)
_ADDS = re.compile(r"(?:add(?:ed|s)? (?:an? )?|增加|新增|添加)了?(.+)", re.IGNORECASE)
_REMOVES = re.compile(
    r"(?:(?:remove[ds]?|drop(?:ped|s)?) (?:the )?|去掉|去除|移除|删除)了?(\S+ .+?|[^ -~].{3,}?)(?: again| for now)?",
    re.IGNORECASE,
)
_ROLLS_BACK = re.compile(r"(?:revert(?:s|ed)?|roll(?:ed)? ?back)(?: back)? to |回[滚退][到至]", re.IGNORECASE)
# How many commits back to look for what was undone without being named.
_UNDONE_WITHIN, _ROLLED_BACK_WITHIN = 30, 200
_MIN_SHARED_WORDS = 2
_MIN_RESTORED_FILES = 5
_PARTIAL = re.compile(r"\bpart(?:ial|ially|ly|s? of)\b", re.IGNORECASE)


@dataclass(slots=True)
class Reverts:
    reverted: set[HistoryCommit] = field(default_factory=set)
    """Those whose work is still undone."""
    relands: dict[HistoryCommit, list[HistoryCommit]] = field(default_factory=dict)
    """Each commit that brought work back, with the commits that first did it."""


def find_reverts(commits: Sequence[HistoryCommit]) -> Reverts:
    found = Reverts()
    causes = {commit: _reverted_causes(commit) for commit in commits}
    wanted = {cause.key for named in causes.values() for cause in named}
    earlier: defaultdict[str, list[HistoryCommit]] = defaultdict(list)
    undid: dict[HistoryCommit, list[HistoryCommit]] = {}
    undone: defaultdict[str, list[HistoryCommit]] = defaultdict(list)
    undone_paths: set[str] = set()
    for at, commit in enumerate(commits):
        targets = _targets(commit, causes[commit], earlier) or _unnamed_targets(commits, at)
        restored = [each for target in targets for each in undid.get(target, ())]
        if undone_paths and not targets and not undone_paths.isdisjoint(file.path for file in commit.files):
            restored = _landed_again(commit, undone, found.reverted)
        if restored:
            found.relands[commit] = restored
            found.reverted.difference_update(restored)
        elif targets:
            undid[commit] = [each for target in targets for each in found.relands.get(target, [target])]
            found.reverted.update(targets, undid[commit])
            for each in undid[commit]:
                undone_paths |= each.paths
                for key in (*_keys(each), _plain_statement(each)):
                    undone[key].append(each)
        for key in wanted.intersection(_keys(commit)) if wanted else ():
            earlier[key].append(commit)
    return found


def _reverted_causes(commit: HistoryCommit) -> list[Cause]:
    causes = [cause for cause in causes_named(commit.subject, commit.body) if cause.reverted]
    if not causes or _PARTIAL.search(commit.subject):
        return []
    # A rebase leaves the message naming a hash that never landed, and then the quoted subject must do.
    return list(dict.fromkeys([*causes, *(cause for cause in causes_named(commit.subject, "") if cause.reverted)]))


def _keys(commit: HistoryCommit) -> list[str]:
    """List what a later message may call a commit: by its hash, its merge's, its subject or its pull request."""
    own, merge = commit.sha[:MIN_HASH_LENGTH], (commit.merged_by or commit.sha)[:MIN_HASH_LENGTH]
    return [own, merge, subject_key(commit.subject), f"#{commit.pull_request}"]


def _targets(
    revert: HistoryCommit, causes: Sequence[Cause], earlier: dict[str, list[HistoryCommit]]
) -> list[HistoryCommit]:
    """Find what a revert undoes. One that is much smaller than what it names, or elsewhere, undoes none of it."""
    targets: list[HistoryCommit] = []
    for cause in causes:
        named = earlier.get(cause.key, [])
        if cause.reference.startswith('"'):
            named = [] if any(other.key in earlier for other in causes if other != cause) else named[-1:]
        added = sum(file.added for each in named for file in each.files if not file.left_out)
        shares_files = not revert.files or any(revert.paths & each.paths for each in named)
        if shares_files and (not revert.files or 2 * revert.lines >= added):
            targets += named
    return list(dict.fromkeys(targets))


def _unnamed_targets(commits: Sequence[HistoryCommit], at: int) -> list[HistoryCommit]:
    """Find what a commit undoes without naming it, from its edits and its words."""
    commit, statement = commits[at], commits[at].parsed.statement
    reverts, removes = commit.classification.kind is Kind.REVERT, _REMOVES.fullmatch(statement)
    if not (reverts or removes) or _PARTIAL.search(commit.subject):
        return []
    before = commits[max(at - _ROLLED_BACK_WITHIN, 0) : at][::-1]
    if _ROLLS_BACK.match(statement) and (rolled_back := _rolled_back(commit, before)):
        return rolled_back
    recent = before[:_UNDONE_WITHIN]
    # Within one branch, taking something out again is part of writing it.
    landed = (each for each in recent if not (commit.merged_by and each.merged_by == commit.merged_by))
    if removes and not reverts:
        return [each for each in landed if _adds(each, removes[1]) and _takes_back(commit, each)][:1]
    mirrored = [each for each in recent if _mirrors(commit, each)]
    return (mirrored or [each for each in landed if _describes(commit, each) and _takes_back(commit, each)])[:1]


def _mirrors(revert: HistoryCommit, commit: HistoryCommit) -> bool:
    """Whether a revert makes most of a commit's edits in reverse."""
    reversed_edits = {(file.path, file.deleted, file.added) for file in revert.files}
    return 2 * sum(file.lines for file in commit.files if file[:3] in reversed_edits) > commit.lines


def _adds(commit: HistoryCommit, what: str) -> bool:
    adds = _ADDS.fullmatch(commit.parsed.statement)
    return bool(adds and adds[1].lower() == what.lower())


def _describes(revert: HistoryCommit, commit: HistoryCommit) -> bool:
    """Whether most of the words after "Revert" are in a commit's subject."""
    said, done = ({*map(stem, re.findall(r"\w{4,}", each.parsed.statement.lower()))} for each in (revert, commit))
    return len(said & done) >= max(_MIN_SHARED_WORDS, len(said) / 2)


def _takes_back(revert: HistoryCommit, commit: HistoryCommit) -> bool:
    """Whether a revert deletes half as many lines as a commit added, from the same source files."""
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


def _landed_again(
    commit: HistoryCommit, undone: dict[str, list[HistoryCommit]], reverted: Container[HistoryCommit]
) -> list[HistoryCommit]:
    """Find the reverted commits that this one names as landing again, or whose subject it repeats."""
    keys = [_plain_statement(commit), *_RELAND_OF.findall(f"{commit.subject}\n{commit.body[:500]}")]
    named = [each for key in keys for each in undone.get(key, ()) if each in reverted]
    if not any(each.paths & commit.paths for each in named) or (len(keys) == 1 and is_vague(keys[0])):
        return []
    return list(dict.fromkeys(named))


def _plain_statement(commit: HistoryCommit) -> str:
    return _RELAND_MARK.sub("", commit.parsed.statement).lower()


def find_copies(
    commits: Sequence[HistoryCommit], relands: Container[HistoryCommit]
) -> dict[HistoryCommit, HistoryCommit]:
    """Map each cherry-picked or rebased copy to the commit that it repeats.

    Git keeps the author, the date and the message of a copy. One that `cherry-pick -x` marked may differ a little.
    """
    by_sha = {commit.sha: commit for commit in commits}
    copies = {}
    alike = defaultdict(list)
    for commit in (each for each in commits if each not in relands):
        marked = _CHERRY_PICKED.search(commit.body)
        if marked and (original := by_sha.get(marked[1])) and commit.lines <= 2 * original.lines:
            # A fix can reach the followed branch as a copy before its own branch is merged.
            first, later = sorted((original, commit), key=lambda each: each.landed_at)
            copies[later] = first
        elif commit.files:
            alike[commit.signer, commit.authored_at, commit.parsed.statement].append(commit)
    for group in (group for group in alike.values() if len(group) > 1):
        originals: dict[frozenset[tuple[str, int, int]], HistoryCommit] = {}
        for commit in sorted(group, key=lambda each: each.landed_at):
            original = originals.setdefault(frozenset(file[:3] for file in commit.files), commit)
            # A script can make two such commits in one second, but they then land together.
            if (original.landed_at, original.merged_by) != (commit.landed_at, commit.merged_by):
                copies[commit] = original
    return copies
