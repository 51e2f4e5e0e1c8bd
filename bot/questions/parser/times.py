"""Finds the periods in a question."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from bot.analysis.period_parser import EPOCH, BadPeriod, PeriodParser
from bot.analysis.periods import Period, ReleaseRange
from bot.analysis.releases import AmbiguousRelease, ReleaseIndex, is_version_tag
from bot.questions.parser.cues import is_common, is_everyday
from bot.questions.parser.tokens import Sentence, Token, TokenRole, claim, words_of
from config.vocabulary.questions import GRAMMAR

_MAX_PHRASE_LENGTH = 7
_COMPARING = ("vs", "versus", "against", "than", "with", "or", "compare", "compared")
_NEWEST = ("last", "latest", "newest", "recent")
_RELEASE_NOUNS = ("release", "version", "tag")
_RELEASE = "(?:patch |minor |point )?(?:release|version)"
_RELATIVE_RELEASES = {
    f"(?:in|into|with) (?:that|this|the same|that same) {_RELEASE}": 0,
    f"(?:next|following) {_RELEASE}|{_RELEASE} (?:right |just )?after(?: it| that)?": 1,
    f"(?:previous|prior) {_RELEASE}|{_RELEASE} (?:right |just )?before(?: it| that)?": -1,
}
_LOOKS_LIKE_A_DATE = re.compile(r"\d{4}[-/]\d\d?(?:[-/]\d\d?)?(?:\.\..+)?|q\d|fy-?\d*")


@dataclass(slots=True)
class Times:
    periods: list[Period] = field(default_factory=list)
    relative: bool = False
    """Whether the first of them leans on the conversation, as "that month" does."""
    unanchored: bool = False
    """It leans on a period that the conversation does not have."""
    impossible: str = ""
    ambiguous_release: str = ""
    unknown_release: str = ""
    empty_range: str = ""


def find_releases(sentence: Sentence, releases: ReleaseIndex, repository_ids: Collection[int], today: date) -> Times:
    """Claim the tags that are asked about as periods: "in v2.1", "core 2.1", "1.0 to 2.0". "Go 1.24" is a topic."""
    times, prefer = Times(), lambda repository: repository.id in repository_ids
    for run, text in _tags(sentence, releases.latest(prefer)):
        try:
            period = releases.find(text, prefer)
        except AmbiguousRelease:
            times.ambiguous_release = text
            continue
        except BadPeriod:
            times.empty_range = text
            continue
        if (
            period
            and period.releases
            and period.releases.repository_id in (repository_ids or [period.releases.repository_id])
        ):
            claim(run, TokenRole.TIME)
            times.periods.append(_since(period, sentence, today) or period)
        elif re.match(r"v\d+\.\d|\d+\.\d+\.\d", text) or {"release", "version"} & {
            token.word for token in sentence.tokens
        }:
            times.unknown_release = text
    return times


def _since(release: Period, sentence: Sentence, today: date) -> Period | None:
    """Claim "since", and return all that came after the release, if that is what is asked about."""
    words = [token for _, token in sentence.free() if token.word in ("since", "after")]
    if not (wanted := release.releases) or wanted.since or not words or sentence.word(0) == "since":
        return None
    at = next(at for at, token in enumerate(sentence.tokens) if token is words[-1])
    following = [token for token in sentence.tokens[at + 1 :] if token.claim is not TokenRole.PLACE][:1]
    if any(token.claim is not TokenRole.TIME and token.word not in ("then", "that") for token in following):
        return None
    claim([words[-1], *following], TokenRole.TIME)
    return Period(release.start, today, ReleaseRange(wanted.repository_id, wanted.until, ""))


def find_relative_release(sentence: Sentence, at_hand: Period, releases: ReleaseIndex) -> list[Period]:
    """Claim "in that release", "the next version" or "the release before", which count from the one at hand."""
    for _, run in sentence.runs(_MAX_PHRASE_LENGTH, 2) if at_hand.releases else ():
        for pattern, step in _RELATIVE_RELEASES.items():
            if re.fullmatch(pattern, words_of(run)) and (period := releases.beside(at_hand, step) if step else at_hand):
                claim(run, TokenRole.TIME)
                return [period]
    return []


def _tags(sentence: Sentence, latest: str) -> list[tuple[Sequence[Token], str]]:
    """Return the tags that are named, with their tokens. Two make a range, unless they are compared."""
    tokens = sentence.tokens
    for at, token in sentence.free():
        noun = at + 1 + (at + 1 < len(tokens) and tokens[at + 1].claim is TokenRole.PLACE)
        if token.word in _NEWEST and sentence.word(noun) in _RELEASE_NOUNS:
            return [([token, tokens[noun]], latest)] if latest and sentence.word(at - 2) != "since" else []
    places = [at for at, _ in sentence.free() if _is_a_tag(sentence, at)]
    named = [tokens[at] for at in places]
    asks_what_changed = any(token.word in ("changed", "new", "different") for token in tokens)
    if len(named) == 2 and (
        asks_what_changed or not any(token.word in _COMPARING for token in tokens[places[0] : places[1]])
    ):
        older, newer = sorted((token.text for token in named), key=lambda tag: list(map(int, re.findall(r"\d+", tag))))
        is_listed = words_of(tokens[places[0] + 1 : places[1]]) == "and" and not any(
            token.word == "between" for token in tokens
        )
        if older != newer and not is_listed:
            return [(named, f"{older}..{newer}")]
    return [([token], token.text) for token in named]


def _is_a_tag(sentence: Sentence, at: int) -> bool:
    word, before = sentence.word(at), sentence.before(at)
    if not all(map(is_version_tag, re.split(r"\.{2,3}", word.rpartition("@")[2]))) or not re.match(r"v?\d|.*@", word):
        return False
    follows_a_repository = at > 0 and sentence.tokens[at - 1].claim is TokenRole.PLACE
    follows_no_name = not before or before in GRAMMAR or is_common(before) or (is_everyday(before) and "." in word)
    return follows_a_repository or (follows_no_name and before not in ("go", "ci"))


def find_times(sentence: Sentence, today: date, anchor: Period | None, times: Times, *, comparing: bool) -> Times:
    """Add the periods of the calendar to those found so far."""
    for at, token in sentence.free():
        if token.word == "may" and sentence.word(at + 1) in ("i", "we", "know", "be", "have"):
            continue
        parser = PeriodParser(today, times.periods[-1] if times.periods else anchor, comparing)
        if (period := _read_at(sentence, at, parser)) and period not in times.periods:
            if parser.used_anchor and not times.periods:
                times.relative, times.unanchored = True, anchor is None
            times.periods.append(period)
    times.impossible = next(
        (t.text for _, t in sentence.free() if _LOOKS_LIKE_A_DATE.fullmatch(t.word)), times.impossible
    )
    return times


def _read_at(sentence: Sentence, at: int, parser: PeriodParser) -> Period | None:
    """Claims the longest phrase from here that is a period."""
    for end in range(min(at + _MAX_PHRASE_LENGTH, len(sentence.tokens)), at, -1):
        run, rest = sentence.tokens[at:end], sentence.tokens[end:]
        if any(token.claim or token.quoted for token in run):
            continue
        words = words_of(run)
        if not rest and words in ("before", "after", "earlier", "later") and len(sentence.tokens) <= 3:
            words = "before that" if words in ("before", "earlier") else "after that"
        parser.year_ahead = next((token.word for token in rest if re.fullmatch(r"20\d\d", token.word)), "")
        parser.used_anchor = False
        with suppress(ValueError, OverflowError):
            if (period := parser.parse(words)) and period.start <= period.end and _is_plausible(period):
                claim(run, TokenRole.TIME)
                return period
    return None


def _is_plausible(period: Period) -> bool:
    """Tell a year from any other number of four digits."""
    return period.start.year >= EPOCH.year - 1 and period.end.year < 2100
