"""A small vocabulary for describing JSON. A rule takes a value and its path, and yields what is wrong with it."""

import math
import re
from collections import Counter


def such_that(holds, complaint):
    def rule(value, path):
        if not holds(value):
            yield f"{path}: {complaint}"

    return rule


def one_of(*choices):
    return such_that(lambda value: value in choices, f"must be one of {choices}")


def all_of(*rules):
    """Stops at the first rule that objects, so each may rely on the ones before it."""

    def rule(value, path):
        for each in rules:
            if problems := list(each(value, path)):
                return problems
        return []

    return rule


def sized(kind, least, most):
    def rule(value, path):
        if not isinstance(value, kind):
            yield f"{path}: must be a {kind.__name__}"
        elif not least <= len(value) <= most:
            yield f"{path}: length {len(value)} is outside {least} to {most}"

    return rule


def string(most=math.inf, least=1):
    return sized(str, least, most)


def array(item, most=math.inf, least=1):
    def items(values, path):
        for index, value in enumerate(values):
            yield from item(value, f"{path}/{index}")

    return all_of(sized(list, least, most), items)


def shape(required=None, **optional):
    """An object with these keys and no others: Slack refuses keys it does not know."""
    required = required or {}
    known = required | optional

    def keys(value, path):
        yield from (f"{path}: {key} is missing" for key in required if key not in value)
        for key, item in value.items():
            yield from known[key](item, f"{path}/{key}") if key in known else [f"{path}: unknown key {key}"]

    return all_of(an_object, keys)


def typed(**kinds):
    """An object whose `type` picks the rule for the rest of it."""

    def by_type(value, path):
        rest = dict(value)
        kind = rest.pop("type", None)
        if not isinstance(kind, str) or kind not in kinds:
            return [f"{path}: unsupported type {kind!r}"]
        return kinds[kind](rest, path)

    return all_of(an_object, by_type)


def needs_any(*keys):
    return such_that(lambda value: any(key in value for key in keys), f"needs {' or '.join(keys)}")


def distinct(what, pick):
    def rule(value, path):
        return [f"{path}: {what} {item!r} is repeated" for item, count in Counter(pick(value)).items() if count > 1]

    return rule


def walk(value):
    """Every object inside a JSON value, in document order."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from walk(item)


an_object = such_that(lambda value: isinstance(value, dict), "must be an object")
boolean = such_that(lambda value: isinstance(value, bool), "must be true or false")
number = such_that(lambda value: type(value) in (int, float) and math.isfinite(value), "must be a number")
url = all_of(string(3000), such_that(re.compile(r"(https?://|mailto:|slack://)\S+").fullmatch, "must be a URL"))
