"""Label a file by its path and by the repository's `linguist-*` attributes."""

import hashlib
from collections.abc import Iterable, Mapping

from bot.analysis.files import exclusion_by_path, language_named, language_of
from bot.records import ExclusionReason, FileLabel

# Raise this when a path rule or the language table changes, so that stored labels are derived again.
VERSION = 1

_DECLARABLE = {"linguist-generated": ExclusionReason.GENERATED, "linguist-vendored": ExclusionReason.VENDORED}


def label_file(path: str, extension_overrides: Mapping[str, str], attributes: Mapping[str, str]) -> FileLabel:
    left_out = exclusion_by_path(path)
    for attribute, reason in _DECLARABLE.items():
        if attributes.get(attribute) in ("set", "true"):
            left_out = reason
        elif attributes.get(attribute) in ("unset", "false") and left_out is reason:
            left_out = None
    declared = attributes.get("linguist-language")
    return FileLabel((declared and language_named(declared)) or language_of(path, extension_overrides), left_out)


def fingerprint(extension_overrides: Mapping[str, str], attribute_files: Iterable[tuple[str, str]]) -> str:
    """Hash the labelling rules, so that the result changes whenever some file's label could have."""
    rules = repr((sorted(extension_overrides.items()), sorted(attribute_files)))
    return f"{VERSION}:{hashlib.sha256(rules.encode()).hexdigest()[:16]}"


def is_current_fingerprint(stored_fingerprint: str | None) -> bool:
    return (stored_fingerprint or "").startswith(f"{VERSION}:")
