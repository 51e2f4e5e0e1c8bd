"""Figures: one, one against another, month by month, and why they are what they are."""

from collections import Counter
from dataclasses import replace
from datetime import date
from heapq import nlargest
from typing import NamedTuple

from bot.analysis.expertise import CommitRow
from bot.analysis.periods import Period, month_label
from bot.analysis.statistics import percentage
from bot.questions.answer import Answer, AnswerList, Suggestion
from bot.questions.answers.context import MAX_LISTED, AnswerContext, during, rest_of
from bot.questions.query import Intent, Measure
from bot.records import Kind
from bot.writing.nouns import KINDS
from bot.writing.prose import Prose, cite, joined, pluralize, prose, pull_reference, strong

_MAX_MONTHS = 24
_FROM_GITHUB = {Measure.REVIEWS: "reviews", Measure.PULL_REQUESTS: "pull requests"}
_LINE_VERBS = {Measure.LINES: "changed", Measure.ADDED: "added", Measure.DELETED: "deleted"}
_LINES_RULE = (
    "Lines are those added plus those deleted. Moving a file counts nothing, and neither do binary, lock, generated "
    "or vendored files."
)
_RULES = dict.fromkeys(_LINE_VERBS, _LINES_RULE) | {
    Measure.COMMITS: "A commit counts once, when it first reached a shared branch. Merges and co-authoring do not.",
    Measure.CO_AUTHORED: "These name the person in a Co-authored-by trailer, and are in no other figure.",
    Measure.FILES: "Each file counts once, under whatever names. Binary, lock, generated and vendored files do not.",
    Measure.MONTHS: "A month is active if at least one authored commit landed in it.",
    Measure.PEOPLE: "Everyone who authored a commit counts once, under whatever names and addresses. Bots do not.",
    Measure.SHARE: "Feature share is features divided by features plus fixes. Other kinds are left out.",
    Measure.REVIEWS: "Each merged pull request that the person reviewed counts once, dated by their first review.",
    Measure.PULL_REQUESTS: "A pull request counts for its author, when it was merged.",
}
_KIND_RULE = (
    "A commit’s kind comes from a correction, else its author’s tag, else its labels, else its words and paths."
)


class _Figure(NamedTuple):
    value: int | None
    statement: Prose
    entries: list[CommitRow]
    links: Prose = ()


async def count(context: AnswerContext) -> Answer:
    figure = await _figure(context)
    if figure.value is None and context.query.measure in _FROM_GITHUB:
        return never_read(_FROM_GITHUB[context.query.measure])
    cited = cite(await context.data.commits(figure.entries[::-1][:3])) if figure.entries else figure.links
    if len(figure.entries) > 3:
        cited = prose(cited[:-1], f" and {len(figure.entries) - 3:,} more)")
    answer = context.answer(prose(figure.statement, cited, "."), figure.entries, value=figure.value)
    if context.query.measure is Measure.PEOPLE:
        return replace(answer, people=[person for person, _ in context.by_person(figure.entries)])
    return answer


async def comparison(context: AnswerContext) -> Answer:
    query = context.query
    if not (query.period and query.against):
        return await _between_repositories(context)
    other = replace(context, query=replace(query, period=query.against))
    this, that = await _figure(context), await _figure(other)
    if this.value is None or that.value is None:
        lead = prose(this.statement, ". ", that.statement, ".")
        return (
            never_read(_FROM_GITHUB[context.query.measure])
            if query.measure in _FROM_GITHUB
            else context.answer(lead, [])
        )
    gap = this.value - that.value
    change = f"{abs(gap):,} {'more' if gap > 0 else 'fewer'}" if gap else "no change"
    lead = prose(this.statement, f", against {that.value:,}{during(query.against)}: {change}.")
    lines = [await _outline(context, query.period, this.entries), await _outline(context, query.against, that.entries)]
    both = sorted({*this.entries, *that.entries}, key=lambda entry: (entry.second, entry.sha))
    return context.answer(
        lead, both, AnswerList(lines), value=abs(gap) if query.want is Intent.DIFFERENCE else this.value
    )


async def _between_repositories(context: AnswerContext) -> Answer:
    query = context.query
    figures = [await _figure(replace(context, query=replace(query, repositories=(key,)))) for key in query.repositories]
    if query.measure in _FROM_GITHUB and any(figure.value is None for figure in figures):
        return never_read(_FROM_GITHUB[context.query.measure])
    entries = sorted(
        (entry for figure in figures for entry in figure.entries), key=lambda entry: (entry.second, entry.sha)
    )
    return context.answer(joined([prose(figure.statement, ".") for figure in figures]), entries)


async def months(context: AnswerContext) -> Answer:
    if not (entries := await context.entries()):
        return context.nothing()
    active = context.by_month(entries)
    shown = sorted(active, reverse=True)[:_MAX_MONTHS]
    lines = [await _outline(context, Period.month_of(month), active[month]) for month in shown]
    lead = prose(context.landed(len(entries)), f", over {pluralize(len(active), 'active month')}:")
    return context.answer(lead, entries, AnswerList([*lines, *rest_of(len(active), len(shown))]), value=len(active))


async def busiest(context: AnswerContext) -> Answer:
    """Or the quietest active month. Of two that are level, the later wins."""
    if not (entries := await context.entries()):
        return context.nothing()
    active = context.by_month(entries)
    by_lines = context.query.measure in _LINE_VERBS

    def size(month: date) -> int:
        return sum(entry.lines for entry in active[month]) if by_lines else len(active[month])

    month = (max if context.query.want is Intent.BUSIEST else min)(sorted(active, reverse=True), key=size)
    amount = pluralize(size(month), "line") if by_lines else context.amount(size(month))
    owner = f"{context.subject}’s" if context.person else "The"
    lead = prose(
        f"{owner} {context.query.want} active month", context.scope(), f" was {month_label(month)}, with {amount}."
    )
    answer = context.answer(lead, active[month], await context.listing(active[month][::-1], 5), value=size(month))
    return replace(answer, month=Period.month_of(month))


async def average(context: AnswerContext) -> Answer:
    figure = await _figure(context)
    if not figure.entries or figure.value is None:
        return await count(context)
    active = len(context.by_month(figure.entries))
    mean = round(figure.value / active, 1)
    lead = prose(figure.statement, f": {mean:g} a month, over {pluralize(active, 'active month')}.")
    return context.answer(lead, figure.entries, value=mean)


async def kinds(context: AnswerContext) -> Answer:
    if not (entries := await context.entries()):
        return context.nothing()
    lines = []
    last = {entry.kind: entry for entry in entries}
    for kind, number in Counter(entry.kind for entry in entries).most_common():
        latest = await context.data.commits([last[kind]])
        lines.append(prose(KINDS[kind].noun.amount(number), ", the latest" * (number > 1), cite(latest)))
    return context.answer(prose(context.landed(len(entries)), ":"), entries, AnswerList(lines), value=len(entries))


async def why(context: AnswerContext) -> Answer:
    query = context.query
    if query.topic.startswith("#"):
        context = replace(context, query=replace(query, kinds=()))
    figure = await _figure(context)
    if figure.value is None and query.measure in _FROM_GITHUB:
        return never_read(_FROM_GITHUB[context.query.measure])
    by_lines = query.measure in _LINE_VERBS
    ordered = sorted(figure.entries, key=lambda entry: -entry.lines) if by_lines else figure.entries[::-1]
    lines = [
        context.line(commit, pluralize(entry.lines, "line") if by_lines else f"{commit.kind}: {commit.kind_reason}")
        for entry, commit in zip(ordered, await context.data.commits(ordered[:MAX_LISTED]), strict=False)
    ]
    rules = joined([_RULES[query.measure], _KIND_RULE if query.kinds or query.measure is Measure.SHARE else ""])
    evidence = AnswerList([*lines, *rest_of(len(ordered), MAX_LISTED)])
    return context.answer(
        prose(figure.statement, figure.links, "."), figure.entries, rules, evidence, value=figure.value
    )


async def _figure(context: AnswerContext) -> _Figure:
    measure, who, scope = context.query.measure, context.subject, context.scope()
    if measure in _FROM_GITHUB:
        return await _pulls(context)
    if measure is Measure.SHARE:
        return await _share(context)
    entries = await context.entries()
    across = prose(f", in {context.amount(len(entries))}") if entries else ()
    if measure in _LINE_VERBS:
        value = sum(getattr(entry, measure) for entry in entries)
        return _Figure(value, prose(f"{who} {_LINE_VERBS[measure]} {pluralize(value, 'line')}", scope, across), entries)
    if measure is Measure.FILES:
        value = len(await context.data.files(context.query, entries))
        return _Figure(value, prose(f"{who} changed {pluralize(value, 'file')}", scope, across), entries)
    if measure is Measure.MONTHS:
        active = context.by_month(entries)
        span = f", from {month_label(min(active))} to {month_label(max(active))}" if len(active) > 1 else ""
        statement = prose(f"{who} landed {context.noun()}", scope, f" in {pluralize(len(active), 'month')}{span}")
        return _Figure(len(active), statement, entries)
    if measure is Measure.PEOPLE:
        value = len(context.authors_of(entries))
        statement = prose(f"{pluralize(value, 'person', 'people')} landed {context.amount(len(entries))}", scope)
        return _Figure(value, statement, entries)
    return _Figure(len(entries), context.landed(len(entries)), entries)


async def _share(context: AnswerContext) -> _Figure:
    """Feature share; or, asked of another kind, that kind's share of all commits."""
    wanted = context.query.kinds
    entries = await context.data.entries(replace(context.query, kinds=()))
    if wanted and Kind.FEATURE not in wanted:
        part = [entry for entry in entries if entry.kind in wanted]
        share = percentage(len(part), len(entries))
        return _Figure(share, prose(context.landed(len(part)), f", {share or 0}% of {len(entries):,} commits"), part)
    entries = [entry for entry in entries if entry.kind in (Kind.FEATURE, Kind.BUG)]
    features = sum(entry.kind is Kind.FEATURE for entry in entries)
    share = percentage(features, len(entries))
    both = f"{pluralize(features, 'feature')} and {pluralize(len(entries) - features, 'fix', 'fixes')}"
    result = ", so there is no feature share" if share is None else f", a feature share of {share}%"
    return _Figure(share, prose(f"{context.subject} landed {both}", context.scope(), result), entries)


async def _pulls(context: AnswerContext) -> _Figure:
    if (pulls := await context.data.pulls(context.query)) is None:
        return _Figure(None, (), [])
    verb = "reviewed" if context.query.measure is Measure.REVIEWS else "merged"
    links = joined([pull_reference(pull) for pull in pulls[::-1][:MAX_LISTED]], ", ")
    statement = prose(f"{context.subject} {verb} {pluralize(len(pulls), 'pull request')}", context.scope())
    return _Figure(
        len(pulls), statement, [], prose(" (", links, ", …" * (len(pulls) > MAX_LISTED), ")") if pulls else ()
    )


def never_read(what: str) -> Answer:
    lead = prose(f"I cannot tell: {what} come from GitHub, which I have not read for these repositories.")
    instead = Suggestion("Count commits instead", "and how many commits?")
    return Answer(lead, answered=False, suggestions=[instead])


async def _outline(context: AnswerContext, period: Period, entries: list[CommitRow]) -> Prose:
    tally = Counter(entry.kind for entry in entries)
    mix = [KINDS[kind].noun.amount(tally[kind]) for kind in (Kind.FEATURE, Kind.BUG) if not context.query.kinds]
    largest = await context.data.commits(nlargest(1, entries, key=lambda entry: entry.lines))
    lines = prose(pluralize(sum(entry.lines for entry in entries), "line"), cite(largest)) if entries else ()
    return joined([strong(period.label), context.amount(len(entries)), *(mix if entries else ()), lines], " · ")
