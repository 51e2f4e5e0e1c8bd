"""Format commits as the evidence pages list them."""

from collections.abc import Iterable

from bot.analysis.periods import day_label
from bot.reports.profile import CommitSummary, Profile
from bot.writing.prose import Part, Prose, Span, in_brackets, joined, prose
from handlers.pages.elements import Bullets


class Citations:
    def __init__(self, profile: Profile) -> None:
        self._by_sha = {commit.sha: commit for commit in (*profile.commits, *profile.co_authored)}
        self._with_repository = len(profile.repository_names) > 1

    def __getitem__(self, sha: str) -> CommitSummary:
        return self._by_sha[sha]

    def line(self, sha: str, *remarks: Part) -> Prose:
        commit = self[sha]
        where = commit.repository if self._with_repository else ""
        link = Span(sha[:7], commit.url)
        told = prose(link, " ", commit.title, "" if commit.reference == link else in_brackets([commit.reference], of=1))
        return joined([told, where, day_label(commit.landed), *remarks], " · ")

    def bullets(self, shas: Iterable[str]) -> Bullets:
        return Bullets([self.line(sha) for sha in shas])
