"""Load the settings, and explain what is wrong with them. No message repeats a value, which may be a secret."""

import io
import logging
import os
import re
import tomllib
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from enum import Enum
from typing import Any, NamedTuple
from zoneinfo import available_timezones

from dotenv import dotenv_values
from pydantic import ValidationError
from pydantic_core import ErrorDetails
from rapidfuzz.distance import OSA

from config.settings import DOTENV, PREFIX, TOML, Settings, field_named, read_text, read_toml, variables

# Kubernetes sets these for a service whose name begins with commitcard.
_SERVICE_LINK = re.compile(r"_SERVICE_(HOST|PORT)|_PORT_\d+_")
_PLAINLY = {
    "bool_parsing": "it must be true or false",
    "finite_number": "it must be a number",
    "float_parsing": "it must be a number such as 1500 or 0.5, with no unit",
    "int_from_float": "it must be a whole number",
    "int_parsing": "it must be a whole number",
    "zoneinfo_str": "it must be a time zone such as Europe/Berlin",
}


class BadSettings(Exception):
    """Names each setting that is wrong."""


class _Origin(Enum):
    ENVIRONMENT = "the environment"
    DOTENV_FILE = str(DOTENV)
    TOML_FILE = str(TOML)


class _Assignment(NamedTuple):
    name: str
    value: Any
    origin: _Origin

    @property
    def field(self) -> str | None:
        return field_named(self.name, in_toml=self.origin is _Origin.TOML_FILE)


def load_settings() -> Settings:
    """Load and check the settings. Raises `BadSettings`."""
    assignments = _assignments()
    if problems := [problem for each in assignments if not each.field and (problem := _misspelling(each))]:
        raise BadSettings(" ".join(problems))
    try:
        return Settings()
    except ValidationError as invalid:
        raise BadSettings(" ".join(_explain(invalid, assignments))) from None


def near_miss_warnings() -> list[str]:
    """Warn of names that are one slip away from an unset setting. They may be another program's, so are no error."""
    assignments = _assignments()
    given = {each.field for each in assignments if each.value != ""}
    return [
        f"{each.name} in {each.origin.value} is not a setting; did you mean {variable}?"
        for each in assignments
        if not each.field
        for variable, field in sorted(variables().items())
        if field not in given and OSA.distance(each.name.upper(), variable) == 1
    ]


def _assignments() -> list[_Assignment]:
    """List every name that is given a value, a setting or not, from the weakest origin to the strongest."""
    found = []
    readers = (
        (_Origin.TOML_FILE, read_toml),
        (_Origin.DOTENV_FILE, _read_dotenv),
        (_Origin.ENVIRONMENT, os.environ.copy),
    )
    for origin, read in readers:
        try:
            found += [_Assignment(name, value, origin) for name, value in read().items()]
        except OSError as failure:
            raise BadSettings(f"{origin.value} cannot be read ({failure.strerror}); let this user read it.") from None
        except UnicodeError:
            raise BadSettings(f"The file {origin.value} is not UTF-8 text; save it as UTF-8.") from None
        except tomllib.TOMLDecodeError as problem:
            raise BadSettings(f'{TOML} cannot be read: {problem}; write each line as name = "value".') from None
    return found


def _read_dotenv() -> dict[str, str]:
    # Other programs keep lines here in forms of their own, which the library would log.
    logging.getLogger("dotenv").setLevel(logging.ERROR)
    text = read_text(DOTENV)
    values = {name: value for name, value in dotenv_values(stream=io.StringIO(text)).items() if value is not None}
    for line in text.splitlines():
        for name in re.findall(r"\w+", re.split(r"[=#]", line)[0]):
            if name not in values and (field_named(name) or name.startswith(PREFIX)):
                raise BadSettings(f"The line of {name} in {DOTENV} cannot be read; write it as {name}=value.")
    return values


def _misspelling(given: _Assignment) -> str | None:
    name, in_toml = given.name.upper(), given.origin is _Origin.TOML_FILE
    if not in_toml and (not name.startswith(PREFIX) or _SERVICE_LINK.search(name)):
        return None
    short_names = {variable.removeprefix(PREFIX): variable for variable in variables()}
    short = _closest(name.removeprefix(PREFIX), short_names)
    if short is None and given.origin is _Origin.ENVIRONMENT:
        return None  # a script's own, such as COMMITCARD_VERSION
    meant = short and (short.lower() if in_toml else short_names[short])
    advice = f"did you mean {meant}?" if meant else "docs/settings.md lists the names."
    if isinstance(given.value, dict):
        advice = f"put each setting at the top of the file, with no [{given.name}] above it."
    return f"There is no setting called {given.name} (in {given.origin.value}); {advice}"


def _explain(invalid: ValidationError, assignments: list[_Assignment]) -> Iterator[str]:
    variable_of = {name: variable for variable, field in variables().items() for name in (variable, field)}
    origins = {each.field: each.origin for each in assignments if each.value != ""}
    for error in invalid.errors():
        if error["type"] != "default_factory_not_called":
            variable = variable_of[str(error["loc"][0])]
            origin = origins.get(variables()[variable], _Origin.ENVIRONMENT)
            where = "" if origin is _Origin.ENVIRONMENT else f" (in {origin.value})"
            ending = f"; did you mean {meant}?" if (meant := _suggestion(error)) else "."
            yield f"{variable} is not valid{where}: {_rule(error)}{ending}"


def _rule(error: ErrorDetails) -> str:
    return _PLAINLY.get(error["type"]) or error["msg"].removeprefix("Value error, ").replace("Input should", "it must")


def _suggestion(error: ErrorDetails) -> str | None:
    typed = str(error["input"])
    match error["type"]:
        case "zoneinfo_str":
            zones = sorted(available_timezones())
            by_city = {zone.rpartition("/")[2]: zone for zone in zones} | {zone: zone for zone in zones}
            return by_city.get(_closest(typed, by_city, 0.8) or "") if not re.search(r"\d", typed) else None
        case "literal_error":
            return _closest(typed, re.findall(r"'([^']+)'", error["msg"]))
        case "bool_parsing":
            return _closest(typed, ("true", "false"))
    return None


def _closest(word: str, choices: Collection[str], cutoff: float = 0.7) -> str | None:
    spelt = {choice.lower(): choice for choice in choices}
    return next((spelt[match] for match in get_close_matches(word.lower(), spelt, 1, cutoff)), None)
