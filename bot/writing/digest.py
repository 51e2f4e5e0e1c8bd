"""Choose what a digest tells of many people's work."""

from collections.abc import Iterable, Sequence

from bot.analysis.efforts import group_efforts
from bot.analysis.importance import RankedChange, Tier
from bot.records import Anonymous, Commit, Kind
from bot.writing.highlights import Highlight, Names, Section
from bot.writing.people import with_anonymous
from bot.writing.prose import Prose, sentence, spelt

SECURITY, BREAKING = "Security", "Breaking"

_MARKED_LINES = 3
_SHIPPED_LINES = range(10, 13)
_NEWS_LINES = 14
_FIX_LINES = 4
_MIN_OTHER_LINES = 2
# Fixes and other changes fill whatever room the rest leaves of this.
_MIN_LINES = 12


def write_headline(
    commits: Sequence[Commit], contributors: int, anonymous: Iterable[Anonymous | None], where: str
) -> Prose:
    who = with_anonymous(spelt(contributors, "person", "people") if contributors else "", anonymous)
    return sentence(f"{who} landed {spelt(len(commits), 'commit')} in {where}")


def choose_sections(ranked: Sequence[RankedChange], names: Names) -> tuple[Section, ...]:
    """Choose security fixes, breaking changes, shipped work and fixes. Reverted work is in none, and nothing in two."""
    untold = [each for each in ranked if each.tier is not Tier.REVERTED]
    sections: list[Section] = []

    def add(
        label: str, candidates: Sequence[RankedChange], room: int, *, is_news: bool = True, as_efforts: bool = False
    ) -> None:
        named = [each for each in candidates if each.tier is Tier.NOTABLE or len(candidates) <= room] or candidates
        efforts = (group_efforts(named) if as_efforts else [[each] for each in named])[:room]
        told = {id(each) for effort in efforts for each in effort}
        untold[:] = [each for each in untold if id(each) not in told]
        if efforts:
            highlights = tuple(Highlight.of(effort, names) for effort in efforts)
            sections.append(Section(label, highlights, len(candidates) - len(told), is_news))

    def worthy(*kinds: Kind | None) -> list[RankedChange]:
        return [each for each in untold if each.clear_kind in kinds and each.tier < Tier.ROUTINE]

    def lines() -> int:
        return sum(len(section.highlights) for section in sections)

    add(SECURITY, [each for each in untold if each.change.security], _MARKED_LINES)
    add(BREAKING, [each for each in untold if each.change.breaking], _MARKED_LINES)
    room = min(max(_NEWS_LINES - lines(), _SHIPPED_LINES[0]), _SHIPPED_LINES[-1])
    add("Shipped", worthy(Kind.FEATURE, Kind.PERFORMANCE), room, as_efforts=True)
    add("Fixes", worthy(Kind.BUG), max(_FIX_LINES, (_MIN_LINES - lines()) // 2), is_news=False)
    others = worthy(None, *(set(Kind) - {Kind.FEATURE, Kind.PERFORMANCE, Kind.BUG})) or ([] if sections else [*untold])
    add("Also" if sections else "Landed", others, max(_MIN_LINES - lines(), _MIN_OTHER_LINES), is_news=False)
    return tuple(sections)
