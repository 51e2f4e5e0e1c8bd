"""The language that a file is written in."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from bot.analysis.files.paths import PATH_CACHE_SIZE, exclusion_by_path
from bot.records import ExclusionReason


class _Languages(NamedTuple):
    by_extension: dict[str, str]
    by_filename: dict[str, str]
    by_name: dict[str, str]
    code: frozenset[str]


@cache
def _languages() -> _Languages:
    table = json.loads(files("config.vocabulary").joinpath("languages.json").read_bytes())
    return _Languages(table["extensions"], table["filenames"], table["names"], frozenset(table["code"]))


_FAMILIES = {"dockerfile": "Dockerfile", "containerfile": "Dockerfile", "makefile": "Makefile", "jenkinsfile": "Groovy"}
# A zsh completion opens with a line of its own kind.
_INTERPRETER = re.compile(rb"#! ?\S*/(?:env (?:-\S+ )*)?([A-Za-z]+)[\d.]*(?:\s|$)|#compdef ")
_APPLE_EXTENSIONS = (".pbxproj", ".podspec", ".xib", ".storyboard", ".swift", ".mm")


def extension_overrides_of(paths: Iterable[str]) -> dict[str, str]:
    """Return what the ambiguous extensions mean in a repository, judging by the other files in its tree."""
    count = Counter(_extension(path) for path in paths if exclusion_by_path(path) is not ExclusionReason.VENDORED)
    # Objective-C classes come in pairs with a header; MATLAB has no headers.
    objective_c = any(count[extension] for extension in _APPLE_EXTENSIONS) or 2 * count[".h"] > count[".m"]
    header_users = {
        "C": count[".c"],
        "C++": sum(count[extension] for extension in (".cpp", ".cc", ".cxx", ".hpp", ".cu", ".ino")),
        "Objective-C": count[".m"] + count[".mm"] + bool(count[".swift"]) if objective_c else 0,
    }
    extension_overrides = {
        ".h": max(header_users, key=header_users.__getitem__),
        ".m": "Objective-C" if objective_c or not count[".m"] else "MATLAB",
    }
    if count[".cls"] and count[".trigger"]:
        extension_overrides[".cls"] = "Apex"
    return extension_overrides


def language_of(path: str, extension_overrides: Mapping[str, str]) -> str | None:
    return extension_overrides.get(_extension(path)) or _language_of_filename(path.rpartition("/")[2])


def language_of_script(start: bytes) -> str | None:
    """Return the language of the interpreter that a file's first line names."""
    match = _INTERPRETER.match(start)
    return language_named((match[1] or b"zsh").decode()) if match else None


def language_named(name: str) -> str | None:
    """Return our spelling of a `linguist-language` attribute, which may be an alias and has hyphens for spaces."""
    return _languages().by_name.get(name.strip().lower().replace(" ", "-"))


def is_code(language: str | None) -> bool:
    """Whether this is a programming or markup language, as against prose and data."""
    return language in _languages().code


def _extension(path: str) -> str:
    _, dot, extension = path.rpartition(".")
    return dot + extension.lower()


@lru_cache(PATH_CACHE_SIZE)
def _language_of_filename(filename: str) -> str | None:
    languages = _languages()
    if language := languages.by_filename.get(filename):
        return language
    stem, *suffixes = filename.lower().split(".")
    by_extension = languages.by_extension.get("." + ".".join(suffixes[-2:])) or languages.by_extension.get(
        _extension(filename)
    )
    family = _FAMILIES.get(re.split(r"[-_]", stem)[0])
    # `dockerfile.go` is Go, but in `Dockerfile.cu` and `Makefile.am` the suffix names a variant.
    if family and (by_extension is None or (stem in _FAMILIES and filename[0].isupper() and is_code(by_extension))):
        return family
    return by_extension
