"""The summary of one person's month."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.analysis.importance import most_important_first
from bot.records import Commit, Kind
from bot.writing.clauses import QUOTING, Clause
from bot.writing.effects import stated_effect
from bot.writing.lists import Item
from bot.writing.prose import Prose, joined, listed, prose, reference, sentence, spelt, strong
from bot.writing.related import related_fixes
from bot.writing.sentences import SummaryContext, focus, name_themes, narrate, tell
from bot.writing.spelling import marked_up
from bot.writing.themes import find_themes

_MIN_FOR_A_LEAD = 4
_MAINTENANCE = {
    Kind.REFACTOR: "refactoring",
    Kind.DOCS: "documentation",
    Kind.TEST: "tests",
    Kind.CI: "CI",
    Kind.BUILD: "the build",
    Kind.STYLE: "style",
}


class _Section(NamedTuple):
    label: str
    kind: Kind
    noun: str
    plural: str
    most_named: int


_SECTIONS = (
    _Section("Features", Kind.FEATURE, "feature", "features", 5),
    _Section("Fixes", Kind.BUG, "fix", "fixes", 5),
    _Section("Performance", Kind.PERFORMANCE, "performance change", "performance changes", 2),
)


class MonthlySummary(NamedTuple):
    paragraphs: tuple[Prose, ...]
    named: frozenset[str]
    """The commits that have a clause of their own."""


def summarize_month(commits: Sequence[Commit]) -> MonthlySummary:
    ranked = most_important_first(commits)
    context = SummaryContext.of(ranked)
    has_lead = len(ranked) >= _MIN_FOR_A_LEAD
    paragraphs = [focus(find_themes(ranked, 2), len(ranked), "the month", context)] if has_lead else []
    named: list[Commit] = []
    for section in _SECTIONS:
        if of_kind := [commit for commit in ranked if commit.kind is section.kind]:
            text, told = _section(section, of_kind, context)
            paragraphs.append(text)
            named += told
    if others := [commit for commit in ranked if all(commit.kind is not section.kind for section in _SECTIONS)]:
        label = "Also." if len(others) < len(ranked) else "Changes."
        # The less there was to tell above, the more room there is here.
        first, rest = _split(others, max(4 - len(named), 1))
        paragraphs.append(joined([strong(label), _maintenance(first, rest, context)]))
        named += first
    return MonthlySummary(tuple(filter(None, paragraphs)), frozenset(commit.sha for commit in named))


def _section(section: _Section, commits: Sequence[Commit], context: SummaryContext) -> tuple[Prose, Sequence[Commit]]:
    """The paragraph, and the commits that it tells one by one."""
    grouped: list[Item] = []
    if section.kind is Kind.BUG and (related := related_fixes(commits)):
        problems = prose(spelt(len(related.commits), "problem"), " in ", related.name)
        grouped = [Item(Clause("fixed", problems), context.cite(related.commits))]
        together = {commit.sha for commit in related.commits}
        commits = [commit for commit in commits if commit.sha not in together]
    first, rest = _split(commits, section.most_named - len(grouped))
    effect = () if section.kind is Kind.BUG else _effect(first, context)
    told = tell([*context.items(first), *grouped])
    return joined([strong(f"{section.label}."), told, effect, _the_rest(rest, section, context)]), first


def _split(commits: Sequence[Commit], most: int) -> tuple[Sequence[Commit], Sequence[Commit]]:
    """Naming one more is shorter than saying that there is one more."""
    return (commits, []) if len(commits) <= most + 1 else (commits[:most], commits[most:])


def _effect(commits: Sequence[Commit], context: SummaryContext) -> Prose:
    for commit in commits:
        if effect := stated_effect(commit):
            source = reference(commit, context.labels.get(commit.repository, ""))
            return sentence("The message of ", source, " reports “", marked_up(effect), "”")
    return ()


def _the_rest(commits: Sequence[Commit], section: _Section, context: SummaryContext) -> Prose:
    if not commits:
        return ()
    amount = spelt(len(commits), f"more {section.noun}", f"more {section.plural}")
    if themes := find_themes(commits, 2):
        link = "on" if sum(len(theme.commits) for theme in themes) == len(commits) else "including work on"
        return sentence(f"There were {amount}, {link} ", name_themes(themes, context=context))
    return sentence(f"There were {amount}", context.cite(commits))


def _maintenance(named: Sequence[Commit], rest: Sequence[Commit], context: SummaryContext) -> Prose:
    if not rest:
        return narrate(named, context)
    if len(named) > 1:
        more = sentence(f"Made {spelt(len(rest), 'more change')}", _areas(rest), context.cite(rest))
        return joined([narrate(named, context), more])
    everything = [*named, *rest]
    ((largest, citation),) = context.items(named)
    did = prose("was ", largest.rest) if largest.verb == QUOTING else largest.text
    amount = spelt(len(everything), "maintenance change")
    return sentence(f"Made {amount}", _areas(everything), "; the largest ", did, citation)


def _areas(commits: Sequence[Commit]) -> Prose:
    kinds = Counter(commit.kind for commit in commits if commit.kind in _MAINTENANCE).most_common(3)
    covered = sum(count for _, count in kinds)
    if covered <= len(commits) / 2:
        return ()
    share = "mostly" if covered < len(commits) else "all" if covered > 2 else "both" if len(kinds) == 1 else ""
    return prose(f", {share} in " if share else " in ", listed([_MAINTENANCE[kind] for kind, _ in kinds]))
