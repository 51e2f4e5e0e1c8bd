"""Recognise version tags, find the release that first holds each commit, and read tags as periods."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import NamedTuple

from bot.analysis.landing import Graph, Landing, ancestors
from bot.analysis.period_parser import BadPeriod, parse_period
from bot.analysis.periods import Period, ReleaseRange
from bot.errors import CommitcardError
from bot.records import Repository

# `v2`, `1.4.0`, `v1.4.0-rc.1`, `release-1.4`, `@acme/ui@1.4.0`.
_VERSION_TAG = re.compile(
    r"(?P<version>v\d+(?:\.\d+)*|(?:[\w@./-]*[/@_-]|[a-z]+)?v?\d+(?:\.\d+)+)"
    r"(?P<suffix>[-._+]?(?:a|b|alpha|beta|gamma|rc|pre|preview|dev|post|final|release|stable|m)(?:[-._]?\d+)*)?",
    re.IGNORECASE | re.ASCII,
)
_FEATURE_RELEASE = re.compile(r"\d\.\d+\.0$")
_MAX_NAME_LENGTH = 100
# Tags are often made again years later, so a date that long after the commit is not believed.
_MAX_TAG_DELAY = timedelta(days=30)


class Release(NamedTuple):
    name: str
    sha: str
    version: str
    """The name without its suffix, which a release shares with its pre-releases."""
    parents: list[str]
    """The releases that it directly builds on."""
    first_landed_at: datetime
    last_landed_at: datetime
    released_at: datetime


def is_version_tag(name: str) -> bool:
    return len(name) <= _MAX_NAME_LENGTH and ".." not in name and bool(_VERSION_TAG.fullmatch(name))


def is_feature_release(name: str) -> bool:
    """Whether a tag is of the form x.y.0."""
    return bool(_FEATURE_RELEASE.search(name))


def assign_releases(
    graph: Graph,
    generation: Mapping[str, int],
    landed: Mapping[str, Landing],
    tags: Mapping[str, str],
    tagged_at: Mapping[str, int],
) -> tuple[list[Release], dict[str, str]]:
    """Return the releases, and by hash the first that holds each commit. `tags` are commits' hashes by name.

    Releases are ordered by how much of the landed work they hold, so a patch release on a branch of its own comes
    before a later version. Of tags on one commit, `v1.2.3` comes before a floating `v1`.
    """
    reach: dict[str, int] = {}
    for sha, node in graph.items() if tags else ():
        reach[sha] = generation[sha] if sha in landed else max([reach[each] for each in node.parents], default=0)

    def order(name: str) -> tuple[int, int, int, str]:
        return reach[tags[name]], generation[tags[name]], -_version(name).count("."), name

    releases: list[Release] = []
    first: dict[str, str] = {}
    for name in sorted((name for name, sha in tags.items() if reach.get(sha)), key=order):
        new = ancestors(graph, [tags[name]], first)
        edge = {tags[name], *(parent for sha in new for parent in graph[sha].parents)} - new
        dates = [landed[sha].at for sha in new if sha in landed] or [graph[tags[name]].committed_at]
        parents = sorted({first[sha] for sha in edge})
        made = graph[tags[name]].committed_at
        delay = timedelta(seconds=tagged_at.get(name, 0) - made.timestamp())
        made += delay if timedelta() < delay < _MAX_TAG_DELAY else timedelta()
        releases.append(Release(name, tags[name], _version(name), parents, min(dates), max(dates), made))
        first |= dict.fromkeys(new, name)
    return releases, first


def releases_in(wanted: ReleaseRange, releases: Mapping[str, Release]) -> list[Release]:
    """List the releases whose commits a range covers.

    A single one comes with its pre-releases, and with what other packages of the repository released since the last
    of its own series.
    """
    if any(name and name not in releases for name in (wanted.since, wanted.until)):
        return []
    held = _held_by([wanted.until], releases) if wanted.until else set(releases)
    if wanted.since:
        return [releases[name] for name in held - _held_by([wanted.since], releases)]
    last = releases[wanted.until]
    versions = {releases[name].version for name in held if releases[name].sha == last.sha}
    own = {name for name in held if releases[name].version in versions}
    # Of tags on one commit only the first is built on, so the others are found by their commit.
    before = {releases[name].sha for name in held - own}
    earlier = [
        each.name for each in releases.values() if each.sha in before and series_of(each.name) == series_of(last.name)
    ]
    return [releases[name] for name in own | (held - _held_by(earlier, releases) if earlier else set())]


def series_of(name: str) -> str:
    """Return the package that a tag is of: `ui` for `ui-v1.4.0`, and nothing for `v1.4.0`."""
    return re.sub(r"[/@_-]?v?\d+(?:\.\d+)*$", "", _version(name))


def _held_by(names: Sequence[str], releases: Mapping[str, Release]) -> set[str]:
    held, frontier = set(), list(names)
    while frontier:
        if (name := frontier.pop()) not in held:
            held.add(name)
            frontier += releases[name].parents
    return held


class AmbiguousRelease(CommitcardError):
    def __init__(self, text: str, repositories: Sequence[Repository]) -> None:
        example = f"{repositories[0].name}@{text}"
        super().__init__(f"{len(repositories)} repositories have “{text}”; say which, as in `{example}`.")


@dataclass(frozen=True, slots=True)
class ReleaseIndex:
    """Reads typed tags as periods, knowing only the releases that one audience may see."""

    by_repository: Mapping[Repository, Mapping[str, Release]] = field(default_factory=dict)
    zone: tzinfo = UTC

    def parse_period(self, text: str, today: date, prefer: Callable[[Repository], bool] = bool) -> Period:
        """Parse a period of the calendar, or else of releases. Raises `BadPeriod` and `AmbiguousRelease`."""
        try:
            return parse_period(text, today)
        except BadPeriod:
            if period := self.find(text, prefer):
                return period
            if all(is_version_tag(tag) for tag in text.split("..", 1)):
                raise BadPeriod(text, "is no release of a repository that I can show you") from None
            raise

    def find(self, text: str, prefer: Callable[[Repository], bool] = bool) -> Period | None:
        """Read `TAG` or `TAG..TAG`, with `REPOSITORY@` before it where several preferred ones have those tags."""
        found = {each: wanted for each in self.by_repository if (wanted := self._range_in(each, text))}
        if not (candidates := list(filter(prefer, found)) or list(found)):
            return None
        if len(candidates) > 1:
            raise AmbiguousRelease(text, candidates)
        wanted, releases = found[candidates[0]], self.by_repository[candidates[0]]
        if not (covered := releases_in(wanted, releases)):
            raise BadPeriod(text, "ends before it starts")
        moments = [moment for each in covered for moment in (each.first_landed_at, each.last_landed_at)]
        return Period(min(moments).astimezone(self.zone).date(), max(moments).astimezone(self.zone).date(), wanted)

    def latest(self, prefer: Callable[[Repository], bool]) -> str:
        """Return `REPOSITORY@TAG` for the newest release of the one repository that is meant, or nothing."""
        candidates = list(filter(prefer, self.by_repository)) or list(self.by_repository)
        if len(candidates) != 1 or not (releases := self.by_repository[candidates[0]].values()):
            return ""
        final = [each for each in releases if each.name == each.version] or releases
        return f"{candidates[0].name}@{max(final, key=lambda each: (each.released_at, len(each.name))).name}"

    def beside(self, period: Period, step: int) -> Period | None:
        """Return the release of the same series that was made next after a period's last, or with -1 before it."""
        if not (wanted := period.releases) or not wanted.until:
            return None
        repository, releases = next(
            (each for each in self.by_repository.items() if each[0].id == wanted.repository_id), (None, {})
        )
        series = [
            each
            for each in releases.values()
            if each.name == wanted.until
            or (each.name == each.version and series_of(each.name) == series_of(wanted.until))
        ]
        names = [each.name for each in sorted(series, key=lambda each: each.released_at)]
        if (
            not repository
            or wanted.until not in names
            or not 0 <= (at := names.index(wanted.until) + step) < len(names)
        ):
            return None
        return self.find(f"{repository.name}@{names[at]}")

    def has_any(self, repository_name: str) -> bool:
        return any(found for each, found in self.by_repository.items() if each.name == repository_name)

    def release(self, repository_name: str, tag: str) -> Release | None:
        return next(
            (found.get(tag) for each, found in self.by_repository.items() if each.name == repository_name), None
        )

    def of_the_whole(self, repository_name: str, first: Release) -> Release | None:
        """Return the first release of the whole repository that holds a pre-release, or one package's release."""
        releases = next(found for each, found in self.by_repository.items() if each.name == repository_name)
        whole = ("", repository_name.rpartition("/")[2])
        later = sorted(
            (
                each
                for each in releases.values()
                if each.name == each.version and series_of(each.name) in whole and each.released_at >= first.released_at
            ),
            key=lambda each: each.released_at,
        )
        if first in later:
            return None
        return next((each for each in later if first.name in _held_by([each.name], releases)), None)

    def _range_in(self, repository: Repository, text: str) -> ReleaseRange | None:
        where, _, rest = text.partition("@")
        is_named = rest and where.lower() in (repository.name.lower(), repository.name.lower().rpartition("/")[2])
        # A monorepo's tags can look like that themselves: `ui@1.4.0`.
        for typed in (text, rest) if is_named else (text,):
            names = [
                _tag_named(tag, self.by_repository[repository], repository)
                for tag in re.split(r"\.{2,3}", typed, maxsplit=1)
            ]
            if all(names):
                return ReleaseRange(repository.id, names[0] if len(names) > 1 else "", names[-1])
        return None


def _tag_named(typed: str, names: Collection[str], repository: Repository) -> str:
    """Return the tag that was meant, or nothing. Its `v`, final zeros and the repository's name may be left off."""
    number, short = typed.lower().removeprefix("v"), repository.name.rpartition("/")[2]
    prefixes = ("", "v", f"{short}-v", f"{short}-", f"{short}@")
    spellings = (f"{prefix}{number}{zeros}" for zeros in ("", ".0", ".0.0") for prefix in prefixes)
    return next((name for name in (typed, *spellings) if name in names), "") if is_version_tag(typed) else ""


def _version(name: str) -> str:
    match = _VERSION_TAG.fullmatch(name)
    return match["version"] if match and "post" not in (match["suffix"] or "") else name
