"""One query with all that is needed to answer it, and the phrases in which answers repeat it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo

from bot.analysis.expertise import CommitRow
from bot.analysis.period_parser import EPOCH
from bot.analysis.periods import Period, day_label
from bot.questions.answer import Answer, AnswerList
from bot.questions.facts import AnswerData
from bot.questions.query import Measure, Query
from bot.questions.topic import is_path, is_reference
from bot.questions.world import ParseContext
from bot.records import Commit, Kind, Person
from bot.writing.nouns import KINDS
from bot.writing.prose import Part, Prose, code, joined, listed, plain, pluralize, prose, reference
from bot.writing.titles import commit_title

MAX_LISTED = 10


@dataclass(frozen=True, slots=True)
class AnswerContext:
    query: Query
    world: ParseContext
    facts: AnswerData
    zone: tzinfo
    shows_quality: bool
    """Never where anyone but the asker will read the answer."""

    @property
    def person(self) -> Person | None:
        return self.world.directory.by_id(self.query.person) if self.query.person else None

    @property
    def subject(self) -> str:
        return self.person.name if self.person else f"Team {self.query.team}" if self.query.team else "Contributors"

    @property
    def repository_names(self) -> list[str]:
        return [each.name for each in self.world.repositories if each.id in self.query.repositories]

    @property
    def spans_repositories(self) -> bool:
        return len(self.repository_names or self.world.repositories) > 1

    async def entries(self) -> list[CommitRow]:
        return await self.facts.entries(self.query)

    def author_of(self, commit: CommitRow | Commit) -> Person:
        return self.world.directory.owner_of(commit.author)

    def by_person(self, entries: Iterable[CommitRow]) -> list[tuple[Person, list[CommitRow]]]:
        """In the order of their names, which ranks nobody."""
        groups = defaultdict(list)
        for entry in entries:
            if not (author := self.author_of(entry)).anonymous:
                groups[author.id].append(entry)
        people = [(self.author_of(own[0]), own) for own in groups.values()]
        return sorted(people, key=lambda pair: (pair[0].name.casefold(), pair[0].id))

    def day_of(self, commit: CommitRow | Commit) -> date:
        return commit.landed_at.astimezone(self.zone).date()

    def by_month(self, entries: Iterable[CommitRow]) -> dict[date, list[CommitRow]]:
        months = defaultdict(list)
        for entry in entries:
            months[self.day_of(entry).replace(day=1)].append(entry)
        return dict(months)

    def noun(self, count: int = 2) -> str:
        kinds = self.query.kinds
        if len(kinds) > len(Kind) / 2:
            others = listed([KINDS[kind].noun.plural for kind in Kind if kind not in kinds])
            return f"commit{'s' * (count != 1)} other than {plain(others)}"
        names = [KINDS[kind].noun.form(count) for kind in kinds] or [f"commit{'s' * (count != 1)}"]
        return plain(listed(names, " or " if count < 2 else " and "))

    def amount(self, count: int) -> str:
        """`three fixes`, as `3 fixes`."""
        return f"{count:,} {self.noun(count)}" if count else f"no {self.noun(0)}"

    def scope(self, *, with_period: bool = True) -> Prose:
        """` on paging in acme/core in March 2026`."""
        query, topic = self.query, self.query.topic
        lead = " in " if is_path(topic) else " for " if is_reference(topic) else " on "
        return prose(
            prose(lead, code(topic) if is_path(topic) else topic) if topic else "",
            prose(" in ", listed(self.repository_names)) if query.repositories else "",
            during(query.period) if query.period and with_period else "",
        )

    def landed(self, count: int) -> Prose:
        verb = "co-authored" if self.query.measure is Measure.CO_AUTHORED else "landed"
        return prose(f"{self.subject} {verb} {self.amount(count)}", self.scope())

    def line(self, commit: Commit, *remarks: Part) -> Prose:
        told = prose(reference(commit), " ", commit_title(commit))
        by = "" if self.person else self.author_of(commit).name
        where = commit.repository if self.spans_repositories else ""
        return joined([told, by, where, day_label(self.day_of(commit)), *remarks], " · ")

    async def listing(self, entries: Sequence[CommitRow], most: int = MAX_LISTED) -> AnswerList:
        lines = [self.line(commit) for commit in await self.facts.commits(entries[:most])]
        return AnswerList([*lines, *rest_of(len(entries), most)])

    def answer(
        self, lead: Prose, entries: Sequence[CommitRow], *body: Prose | AnswerList, value: int | float | None = None
    ) -> Answer:
        """About the query's person, and resting on `entries`, which come oldest first."""
        people = [self.person] if self.person else []
        return Answer(lead, [part for part in body if part], value, people, [entry.sha for entry in reversed(entries)])

    def nothing(self) -> Answer:
        return self.answer(prose(self.landed(0), "."), [], value=0)


def during(period: Period) -> str:
    if period.releases:
        return f" in {period.label}"
    if period.start == EPOCH:
        return f" up to {day_label(period.end)}"
    if period.start == period.end:
        return f" on {period.label}"
    return f" from {period.label.replace('–', 'to')}" if "–" in period.label else f" in {period.label}"


def rest_of(total: int, shown: int, noun: str = "more") -> list[Prose]:
    return [prose(f"and {pluralize(total - shown, noun, noun)}")] if total > shown else []
