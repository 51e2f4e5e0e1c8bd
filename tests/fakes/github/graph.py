"""The GraphQL endpoint: validation, execution, and errors in GitHub's shape."""

from functools import cache
from pathlib import Path

from graphql import GraphQLError, build_schema, execute_sync, parse, validate

from tests.fakes.github.graph_nodes import Failure, Nodes


@cache
def schema():
    return build_schema(Path(__file__).with_name("schema.graphql").read_text())


@cache
def _checked(text):
    try:
        document = parse(text)
    except GraphQLError as error:
        return None, [error]
    return document, validate(schema(), document)


def weight(variables):
    """The size of the page or the batch that a request asks for."""
    return variables.get("first") or len({name.rpartition("_")[2] for name in variables if "_" in name})


def answer(github, caller, text, variables, *, overloaded=False):
    document, errors = _checked(text)
    if errors:
        return {"errors": [error.formatted for error in errors]}

    def resolve(source, info, **arguments):
        if overloaded and {1, "item_1"} & set(info.path.as_list()):
            raise Failure("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.")
        if error_type := github.faults.hole_in(source.get("subject"), info.field_name):
            raise Failure(error_type, "This field could not be read.")
        value = source[info.field_name]
        return value(**arguments) if callable(value) else value

    result = execute_sync(
        schema(), document, Nodes(github, caller).root(), variable_values=variables, field_resolver=resolve
    )
    return {"data": result.data} | ({"errors": [_describe(error) for error in result.errors]} if result.errors else {})


def _describe(error):
    cause = error.original_error
    if isinstance(cause, Failure):
        return error.formatted | {"type": cause.type}
    if error.path:  # A bug in the fake must not pass for a hole in the data.
        raise cause or error
    return error.formatted
