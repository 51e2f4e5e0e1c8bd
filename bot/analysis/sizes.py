"""Measure a change in lines of hand-written source."""

import re
from collections.abc import Sequence
from functools import lru_cache

from bot.analysis.changes.creations import is_a_copied_script, is_beside_the_product, is_bundled
from bot.analysis.files import Role, is_code, role_of
from bot.analysis.files.paths import PATH_CACHE_SIZE
from bot.records import FileChange

# What a line is worth, beside one of hand-written source.
_ROLE_WEIGHTS = {Role.CODE: 1, Role.TEST: 0.25, Role.EXAMPLE: 0.25, Role.DOCS: 0.25, Role.CI: 0.25, Role.BUILD: 0.25}
_MARKUP, _MARKUP_WEIGHT = ("HTML", "CSS", "SCSS", "Less"), 0.25
_DATA_WEIGHT = 0.05
_DELETED_WEIGHT = 0.05
# Past this, what one commit adds to one file is a table or a copy more often than it was typed.
_MAX_TYPED_LINES = 1000
# Translations and fixtures come by the ten thousand lines, so what is not source cannot outweigh it by much.
_MAX_SIZE_WITHOUT_SOURCE = 300

_TRANSLATION = re.compile(r"(?:^|/)(?:locales?|i18n|l10n|translations?)/(?:\w+/)?[a-z]{2}(?:[-_][A-Za-z]{2,4})?[/.]")


def size_of(files: Sequence[FileChange], source: Sequence[FileChange]) -> float:
    """Sum the weighted lines. Lines that replace others, as moved or reworked code does, count half."""
    added = sum(file.added for file in files)
    deleted = sum(file.deleted for file in files)
    in_source = sum(map(written_lines, source))
    rest = min(sum(map(weighted_lines, files)) - in_source, in_source + _MAX_SIZE_WITHOUT_SOURCE)
    return (in_source + rest) * (1 - min(added, deleted) / max(added, 1) / 2)


def weighted_lines(file: FileChange) -> float:
    """Measure an edit in lines of hand-written source."""
    return 0 if file.left_out else _weight(file) * written_lines(file)


def written_lines(file: FileChange) -> float:
    """Count the lines that were probably typed, with a little for those deleted."""
    untyped = max(file.added - _MAX_TYPED_LINES, 0)
    return file.added - (1 - _DATA_WEIGHT) * untyped + _DELETED_WEIGHT * file.deleted


def counts_in_full(file: FileChange) -> bool:
    """Whether an edit's lines have full weight, as those of markup, translations and copied scripts do not."""
    return _weight(file) == 1


def _weight(file: FileChange) -> float:
    return _DATA_WEIGHT if is_a_copied_script(file) else _weight_of_path(file.path, file.language, file.detectable)


@lru_cache(PATH_CACHE_SIZE)
def _weight_of_path(path: str, language: str | None, is_declared_code: bool) -> float:
    role = role_of(path)
    is_data = role in (Role.CODE, Role.TEST, Role.EXAMPLE) and not (is_declared_code or is_code(language))
    if is_data or is_bundled(path, language) or _TRANSLATION.search(path):
        return _DATA_WEIGHT
    if role is Role.CODE and is_beside_the_product(path):
        role = Role.EXAMPLE
    return min(_ROLE_WEIGHTS.get(role, _DATA_WEIGHT), _MARKUP_WEIGHT if language in _MARKUP else 1)
