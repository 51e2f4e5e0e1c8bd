"""Typed lines and button values, read as commands."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handlers.commands.base import BadCommand, Command, Help
from handlers.commands.cards import Export, Find, Share, Show, View
from handlers.commands.grammar import parse_command
from handlers.commands.tracking import Status, Track, Untrack
from handlers.slack.markup import as_typed

COMMANDS = st.one_of(
    st.builds(Show, person=..., period=..., view=..., page=...),
    *(st.builds(kind, period=...) for kind in (Share, Export)),
    *map(st.builds, (Help, Find, Status, Track, Untrack)),
)
LINES = st.lists(st.text() | st.sampled_from(["track", "untrack", "status", "help", "`"]), max_size=4).map(" ".join)


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("  ", Help()),
        ("Status", Status()),
        ("status quo", Find("status quo")),
        ("github:status", Find("github:status")),
        ("TRACK `acme/Core`", Track("acme/Core")),
        ("untrack acme/core", Untrack("acme/core")),
        ("Ada\xa0Lindqvist\n may", Find("Ada Lindqvist may")),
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


def test_buttons_in_old_messages_keep_their_meaning():
    assert Command.decode("show?person=7&period=2026-03&view=why&page=2") == Show(7, "2026-03", View.WHY, 2)


@given(COMMANDS)
def test_a_command_survives_being_a_buttons_value(command):
    assert Command.decode(command.encode()) == command


@given(st.builds(str.__add__, st.sampled_from(["", "show?", "show?person=", "status?page=", "find?"]), st.text()))
def test_any_value_is_a_command_or_is_explained(value):
    with suppress(BadCommand):
        assert isinstance(Command.decode(value), Command)


@given(LINES)
def test_any_line_is_a_command_that_can_be_stored_or_is_explained(line):
    with suppress(BadCommand):
        command = parse_command(line)
        assert Command.decode(command.encode()) == command
