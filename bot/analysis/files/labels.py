"""Label a file by its path, its first lines and the repository's `linguist-*` attributes."""

import hashlib
from collections.abc import Iterable, Mapping

from bot.analysis.files import exclusion_by_path, language_named, language_of
from bot.analysis.files.content import exclusion_by_content
from bot.analysis.files.languages import language_of_script
from bot.records import ExclusionReason, FileLabel

# Raise this when a path rule or the language table changes, so that stored labels are derived again.
VERSION = 4

_DECLARABLE = {
    "linguist-generated": (ExclusionReason.GENERATED, ExclusionReason.EXPORT),
    "linguist-vendored": (ExclusionReason.VENDORED,),
}
_SET, _UNSET = ("set", "true"), ("unset", "false")


def label_file(
    path: str, extension_overrides: Mapping[str, str], attributes: Mapping[str, str], start: bytes = b""
) -> FileLabel:
    """Label a file. `start` is the beginning of its latest version. What the repository declares wins."""
    left_out = exclusion_by_path(path) or exclusion_by_content(start)
    for attribute, reasons in _DECLARABLE.items():
        if attributes.get(attribute) in _SET:
            left_out = reasons[0]
        elif attributes.get(attribute) in _UNSET and left_out in reasons:
            left_out = None
    if attributes.get("linguist-detectable") in _UNSET or attributes.get("linguist-documentation") in _SET:
        return FileLabel(None, left_out)
    declared = attributes.get("linguist-language")
    detected = language_of(path, extension_overrides) or language_of_script(start)
    language = (declared and language_named(declared)) or detected
    return FileLabel(language, left_out, attributes.get("linguist-detectable") in _SET)


def fingerprint(extension_overrides: Mapping[str, str], attribute_files: Iterable[tuple[str, str]]) -> str:
    """Hash the labelling rules, so that the result changes whenever some file's label could have."""
    rules = repr((sorted(extension_overrides.items()), sorted(attribute_files)))
    return f"{VERSION}:{hashlib.sha256(rules.encode()).hexdigest()[:16]}"


def is_current_fingerprint(stored_fingerprint: str | None) -> bool:
    return (stored_fingerprint or "").startswith(f"{VERSION}:")
