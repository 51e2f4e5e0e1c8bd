"""Sentences about several commits, shared by every kind of summary."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from bot.records import Commit
from bot.writing.clauses import Clause, retell
from bot.writing.lists import Item, into_sentences, predicate
from bot.writing.prose import Prose, cite, joined, listed, plain, prose, repository_labels, sentence
from bot.writing.spelling import learn_names, respelt
from bot.writing.themes import Theme

_SMALLEST_THEME = 0.07
_SMALLEST_FOCUS = 0.2


class SummaryContext(NamedTuple):
    """What the sentences of one text must agree on. Left out, it is taken from the commits at hand."""

    labels: Mapping[str, str]
    names: Mapping[str, str]

    @classmethod
    def of(cls, commits: Sequence[Commit]) -> Self:
        return cls(repository_labels(commits), learn_names(commits))

    def cite(self, commits: Sequence[Commit], most: int = 3) -> Prose:
        return cite(commits, most, self.labels)

    def items(self, commits: Iterable[Commit]) -> list[Item]:
        """A cited clause for each commit. Commits that say the same share one."""
        alike: dict[str, tuple[Clause, list[Commit]]] = {}
        for commit in commits:
            clause = retell(commit)
            alike.setdefault(plain(clause.text).lower(), (clause, []))[1].append(commit)
        return [Item(Clause(verb, respelt(rest, self.names)), self.cite(same)) for (verb, rest), same in alike.values()]


def narrate(commits: Sequence[Commit], context: SummaryContext | None = None) -> Prose:
    """Names every commit, in sentences of up to three clauses."""
    return tell((context or SummaryContext.of(commits)).items(commits))


def tell(items: Sequence[Item]) -> Prose:
    sentences: list[Prose] = []
    said: set[str] = set()
    for group in into_sentences(items):
        again = group[0].clause.verb in said
        sentences.append(sentence("Also " if again else "", predicate(group)))
        said = set() if again else {item.clause.verb for item in group}
    return joined(sentences)


def name_themes(themes: Sequence[Theme], citations: int = 2, context: SummaryContext | None = None) -> Prose:
    labels = context.labels if context else repository_labels(commit for theme in themes for commit in theme.commits)
    return listed([prose(theme.name, cite(theme.commits, citations, labels)) for theme in themes])


def focus(themes: Sequence[Theme], total: int, whole: str, context: SummaryContext | None = None) -> Prose:
    """Says what `whole` ("the month") went to, as strongly as the share of commits allows. A sliver is no focus."""
    themes = [theme for theme in themes if len(theme.commits) >= total * _SMALLEST_THEME]
    share = sum(len(theme.commits) for theme in themes) / total if themes else 0
    if share < _SMALLEST_FOCUS:
        return ()
    amount = "All" if share == 1 else "Most" if share > 0.5 else "Much" if share >= 1 / 3 else "Part"
    return sentence(f"{amount} of {whole} went to ", name_themes(themes, context=context))
