"""Sentences about several commits, shared by every kind of summary."""

from collections.abc import Sequence
from itertools import groupby

from bot.records import Commit
from bot.writing.clauses import Clause, retell
from bot.writing.prose import Prose, cite, joined, listed, plain, prose, sentence
from bot.writing.themes import Theme

_CLAUSES_A_SENTENCE = 3


def narrate(commits: Sequence[Commit]) -> Prose:
    """Names every commit, in sentences of up to three clauses. Commits that say the same share a clause."""
    alike: dict[str, tuple[Clause, list[Commit]]] = {}
    for commit in commits:
        clause = retell(commit)
        alike.setdefault(plain(clause.text).lower(), (clause, []))[1].append(commit)
    clauses = [Clause(clause.verb, prose(clause.rest, cite(same))) for clause, same in alike.values()]
    verbs = [clause.verb for clause in clauses]
    clauses.sort(key=lambda clause: verbs.index(clause.verb))
    sentences = -(-len(clauses) // _CLAUSES_A_SENTENCE)
    evenly = groupby(enumerate(clauses), lambda numbered: numbered[0] * sentences // len(clauses))
    return joined(_sentence([clause for _, clause in group]) for _, group in evenly)


def name_themes(themes: Sequence[Theme], citations: int = 2) -> Prose:
    return listed([prose(theme.name, cite(theme.commits, citations)) for theme in themes])


def focus(themes: Sequence[Theme], total: int, whole: str) -> Prose:
    """Says what `whole` ("the month") went to, as strongly as the share of commits allows."""
    if not themes:
        return ()
    share = sum(len(theme.commits) for theme in themes) / total
    if share == 1:
        return sentence(f"All of {whole} went to ", name_themes(themes))
    if share > 0.5:
        return sentence(f"Most of {whole} went to ", name_themes(themes))
    return sentence(f"{'Much' if share >= 1 / 3 else 'Part'} of {whole} went to ", name_themes(themes))


def _sentence(clauses: Sequence[Clause]) -> Prose:
    # A clause with an "and" of its own would blur a list that shares one verb.
    compound = any(" and " in plain(clause.rest) or ", " in plain(clause.rest) for clause in clauses)
    if len({clause.verb for clause in clauses}) == 1 and not compound:
        return sentence(clauses[0].verb, " ", listed([clause.rest for clause in clauses]))
    return sentence(listed([clause.text for clause in clauses], ", and " if compound or len(clauses) > 2 else " and "))
