"""Labels a file by its path and by what the repository's attributes declare."""

import hashlib
from collections.abc import Iterable, Mapping

from bot.analysis.files import language_named, language_of, left_out_by_path
from bot.records import FileLabel, LeftOut

# Raise this when a path rule or the language table changes, so that stored labels are derived again.
VERSION = 1

_DECLARABLE = {"linguist-generated": LeftOut.GENERATED, "linguist-vendored": LeftOut.VENDORED}


def label_file(path: str, dialects: Mapping[str, str], attributes: Mapping[str, str]) -> FileLabel:
    left_out = left_out_by_path(path)
    for attribute, reason in _DECLARABLE.items():
        if attributes.get(attribute) in ("set", "true"):
            left_out = reason
        elif attributes.get(attribute) in ("unset", "false") and left_out is reason:
            left_out = None
    declared = attributes.get("linguist-language")
    return FileLabel((declared and language_named(declared)) or language_of(path, dialects), left_out)


def fingerprint(dialects: Mapping[str, str], attribute_files: Iterable[tuple[str, str]]) -> str:
    """Changes whenever some file's label could have."""
    rules = repr((sorted(dialects.items()), sorted(attribute_files)))
    return f"{VERSION}:{hashlib.sha256(rules.encode()).hexdigest()[:16]}"


def is_current(stored_fingerprint: str | None) -> bool:
    return (stored_fingerprint or "").startswith(f"{VERSION}:")
