"""Retells one commit in the past tense, claiming nothing that its message or paths do not."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.analysis.kinds import is_vague, tagged_kind
from bot.analysis.messages import Subject, body_points, parse_subject, without_stock_subject
from bot.records import Commit, Kind
from bot.writing.actions import Telling, as_action
from bot.writing.grammar import verb_of
from bot.writing.prose import Prose, code, prose, shortened, spelt
from bot.writing.spelling import marked_up, respelt
from bot.writing.things import as_thing
from bot.writing.tidying import in_sentence_case, speaks_in_first_person, tidy
from config.vocabulary.english import NOT_A_THEME

QUOTING = "landed"
"""The verb of a clause that only quotes its commit, which is never ungrammatical and never says too much."""

_REVERT = re.compile(r'(?i:revert) ["“](.+?)["”]?')
_FIRST_COMMIT = re.compile(r"(?:add )?(?:the )?(?:init|initial|first) (?:commit|import)", re.IGNORECASE)
_VERBS_USED_AS_TAGS = {"add", "delete", "implement", "improve", "optimize", "remove", "rename", "update", "upgrade"}
_MIN_WORDS_WITHOUT_A_PLACE = 6


class Clause(NamedTuple):
    """`fixed`, and `a leak in the pool`. Kept apart so that a list of fixes says its verb once."""

    verb: str
    rest: Prose

    @property
    def text(self) -> Prose:
        return prose(self.verb, " ", self.rest)


def retell(commit: Commit) -> Clause:
    verb, rest = _retell(commit)
    return Clause(verb, prose(rest, " (later reverted)") if commit.reverted else rest)


def _retell(commit: Commit) -> Clause:
    subject = parse_subject(without_stock_subject(commit.subject, commit.body))
    statement = tidy(_uncut(subject.statement, commit.body))
    if _FIRST_COMMIT.fullmatch(statement):
        return Clause(QUOTING, prose("the initial commit"))
    told = None if is_vague(statement) else _tell(statement, subject, commit)
    if told is None and (is_vague(statement) or (statement.isascii() and " " not in statement)):
        return _from_body(commit) or _from_paths(commit, statement)
    verb, rest = told or Telling(QUOTING, f"“{statement}”")
    return Clause(verb, respelt(marked_up(rest)) + _place(subject, rest))


def _uncut(statement: str, body: str) -> str:
    """GitHub cuts a long title with an ellipsis, and carries on in the body."""
    if statement.endswith("…") and body.startswith("…"):
        return statement[:-1] + " ".join(body[1:300].partition("\n")[0].split())
    return statement


def _tell(statement: str, subject: Subject, commit: Commit) -> Telling | None:
    if reverted := _REVERT.fullmatch(statement):
        return Telling("reverted", f"“{parse_subject(reverted[1]).statement or reverted[1]}”")
    if speaks_in_first_person(statement):
        return None
    statement = in_sentence_case(statement, commit.repository)
    if told := as_action(statement):
        return told
    # `Add: dark mode`.
    if subject.prefixes and verb_of(subject.prefixes[-1]) in _VERBS_USED_AS_TAGS:
        return as_action(f"{subject.prefixes[-1]} {statement}")
    declared = any(tagged_kind(tag) is commit.kind for tag in (*subject.prefixes, *subject.brackets))
    return as_thing(statement, commit.kind, declared=declared)


def _place(subject: Subject, rest: str) -> Prose:
    """`fix(parser): handle tabs` needs its scope to make sense; a longer subject does not."""
    area = next(filter(is_area, (*subject.scopes, *subject.prefixes)), None)
    words = rest.lower().split()
    if not area or len(words) >= _MIN_WORDS_WITHOUT_A_PLACE or "in" in words or area.lower() in rest.lower():
        return ()
    return prose(" in ", code(area))


@lru_cache(1024)
def is_area(tag: str) -> bool:
    """Whether a tag names a part of the project, and not a kind of work, a ticket or a step in a series."""
    if tagged_kind(tag) or tag.lower() in NOT_A_THEME - {"core", "config"} or verb_of(tag) in _VERBS_USED_AS_TAGS:
        return False
    return bool(re.fullmatch(r"(?!v\d|[A-Z]+-\d+$)[A-Za-z][\w./+-]{1,30}", tag, re.ASCII))


def _from_body(commit: Commit) -> Clause | None:
    points = (
        tidy(parse_subject(point).statement)
        for point in [*filter(None, [commit.pull_title]), *body_points(commit.body[:2000])]
    )
    clear = (point for point in points if not is_vague(point) and not speaks_in_first_person(point))
    told = list(dict.fromkeys(filter(None, map(as_action, clear))))[:2]
    if not told:
        return None
    also = "".join(f" and {rest}" if verb == told[0].verb else f" and {verb} {rest}" for verb, rest in told[1:])
    return Clause(told[0].verb, respelt(marked_up(told[0].rest + also)))


def _from_paths(commit: Commit, statement: str) -> Clause:
    """Names the file that the subject names, or else the one that changed most."""
    if not commit.changes:
        return Clause(QUOTING, prose(f"“{statement}”" if statement else "an empty commit"))
    path = max(commit.changes, key=lambda change: (change.path.rpartition("/")[2] in statement, change.lines)).path
    others = f" and {spelt(len(commit.changes) - 1, 'other file')}" if len(commit.changes) > 1 else ""
    name = code(path if len(path) <= 40 else shortened(path.rpartition("/")[2], 60))
    return (
        Clause("made a fix", prose("in ", name, others))
        if commit.kind is Kind.BUG
        else Clause("updated", prose(name, others))
    )
