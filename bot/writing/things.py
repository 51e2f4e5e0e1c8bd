"""Finds a verb for a subject that only names what was made or mended ("Crash on empty input")."""

import re

from bot.records import Kind
from bot.writing.actions import Telling
from bot.writing.articles import noun_phrase, with_articles
from bot.writing.grammar import is_surely_verb, verb_of, verb_of_gerund
from config.vocabulary.english import (
    ACTS,
    AUXILIARIES,
    CHINESE_CLOSING_VERBS,
    CHINESE_VERBS,
    COUNT_NOUNS,
    DETERMINERS,
    PARTICLES,
    PROBLEMS,
    SYMPTOMS,
)

_NOVELTIES = {"new", "initial", "basic", "a", "an"}
_ORDINARY_OPENERS = DETERMINERS | PROBLEMS | SYMPTOMS | _NOVELTIES | {"minor", "small", "better", "code", "further"}
_SUPPORTS = re.compile(r"(\S+(?: \S+)?) (?:to )?supports (.+)")
_NOT_WORKING = re.compile(r"(?:\S+ ){1,4}not (?:\w+ly )?\w+ing\b")


def as_thing(statement: str, kind: Kind, *, declared: bool) -> Telling | None:
    """`declared` says that the kind is the author's own tag, and so may be put in their mouth."""
    if not statement.isascii():
        return _in_chinese(statement)
    nouns = noun_phrase(statement)
    if not nouns or ":" in statement or nouns[0].endswith(","):
        return None
    thing = statement[0].lower() + statement[1:] if nouns[0] in _ORDINARY_OPENERS else statement
    if kind is Kind.BUG and _NOT_WORKING.match(thing) and AUXILIARIES & set(thing.split()) == {"not"}:
        return Telling("fixed", thing)
    # In "restore and deletion issues", `and` joins no clauses.
    lists_problems = kind is Kind.BUG and nouns[-1].removesuffix("s") in PROBLEMS and nouns[-3:-2] in (["and"], ["&"])
    if not AUXILIARIES.isdisjoint(statement.lower().split()) or (_reads_as_a_clause(nouns) and not lists_problems):
        return None
    if nouns[-1] == "support" and len(nouns) > 1:
        return Telling("added", thing) if kind is Kind.FEATURE else Telling("worked on", thing)
    told = _as_made(thing, nouns, declared) if kind is Kind.FEATURE else None
    told = _as_mended(thing, nouns, declared) if kind is Kind.BUG else told
    is_an_act = nouns[-1] in ACTS - {"fix", "update", "upgrade", "refactor"} and len(nouns) > 1
    verb = "made" if nouns[-1].endswith("s") else "worked on"
    return told or (Telling(verb, thing) if is_an_act else None)


def _reads_as_a_clause(nouns: list[str]) -> bool:
    """A verb that we do not know gives itself away by what follows it: `frob the cache`, `frob up caches`."""
    return any(word in DETERMINERS or word in PARTICLES or word in ("and", "&") for word in nouns[1:])


def _as_made(thing: str, nouns: list[str], declared: bool) -> Telling | None:
    if match := _SUPPORTS.fullmatch(thing):
        return Telling("added", f"support for {match[2]} to {match[1]}") if len(match[2].split()) <= 3 else None
    if any(is_surely_verb(word) or word.startswith("support") for word in nouns) or nouns[-1] in ACTS:
        return None
    if nouns[0] in _NOVELTIES or (declared and nouns[-1] in COUNT_NOUNS - PROBLEMS and len(nouns) > 1):
        return Telling("added", with_articles("add", thing))
    is_a_name = (
        declared and 1 < len(nouns) <= 4 and not any(verb_of(word) and word.endswith(("ed", "s")) for word in nouns)
    )
    return Telling("added", f"“{thing}”") if is_a_name else None


def _as_mended(thing: str, nouns: list[str], declared: bool) -> Telling | None:
    # In "the server hangs" and "export crashes", the problem is a verb.
    if nouns[-1] in ("hangs", "crashes", "leaks", "panics", "overflows", "deadlocks", "segfaults"):
        return None
    if nouns[-1].removesuffix("s") in PROBLEMS or nouns[0] in SYMPTOMS:
        return Telling("fixed", with_articles("fix", thing))
    if len(nouns) > 2 and thing.lower().endswith((" fix", " bugfix")) and nouns[0] not in _ORDINARY_OPENERS:
        return Telling("fixed", thing.rpartition(" ")[0])
    if declared and verb_of_gerund(nouns[0]):
        return Telling("fixed", thing[0].lower() + thing[1:])
    return None


def _in_chinese(statement: str) -> Telling | None:
    """The verb is translated and its object quoted. What follows a comma is the reason, and can go."""
    first = re.split("[，,]", statement)[0]
    if re.search("并|且|同时", first):
        return None
    if (verb := CHINESE_VERBS.get(first[:2])) and first == statement:
        thing = first[2:].lstrip("了：: ")
    else:
        verb, thing = CHINESE_CLOSING_VERBS.get(first[-2:]), first[:-2].rstrip("的 ")
    return Telling(verb, f"“{thing}”") if verb and len(thing) > 1 else None
