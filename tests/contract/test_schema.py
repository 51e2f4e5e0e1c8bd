import json
from importlib.resources import files

import pytest
from graphql import (
    NoDeprecatedCustomRule,
    build_client_schema,
    find_breaking_changes,
    is_required_argument,
    parse,
    specified_rules,
    validate,
)

from bot.sources.github.graphql import document, repeated
from tests.fakes.github import graph

pytestmark = pytest.mark.contract

FILES = sorted(file.name.removesuffix(".graphql") for file in (files("bot.sources.github") / "queries").iterdir())
QUERIES = [name for name in FILES if name != "fragments"]


@pytest.fixture(scope="module")
def published(node_modules):
    introspection = json.loads((node_modules / "@octokit/graphql-schema/schema.json").read_bytes())
    # GitHub's schema breaks a recent rule about deprecating interface fields, which is not ours to mend.
    return build_client_schema(introspection.get("data", introspection), assume_valid=True)


def fields(schema):
    for type_name, kind in schema.type_map.items():
        if not type_name.startswith("__"):
            yield from (((type_name, name), field) for name, field in getattr(kind, "fields", {}).items())


@pytest.mark.parametrize("name", QUERIES)
def test_a_document_is_valid_and_uses_nothing_deprecated(published, name):
    for text in (document(name), repeated(document(name), 3)):
        assert validate(published, parse(text), [*specified_rules, NoDeprecatedCustomRule]) == []


def test_every_fragment_is_checked_through_some_query():
    source = (files("bot.sources.github") / "queries/fragments.graphql").read_text()
    used = {definition.name.value for name in QUERIES for definition in parse(document(name)).definitions}
    assert {definition.name.value for definition in parse(source).definitions} <= used


def test_validation_notices_a_mistake(published):
    assert validate(published, parse(document("repository").replace("diskUsage", "diskUse")))


def test_whatever_the_fake_accepts_github_does(published):
    differences = find_breaking_changes(graph.schema(), published)
    # The fake's directives are graphql-core's own.
    assert [each.description for each in differences if not each.type.name.startswith("DIRECTIVE")] == []


def test_the_fakes_fields_have_githubs_types_and_nullability(published):
    real = dict(fields(published))
    for place, field in fields(graph.schema()):
        assert str(field.type) == str(real[place].type), place
        ours, theirs = getattr(field, "args", {}), getattr(real[place], "args", {})
        expected = {name: str(each.type) for name, each in theirs.items() if name in ours or is_required_argument(each)}
        assert {name: str(each.type) for name, each in ours.items()} == expected, place
