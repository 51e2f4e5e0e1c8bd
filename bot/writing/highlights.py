"""A change as it is told: one line, in its author's words."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self

from bot.analysis.areas import is_main_package, main_folder
from bot.analysis.changes.creations import is_source
from bot.analysis.efforts import group_efforts
from bot.analysis.files import Role, role_of
from bot.analysis.importance import RankedChange, Tier, own_change
from bot.analysis.kinds import stated_kind, tagged_subject_kind
from bot.analysis.messages import parse_subject
from bot.records import Commit, CommitRole, Kind
from bot.writing.details import Detail, detail_of, issue_detail
from bot.writing.prose import Prose, Span, bold, change_reference, joined, listed, prose, spelt
from bot.writing.titles import folder_name, marked_up, titled
from config.vocabulary.headings import FAULT

ON_THE_CARD = 7
_MAX_USUAL_INDEX = 4
_MAX_NAMED_AUTHORS = 2
_MAX_REFACTORING_GROWTH = 300
_TAGS = {
    Kind.BUG: "fix",
    Kind.PERFORMANCE: "performance",
    Kind.REFACTOR: "refactoring",
    Kind.DOCS: "docs",
    Kind.TEST: "tests",
    Kind.CI: "CI",
}
# Only so many of the most important changes can be grouped into efforts, which bounds the work on a long history.
_CANDIDATES = 200

Names = Callable[[int], str | None]
"""Gives the name behind an alias, or None for someone who is not to be named."""


@dataclass(frozen=True, slots=True)
class Highlight:
    """A change, or an effort of several under the title of its main one."""

    title: str
    label: str | None
    detail: Detail | None
    kind: Kind
    clear_kind: Kind | None
    tier: Tier
    marks: tuple[str, ...]
    tag: str
    """The kind that its author tagged it with, where the title alone would pass for new work."""
    repository: str
    folder: str
    """Where it is, if its title says nothing."""
    landed_at: datetime
    release: str | None
    pull_request: int | None
    references: tuple[Span, ...]
    """The main change's first."""
    shas: tuple[str, ...]
    people: tuple[str, ...]

    @classmethod
    def of(cls, effort: Sequence[RankedChange], names: Names, *, with_detail: bool = True) -> Self:
        first = effort[0]
        change, main = first.change, first.main
        commits = [commit for each in effort for commit in each.commits]
        authors = (commit.author for commit in commits if commit is main or _is_own_work(commit))
        marks = {
            "security": change.security,
            "breaking": change.breaking,
            "re-landed": main.role is CommitRole.RELAND,
            "later reverted": change.reverted,
        }
        folder = main_folder(first) if first.tier is Tier.VAGUE else ""
        is_said = is_main_package(folder, main.repository) or f"{folder}/" in change.title
        return cls(
            title=change.title,
            label=change.label,
            detail=_detail(first) if with_detail and first.tier < Tier.ROUTINE else None,
            kind=first.clear_kind or change.kind,
            clear_kind=first.clear_kind,
            tier=first.tier,
            marks=tuple(mark for mark, is_set in marks.items() if is_set),
            tag=_tag(first),
            repository=main.repository,
            folder="" if is_said else folder,
            landed_at=main.landed_at,
            release=main.release,
            pull_request=change.pull_request,
            references=tuple(dict.fromkeys(link for each in effort for link in _references(each))),
            shas=tuple(commit.sha for commit in commits),
            people=tuple(dict.fromkeys(filter(None, map(names, authors)))),
        )

    @property
    def heading(self) -> Prose:
        return titled(self.title, self.label)


def _is_own_work(commit: Commit) -> bool:
    """Whether a commit makes its author one of its change's.

    Help with a typo does not, nor does another pull request that the branch took in.
    """
    if commit.role is CommitRole.PART and commit.change:
        return parse_subject(commit.subject).pull_request in (None, commit.change.pull_request)
    return commit.role is not CommitRole.FOLLOW_UP


def _detail(ranked: RankedChange) -> Detail | None:
    """Quote the pull request or the main commit.

    A pull request's text is not for someone who wrote only a part, and one commit's body cannot speak for several.
    """
    main, title = ranked.main, ranked.change.title
    pull_body, issues = (main.pull_body, main.issues) if ranked.change is main.change or main.role is None else ("", ())
    is_whole = len(ranked.commits) == 1 or own_change(main).title == title
    found = filter(None, (detail_of(title, body) for body in (pull_body, main.body if is_whole else "")))
    return max(found, key=lambda detail: detail.is_measurement, default=None) or issue_detail(title, issues)


def _tag(ranked: RankedChange) -> str:
    kind, main = ranked.change.kind, ranked.main
    if kind not in _TAGS or tagged_subject_kind(main.pull_title or main.subject) is not kind:
        return ""
    # Without its tag, "Build errors" would read as if they had been caused.
    is_borne_out = ranked.clear_kind is kind or (kind is Kind.BUG and FAULT.search(ranked.change.title))
    if kind in (Kind.BUG, Kind.PERFORMANCE) and not is_borne_out and any(map(is_source, main.changes)):
        return ""  # some tag all their work so
    if kind is Kind.REFACTOR and _adds_much_source(ranked):
        return ""  # a new major version is often tagged so
    if kind is Kind.CI and main.changes and Role.CI not in {role_of(file.path) for file in main.changes}:
        return ""  # some use the builder emoji for any work
    title = ranked.change.title
    is_plain = stated_kind(title) is kind or re.search(rf"\b(?:bug|hot)?{_TAGS[kind][:3]}", title, re.IGNORECASE)
    return "" if is_plain else _TAGS[kind]


def _adds_much_source(ranked: RankedChange) -> bool:
    source = [file for commit in ranked.commits for file in commit.changes if is_source(file)]
    return sum(file.added - file.deleted for file in source) > _MAX_REFACTORING_GROWTH


def _references(ranked: RankedChange) -> list[Span]:
    """Link to the change, and to the other pull requests that its commits name, as backports and re-lands do."""
    repeats = (each for each in ranked.commits if each.role not in (CommitRole.PART, CommitRole.FOLLOW_UP))
    numbers = [
        ranked.change.pull_request,
        *filter(None, (parse_subject(each.subject).pull_request for each in repeats)),
    ]
    main, links = ranked.main, [change_reference(ranked.main, number) for number in numbers]
    # With no number to link to, a title from a merge leads to the merge, where it can be read.
    if numbers[0] is None and main.titled_by and ranked.change.title != own_change(main).title:
        merge = main.titled_by
        links[0] = Span(merge[:7], main.repository_url and f"{main.repository_url}/commit/{merge[:12]}")
    return links


def top_highlights(
    ranked: Sequence[RankedChange], names: Names, most: int, usual: Sequence[RankedChange] = ()
) -> tuple[Highlight, ...]:
    """Return the most important efforts. Routine and reverted work is there only if there is nothing else.

    One of the `usual` changes is among the first five: many small ones in one place can be someone's main work.
    """
    worthy = [each for each in ranked[:_CANDIDATES] if each.tier < Tier.ROUTINE] or ranked[:most]
    efforts, wanted = group_efforts(worthy), {each.main.sha for each in usual if each.tier is Tier.NOTABLE}
    first = next((at for at, effort in enumerate(efforts) if effort[0].main.sha in wanted), 0)
    if first > _MAX_USUAL_INDEX:
        efforts.insert(_MAX_USUAL_INDEX, efforts.pop(first))
    return tuple(Highlight.of(effort, names) for effort in efforts[:most])


class LineStyle(NamedTuple):
    """What a list says beside each title."""

    repository: bool = False
    people: bool = False
    release: bool = False
    detail: bool = True
    strong: bool = True
    links: int | None = 5
    heading: str = ""
    """That of the list. A mark or a tag that it gives is not repeated."""

    def line(self, highlight: Highlight, *remarks: str) -> Prose:
        marks = [mark for mark in (highlight.tag, *highlight.marks) if not self.heading.lower().startswith(mark)]
        title = prose(
            bold(highlight.heading) if self.strong else highlight.heading,
            prose(" in ", folder_name(highlight.folder))
            if highlight.folder and not (self.detail and highlight.detail)
            else "",
            prose(" (", joined([self._links(highlight.references), *marks], ", "), ")"),
        )
        people = _some(highlight.people) if self.people else ""
        release = f"in {highlight.release}" if self.release and highlight.release else ""
        line = joined([title, highlight.repository if self.repository else "", people, release, *remarks], " · ")
        if not (detail := self.detail and highlight.detail):
            return line
        return prose(line, f": closes #{detail.issue}, “" if detail.issue else ": “", marked_up(detail.text), "”")

    def _links(self, references: Sequence[Span]) -> Prose:
        """Link to the main change, and then to the others as related, since the title is the main one's alone."""
        main, *shown = references[: self.links]
        more = len(references) - 1 - len(shown)
        if not shown:
            return prose(main, f" and {more} related" if more else "")
        return prose(main, "; related: ", joined(shown, ", "), f" and {more} more" if more else "")

    def lines(self, highlights: Iterable[Highlight]) -> list[Prose]:
        return [self.line(highlight) for highlight in highlights]


def _some(names: Sequence[str]) -> Prose:
    if len(names) <= _MAX_NAMED_AUTHORS:
        return listed(names)
    return listed([names[0], spelt(len(names) - 1, "other")])


class Section(NamedTuple):
    """The first few of a group of changes."""

    label: str
    highlights: tuple[Highlight, ...]
    more: int = 0
    """How many of the group's changes it leaves out."""
    is_news: bool = True
