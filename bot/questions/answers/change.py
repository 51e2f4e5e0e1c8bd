"""Answer about one change: what it is, who made it, when and why, its release, its cause and what became of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from bot.analysis.importance import rank_changes, weighted_lines
from bot.analysis.periods import Period, day_label
from bot.analysis.reverts import causes_named, keys_of
from bot.analysis.search_terms import concepts_of, terms_of
from bot.questions.answer import Answer, AnswerList, Suggestion
from bot.questions.answers.context import MAX_LISTED, AnswerContext
from bot.questions.matching import Confidence, Found
from bot.questions.query import Action, Facet, Query
from bot.questions.topic import Topic, is_path, is_reference
from bot.records import Commit, CommitRole, Kind
from bot.writing.details import quotation
from bot.writing.highlights import Highlight
from bot.writing.prose import Part, Prose, Span, bold, code, joined, listed, plain, pluralize, prose, reference, strong
from bot.writing.titles import commit_title, marked_up

_LONG_QUOTATION, _SHORT_QUOTATION = 1500, 500
_MAX_FILES = 5
_MAX_OTHERS = 2
_MAX_REPOSITORIES = 5
_REGRESSION = re.compile(r"\b(?:regress\w*|introduced|broken?)\b[^.\n(#]{0,30}(#\d+)", re.IGNORECASE)
_SOON_AFTER = timedelta(days=90)
_CLOSES = re.compile(r"\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? (?:issue )?(?:#|\S+/issues/)(\d+)", re.IGNORECASE)


async def change(context: AnswerContext) -> Answer:
    query = context.query
    if is_reference(query.topic):
        return await _by_reference(context, query.topic)
    if is_path(query.topic) and (entries := await context.entries()):
        [commit] = await context.data.commits(entries[:1] if query.action is Action.ADDED else entries[-1:])
        which = "first" if query.action is Action.ADDED else "latest"
        return await tell(context, commit, prose(f"The {which} change to ", code(query.topic), ": "))
    if query.near and (same := await context.data.referred_to(query, query.near)) and _fits(query.topic, same[0]):
        return await tell(context, same[0])
    return await best_match(context, await context.data.find(query))


async def best_match(context: AnswerContext, found: Found) -> Answer:
    """Tell of the change that fits best. One that is too far off is only mentioned, and the question stays open."""
    if found.confidence is Confidence.NONE:
        return context.no_match([match.commit for match in found.matches[: 1 + _MAX_OTHERS]])
    best, *others = (match.commit for match in found.matches[: 1 + _MAX_OTHERS])
    opening = "" if found.confidence is Confidence.SURE else "No commit says quite that. The closest I found: "
    answer = await tell(context, best, opening)
    if not others or context.query.facet in (Facet.CAUSE, Facet.LATER) or context.query.among:
        return answer
    also = AnswerList([context.line(commit) for commit in others], prose("Also close"))
    shas = [commit.sha for commit in others]
    return replace(answer, body=[*answer.body, also], shas=[*answer.shas, *shas], shown=[best.sha, *shas])


def _fits(topic: str, commit: Commit) -> bool:
    """Whether a follow-up's words are about the commit under discussion."""
    terms, concepts = " ".join(terms_of(f"{commit.subject}\n{commit.body}\n{commit.pull_body}")), Topic(topic).concepts
    return 2 * sum(concept.is_in(terms) for concept in concepts) >= len(concepts)


async def _by_reference(context: AnswerContext, typed: str) -> Answer:
    commits, opening = await context.data.referred_to(context.query, typed), ""
    if not commits and typed.startswith("#"):
        mentions = await context.data.mentioning(context.query, typed)
        closing = [each for each in mentions if typed[1:] in _closed_by(each)]
        commits = (closing or mentions)[::-1]
        opening = (
            f"{typed} was closed by this change: "
            if closing
            else f"I see no pull request {typed}. It is mentioned in: "
        )
    if not commits:
        return context.no_match()
    if len(names := list(dict.fromkeys(commit.repository for commit in commits))) > 1:
        choices = [Suggestion(name, f"what is {name} {typed}?") for name in names[:_MAX_REPOSITORIES]]
        return Answer(
            prose(f"{typed} is in ", listed(names), "; which do you mean?"), answered=False, suggestions=choices
        )
    query, main = context.query, commits[0]
    undoes = query.action is Action.REVERTED and main.kind is not Kind.REVERT
    alters = (
        query.action in (Action.REMOVED, Action.FIXED) and main.kind is Kind.FEATURE and query.facet is not Facet.WHY
    )
    if (undoes or alters) and query.facet is not Facet.CAUSE:  # "when was it backed out?" is about another change
        context = replace(context, query=replace(query, facet=Facet.LATER))
    return await tell(context, main, opening)


async def tell(context: AnswerContext, commit: Commit, opening: Part = "") -> Answer:
    facet, commits = context.query.facet, await _whole_change(context, commit)
    highlight = Highlight.of(rank_changes(commits)[:1], context.known.directory.name_of, with_detail=False)
    author = context.author_of(commit if len(commits) == 1 else commits[0])
    by = author.anonymous or author.name
    lead = prose(
        opening,
        bold(highlight.heading),
        " (",
        joined([highlight.references[0], *highlight.marks], ", "),
        f") by {by}, landed in {commit.repository} on {day_label(context.day_of(commit))}.",
    )
    causes, later = await _causes(context, commits), await _later(context, commits)
    room = _SHORT_QUOTATION if facet in (Facet.WHO, Facet.WHEN, Facet.RELEASE) else _LONG_QUOTATION
    quoted = _quoted(context, list(dict.fromkeys([commit, *commits])), room)
    body: list[Prose | AnswerList] = [
        prose("“", marked_up(quoted), "”")
        if quoted
        else prose("Its author wrote no more than the title.")
        if facet is Facet.WHY
        else (),
        AnswerList([*_history(context, commits, causes, later), *_facts(context, commits)]),
    ]
    related = causes if facet in (Facet.CAUSE, Facet.WHY) else later if facet is Facet.LATER else []
    if facet is Facet.CAUSE and not causes:
        return Answer(
            prose("Its message names no cause. The change itself: ", lead), body, answered=False, focus=commit.sha
        )
    meant = related[0] if related and facet is not Facet.WHY else commit
    named = [meant, *commits] if meant is not commit else commits
    people = {person.id: person for person in map(context.author_of, named) if person.listed}
    if facet is Facet.CAUSE:
        verb = "reverts" if commits[0].kind is Kind.REVERT else "names as its cause"
        lead = prose(lead, f" It {verb} ", listed([_named(context, each) for each in causes]), ".")
    reverts = [each for each in later if each.kind is Kind.REVERT and facet is Facet.WHY]
    for other in [meant] if meant is not commit else reverts[:1]:
        if aim := _quoted(context, [other], _SHORT_QUOTATION):
            body.append(prose(reference(other), " said: “", marked_up(aim), "”"))
    return Answer(
        lead,
        list(filter(None, body)),
        people=list(people.values()),
        shas=list(dict.fromkeys(each.sha for each in (*commits, *related))),
        focus=meant.sha,
        occasion=context.occasion_of(meant),
    )


async def _whole_change(context: AnswerContext, commit: Commit) -> list[Commit]:
    """Return the commits of a commit's pull request, unless it was named by its own hash."""
    number = commit.change.pull_request if commit.change else None
    if number is None or (commit.sha.startswith(context.query.topic) and commit.role is not CommitRole.MAIN):
        return [commit]
    found = await context.data.referred_to(context.query, f"#{number}")
    return [each for each in found if each.change == commit.change] or [commit]


async def _causes(context: AnswerContext, commits: Sequence[Commit]) -> list[Commit]:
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
    return list(causes.values())[:_MAX_OTHERS]


async def _later(context: AnswerContext, commits: Sequence[Commit]) -> list[Commit]:
    """Load what reverts the change or blames it, and if that is the question, whatever else names it."""
    later = await context.data.naming_as_cause(commits[0])
    number = commits[0].change and commits[0].change.pull_request
    if number and context.query.facet is Facet.LATER:
        mentions = await context.data.mentioning(context.query, f"#{number}")
        later += [
            each
            for each in mentions
            if each.repository == commits[0].repository and each.landed_at > commits[0].landed_at
        ]
    if context.query.facet is Facet.LATER and not later:
        later = await _sequel(context, commits[0]) or await _fixes_soon_after(context, commits[0])
    return [each for each in dict.fromkeys(later) if each not in commits][:_MAX_OTHERS]


async def _sequel(context: AnswerContext, commit: Commit) -> list[Commit]:
    """Load the later change that removes what this one's title added, or that brings back what it reverted."""
    is_revert = commit.kind is Kind.REVERT
    _, _, subject = re.sub(r".*[:\]] ", "", plain(commit_title(commit))).partition(" ")
    since = Period(context.day_of(commit), context.known.today)
    action = Action.ADDED if is_revert else Action.REMOVED
    subject = re.sub(r"#\d+", "", subject)
    name = re.split(r" (?:for|to|in|with|when|from) ", subject)[0]
    found = await context.data.find(Query(period=since, topic=name, description=subject, action=action))
    sure = [match.commit for match in found.matches[:1] if found.confidence is Confidence.SURE]
    return [each for each in sure if each.repository == commit.repository and each.landed_at > commit.landed_at]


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
    return await context.data.commits(rows[:_MAX_OTHERS])


def _quoted(context: AnswerContext, commits: Sequence[Commit], room: int) -> str:
    query = context.query
    focus = concepts_of(query.hints.split() + ([] if is_reference(query.topic) else query.topic.split()))
    title = (commits[0].change and commits[0].change.title) or commits[0].subject
    parts = [f"{each.subject.rstrip('.')}." for each in commits] if len(commits) > 1 else []
    bodies = dict.fromkeys([*(body for each in commits for body in (each.pull_body, each.body)), *parts])
    return quotation(title, "\n\n".join(bodies), focus, room)


def _named(context: AnswerContext, commit: Commit) -> Prose:
    author = context.author_of(commit)
    links = joined(dict.fromkeys((reference(commit), Span(commit.sha[:7], commit.url))), ", ")
    return prose(
        commit_title(commit),
        " (",
        links,
        f") by {author.anonymous or author.name}, of {day_label(context.day_of(commit))}",
    )


def _history(
    context: AnswerContext, commits: Sequence[Commit], causes: Sequence[Commit], later: Sequence[Commit]
) -> Iterator[Prose]:
    for cause in causes if context.query.facet is not Facet.CAUSE else ():
        yield prose(
            strong("Reverts" if commits[0].kind is Kind.REVERT else "Names as its cause"), " ", _named(context, cause)
        )
    for each in later:
        yield prose(strong("Reverted by" if each.kind is Kind.REVERT else "Followed by"), " ", _named(context, each))
    if context.query.facet is Facet.LATER and not later and not commits[0].reverted:
        yield prose("I found no later commit that reverts, removes or names it")


def _facts(context: AnswerContext, commits: Sequence[Commit]) -> Iterator[Prose]:
    main = commits[0]
    if release := context.known.releases.release(main.repository, main.release or ""):
        holding = filter(None, (release, context.known.releases.of_the_whole(main.repository, release)))
        dated = (f"in {each.name}, of {day_label(each.released_at.astimezone(context.zone))}" for each in holding)
        yield prose(strong("First released"), " ", ", and then ".join(dated))
    elif context.known.releases.has_any(main.repository):
        yield prose(strong("Not yet released:"), " no release tag holds it")
    if closed := list(dict.fromkeys(number for commit in commits for number in _closed_by(commit))):
        links = [
            Span(f"#{number}", main.repository_url and f"{main.repository_url}/issues/{number}") for number in closed
        ]
        yield prose(strong("Closes"), " ", listed(links[:_MAX_FILES]))
    files = sorted((file for commit in commits for file in commit.changes), key=lambda file: -file.lines)
    if paths := list(dict.fromkeys(file.path for file in files)):
        more = [f"{len(paths) - _MAX_FILES:,} more"] if len(paths) > _MAX_FILES else []
        lines = pluralize(sum(commit.lines for commit in commits), "line")
        yield prose(
            strong("Changed"),
            f" {lines} in ",
            listed([*map(code, paths[:_MAX_FILES]), *more]),
            " (",
            Span(main.sha[:7], main.url),
            ")",
        )


def _closed_by(commit: Commit) -> list[str]:
    return _CLOSES.findall(f"{commit.subject}\n{commit.body}\n{commit.pull_body}")
