"""One query with all that is needed to answer it, and the phrases in which answers repeat it."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, tzinfo
from functools import cache
from operator import attrgetter

from bot.analysis.expertise import CommitRow
from bot.analysis.period_parser import EPOCH
from bot.analysis.periods import Period, day_label
from bot.analysis.statistics import grouped
from bot.questions.answer import Answer, AnswerList
from bot.questions.context import ParseContext
from bot.questions.data import AnswerData
from bot.questions.query import Mark, Measure, Occasion, Query
from bot.questions.topic import is_path, is_reference
from bot.records import Commit, Kind, Person
from bot.writing.nouns import KINDS
from bot.writing.prose import Part, Prose, code, joined, listed, plain, pluralize, prose, reference
from bot.writing.titles import commit_title

MAX_LISTED = 10
_MAX_NAMED = 4


@dataclass(frozen=True, slots=True)
class AnswerContext:
    query: Query
    known: ParseContext
    data: AnswerData
    zone: tzinfo
    now: datetime
    shows_quality: bool
    """Never where anyone but the asker will read the answer."""
    unknown: Collection[Measure]
    """The figures that cannot be known for the query's repositories."""

    @property
    def person(self) -> Person | None:
        return self.known.directory.by_id(self.query.person) if self.query.person else None

    @property
    def people(self) -> list[Person]:
        return list(filter(None, map(self.known.directory.by_id, filter(None, (self.query.person, *self.query.also)))))

    @property
    def subject(self) -> str:
        if self.person and self.query.also:
            return plain(listed([person.name for person in self.people]))
        return self.person.name if self.person else f"Team {self.query.team}" if self.query.team else "Contributors"

    @property
    def repository_names(self) -> list[str]:
        """Those of the query, each with its folder if it is limited to one."""
        paths = grouped(self.query.folders, lambda folder: folder.repository_id)
        named = (each for each in self.known.repositories if each.id in self.query.repositories)
        return [f"{each.name}:{path}".rstrip(":") for each in named for _, path in paths.get(each.id, [(0, "")])]

    @property
    def spans_repositories(self) -> bool:
        return len(self.query.repositories or self.known.repositories) > 1

    async def entries(self) -> list[CommitRow]:
        return await self.data.entries(self.query)

    def author_of(self, commit: CommitRow | Commit) -> Person:
        return self.known.directory.owner_of(commit.author)

    def authors_of(self, entries: Iterable[CommitRow]) -> list[Person]:
        """Return those who are not anonymous, in no order."""
        owners = map(self.known.directory.owner_of, {entry.author for entry in entries})
        return list({person.id: person for person in owners if not person.anonymous}.values())

    def by_owner(self, entries: Iterable[CommitRow]) -> dict[int, list[CommitRow]]:
        """Group commits by the id of their author, who may be anonymous."""
        owner_id = cache(lambda alias: self.known.directory.owner_of(alias).id)
        return grouped(entries, lambda entry: owner_id(entry.author))

    def by_person(self, entries: Iterable[CommitRow]) -> list[tuple[Person, list[CommitRow]]]:
        """In the order of their names, which ranks nobody."""
        authors = ((self.author_of(own[0]), own) for own in self.by_owner(entries).values())
        people = (pair for pair in authors if not pair[0].anonymous)
        return sorted(people, key=lambda pair: (pair[0].name.casefold(), pair[0].id))

    def day_of(self, commit: CommitRow | Commit) -> date:
        return commit.landed_at.astimezone(self.zone).date()

    def occasion_of(self, commit: Commit) -> Occasion:
        release = self.known.releases.find(f"{commit.repository}@{commit.release}") if commit.release else None
        return Occasion(Period.month_of(self.day_of(commit)), release)

    def by_month(self, entries: list[CommitRow]) -> dict[date, list[CommitRow]]:
        """Divide commits, which come oldest first, at the end of each month."""
        months, start = {}, 0
        while start < len(entries):
            month = Period.month_of(self.day_of(entries[start]))
            end = bisect_left(entries, month.instants(self.zone)[1], start + 1, key=attrgetter("landed_at"))
            months[month.start], start = entries[start:end], end
        return months

    def noun(self, count: int = 2) -> str:
        kinds = self.query.kinds
        if self.query.mark and not kinds:
            return f"{self.query.mark} change{'s' * (count != 1)}"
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
            prose(", leaving out ", listed(names)) if (names := self.left_out) else "",
        )

    def landed(self, count: int) -> Prose:
        verb = "co-authored" if self.query.measure is Measure.CO_AUTHORED else "landed"
        return prose(f"{self.subject} {verb} {self.amount(count)}", self.scope())

    def line(self, commit: Commit, *remarks: Part) -> Prose:
        told = prose(reference(commit), " ", commit_title(commit))
        by = "" if len(self.people) == 1 else self.author_of(commit).name
        where = commit.repository if self.spans_repositories else ""
        return joined([told, by, where, day_label(self.day_of(commit)), *remarks], " · ")

    async def listing(self, entries: Sequence[CommitRow], most: int = MAX_LISTED) -> AnswerList:
        lines = [self.line(commit) for commit in await self.data.commits(entries[:most])]
        return AnswerList([*lines, *rest_of(len(entries), most)])

    def answer(
        self, lead: Prose, entries: Sequence[CommitRow], *body: Prose | AnswerList, value: int | float | None = None
    ) -> Answer:
        """About the query's person, and resting on `entries`, which come oldest first."""
        shas = [entry.sha for entry in reversed(entries)]
        return Answer(lead, [part for part in body if part], value, self.people, shas, shown=shas)

    def nothing(self) -> Answer:
        period = self.query.period
        if (
            period
            and period.releases
            and period.releases.until
            and self.query == Query(self.query.want, period=period, repositories=self.query.repositories)
        ):
            return Answer(
                prose(f"I cannot tell: what is new in {period.label} is on a branch that I do not read."),
                answered=False,
            )
        if self.query.topic:  # that no words match is not that nothing was done
            whose = f" by {self.subject}" if self.person or self.query.team else ""
            return self.answer(
                prose(f"I found no {self.noun(0)}{whose}", self.scope(), ", going by titles, text and paths."),
                [],
                value=0,
            )
        basis = (
            ", going by how authors marked and described them"
            if self.query.mark in (Mark.SECURITY, Mark.BREAKING)
            else ""
        )
        return self.answer(prose(self.landed(0), basis, "."), [], value=0)

    def no_match(self, nearest: Sequence[Commit] = ()) -> Answer:
        topic = self.query.topic
        words = code(topic) if is_path(topic) else f"“{topic}”"
        where = replace(self, query=replace(self.query, topic="")).scope()
        lead = prose(
            "No commit or path that I can see",
            f" by {self.subject}" if self.person else "",
            where,
            " matches ",
            words,
            "; try other words.",
        )
        guesses = AnswerList([self.line(commit) for commit in nearest], prose("The nearest, which may be unrelated"))
        return Answer(lead, [guesses] if nearest else [], answered=False, missed=True)

    @property
    def left_out(self) -> list[str]:
        """The names of those who are left out, unless they are so many that a shared first name chose them."""
        names = [person.name for person in map(self.known.directory.by_id, self.query.without) if person]
        return names if len(names) <= _MAX_NAMED else [pluralize(len(names), "person", "people")]


def during(period: Period) -> str:
    if period.releases:
        return f" in {period.label}" if period.releases.until else f" since {period.releases.since}"
    if period.start == EPOCH:
        return f" up to {day_label(period.end)}"
    if period.start == period.end:
        return f" on {period.label}"
    return f" from {period.label.replace('–', 'to')}" if "–" in period.label else f" in {period.label}"


def rest_of(total: int, shown: int, noun: str = "more") -> list[Prose]:
    return [prose(f"and {pluralize(total - shown, noun, noun)}")] if total > shown else []
