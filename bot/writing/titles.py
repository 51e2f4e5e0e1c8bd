"""Set an author's title as prose. No word is changed, though a long one is cut."""

import re
from itertools import groupby
from operator import attrgetter

from bot.analysis.importance import own_change
from bot.analysis.verbs import verb_of
from bot.records import Commit
from bot.writing.details import MARKDOWN_LINK
from bot.writing.prose import Prose, Span, code, prose, shortened

_MAX_LENGTH = 170
_MAX_PATH_LENGTH = 45
_CLOSES = r"(?:this )?(?:fix(?:es)?|closes?|resolves?) #\d+"
_ISSUE_CLOSED = re.compile(rf"(?:(?:[,.;]| -)? +{_CLOSES})+\.?$| *\({_CLOSES}(?:, {_CLOSES})*\)\.?$", re.IGNORECASE)
_SKIP_CI = re.compile(r" *\[(?:skip.ci|ci.skip|no.ci)\]", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[\w)]{3})\. |。")
_CODE = re.compile(
    r"`([^`]+)`|(?<![\w/.@:$*)-])(--\w[\w{},-]*[\w}]|[$*]?[\w./:-]*\w(?:_|::)[\w./:-]*\w(?:\(\))?|_\w+|[\w.]+\(\)"
    r"|[a-z]{2,}(?:[A-Z][a-z]+)+\w*|[\w./-]+\.(?:py|[ch]|[ch]pp|cuh?|go|rs|[jt]sx|ts|java|swift|rb|sh|md|ya?ml|toml|json|txt|tf)\b)"
    r"(?!\w|[(.=]\w|\([\"'])",
    re.ASCII,
)
_MAY_HOLD_CODE = re.compile(r"[`_.(]|::|--|[a-z][A-Z]")


def marked_up(text: str) -> Prose:
    """Set identifiers, options and file names as code."""
    if not _MAY_HOLD_CODE.search(text):
        return prose(text)
    pieces = _CODE.split(text.replace("``", "`"))  # as reStructuredText marks code
    parts = [code(part) if index % 3 else Span(part.replace("`", "")) for index, part in enumerate(pieces) if part]
    runs = groupby(parts, attrgetter("code"))
    return prose(*(Span("".join(span.text for span in run), code=is_code) for is_code, run in runs))


def folder_name(path: str) -> Span:
    """Set a folder as code, without the middle of a long path."""
    first, *rest = path.split("/")
    return code(path if len(path) <= _MAX_PATH_LENGTH or len(rest) < 4 else "/".join([first, "…", *rest[-2:]]))


def titled(title: str, label: str | None) -> Prose:
    """Set a title after its label. An opening verb gets a capital; any other word may be a name, and is left alone."""
    title = MARKDOWN_LINK.sub(r"\1", _ISSUE_CLOSED.sub("", _SKIP_CI.sub("", title))).rstrip(":;") or title
    title = _SENTENCE_END.split(title)[0] if len(title) > _MAX_LENGTH else title
    first = title.partition(" ")[0]
    title = title[0].upper() + title[1:] if first.isalpha() and first.islower() and verb_of(first) else title
    return prose(f"{label}: " if label else "", marked_up(shortened(title, _MAX_LENGTH)) or "(no message)")


def commit_title(commit: Commit) -> Prose:
    change = own_change(commit)
    return titled(change.title, change.label)
