"""What each kind of commit and each figure is called, everywhere."""

from typing import NamedTuple

from bot.analysis.quality import Score
from bot.records import Kind
from bot.writing.prose import listed, plain, pluralize


class Noun(NamedTuple):
    singular: str
    plural: str

    def form(self, count: int) -> str:
        return self.singular if count == 1 else self.plural

    def amount(self, count: int) -> str:
        """Return the count with the noun: `1,204 fixes`."""
        return pluralize(count, *self)


class KindName(NamedTuple):
    noun: Noun
    heading: str


KINDS = {
    Kind.FEATURE: KindName(Noun("feature", "features"), "Features"),
    Kind.BUG: KindName(Noun("fix", "fixes"), "Fixes"),
    Kind.PERFORMANCE: KindName(Noun("performance change", "performance changes"), "Performance"),
    Kind.REFACTOR: KindName(Noun("refactoring", "refactorings"), "Refactoring"),
    Kind.DOCS: KindName(Noun("documentation change", "documentation changes"), "Documentation"),
    Kind.TEST: KindName(Noun("test change", "test changes"), "Tests"),
    Kind.CI: KindName(Noun("CI change", "CI changes"), "CI"),
    Kind.BUILD: KindName(Noun("build change", "build changes"), "Build"),
    Kind.STYLE: KindName(Noun("style change", "style changes"), "Style"),
    Kind.CHORE: KindName(Noun("chore", "chores"), "Chores"),
    Kind.REVERT: KindName(Noun("revert", "reverts"), "Reverts"),
}

COMMITS = Noun("commit", "commits")
FEATURES = KINDS[Kind.FEATURE].noun
FIXES = KINDS[Kind.BUG].noun
LINES_CHANGED = Noun("line changed", "lines changed")
ACTIVE_MONTHS = Noun("active month", "active months")
CO_AUTHORED = Noun("co-authored commit", "co-authored commits")
PULL_REQUESTS = Noun("pull request merged", "pull requests merged")
REVIEWS = Noun("review", "reviews")
CONTRIBUTORS = Noun("contributor", "contributors")


def describe_score(score: Score) -> str:
    """Give a quality score. A small sample gets its counts alone, since its percentage would read as a grade."""
    passed, *other_tests = score.passes
    commits = COMMITS.amount(score.basis)
    if score.is_small_sample:
        return f"{plain(listed([str(count) for count in score.passes]))} of {commits}"
    return f"{score.percent}% ({f'across {commits}' if other_tests else f'{passed:,} of {commits}'})"
