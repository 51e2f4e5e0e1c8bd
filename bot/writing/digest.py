"""The words of a digest: what many people shipped and fixed, told in a minute."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.analysis.files import Role
from bot.analysis.importance import most_important_first
from bot.records import Anonymous, Commit, Kind
from bot.writing.monthly import summarize_month
from bot.writing.nouns import KINDS
from bot.writing.people import with_anonymous
from bot.writing.prose import Prose, capitalized, joined, listed, plain, pluralize, prose, sentence, spelt
from bot.writing.sentences import narrate
from bot.writing.themes import find_themes, main_role

_SHIPPED = (Kind.FEATURE, Kind.PERFORMANCE)
_MIN_FOR_THEMES = 6
_SHIPPED_LINES, _FIXED_LINES = 4, 3
_NAMED_IN_A_THEME = 2
_TOLD_WITHOUT_LABELS = 3
_UPKEEP = {kind: KINDS[kind].noun for kind in (Kind.REFACTOR, Kind.DOCS, Kind.TEST, Kind.CI, Kind.BUILD, Kind.REVERT)}


class Section(NamedTuple):
    label: str
    lines: tuple[Prose, ...]
    commits: int
    told: int
    """How many of those commits the lines account for."""


def write_headline(
    commits: Sequence[Commit], contributors: int, anonymous: Iterable[Anonymous | None], where: str
) -> Prose:
    who = with_anonymous(spelt(contributors, "person", "people") if contributors else "", anonymous)
    opening = f"{who} landed {spelt(len(commits), 'commit')} in {where}"
    main = _in_the_code([commit for commit in commits if commit.kind in (*_SHIPPED, Kind.BUG) and not commit.reverted])
    themes = find_themes(main, 3) if len(main) >= _MIN_FOR_THEMES else []
    if not themes:
        return sentence(opening)
    return sentence(opening, ", with new work and fixes on ", listed([theme.name for theme in themes]))


def write_sections(commits: Sequence[Commit]) -> tuple[Section, ...]:
    ranked = most_important_first([commit for commit in commits if not commit.reverted])
    shipped = [commit for commit in ranked if commit.kind in _SHIPPED]
    fixed = sorted((commit for commit in ranked if commit.kind is Kind.BUG), key=_reads_as_a_feature)
    upkeep = [commit for commit in ranked if commit.kind not in (*_SHIPPED, Kind.BUG)]
    sections = [_section("Shipped", shipped, _SHIPPED_LINES), _section("Fixes", fixed, _FIXED_LINES)]
    told = sum(len(section.lines) for section in sections)
    label, room = "Also" if told else "Changes", _SHIPPED_LINES - told
    # Upkeep is told in whatever room the rest has left, and otherwise only counted.
    if room > 0 or len(upkeep) <= 1:
        sections.append(_section(label, upkeep, max(room, 1)))
    else:
        sections.append(Section(label, (_count_upkeep(upkeep),), len(upkeep), len(upkeep)))
    return tuple(section for section in sections if section.lines)


def summarize_share(commits: Sequence[Commit], whole: str) -> tuple[Prose, ...]:
    """One person's part. `whole` is "the month", or what to say instead."""
    if len(commits) <= _TOLD_WITHOUT_LABELS:
        return (narrate(most_important_first(commits)),)
    (opening, *lead), *rest = summarize_month(commits).paragraphs
    return ((opening._replace(text=opening.text.replace("the month", whole)), *lead), *rest)


def _section(label: str, ranked: Sequence[Commit], room: int) -> Section:
    """A line for each large theme, and at least one for the largest work outside them."""
    if len(ranked) <= room + 1:
        return Section(label, tuple(narrate([commit]) for commit in ranked), len(ranked), len(ranked))
    code = _in_the_code(ranked)
    themes = find_themes(code, room - 1) if len(ranked) >= _MIN_FOR_THEMES else []
    lines = [joined([_as_label(theme.name), narrate(theme.commits[:_NAMED_IN_A_THEME])]) for theme in themes]
    themed = {commit.sha for theme in themes for commit in theme.commits}
    left = max(room - len(lines), _NAMED_IN_A_THEME) if themes else room
    others = [commit for commit in dict.fromkeys([*code, *ranked]) if commit.sha not in themed][:left]
    if themes and others:
        lines.append(joined([_as_label(prose("Elsewhere")), narrate(others)]))
    else:
        lines += [narrate([commit]) for commit in others]
    named = len(others) + sum(len(theme.commits[:_NAMED_IN_A_THEME]) for theme in themes)
    return Section(label, tuple(lines), len(ranked), named)


def _in_the_code(commits: Sequence[Commit]) -> list[Commit]:
    """A fix to a test or a guide is a fix, but not the news."""
    return [commit for commit in commits if main_role(commit) is Role.CODE]


def _reads_as_a_feature(fix: Commit) -> bool:
    return plain(narrate([fix])).startswith("Added")


def _as_label(name: Prose) -> Prose:
    return tuple(span._replace(strong=not span.code) for span in capitalized(prose(name, ".")))


def _count_upkeep(commits: Sequence[Commit]) -> Prose:
    kinds = Counter(commit.kind for commit in commits if commit.kind in _UPKEEP).most_common(3)
    parts = [pluralize(count, *_UPKEEP[kind]) for kind, count in kinds]
    if rest := len(commits) - sum(count for _, count in kinds):
        parts.append(pluralize(rest, "other change" if parts else "maintenance change"))
    return sentence(listed(parts))
