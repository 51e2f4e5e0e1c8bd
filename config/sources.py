"""Reads settings as people really save them, and notices a name that was meant to be one."""

import codecs
import io
import os
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

PREFIX = "COMMITCARD_"
ENVIRONMENT, DOTENV, TOML = "the environment", ".env", "commitcard.toml"

_QUOTES = ('""', "''", "“”", "‘’")
# Kubernetes sets these for a service whose name begins with commitcard.
_SERVICE_LINK = re.compile(r"_SERVICE_(HOST|PORT)|_PORT_\d+_")


class BadSettings(Exception):
    """Names each setting that is wrong."""


class Given(NamedTuple):
    name: str
    value: Any
    origin: str


def read_settings(fields: Mapping[str, str]) -> dict[str, Given]:
    """`fields` maps each variable to its field. Gives, by field, the value that takes precedence."""
    found: dict[str, Given] = {}
    problems = []
    for given in _everything(fields):
        if variable := _variable_meant(given, fields):
            if given.value != "":
                found[fields[variable]] = given
        elif problem := _misspelling(given, fields):
            problems.append(problem)
    if problems:
        raise BadSettings(" ".join(problems))
    return found


def doubts(fields: Mapping[str, str]) -> list[str]:
    """Names that may be another program's, and so are no error, but are a slip away from a setting that is unset."""
    everything = list(_everything(fields))
    unset = fields.keys() - {_variable_meant(given, fields) for given in everything if given.value != ""}
    return [
        f"{given.name} in {given.origin} is not a setting; did you mean {variable}?"
        for given in everything
        if not _variable_meant(given, fields)
        for variable in sorted(unset)
        if _one_slip_apart(given.name.upper(), variable)
    ]


def closest(word: str, choices: Collection[str], cutoff: float = 0.7) -> str | None:
    from difflib import get_close_matches

    spelt = {choice.lower(): choice for choice in choices}
    return next((spelt[match] for match in get_close_matches(word.lower(), spelt, 1, cutoff)), None)


def _everything(variables: Collection[str]) -> Iterator[Given]:
    """The weakest first."""
    for origin, values in ((TOML, _read_toml()), (DOTENV, _read_dotenv(variables)), (ENVIRONMENT, os.environ)):
        for name, value in values.items():
            yield Given(name.strip("\ufeff "), _unwrapped(value) if isinstance(value, str) else value, origin)


def _unwrapped(value: str) -> str:
    """`docker run --env-file` passes quotes on as they are, and a word processor curls them."""
    value = value.strip().strip("\u200b")
    return value[1:-1].strip() if len(value) > 1 and value[0] + value[-1] in _QUOTES else value


def _variable_meant(given: Given, variables: Collection[str]) -> str | None:
    name = given.name.upper().replace("-", "_")
    spellings = (name, name.removeprefix(PREFIX), PREFIX + name if given.origin == TOML else name)
    return next((spelling for spelling in spellings if spelling in variables), None)


def _misspelling(given: Given, variables: Collection[str]) -> str | None:
    name = given.name.upper()
    if given.origin != TOML and (not name.startswith(PREFIX) or _SERVICE_LINK.search(name)):
        return None
    stems = {variable.removeprefix(PREFIX): variable for variable in variables}
    stem = closest(name.removeprefix(PREFIX), stems)
    if stem is None and given.origin == ENVIRONMENT:
        return None  # a script's own, such as COMMITCARD_VERSION
    meant = stem and (stem.lower() if given.origin == TOML else stems[stem])
    advice = f"did you mean {meant}?" if meant else "docs/settings.md lists the names."
    if isinstance(given.value, dict):
        advice = f"put each setting at the top of the file, with no [{given.name}] above it."
    return f"There is no setting called {given.name} (in {given.origin}); {advice}"


def _one_slip_apart(typed: str, meant: str) -> bool:
    """A letter added, dropped or changed, or two swapped."""
    if abs(len(typed) - len(meant)) > 1:
        return False
    same = next((at for at, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), len(meant) - 1)
    a, b = typed[same:], meant[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[:-1] == b or (a[:2] == b[1::-1] and a[2:] == b[2:])


def _read_toml() -> dict[str, Any]:
    try:
        return tomllib.loads(_text_of(TOML))
    except tomllib.TOMLDecodeError as problem:
        raise BadSettings(f'{TOML} cannot be read: {problem}; write each line as name = "value".') from None


def _read_dotenv(variables: Collection[str]) -> dict[str, str]:
    from dotenv.main import resolve_variables
    from dotenv.parser import parse_stream

    pairs = []
    for line in parse_stream(io.StringIO(_text_of(DOTENV))):
        if line.key and line.value is not None:
            pairs.append((line.key, line.value))
        # Other programs keep their own lines here, in forms of their own.
        elif line.error or line.key:
            words = re.findall(r"\w+", line.original.string.upper())
            if name := next((word for word in words if word in variables or word.startswith(PREFIX)), None):
                raise BadSettings(f"The line of {name} in {DOTENV} cannot be read; write it as {name}=value.")
    return {name: value or "" for name, value in resolve_variables(pairs, override=False).items()}


def _text_of(name: str) -> str:
    try:
        raw = Path(name).read_bytes()
    except (FileNotFoundError, IsADirectoryError):  # some people call their virtual environment .env
        return ""
    except OSError as failure:
        raise BadSettings(f"{name} cannot be read ({failure.strerror}); let this user read it.") from None
    try:
        # PowerShell's > writes UTF-16.
        text = raw.decode("utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise BadSettings(f"The file {name} is not UTF-8 text; save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", text).replace("\u00a0", " ").rstrip("\x1a")
