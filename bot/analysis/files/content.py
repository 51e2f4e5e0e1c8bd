"""Tell from a file's content which of its lines somebody wrote."""

import json
import re
from collections import Counter

from bot.records import ExclusionReason

HEADER_BYTES = 2000
_HEADER_LINES = 25
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
# Only in a comment, and only as a statement about the file: a generator holds the same words in a string.
_GENERATED = re.compile(
    rb"""
    ^ [ \t]* (?: //+!? | \#+ | /?\*+!? | -- | ;+ | <!-- | % ) [^\w\n"'`]*
    (?: @generated \b | <?auto-generated[ /]*>
      | (?:(?:warning|note|caution|important)\W+)?
        (?: (?:this\ )?(?:\w+\ )?(?:file|code|module|source)\ (?:is|was|has\ been)\ (?:auto(?:matically)?[ -]?)generated
          | (?:code\ |file\ |this\ \w+\ (?:is|was)\ (?:an?\ )?)? (?:auto(?:matically)?[ -]?)?generated \b
            [^\n]* (?:\n[^\n]*)? \b (?:do\ not|don't)\ (?:\w+\ )?(?:edit|modify)
          | do\ not\ (?:edit|modify) \b [^\n]* \b (?:auto)?generated
        )
    )
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def exclusion_by_content(start: bytes) -> ExclusionReason | None:
    """Return why a file's lines do not count, if its first bytes show it."""
    if start.startswith(_LFS_POINTER):
        return ExclusionReason.LFS
    header = b"\n".join(start.split(b"\n", _HEADER_LINES)[:_HEADER_LINES])
    return ExclusionReason.GENERATED if b"generated" in header.lower() and _GENERATED.search(header) else None


def notebook_edits(before: bytes, after: bytes) -> tuple[int, int] | None:
    """Count the lines added to and deleted from a notebook's cells, or return None if it is no notebook."""
    try:
        old, new = _source_lines(before), _source_lines(after)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return (new - old).total(), (old - new).total()


def _source_lines(content: bytes) -> Counter[str]:
    notebook = json.loads(content) if content else {"cells": []}
    # Before version 4 of the format, cells were in worksheets and their code was called input.
    cells = (
        notebook["cells"] if "cells" in notebook else [c for sheet in notebook["worksheets"] for c in sheet["cells"]]
    )
    return Counter(
        line for cell in cells for line in "".join(cell.get("source") or cell.get("input") or "").splitlines()
    )
