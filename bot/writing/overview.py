"""The two to four sentences at the top of a card."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import tzinfo
from itertools import islice
from typing import NamedTuple

from bot.analysis.importance import most_important_first
from bot.analysis.kinds import stated_kind
from bot.analysis.periods import Period, month_label
from bot.analysis.statistics import grouped
from bot.records import Commit, Kind
from bot.writing.clauses import QUOTING, Clause
from bot.writing.lists import Item, fits, predicate
from bot.writing.prose import Prose, joined, listed, plain, prose, sentence, spelt
from bot.writing.sentences import SummaryContext, focus, name_themes
from bot.writing.themes import find_themes

_MIN_FOR_THEMES = 5
_MIN_BUILT = 50
_MIN_TO_RECUR = 4
_MAX_LENGTH = 600
_CANDIDATES = 6
_NAMED_A_SENTENCE = 3
# "Fixes fixed" and "features landed" will not do.
_AFTER_A_SUBJECT = {"fixed": "addressed", "made a fix": "made changes", "worked on": "covered", QUOTING: "included"}


class _Strand(NamedTuple):
    """A kind of work, as the subject of a sentence."""

    one: str
    several: str
    weight: float


_FIXES = _Strand("One fix", "Bug fixes", 1)
_OTHER = _Strand("One other change", "Other work", 0.001)
_STRANDS = {
    Kind.FEATURE: _Strand("Feature work", "Feature work", 3),
    Kind.BUG: _FIXES,
    Kind.PERFORMANCE: _Strand("One performance change", "Performance work", 0.9),
}


def write_overview(
    name: str, authored: Sequence[Commit], co_authored: Sequence[Commit], period: Period | None, zone: tzinfo
) -> Prose:
    """Commits come oldest first."""
    commits = authored or co_authored
    if not commits:
        return prose(f"{name} has no commits in the tracked repositories{f' for {period.label}' if period else ''}.")
    verb = "landed" if authored else "co-authored"
    opening = f"{name} {verb} {spelt(len(commits), 'commit')} in {_where(commits)} {_when(commits, zone)}."
    context = SummaryContext.of(commits)
    if len(commits) == 1:
        return joined([opening, _about("It", context.items(commits), {QUOTING: "was"})])
    ranked = most_important_first(commits)
    lead = joined([opening, _topics(ranked, context)])
    return joined([lead, *_highlights(ranked, context, _MAX_LENGTH - len(plain(lead)))])


def _topics(ranked: Sequence[Commit], context: SummaryContext) -> Prose:
    """Over a long history, documentation and tests outnumber any one topic, yet say nothing of what was built."""
    if len(ranked) < _MIN_FOR_THEMES:
        return ()
    built = [commit for commit in ranked if commit.kind in _STRANDS]
    if len(built) >= max(_MIN_BUILT, len(ranked) / 5):
        topics = [theme for theme in find_themes(built, 3, parts_only=True) if len(theme.commits) >= _MIN_TO_RECUR]
        if len(topics) > 1:
            return sentence("Features and fixes came back most often to ", name_themes(topics, context=context))
    return focus(find_themes(ranked, 3), len(ranked), "the work", context)


def _highlights(ranked: Sequence[Commit], context: SummaryContext, room: int) -> Iterator[Prose]:
    """A sentence for each of the two main strands, naming as much as there is room for."""
    strands = _main_strands(ranked)
    for left, (strand, commits) in zip(range(len(strands), 0, -1), strands, strict=True):
        items = _best_told(context.items(_candidates(commits)), room // left)
        subject = strand.several if len(commits) > 1 and (len(items) > 1 or strand is not _FIXES) else strand.one
        text = _about("The work" if strand is _OTHER and len(strands) == 1 else subject, items, _AFTER_A_SUBJECT)
        room -= len(plain(text))
        yield text


def _main_strands(ranked: Sequence[Commit]) -> list[tuple[_Strand, list[Commit]]]:
    """The heaviest first. Other work stands in only where there is little else."""
    strands = grouped(ranked, lambda commit: _STRANDS.get(commit.kind, _OTHER))
    return sorted(strands.items(), key=lambda pair: -pair[0].weight * len(pair[1]))[:2]


def _candidates(ranked: Sequence[Commit]) -> list[Commit]:
    """The largest commits of a kind are the likeliest to be misjudged, so those that state their kind go first."""
    stated = (commit for commit in ranked if (stated_kind(commit.subject) is commit.kind))
    first = list(islice(stated, _CANDIDATES))
    return [*first, *(commit for commit in ranked[:_CANDIDATES] if commit not in first)][:_CANDIDATES]


def _best_told(items: Sequence[Item], room: int) -> list[Item]:
    """Whole sentences in the writer's words come before quotations and file names."""
    first, *others = sorted(items, key=_is_makeshift)
    chosen = [first]
    for item in others:
        worth_adding = len(chosen) < _NAMED_A_SENTENCE and (
            _is_makeshift(first) or not _is_makeshift(item) or len(items) <= 2
        )
        if worth_adding and fits(item, chosen) and len(plain(predicate([*chosen, item]))) <= room:
            chosen.append(item)
    return chosen


def _is_makeshift(item: Item) -> bool:
    verb, rest = item.clause
    return verb in (QUOTING, "made a fix") or plain(rest).endswith(("…", " other file", " other files"))


def _about(subject: str, items: Sequence[Item], verbs: Mapping[str, str]) -> Prose:
    reworded = [Item(Clause(verbs.get(verb, verb), rest), citation) for (verb, rest), citation in items]
    return sentence(subject, " ", predicate(reworded))


def _where(commits: Sequence[Commit]) -> str:
    names = [name for name, _ in Counter(commit.repository for commit in commits).most_common()]
    return plain(
        listed(
            names if len(names) <= 3 else [*names[:2], spelt(len(names) - 2, "other repository", "other repositories")]
        )
    )


def _when(commits: Sequence[Commit], zone: tzinfo) -> str:
    first, last = (month_label(commit.landed_at.astimezone(zone)) for commit in (commits[0], commits[-1]))
    if first == last:
        return f"in {first}"
    return f"between {first.removesuffix(last[-5:])} and {last}"
