"""Describe a repository's changes, and decide what each commit is to its change."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from bot.analysis.changes.branches import group_by_branch, without_misleading_merges
from bot.analysis.changes.creations import find_creations
from bot.analysis.changes.history import HistoryCommit
from bot.analysis.changes.reverts_and_copies import find_copies, find_reverts
from bot.analysis.changes.titles import label_of, marks_of, names_a_release, request_title, says_nothing
from bot.analysis.files import Role, role_of
from bot.analysis.kinds import is_vague, stated_kind, tagged_subject_kind
from bot.analysis.messages import parse_subject
from bot.records import Change, Classification, CommitRole, ExclusionReason, Kind

_COUNTED_KINDS = (Kind.FEATURE, Kind.BUG, Kind.PERFORMANCE)
_CORRECTION = re.compile(
    r"^(?:fixup|squash|amend)!|^(?:oops|whoops|forgot)\b"
    r"|\b(?:typos?|nits?|flake8|pep ?8|(?:previous|last|my) commit|merge conflicts?|after merg\w+)\b"
    r"|(?:^|\b(?:address\w*|appl\w+|incorporat\w+|implement\w*|respon\w+ to|per|from|after|following|based on|pr) )"
    r"(?:(?:the|some|more|code|pr|@?\w+'s) )*(?:review(?:er)?s?|feedback|suggestions?|comments?)"
    r"(?: (?:comments?|feedback|suggestions?|fixes|changes|from|by)\b|\W*$)"
    r"|\b(?:fix\w*|correct\w*|make|run|try) (?:\w+ ){0,2}"
    r"(?:tests?|ci|build|syntax|indent\w*|spacing|styl\w+|imports?|changelog|docs?|lint\w*(?: \w+)?|again)$",
    re.IGNORECASE,
)
_REMOVES = re.compile(r"(?:remove|drop|disable)(?:d|ped)? (?:the )?(\S+ \S+.*?)(?: for now| again)$")
_WITHDRAWN_WITHIN = 20
_CLOSES_AN_ISSUE = re.compile(r"\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? (?:issue )?(?:#|gh-)\d+", re.IGNORECASE)
_SQUASHED_SUBTREE = re.compile(r"Squashed '.*' (?:content from commit|changes from)")
_BULK = {
    ExclusionReason.IGNORED_BY_BLAME: Classification(Kind.STYLE, "it is listed in .git-blame-ignore-revs"),
    ExclusionReason.SUBTREE: Classification(Kind.CHORE, "it imports a squashed subtree"),
}


class CommitOutcome(NamedTuple):
    """What its place in history makes of a commit."""

    main: HistoryCommit
    """The main commit of its change."""
    role: CommitRole
    classification: Classification
    reverted: bool
    left_out: ExclusionReason | None


def find_changes(
    commits: Sequence[HistoryCommit], ignored_revs: Container[str] = (), *, is_whole: bool = True
) -> tuple[dict[HistoryCommit, Change], dict[HistoryCommit, CommitOutcome]]:
    """Return the changes by their main commit, and each commit's outcome.

    Commits come with ancestors first. Unless the history `is_whole`, nothing can be said to have been created.
    """
    commits = without_misleading_merges(commits)
    reverts = find_reverts(commits)
    copies = find_copies(commits, reverts.relands)
    originals = _first_originals(copies | {reland: restored[0] for reland, restored in reverts.relands.items()})
    changes: dict[HistoryCommit, Change] = {}
    outcomes: dict[HistoryCommit, CommitOutcome] = {}
    written: list[list[HistoryCommit]] = []
    for group in group_by_branch([commit for commit in commits if commit not in originals]):
        main, change = _describe(group, reverts.reverted, ignored_revs)
        changes[main] = change
        for commit, role in _roles(group, main, change.kind):
            left_out = _left_out(commit, ignored_revs)
            kind = _kind_in_change(commit, role, left_out, group)
            outcomes[commit] = CommitOutcome(main, role, kind, commit in reverts.reverted, left_out)
        if not (change.reverted or outcomes[main].left_out):
            written.append([main, *(commit for commit in group if commit is not main)])
    for commit, original in originals.items():
        outcomes[commit] = _repeated(commit, outcomes[original], is_copy=commit in copies)
    written.sort(key=lambda group: group[0].landed_at)
    added = {file.path for commit in commits for file in commit.files if file.moved_from or not file.deleted}
    for index, paths in find_creations(written if is_whole else (), added).items():
        changes[written[index][0]] = replace(changes[written[index][0]], created=tuple(paths))
    return changes, outcomes


def _first_originals(repeats: Mapping[HistoryCommit, HistoryCommit]) -> dict[HistoryCommit, HistoryCommit]:
    """Follow each copy of a copy to the first commit. Where messages point in a circle, one of them stands as first."""
    links = dict(repeats)
    for commit in repeats:
        chain = [commit]
        while (original := links.get(chain[-1])) and original not in chain:
            chain.append(original)
        links.pop(chain[-1], None)
        links |= dict.fromkeys(chain[:-1], chain[-1])
    return links


def _describe(
    group: Sequence[HistoryCommit], reverted: Container[HistoryCommit], ignored_revs: Container[str]
) -> tuple[HistoryCommit, Change]:
    """Choose a group's main commit, and describe the change."""
    title = request_title(group[-1])
    kind = stated_kind(title) if title and not names_a_release(title) else None
    statement = parse_subject(title or "").statement

    standing = _standing(group, reverted, ignored_revs)
    main = _main_commit(standing, statement, kind) if len(standing) > 1 else standing[0]
    # Whoever merges can replace the title with anything, such as thanks.
    is_titled = title and (not says_nothing(title) or is_vague(main.parsed.statement))
    is_cut_short = statement.endswith("…") and main.parsed.statement.startswith(statement[:-1])
    namers = [each for each in group if each.parsed.statement == statement]
    was_undone = namers and set(standing).isdisjoint(namers)
    subject = parse_subject(title) if title and is_titled and not (is_cut_short or was_undone) else main.parsed
    kind = _change_kind(main, kind, ignored_revs)
    marks = marks_of(group, group[-1])
    return main, Change(
        sha=main.sha,
        title=subject.statement or main.subject,
        label=label_of(subject),
        kind=kind,
        pull_request=group[-1].pull_request or main.pull_request,
        # Hardening a feature before it lands fixes nothing that anyone ran.
        security=marks.security and (kind is not Kind.FEATURE or marks_of([main], group[-1]).security),
        breaking=marks.breaking,
        reverted=main in reverted,
    )


def _standing(
    group: Sequence[HistoryCommit], reverted: Container[HistoryCommit], ignored_revs: Container[str]
) -> Sequence[HistoryCommit]:
    """Return the commits that can speak for a change: the reverted ones, if they are most of it or nothing is left."""
    if len(group) == 1:
        return group
    undone = [each for each in group if each in reverted]
    is_mostly_undone = 2 * sum(each.lines for each in undone) > sum(each.lines for each in group)
    undoing = [each for each in group if each.classification.kind is Kind.REVERT]
    if (is_mostly_undone and not undoing) or (undone and len({*undone, *undoing}) == len(group)):
        return undone
    kept = (each for at, each in enumerate(group) if not _is_withdrawn(each, group[at + 1 : at + _WITHDRAWN_WITHIN]))
    return [each for each in kept if each not in reverted and each.sha not in ignored_revs] or group


def _main_commit(commits: Sequence[HistoryCommit], statement: str, kind: Kind | None) -> HistoryCommit:
    """Choose the largest commit of the stated kind, by whoever the change is plainly from."""
    opener, largest = commits[0].signer, max(commits, key=lambda each: each.lines)
    # A maintainer's rework can outgrow the contribution that the pull request is named after.
    leads = {each.signer for each in commits if each.parsed.statement == statement}
    leads = leads or {opener} & {largest.signer}
    ranked = sorted(
        commits, key=lambda each: (each.signer not in leads, each.classification.kind is not kind, -_weight(each))
    )
    return next(filterfalse(_is_a_correction, ranked), ranked[0])


def _weight(commit: HistoryCommit) -> float:
    """Weigh a commit by its lines. Deletions, tests and docs count a quarter, as they often outgrow the work itself."""
    is_beside = commit.classification.kind in (Kind.TEST, Kind.DOCS)
    return sum(
        (file.added + file.deleted / 4) / (4 if is_beside or role_of(file.path) in (Role.TEST, Role.DOCS) else 1)
        for file in commit.files
        if not file.left_out
    )


def _is_withdrawn(commit: HistoryCommit, later: Sequence[HistoryCommit]) -> bool:
    """Whether a later commit of its branch says that it removes what this one's subject names."""
    removals = filter(None, (_REMOVES.match(each.parsed.statement.lower()) for each in later))
    return any(set(each[1].split()) <= set(commit.parsed.statement.lower().split()) for each in removals)


def _change_kind(main: HistoryCommit, stated: Kind | None, ignored_revs: Container[str]) -> Kind:
    own = main.classification.kind
    if main.corrected:
        return own
    if left_out := _left_out(main, ignored_revs):
        return _BULK[left_out].kind
    # "Add a guide" opens as a feature does, and its files know better.
    return stated if stated and own not in (Kind.DOCS, Kind.TEST, Kind.CI, Kind.BUILD) else own


def _roles(
    group: Sequence[HistoryCommit], main: HistoryCommit, kind: Kind
) -> Iterator[tuple[HistoryCommit, CommitRole]]:
    touched: set[str] = set()
    for index, commit in enumerate(group):
        if commit is main:
            yield commit, CommitRole.MAIN
        else:
            yield commit, CommitRole.FOLLOW_UP if index and _follows_up(commit, kind, touched) else CommitRole.PART
        touched |= commit.paths


def _follows_up(commit: HistoryCommit, change_kind: Kind, touched: set[str]) -> bool:
    """Whether a commit only corrects its change: by its wording, or as a fix to files that the change has touched."""
    kind = commit.classification.kind
    fixes = kind is Kind.REVERT or (kind is Kind.BUG and change_kind is not Kind.BUG)
    corrects = (fixes and not touched.isdisjoint(commit.paths)) or _is_a_correction(commit)
    return corrects and not _CLOSES_AN_ISSUE.search(f"{commit.subject}\n{commit.body}")


def _is_a_correction(commit: HistoryCommit) -> bool:
    """Whether a subject says nothing, or only that something was put right. "Add review reminders" does not."""
    if is_vague(commit.parsed.statement):
        return True
    match = _CORRECTION.search(commit.subject if "!" in commit.subject[:7] else commit.parsed.statement)
    return bool(match and (match[0].endswith("!") or stated_kind(commit.subject) is not Kind.FEATURE))


def _left_out(commit: HistoryCommit, ignored_revs: Container[str]) -> ExclusionReason | None:
    if commit.sha in ignored_revs:
        return ExclusionReason.IGNORED_BY_BLAME
    return (
        ExclusionReason.SUBTREE
        if "git-subtree-dir:" in commit.body and _SQUASHED_SUBTREE.match(commit.subject)
        else None
    )


def _kind_in_change(
    commit: HistoryCommit, role: CommitRole, left_out: ExclusionReason | None, group: Sequence[HistoryCommit]
) -> Classification:
    if left_out:
        return _uncounted(commit, _BULK[left_out])
    if role is CommitRole.FOLLOW_UP:
        return _uncounted(commit, Classification(Kind.CHORE, "it corrects its own change before that landed"))
    # A tag in the merge's title is the author's word too, and would be lost if no commit had its kind.
    if (
        role is CommitRole.MAIN
        and commit.merge_message
        and not (commit.corrected or tagged_subject_kind(commit.subject))
    ):
        tagged = tagged_subject_kind(request_title(commit) or "")
        if tagged and all(each.classification.kind is not tagged for each in group):
            return Classification(tagged, "its pull request’s title is tagged so")
    return commit.classification


def _repeated(commit: HistoryCommit, original: CommitOutcome, *, is_copy: bool) -> CommitOutcome:
    reason = "it repeats an earlier commit" if is_copy else "it lands reverted work again"
    return CommitOutcome(
        original.main,
        CommitRole.REPEAT if is_copy else CommitRole.RELAND,
        _uncounted(commit, Classification(Kind.CHORE, reason)),
        original.reverted,
        ExclusionReason.REPEATED if is_copy else None,
    )


def _uncounted(commit: HistoryCommit, instead: Classification) -> Classification:
    """Keep a commit out of the features and fixes, unless a user chose its kind."""
    return instead if commit.classification.kind in _COUNTED_KINDS and not commit.corrected else commit.classification
