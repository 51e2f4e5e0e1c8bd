"""How widely a commit's code is spread over folders, beside what is usual in its repository."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bot.analysis.files import Role, is_code, role_of
from bot.records import Change

_FEWEST_PEERS_EACH_SIDE = 5
_PEERS_EACH_SIDE = 1 / 16
_USUAL = 0.75


class Footprint(NamedTuple):
    lines: int
    entropy: float
    folders: int


def footprint(changes: Iterable[Change]) -> Footprint | None:
    """Of the code alone, so that adding tests and docs never counts as scatter. None when no code changed."""
    lines: defaultdict[str, int] = defaultdict(int)
    for change in changes:
        if change.lines and is_code(change.language) and role_of(change.path) is Role.CODE:
            lines[change.path.rpartition("/")[0]] += change.lines
    if not (total := sum(lines.values())):
        return None
    entropy = sum(count / total * math.log2(total / count) for count in lines.values())
    return Footprint(total, round(entropy, 6), len(lines))


class Norm:
    """A sample of one repository's code commits."""

    def __init__(self, sample: Iterable[Iterable[Change]]) -> None:
        footprints = sorted(filter(None, map(footprint, sample)), key=lambda each: each.lines)
        self._sizes = [each.lines for each in footprints]
        self._entropies = [each.entropy for each in footprints]

    def __bool__(self) -> bool:
        return bool(self._sizes)

    def allows(self, commit: Footprint) -> bool:
        """Whether it is no more scattered than three quarters of the commits nearest to it in size."""
        reach = max(_FEWEST_PEERS_EACH_SIDE, int(len(self._sizes) * _PEERS_EACH_SIDE))
        start, end = bisect_left(self._sizes, commit.lines), bisect_right(self._sizes, commit.lines)
        peers = sorted(self._entropies[max(0, start - reach) : end + reach])
        return commit.entropy <= peers[math.ceil(len(peers) * _USUAL) - 1]
