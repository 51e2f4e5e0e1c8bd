"""Finds the periods in a question. "June" and "the month before" are read from where the conversation stands."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta

from bot.analysis.periods import BadPeriod, Period, parse_period
from bot.questions.reading.cues import MONTH_WORDS
from bot.questions.reading.tokens import Claim, Sentence, claim, words_of
from config.vocabulary.questions import NUMBERS

DAWN = date(1970, 1, 1)
"""Where a period with no beginning starts."""

_LONGEST_PHRASE = 7
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_MONTH = "(?:{})".format("|".join(sorted(MONTH_WORDS)))
_YEARLESS = rf"(?:{_MONTH}|q[1-4]|h[12])"
_UNIT = r"(?P<unit>day|week|month|quarter|half|year|period|one)s?"
_COUNT = r"(?:(?P<count>\d{1,3}|a) )?"
_LOOKS_LIKE_A_DATE = re.compile(r"\d{4}[-/]\d\d?(?:[-/]\d\d?)?(?:\.\..+)?|q\d")
_Respelling = str | Callable[[re.Match[str]], str]
_RESPELLINGS: tuple[tuple[str, _Respelling], ...] = (
    (r"\b({})\b(?= (?:day|week|month|quarter|year))".format("|".join(NUMBERS)), lambda match: str(NUMBERS[match[1]])),
    (r"\b(?:couple|few)(?: of)?\b", lambda match: "2" if "couple" in match[0] else "3"),
    (r"\b({}) (quarter|half)\b".format("|".join(_ORDINALS)), lambda match: f"{match[2][0]}{_ORDINALS[match[1]]}"),
    (rf"\b({_YEARLESS}) (?:of |in )?'(\d\d)\b", r"\1 20\2"),
    (rf"\b({_YEARLESS})(?: of | in |'|)(\d{{4}})\b", r"\1 \2"),
    (rf"\b({_YEARLESS})[ '-]?(2\d)$", r"\1 20\2"),
    (r"^(?:ytd|year to date|year-to-date)$", "this year"),
    (r"^current ", "this "),
    (r"(?<=\S) the\b", ""),
)


@dataclass(slots=True)
class Times:
    periods: list[Period] = field(default_factory=list)
    relative: bool = False
    """Whether one of them leans on the conversation, as "that month" does."""
    unanchored: bool = False
    """It leans on a period that the conversation does not have."""
    impossible: str = ""


def find_times(sentence: Sentence, today: date, anchor: Period | None, *, comparing: bool) -> Times:
    times = Times()
    at = 0
    while at < len(sentence.tokens):
        at += _read_at(sentence, at, _Calendar(today, anchor, comparing, times)) or 1
    times.impossible = next((t.text for _, t in sentence.free() if _LOOKS_LIKE_A_DATE.fullmatch(t.word)), "")
    return times


def shifted(period: Period, count: int, unit: str = "period") -> Period:
    """The period so many units later. A unit shorter than the period is counted from its nearer end."""
    months = period.whole_months
    if unit in _MONTHS_IN or (months and unit in ("period", "one")):
        size = _MONTHS_IN.get(unit) or months or 1
        if months and months <= size and (unit == "year" or months == size):
            return Period.months(period.start.year, period.start.month + count * size, months)
        edge = period.start if count < 0 else period.end
        return Period.months(edge.year, edge.month - (edge.month - 1) % size + count * size, size)
    days = {"day": 1, "week": 7}.get(unit) or (period.end - period.start).days + 1
    start = period.start + timedelta(count * days) if count < 0 else period.end + timedelta((count - 1) * days + 1)
    return Period(start, start + timedelta(days - 1))


def _read_at(sentence: Sentence, at: int, calendar: "_Calendar") -> int:
    """How many tokens from here make a period."""
    if sentence.word(at) == "may" and sentence.word(at + 1) in ("i", "we", "know", "be", "have"):
        return 0
    for end in range(min(at + _LONGEST_PHRASE, len(sentence.tokens)), at, -1):
        run = sentence.tokens[at:end]
        if any(token.claim or token.quoted for token in run):
            continue
        calendar.year_ahead = next((t.word for t in sentence.tokens[end:] if re.fullmatch(r"20\d\d", t.word)), "")
        with suppress(BadPeriod, ValueError, OverflowError):
            if period := calendar.read(_respelt(words_of(run))):
                claim(run, Claim.TIME)
                calendar.times.periods.append(period)
                return len(run)
    return 0


def _respelt(words: str) -> str:
    for pattern, replacement in _RESPELLINGS:
        words = re.sub(pattern, replacement, words)
    return words


@dataclass(slots=True)
class _Calendar:
    today: date
    anchor: Period | None
    comparing: bool
    times: Times
    year_ahead: str = ""
    """In "October vs November 2025", the year is said once for both."""

    def read(self, words: str) -> Period | None:
        return self._range(words) or self._open_range(words) or self._single(words)

    def _range(self, words: str) -> Period | None:
        ends = re.fullmatch(r"(?:from )?(.+?)(?: (?:to|through|thru|until|till) | ?\.\. ?)(.+)", words)
        ends = ends or re.fullmatch(r"between (.+?) and (.+)", words)
        ends = ends or re.fullmatch(rf"({_MONTH}(?: \d{{4}})?)[ –-]({_MONTH}(?: \d{{4}})?)", words)
        ends = ends or re.fullmatch(r"(\d{4})[–-](\d{4})", words)
        if not ends or (self.comparing and ".." not in words):
            return None
        if not (first := self._single(ends[1])) or not (last := self._single(ends[2])):
            return None
        if re.fullmatch(_YEARLESS, ends[2]) and not re.fullmatch(_YEARLESS, ends[1]):
            last = parse_period(f"{ends[2]} {first.start.year}", self.today)
            last = shifted(last, 1, "year") if last.end < first.start else last
        elif re.fullmatch(_YEARLESS, ends[1]):
            first = parse_period(ends[1], last.end)
        return Period(first.start, last.end) if first.start <= last.end else None

    def _open_range(self, words: str) -> Period | None:
        match = re.fullmatch(r"(since|after|before|until|till|prior to) (?:(?:start|beginning) of )?(.+)", words)
        if not match or (match[2] in ("that", "then") and match[1] != "since") or not (edge := self._single(match[2])):
            return None
        if match[1] in ("since", "after"):
            start = edge.start if match[1] == "since" else edge.end + timedelta(1)
            return Period(start, max(start, self.today))
        return Period(DAWN, edge.end if match[1] in ("until", "till") else edge.start - timedelta(1))

    def _single(self, words: str) -> Period | None:
        if re.fullmatch(_YEARLESS, words):
            return self._in_the_year_at_hand(words)
        if match := re.fullmatch(rf"({_YEARLESS}) (?:of )?((?:this|last|that) year)", words):
            year = self._single(match[2])
            return year and parse_period(f"{match[1]} {year.start.year}", self.today)
        if match := re.fullmatch(rf"(last|this) ({_YEARLESS})", words):
            before = self.today.replace(day=1) - timedelta(1)
            return parse_period(match[2], before if match[1] == "last" else self.today)
        if match := re.fullmatch(rf"(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?({_MONTH})(?: (\d\d?)(?:st|nd|rd|th)?)?( \d{{4}})?", words):
            month = self._single(match[2]) if not match[4] else parse_period(match[2] + match[4], self.today)
            if month and (day := match[1] or match[3]) and (match[4] or not words.replace(match[2], "").strip().isdigit()):
                return Period(month.start.replace(day=int(day)), month.start.replace(day=int(day)))
        if match := re.fullmatch(r"(?:last |this )?({})(?: (?:of )?(\d{{4}}))?".format("|".join(_SEASONS)), words):
            month_number = _SEASONS[match[1]]
            year_number = int(match[2] or self.today.year - (month_number > self.today.month))
            return Period.months(year_number, month_number, 3) if " " in words else None
        if match := re.fullmatch(rf"{_COUNT}{_UNIT} ago", words):
            return shifted(parse_period(f"this {match['unit']}", self.today), -_number(match["count"]), match["unit"])
        if relative := self._relative(words):
            return relative
        if re.search(r"^(?:in|for|during|over|from|since) | to |\.\.", words) or re.fullmatch(r"(?!19|20)\d{4}", words):
            return None
        with suppress(BadPeriod):
            return parse_period(words, self.today)
        return None

    def _in_the_year_at_hand(self, words: str) -> Period:
        anchor = self._standpoint
        if self.year_ahead or anchor is None:
            return parse_period(f"{words} {self.year_ahead}", self.today)
        period = parse_period(f"{words} {anchor.end.year}", self.today)
        spans_new_year = anchor.start.year < anchor.end.year and period.start > anchor.end
        return shifted(period, -1, "year") if spans_new_year or period.start > self.today else period

    @property
    def _standpoint(self) -> Period | None:
        return self.times.periods[-1] if self.times.periods else self.anchor

    def _relative(self, words: str) -> Period | None:
        anchor = self._standpoint
        here = anchor or Period.month_of(self.today)
        if re.fullmatch(r"same (?:month|period|time|quarter) (?:last year|(?:a |previous )?year \w+|previous year)", words):
            period = shifted(here, -1, "year")
        elif match := re.fullmatch(rf"(?:that|same|whole|entire|full) (?:same |whole )?{_UNIT}|that time|same time|back then|then", words):
            if match["unit"] == "one" or (words == "then" and not anchor):
                return None
            size = _MONTHS_IN.get(match["unit"], 0)
            widens = size > (here.whole_months or 0)
            period = Period.months(here.end.year, here.end.month - (here.end.month - 1) % size, size) if widens else here
        elif step := _step(words):
            if anchor is None and words.startswith("previous"):
                return None
            period = shifted(here, *step)
        else:
            return None
        self.times.relative = self.times.relative or not self.times.periods
        self.times.unanchored = anchor is None
        return period


def _step(words: str) -> tuple[int, str] | None:
    """How far "two months earlier" moves, and in what."""
    if match := re.fullmatch(rf"{_COUNT}{_UNIT} (?P<way>before|earlier|prior|back|after|later)(?: that| then)?", words):
        return _number(match["count"]) * (1 if match["way"] in ("after", "later") else -1), match["unit"]
    if match := re.fullmatch(rf"(?P<way>previous|prior|preceding|next|following) {_UNIT}", words):
        return (1 if match["way"] in ("next", "following") else -1), match["unit"]
    if match := re.fullmatch(r"(before|prior to|after) (?:that|then)", words):
        return (1 if match[1] == "after" else -1), "period"
    return None


def _number(count: str | None) -> int:
    return int(count) if count and count.isdigit() else 1
