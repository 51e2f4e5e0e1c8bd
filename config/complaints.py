"""Says what is wrong with a setting's value. The value itself is left out, since it may be a secret."""

import re
from collections.abc import Iterator, Mapping
from zoneinfo import available_timezones

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from config.sources import ENVIRONMENT, closest, read_settings

_PLAINLY = {
    "bool_parsing": "it must be true or false",
    "finite_number": "it must be a number",
    "float_parsing": "it must be a number such as 1500 or 0.5, with no unit",
    "int_from_float": "it must be a whole number",
    "int_parsing": "it must be a whole number",
    "zoneinfo_str": "it must be a time zone such as Europe/Berlin",
}


def complaints(invalid: ValidationError, fields: Mapping[str, str]) -> Iterator[str]:
    variable_of = {name: variable for variable, field in fields.items() for name in (variable, field)}
    files = {field: given.origin for field, given in read_settings(fields).items() if given.origin != ENVIRONMENT}
    for error in invalid.errors():
        if error["type"] != "default_factory_not_called":
            variable = variable_of[str(error["loc"][0])]
            where = f" (in {files[fields[variable]]})" if fields[variable] in files else ""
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
            return by_city.get(closest(typed, by_city, 0.8) or "") if not re.search(r"\d", typed) else None
        case "literal_error":
            return closest(typed, re.findall(r"'([^']+)'", error["msg"]))
        case "bool_parsing":
            return closest(typed, ("true", "false"))
    return None
