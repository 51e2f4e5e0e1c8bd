"""Find the changes that belong with one: its cause, what became of it, and the backport that shipped it."""

import re
from collections.abc import Sequence
from datetime import timedelta

from bot.analysis.periods import Period
from bot.analysis.reverts import causes_named, keys_of
from bot.analysis.sizes import weighted_lines
from bot.questions.answers.context import MAX_LISTED, AnswerContext
from bot.questions.matching import Confidence
from bot.questions.query import Action, Query
from bot.questions.topic import is_reference
from bot.records import Commit, CommitRole, Kind
from bot.writing.prose import plain
from bot.writing.titles import commit_title

_MAX_RELATED = 2
_SOON_AFTER = timedelta(days=90)
_REGRESSION = re.compile(r"\b(?:regress\w*|introduced|broken?)\b[^.\n(#]{0,30}(#\d+)", re.IGNORECASE)
_BACKPORT = re.compile(r"back-?port|cherry.?pick", re.IGNORECASE)
_AFTER_THE_NAME = re.compile(r" (?:for|to|in|with|when|from) .*")


async def whole_change(context: AnswerContext, commit: Commit) -> list[Commit]:
    """Return the commits of a commit's pull request, unless it is a revert within one or was named by its own hash."""
    number = commit.change.pull_request if commit.change else None
    stands_apart = commit.sha.startswith(context.query.topic) or commit.kind is Kind.REVERT
    if number is None or (stands_apart and commit.role is not CommitRole.MAIN):
        return [commit]
    found = await context.data.referred_to(context.query, f"#{number}")
    return [each for each in found if each.change == commit.change] or [commit]


async def causes_of(context: AnswerContext, commits: Sequence[Commit]) -> list[Commit]:
    """Load what the change reverts, or names as the cause of its bug."""
    named = (cause for each in commits for cause in causes_named(each.subject, f"{each.body}\n{each.pull_body}"))
    references = [cause.reference for cause in named]
    references += [number for each in commits for number in _REGRESSION.findall(f"{each.subject}\n{each.body}")]
    causes: dict[str, Commit] = {}
    for typed in dict.fromkeys(references):
        if is_reference(typed):
            found = await context.data.referred_to(context.query, typed)
        else:
            rows = await context.data.entries(Query(topic=typed[1:], repositories=context.query.repositories))
            found = [each for each in await context.data.commits(rows[-MAX_LISTED:]) if typed in keys_of(each)]
        there = [each for each in found if each.repository == commits[0].repository]
        causes |= {each.sha: each for each in there[:1] if each not in commits}
    return list(causes.values())[:_MAX_RELATED]


async def sequels_of(context: AnswerContext, commits: Sequence[Commit], *, thorough: bool) -> list[Commit]:
    """Load what reverts the change or blames it. If `thorough`, also what names, removes or mends it."""
    main = commits[0]
    later = await context.data.naming_as_cause(main)
    if thorough:
        later += [each for each in await naming_it_later(context, main) if not _BACKPORT.search(each.subject)]
        later = later or await _undoing(context, main) or await _fixes_soon_after(context, main)
    return [each for each in dict.fromkeys(later) if each not in commits][:_MAX_RELATED]


async def released_backport(context: AnswerContext, commit: Commit) -> Commit | None:
    """Load the first backport of a commit that a release holds."""
    backports = (
        each for each in await naming_it_later(context, commit) if each.release and _BACKPORT.search(each.subject)
    )
    return next(backports, None)


async def naming_it_later(context: AnswerContext, commit: Commit) -> list[Commit]:
    """Load the later commits that name this one's pull request."""
    number = commit.change and commit.change.pull_request
    found = await context.data.mentioning(context.query, f"#{number}") if number else []
    return [each for each in found if each.repository == commit.repository and each.landed_at > commit.landed_at]


async def _undoing(context: AnswerContext, commit: Commit) -> list[Commit]:
    """Load the later change that removes or fixes what this one's title added, or that brings back what it reverted."""
    _, _, subject = re.sub(r".*[:\]] |#\d+", "", plain(commit_title(commit))).partition(" ")
    asked = Action.FIXED if context.query.action is Action.FIXED else Action.REMOVED
    query = Query(
        period=Period(context.day_of(commit) + timedelta(days=1), context.known.today),
        repositories=tuple(each.id for each in context.known.repositories if each.name == commit.repository),
        topic=_AFTER_THE_NAME.sub("", subject),
        description=subject,
        action=Action.ADDED if commit.kind is Kind.REVERT else asked,
    )
    found = await context.data.find(query)
    sure = [match.commit for match in found.matches[:1] if found.confidence is Confidence.SURE]
    return [each for each in sure if query.action is not Action.FIXED or each.kind is Kind.BUG]


async def _fixes_soon_after(context: AnswerContext, commit: Commit) -> list[Commit]:
    """Load the author's own fixes to the change's main file."""
    main_file, day = max(commit.changes, key=weighted_lines, default=None), context.day_of(commit)
    if main_file is None or not (author := context.author_of(commit)).listed:
        return []
    query = Query(person=author.id, period=Period(day, day + _SOON_AFTER), kinds=(Kind.BUG,), topic=main_file.path)
    rows = [
        row
        for row in await context.data.entries(query)
        if row.repository == commit.repository and row.landed_at > commit.landed_at
    ]
    return await context.data.commits(rows[:_MAX_RELATED])
