"""Find the commits that were reverted, landed again, or copied. Commits come with ancestors first."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from bot.analysis.changes.history import HistoryCommit
from bot.analysis.changes.unnamed_reverts import infer_targets
from bot.analysis.kinds import is_vague
from bot.analysis.reverts import MIN_HASH_LENGTH, Cause, causes_named, subject_key

_CHERRY_PICKED = re.compile(r"\(cherry picked from commit ([0-9a-f]{40,64})\)")
_AGAIN = r"re-?(?:land|appl[yi]|introduc|submit|add|do)\w*"
_RELAND_MARK = re.compile(
    rf"^\W*{_AGAIN}(?: of)?\W+|\s*[(\[](?:{_AGAIN}|take|attempt|second|2nd|v\d)[^)\]]*[)\]]|\W+$", re.IGNORECASE
)
_RELAND_OF = re.compile(rf"\b{_AGAIN}:? (?:of |commit |PR )*(#\d+|[0-9a-f]{{7}})", re.IGNORECASE)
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
        targets = _targets(commit, causes[commit], earlier) or infer_targets(commits, at)
        if targets and _PARTIAL.search(commit.subject):
            targets = []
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
    # Work can land again on a parallel branch, which comes before the revert in this order.
    reverted_at = {each: revert.landed_at for revert, targets in undid.items() for each in targets}
    for commit in commits if found.reverted else ():
        is_known = commit in reverted_at or commit in undid or commit in found.relands
        if not (is_known or undone_paths.isdisjoint(file.path for file in commit.files)):
            repeated = _landed_again(commit, undone, found.reverted)
            if restored := [each for each in repeated if reverted_at[each] < commit.landed_at]:
                found.relands[commit] = restored
                found.reverted.difference_update(restored)
    return found


def _reverted_causes(commit: HistoryCommit) -> list[Cause]:
    causes = [cause for cause in causes_named(commit.subject, commit.body) if cause.reverted]
    if not causes:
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
