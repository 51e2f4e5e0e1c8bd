"""Set an author's title as prose. No word is changed."""

import re

from bot.analysis.importance import own_change
from bot.analysis.verbs import verb_of
from bot.records import Commit
from bot.writing.prose import Prose, code, prose, shortened

_MAX_LENGTH = 170
_CODE = re.compile(
    r"`([^`]+)`|(?<![\w/.@:-])(--\w[\w-]*|[\w./:-]*\w(?:_|::)[\w./:-]*\w(?:\(\))?|_\w+|[\w.]+\(\)"
    r"|[a-z]{2,}(?:[A-Z][a-z]+)+\w*|[\w./-]+\.(?:py|[ch]|[ch]pp|cuh?|go|rs|[jt]sx|ts|java|swift|rb|sh|md|ya?ml|toml|json|txt|tf)\b)",
    re.ASCII,
)
_MAY_HOLD_CODE = re.compile(r"[`_.(]|::|--|[a-z][A-Z]")


def marked_up(text: str) -> Prose:
    """Set identifiers, options and file names as code."""
    if not _MAY_HOLD_CODE.search(text):
        return prose(text)
    parts = _CODE.split(text)
    return prose(*(code(part) if index % 3 else part.replace("`", "") for index, part in enumerate(parts) if part))


def titled(title: str, label: str | None) -> Prose:
    """Set a title after its label. An opening verb gets a capital; any other word may be a name, and is left alone."""
    first = title.partition(" ")[0]
    title = title[0].upper() + title[1:] if first.isalpha() and first.islower() and verb_of(first) else title
    return prose(f"{label}: " if label else "", marked_up(shortened(title, _MAX_LENGTH) or "(no message)"))


def commit_title(commit: Commit) -> Prose:
    change = own_change(commit)
    return titled(change.title, change.label)
