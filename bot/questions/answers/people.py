"""Questions whose answer is people: who knows something, who took part, who is new, who works alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from posixpath import commonpath, dirname

from bot.analysis.expertise import CommitRow, familiarity
from bot.analysis.periods import Period, day_label, month_label
from bot.questions.answer import Answer, AnswerList
from bot.questions.answers.context import MAX_LISTED, AnswerContext, rest_of
from bot.records import Person
from bot.writing.prose import Prose, cite, code, joined, pluralize, prose, reference, strong

_MAX_EXPERTS = 5
_MAX_NAMED = 30
_NEW_FOR = timedelta(days=90)


async def experts(context: AnswerContext) -> Answer:
    if not (entries := await context.entries()):
        return replace(context.nothing(), value=None)
    everyone, ranked = context.authors_of(entries), by_familiarity(context, entries)
    lines = []
    for person, own in ranked:
        latest = cite(await context.data.commits(own[-1:]))
        size = f"{context.amount(len(own))}, {pluralize(sum(entry.lines for entry in own), 'line')}"
        lines.append(
            prose(strong(person.name), f" · {size}, the latest in {month_label(context.day_of(own[-1]))}", latest)
        )
    basis = f"{context.amount(len(entries))} by {pluralize(len(everyone), 'person', 'people')}"
    lead = prose(f"Ask {ranked[0][0].name} first. Going by the depth and recency of {basis}", context.scope(), ":")
    return replace(context.answer(lead, entries, AnswerList(lines)), people=[person for person, _ in ranked])


def by_familiarity(context: AnswerContext, entries: Sequence[CommitRow]) -> list[tuple[Person, list[CommitRow]]]:
    """Return the few who know the subject of some commits best, with their own."""
    # Moving or reformatting a file teaches nothing about it.
    writers = context.by_person(entry for entry in entries if entry.lines) or context.by_person(entries)
    # Measured from the subject's own latest commit, so that the order does not drift while nothing lands.
    return sorted(writers, key=lambda pair: -familiarity(pair[1], entries[-1].second))[:_MAX_EXPERTS]


async def contributors(context: AnswerContext) -> Answer:
    if not (entries := await context.entries()):
        return context.nothing()
    everyone = context.by_person(entries)
    shown = everyone[:_MAX_NAMED]
    latest = await context.data.commits([own[-1] for _, own in shown])
    names = [prose(person.name, cite([commit])) for (person, _), commit in zip(shown, latest, strict=True)]
    lead = f"{pluralize(len(everyone), 'person', 'people')} landed {context.amount(len(entries))}"
    body = prose(joined([*names, *rest_of(len(everyone), len(shown))], ", "), ".")
    answer = context.answer(prose(lead, context.scope(), ". By name, each with their latest:"), entries, body)
    return replace(answer, value=len(everyone), people=[person for person, _ in everyone])


async def newcomers(context: AnswerContext) -> Answer:
    """With no period, those of the ninety days up to the latest commit."""
    if not (history := await context.data.entries(replace(context.query, period=None, kinds=()))):
        return context.nothing()
    last_day = context.day_of(history[-1])
    period = context.query.period or Period(last_day - _NEW_FOR + timedelta(1), last_day)
    context = replace(context, query=replace(context.query, period=period))
    firsts = [own[0] for _, own in context.by_person(history) if period.start <= context.day_of(own[0]) <= period.end]
    if period.releases:
        released = {entry.id for entry in await context.data.entries(replace(context.query, kinds=()))}
        firsts = [entry for entry in firsts if entry.id in released]
    firsts.sort(key=lambda entry: (entry.second, entry.sha))
    lines = [
        joined([strong(context.author_of(commit).name), day_label(context.day_of(commit)), reference(commit)], " · ")
        for commit in await context.data.commits(firsts[:_MAX_NAMED])
    ]
    who = pluralize(len(firsts), "person", "people") if firsts else "Nobody"
    lead = prose(f"{who} landed a first commit", context.scope(), ":" if firsts else ".")
    answer = context.answer(lead, firsts, AnswerList([*lines, *rest_of(len(firsts), _MAX_NAMED)]), value=len(firsts))
    return replace(answer, people=list(map(context.author_of, firsts)))


async def sole_authors(context: AnswerContext) -> Answer:
    """Files that exist now and that one person alone has ever changed, gathered into folders."""
    person = context.person
    whole = replace(context.query, person=None, period=None, kinds=())
    if person and not whole.repositories:
        theirs = {key for alias in person.aliases for key in alias.repositories}
        whole = replace(whole, repositories=tuple(sorted(theirs)))
    context = replace(context, query=replace(context.query, period=None, kinds=()))
    history = await context.data.entries(whole)
    by_id = {entry.id: entry for entry in history}
    owner = {entry.id: key for key, own in context.by_owner(history).items() for entry in own}
    areas: dict[tuple[int, str, str], dict[str, list[CommitRow]]] = defaultdict(dict)
    for file in await context.data.files(whole, history):
        authors = set(map(owner.__getitem__, file.edits))
        if file.growth > 0 and len(authors) == 1 and (person is None or person.id in authors):
            areas[authors.pop(), file.repository, dirname(file.path)][file.path] = [by_id[key] for key in file.edits]
    ordered = [areas[key] for key in sorted(areas, key=lambda key: (-sum(map(len, areas[key].values())), key))]
    shown = [await _area(context, files) for files in ordered[:MAX_LISTED]]
    total = sum(map(len, ordered))
    lead = f"Only {person.name if person else 'one person'} has changed {'each of ' * (total > 1 and not person)}"
    lead = (
        f"{lead}{pluralize(total, 'file')}" if total else f"I found no file that {lead[0].lower()}{lead[1:].rstrip()}"
    )
    lines = AnswerList([*(line for _, line in shown), *rest_of(len(ordered), len(shown), "more folders")])
    behind = {entry.id for files in ordered for own in files.values() for entry in own}
    rests_on = [entry for entry in history if entry.id in behind]
    answer = context.answer(prose(lead, context.scope(), ". The most worked on:" if total else "."), rests_on, lines)
    return replace(answer, value=total, people=answer.people or list({who.id: who for who, _ in shown}.values()))


async def _area(context: AnswerContext, files: dict[str, list[CommitRow]]) -> tuple[Person, Prose]:
    entries: Sequence[CommitRow] = sorted(
        {entry for own in files.values() for entry in own}, key=lambda e: (e.second, e.sha)
    )
    author = context.author_of(entries[0])
    size = prose(pluralize(len(files), "file"), ", ", pluralize(len(entries), "commit"))
    latest = cite(await context.data.commits(entries[-1:]))
    place = code(commonpath(files) or "the top folder")
    return author, joined(
        [place, entries[0].repository, "" if context.person else author.name, prose(size, latest)], " · "
    )
