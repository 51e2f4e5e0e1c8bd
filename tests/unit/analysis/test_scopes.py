"""One scope has one spelling, however it is typed."""

from datetime import date

import pytest

from bot.analysis.period_parser import BadPeriod
from bot.analysis.scopes import Scope, ScopeParser, UnknownScope
from handlers.commands.typed import scope_words

READER = ScopeParser(["Acme/Core", "acme/api-v1", "acme/api-v2", "other/site"], ["platform"])


def read(text):
    scope, period = READER.scope_and_period(scope_words(text), date(2026, 7, 15))
    return scope.code, period and period.code


@pytest.mark.parametrize(
    ("text", "scope", "period"),
    [
        ("", "", None),
        ("* core", "", None),
        ("site, `CORE` core", "acme/core other/site", None),
        ("acme core june 2026", "acme/*", "2026-06"),
        ("acme/api-* 06/2026", "acme/api-*", "2026-06"),
        ("core:src/Api/ core:src/Api/v1", "acme/core:src/Api", None),
        ("core:src https://github.com/acme/core.git", "acme/core", None),
        ("site Platform last month", "team:platform other/site", "2026-06"),
    ],
)
def test_reading(text, scope, period):
    assert read(text) == (scope, period)
    assert read(scope)[0] == Scope.of(scope.split()).code == scope


@pytest.mark.parametrize(
    ("text", "problem"),
    [("acme/api2", UnknownScope), ("acme/[a-z]*", UnknownScope), ("core 2026-13", BadPeriod), ("last eon", BadPeriod)],
)
def test_the_error_is_about_the_part_that_is_wrong(text, problem):
    with pytest.raises(problem):
        read(text)
