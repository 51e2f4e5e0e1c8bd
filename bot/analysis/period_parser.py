"""Parse a period as people type it, in a command or in a question."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from bot.analysis.periods import MONTH_NAMES, Period
from bot.errors import CommitcardError
from config.vocabulary.questions import NUMBERS, ORDINALS

MONTH_NUMBERS = {name.lower()[:size]: number for number, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)}
MONTH_NUMBERS["sept"] = 9
EPOCH = date(1970, 1, 1)
"""Where a period with no beginning starts."""

_YEARS = range(1969, 3000)  # west of UTC, a commit dated at the epoch falls in 1969
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_MONTH = f"(?:{'|'.join(sorted(MONTH_NUMBERS))})"
_YEARLESS = rf"(?:{_MONTH}|q[1-4]|h[12])"
_UNIT = r"(?P<unit>day|week|month|quarter|half|year|period|one)s?"
_COUNT = r"(?:(?P<count>\d{1,3}|a|another) )?"
_OF_THAT = r"(?: that| then| it)?"
_RESPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (rf"\b({_MONTH})\.(?=(?:\.\.)?(?!\.))", r"\1"),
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


class BadPeriod(CommitcardError):
    def __init__(self, text: str, problem: str = "is not a period that I know") -> None:
        super().__init__(f"“{text}” {problem}; try 2026-06, june 2026, Q2 2026, last 30 days or 2025-07..2025-12.")


def parse_period(text: str, today: date) -> Period:
    """Parse a period that stands alone, outside any conversation. Raises `BadPeriod`."""
    words = " ".join(text.lower().replace(",", " ").split())
    parser = PeriodParser(today)
    try:
        period = parser.parse(re.sub(r"^(?:in|for|during|over|from(?!.* on(?:wards?)?$)) (?:the )?|^the ", "", words))
    except (ValueError, OverflowError):
        raise BadPeriod(text, "is not a date on the calendar") from None
    if period is None or parser.used_anchor or period.start.year not in _YEARS or period.end.year not in _YEARS:
        raise BadPeriod(text)
    if period.start > period.end:
        raise BadPeriod(text, "ends before it starts")
    return period


def resembles_period(text: str) -> bool:
    """Whether text that is no period was meant as one, rather than as more of a name."""
    first = text.lower().split()[0]
    return any(char.isdigit() for char in text) or first in {"last", "this", "next", "since", "past", *MONTH_NUMBERS}


@dataclass(slots=True)
class PeriodParser:
    today: date
    anchor: Period | None = None
    """The conversation's period, from which "June" and "the month before" are counted."""
    comparing: bool = False
    """Then "March to May" is two periods, not one."""
    year_ahead: str = ""
    """In "October vs November 2025", the year is said once for both."""
    used_anchor: bool = False

    def parse(self, words: str) -> Period | None:
        """Parse lower-case words. The result may end before it starts; a date that does not exist raises."""
        for pattern, replacement in _RESPELLINGS:
            words = re.sub(pattern, replacement, words)
        return self._range(words) or self._open_range(words) or self._single(words)

    def _range(self, words: str) -> Period | None:
        ends = (
            re.fullmatch(r"(?:from )?(.+?)(?: (?:to|through|thru|until|till|-) | ?\.\. ?| ?– ?)(.+)", words)
            or re.fullmatch(r"between (.+?) and (.+)", words)
            or re.fullmatch(rf"({_MONTH}(?: \d{{4}})?)[ -]({_MONTH}(?: \d{{4}})?)", words)
            or re.fullmatch(r"(\d{4})-(\d{4})", words)
        )
        if not ends or (self.comparing and ".." not in words):
            return None
        if not (first := self._single(ends[1])) or not (last := self._single(ends[2])):
            return None
        if re.fullmatch(_YEARLESS, ends[1]):
            first = _latest(ends[1], last.end)
        elif re.fullmatch(_YEARLESS, ends[2]):
            last = _latest(ends[2], first.start + timedelta(364))
        return Period(first.start, last.end)

    def _open_range(self, words: str) -> Period | None:
        words = f"since {words.removesuffix('..').strip()}" if words.endswith("..") else words
        match = re.fullmatch(r"(since|after|before|until|till) (?:(?:start|beginning) of )?(.+)", words)
        if not match or (match[2] == "then" and match[1] != "since") or not (edge := self._single(match[2])):
            return None
        if match[1] == "since":
            return Period(edge.start, self.today)
        if match[1] == "after":
            start = edge.end + timedelta(1)
            return Period(start, max(start, self.today))
        return Period(EPOCH, edge.end if match[1] in ("until", "till") else edge.start - timedelta(1))

    def _single(self, words: str) -> Period | None:
        readers = (
            self._numeric,
            self._named,
            self._day,
            self._week,
            self._season,
            self._edge,
            self._ago,
            self._anchored,
            self._relative,
            self._calendar_unit,
            self._rolling,
        )
        return next(filter(None, (read(words) for read in readers)), None)

    def _numeric(self, words: str) -> Period | None:
        if re.fullmatch(r"\d{4}", words, re.ASCII):
            return Period.months(int(words), 1, 12)
        if match := re.fullmatch(r"(\d{4})[-/](\d\d?)[-/](\d\d?)", words, re.ASCII):
            day = date(*map(int, match.groups()))
            return Period(day, day)
        if match := re.fullmatch(r"(\d{4})[-/](\d\d?)|(\d\d?)[-/](\d{4})", words, re.ASCII):
            return Period.month_of(date(int(match[1] or match[4]), int(match[2] or match[3]), 1))
        return None

    def _named(self, words: str) -> Period | None:
        """Parse a month, a quarter or a half, with its year or without."""
        if match := re.fullmatch(rf"({_YEARLESS})[ /-](\d{{4}})|(\d{{4}})[ -]?({_YEARLESS})", words, re.ASCII):
            return _in_year(match[1] or match[4], int(match[2] or match[3]))
        if match := re.fullmatch(rf"({_YEARLESS}) (?:of )?((?:this|last|that) year)", words):
            year = self._single(match[2])
            return year and _in_year(match[1], year.start.year)
        if match := re.fullmatch(rf"(last|this) ({_YEARLESS})", words):
            return _latest(match[2], self.today - timedelta(self.today.day if match[1] == "last" else 0))
        if (match := re.fullmatch(rf"(following|next|previous) ({_YEARLESS})", words)) and self.anchor:
            is_back = match[1] == "previous"
            return _latest(match[2], self._anchor_or_today().start + timedelta(-1 if is_back else 366))
        if not re.fullmatch(_YEARLESS, words):
            return None
        if self.year_ahead or self.anchor is None:
            return _in_year(words, int(self.year_ahead)) if self.year_ahead else _latest(words, self.today)
        period = _in_year(words, self.anchor.end.year)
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

    def _season(self, words: str) -> Period | None:
        """Parse a northern season. A season alone is as likely a framework or a name, so it needs another word."""
        match = re.fullmatch(rf"(?:last |this |over )?({'|'.join(_SEASONS)})(?: (?:of )?(\d{{4}}))?", words)
        if not match or " " not in words:
            return None
        month = _SEASONS[match[1]]
        return Period.months(int(match[2] or self.today.year - (month > self.today.month)), month, 3)

    def _edge(self, words: str) -> Period | None:
        """Parse the start or end of a year: "the first two months of 2026". "Late 2025" is its last three."""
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
        current = match and self._calendar_unit(f"this {match['unit']}")
        return match and current and shifted(current, -_count(match), match["unit"])

    def _anchored(self, words: str) -> Period | None:
        match = re.fullmatch(
            rf"(?:that|same|whole|entire|full) (?:same |whole )?(?:{_UNIT}|time)|then(?: back)?", words
        )
        if not match or match["unit"] == "one" or (words == "then" and not self.anchor):
            return None
        here, size = self._anchor_or_today(), _MONTHS_IN.get(match["unit"], 0)
        return _containing(here.end, size) if size > (here.whole_months or 0) else here

    def _relative(self, words: str) -> Period | None:
        if re.fullmatch(r"same (?:month|period|time|quarter) (?:(?:last|previous) year|(?:a )?year \w+)", words):
            return shifted(self._anchor_or_today(), -1, "year")
        if (match := re.fullmatch(rf"{_COUNT}{_UNIT} (?P<way>before|after) (?P<base>.+)", words)) and (
            base := self._named(match["base"]) or self._numeric(match["base"]) or self._calendar_unit(match["base"])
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
        return shifted(self._anchor_or_today(), direction * _count(match), match["unit"] or "period")

    def _calendar_unit(self, words: str) -> Period | None:
        if words in ("today", "this day", "yesterday"):
            day = self.today - timedelta(words == "yesterday")
            return Period(day, day)
        if not (match := re.fullmatch(r"(this|last|previous) (week|month|quarter|half|year)", words)):
            return None
        current = Period.week_of(self.today) if match[2] == "week" else _containing(self.today, _MONTHS_IN[match[2]])
        return current if match[1] == "this" else shifted(current, -1)

    def _rolling(self, words: str) -> Period | None:
        if not (
            match := re.fullmatch(r"(?:last|past) (?:(\d{1,5}) )?(day|week|month|quarter|year)s?", words, re.ASCII)
        ):
            return None
        count, unit, today = int(match[1] or 1), match[2], self.today
        if unit in ("day", "week"):
            before = today - timedelta(count * (7 if unit == "week" else 1))
        else:
            month = Period.months(today.year, today.month - count * _MONTHS_IN[unit])
            before = month.start.replace(day=min(today.day, month.end.day))
        return Period(before + timedelta(1), today)

    def _anchor_or_today(self) -> Period:
        self.used_anchor = True
        return self.anchor or Period.month_of(self.today)


def shifted(period: Period, count: int, unit: str = "period") -> Period:
    """Return the period so many units later. A unit shorter than the period is counted from its nearer end."""
    months = period.whole_months
    if unit in _MONTHS_IN or (months and unit in ("period", "one")):
        size = _MONTHS_IN.get(unit) or months or 1
        if months and (months == size or (unit == "year" and months < size)):
            return Period.months(period.start.year, period.start.month + count * size, months)
        return shifted(_containing(period.start if count < 0 else period.end, size), count)
    days = {"day": 1, "week": 7}.get(unit) or (period.end - period.start).days + 1
    start = period.start + timedelta(count * days) if count < 0 else period.end + timedelta((count - 1) * days + 1)
    return Period(start, start + timedelta(days - 1))


def _in_year(name: str, year: int) -> Period:
    """Return a month, a quarter or a half by its name: `june`, `q2`, `h1`."""
    if name in MONTH_NUMBERS:
        return Period.months(year, MONTH_NUMBERS[name])
    size = _MONTHS_IN["quarter" if name[0] == "q" else "half"]
    return Period.months(year, (int(name[1]) - 1) * size + 1, size)


def _latest(name: str, today: date) -> Period:
    """Return the latest month, quarter or half of this name that has begun."""
    period = _in_year(name, today.year)
    return period if period.start <= today else _in_year(name, today.year - 1)


def _containing(day: date, months: int) -> Period:
    return Period.months(day.year, day.month - (day.month - 1) % months, months)


def _count(match: re.Match[str]) -> int:
    return int(match["count"]) if (match["count"] or "").isdigit() else 1
