"""The subcommands of `commitcard people`."""

from typing import Annotated

import typer

from handlers.terminal.launching import launch, one_line

people = typer.Typer(help="See and change whose commits are whose.", no_args_is_help=True, rich_markup_mode=None)
Who = Annotated[list[str], typer.Argument(metavar="WHO", help="A login, a name, an address or person:ID.")]


@people.command("show")
def show_person(who: Who) -> None:
    """List someone's names and addresses, and why each was joined."""
    from handlers.terminal.people import show

    launch(lambda services: show(services, one_line(who)))


@people.command()
def merge(who: str, other: str) -> None:
    """Make two people one. Put quotes around a name with spaces."""
    from handlers.terminal.people import merge

    launch(lambda services: merge(services, who, other))


@people.command()
def split(
    who: str, alias: Annotated[str | None, typer.Argument(help="An address, a name or alias:ID.")] = None
) -> None:
    """Take a name or an address away from a person. An address alone will do."""
    from handlers.terminal.people import split

    launch(lambda services: split(services, who, alias))


@people.command()
def hide(who: Who) -> None:
    """Leave someone out of every card, digest, answer and count."""
    from handlers.terminal.people import hide

    launch(lambda services: hide(services, one_line(who)))


@people.command()
def unhide(who: Who) -> None:
    """Show someone again."""
    from handlers.terminal.people import unhide

    launch(lambda services: unhide(services, one_line(who)))


@people.command()
def erase(who: Who, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Delete all that is stored about someone, for good."""
    from handlers.terminal.people import erase

    launch(lambda services: erase(services, one_line(who), confirmed=yes))
