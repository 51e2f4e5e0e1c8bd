"""Reads a phrase as a period. "June" and "the month before" are read from where the conversation stands."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from bot.analysis.period_words import BadPeriod, parse_period
from bot.analysis.periods import Period
from bot.questions.reading.cues import MONTH_WORDS
from config.vocabulary.questions import NUMBERS, ORDINALS

DAWN = date(1970, 1, 1)
"""Where a period with no beginning starts."""

_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_MONTH = f"(?:{'|'.join(sorted(MONTH_WORDS))})"
_YEARLESS = rf"(?:{_MONTH}|q[1-4]|h[12])"
_UNIT = r"(?P<unit>day|week|month|quarter|half|year|period|one)s?"
_COUNT = r"(?:(?P<count>\d{1,3}|a|another) )?"
_OF_THAT = r"(?: that| then| it)?"
_RESPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"(?<=\S) (?:the|right|just|immediately|directly|calendar)\b", ""),
    (rf"\b({'|'.join(NUMBERS)})(?= (?:day|week|month|quarter|year))", lambda match: str(NUMBERS[match[1]])),
    (r"\b(?:couple|few)(?: of)?\b", lambda match: "2" if "couple" in match[0] else "3"),
    (rf"\b({'|'.join(ORDINALS)}) (quarter|half)\b", lambda match: f"{match[2][0]}{ORDINALS[match[1]]}"),
    (r"\b(?:last|final) (quarter|half)(?= of )", lambda match: "q4" if match[1] == "quarter" else "h2"),
    (r"^(?:front|back|latter) half\b", lambda match: "h1" if "front" in match[0] else "h2"),
    (rf"\b({_YEARLESS})(?: of | in |'|)(\d{{4}})\b", r"\1 \2"),
    (rf"\b({_YEARLESS})(?:(?: of)? ?'(\d\d)|[ -]?(2\d)$)", r"\1 20\2\3"),
    (r"^(?:ytd|year to date|year-to-date)$", "this year"),
    (r"^([mq])td$", lambda match: "this month" if match[1] == "m" else "this quarter"),
    (r"^(?:start|beginning) of (?=\d{4}$|\w+ year$)", "early "),
    (r"^(until|till|through|by) end of ", "until "),
    (r"^(?:as of|up until|up till)\b", "until"),
    (rf"^(since|before|after|until) ({'|'.join(_SEASONS)})$", r"\1 this \2"),
    (r"^(?:starting|beginning)(?: in| from)? (?!of)|^from (?=.+ (?:on|onwards?)$)", "since "),
    (r"^(?:since )?(.+) onwards?$|^since (.+) on$", r"since \1\2"),
    (r"\bprior to\b", "before"),
    (r"^current ", "this "),
    (r"^this past ", "past "),
    (r"^(?:all|for) (year|quarter)$", r"that \1"),
    (r"^(?:one more back|back one more|further back)$", "before that"),
    (r"^back (.+)", r"\1 back"),
    (r"^(?:forward|ahead) (.+)|(.+) (?:forward|ahead)$", r"\1\2 later"),
)


def shifted(period: Period, count: int, unit: str = "period") -> Period:
    """The period so many units later. A unit shorter than the period is counted from its nearer end."""
    months = period.whole_months
    if unit in _MONTHS_IN or (months and unit in ("period", "one")):
        size = _MONTHS_IN.get(unit) or months or 1
        if months and (months == size or (unit == "year" and months < size)):
            return Period.months(period.start.year, period.start.month + count * size, months)
        return shifted(_containing(period.start if count < 0 else period.end, size), count)
    days = {"day": 1, "week": 7}.get(unit) or (period.end - period.start).days + 1
    start = period.start + timedelta(count * days) if count < 0 else period.end + timedelta((count - 1) * days + 1)
    return Period(start, start + timedelta(days - 1))


def covers(outer: Period, inner: Period) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


@dataclass(slots=True)
class Calendar:
    today: date
    anchor: Period | None
    comparing: bool
    """Then "March to May" is two periods, not one."""
    year_ahead: str = ""
    """In "October vs November 2025", the year is said once for both."""
    has_leant: bool = False

    def read(self, words: str) -> Period | None:
        for pattern, replacement in _RESPELLINGS:
            words = re.sub(pattern, replacement, words)
        return self._range(words) or self._open_range(words) or self._single(words)

    def _range(self, words: str) -> Period | None:
        ends = (
            re.fullmatch(r"(?:from )?(.+?)(?: (?:to|through|thru|until|till) | ?\.\. ?)(.+)", words)
            or re.fullmatch(r"between (.+?) and (.+)", words)
            or re.fullmatch(rf"({_MONTH}(?: \d{{4}})?)[ –-]({_MONTH}(?: \d{{4}})?)", words)
            or re.fullmatch(r"(\d{4})[–-](\d{4})", words)
        )
        if not ends or (self.comparing and ".." not in words):
            return None
        if not (first := self._single(ends[1])) or not (last := self._single(ends[2])):
            return None
        if re.fullmatch(_YEARLESS, ends[1]):
            first = parse_period(ends[1], last.end)
        elif re.fullmatch(_YEARLESS, ends[2]):
            last = parse_period(ends[2], first.start + timedelta(364))
        return Period(first.start, last.end) if first.start <= last.end else None

    def _open_range(self, words: str) -> Period | None:
        match = re.fullmatch(r"(since|after|before|until|till) (?:(?:start|beginning) of )?(.+)", words)
        if not match or (match[2] == "then" and match[1] != "since") or not (edge := self._single(match[2])):
            return None
        if match[1] in ("since", "after"):
            start = edge.start if match[1] == "since" else edge.end + timedelta(1)
            return Period(start, max(start, self.today))
        return Period(DAWN, edge.end if match[1] in ("until", "till") else edge.start - timedelta(1))

    def _single(self, words: str) -> Period | None:
        readers = (
            self._named,
            self._day,
            self._week,
            self._half,
            self._season,
            self._edge,
            self._ago,
            self._at_hand,
            self._stepped,
            self._plain,
        )
        return next(filter(None, (read(words) for read in readers)), None)

    def _named(self, words: str) -> Period | None:
        if match := re.fullmatch(rf"({_YEARLESS}) (?:of )?((?:this|last|that) year)", words):
            year = self._single(match[2])
            return year and parse_period(f"{match[1]} {year.start.year}", self.today)
        if match := re.fullmatch(rf"(last|this) ({_YEARLESS})", words):
            return parse_period(match[2], self.today - timedelta(self.today.day if match[1] == "last" else 0))
        if (match := re.fullmatch(rf"(following|next|previous) ({_YEARLESS})", words)) and self.anchor:
            is_back = match[1] == "previous"
            return parse_period(match[2], self._lean().start + timedelta(-1 if is_back else 366))
        if not re.fullmatch(_YEARLESS, words):
            return None
        if self.year_ahead or self.anchor is None:
            return parse_period(f"{words} {self.year_ahead}", self.today)
        period = parse_period(f"{words} {self.anchor.end.year}", self.today)
        is_past_its_end = self.anchor.start.year < self.anchor.end.year and period.start > self.anchor.end
        return shifted(period, -1, "year") if is_past_its_end or period.start > self.today else period

    def _day(self, words: str) -> Period | None:
        day = r"(\d\d?)(?:st|nd|rd|th)?"
        match = re.fullmatch(rf"(?:{day} (?:of )?)?({_MONTH})(?: {day})?( \d{{4}})?", words)
        if match and (number := match[1] or match[3]) and (month := self._single(match[2] + (match[4] or ""))):
            return Period(month.start.replace(day=int(number)), month.start.replace(day=int(number)))
        return None

    def _week(self, words: str) -> Period | None:
        day = self._day(words.removeprefix("week of ")) if words.startswith("week of ") else None
        return day and Period.week_of(day.start)

    def _half(self, words: str) -> Period | None:
        current = _containing(self.today, _MONTHS_IN["half"])
        return {"this half": current, "last half": shifted(current, -1)}.get(words)

    def _season(self, words: str) -> Period | None:
        """Those of the north. A season alone is as likely a framework or a name."""
        match = re.fullmatch(rf"(?:last |this |over )?({'|'.join(_SEASONS)})(?: (?:of )?(\d{{4}}))?", words)
        if not match or " " not in words:
            return None
        month = _SEASONS[match[1]]
        return Period.months(int(match[2] or self.today.year - (month > self.today.month)), month, 3)

    def _edge(self, words: str) -> Period | None:
        """As in "the first two months of 2026". "Late 2025" is its last three."""
        match = re.fullmatch(
            r"(first|early|last|final|late|end)(?: (?:(\d\d?) )?(months?))?(?: of)? (\d{4}|\w+ year)", words
        )
        if (
            not match
            or bool(match[3]) != (match[1] in ("first", "last", "final"))
            or not (year := self._single(match[4]))
        ):
            return None
        count = int(match[2] or 1) if match[3] else 3
        return Period.months(year.start.year, 1 if match[1] in ("first", "early") else 13 - count, count)

    def _ago(self, words: str) -> Period | None:
        match = re.fullmatch(rf"{_COUNT}{_UNIT} ago", words)
        return match and shifted(parse_period(f"this {match['unit']}", self.today), -_count(match), match["unit"])

    def _at_hand(self, words: str) -> Period | None:
        match = re.fullmatch(
            rf"(?:that|same|whole|entire|full) (?:same |whole )?(?:{_UNIT}|time)|then(?: back)?", words
        )
        if not match or match["unit"] == "one" or (words == "then" and not self.anchor):
            return None
        here, size = self._lean(), _MONTHS_IN.get(match["unit"], 0)
        return _containing(here.end, size) if size > (here.whole_months or 0) else here

    def _stepped(self, words: str) -> Period | None:
        if re.fullmatch(r"same (?:month|period|time|quarter) (?:(?:last|previous) year|(?:a )?year \w+)", words):
            return shifted(self._lean(), -1, "year")
        if (match := re.fullmatch(rf"{_COUNT}{_UNIT} (?P<way>before|after) (?P<base>.+)", words)) and (
            base := self._named(match["base"]) or self._plain(match["base"])
        ):
            return shifted(base, _count(match) * (1 if match["way"] == "after" else -1), match["unit"])
        match = (
            re.fullmatch(rf"{_COUNT}{_UNIT} (?P<way>before|earlier|prior|back|after|later){_OF_THAT}", words)
            or re.fullmatch(rf"(?P<count>)(?P<way>previous|prior|preceding|next|following) {_UNIT}", words)
            or re.fullmatch(r"(?P<count>)(?P<unit>)(?P<way>before|after) (?:that|then)", words)
        )
        if not match or (match["way"] == "previous" and self.anchor is None):
            return None
        direction = 1 if match["way"] in ("after", "later", "next", "following") else -1
        return shifted(self._lean(), direction * _count(match), match["unit"] or "period")

    def _plain(self, words: str) -> Period | None:
        if not re.search(r"^(?:in|for|during|over|from|since) | to |\.\.|^(?!19|20)\d{4}$", words):
            with suppress(BadPeriod):
                return parse_period(words, self.today)
        return None

    def _lean(self) -> Period:
        self.has_leant = True
        return self.anchor or Period.month_of(self.today)


def _containing(day: date, months: int) -> Period:
    return Period.months(day.year, day.month - (day.month - 1) % months, months)


def _count(match: re.Match[str]) -> int:
    return int(match["count"]) if (match["count"] or "").isdigit() else 1
