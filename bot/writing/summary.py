"""The few sentences of our own on a card, and the lists of a month's changes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import NamedTuple

from bot.analysis.areas import is_main_package
from bot.analysis.importance import Tier
from bot.analysis.periods import Period, month_label
from bot.analysis.releases import is_feature_release, series_of
from bot.analysis.statistics import grouped
from bot.records import Commit, Kind, MergedPull
from bot.writing.highlights import Highlight, Section
from bot.writing.nouns import KINDS
from bot.writing.prose import Prose, joined, listed, prose, reference, sentence, shortened, spelt, strong
from bot.writing.titles import folder_name

_MAX_NAMED = 3
_MAX_NAMED_RELEASES = 2
_MAX_DESCRIPTION = 100
# A smaller share of a folder's commits says nothing that "created" does not.
_NOTABLE_SHARE = 0.2
_MIN_SIZE = 0.05
_SOURCE_FOLDERS = ("lib", "src")
MIN_FOR_SECTIONS = 4
_SECTION_SIZES = {Kind.FEATURE: 6, Kind.PERFORMANCE: 3, Kind.BUG: 6}
_MIN_LINES = 8
_MIN_OTHER_LINES = 3


class Creation(NamedTuple):
    """A repository or a folder that someone started."""

    repository: str
    path: str
    """Empty for the repository itself."""
    sha: str
    own_commits: int
    commits: int
    """Everybody's, in all history."""
    description: str | None = None
    """What GitHub says that the repository is."""


def write_headline(
    name: str,
    authored: Sequence[Commit],
    co_authored: Sequence[Commit],
    pulls: Sequence[MergedPull],
    period: Period | None,
    zone: tzinfo,
) -> Prose:
    """Say how much someone did, where and when. Commits come oldest first."""
    if commits := authored or co_authored:
        amount = f"{'landed' if authored else 'co-authored'} {spelt(len(commits), 'commit')}"
        return prose(f"{name} {amount} in ", _where(commits), f" {_when(commits, zone)}.")
    if pulls:
        return prose(f"{name} took part in {spelt(len(pulls), 'pull request')} in ", _where(pulls), ".")
    return prose(f"{name} has no commits in the tracked repositories{f' for {period.label}' if period else ''}.")


def _where(work: Sequence[Commit | MergedPull]) -> Prose:
    names = [name for name, _ in Counter(each.repository for each in work).most_common()]
    others = spelt(len(names) - 2, "other repository", "other repositories") if len(names) > _MAX_NAMED else None
    return listed([*names[:2], others] if others else names)


def _when(commits: Sequence[Commit], zone: tzinfo) -> str:
    first, last = (month_label(commit.landed_at.astimezone(zone)) for commit in (commits[0], commits[-1]))
    return f"in {first}" if first == last else f"between {first.removesuffix(last[-5:])} and {last}"


def write_creations(created: Sequence[Creation], *, with_repository: bool, with_share: bool, beside: int = 0) -> Prose:
    """Say what someone started, the most important first. A folder that is small `beside` their commits is left out."""
    if not (created := [each for each in created if not each.path or each.commits >= _MIN_SIZE * beside]):
        return ()

    def name(creation: Creation) -> Prose:
        where = f" in {creation.repository}" if with_repository else ""
        about = f" (“{shortened(creation.description, _MAX_DESCRIPTION)}”)" if creation.description else ""
        if creation.path:
            return prose(folder_name(creation.path), where)
        return prose(creation.repository, about if creation is first else "")

    first, *others = [each for each in created if not any(_is_implied_by(each, outer) for outer in created)]
    if not with_share or first.own_commits < _NOTABLE_SHARE * first.commits:
        return sentence("Created ", _some([name(each) for each in (first, *others)]))
    share = "all" if first.own_commits == first.commits else f"{first.own_commits:,}"
    wrote = f" and wrote {share} of its {first.commits:,} commits" if first.commits > 1 else ""
    opening = sentence("Created ", name(first), wrote)
    return joined([opening, sentence("Also created ", _some([name(each) for each in others])) if others else ""])


def _is_implied_by(inner: Creation, outer: Creation) -> bool:
    """Whether naming one says all that naming the other would, as it does of a repository that is mostly one's own."""
    if inner.repository != outer.repository or inner is outer:
        return False
    is_covered = 2 * outer.own_commits > outer.commits or is_main_package(inner.path, inner.repository)
    return inner.path.startswith(f"{outer.path}/") if outer.path else is_covered or inner.path in _SOURCE_FOLDERS


def _some(names: Sequence[Prose]) -> Prose:
    return listed(names if len(names) <= _MAX_NAMED + 1 else [*names[:_MAX_NAMED], f"{len(names) - _MAX_NAMED} more"])


def write_releases(commits: Sequence[Commit], *, with_repository: bool) -> Prose:
    """Say which releases someone prepared, from their release commits, oldest first.

    The count is a floor, since a release needs no commit of its own.
    """
    main = sorted(commits, key=_prominence)[-_MAX_NAMED_RELEASES:]
    named = [
        prose(f"{each.repository} " if with_repository else "", f"{each.release} (", reference(each), ")")
        for each in commits
        if each in main
    ]
    if len(commits) > len(named):
        return sentence(strong("Prepared"), f" at least {spelt(len(commits), 'release')}, including ", listed(named))
    return sentence(strong("Prepared"), " releases " if len(named) > 1 else " release ", listed(named)) if named else ()


def _prominence(commit: Commit) -> tuple[bool, bool]:
    package = series_of(commit.release or "")
    return not package or is_main_package(package, commit.repository), is_feature_release(commit.release or "")


def sections_by_kind(ranked: Sequence[Highlight]) -> list[Section]:
    """List features and fixes, and other changes in the room that those leave. A few changes need no headings."""
    if len(ranked) < MIN_FOR_SECTIONS:
        return [Section("", tuple(ranked))] if ranked else []
    return [section for section in _sections(ranked) if section.highlights or section.more]


def _sections(ranked: Sequence[Highlight]) -> Iterator[Section]:
    worthy, shown = [each for each in ranked if each.tier < Tier.ROUTINE], 0
    for kind, size in _SECTION_SIZES.items():
        of_kind = [each for each in worthy if each.clear_kind is kind]
        telling = _without_repeats([each for each in of_kind if each.tier is Tier.NOTABLE])
        first = _without_repeats(of_kind)[: min(size, max(len(telling), _MIN_OTHER_LINES))]
        shown += len(first)
        yield Section(KINDS[kind].heading, tuple(first), len(of_kind) - len(first))
    others = [each for each in ranked if each.tier >= Tier.ROUTINE or each.clear_kind not in _SECTION_SIZES]
    named = [each for each in others if each.tier < Tier.ROUTINE or not worthy]
    named = _without_repeats(named)[: max(_MIN_LINES - shown, _MIN_OTHER_LINES)]
    yield Section("Also" if shown else "Landed", tuple(named), len(others) - len(named))


def _without_repeats(ranked: Sequence[Highlight]) -> list[Highlight]:
    """Keep the most important of the changes that would read alike, as several "wip" do."""
    return [alike[0] for alike in grouped(ranked, lambda each: (each.repository, each.label, each.title)).values()]
