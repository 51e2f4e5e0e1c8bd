"""The summary of one person's month."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.analysis.substance import most_substantial_first
from bot.records import Commit, Kind
from bot.writing.clauses import retell
from bot.writing.prose import Prose, cite, joined, listed, prose, sentence, spelt, strong
from bot.writing.sentences import focus, name_themes, narrate
from bot.writing.themes import find_themes

_FEWEST_FOR_A_LEAD = 4
_MAINTENANCE = {
    Kind.REFACTOR: "refactoring",
    Kind.DOCS: "documentation",
    Kind.TEST: "tests",
    Kind.CI: "CI",
    Kind.BUILD: "the build",
    Kind.STYLE: "style",
    Kind.REVERT: "reverts",
    Kind.CHORE: "upkeep",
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
    ranked = most_substantial_first(commits)
    has_lead = len(ranked) >= _FEWEST_FOR_A_LEAD
    paragraphs = [focus(find_themes(ranked, 2), len(ranked), "the month")] if has_lead else []
    named: list[Commit] = []
    for section in _SECTIONS:
        if of_kind := [commit for commit in ranked if commit.kind is section.kind]:
            first, rest = _split(of_kind, section.most_named)
            paragraphs.append(joined([strong(f"{section.label}."), narrate(first), _the_rest(rest, section)]))
            named += first
    if others := [commit for commit in ranked if commit.kind in _MAINTENANCE]:
        label = "Also." if named else "Changes."
        # The less there was to tell above, the more room there is here.
        first, rest = _split(others, max(4 - len(named), 1))
        paragraphs.append(joined([strong(label), _maintenance(first, rest)]))
        named += first
    return MonthlySummary(tuple(filter(None, paragraphs)), frozenset(commit.sha for commit in named))


def _split(commits: Sequence[Commit], most: int) -> tuple[Sequence[Commit], Sequence[Commit]]:
    """Naming one more is shorter than saying that there is one more."""
    return (commits, []) if len(commits) <= most + 1 else (commits[:most], commits[most:])


def _the_rest(commits: Sequence[Commit], section: _Section) -> Prose:
    if not commits:
        return ()
    amount = spelt(len(commits), f"more {section.noun}", f"more {section.plural}")
    if themes := find_themes(commits, 2):
        return sentence(f"Landed {amount}, including work on ", name_themes(themes))
    return sentence(f"Landed {amount}", cite(commits))


def _maintenance(named: Sequence[Commit], rest: Sequence[Commit]) -> Prose:
    if not rest:
        return narrate(named)
    if len(named) > 1:
        return joined([narrate(named), sentence(f"Made {spelt(len(rest), 'more change')}", _areas(rest), cite(rest))])
    everything = [*named, *rest]
    amount = spelt(len(everything), "maintenance change")
    return sentence(f"Made {amount}", _areas(everything), "; the largest ", retell(named[0]).text, cite(named))


def _areas(commits: Sequence[Commit]) -> Prose:
    kinds = Counter(commit.kind for commit in commits)
    if kinds.keys() == {Kind.CHORE}:
        return ()
    across = " in " if len(kinds) == 1 else " across " if len(kinds) <= 3 else ", mainly in "
    return prose(across, listed([_MAINTENANCE[kind] for kind, _ in kinds.most_common(3)]))
