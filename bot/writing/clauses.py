"""Retells one commit in the past tense, claiming nothing that its message or paths do not."""

import re
from typing import NamedTuple

from bot.analysis.kinds import is_vague, tagged_kind
from bot.analysis.messages import Subject, body_points, parse_subject
from bot.records import Commit, Kind
from bot.writing.grammar import gerund, is_surely_verb, past, verb_of, with_article
from bot.writing.prose import Prose, code, prose, shortened, spelt
from config.vocabulary.english import ACTS, AUXILIARIES, CHINESE_VERBS, DETERMINERS, PLAIN_VERBS, PREPOSITIONS, PROBLEMS

_LONGEST = 130
_NOISE = re.compile(
    r"\s*[\[(](?:(?:part ?)?\d+ ?/ ?(?:\d+|n)|part ?\d+|skip[ -]ci|ci[ -]skip|wip|rfc\b[^\])]*)[\])]"
    r"|[,.]?\s*\(?\b(?:fixes|closes|resolves|refs?):? #\d+\)?$|\s*\[[^\]]*\]$",
    re.IGNORECASE,
)
_MANNER = re.compile(
    r"(auto|also|only|always|just|further|better|(?!(?:ap|re|multi|sup|assemb|night))\w{3,}ly) (.+)", re.IGNORECASE
)
_SECOND_CLAUSE = re.compile(r"(,? and |, |; | & | \+ )(?:also )?([A-Za-z-]+)(?= (?!(?:and|of|for|in|to)\b)\S)")
_CODE = re.compile(
    r"`([^`]+)`|(?<![\w/.@:-])(--\w[\w-]*|[\w./:-]*\w(?:_|::)[\w./:-]*\w(?:\(\))?|_\w+|[\w.]+\(\)"
    r"|[a-z]{2,}(?:[A-Z][a-z]+)+\w*|[\w./-]+\.(?:py|[ch]|[ch]pp|cuh?|go|rs|[jt]sx|ts|java|swift|rb|sh|md|ya?ml|toml|json|txt|tf)\b)",
    re.ASCII,
)
_TAKES_ARTICLE = {"added", "fixed", "resolved", "introduced", "implemented", "created", "corrected", "solved"}


class Clause(NamedTuple):
    """`fixed`, and `a leak in the pool`. Kept apart so that a list of fixes says its verb once."""

    verb: str
    rest: Prose

    @property
    def text(self) -> Prose:
        return prose(self.verb, " ", self.rest)


class _Telling(NamedTuple):
    verb: str
    rest: str


def retell(commit: Commit) -> Clause:
    subject = parse_subject(commit.subject)
    statement = _tidy(subject.statement)
    if is_vague(statement):
        return _from_vague(commit, statement)
    verb, rest = _tell(statement, commit.kind)
    return Clause(verb, prose(marked_up(rest), _place(subject, rest)))


def marked_up(text: str) -> Prose:
    """Sets identifiers, options and file names as code."""
    parts = _CODE.split(text)
    return prose(*(code(part) if index % 3 else part.replace("`", "") for index, part in enumerate(parts) if part))


def _tidy(statement: str) -> str:
    text = _NOISE.sub("", statement[: _LONGEST * 3]).strip(" .,;:!")
    first_sentence = re.split(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<=\w\w)\. (?=[A-Z])|[。；]", text)[0]
    return shortened(first_sentence, _LONGEST)


def _tell(statement: str, kind: Kind) -> _Telling:
    if reverted := re.fullmatch(r'(?i:revert) ["“](.+?)["”]?', statement):
        return _Telling("reverted", f"“{parse_subject(reverted[1]).statement}”")
    told = _as_action(statement) or _in_an_area(statement) or _as_thing(statement, kind)
    # A quotation is never ungrammatical, and never says more than its author did.
    return told or _in_chinese(statement) or _Telling("landed", f"“{statement}”")


def _as_action(statement: str) -> _Telling | None:
    """A subject that opens with its verb, as most do."""
    if match := re.fullmatch(r"(?:do not|don['’]?t|never|no longer) (\w+) (.+)", statement, re.IGNORECASE):
        verb = verb_of(match[1])
        return _Telling("stopped", f"{gerund(verb)} {match[2]}") if verb else None
    if (match := _MANNER.fullmatch(statement)) and (told := _as_action(match[2])):
        manner = {"auto": "auto-", "also": "", "just": ""}.get(match[1].lower(), f"{match[1].lower()} ")
        return told._replace(verb=manner + told.verb)
    first, _, rest = statement.partition(" ")
    verb = verb_of(first)
    if not verb or not rest or (verb not in PLAIN_VERBS and _is_noun_here(verb, rest.lower().split())):
        return None
    if (pair := re.fullmatch(r"(?:and|&) (\w+) (.+)", rest)) and (second := verb_of(pair[1])):
        return _Telling(f"{past(verb)} and {past(second)}", pair[2])
    rest = _later_clauses_in_past(rest)
    if verb == "support":
        return _Telling(
            "added", f"support {rest if rest.startswith(('for ', 'to ')) else 'for ' + rest.removeprefix('of ')}"
        )
    rest = re.sub(r"^(?:of|for|to) " if verb == "fix" else r"^of ", "", rest)
    return _Telling(past(verb), with_article(rest) if past(verb) in _TAKES_ARTICLE else rest)


def _is_noun_here(verb: str, following: list[str]) -> bool:
    """`Build fixes`, `Cache is never cleared`."""
    names_an_act = following[-1] in ACTS and len(following) <= 3 and following[0] not in DETERMINERS
    return following[0] in AUXILIARIES - {"it", "not"} or (names_an_act and verb != "support" and " " not in verb)


def _later_clauses_in_past(text: str) -> str:
    def conjugate(match: re.Match[str]) -> str:
        # In "to parse and validate input", the second verb belongs to the first.
        purpose = re.search(r"\b(?:to|can|should|not) (\w+)", text[: match.start()])
        if purpose and verb_of(purpose[1]) == purpose[1] and match[1] != "; ":
            return match[0]
        verb = verb_of(match[2]) or ""
        conjunction = " and " if match[1] in (" & ", " + ") else match[1]
        if match[2].lower() == "support" and not text[match.end() :].startswith(" for"):
            return f"{conjunction}added support for"
        is_verb = is_surely_verb(match[2]) or (verb in PLAIN_VERBS and match[2].endswith("s") and match[2] not in ACTS)
        return conjunction + past(verb) if is_verb else match[0]

    return _SECOND_CLAUSE.sub(conjugate, text)


def _in_an_area(statement: str) -> _Telling | None:
    """`Agent API: allow partial loads`, `In the parser, drop comments`."""
    match = re.fullmatch(r"(?:[Ii]n ([^,]{2,30}),|([^:]{2,30}?)(?::| -)) (.+)", statement)
    told = match and _as_action(match[3])
    return told._replace(rest=f"{told.rest} in {match[1] or match[2]}") if match and told else None


def _as_thing(statement: str, kind: Kind) -> _Telling | None:
    """A subject that names what was made or mended."""
    words = statement.lower().split()
    if not statement.isascii() or not AUXILIARIES.isdisjoint(words) or ":" in statement:
        return None
    thing = statement[0].lower() + statement[1:] if words[0] in _OPENERS else statement
    nouns = words[: next((at for at, word in enumerate(words) if at and word in PREPOSITIONS), len(words))]
    if kind is Kind.FEATURE and (
        match := re.fullmatch(r"(.{2,40}?) (?:to )?supports? (?!for |of |in |on )(.+)", thing)
    ):
        return _Telling("made", f"{match[1]} support {match[2]}")
    if nouns[-1] == "support" or (kind is Kind.FEATURE and words[0] in ("new", "initial", "basic", "a", "an")):
        return _Telling("added", with_article(thing))
    if kind is Kind.BUG and nouns[-1].removesuffix("s") in PROBLEMS:
        return _Telling("fixed", with_article(thing))
    return _Telling("worked on", thing) if nouns[-1] in ACTS - {"fix", "update"} and len(nouns) > 1 else None


_OPENERS = DETERMINERS | PROBLEMS | {"new", "initial", "basic", "minor", "small", "better", "code", "further"}


def _in_chinese(statement: str) -> _Telling | None:
    verb, rest = CHINESE_VERBS.get(statement[:2]), statement[2:].lstrip("了：:，, ")
    return _Telling(verb, f"“{rest}”") if verb and rest and not re.search("[，,]", rest) else None


def _place(subject: Subject, rest: str) -> Prose:
    """`fix(parser): handle tabs` needs its scope to make sense; a longer subject does not."""
    areas = [area for area in (*subject.scopes, *subject.prefixes) if not tagged_kind(area) and not area.isdigit()]
    words = rest.lower().split()
    if not areas or len(words) > 5 or "in" in words or areas[0].lower() in rest.lower() or not areas[0].isascii():
        return ()
    return () if areas[0].lower() in _NOT_PLACES else prose(" in ", code(areas[0]))


_NOT_PLACES = {"misc", "maint", "mnt", "wip", "minor", "nit", "update", "change", "improve", "improvement", "dev", "*"}


def _from_vague(commit: Commit, statement: str) -> Clause:
    """The body may say what the subject does not; failing that, the paths say where."""
    points = (_tidy(parse_subject(point).statement) for point in body_points(commit.body))
    if told := [telling for point in points if not is_vague(point) and (telling := _as_action(point))][:2]:
        also = "".join(f" and {verb} {rest}" for verb, rest in told[1:])
        return Clause(told[0].verb, marked_up(told[0].rest + also))
    if not commit.changes:
        return Clause("landed", prose(f"“{statement}”" if statement else "an empty commit"))
    largest = max(commit.changes, key=lambda change: change.lines)
    others = f" and {spelt(len(commit.changes) - 1, 'other file')}" if len(commit.changes) > 1 else ""
    name = largest.path if len(largest.path) <= 40 else shortened(largest.path.rpartition("/")[2], 60)
    return Clause("made a fix in" if commit.kind is Kind.BUG else "updated", prose(code(name), others))
