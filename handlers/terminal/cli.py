"""The `commitcard` command. Each subcommand imports what it needs when it runs, so that starting is quick."""

import gc
import io
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from bot.records import Kind
from handlers.terminal.forms import ExportFormat, Form
from handlers.terminal.launching import launch, one_line
from handlers.terminal.people_cli import people

app = typer.Typer(
    help="Tells you what someone built, in Slack and here. Start with: commitcard sync owner/name",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(people, name="people")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsMarkdown = Annotated[bool, typer.Option("--markdown", help="Print Markdown.")]
AsBlocks = Annotated[bool, typer.Option("--blocks", help="Print the Block Kit array that Slack would get.")]


@app.command()
def profile(
    words: Annotated[
        list[str], typer.Argument(metavar="WHO [PERIOD]", help="A login, name or address; then a period.")
    ],
    history: Annotated[bool, typer.Option("--history", help="Show every active month.")] = False,
    why: Annotated[bool, typer.Option("--why", help="Show the commits behind each figure.")] = False,
    rewrite: Annotated[bool, typer.Option("--rewrite", help="First have the language model write its parts.")] = False,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    as_blocks: AsBlocks = False,
) -> None:
    """Show someone's card, or a month's summary: commitcard profile octocat june 2026"""
    from handlers.commands.cards import View
    from handlers.terminal.profile import profile

    form = _form(json=as_json, markdown=as_markdown, blocks=as_blocks)
    view = View(_one_of(history=history, why=why) or View.CARD)
    launch(lambda services: profile(services, one_line(words), form, view, rewriting=rewrite))


@app.command()
def digest(
    scope: Annotated[
        list[str] | None, typer.Argument(metavar="[SCOPE]...", help="Repositories, patterns or a team; all by default.")
    ] = None,
    period: Annotated[str | None, typer.Option(help="Last month by default.")] = None,
    thread: Annotated[bool, typer.Option("--thread", help="Show each person's summary too.")] = False,
    post: Annotated[str | None, typer.Option(metavar="CHANNEL", help="Post it in Slack, once: #name or an id.")] = None,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    as_blocks: AsBlocks = False,
) -> None:
    """Show what everyone shipped and fixed: commitcard digest acme/api --period 2026-06"""
    from handlers.terminal.digest import digest

    form = _form(json=as_json, markdown=as_markdown, blocks=as_blocks)
    _one_of(post=post is not None, json=as_json, markdown=as_markdown, blocks=as_blocks)
    _one_of(thread=thread, json=as_json, blocks=as_blocks)
    launch(lambda services: digest(services, scope or [], period, form, thread=thread, channel=post))


@app.command()
def ask(
    questions: Annotated[
        list[str], typer.Argument(metavar="QUESTION...", help="Each in quotes; they form one conversation.")
    ],
    who: Annotated[str | None, typer.Option("--as", metavar="WHO", help="Who “I” and “my” are.")] = None,
    as_json: AsJson = False,
    as_markdown: AsMarkdown = False,
    as_blocks: AsBlocks = False,
) -> None:
    """Ask about people and their work: commitcard ask "who knows src/api?" """
    from handlers.terminal.ask import ask

    form = _form(json=as_json, markdown=as_markdown, blocks=as_blocks)
    launch(lambda services: ask(services, questions, form, who))


@app.command()
def sync(
    context: typer.Context,
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="owner/name, an organisation, a pattern, a clone URL or a path."),
    ] = None,
    name: Annotated[str | None, typer.Option("--as", metavar="OWNER/NAME", help="What to call the source.")] = None,
    public: Annotated[bool | None, typer.Option("--public/--private", help="Whether guests may see it.")] = None,
) -> None:
    """Track repositories and read their history. With no source, refresh them all."""
    if name is not None and len(sources or ()) != 1:
        raise typer.BadParameter("--as names one source; give exactly one.")
    if public is not None and not sources:
        raise typer.BadParameter("--public and --private need a source.")
    from handlers.terminal.tracking import sync

    launch(lambda services: sync(services, sources or [], name, public, context.obj))


@app.command()
def untrack(source: Annotated[str, typer.Argument(help="A tracked repository's name.")]) -> None:
    """Stop tracking a repository, and forget its commits."""
    from handlers.terminal.tracking import untrack

    launch(lambda services: untrack(services, source))


@app.command()
def status() -> None:
    """List tracked repositories and how fresh they are."""
    from handlers.terminal.tracking import status

    launch(status)


@app.command()
def export(file_format: Annotated[ExportFormat, typer.Option("--format")] = ExportFormat.JSONL) -> None:
    """Print every commit, one to a row."""
    from handlers.terminal.export import export

    launch(lambda services: export(services, file_format))


@app.command()
def correct(
    sha: Annotated[str, typer.Argument(help="A commit's hash, or its start.")],
    kind: Annotated[Kind | None, typer.Option(help="What kind of work it is.")] = None,
    ai: Annotated[bool | None, typer.Option("--ai/--no-ai", help="Whether it carries an AI mark.")] = None,
) -> None:
    """Correct a commit. The correction outlasts any refetch."""
    if kind is None and ai is None:
        raise typer.BadParameter("Say what to correct, with --kind, --ai or --no-ai.")
    from handlers.terminal.people import correct

    launch(lambda services: correct(services, sha, kind, ai))


@app.command()
def log() -> None:
    """Show who changed tracking, teams or someone's record."""
    from handlers.terminal.people import log

    launch(log)


@app.command()
def chat() -> None:
    """Talk to the bot here, as you would in Slack."""
    from handlers.terminal.chat import chat

    launch(chat)


@app.command()
def serve() -> None:
    """Run the bot in Slack, and keep its data fresh."""
    from handlers.serving import serve

    launch(serve)


@app.command()
def worker() -> None:
    """Take a share of the background work, and no requests from Slack."""
    from handlers.serving import serve

    launch(lambda services: serve(services, answering=False))


@app.command()
def doctor() -> None:
    """Check the settings and all that the bot depends on, and say how to mend what fails."""
    import asyncio

    from handlers.doctor.rounds import doctor

    raise typer.Exit(0 if asyncio.run(doctor()) else 1)


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file to write.")]) -> None:
    """Copy the SQLite database, also while the bot runs."""
    launch(lambda services: services.health.back_up(file.expanduser()))


@app.command()
def start(source: Annotated[str, typer.Argument(help="A repository to try it on.")] = "") -> None:
    """Serve if Slack's tokens are set; otherwise show a card from a repository, and chat."""
    from handlers.terminal.start import start

    launch(lambda services: start(services, source))


@app.command()
def manifest(
    url: Annotated[
        str | None, typer.Option(help="The bot's public address, for HTTP mode instead of Socket Mode.")
    ] = None,
) -> None:
    """Print the manifest from which to create the Slack app."""
    import json

    from config.manifest import build_manifest
    from handlers.terminal.running import settings_or_exit

    if url is not None and not url.startswith("https://"):
        raise typer.BadParameter("Slack needs an address that starts with https://.")
    print(json.dumps(build_manifest(settings_or_exit().command, url), indent=2))


def _form(**flags: bool) -> Form:
    return Form(_one_of(**flags) or Form.TEXT)


def _one_of(**flags: bool) -> str | None:
    given = [name for name, is_set in flags.items() if is_set]
    if len(given) > 1:
        raise typer.BadParameter(f"--{given[0]} and --{given[1]} do not go together; choose one.")
    return given[0] if given else None


def main() -> None:
    gc.disable()
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    with _head_start(sys.argv[1:]) as head_start:
        app(obj=head_start)


def _head_start(arguments: list[str]) -> AbstractContextManager[object]:
    """Git begins on a sync before the arguments are even parsed, as that alone loads much."""
    if arguments[:1] != ["sync"]:
        return nullcontext()
    from bot.sources.git.head_start import head_start_on

    return head_start_on(arguments[1:])
