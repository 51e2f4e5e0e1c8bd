"""Answer about one change: what it is, who made it, when and why, its release, its cause and what became of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.analysis.importance import rank_changes
from bot.analysis.periods import day_label
from bot.analysis.search_terms import concepts_of, terms_of
from bot.questions.answer import Answer, AnswerList, Suggestion
from bot.questions.answers.context import AnswerContext
from bot.questions.answers.related import causes_of, released_backport, sequels_of, whole_change
from bot.questions.matching import Confidence, Found
from bot.questions.query import Action, Facet
from bot.questions.topic import Topic, is_path, is_reference
from bot.records import Commit, Kind
from bot.writing.details import quotation
from bot.writing.highlights import Highlight
from bot.writing.prose import Part, Prose, Span, bold, code, joined, listed, pluralize, prose, reference, strong
from bot.writing.titles import commit_title, marked_up

_LONG_QUOTATION, _SHORT_QUOTATION = 1500, 400
_MAX_FILES = 5
_MAX_OTHERS = 2
_MAX_REPOSITORIES = 5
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
    answer = replace(await tell(context, best, opening), approximate=bool(opening))
    if not others or context.query.facet in (Facet.CAUSE, Facet.LATER) or context.query.among:
        return answer
    also = AnswerList([context.line(commit) for commit in others], prose("Also close"))
    shas = [commit.sha for commit in others]
    return replace(answer, body=[*answer.body, also], shas=[*answer.shas, *shas], shown=[best.sha, *shas])


def _fits(topic: str, commit: Commit) -> bool:
    """Whether a follow-up's words are about the commit under discussion."""
    terms, concepts = " ".join(terms_of(f"{commit.subject}\n{commit.body}\n{commit.pull_body}")), Topic(topic).concepts
    return 2 * sum(concept.is_in(terms) for concept in concepts) >= len(concepts)


async def commits_referred_to(context: AnswerContext, typed: str) -> tuple[list[Commit], bool]:
    """Load the commits of a hash or a number, or else those that close or mention it. Says whether they are its own."""
    if (commits := await context.data.referred_to(context.query, typed)) or not typed.startswith("#"):
        return commits, True
    mentions = await context.data.mentioning(context.query, typed)
    return ([each for each in mentions if typed[1:] in issues_closed_by(each)] or mentions)[::-1], False


async def _by_reference(context: AnswerContext, typed: str) -> Answer:
    commits, is_direct = await commits_referred_to(context, typed)
    if not commits:
        return context.no_match()
    if is_direct:
        opening = ""
    elif typed[1:] in issues_closed_by(commits[0]):
        opening = f"{typed} was closed by this change: "
    else:
        opening = f"I see no pull request {typed}. It is mentioned in: "
    if len(names := list(dict.fromkeys(commit.repository for commit in commits))) > 1:
        choices = [Suggestion(name, f"what is {name} {typed}?") for name in names[:_MAX_REPOSITORIES]]
        return Answer(
            prose(f"{typed} is in ", listed(names), "; which do you mean?"), answered=False, suggestions=choices
        )
    query, main = context.query, commits[0]
    undoes = query.action is Action.REVERTED and main.kind is not Kind.REVERT
    alters = (
        query.action in (Action.REMOVED, Action.FIXED)
        and (main.kind is Kind.FEATURE or main.reverted)
        and query.facet is not Facet.WHY
    )
    if (undoes or alters) and query.facet is not Facet.CAUSE:  # "when was it backed out?" is about another change
        context = replace(context, query=replace(query, facet=Facet.LATER))
    return await tell(context, main, opening)


async def tell(context: AnswerContext, commit: Commit, opening: Part = "") -> Answer:
    """Say what a change is, quote its author, and give its history, release and files."""
    facet, commits = context.query.facet, await whole_change(context, commit)
    causes = await causes_of(context, commits)
    later = await sequels_of(context, commits, thorough=facet is Facet.LATER)
    backport = None if commits[0].release else await released_backport(context, commits[0])
    lead = _lead(context, commit, commits)
    facts = AnswerList([*_history(context, commits, causes, later), *_facts(context, commits, backport)])
    body = [*_own_words(context, list(dict.fromkeys([commit, *commits]))), facts]
    if facet is Facet.CAUSE and not causes:
        lead = prose(opening, lead, " Its message names no cause.")
        return Answer(lead, body, answered=False, focus=commit.sha)
    if facet is Facet.CAUSE:
        verb = "reverts" if commits[0].kind is Kind.REVERT else "names as its cause"
        lead = prose(lead, f" It {verb} ", listed([_named(context, each) for each in causes]), ".")
    related = {Facet.CAUSE: causes, Facet.WHY: causes, Facet.LATER: later}.get(facet, [])
    meant = related[0] if related and facet is not Facet.WHY else commit
    reverts = [each for each in later if each.kind is Kind.REVERT and facet is Facet.WHY]
    for other in reverts[:1] if meant is commit else [meant]:
        if words := _quoted(context, [other], _SHORT_QUOTATION):
            body.append(prose(reference(other), " said: “", marked_up(words), "”"))
    authors = map(context.author_of, commits if meant is commit else [meant, *commits])
    return Answer(
        prose(opening, lead),
        body,
        people=list({person.id: person for person in authors if person.listed}.values()),
        shas=list(dict.fromkeys(each.sha for each in (*commits, *related))),
        focus=meant.sha,
        occasion=context.occasion_of(meant),
    )


def _lead(context: AnswerContext, commit: Commit, commits: Sequence[Commit]) -> Prose:
    highlight = Highlight.of(rank_changes(commits)[:1], context.known.directory.name_of, with_detail=False)
    author = context.author_of(commits[0])
    landed = f"landed in {commit.repository} on {day_label(context.day_of(commit))}"
    links = joined([highlight.references[0], *highlight.marks], ", ")
    return prose(bold(highlight.heading), " (", links, f") by {author.anonymous or author.name}, {landed}.")


def _own_words(context: AnswerContext, commits: Sequence[Commit]) -> list[Prose | AnswerList]:
    facet = context.query.facet
    room = _SHORT_QUOTATION if facet in (Facet.WHO, Facet.WHEN, Facet.RELEASE) else _LONG_QUOTATION
    if words := _quoted(context, commits, room):
        return [prose("“", marked_up(words), "”")]
    return [prose("Its author wrote no more than the title.")] if facet is Facet.WHY else []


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


def _facts(context: AnswerContext, commits: Sequence[Commit], backport: Commit | None) -> Iterator[Prose]:
    main = commits[0]
    if release := context.known.releases.release(main.repository, (backport or main).release or ""):
        holding = filter(None, (release, context.known.releases.of_the_whole(main.repository, release)))
        dated = (f"in {each.name}, of {day_label(each.released_at.astimezone(context.zone))}" for each in holding)
        yield prose(
            strong("First released"),
            " ",
            ", and then ".join(dated),
            prose(", as the backport ", reference(backport)) if backport else "",
        )
    elif context.known.releases.has_any(main.repository):
        yield prose(
            strong("Not yet released"), " from this branch: no tag holds it, and I do not see backports on others"
        )
    if closed := list(dict.fromkeys(number for commit in commits for number in issues_closed_by(commit))):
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


def issues_closed_by(commit: Commit) -> list[str]:
    return _CLOSES.findall(f"{commit.subject}\n{commit.body}\n{commit.pull_body}")
