"""Typed lines and button values, read as commands."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.analysis.periods import Period
from handlers.commands.parser import parse_command
from handlers.commands.types import (
    Command,
    Export,
    FindProfile,
    Help,
    Invalid,
    Share,
    ShowProfile,
    Status,
    Track,
    Untrack,
)
from handlers.slack.payloads import as_typed

DAYS = st.dates(date(1970, 1, 1), date(2999, 12, 31))
PERIODS = st.none() | DAYS.map(Period.month_of) | st.builds(Period, DAYS, DAYS)
COMMANDS = st.one_of(
    st.builds(ShowProfile, person=..., period=PERIODS, view=..., page=...),
    *(st.builds(kind, period=PERIODS) for kind in (Share, Export)),
    *map(st.builds, (Help, FindProfile, Status, Track, Untrack)),
)
LINES = st.lists(st.text() | st.sampled_from(["track", "untrack", "status", "help", "`"]), max_size=4).map(" ".join)


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("  ", Help()),
        ("Status", Status()),
        ("status quo", FindProfile("status quo")),
        ("github:status", FindProfile("github:status")),
        ("TRACK `acme/Core`", Track("acme/Core")),
        ("track acme/web.", Track("acme/web")),
        ("track _acme/my_web_", Track("acme/my_web")),
        ("untrack acme/core", Untrack("acme/core")),
        ("Ada\xa0Lindqvist\n may", FindProfile("Ada Lindqvist may")),
    ],
)
def test_a_line_is_a_subcommand_or_else_a_name(line, command):
    assert parse_command(line) == command


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<mailto:ada@acme.test|ada@acme.test> may", "ada@acme.test may"),
        ("<https://github.com/ada|her page>", "https://github.com/ada"),
        ("<http://ada.io|ada.io>", "ada.io"),
        ("<@U1|ada> <#C1|>", "<@U1> <#C1>"),
        ("R&amp;D &lt;b&gt; &amp;lt;", "R&D <b> &lt;"),
    ],
)
def test_slacks_markup_is_undone(sent, typed):
    assert as_typed(sent) == typed


@given(COMMANDS)
def test_a_command_survives_being_a_buttons_value(command):
    assert Command.decode(command.encode()) == command


@given(st.builds(str.__add__, st.sampled_from(["", "show?", "show?person=", "status?page=", "find?"]), st.text()))
def test_any_value_is_a_command_or_is_explained(value):
    assert isinstance(Command.decode(value), Command)


@given(LINES)
def test_any_line_is_a_command_that_can_be_stored_or_is_explained(line):
    command = parse_command(line)
    assert isinstance(command, Invalid) or Command.decode(command.encode()) == command


def test_a_command_of_the_terminal_is_never_a_button():
    for value in ("sync?sources=%2Fsrv", "showaliases?who=ada", "postdigest?", "rewrite?person=1", "invalid?reason=x"):
        assert Command.decode(value) == Invalid("That button no longer works; type the command again.")
