"""The two to four sentences at the top of a card."""

from collections import Counter
from collections.abc import Sequence
from datetime import tzinfo

from bot.analysis.periods import Period, month_label
from bot.analysis.substance import most_substantial_first
from bot.records import Commit, Kind
from bot.writing.clauses import retell
from bot.writing.prose import Prose, cite, joined, listed, plain, prose, sentence, spelt
from bot.writing.sentences import focus, narrate
from bot.writing.themes import find_themes

_FEWEST_FOR_THEMES = 5
_NAMED = 5


def write_overview(
    name: str, authored: Sequence[Commit], co_authored: Sequence[Commit], period: Period | None, zone: tzinfo
) -> Prose:
    """Commits come oldest first."""
    commits = authored or co_authored
    if not commits:
        return prose(f"{name} has no commits in the tracked repositories{f' for {period.label}' if period else ''}.")
    verb = "landed" if authored else "co-authored"
    opening = f"{name} {verb} {spelt(len(commits), 'commit')} in {_where(commits)} {_when(commits, zone)}."
    if len(commits) == 1:
        return joined([opening, sentence("It ", retell(commits[0]).text, cite(commits))])
    ranked = most_substantial_first(commits)
    themes = find_themes(ranked, 3) if len(commits) >= _FEWEST_FOR_THEMES else []
    return joined([opening, focus(themes, len(commits), "the work"), *map(narrate, _highlights(ranked))])


def _highlights(ranked: Sequence[Commit]) -> list[Sequence[Commit]]:
    """A sentence of what was built and one of what was mended. Other work stands in where there is little of either."""
    built = [commit for commit in ranked if commit.kind in (Kind.FEATURE, Kind.PERFORMANCE)]
    built.sort(key=lambda commit: commit.kind is not Kind.FEATURE)
    fixed = [commit for commit in ranked if commit.kind is Kind.BUG]
    other = [commit for commit in ranked if commit.kind not in (Kind.FEATURE, Kind.PERFORMANCE, Kind.BUG)]
    first, second, *_ = sorted((built, fixed, other), key=lambda group: not group)
    if not second:
        first, second = first[:2], first[2:4]
    return [group for group in (first[:3], second[: min(3, _NAMED - len(first[:3]))]) if group]


def _where(commits: Sequence[Commit]) -> str:
    names = [name for name, _ in Counter(commit.repository for commit in commits).most_common()]
    return plain(
        listed(
            names if len(names) <= 3 else [*names[:2], spelt(len(names) - 2, "other repository", "other repositories")]
        )
    )


def _when(commits: Sequence[Commit], zone: tzinfo) -> str:
    first, last = (month_label(commit.landed_at.astimezone(zone)) for commit in (commits[0], commits[-1]))
    return f"in {first}" if first == last else f"between {first} and {last}"
